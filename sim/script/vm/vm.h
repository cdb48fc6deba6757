/* The VM's state, as it lies in the world, and what its parts share.
 *
 * A world can be damaged, or come from another machine, so every number read from it is checked
 * before it is used as an index. */
#ifndef LS_SCRIPT_VM_VM_H
#define LS_SCRIPT_VM_VM_H

#include "base/error.h"
#include "script/image/image.h"

#include <lockstep/script.h>

#define MANA_IDLE_LEVEL INT32_MIN
#define MANA_NONE UINT32_MAX
#define MANA_GROUP_SIZE 64
#define MANA_CLOCK_PREFIX "script.clock_" /* and the script's hash */

enum {
    MANA_HALTED = 1,
    MANA_REFUSING = 2
};

/* An item of "script.actors" is this, then the slots from the lowest priority up, then the actor's
 * memory: its variables and its stack. A slot begins only when it is the highest, so those that
 * have begun are always last in, first out, and share the one stack. */
typedef struct mana_actor {
    uint32_t role;
    uint32_t flags;
    uint32_t slot_count;
} mana_actor;

typedef struct mana_slot {
    int32_t priority;
    uint32_t sender;
    uint32_t action;  /* a function */
    uint32_t state;   /* an ls_slot_state */
    uint32_t pc;      /* the next instruction */
    uint32_t frame;   /* a word of the actor's memory, which holds the return link or 0 */
    uint32_t wait[2]; /* a deadline, or an actor and a priority */
    int32_t arguments[];
} mana_slot;

/* An item of "script.schedule". A tick reads only the first three members of a group at rest. */
typedef struct mana_group {
    uint64_t busy;     /* a bit for each actor with a slot */
    uint64_t ready;    /* those of them that are not asleep */
    int64_t next_wake; /* no later than the earliest of `wake_at`; 0 for never */
    int64_t wake_at[MANA_GROUP_SIZE];
} mana_group;

typedef void (*mana_binding)(ls_script_call *call);

struct ls_script {
    ls_script_def def; /* with its defaults filled in, and without what it only borrowed */
    mana_image image;
    ls_buffer image_bytes;  /* for saves */
    mana_binding *bindings; /* for each native; NULL if it is unbound */
    uint32_t *declared;     /* the role of each declared actor */
    uint32_t declared_count;
    uint32_t init_selector, main_selector;
    uint64_t hash;

    size_t slot_size, memory_offset, actor_size; /* in bytes */
    uint32_t memory_words;
    ls_region clock, globals, schedule, actors;
    char clock_name[LS_NAME_SIZE];
    ls_field actor_fields[6];
    bool ticking;
};

/* One actor's turn. */
typedef struct mana_turn {
    const ls_script *script;
    ls_world *world;
    int32_t *globals;
    int64_t now;
    mana_actor *actor;
    uint32_t id; /* 0 for the global initialisers */
    uint32_t memory_words;
    int64_t budget;
    ls_error *start_error; /* takes the initialisers' errors, instead of the hooks */
} mana_turn;

static inline const mana_slot *mana_slot_at(const ls_script *script, const mana_actor *actor,
                                            uint32_t index) {
    return (const mana_slot *)((const uint8_t *)(actor + 1) + index * script->slot_size);
}

static inline mana_slot *mana_edit_slot(const ls_script *script, mana_actor *actor,
                                        uint32_t index) {
    return (mana_slot *)mana_slot_at(script, actor, index);
}

/* 0 also if the count is impossible. */
static inline uint32_t mana_slot_count(const ls_script *script, const mana_actor *actor) {
    return actor->slot_count <= (uint32_t)script->def.slots ? actor->slot_count : 0;
}

static inline const int32_t *mana_memory(const ls_script *script, const mana_actor *actor) {
    return (const int32_t *)((const uint8_t *)actor + script->memory_offset);
}

static inline int32_t *mana_turn_memory(const mana_turn *turn) {
    return (int32_t *)mana_memory(turn->script, turn->actor);
}

static inline int64_t mana_deadline(const mana_slot *slot) {
    int64_t deadline;
    memcpy(&deadline, slot->wait, sizeof deadline);
    return deadline;
}

/* `duration` is not negative. */
static inline int64_t mana_later(int64_t time, int64_t duration) {
    return time > INT64_MAX - duration ? INT64_MAX : time + duration;
}

