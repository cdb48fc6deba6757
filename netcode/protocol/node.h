/* One peer's whole protocol, with no socket and no clock: it is handed datagrams and the time, and
 * sends through an outlet. ENet and the simulated network drive the same code.
 *
 * The work comes in two halves. `serve` handles the network and never touches the timeline, so it
 * can run during a long load. `advance` runs the game. */
#ifndef LS_PROTOCOL_NODE_H
#define LS_PROTOCOL_NODE_H

#include "base/error.h"
#include "link/mesh.h"
#include "protocol/contact.h"
#include "protocol/pacing.h"
#include "replay/recorder.h"

enum {
    LS_CHECKSUM_RING = 2 * LS_MAX_WINDOW,
    LS_REMEMBERED_FINDINGS = 8
};

/* Lets a harness watch from outside. */
typedef struct ls_observer {
    void *context;
    void (*took_world)(void *context, int64_t turns);
    ls_buffer *recording; /* a replay is written here, if not NULL */
} ls_observer;

/* This peer's own settings. */
typedef struct ls_node_def {
    ls_game game;
    void *context;
    uint64_t schema_hash;
    ls_allocator allocator;
    ls_logger logger;
    ls_observer observer;
    /* Read only to time `step`, and to keep an update within its budget. */
    ls_time (*stopwatch)(void *context);
    void *stopwatch_context;

    const char *passphrase;
    const char *record_path;
    const char *bundle_path;
    bool spectate;
    bool manual_ready;
    bool manual_load;
    int32_t min_delay;
    int32_t max_delay; /* negative: half a second's worth */
    int32_t prediction;
    ls_time budget;
    size_t history_bytes;
} ls_node_def;

/* Commands between ls_match_send and their turn. */
typedef struct ls_outbox {
    ls_fifo waiting; /* records of an id and an event */
    ls_fifo batches; /* a turn and the last id in it, for each unagreed batch */
    uint64_t last_accepted;
    uint64_t last_batched;
    uint64_t last_accounted; /* it has run, or its loss has been told */
    bool closed;             /* sealed ahead, for a goodbye */
} ls_outbox;

/* This peer as one who answers ballots, within one epoch. */
typedef struct ls_elector {
    bool frozen; /* having promised, it casts no vote beyond `last_vote` */
    int64_t last_vote;
    int32_t leader;
    uint64_t number; /* of the PREPARE being answered */
    ls_seats cut;
    int64_t holds[LS_SLOTS]; /* a stream that is being cut is not run past what was reported */
    int64_t rerun_wanted;    /* a turn, or -1 */
    int64_t rerun_done;
    uint64_t rerun_checksum;
    uint64_t rerun_events;
    bool report_stale;
    ls_buffer accepted;
    ls_buffer report;
} ls_elector;

typedef enum ls_ballot_phase {
    LS_BALLOT_IDLE,
    LS_BALLOT_PREPARING,
    LS_BALLOT_PROPOSING
} ls_ballot_phase;

/* This peer as one who leads a ballot. */
typedef struct ls_leader {
    ls_ballot_phase phase;
    uint64_t number;
    ls_seats cut;
    int64_t rerun;
    ls_time moved_at;
    ls_time rest_until;
    ls_buffer motion;
    size_t proposal_at; /* where the epoch starts in a PROPOSAL */
} ls_leader;

/* Agreed turns, for those who are behind: records of a checksum and events. */
typedef struct ls_log_of_turns {
    ls_fifo records;
    int64_t first;
} ls_log_of_turns;

/* This peer taking agreed turns, and perhaps a world, from another. */
typedef struct ls_intake {
    ls_contact *source;
    uint64_t id;
    uint64_t shunned; /* the serial of a link that has failed us */
    ls_time progress_at;
    uint64_t received;
    ls_time rest_until;
    ls_time next_turn_at; /* for a spectator, who plays at an even pace */
    ls_receiver *receiver;
    int32_t progress;
} ls_intake;

/* This peer's world being wrong, after `turn`. */
typedef struct ls_repair {
    bool broken;
    int64_t turn;
    uint64_t checksum; /* the right one */
    ls_buffer events;
    ls_time began_at;
    int64_t bytes;
    ls_seats winners;
    bool events_differ;
    int32_t strikes; /* repairs in quick succession */
    int64_t last_turn;
    char last_place[128];
    uint64_t named[LS_REMEMBERED_FINDINGS]; /* hashes of the fields named meanwhile */
    uint32_t named_count;
} ls_repair;

/* Verdicts that the outvoted have yet to explain. */
typedef struct ls_findings {
    ls_seats awaited;
    ls_seats winners;
    bool events_differ;
    int64_t turns[LS_SLOTS]; /* the last bad turn announced or awaited, plus one */
    ls_time since;
} ls_findings;

/* All that lasts from a match's start until the lobby is entered again. */
typedef struct ls_play {
    ls_timeline *timeline;
    ls_recorder *recorder;
    ls_time flushed_at;
    uint64_t recorded_epoch;

    /* Counts of turns: agreed <= confirmed <= run. */
    int64_t agreed;
    int64_t confirmed;
    int64_t run;
    uint64_t checksums[LS_CHECKSUM_RING]; /* from `agreed` to `confirmed` */
    ls_time agreed_at;
    int64_t disputed;
    ls_time disputed_at;
    bool unreconciled; /* the timeline has yet to be held against a new epoch */
    bool inputs_changed;
    bool finished;
    int64_t result;
    bool skipping;
    bool out_of_time; /* the last update stopped with work left */
    int32_t waiting_for;
    ls_time waiting_since; /* for an input, with no turn run meanwhile */
    ls_time lagging_since;
    ls_time caught_up_at;
    bool announced_start;
    int32_t loaded;

    ls_stream streams[LS_SLOTS];
    ls_pacing pacing;
    ls_elector elector;
    ls_leader leader;
    ls_log_of_turns log;
    ls_intake intake;
    ls_repair repair;
    ls_findings findings;
    ls_buffer events; /* the turn being put together */
    uint8_t *command; /* room for one from `bot` or `input` */
    ls_rng bot_rng;
    int64_t bots_ran_at;
} ls_play;

