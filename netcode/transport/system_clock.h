#ifndef LS_TRANSPORT_SYSTEM_CLOCK_H
#define LS_TRANSPORT_SYSTEM_CLOCK_H

#include "link/scalars.h"

/* The monotonic clock. ENet's own follows the calendar, and can jump. */
ls_time ls_system_time(void);
void ls_system_sleep(ls_time duration);

#endif
