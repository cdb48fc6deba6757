/* Where the setups of two matches differ. */
#ifndef TOOLS_REPLAY_SETUPS_H
#define TOOLS_REPLAY_SETUPS_H

#include "cli/fields.h"

#include <lockstep/game.h>

/* Adds each part that differs, named as in ls_setup: "seed", "seats[1].team". */
void setups_compare(const ls_setup *first, const ls_setup *second, field_list *parts);

#endif
