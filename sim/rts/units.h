#ifndef LS_RTS_UNITS_H
#define LS_RTS_UNITS_H

#include "containers/slots.h"

#include <lockstep/rts.h>

uint32_t ls_units_capacity(const ls_world *world);
uint32_t ls_units_created(const ls_world *world);
const ls_slot_record *ls_units_records(const ls_world *world);

#endif
