/* Many complete peers in one process, each on a machine of its own with its own frame loop, under
 * the eyes of a witness. The soak, the benchmarks and the scenario tests all run on it. */
#ifndef LS_SOAK_ARENA_H
#define LS_SOAK_ARENA_H

#include "match/state.h"
#include "timeline/driver.h"
#include "transport/simnet.h"

enum {
    LS_MAX_MACHINES = 96,
    LS_MAX_LIVES = 1024 /* peers ever started in one arena */
};

typedef struct ls_arena ls_arena;

/* What one run of `step` was given. */
typedef struct ls_sighting {
    int64_t turn;
    uint64_t world;
    ls_buffer events; /* encoded */
} ls_sighting;

/* One life of one peer: a restart is another. */
typedef struct ls_arena_peer {
    ls_arena *arena;
    int32_t life;
    int32_t machine;
    ls_match *match; /* NULL once it has ended */
    ls_match_def def;
    ls_status status; /* after its last update */
    ls_result result;
    ls_error failure;
    ls_time ended_at;

    /* Set these at any time. */
    bool plays_bot;
    bool pumps_only;
    bool unwatched; /* it has left the match that the witness follows */
    ls_time step_cost;
    ls_time held_until;

    bool finished; /* it was told that the match has finished */
    int32_t drift_ppm;
    int32_t frame_rate;
    ls_time frame_period; /* times 1024 */
    ls_time frames_began;
    int64_t frames;
    ls_time next_update;
    ls_time spent; /* in `step`, by the stopwatch */
    int64_t bot_turn;
    ls_rng rng;

    size_t live_bytes;
    size_t peak_bytes;
    size_t allocations;
    size_t world_bytes; /* without the ballast */
    ls_buffer recording;
    ls_sighting *sightings; /* a ring of the turns from `checked` on */
    size_t sighting_capacity;
    int64_t checked;
    bool has_new_world; /* it has taken one, and run no turn on it yet */
    ls_fifo commands;   /* the hashes of those accepted and not yet seen to run */
    uint64_t first_command;
} ls_arena_peer;

typedef struct ls_arena_def {
    const ls_game *game;
    int32_t machines;
    uint64_t seed;
    int32_t frame_rate;
    size_t max_datagram;
    size_t ballast; /* bytes that are added to the game's world, and filled on turn 0 */
    bool use_enet;
    bool unwitnessed; /* for measuring the library alone */
    bool records;
    bool anonymous; /* peers start as if they had no identity file */
    ls_logger logger;
    void *context;
    void (*on_notice)(void *context, ls_arena_peer *peer, const ls_notice *notice);
    void (*on_update)(void *context, ls_arena_peer *peer);
    /* The first peer has agreed on a turn. The world after the last turn comes as one more. */
    void (*on_agreed)(void *context, ls_arena_peer *peer, const ls_sighting *sighting);
} ls_arena_def;

struct ls_arena {
    ls_arena_def def;
    ls_game watched_game;
    ls_simnet net; /* with ENet, only its clock and its conditions are used */
    ls_time began_at;
    ls_rng rng;
    ls_arena_peer *on[LS_MAX_MACHINES]; /* each machine's latest */
    ls_arena_peer *lives[LS_MAX_LIVES];
    int32_t life_count;
    uint8_t *command;

    /* The match as the first peer to agree each turn saw it. */
    ls_buffer history;
    int64_t first_turn;
    ls_arena_peer *sitting[LS_MAX_MATCH_PLAYERS];
    ls_buffer upheld; /* the ls_corruptions that became part of it */

    /* Stands for the peer in a timeline that the harness runs itself. */
    ls_arena_peer bystander;
    ls_timeline *bystanders_timeline;
    ls_error violation; /* the first */
    int32_t broken_invariant, broken_peer;
    ls_time broken_at;
};

/* The arena must stay where it is. */
ls_result ls_arena_init(ls_arena *arena, const ls_arena_def *def, ls_error *error);
/* Ends every peer, and returns the first violation, if there was one. */
ls_result ls_arena_free(ls_arena *arena, ls_error *error);

static inline ls_time ls_arena_now(const ls_arena *arena) {
    return arena->net.now;
}

/* Starts a peer with the machine's identity. It hosts if `call` is negative, and else joins the
 * peer on that machine. `def.game` may be NULL for the arena's own. */
ls_arena_peer *ls_arena_start(ls_arena *arena, int32_t machine, const ls_match_def *def,
                              int32_t call, ls_error *error);
/* Ends a peer without a goodbye. */
void ls_arena_kill(ls_arena_peer *peer);
/* The peer can be called at this address now. */
bool ls_arena_is_at(const ls_arena_peer *peer, const ls_address *address);
void ls_arena_set_drift(ls_arena_peer *peer, int32_t ppm);
void ls_arena_set_frame_rate(ls_arena_peer *peer, int32_t frame_rate);
/* Both directions of every link of one machine, or of all if it is negative. */
void ls_arena_set_links(ls_arena *arena, int32_t machine, const ls_conditions *conditions);
/* Runs every update that falls before this time, or until an invariant breaks. */
void ls_arena_run_until(ls_arena *arena, ls_time time);
/* ls_match_send, made known to the witness. */
ls_result ls_arena_send(ls_arena_peer *peer, const void *command, size_t size);

/* A line in the log, with the time and the machine. */
void ls_arena_log(const ls_arena *arena, ls_log_level level, int32_t machine, const char *format,
                  ...) LS_PRINTF(4, 5);
void ls_arena_violate(ls_arena *arena, int32_t invariant, const ls_arena_peer *peer,
                      const char *format, ...) LS_PRINTF(4, 5);

/* witness.c */
ls_result ls_witness_init(ls_world *world, const ls_setup *setup);
void ls_witness_step(ls_world *world, const ls_turn *turn);
void ls_witness_took_world(void *context, int64_t turns);
void ls_witness_command(ls_arena_peer *peer, const void *command, size_t size);
void ls_witness_notice(ls_arena_peer *peer, const ls_notice *notice);
void ls_witness_update(ls_arena_peer *peer);
/* For a peer that has finished: its last world, and its commands. */
void ls_witness_finish(ls_arena_peer *peer);
void ls_witness_forget_sightings(ls_arena_peer *peer);
/* Forgets the match, so that the same peers can play another. */
void ls_witness_reset(ls_arena *arena);

/* The most turns that any peer has agreed on. */
int64_t ls_witness_agreed(const ls_arena *arena);
/* Whether it has run each of those with the events that were agreed, be that known to it or not. */
bool ls_witness_has_run_agreed_events(const ls_arena_peer *peer);
/* As in ls_sighting.world. */
uint64_t ls_witness_hash(const ls_world *world);
/* The life of the peer that the arena gave this name, or -1. */
int32_t ls_witness_life_named(const ls_arena *arena, const char *name);
/* For a timeline of `watched_game` that is no peer's. While it is `bystanders_timeline`, it suffers
 * the corruptions that were upheld. */
ls_allocator ls_witness_bystander(ls_arena *arena);
/* LS_OK if the recording plays to the peer's last checksum. `reached` is where it got to. */
ls_result ls_witness_replay(ls_arena_peer *peer, int64_t *reached, ls_error *error);

#endif
