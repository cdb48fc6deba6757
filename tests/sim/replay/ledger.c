#include "ledger.h"

typedef struct ledger {
    uint32_t events;
    uint32_t dice;
    ls_vec2 point;
    int16_t grid[2][2];
    char title[7];
    bool open;
} ledger;

static const ls_field ledger_fields[] = {
    LS_FIELD(ledger, events, LS_TYPE_U32),
    LS_FIELD(ledger, dice, LS_TYPE_U32),
    LS_FIELD(ledger, point, LS_TYPE_VEC2),
    LS_GRID_FIELD(ledger, grid, LS_TYPE_I16),
    LS_FIELD(ledger, title, LS_TYPE_CHAR),
    LS_FIELD(ledger, open, LS_TYPE_BOOL),
    {0},
};
static const ls_region LEDGER = {
    .name = "ledger", .item_size = sizeof(ledger), .fields = ledger_fields};
static const ls_region NOISE = {.name = "noise", .item_size = 2, .tracked = true};

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    const ledger_rules *rules = ls_world_context(world);
    ls_result result = ls_world_add(world, &LEDGER, 1);
    if (result != LS_OK) {
        return result;
    }
    *(ledger *)ls_world_edit(world, &LEDGER) = (ledger){
        .point = {-LS_FIX_ONE / 4, 0}, .grid = {{1, -2}, {3, 4}}, .title = "a\"b", .open = true};
    return ls_world_add(world, &NOISE, 1 + (rules != NULL ? rules->noise_bytes / 2 : 0));
}

static void step(ls_world *world, const ls_turn *turn) {
    ledger_rules none = {0};
    ledger_rules *rules = ls_world_context(world) != NULL ? ls_world_context(world) : &none;
    ledger *book = ls_world_edit(world, &LEDGER);
    rules->steps++;
    book->events +=
        (uint32_t)turn->event_count + (turn->number > 0 && turn->number == rules->slip_at);
    book->dice = (uint32_t)ls_rng_next(ls_world_rng(world));
    book->dice += rules->keeps_cache ? (uint32_t)rules->steps : 0;
    for (size_t i = 0; i < turn->event_count && rules->observe != NULL; i++) {
        rules->observe(&turn->events[i]);
    }
    if (turn->number == 0) {
        uint16_t *noise = ls_world_edit(world, &NOISE);
        for (size_t i = 0; i < rules->noise_bytes / 2; i++) {
            noise[i] = (uint16_t)ls_rng_next(ls_world_rng(world));
        }
    }
    ls_world_emit(world, 1, NULL, 0);
}

const ls_game ledger_game = {.name = "ledger", .version = 3, .init = init, .step = step};

LS_EXPORT_GAME(ledger_game)
