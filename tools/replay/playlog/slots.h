/* One event as a playlog's array of slots. Names are text; a message's data, an operation's
 * arguments and `extra` are JSON. */
#ifndef TOOLS_PLAYLOG_SLOTS_H
#define TOOLS_PLAYLOG_SLOTS_H

#include "json/canonical.h"

#include <lockstep/event.h>

#define PLAYLOG_MAX_INTEGER (INT64_C(1) << 53)

enum {
    PLAYLOG_PLAYER_SLOT = 2,
    PLAYLOG_MOST_COORDINATES = 6
};

/* Starts as {0}. `event.data` and `event.extra` point into the buffers. */
typedef struct playlog_event {
    ls_event event;
    double coordinates[PLAYLOG_MOST_COORDINATES];
    bool is_exact; /* with the player and the coordinates, `event` gives back every slot */
    ls_buffer data, extra;
} playlog_event;

ls_result playlog_check_event(const json_document *json, const json_node *node, ls_error *error);
/* Of an event that has been checked. Leaves the player to the caller. What does not fit is read as
 * the nearest value that does, or as zero. */
ls_result playlog_read_event(playlog_event *to, const json_document *json, const json_node *node,
                             ls_error *error);
void playlog_event_free(playlog_event *event);

/* `player` is JSON. `appendix` may be empty, or JSON to put after the last slot that Akashic uses.
 */
void playlog_write_event(json_writer *to, const ls_event *event, ls_bytes player,
                         const double *coordinates, ls_bytes appendix);
const json_node *playlog_appendix(const json_node *node, ls_event_kind kind);

/* Returns how many there are: 0, 2 or 6. */
size_t playlog_coordinates(const ls_event *event, ls_fix coordinates[PLAYLOG_MOST_COORDINATES]);

#endif
