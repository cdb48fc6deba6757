#include "network/games.h"

#include <string.h>

enum {
    CHANGE_TURNS = 12,
    CHURN_STRIDE = 64, /* words; less than any page */
    LARGE_WORDS = 2 * 1024 * 1024
};

static const ls_region STATE = {.name = "state", .item_size = sizeof(uint32_t)};
static const ls_region BULK = {.name = "bulk", .item_size = sizeof(uint64_t), .tracked = true};

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    return ls_world_add(world, &STATE, 4);
}

static void step(ls_world *world, const ls_turn *turn) {
    uint32_t *state = ls_world_edit(world, &STATE);
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        uint32_t input = 0;
        if (event->kind == LS_EVENT_MESSAGE && event->size == sizeof input) {
            memcpy(&input, event->data, sizeof input);
            state[event->player % 3] += input;
        }
    }
    state[3]++;
}

static size_t bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    (void)capacity;
    uint32_t input = (uint32_t)ls_rng_next(rng);
    memcpy(command, &input, sizeof input);
    return (ls_world_turns(world) + player) % CHANGE_TURNS == 0 ? sizeof input : 0;
}

const ls_game input_game = {.name = "input", .init = init, .step = step, .bot = bot};

static ls_result init_large(ls_world *world, const ls_setup *setup) {
    ls_result result = init(world, setup);
    return result != LS_OK ? result : ls_world_add(world, &BULK, LARGE_WORDS);
}

static void step_large(ls_world *world, const ls_turn *turn) {
    step(world, turn);
    uint64_t *words = turn->number == 0 ? ls_world_edit(world, &BULK) : NULL;
    for (size_t i = 0; words != NULL && i < LARGE_WORDS; i++) {
        words[i] = ls_rng_next(ls_world_rng(world));
    }
}

const ls_game large_game = {.name = "large", .init = init_large, .step = step_large, .bot = bot};

static void step_churning(ls_world *world, const ls_turn *turn) {
    step_large(world, turn);
    uint64_t *words = ls_world_edit(world, &BULK);
    for (size_t i = 0; i < LARGE_WORDS; i += CHURN_STRIDE) {
        words[i]++;
    }
}

const ls_game churning_game = {
    .name = "churning", .init = init_large, .step = step_churning, .bot = bot};

static void step_counting(ls_world *world, const ls_turn *turn) {
    uint32_t *count = ls_world_edit(world, &STATE);
    for (size_t i = 0; i < turn->event_count; i++) {
        *count += turn->events[i].kind == LS_EVENT_MESSAGE;
    }
}

const ls_game counting_game = {.name = "counting", .init = init, .step = step_counting};

uint32_t commands_counted(const ls_world *world) {
    return *(const uint32_t *)ls_world_read(world, &STATE);
}
