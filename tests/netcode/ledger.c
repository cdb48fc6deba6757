#include "netcode/ledger.h"

#include <string.h>

enum {
    UNITS = 64,
    SEATS = 64
};

typedef struct unit {
    int32_t hp;
    uint32_t id;
} unit;

static const ls_field UNIT_FIELDS[] = {
    LS_FIELD(unit, hp, LS_TYPE_I32),
    LS_FIELD(unit, id, LS_TYPE_U32),
    {0},
};

const ls_region LEDGER_UNITS = {.name = "units", .item_size = sizeof(unit), .fields = UNIT_FIELDS};
static const ls_region ACCOUNTS = {.name = "accounts", .item_size = sizeof(ledger_account)};
static const ls_region BALLAST = {
    .name = "ballast", .item_size = sizeof(uint64_t), .tracked = true};

const ledger_account *ledger_account_of(const ls_world *world, int32_t player) {
    return (const ledger_account *)ls_world_read(world, &ACCOUNTS) + player;
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    uint32_t ballast = 0;
    if (setup->settings_size == sizeof ballast) {
        memcpy(&ballast, setup->settings, sizeof ballast);
    }
    ls_result result = ls_world_add(world, &LEDGER_UNITS, UNITS);
    result = result != LS_OK ? result : ls_world_add(world, &ACCOUNTS, SEATS);
    result =
        result != LS_OK ? result : ls_world_add(world, &BALLAST, ballast / sizeof(uint64_t) + 1);
    unit *units = result == LS_OK ? ls_world_edit(world, &LEDGER_UNITS) : NULL;
    for (int i = 0; units != NULL && i < UNITS; i++) {
        units[i].hp = 94;
    }
    return result;
}

static void enter(ledger_account *account, const ls_event *event, int64_t turn) {
    const uint8_t *bytes = event->data;
    if (event->kind == LS_EVENT_JOIN) {
        account->joins++;
        account->joined_at = turn;
    } else if (event->kind == LS_EVENT_LEAVE) {
        account->leaves++;
        account->left_at = turn;
        account->leave_cause = event->size == 1 ? bytes[0] : 0;
    } else {
        account->commands++;
        account->bytes += (int64_t)event->size;
        account->last_turn = turn;
        for (size_t i = 0; i < event->size; i++) {
            account->digest = account->digest * 31 + bytes[i];
        }
    }
}

static void step(ls_world *world, const ls_turn *turn) {
    ls_rng *rng = ls_world_rng(world);
    if (turn->number == 0) {
        uint64_t *ballast = ls_world_edit(world, &BALLAST);
        for (size_t i = 0, count = ls_world_count(world, &BALLAST); i < count; i++) {
            ballast[i] = ls_rng_next(rng);
        }
    }
    ledger_account *accounts = ls_world_edit(world, &ACCOUNTS);
    for (size_t i = 0; i < turn->event_count; i++) {
        enter(&accounts[turn->events[i].player % SEATS], &turn->events[i], turn->number);
    }
    unit *units = ls_world_edit(world, &LEDGER_UNITS);
    units[0].id += ls_rng_below(rng, 100);
}

static size_t bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    (void)world, (void)player, (void)capacity;
    size_t size = ls_rng_below(rng, 400) == 0 ? ls_rng_below(rng, 20000)
                  : ls_rng_below(rng, 4) == 0 ? ls_rng_below(rng, 24)
                                              : 0;
    memset(command, (int)ls_rng_below(rng, 256), size);
    return size;
}

const ls_game ledger_game = {
    .name = "ledger", .version = 3, .init = init, .step = step, .bot = bot};
