/* What happened in a replay, in order of turns: its events, its chat and its notes. It needs no
 * game. A chunk that cannot be read is added to the problems, and passed over. */
#ifndef TOOLS_REPLAY_JOURNAL_H
#define TOOLS_REPLAY_JOURNAL_H

#include "problems.h"
#include "replay/note.h"
#include "replay/reader.h"
#include "rosters.h"

typedef enum entry_kind {
    ENTRY_COMMAND, /* a message, an operation or a pointer */
    ENTRY_JOIN,
    ENTRY_LEAVE,
    ENTRY_CHAT,
    ENTRY_DESYNC,
    ENTRY_REPAIR,
    ENTRY_END,
    ENTRY_OTHER,
    ENTRY_KINDS
} entry_kind;

extern const char *const ENTRY_KIND_NAMES[ENTRY_KINDS];

/* What it points at lasts until the next is taken. */
typedef struct entry {
    entry_kind kind;
    int64_t turn;
    int32_t player;
    ls_event event;      /* unless it is a note */
    const ls_note *note; /* or NULL */
} entry;

/* One holder of a seat, as of the entry that was taken last. */
typedef struct player_record {
    int32_t number;
    size_t predecessors;                          /* in this seat */
    ls_seat seat;                                 /* only the name is known unless it is `filled` */
    uint8_t listed_info[LS_MAX_PLAYER_INFO_SIZE]; /* from a roster, if the seat's `info` is NULL */
    bool has_identity;
    bool has_played;
    int64_t commands;
    int64_t joined_at; /* its first join that is recorded, or -1 */
    int64_t left_at;   /* -1 while it is in */
    const char *leave_cause;
} player_record;

typedef struct journal {
    const ls_setup *setup;
    ls_replay_reader *file;
    problem_list *problems;
    player_record *players; /* each seat's latest */
    int32_t player_count;
    int64_t counts[ENTRY_KINDS];
    ls_note ending; /* its kind is 0 until one is taken */

    ls_buffer former_players; /* player_record, oldest first */
    rosters rosters;
    size_t next_chunk;
    ls_run run;
    int64_t turn; /* of `events` */
    ls_reader events;
    ls_chunk *remarks; /* the asides and notes, which a file has out of order */
    size_t remark_count, next_remark;
    ls_note note;
    ls_buffer run_payload, remark_payload;
} journal;

/* False without memory. Close it in either case. A save has a setup, and a `file` of zeros. */
bool journal_open(journal *log, const ls_setup *setup, ls_replay_reader *file,
                  problem_list *problems);
/* Takes the players from the roster in a save. */
void journal_seat_saved(journal *log, ls_bytes roster, int64_t turns);
void journal_close(journal *log);
/* Takes the next entry, if its turn is below `before`. */
bool journal_next(journal *log, int64_t before, entry *next);
/* Takes every entry, for the sake of the totals. */
void journal_read_all(journal *log);
/* Those who have held the seat so far, in order; NULL past the last. */
const player_record *journal_holder(const journal *log, int32_t player, size_t index);
/* Of the seat's holder at the entry that was taken last; "" if it has none. */
const char *journal_name(const journal *log, int32_t player);

#endif
