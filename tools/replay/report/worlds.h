/* The worlds in a report, within a budget of bytes. The first and the last are always there, and
 * as many of the snapshots between as fit, evenly spread. Of a world that would take more than a
 * third of the budget, the largest regions are cut short.
 *
 * Each is {"turn", "regions": [[count, items shown, patch], ...], "named": {region: places}}. A
 * patch turns the shown bytes of the world before, padded with zeros, into this one's: in base 64,
 * it repeats a varint of bytes to skip and a blob to put there. A region with `name_place` has a
 * list of [name, value] instead. */
#ifndef TOOLS_REPLAY_REPORT_WORLDS_H
#define TOOLS_REPLAY_REPORT_WORLDS_H

#include "cli/json.h"

#include <lockstep/world.h>

/* Starts as {.budget = bytes}. */
typedef struct worlds {
    size_t budget;
    ls_buffer list; /* the JSON of each, with commas between */
    size_t first_size, last_size;
    size_t kept, offered;
    bool any_cut;
    ls_buffer shown[LS_MAX_REGIONS]; /* in the last that was kept */
    ls_buffer patch, text;
} worlds;

/* `share` is how much of the match has passed: 1 for the last. */
void worlds_offer(worlds *all, const ls_world *world, double share);
void worlds_free(worlds *all);

/* As the members "regions", which is the schema, and "worlds". */
void worlds_write_json(const worlds *all, const ls_world *world, json_writer *json);

#endif
