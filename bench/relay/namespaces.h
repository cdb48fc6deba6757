/* Machines made of Linux network namespaces, so that broadcasts and NAT rules never touch the real
 * network. They have no names, and vanish with the process. A machine is a file descriptor. */
#ifndef BENCH_RELAY_NAMESPACES_H
#define BENCH_RELAY_NAMESPACES_H

#include "base/text.h"

/* Moves this process, which must have one thread, off the real network for good.
 * False, with the reason, if the system does not allow it. */
bool namespaces_begin(ls_error *error);

/* Each of these returns false or -1 when it fails, and says why on stderr. */

/* A new machine with only its loopback up. */
int machine_make(void);
/* Sockets opened and processes started from now on belong to that machine. */
bool machine_enter(int machine);
/* Runs a shell script there. */
bool machine_run(int machine, const char *format, ...) LS_PRINTF(2, 3);
/* Gives `machine` an interface with an address such as "10.0.0.1/24", plugged into the bridge of
 * that name in `hub`, which is made if missing. The interface is named after the bridge. */
bool machine_plug(int machine, int hub, const char *bridge, const char *address);

#endif
