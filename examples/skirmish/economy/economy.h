/* Skirmish with an economy: workers gather gold and wood, and raise the buildings that train an
 * army. This header is what a window or a test needs of it, beside skirmish.h. Its names begin with
 * town_. */
#ifndef SKIRMISH_ECONOMY_ECONOMY_H
#define SKIRMISH_ECONOMY_ECONOMY_H

#include "skirmish/skirmish.h"

#include <lockstep/containers.h>

enum {
    TOWN_MOST_UNITS = 100, /* for each army, as are the next two */
    TOWN_MOST_BUILDINGS = 50,
    TOWN_DEPOSITS = 24,
    TOWN_HOUSING = 10,   /* units, for a base or a house */
    TOWN_SITE_SIGHT = 1, /* or sites would make cheap scouts */
    TOWN_MOST_TASKS = 16,
    TOWN_MOST_TRAINEES = 5,
    TOWN_MOST_COMMANDS = 16, /* in one message */
    TOWN_NOBODY = 255        /* the owner of a deposit */
};

typedef enum {
    TASK_NONE,
    TASK_MOVE,    /* to `point`, whatever it meets */
    TASK_ADVANCE, /* to `point`, fighting on the way */
    TASK_HOLD,
    TASK_ATTACK, /* these three have a `target` */
    TASK_GATHER, /* then from other deposits of its kind, which is the `product` */
    TASK_BUILD,  /* or repair */
    TASK_TRAIN   /* a building's: the `product` */
} town_task_kind;

typedef struct {
    ls_vec2 point;
    ls_unit_id target;
    uint16_t kind, product;
} town_task;

/* What a unit or a building is doing. */
typedef struct {
    ls_list tasks;        /* the first is in hand */
    town_task rally;      /* of a building: a point and a target, for those that it trains */
    ls_vec2 station;      /* its place in its formation, from the point of the order */
    int16_t progress;     /* turns spent on the task in hand */
    int16_t unbuilt;      /* turns of work that a building still needs */
    uint8_t load, cargo;  /* how much it carries, and of which resource */
    uint8_t started;      /* its body has been given the task in hand */
    uint8_t in_formation; /* and as one of a group */
} town_job;

typedef struct {
    int32_t amounts[RESOURCES];
    int32_t housing, buildings;
    ls_vec2 alarm_place; /* where it was last harmed, and when */
    int32_t alarm_turn;
} town_stock;

typedef struct {
    ls_vec2 position, velocity;
    ls_unit_id shooter;
    uint8_t kind, team; /* the shooter's */
    uint8_t turns_left, turns;
} town_missile;

/* An enemy's building, as a team last saw it. */
typedef struct {
    ls_vec2 position;
    uint16_t kind, owner;
} town_landmark;

extern const ls_region TOWN_TASKS;     /* lists */
extern const ls_region TOWN_MISSILES;  /* a pool */
extern const ls_region TOWN_LANDMARKS; /* a map, by town_landmark_key */

static inline int64_t town_landmark_key(int32_t team, ls_unit_id building) {
    return team * (INT64_C(1) << 32) + building.bits;
}

/* Moves `key` on to the team's next landmark. Start from the key of an id of zero. */
const town_landmark *town_next_landmark(const ls_world *world, int32_t team, int64_t *key);

/* By slot and by army; NULL without an economy. */
const town_job *town_jobs(const ls_world *world);
const town_stock *town_stocks(const ls_world *world);

static inline bool town_is_deposit(uint8_t kind) {
    return kind == KIND_MINE || kind == KIND_GROVE;
}

static inline bool town_is_fighter(uint8_t kind) {
    return kind < KIND_BASE || kind == KIND_CATAPULT;
}

/* The tiles under a structure whose middle is at, or nearest to, this point. */
ls_rect town_footprint(uint8_t kind, ls_vec2 middle);
ls_vec2 town_middle(ls_rect footprint);

/* Clears the walls of buildings and deposits from a copy of the terrain's tiles. */
void town_erase_structures(const ls_world *world, uint8_t *tiles);

/* Each gives NULL if the army may, or else a sentence that says why not. */
const char *town_can_afford(const town_stock *stock, uint8_t kind);
const char *town_can_place(const ls_world *world, int32_t army, uint8_t kind, ls_vec2 middle);

typedef enum {
    VERB_STOP, /* a building drops its last trainee */
    VERB_HOLD,
    /* Whatever suits each unit and the target: attack, gather, build or move. For a building, it
     * sets the rally point. */
    VERB_SEND,
    VERB_ATTACK,   /* the target; without one, whatever is on the way to the point */
    VERB_PLACE,    /* the product at the point, for the chosen workers to build */
    VERB_TRAIN,    /* the product, in the least busy of the chosen buildings */
    VERB_DEMOLISH, /* the chosen buildings, but for the base */
    VERB_COUNT
} town_verb;

typedef struct {
    ls_vec2 point;
    ls_unit_id target;
    uint8_t verb, product;
    uint16_t queued; /* after the tasks that they have, not in place of them */
} town_command;

/* Writes a command for the chosen units and returns its size, or 0 if it does not fit. Several may
 * follow each other in one message. */
size_t town_write(const ls_world *world, town_command command,
                  bool (*chosen)(void *context, uint32_t slot), void *context, void *bytes,
                  size_t capacity);

#endif
