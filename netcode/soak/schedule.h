/* All that one seed decides: the network, each machine's habits, and a list of faults. */
#ifndef LS_SOAK_SCHEDULE_H
#define LS_SOAK_SCHEDULE_H

#include "soak/arena.h"

#include <lockstep/soak.h>

enum {
    LS_MAX_FAULTS = 256,
    LS_EVERYONE = -1
};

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

typedef struct ls_planned_fault {
    ls_fault kind;
    ls_fault_stage stage;
    ls_time at; /* from the first turn */
    ls_time duration;
    int32_t machine;
    int32_t other; /* the far end of the link, or LS_EVERYONE */
    uint64_t side; /* of a partition, by machine modulo 64 */
    int32_t amount;
    ls_moment moment;
    bool variant; /* one-way: inbound. Outage: a new port. Corruption: sticky */
    int64_t turn; /* that a corruption struck, or -1 */
} ls_planned_fault;

typedef struct ls_machine_plan {
    ls_conditions access; /* its half of each link */
    int32_t drift_ppm;
    int32_t prediction;
} ls_machine_plan;

typedef struct ls_schedule {
    int32_t machines; /* the players, then those who come later */
    int32_t late_players;
    ls_time storm; /* faults begin within this time */
    ls_machine_plan plans[LS_MAX_MACHINES];
    ls_planned_fault faults[LS_MAX_FAULTS];
    int32_t fault_count;
} ls_schedule;

void ls_schedule_draw(ls_schedule *schedule, uint64_t seed, uint32_t faults, int32_t players,
                      ls_time length);
/* Makes one direction of one link worse, if the fault touches it. */
void ls_fault_apply(const ls_planned_fault *fault, int32_t from, int32_t to, ls_conditions *link);
void ls_fault_describe(const ls_planned_fault *fault, char *text, size_t capacity);

#endif