/* The word after a begun slot's frame, or MANA_NONE if it stands nowhere possible. */
static inline uint32_t mana_frame_end(const mana_image *image, uint32_t pc, uint32_t frame,
                                      uint32_t memory_words) {
    if (pc >= image->code_count || frame > memory_words) {
        return MANA_NONE;
    }
    uint32_t end = frame + image->functions[image->function_at[pc]].frame_words;
    return end <= memory_words ? end : MANA_NONE;
}

/* The `words` words at a reference, or NULL. */
static inline int32_t *mana_follow(const mana_turn *turn, int32_t reference, int32_t skip,
                                   uint32_t words) {
    bool in_actor = (reference & MANA_ACTOR_REFERENCE) != 0;
    uint64_t first = ((uint32_t)reference & ~(uint32_t)MANA_ACTOR_REFERENCE) + (uint64_t)skip;
    if (first + words > (in_actor ? turn->memory_words : turn->script->image.global_words)) {
        return NULL;
    }
    return (in_actor ? mana_turn_memory(turn) : turn->globals) + first;
}

static inline bool mana_traces(const ls_script *script, ls_log_level level) {
    return script->def.trace_level >= level;
}

/* ---- regions.c ---- */
void ls_mana_describe_regions(ls_script *script);
ls_result ls_mana_add_regions(const ls_script *script, ls_world *world);
/* NULL if this script was not started in this world. */
const int64_t *ls_mana_clock(const ls_script *script, const ls_world *world);
/* NULL if there is no such actor. */
const mana_actor *ls_mana_actor(const ls_script *script, const ls_world *world, uint32_t id);
mana_actor *ls_mana_edit_actor(const ls_script *script, ls_world *world, uint32_t id);

/* ---- migrate.c ---- */
/* Has the world's saves carry this script. */
void ls_mana_keep_in_saves(const ls_script *script, ls_world *world);

/* ---- slots.c ---- */
uint32_t ls_mana_find_selector(const mana_image *image, const char *name);
int32_t ls_mana_level(const ls_script *script, const ls_world *world, uint32_t id);
/* The results are those of ls_script_request. */
ls_result ls_mana_request(const ls_script *script, ls_world *world, uint32_t target,
                          uint32_t selector, int32_t priority, uint32_t sender,
                          const int32_t *arguments);
/* Makes an actor that exists a new one of this role. */
void ls_mana_renew(const ls_script *script, ls_world *world, uint32_t id, uint32_t role);
void ls_mana_halt(mana_actor *actor);

/* ---- schedule.c ---- */
#define MANA_IDLE 0
#define MANA_READY (-1)
/* Notes when an actor next needs a turn: MANA_IDLE, MANA_READY or a time. */
void ls_mana_schedule(const ls_script *script, ls_world *world, uint32_t id, int64_t when);

/* ---- turn.c ---- */
/* These return when the actor next needs a turn. The first only looks, and gives false if the
 * highest slot can go on. */
bool ls_mana_is_blocked(const mana_turn *turn, const mana_slot *slot, int64_t *when);
int64_t ls_mana_take_turn(mana_turn *turn);
/* Halt the actor for its own mistake at instruction `at`, or for state that makes no sense. */
void ls_mana_stop(mana_turn *turn, const mana_instruction *at, const char *format, ...)
    LS_PRINTF(3, 4);
void ls_mana_fault(mana_turn *turn, const char *what);

/* ---- interpret.c ---- */
/* Runs a slot whose position has been checked, up to an instruction that needs the scheduler or
 * the host, which it returns with the slot just past it. NULL if the budget or the actor ended. */
const mana_instruction *ls_mana_interpret(mana_turn *turn, mana_slot *slot);

/* ---- perform.c: those instructions ---- */
void ls_mana_perform(mana_turn *turn, mana_slot *slot, const mana_instruction *instruction);

/* ---- print.c ---- */
void ls_mana_print(mana_turn *turn, const mana_instruction *instruction, const int32_t *values);

/* ---- natives.c ---- */
ls_result ls_mana_bind(ls_script *script, const ls_script_native *natives, ls_error *error);

/* ---- inspect.c ---- */
typedef struct mana_label {
    char text[128];
} mana_label;

mana_label ls_mana_actor_name(const ls_script *script, const ls_world *world, uint32_t id);

/* ---- places.c: for ls_region.name_place ---- */
void ls_mana_name_global(const ls_world *world, const void *script, size_t offset, ls_place *place);
void ls_mana_name_in_actor(const ls_world *world, const void *script, size_t offset,
                           ls_place *place);

#endif
