/* What movement keeps in the world. A desync can leave any bytes here, so every index and size is
 * checked before use, and sums of coordinates saturate. */
#ifndef LS_RTS_MOVEMENT_STATE_H
#define LS_RTS_MOVEMENT_STATE_H

#include "rts/contacts/contacts.h"

#include <lockstep/movement.h>

enum {
    LS_WAYPOINTS = 6,
    LS_BARRIERS = 3,
    LS_GATES = 48,

    LS_MAX_GROUPS = 65535,
    LS_QUEUES = LS_MAX_TEAMS + 1 /* of searches: one for each team, and the last for refreshes */
};

typedef struct ls_body_record {
    ls_unit_id unit; /* a later unit in this slot has no body until it is given one */
    ls_fix radius;
    uint16_t speed, mass;
    uint8_t team, move_class;
    int8_t layer;   /* its complement for a ghost */
    uint8_t weight; /* from the mass, for its silhouette */
} ls_body_record;

/* The search that a unit or a group waits for. */
typedef enum ls_want {
    LS_WANT_NOTHING,
    LS_WANT_REFRESH, /* its path will do meanwhile */
    LS_WANT_REGROUP,
    LS_WANT_MEND, /* a wall has come between it and its waypoint */
    LS_WANT_PATH,
    LS_WANT_DETOUR /* round the body that it has bumped into */
} ls_want;

enum {
    LS_WALKING = 1,
    LS_PRESSING = 2,    /* has waited so long that any friend makes way who does not hold */
    LS_TURNED_BACK = 4, /* it goes round a barrier, alone */
    LS_FACES_MATE = 8,  /* these three say what kind of ls_obstacle `bumped` is */
    LS_FACES_RIVAL = 16,
    LS_FACES_FIRM = 32,
    LS_FACES_ANY = LS_FACES_MATE | LS_FACES_RIVAL | LS_FACES_FIRM,
    LS_HINDERED = 64, /* held up or turned aside since its last review */
    LS_TRAPPED = 128  /* in a wall, with no room nearby */
};

/* What a unit needs on every turn. */
typedef struct ls_gait {
    ls_vec2 aim;      /* it walks straight at this */
    ls_stride stride; /* its last move */
    uint32_t bumped;  /* the slot of the body that was last in its way */
    ls_fix to_go;     /* in a group: how far it is from its row's place */
    uint16_t pace;
    uint16_t group; /* index + 1 */
    uint16_t tag;   /* equal for units that have the same goal */
    uint8_t order, progress, want, flags;
    uint8_t stall;   /* reviews at which it has been held up without gaining ground */
    uint8_t squeeze; /* in 256ths, how much it shrinks to pass friends who come the other way */
    int8_t
        side; /* to which it is going round something: 1 or -1, times LS_CIRCLING if it is firm */
    int8_t wing;      /* the side to which it prefers to go round rivals, or 0 */
    uint8_t jostling; /* reviews spent pushing into a gathering at its goal */
    uint8_t spare;
} ls_gait;

/* Bodies that a path must go round. */
typedef struct ls_barrier {
    int16_t x, y, width, height;
    ls_vec2 before; /* a point outside it, on the side from which it was met */
} ls_barrier;

/* An order, and what is known of the way. */
typedef struct ls_errand {
    ls_vec2 point;  /* the order's; a footprint's low corner; where a target was at the search */
    ls_vec2 extent; /* of a footprint; for a point, x is the frontage */
    ls_unit_id target;
    ls_fix range;
    ls_vec2 end;      /* of the path */
    ls_fix excess;    /* its length, less the straight line's */
    uint32_t changes; /* of the terrain, that are known to leave it alone */
    uint8_t falls_short, barrier_count, detours, spare;
    ls_barrier barriers[LS_BARRIERS];
} ls_errand;

/* What a unit needs only when it is reviewed. */
typedef struct ls_journey {
    ls_errand errand;
    ls_vec2 place; /* its own, in a formation; otherwise the order's point */
    ls_vec2 mark;  /* where it last gained ground; when stuck, where `bumped` stood */
    ls_vec2 waypoints[LS_WAYPOINTS];
    uint8_t next, count;
    uint8_t more;         /* the path goes on past the last waypoint */
    uint8_t returns;      /* how often it may yet walk back after being pushed off its place */
    uint16_t lane;        /* in a group: where it passes each gate, in 65536ths from the left */
    uint16_t gate;        /* the one ahead */
    uint8_t beyond_reach; /* its place is only as near as its group could come */
    uint8_t swaps;        /* how often it has given up its place for one further in */
    uint8_t spare[2];
    ls_fix setback; /* how far its row is behind the formation's middle */
} ls_journey;

/* A cross-section of a group's path, as wide as the formation or as walls allow. */
typedef struct ls_gate {
    ls_vec2 left, right;
    ls_vec2 centre; /* on the path itself */
    ls_fix to_go;
} ls_gate;

typedef struct ls_group {
    ls_errand errand;
    ls_vec2 heading; /* of its formation at the goal */
    ls_fix half_width;
    ls_fix mean_to_go;
    uint16_t pace; /* 0: each at its own */
    uint8_t order; /* LS_ORDER_STOP in a free entry */
    uint8_t want;
    uint8_t own_pace, gate_count;
    uint8_t regrouped; /* for the last stretch */
    uint8_t spare[3];
    uint8_t more; /* the path goes on past the last gate */
    uint8_t age;  /* turns since the search, up to a limit */
} ls_group;

typedef struct ls_schedule {
    uint32_t cursors[LS_QUEUES]; /* the slot at which each queue's next round begins */
    uint32_t next_team;
    uint32_t changes; /* of the terrain, at the last move */
} ls_schedule;

/* The regions, with leave to write. Gates are written through ls_gates_edit. */
typedef struct ls_movement_state {
    const ls_body_record *bodies;
    ls_gait *gaits;
    ls_journey *journeys;
    ls_group *groups;
    const ls_gate *gates; /* LS_GATES for each group */
    ls_schedule *schedule;
    uint32_t group_count;
} ls_movement_state;

ls_result ls_movement_state_add(ls_world *world, uint32_t units, uint32_t groups);
ls_movement_state ls_movement_state_edit(ls_world *world);
ls_body_record *ls_body_record_edit(ls_world *world, uint32_t slot);
ls_gate *ls_gates_edit(ls_world *world, uint32_t group);

static inline ls_fix ls_radius_of(const ls_body_record *body) {
    return ls_fix_clamp(body->radius, LS_MIN_BODY_RADIUS, LS_MAX_BODY_RADIUS);
}

/* A body is a little smaller against walls if it would otherwise fill a gap exactly. */
static inline ls_fix ls_wall_radius(ls_fix radius) {
    return ls_fix_min(radius, ((radius - 1) | (LS_FIX_HALF - 1)) + 1 - LS_FIX_ONE / 16);
}

static inline uint16_t ls_speed_of(const ls_body_record *body) {
    return body->speed < INT16_MAX ? body->speed : INT16_MAX;
}

static inline uint8_t ls_layer_of(const ls_body_record *body) {
    return (uint8_t)((body->layer < 0 ? ~body->layer : body->layer) % LS_MAX_LAYERS);
}

static inline bool ls_is_body_of(const ls_body_record *body, ls_unit_id unit) {
    return unit.bits != 0 && body->unit.bits == unit.bits;
}

#endif
