#include "census.h"

#include <stdio.h>
#include <string.h>

typedef struct person {
    int64_t wealth;
    uint64_t serial;
    ls_vec2 home;
    char name[9];
    int8_t marks[2][3];
    bool asleep;
} person;

static const ls_field person_fields[] = {
    LS_FIELD(person, wealth, LS_TYPE_I64),
    LS_FIELD(person, serial, LS_TYPE_U64),
    LS_FIELD(person, home, LS_TYPE_VEC2),
    LS_FIELD(person, name, LS_TYPE_CHAR),
    LS_GRID_FIELD(person, marks, LS_TYPE_I8),
    LS_FIELD(person, asleep, LS_TYPE_BOOL),
    {0},
};
static const ls_field byte_fields[] = {LS_VALUE_FIELD(LS_TYPE_U8), {0}};
static const ls_field word_fields[] = {LS_VALUE_FIELD(LS_TYPE_I32), {0}};

static void name_variable(const ls_world *world, const void *context, size_t offset,
                          ls_place *place) {
    (void)world, (void)context;
    snprintf(place->name, sizeof place->name, "Mayor.%s", offset < 4 ? "votes" : "age");
}

static const ls_region FOLK = {"folk", sizeof(person), person_fields, .max_count = 4};
static const ls_region TILES = {"folk.tiles", 1, byte_fields, .max_count = 40};
static const ls_region RAW = {.name = "raw", .item_size = 3};
static const ls_region VARIABLES = {"variables", 4, word_fields, .name_place = name_variable};
static const ls_region NOISE = {.name = "noise", .item_size = 8};

static ls_result init(ls_world *world, const ls_setup *setup) {
    ls_world_add(world, &FOLK, 2);
    ls_world_add(world, &TILES, 40);
    ls_world_add(world, &RAW, 2);
    ls_world_add(world, &VARIABLES, 2);
    ls_result result = ls_world_add(world, &NOISE, 1 + setup->settings_size * 12800);
    if (result == LS_OK) {
        *(person *)ls_world_edit(world, &FOLK) = (person){
            .wealth = 2, .serial = UINT64_MAX, .name = "\x1b[2J\"", .marks = {{1}, {0, 0, -6}}};
        memset(ls_world_edit(world, &TILES), 9, 2);
    }
    return result;
}

static void step(ls_world *world, const ls_turn *turn) {
    person *folk = ls_world_edit(world, &FOLK);
    folk[0].wealth -= turn->number % 50 == 49;
    ((uint8_t *)ls_world_edit(world, &RAW))[5] = (uint8_t)(turn->number / 100);
    ((int32_t *)ls_world_edit(world, &VARIABLES))[0] += (int32_t)turn->event_count;
    if (turn->number == 60) {
        ls_world_resize(world, &FOLK, 3);
        folk[2] = (person){.name = "=1+1"};
    } else if (turn->number == 70) {
        folk[1].home.y = -5 * LS_FIX_ONE / 2;
    } else if (turn->number == 199) {
        ls_world_end(world, 7);
    }
    uint64_t *noise = ls_world_edit(world, &NOISE);
    for (size_t i = 1; turn->number % 10 == 0 && i < ls_world_count(world, &NOISE); i++) {
        noise[i] = ls_rng_next(ls_world_rng(world));
    }
}

/* It fills the whole buffer for one command, and leaves another without words. */
static void describe(const ls_world *world, const ls_event *command, char *text, size_t capacity) {
    if (command->size == 8 && (uintptr_t)command->data % 8 == 0) {
        snprintf(text, capacity, "</script>\x07order %d among %zu",
                 (int)*(const int64_t *)command->data, ls_world_count(world, &FOLK));
    } else if (command->size == 1) {
        memset(text, 'x', capacity);
    }
}

const ls_game census_game = {
    .name = "census", .version = 1, .init = init, .step = step, .describe = describe};

#ifdef AS_PLUGIN
LS_EXPORT_GAME(census_game)
#endif
