/* One seed of a soak, as it runs. */
#ifndef LS_SOAK_TRIAL_H
#define LS_SOAK_TRIAL_H

#include "soak/schedule.h"
#include "soak/viewers.h"

/* What is kept of a machine across its peers' lives. */
typedef struct ls_machine {
    bool wanted; /* a peer should be running on it */
    bool spectates;
    int32_t seat;
    ls_time advanced_at;
    ls_status sampled;
    int64_t agreed;
    int64_t delay_sum;
    int64_t delay_samples;
    size_t settled_bytes; /* its memory, once that should have stopped growing */
} ls_machine;

typedef struct ls_trial {
    ls_soak_def def;
    ls_match_def match;
    ls_game game;
    ls_schedule schedule;
    ls_arena arena;
    ls_viewers *viewers; /* or NULL */
    ls_machine machines[LS_MAX_MACHINES];
    ls_rng rng;
    ls_time started_at; /* the first turn, or LS_NEVER */
    ls_time calm_at;    /* the end of the last fault so far */
    int32_t armed;
    bool moved;       /* a running peer has changed its port */
    ls_error failure; /* of the harness itself */
    ls_soak_result result;
    int64_t bytes_sent;
    ls_time time_sending;

    /* The newest epoch that any peer has reached. It only tells which ends are deserved. */
    uint64_t epoch;
    int64_t floor;
    ls_seats present;
    uint64_t incarnations[LS_SLOTS];
} ls_trial;

static inline ls_arena_peer *ls_running_on(const ls_trial *trial, int32_t machine) {
    ls_arena_peer *peer = trial->arena.on[machine];
    return peer != NULL && peer->match != NULL ? peer : NULL;
}

/* faults.c */
void ls_trial_set_links(ls_trial *trial);
void ls_trial_start_peer(ls_trial *trial, int32_t machine, int32_t call);
/* Starts a peer that calls any of the others. */
void ls_trial_rejoin(ls_trial *trial, int32_t machine);
/* Starts and ends the faults that are due. True while any is left. */
bool ls_trial_run_faults(ls_trial *trial);
void ls_trial_spring_traps(ls_trial *trial, ls_arena_peer *peer);
void ls_trial_note_epoch(ls_trial *trial, const ls_arena_peer *peer);
/* The peer has lost its seat, and every address that it knows has died meanwhile. */
bool ls_trial_is_stranded(const ls_trial *trial, const ls_arena_peer *peer);
/* The match can go on without this peer, which may be NULL. */
bool ls_trial_survives_without(const ls_trial *trial, const ls_arena_peer *victim);

#endif
