#ifndef LS_RTS_MOVEMENT_MOVEMENT_H
#define LS_RTS_MOVEMENT_MOVEMENT_H

#include "rts/contacts/contacts.h"
#include "rts/movement/planner.h"

struct ls_movement {
    ls_allocator allocator;
    ls_parallel parallel;
    void *memory; /* holds all the lists */
    size_t memory_size;
    ls_grid *grid;
    uint8_t *teams; /* by slot */

    ls_bearing_tables tables;
    ls_stage stage;
    ls_planner planner;
    ls_contacts contacts;
    ls_contact_kernel *kernel;

    /* For this turn. */
    bool begun;
    ls_fix widest; /* radius */
    uint32_t slots;
};

#endif
