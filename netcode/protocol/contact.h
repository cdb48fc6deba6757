/* What the protocol knows of one other peer, and what it has told it. */
#ifndef LS_PROTOCOL_CONTACT_H
#define LS_PROTOCOL_CONTACT_H

#include "protocol/epoch.h"
#include "timeline/transfer.h"

/* The first byte of a message in a lane. */
typedef enum ls_message {
    LS_MESSAGE_STANDING,
    LS_MESSAGE_PROFILE,
    LS_MESSAGE_EPOCH,
    LS_MESSAGE_ADDRESSES,
    LS_MESSAGE_PREPARE,
    LS_MESSAGE_REPORT,
    LS_MESSAGE_PROPOSAL,
    LS_MESSAGE_FEED_REQUEST,
    LS_MESSAGE_FEED_STOP,
    LS_MESSAGE_PAGES_WANTED,
    LS_MESSAGE_FINDING,
    LS_MESSAGE_CHAT,
    LS_MESSAGE_ASIDE,
    /* In the bulk lane. */
    LS_MESSAGE_TURN,
    LS_MESSAGE_OFFER,
    LS_MESSAGE_PAGES,
    LS_MESSAGE_UNAVAILABLE
} ls_message;

enum {
    LS_WANTS_SEAT = 1,
    LS_SPECTATES = 2,
    LS_HAS_QUORUM = 4,
    LS_IS_BEHIND = 8, /* so far that agreement should not wait for it */
    LS_CAN_VOTE = 16,
    LS_IS_ALONE = 32,
    LS_IS_FORKING = 64,
    LS_WANTS_LOBBY = 128
};

enum {
    LS_WISH_PAUSE = 1,
    LS_WISH_RESUME = 2
};

/* A peer's own state, sent whole whenever it changes. Decisions follow from these states and never
 * from their history, so a link that starts afresh loses nothing. All members have one type, which
 * lets the codec treat them as an array. */
typedef struct ls_standing {
    uint64_t epoch;
    uint64_t round;
    uint64_t flags;
    uint64_t loaded;   /* percent */
    uint64_t leaving;  /* an ls_leave_cause, or 0 */
    uint64_t direct;   /* the seats that it reaches without help */
    uint64_t silent;   /* the seats that it has given up on */
    uint64_t promised; /* ballot numbers, within its epoch */
    uint64_t accepted;
    uint64_t disputed; /* a count of turns at which another voter's checksum differs, or 0 */
    uint64_t wish;     /* numbers the four below */
    uint64_t wish_pause;
    uint64_t wish_speed;
    uint64_t wish_kick;
    uint64_t wish_ban;
} ls_standing;

/* What changes too often for a standing, and is sent unreliably a few times a second. */
typedef struct ls_pulse {
    bool heard;
    int64_t agreed;
    int32_t pace; /* the percentage of full speed that its CPU allows */
    int32_t step_us;
    int32_t input_delay;
} ls_pulse;

typedef struct ls_vote {
    int64_t turns;
    uint64_t checksum;
} ls_vote;

enum {
    LS_PENDING_VOTES = 16
};

/* One voter's checksums in this epoch, against ours. */
typedef struct ls_tally {
    int64_t newest;
    int64_t matched;
    uint32_t pending_count;
    ls_vote pending[LS_PENDING_VOTES]; /* for turns that we have not run */
} ls_tally;

/* Agreed turns, perhaps after a world, on their way to this peer. */
typedef struct ls_feed {
    uint64_t id; /* 0: none wanted */
    int64_t turn;
    uint64_t offset;  /* of that turn in the log */
    bool positioned;  /* `offset` is known, and any world has been pinned */
    bool needs_world; /* the peer's own is wrong */
    bool offered;
    bool wanted_known;
    ls_buffer wanted; /* its reply to the offer, until the next update */
    ls_sender *sender;
    uint64_t acked;
    ls_time progress_at;
} ls_feed;

typedef struct ls_contact {
    ls_link *link; /* NULL for this peer itself */
    bool has_standing;
    bool has_profile;
    bool announced; /* as a spectator */
    ls_standing standing;
    ls_profile profile;
    ls_pulse pulse;
    ls_tally tally;
    ls_flow_out stream; /* our stream, on its way there */
    ls_feed feed;
    ls_sender *verdict_world; /* kept in case it asks, since history may not reach that far */
    ls_time verdict_at;
    ls_buffer epoch;  /* its latest EPOCH, until we heed it */
    ls_buffer motion; /* its latest PREPARE or PROPOSAL, until we are in that epoch */
    ls_buffer report; /* its latest REPORT */
    ls_time complaining_since;
    ls_time asides_paid_until;

    /* The versions that it has been sent. */
    uint64_t told_standing;
    uint64_t told_profile;
    uint64_t told_epoch;
    uint64_t told_motion;
    uint64_t told_report;
    uint64_t told_addresses;
    ls_time told_addresses_at;
    int64_t told_seal;
    int64_t told_vote;
    bool owes_pulse;
} ls_contact;

static inline bool ls_says(const ls_contact *contact, uint64_t flag) {
    return (contact->standing.flags & flag) != 0;
}

#endif
