/* A scripted match on the virtual clock, at 60 turns a second. The witness checks invariants 1 and
 * 2 throughout, and a break fails the test. Peer N is on machine N, and in seat N at the start. */
#ifndef TESTS_NETCODE_SCENE_H
#define TESTS_NETCODE_SCENE_H

#include "netcode/ledger.h"
#include "protocol/node/inspect.h"
#include "soak/arena.h"
#include "support/test.h"

#include <lockstep/lockstep.h>

#define MS(count) ((count)*LS_MILLISECOND)

enum {
    SCENE_MACHINES = 20,
    SCENE_NOTICE_KINDS = 64
};

typedef struct scene_def {
    ls_match_def match; /* `game` defaults to the ledger */
    int32_t round_trip_ms;
    int32_t loss_percent;
    uint64_t seed;
    size_t max_datagram;
    bool idle; /* no bots */
    bool unwitnessed;
} scene_def;

typedef struct scene_memory {
    int counts[SCENE_NOTICE_KINDS];
    ls_notice last[SCENE_NOTICE_KINDS];
    ls_event last_event;
} scene_memory;

typedef struct scene {
    ls_arena arena;
    scene_def def;
    scene_memory heard[SCENE_MACHINES];
} scene;

/* With the host alone in its lobby. */
scene *scene_open(const scene_def *def);
/* With `players` peers, a second into the match. */
scene *scene_start(const scene_def *def);
void scene_close(scene *stage);

/* `def` may be NULL for the scene's own. */
ls_arena_peer *scene_join(scene *stage, int32_t machine, int32_t call, const ls_match_def *def);
void scene_run(scene *stage, ls_time duration);
ls_conditions scene_link(int32_t round_trip_ms, int32_t loss_percent);
/* Every link of one machine, or of all if it is negative. */
void scene_set_links(scene *stage, int32_t machine, int32_t round_trip_ms, int32_t loss_percent);

/* Fails unless the condition comes true within the time. */
#define scene_await(stage, condition, duration)                                                    \
    do {                                                                                           \
        ls_time give_up_at = ls_arena_now(&(stage)->arena) + (duration);                           \
        while (!(condition) && ls_arena_now(&(stage)->arena) < give_up_at) {                       \
            scene_run((stage), MS(2));                                                             \
        }                                                                                          \
        assert_true(condition);                                                                    \
    } while (0)

static inline ls_arena_peer *peer_on(const scene *stage, int32_t machine) {
    return stage->arena.on[machine];
}

static inline ls_match *match_on(const scene *stage, int32_t machine) {
    return peer_on(stage, machine)->match;
}

static inline ls_node_parts parts_on(const scene *stage, int32_t machine) {
    return ls_node_inspect(match_on(stage, machine)->node);
}

static inline ls_status status_on(const scene *stage, int32_t machine) {
    return peer_on(stage, machine)->status;
}

static inline const ledger_account *account_on(const scene *stage, int32_t machine,
                                               int32_t player) {
    return ledger_account_of(ls_match_world(match_on(stage, machine)), player);
}

static inline int heard(const scene *stage, int32_t machine, ls_notice_kind kind) {
    return stage->heard[machine].counts[kind];
}

static inline const ls_notice *last_heard(const scene *stage, int32_t machine,
                                          ls_notice_kind kind) {
    return &stage->heard[machine].last[kind];
}

/* Runs a second, in which each of these machines, one bit each, agrees on nearly 60 turns. */
void assert_playing(scene *stage, uint32_t machines);

#endif
