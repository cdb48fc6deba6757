/* One seed of a soak, as it runs. soak.c drives the parts, which call only those below them here:
 *
 *   storm.c      begins and ends the faults of the schedule
 *   choice.c     which kinds of fault were asked for
 *   faults.c     what each kind of fault does
 *   resumption.c invariant 9
 *   machines.c   the people at the machines, who start peers, call again and resume the match
 *   progress.c   invariant 3
 *   growth.c     invariant 5
 *   referee.c    invariant 7, by the rule in verdict.c
 *   attendance.c who could take part in a verdict
 *   excuses.c    what no protocol can prevent
 *
 * They know the faults, what the harness has seen on its network, and what an application sees. */
#ifndef LS_SOAK_TRIAL_H
#define LS_SOAK_TRIAL_H

#include "soak/attendance.h"
#include "soak/growth.h"
#include "soak/progress.h"
#include "soak/referee.h"
#include "soak/resumption.h"
#include "soak/schedule.h"
#include "soak/viewers.h"

/* What the person at a machine means to do. */
typedef enum ls_intent {
    LS_STAYS_OFF, /* it has not come yet, has crashed, or is leaving */
    LS_PLAYS,
    LS_WATCHES,
    LS_SURRENDERS, /* and watches, until the next match */
    LS_IS_KICKED,  /* it plays until it is told so, and then joins again */
    LS_IS_BANNED   /* the same, and then it stays off for good */
} ls_intent;

/* What is kept of a machine across its peers' lives. */
typedef struct ls_machine {
    ls_intent intent;
    bool banned;
    const ls_arena_peer *replaced; /* its life that crashed, and whose seat is to go to a bot */
    int32_t seat;                  /* after its last update */
    const ls_arena_peer *called;
    ls_time called_at;
    const ls_planned_fault *long_load; /* until it strikes */
    ls_time loaded_at;
    ls_time rests_until; /* before it asks the match for something again, or joins again */
    bool owes_return;    /* to the lobby */
    ls_status sampled;
    int64_t delay_sum;
    int64_t delay_samples;
    ls_growth growth;
} ls_machine;

struct ls_trial {
    ls_soak_def def;
    ls_match_def match;
    ls_game game;
    ls_schedule schedule;
    ls_arena arena;
    ls_viewers *viewers; /* or NULL */
    ls_machine machines[LS_MAX_MACHINES];
    ls_progress progress;
    ls_referee referee;
    ls_attendance attendance;
    ls_resumption resumption;
    ls_rng rng;

    /* What the faults have asked for. */
    ls_time alone_until;  /* a blackout may leave a peer alone, but no longer than this */
    ls_time lobby_length; /* the host starts no sooner */
    ls_time step_cost;    /* on every machine */
    int32_t bots;
    int32_t stand_ins; /* more bots, for players who have crashed */
    int32_t pauses;    /* that are active */
    int32_t speeds;
    bool plays_on;
    bool rematch;

    ls_time opened_at;    /* the lobby */
    ls_time started_at;   /* the first turn, or LS_NEVER */
    bool has_lost_player; /* some peer has been told of one that is away or has left */
    int32_t armed;
    const ls_arena_peer *moved; /* the peer that has changed its port, or NULL */
    ls_error failure;           /* of the harness itself */
    ls_soak_result result;
    int64_t event_bytes; /* of the agreed turns */
    int64_t bytes_sent;
    ls_time time_sending;
};

static inline ls_arena_peer *ls_running_on(const ls_trial *trial, int32_t machine) {
    ls_arena_peer *peer = trial->arena.on[machine];
    return peer != NULL && peer->match != NULL ? peer : NULL;
}

static inline bool ls_is_put_out(const ls_machine *machine) {
    return machine->intent == LS_IS_KICKED || machine->intent == LS_IS_BANNED;
}

static inline bool ls_can_restore(const ls_game *game) {
    return game->checksum == NULL || game->load != NULL;
}

/* It has agreed on no new turn for some seconds. */
static inline bool ls_is_stuck(const ls_trial *trial, const ls_arena_peer *peer) {
    return ls_arena_now(&trial->arena) - trial->progress.peers[peer->machine].agreed_at >
           3 * LS_SECOND + 3 * LS_SECOND / trial->match.turn_rate;
}

/* As this peer sees it, the seat is still to be given to a bot. */
static inline bool ls_awaits_stand_in(const ls_trial *trial, const ls_arena_peer *peer,
                                      int32_t seat) {
    ls_player player = ls_match_player(peer->match, seat);
    int32_t life = ls_witness_life_named(
        &trial->arena, player.state == LS_SEAT_AWAY ? player.name : player.former_name);
    const ls_arena_peer *owner = life >= 0 ? trial->arena.lives[life] : NULL;
    return (player.state == LS_SEAT_AWAY || player.state == LS_SEAT_EMPTY) && owner != NULL &&
           trial->machines[owner->machine].replaced == owner;
}

/* storm.c */
/* Before any peer starts. */
void ls_storm_begin(ls_trial *trial);
/* Starts and ends the faults that are due. True while any is left. */
bool ls_storm_run(ls_trial *trial);
/* After each update of a peer: it may be the victim of a fault that lies in wait. */
void ls_storm_spring_traps(ls_trial *trial, ls_arena_peer *peer);
/* The next match gets the same faults. */
void ls_storm_repeat(ls_trial *trial);

/* choice.c: reads the definition's `faults` and `fault_names`. */
ls_result ls_choose_faults(const ls_soak_def *def, const ls_game *game, ls_fault_choice *choice,
                           ls_error *error);

/* faults.c: the rows of one table; NULL past the last. */
const ls_fault_type *ls_fault_type_at(int32_t index);

/* machines.c */
/* Hosts if `call` is negative. */
void ls_machines_start_peer(ls_trial *trial, int32_t index, int32_t call);
/* Does what each person would do now. True while any has something left to do. */
bool ls_machines_tend(ls_trial *trial, bool faults_are_left);
/* Everyone who has finished is to return to the lobby. */
void ls_machines_ask_rematch(ls_trial *trial);

#endif
