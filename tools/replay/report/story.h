/* A report's timeline and its list of events, each within a fixed size. */
#ifndef TOOLS_REPLAY_REPORT_STORY_H
#define TOOLS_REPLAY_REPORT_STORY_H

#include "journal.h"
#include "report/span.h"

enum {
    STORY_BINS = 200,
    STORY_PLAYER_LANES = LS_MAX_MATCH_PLAYERS,
    MOST_MARKS_OF_A_KIND = 300,
    MARK_TEXT_SIZE = 96,
    MARK_KINDS = ENTRY_KINDS + 2 /* and snapshots and problems */
};

typedef struct story_mark {
    int32_t player;
    int64_t turn;
    char text[MARK_TEXT_SIZE];
} story_mark;

/* Starts as {0}, and must not move. */
typedef struct story {
    const journal *log;
    turn_span turns;
    /* Lane 0 is the match's own, and the last is for all the players who have none. */
    uint32_t commands[STORY_PLAYER_LANES + 2][STORY_BINS];
    story_mark marks[MARK_KINDS][MOST_MARKS_OF_A_KIND];
    size_t mark_counts[MARK_KINDS];

    ls_buffer
        list; /* JSON: [turn, kind, player, text, predecessors if any] for each that found room */
    json_writer json;
    size_t spent[ENTRY_KINDS]; /* bytes of the list */
    int64_t listed;
} story;

void story_start(story *told, const journal *log, int64_t first, int64_t last);
/* `world` is as for words_for_entry. */
void story_add(story *told, const entry *what, const ls_game *game, const ls_world *world);
/* Ends the list, and marks the snapshots and the problems. */
void story_finish(story *told);
void story_free(story *told);

/* False without memory. */
bool story_write_timeline(FILE *file, const story *told);

#endif