typedef struct ls_totals {
    int64_t beats;
    int64_t stalls;
    int64_t reruns;
    int64_t desyncs;
    int64_t repairs;
    int64_t repair_bytes;
} ls_totals;

typedef struct ls_notices {
    ls_fifo records;
    int64_t dropped;
    ls_buffer event_bytes; /* of the notice last polled */
    ls_event event;
} ls_notices;

typedef struct ls_node {
    ls_node_def def;
    const ls_allocator *allocator;
    ls_mesh mesh;
    ls_contact self;
    int32_t slot; /* while present, else LS_NO_SLOT */

    ls_epoch epoch;
    ls_buffer epoch_bytes;
    ls_epoch draft; /* scratch: too large for the stack of a game's thread */
    ls_time adopted_at;
    bool decided_here;
    ls_buffer resumed_world; /* the host's, until it is loaded */
    ls_play play;
    ls_outbox outbox;

    /* Of the seats that are present. */
    ls_seats live;
    ls_time heard_at[LS_SLOTS];
    ls_address hints[LS_SLOTS];
    int64_t best_agreed; /* by any live peer */

    ls_address first_address;
    char first_address_text[96];
    bool has_salt;
    ls_time began_at;
    ls_time hopeless_since;
    ls_time displaced_since;
    ls_time leaving_since;
    ls_time forking_since;
    ls_time usual_gap; /* between calls */
    ls_time deadline;
    bool in_callback;
    bool has_left;
    bool has_evidence;

    ls_standing published;
    uint64_t standing_version;
    uint64_t profile_version;
    uint64_t motion_version;
    uint64_t report_version;
    uint64_t feeds_asked;
    int32_t recordings;
    ls_buffer message; /* scratch */

    ls_notices notices;
    ls_totals totals;
    ls_error failure; /* what ended the match for this peer */
} ls_node;

/* The strings in `def` must outlive the node, and the node must stay where it is. */
void ls_node_init(ls_node *node, const ls_node_def *def, const ls_outlet *outlet,
                  const ls_identity *identity, const ls_key *seed, ls_time now);
void ls_node_free(ls_node *node);

/* One pass: the time, any datagrams, serve, perhaps advance, and send. `was_listening`: the time
 * since the last pass was spent waiting for a datagram. */
void ls_node_set_time(ls_node *node, ls_time now, bool was_listening);
void ls_node_serve(ls_node *node);
void ls_node_advance(ls_node *node);
void ls_node_send(ls_node *node);
/* When the next pass is due, if no datagram comes first. */
ls_time ls_node_next_work(const ls_node *node);

/* Ends the match for this peer, which then leaves it. The first failure stands. */
void ls_node_fail(ls_node *node, const ls_error *error);
void ls_node_fail_with(ls_node *node, ls_result code, const char *format, ...) LS_PRINTF(3, 4);
void ls_node_leave(ls_node *node);
/* Tells every link that this peer is gone. */
void ls_node_bid_farewell(ls_node *node);
/* Once alone: leaves the old match for good, and proposes a new one. */
ls_result ls_node_fork(ls_node *node, ls_error *error);
void ls_node_reset_play(ls_node *node);

static inline ls_time ls_now(const ls_node *node) {
    return node->mesh.now;
}

static inline bool ls_is_seated(const ls_node *node) {
    return node->slot != LS_NO_SLOT;
}

static inline bool ls_is_playing(const ls_node *node) {
    return node->epoch.started && ls_is_seated(node);
}

static inline bool ls_has_failed(const ls_node *node) {
    return node->failure.code != LS_OK;
}

/* Whoever sits in a present seat, this peer included; NULL if there is no link. */
static inline ls_contact *ls_contact_at(ls_node *node, int32_t slot) {
    if (slot == node->slot) {
        return &node->self;
    }
    return node->mesh.seats[slot] == NULL ? NULL : node->mesh.seats[slot]->contact;
}

static inline bool ls_in_our_epoch(const ls_node *node, const ls_contact *contact) {
    return contact->standing.epoch == node->epoch.number;
}

static inline void ls_node_fail_memory(ls_node *node) {
    ls_node_fail_with(node, LS_ERROR_MEMORY, "Out of memory.");
}

static inline void ls_set_flag(ls_node *node, uint64_t flag, bool value) {
    node->self.standing.flags = (node->self.standing.flags & ~flag) | (value ? flag : 0);
}

/* True once `condition` has held for `duration`; `since` is LS_NEVER while it does not. */
static inline bool ls_has_lasted(const ls_node *node, bool condition, ls_time *since,
                                 ls_time duration) {
    *since = condition ? ls_least(*since, ls_now(node)) : LS_NEVER;
    return condition && ls_now(node) - *since >= duration;
}

static inline int64_t ls_turns_in(const ls_node *node, ls_time time) {
    return time * node->epoch.rules.turn_rate / LS_SECOND;
}

/* The scratch buffer, holding the start of a message. */
static inline ls_buffer *ls_begin_message(ls_node *node, ls_message kind) {
    ls_buffer_clear(&node->message);
    ls_write_u8(&node->message, (uint8_t)kind);
    return &node->message;
}

#endif
