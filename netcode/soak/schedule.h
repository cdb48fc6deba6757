/* All that one seed decides: the network, each machine's habits, and a list of faults. */
#ifndef LS_SOAK_SCHEDULE_H
#define LS_SOAK_SCHEDULE_H

#include "soak/arena.h"

#include <lockstep/soak.h>

enum {
    LS_MAX_FAULTS = 320,
    LS_EVERYONE = -1,
    LS_PERCENT = 10000 /* in parts per million */
};

typedef struct ls_trial ls_trial;
typedef struct ls_planned_fault ls_planned_fault;

/* Bits of ls_fault_type.traits. */
enum {
    LS_NEEDS_RESTORE = 1 << 0, /* a game that can be saved and loaded */
    LS_NEEDS_BOT = 1 << 1,
    LS_NEEDS_SIMNET = 1 << 2,
    LS_STANDING = 1 << 4,    /* it begins before any peer does, and never ends */
    LS_IN_LOBBY = 1 << 5,    /* it can strike in the lobby too */
    LS_AMBUSH = 1 << 6,      /* it may wait for a ballot or a transfer */
    LS_ADDS_PLAYER = 1 << 7, /* on a machine of its own */
    LS_ADDS_SPECTATOR = 1 << 8,
    LS_HOLDS_UP = 1 << 9 /* its machine may answer late, or never */
};

/* One kind of fault. Every function is optional. */
typedef struct ls_fault_type {
    const char *name;
    /* One of these two. Kinds with a weight share the seed's storm between them. Any other is drawn
     * apart, so that adding it leaves most seeds as they were; by name it is in every seed. */
    int32_t weight;
    int32_t one_seed_in;
    int32_t duration_ms[2]; /* the least and the most */
    int32_t amount[2];
    const char *unit;
    const char *variants[2]; /* words for `variant`, false and true */
    uint32_t traits;

    /* False if the fault does not apply just now. */
    bool (*begin)(ls_trial *trial, ls_planned_fault *fault);
    void (*end)(ls_trial *trial, ls_planned_fault *fault);
    /* A standing fault is shown each peer as it starts. */
    void (*equip)(const ls_planned_fault *fault, ls_arena_peer *peer);
    /* While it is active, `worsen` gets each direction of each link that `reaches` picks. The
     * default is both directions between `machine` and `other`. */
    void (*worsen)(const ls_planned_fault *fault, ls_conditions *link);
    bool (*reaches)(const ls_planned_fault *fault, int32_t from, int32_t to);
} ls_fault_type;

typedef enum ls_moment {
    LS_AT_ONCE,
    LS_MID_BALLOT,  /* the victim is whoever leads one next */
    LS_MID_TRANSFER /* or sends or takes a world */
} ls_moment;

typedef enum ls_fault_stage {
    LS_FAULT_WAITING,
    LS_FAULT_ARMED,
    LS_FAULT_ACTIVE,
    LS_FAULT_OVER
} ls_fault_stage;

struct ls_planned_fault {
    const ls_fault_type *type;
    bool in_lobby;
    ls_time at; /* from the first turn, or from the lobby's opening */
    ls_time duration;
    int32_t machine;
    int32_t other; /* the far end of the link, or LS_EVERYONE */
    uint64_t bits; /* random: the sides of a partition, the place of a corruption */
    int32_t amount;
    ls_moment moment;
    bool variant;

    ls_fault_stage stage;
    ls_time began_at; /* or LS_NEVER */
};

typedef struct ls_machine_plan {
    ls_conditions access; /* its half of each link */
    int32_t drift_ppm;
    int32_t prediction;
} ls_machine_plan;

/* Sets of kinds, with a bit for each row of `types`. The first rows are those of ls_fault. */
typedef struct ls_fault_choice {
    const ls_fault_type *types;
    int32_t type_count;
    uint64_t enabled;
    uint64_t named;    /* asked for one by one */
    uint64_t unfit;    /* for this game or this transport */
    uint64_t left_out; /* those of them that would have been enabled */
} ls_fault_choice;

typedef struct ls_schedule {
    ls_fault_choice choice;
    int32_t players;
    int32_t late_players;
    int32_t machines; /* the players, then those who come later */
    ls_time storm;    /* faults begin within this time */
    uint32_t habits;  /* the bits of ls_fault that the machines' plans have drawn */
    ls_machine_plan plans[LS_MAX_MACHINES];
    ls_planned_fault faults[LS_MAX_FAULTS];
    int32_t fault_count;
} ls_schedule;

/* `schedule` starts as zero. */
void ls_schedule_draw(ls_schedule *schedule, uint64_t seed, const ls_fault_choice *choice,
                      int32_t players, ls_time length);
/* Adds a fault of this kind and this machine, at a time from the lobby's opening. */
void ls_schedule_add(ls_schedule *schedule, const char *kind, int32_t machine, ls_time at,
                     ls_time duration);
/* Adds a few short faults that begin within this time of the lobby's opening. */
void ls_schedule_draw_lobby(ls_schedule *schedule, uint64_t seed, ls_time length);

/* The fault acts on this direction of this link. */
bool ls_fault_reaches(const ls_planned_fault *fault, int32_t from, int32_t to);
void ls_fault_describe(const ls_planned_fault *fault, int32_t machines, char *text,
                       size_t capacity);
/* Since that time, a fault has held up either machine or harmed the link between them. Standing
 * faults do not count: a match must work under those. */
bool ls_schedule_disturbed(const ls_schedule *schedule, int32_t a, int32_t b, ls_time since);

#endif
