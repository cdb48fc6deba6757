#include "tug.h"

static const ls_field ROPE_FIELDS[] = {
    LS_FIELD(tug_rope, position, LS_TYPE_FIX),
    LS_FIELD(tug_rope, pulls, LS_TYPE_I32),
    {0},
};

const ls_region TUG_ROPE = {.name = "rope", .item_size = sizeof(tug_rope), .fields = ROPE_FIELDS};

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    return ls_world_add(world, &TUG_ROPE, 1);
}

static void step(ls_world *world, const ls_turn *turn) {
    tug_rope *rope = ls_world_edit(world, &TUG_ROPE);
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        /* Commands come from other machines, so their size is checked. */
        if (event->kind == LS_EVENT_MESSAGE && event->size == 1 && event->player >= 0) {
            int32_t side = event->player % 2;
            int32_t luck = (int32_t)ls_rng_below(ls_world_rng(world), 100);
            ls_fix pull = ls_fix_ratio(*(const uint8_t *)event->data * luck, 10000);
            rope->position = ls_fix_add(rope->position, side == 0 ? -pull : pull);
            rope->pulls[side] = (int32_t)((uint32_t)rope->pulls[side] + 1);
        }
    }
}

/* Pulls on one turn in twelve. */
static size_t bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    (void)world, (void)player, (void)capacity;
    if (ls_rng_below(rng, 12) != 0) {
        return 0;
    }
    *(uint8_t *)command = (uint8_t)ls_rng_next(rng);
    return 1;
}

const ls_game tug_game = {.name = "tug", .version = 1, .init = init, .step = step, .bot = bot};

#ifdef PLUGIN
LS_EXPORT_GAME(tug_game)
#endif
