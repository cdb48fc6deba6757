/* Selectors, such as "units[3..5].position,armies.count". A member of a list stands for that
 * member of each element, and so does `[*]`. A script's variables go by their own names. */
#ifndef TOOLS_REPLAY_SELECTOR_H
#define TOOLS_REPLAY_SELECTOR_H

#include "cli/command.h"
#include "part.h"

#define SELECTOR_HELP "regions, items or fields, as in units[3..5].hp,armies"

typedef struct selection {
    const ls_world *world;
    const char *text;    /* NULL: every region */
    bool at_largest;     /* regions count as full, for following them over turns */
    part_visitor *visit; /* optional; walks each part that is picked */
    void *context;
    char mistake[CLI_MESSAGE_SIZE - 64];
} selection;

/* False before any visit, with a `mistake` that names what exists. */
bool select_parts(selection *picked);

#endif
