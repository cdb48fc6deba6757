/* This peer's world being wrong after a turn, from the moment it learns so until it is mended. */
#ifndef LS_PROTOCOL_CATCH_UP_REPAIR_H
#define LS_PROTOCOL_CATCH_UP_REPAIR_H

#include "protocol/wire/control.h"
#include "protocol/wire/frames.h"

enum {
    LS_MOST_REPAIRS_IN_A_ROW = 7,
    LS_REMEMBERED_FIELDS = 8
};

typedef enum ls_repair_state {
    LS_REPAIR_SOUND,
    LS_REPAIR_RERUNNING, /* the turn is run again, which heals a fault that strikes once */
    LS_REPAIR_FETCHING   /* the pages that differ are downloaded */
} ls_repair_state;

typedef struct ls_repair {
    ls_repair_state state;
    int64_t turn;
    uint64_t checksum; /* the right one, after it */
    ls_seats winners;
    bool events_differ;
    ls_time disputed_at; /* when a vote last differed, or LS_NEVER */
    ls_time began_at;
    int64_t bytes;

    /* Repairs in quick succession, and the hashes of the fields that they named. */
    int32_t in_a_row;
    uint64_t named[LS_REMEMBERED_FIELDS];
    uint32_t named_count;
    char last_place[128];
} ls_repair;

void ls_repair_init(ls_repair *repair);
/* A repair is timed from the dispute that led to it. LS_NEVER once a dispute has been won. */
void ls_repair_note_dispute(ls_repair *repair, ls_time at);

/* `right` is the agreed result of the turn that went wrong. */
void ls_repair_begin(ls_repair *repair, const ls_epoch *epoch, int32_t self, ls_vote right,
                     ls_time now);
/* The rerun did not help. Returns how long to wait before asking for pages. */
ls_time ls_repair_fetch(ls_repair *repair);
void ls_repair_count_bytes(ls_repair *repair, size_t bytes);
/* Ends the repair. `difference` is NULL if the world could not be mended. */
void ls_repair_end(ls_repair *repair, const ls_difference *difference, ls_time now,
                   ls_desync_report *report);

static inline bool ls_repair_is_fetching(const ls_repair *repair) {
    return repair->state == LS_REPAIR_FETCHING;
}

/* Whether an offered world is of any use, and fits all that this peer knows to be agreed. */
bool ls_repair_accepts_world(const ls_repair *repair, const ls_epoch *epoch, int64_t agreed,
                             ls_vote world);

#endif
