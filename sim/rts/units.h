#ifndef LS_RTS_UNITS_H
#define LS_RTS_UNITS_H

#include <lockstep/rts.h>

typedef struct ls_unit_record {
    uint32_t generation;
    uint32_t serial; /* alive: how many units were made before; empty: the next empty slot + 1 */
} ls_unit_record;

uint32_t ls_units_capacity(const ls_world *world);
uint32_t ls_units_created(const ls_world *world);
const ls_unit_record *ls_units_records(const ls_world *world);

#endif
