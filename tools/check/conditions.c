#include "check/conditions.h"

#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    SCRIBBLED_STACK = 64 * 1024,
    LARGEST_CACHED_BLOCK = 1024,
    SCRIBBLED_BLOCKS = 4,
    LARGEST_BALLAST = 256 * 1024
};

/* Called through a volatile pointer, so that the compiler keeps writes that nothing reads. */
static void *(*const volatile fill)(void *, int, size_t) = memset;

static void *allocate(void *context, size_t size) {
    const check_environment *environment = context;
    void *memory = malloc(size);
    return memory == NULL ? NULL : fill(memory, environment->conditions.garbage, size);
}

static void release(void *context, void *memory, size_t size) {
    (void)context, (void)size;
    free(memory);
}

/* malloc reuses small freed blocks without perturbing them, so fill its caches with garbage. */
static void scribble_on_heap(check_environment *environment) {
    for (size_t size = 24; size <= LARGEST_CACHED_BLOCK; size += 16) {
        void *blocks[SCRIBBLED_BLOCKS];
        for (size_t i = 0; i < SCRIBBLED_BLOCKS; i++) {
            blocks[i] = allocate(environment, size);
        }
        for (size_t i = 0; i < SCRIBBLED_BLOCKS; i++) {
            free(blocks[i]);
        }
    }
}

__attribute__((noinline, no_sanitize_address)) static void scribble_on_stack(uint8_t garbage) {
    uint8_t stack[SCRIBBLED_STACK];
    fill(stack, garbage, sizeof stack);
}

/* The game owns the world's context, so the environment is passed as the allocator's. */
static const check_environment *prepare_call(const ls_world *world) {
    check_environment *environment = ls_world_allocator(world)->context;
    scribble_on_heap(environment);
    return environment;
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    const check_environment *environment = prepare_call(world);
    scribble_on_stack(environment->conditions.garbage);
    /* Volatile, so that this is no tail call and the game's frame lies where the garbage does. */
    volatile ls_result result = environment->game->init(world, setup);
    return result;
}

static void step(ls_world *world, const ls_turn *turn) {
    const check_environment *environment = prepare_call(world);
    ls_turn told = *turn;
    told.rerun = turn->rerun != environment->conditions.other_flags;
    told.skipping = turn->skipping != environment->conditions.other_flags;
    scribble_on_stack(environment->conditions.garbage);
    environment->game->step(world, &told);
}

void check_environment_enter(check_environment *environment) {
    srand(environment->conditions.rand_seed + 1);
#ifdef M_PERTURB
    /* New blocks get the complement of the low byte, and zero would switch this off. */
    mallopt(M_PERTURB, 0x100 | (0xFF ^ environment->conditions.garbage));
#endif
    /* One block of each size, since some allocators keep each size apart. */
    for (size_t size = 16; environment->conditions.moved_heap && size < LARGEST_BALLAST;
         size += 1 + size / 16) {
        environment->ballast = malloc(size);
    }
}

ls_timeline *check_environment_start(check_environment *environment, const ls_setup *setup,
                                     ls_error *error) {
    ls_game game = *environment->game;
    game.init = game.init == NULL ? NULL : init;
    game.step = step;
    ls_timeline_def def = {.game = &game,
                           .setup = setup,
                           .allocator = {allocate, release, environment, NULL},
                           .history_turns = -1};
    return ls_timeline_create(&def, error);
}
