/* Between a unit's state and the contact kernel. Each call may run on any thread. */
#ifndef LS_RTS_MOVEMENT_STEPPING_H
#define LS_RTS_MOVEMENT_STEPPING_H

#include "rts/contacts/contacts.h"
#include "rts/movement/stage.h"

/* Shows the units of these ranks to the kernel. */
void ls_line_up(const ls_stage *stage, const ls_contacts *contacts, uint32_t first, uint32_t end);
/* Moves the units of these ranks by what the kernel has worked out. */
void ls_take_steps(const ls_stage *stage, const ls_contacts *contacts,
                   const ls_step_result *results, uint32_t first, uint32_t end);

#endif
