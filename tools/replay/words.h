/* A replay's contents as people read them. All text is clean, as base/text.h has it. */
#ifndef TOOLS_REPLAY_WORDS_H
#define TOOLS_REPLAY_WORDS_H

#include "journal.h"

/* Each of these four replaces `text`. */

/* `world` is the one at the event's turn, for the game's `describe`, or else NULL. */
void words_for_event(const ls_event *event, const ls_game *game, const ls_world *world, char *text,
                     size_t capacity);
void words_for_entry(const entry *what, const ls_game *game, const ls_world *world, char *text,
                     size_t capacity);
/* "Ada, team 1, 120 commands, quit at turn 500". */
void words_for_player(const journal *log, const player_record *record, char *text, size_t capacity);
/* How the match ended, from a journal that has been read to its end. */
void words_for_result(const journal *log, char *text, size_t capacity);

/* Appends them in quotes if they are text, and otherwise the first of them in hex. */
void words_append_bytes(ls_bytes bytes, char *text, size_t capacity);
const char *words_for_leave(const ls_event *leave);

/* "21:30.50". */
typedef struct clock_text {
    char text[32];
} clock_text;
clock_text words_for_time(int64_t turns, int32_t turn_rate);

#endif
