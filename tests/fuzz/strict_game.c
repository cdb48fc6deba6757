#include "strict_game.h"

#include "fuzz/promises.h"

enum {
    CELLS = 3000, /* a few pages */
    LONG_COMMAND = 1500
};

typedef struct counter {
    uint32_t count;
} counter;

static const ls_field COUNT_FIELDS[] = {LS_FIELD(counter, count, LS_TYPE_U32), {0}};
static const ls_region SEATS = {
    .name = "seats", .item_size = sizeof(counter), .fields = COUNT_FIELDS};
static const ls_region FIELD = {
    .name = "field", .item_size = sizeof(counter), .fields = COUNT_FIELDS};

static ls_result init(ls_world *world, const ls_setup *setup) {
    ls_result result = ls_world_add(world, &SEATS, (size_t)setup->max_players);
    return result != LS_OK ? result : ls_world_add(world, &FIELD, CELLS);
}

static void step(ls_world *world, const ls_turn *turn) {
    counter *seats = ls_world_edit(world, &SEATS);
    counter *field = ls_world_edit(world, &FIELD);
    field[ls_rng_below(ls_world_rng(world), CELLS)].count++;
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        require(event->player >= 0 && (size_t)event->player < ls_world_count(world, &SEATS),
                "in a match, an event's player has a seat");
        require(event->kind != LS_EVENT_LEAVE || event->size == 1, "a leave holds its cause");
        require(event->kind != LS_EVENT_JOIN || event->size < LS_NAME_SIZE, "a name is short");
        for (size_t at = 0; at < event->size; at++) {
            seats[event->player].count += ((const uint8_t *)event->data)[at];
        }
    }
}

/* Now and then a command is too long for one datagram. */
static size_t bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity) {
    (void)world, (void)player, (void)capacity;
    size_t size = ls_rng_below(rng, 40) == 0 ? LONG_COMMAND : ls_rng_below(rng, 3);
    for (size_t at = 0; at < size; at++) {
        ((uint8_t *)command)[at] = (uint8_t)ls_rng_next(rng);
    }
    return size;
}

const ls_game strict_game = {
    .name = "strict", .version = 1, .init = init, .step = step, .bot = bot};
