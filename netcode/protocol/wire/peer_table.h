/* Who is in reach, and what each of them last said. peers/ fills it, and the parts that may not
 * touch a link decide from it. */
#ifndef LS_PROTOCOL_WIRE_PEER_TABLE_H
#define LS_PROTOCOL_WIRE_PEER_TABLE_H

#include "protocol/wire/content.h"
#include "protocol/wire/control.h"
#include "protocol/wire/frames.h"

enum {
    LS_MAX_GUESTS = 128
};

/* Ready for the settings of a lobby that it has yet to see. */
#define LS_FIRST_SETTINGS UINT64_MAX

typedef struct ls_peer_info {
    ls_peer_id id;
    bool has_status;
    bool has_profile;
    ls_peer_status status;
    ls_profile profile;
    uint64_t ready_for;       /* the version of the settings that `ready` speaks of; 0 for any */
    char build[LS_NAME_SIZE]; /* comes with the profile */
    ls_inventory inventory;
    ls_pulse pulse;
    ls_vote opinion; /* a spectator's, of the last disputed turn that it was sent */
} ls_peer_info;

typedef struct ls_peer_table {
    int32_t self;    /* this peer's seat while it is present, else LS_NO_SEAT */
    ls_seats live;   /* heard in both directions by any route, and this peer itself */
    ls_seats direct; /* heard without a router */
    ls_seats silent; /* unheard for so long that this peer has given up on them */
    /* Each present player to which there is a link, and this peer itself; else NULL. */
    const ls_peer_info *seats[LS_MAX_SEATS];
    int32_t guest_count;
    const ls_peer_info *guests[LS_MAX_GUESTS]; /* live, and without a seat */
} ls_peer_table;

static inline ls_seats ls_live_others(const ls_peer_table *table) {
    return ls_without(table->live, table->self);
}

static inline bool ls_says(const ls_peer_info *peer, uint64_t flag) {
    return (peer->status.flags & flag) != 0;
}

static inline bool ls_is_in_epoch(const ls_peer_info *peer, const ls_epoch *epoch) {
    return peer->status.epoch == epoch->number;
}

/* A spectator who is kept behind must not see the present turn. */
static inline bool ls_can_give_opinion(const ls_peer_info *peer, const ls_epoch *epoch) {
    return ls_says(peer, LS_SPECTATES) && peer->status.round == epoch->round &&
           peer->status.loaded == 100 && epoch->rules.spectator_delay_ms == 0;
}

#endif
