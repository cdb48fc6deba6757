/* Loading a game's own regions after a patch. */
#include "fixture.h"
#include "support/allocator.h"
#include "support/test.h"

/* One version of a game, as its context. */
typedef struct build {
    struct {
        ls_region region;
        size_t count;
        const void *items; /* NULL: zeros */
    } regions[4];
    ls_result (*upgrade)(ls_world *world, ls_upgrade *old);
} build;

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    const build *own = ls_world_context(world);
    for (size_t i = 0; i < 4 && own->regions[i].region.name != NULL; i++) {
        const ls_region *region = &own->regions[i].region;
        ls_result result = ls_world_add(world, region, own->regions[i].count);
        if (result != LS_OK) {
            return result;
        }
        if (own->regions[i].items != NULL) {
            memcpy(ls_world_edit(world, region), own->regions[i].items,
                   own->regions[i].count * region->item_size);
        }
    }
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    ls_rng_next(ls_world_rng(world));
}

static ls_result upgrade(ls_world *world, ls_upgrade *old) {
    const build *own = ls_world_context(world);
    return own->upgrade != NULL ? own->upgrade(world, old) : LS_OK;
}

static const ls_game FIRST = {.name = "patched", .version = 1, .init = init, .step = step};
static const ls_game SECOND = {.name = "patched",
                               .version = 2,
                               .init = init,
                               .step = step,
                               .oldest_save_version = 1,
                               .upgrade = upgrade};

typedef struct old_order {
    int16_t kind, target;
} old_order;

typedef struct old_unit {
    ls_vec2 position;
    old_order orders[2];
    int16_t hp;
    uint8_t ammo[2][3];
    char name[4];
    int32_t morale;
} old_unit;

typedef struct order {
    int32_t target, delay;
    int64_t kind;
} order;

typedef struct unit {
    int64_t hp;
    order orders[3];
    char name[8];
    ls_vec3 position;
    uint16_t ammo[3][4];
    int32_t courage;
} unit;

static const ls_field old_order_fields[] = {
    LS_FIELD(old_order, kind, LS_TYPE_I16), LS_FIELD(old_order, target, LS_TYPE_I16), {0}};
static const ls_field old_unit_fields[] = {
    LS_FIELD(old_unit, position, LS_TYPE_VEC2),
    LS_STRUCT_FIELD(old_unit, orders, old_order, old_order_fields),
    LS_FIELD(old_unit, hp, LS_TYPE_I16),
    LS_GRID_FIELD(old_unit, ammo, LS_TYPE_U8),
    LS_FIELD(old_unit, name, LS_TYPE_CHAR),
    LS_FIELD(old_unit, morale, LS_TYPE_I32),
    {0}};
static const ls_field order_fields[] = {LS_FIELD(order, target, LS_TYPE_I32),
                                        LS_FIELD(order, delay, LS_TYPE_I32),
                                        LS_FIELD(order, kind, LS_TYPE_I64),
                                        {0}};
static const ls_field unit_fields[] = {LS_FIELD(unit, hp, LS_TYPE_I64),
                                       LS_STRUCT_FIELD(unit, orders, order, order_fields),
                                       LS_FIELD(unit, name, LS_TYPE_CHAR),
                                       LS_FIELD(unit, position, LS_TYPE_VEC3),
                                       LS_GRID_FIELD(unit, ammo, LS_TYPE_U16),
                                       LS_FIELD(unit, courage, LS_TYPE_I32),
                                       {0}};
static const ls_field number_fields[] = {LS_VALUE_FIELD(LS_TYPE_I32), {0}};

#define NUMBERS(called)                                                                            \
    { .name = (called), .item_size = 4, .fields = number_fields }
#define UNITS(type, most)                                                                          \
    { .name = "units", .item_size = sizeof(type), .fields = type##_fields, .max_count = (most) }

static const old_unit OLD_UNITS[] = {
    {{1, 2}, {{3, -4}, {5, 6}}, -7, {{1, 2, 3}, {4, 5, 255}}, "Ada", 80},
    {.hp = 300, .morale = -1}};
static const int32_t GOLD[] = {10, 20}, PRICES[] = {7, 8, 9};
static const build OLD = {.regions = {{NUMBERS("gold"), 2, GOLD},
                                      {UNITS(old_unit, 5), 2, OLD_UNITS},
                                      {NUMBERS("dropped"), 1, GOLD}}};
static const build NEW = {.regions = {{NUMBERS("prices"), 3, PRICES},
                                      {UNITS(unit, 50), 4, NULL},
                                      {NUMBERS("gold"), 3, PRICES}}};

static ls_buffer save_of(const build *version) {
    return save_and_destroy(start_game(&FIRST, (void *)version, 3));
}

static const void *items_of(const ls_timeline *timeline, const char *name, size_t count) {
    const ls_region region = {.name = name};
    assert_int_equal(ls_world_count(ls_timeline_world(timeline), &region), count);
    return ls_world_read(ls_timeline_world(timeline), &region);
}

static void fields_and_regions_are_added_dropped_reordered_widened_and_grown(void **state) {
    (void)state;
    ls_buffer save = save_of(&OLD);
    ls_timeline *timeline = must_load(&save, &SECOND, (void *)&NEW);
    const unit expected[] = {{.hp = -7,
                              .orders = {{.kind = 3, .target = -4}, {.kind = 5, .target = 6}},
                              .name = "Ada",
                              .position = {1, 2, 0},
                              .ammo = {{1, 2, 3}, {4, 5, 255}}},
                             {.hp = 300}};
    assert_memory_equal(items_of(timeline, "units", 2), expected, sizeof expected);
    assert_memory_equal(items_of(timeline, "gold", 3), ((int32_t[]){10, 20, 0}), 12);
    assert_memory_equal(items_of(timeline, "prices", 3), PRICES, sizeof PRICES);
    assert_int_equal(ls_timeline_turns(timeline), 3);

    ls_timeline *unbroken = start_game(&FIRST, (void *)&OLD, 5);
    run_turns(timeline, 2);
    assert_memory_equal(items_of(timeline, "ls.rng", 1), items_of(unbroken, "ls.rng", 1),
                        sizeof(ls_rng));
    uint64_t checksum = ls_timeline_checksum(timeline);
    ls_buffer again = save_and_destroy(timeline);
    timeline = must_load(&again, &SECOND, (void *)&NEW);
    assert_int_equal(ls_timeline_checksum(timeline), checksum);
    ls_timeline_destroy(timeline);
    ls_timeline_destroy(unbroken);
    ls_buffer_free(&again);
    ls_buffer_free(&save);
}

static ls_result rename_things(ls_world *world, ls_upgrade *old) {
    unit *units = ls_world_edit(world, &NEW.regions[1].region);
    assert_int_equal(ls_upgrade_version(old), 1);
    assert_int_equal(ls_world_turns(world), 3);
    for (size_t i = 0; i < ls_upgrade_count(old, "units"); i++) {
        units[i].courage = (int32_t)ls_upgrade_value(old, "units", i, "morale");
    }
    ls_upgrade_rename(old, "dropped", "prices");
    size_t size = 0;
    assert_string_equal(ls_upgrade_bytes(old, "units", 0, "name", &size), "Ada");
    assert_int_equal(size, 4);
    assert_null(ls_upgrade_bytes(old, "units", 2, "name", &size));
    assert_int_equal(ls_upgrade_count(old, "prices"), 0);
    assert_int_equal(ls_upgrade_value(old, "units", 0, "orders[0].target"), -4);
    assert_int_equal(ls_upgrade_value(old, "units", 0, "ammo[1][2]"), 255);
    assert_int_equal(ls_upgrade_value(old, "units", 0, "position.y"), 2);
    assert_int_equal(ls_upgrade_value(old, "gold", 1, ""), 20);
    return LS_OK;
}

static void upgrade_reads_old_values_by_name(void **state) {
    (void)state;
    ls_buffer save = save_of(&OLD);
    build patched = NEW;
    patched.upgrade = rename_things;
    ls_timeline *timeline = must_load(&save, &SECOND, &patched);
    const unit *units = items_of(timeline, "units", 2);
    assert_true(units[0].courage == 80 && units[1].courage == -1);
    assert_memory_equal(items_of(timeline, "prices", 3), ((int32_t[]){10, 0, 0}), 12);
    ls_timeline_destroy(timeline);
    ls_buffer_free(&save);
}

static ls_result misspell(ls_world *world, ls_upgrade *old) {
    (void)world;
    return ls_upgrade_value(old, "units", 1, "moral") == 0 ? LS_OK : LS_ERROR_STATE;
}

static ls_result read_a_struct(ls_world *world, ls_upgrade *old) {
    (void)world;
    return ls_upgrade_value(old, "units", 0, "position") == 0 ? LS_OK : LS_ERROR_STATE;
}

static ls_result object(ls_world *world, ls_upgrade *old) {
    (void)old;
    return ls_world_fail(world, "That mission is gone.");
}

static void a_save_that_the_game_does_not_take_is_refused_with_the_reason(void **state) {
    (void)state;
    ls_buffer save = save_of(&OLD);
    build patched = NEW;
    patched.upgrade = misspell;
    assert_refused(&save, &SECOND, &patched, LS_ERROR_NOT_FOUND, "reads units[1].moral,");
    patched.upgrade = read_a_struct;
    assert_refused(&save, &SECOND, &patched, LS_ERROR_NOT_FOUND, "reads units[0].position,");
    patched.upgrade = object;
    assert_refused(&save, &SECOND, &patched, LS_ERROR_GAME, "That mission is gone.");

    ls_game game = SECOND;
    game.oldest_save_version = 0;
    assert_refused(&save, &game, &patched, LS_ERROR_OTHER_GAME, "loads those of version 2.");
    game.version = 5;
    game.oldest_save_version = 3;
    assert_refused(&save, &game, &patched, LS_ERROR_OTHER_GAME, "of version 3 to 5.");
    game = FIRST;
    game.version = 0;
    assert_refused(&save, &game, &patched, LS_ERROR_OTHER_GAME, "The save is of version 1");
    game.name = "another";
    assert_refused(&save, &game, &patched, LS_ERROR_OTHER_GAME, "another game");
    game = FIRST;
    game.content_hash = 1;
    assert_refused(&save, &game, (void *)&OLD, LS_ERROR_OTHER_GAME, "other content");
    patched = OLD;
    patched.regions[1] = NEW.regions[1];
    assert_refused(&save, &FIRST, &patched, LS_ERROR_OTHER_GAME, "differ at units.hp.");

    /* Within one version a schema may change too, and then `upgrade` does not run. */
    game = SECOND;
    game.version = 1;
    patched.upgrade = object;
    ls_timeline_destroy(must_load(&save, &game, &patched));
    ls_buffer_free(&save);
}

static ls_result waive_hp(ls_world *world, ls_upgrade *old) {
    (void)world;
    ls_upgrade_waive(old, "units.h");
    ls_upgrade_waive(old, "units.hp");
    return LS_OK;
}

static void what_cannot_be_carried_is_refused_with_its_field(void **state) {
    (void)state;
    static const struct {
        ls_field field;
        const char *text;
    } CASES[] = {
        {{"hp", LS_TYPE_I8, 0, 1, 1, 0, NULL}, "units[1].hp is 300, which does not fit LS_TYPE_I8"},
        {{"hp", LS_TYPE_U64, 0, 8, 8, 0, NULL}, "units.hp: units[0].hp is -7,"},
        {{"hp", LS_TYPE_FIX, 0, 4, 4, 0, NULL}, "units.hp: its type has changed from LS_TYPE_I16"},
        {{"ammo", LS_TYPE_U8, 0, 4, 1, 2, NULL}, "units.ammo: units[0].ammo[0][2] is 3,"},
        {{"ammo", LS_TYPE_U8, 0, 3, 1, 0, NULL}, "units.ammo: units[0].ammo[1][0] is 4,"},
        {{"name", LS_TYPE_CHAR, 0, 3, 1, 0, NULL}, "units.name: units[0].name[2] is "},
        {{"orders", LS_TYPE_STRUCT, 0, 4, 4, 0, old_order_fields}, "units[0].orders[1].kind is 5"},
        {{"", LS_TYPE_I16, 0, 2, 2, 0, NULL}, "units: it has changed between a bare value"},
    };
    ls_buffer save = save_of(&OLD);
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        const ls_field fields[] = {CASES[i].field, {0}};
        build patched = {
            .regions[0].region = {
                .name = "units", .item_size = fields->size, .fields = fields, .max_count = 5}};
        assert_refused(&save, &SECOND, &patched, LS_ERROR_OTHER_GAME, CASES[i].text);
        patched.upgrade = waive_hp;
        ls_timeline *timeline = load_bytes(&save, &SECOND, &patched, NULL);
        assert_int_equal(timeline != NULL, strcmp(fields->name, "hp") == 0);
        ls_timeline_destroy(timeline);
    }
    build shrunk = {.regions = {{UNITS(unit, 1), 0, NULL}}};
    assert_refused(&save, &SECOND, &shrunk, LS_ERROR_OTHER_GAME, "units: it has 2 items");
    shrunk = (build){.regions = {{NUMBERS("gold"), 1, NULL}}};
    assert_refused(&save, &SECOND, &shrunk, LS_ERROR_OTHER_GAME, "gold: it has 2 items");
    shrunk = (build){.regions = {{{.name = "gold", .item_size = 4}, 2, NULL}}};
    assert_refused(&save, &SECOND, &shrunk, LS_ERROR_OTHER_GAME, "has no fields to go by");
    ls_buffer_free(&save);
}

typedef struct whole_type {
    ls_type type;
    size_t size;
    int64_t least;
    uint64_t most;
} whole_type;

static build holding(const whole_type *type, ls_field fields[2], const void *value) {
    fields[0] = (ls_field){"", type->type, 0, type->size, type->size, 0, NULL};
    fields[1] = (ls_field){0};
    return (build){
        .regions = {{{.name = "v", .item_size = type->size, .fields = fields}, 1, value}}};
}

static void each_whole_number_loads_exactly_where_it_fits(void **state) {
    (void)state;
    static const whole_type TYPES[] = {
        {LS_TYPE_BOOL, 1, 0, 1},         {LS_TYPE_I8, 1, INT8_MIN, INT8_MAX},
        {LS_TYPE_U8, 1, 0, UINT8_MAX},   {LS_TYPE_I16, 2, INT16_MIN, INT16_MAX},
        {LS_TYPE_U16, 2, 0, UINT16_MAX}, {LS_TYPE_I32, 4, INT32_MIN, INT32_MAX},
        {LS_TYPE_U32, 4, 0, UINT32_MAX}, {LS_TYPE_I64, 8, INT64_MIN, INT64_MAX},
        {LS_TYPE_U64, 8, 0, UINT64_MAX}};
    const size_t count = sizeof TYPES / sizeof TYPES[0];
    ls_field fields[2];
    for (size_t i = 0; i < 3 * count; i++) {
        const whole_type *from = &TYPES[i / 3];
        uint64_t bits = i % 3 == 0 ? (uint64_t)from->least : i % 3 == 1 ? from->most : 1;
        build old = holding(from, fields, &bits);
        ls_buffer save = save_of(&old);
        for (const whole_type *to = TYPES; to < TYPES + count; to++) {
            build patched = holding(to, fields, NULL);
            ls_timeline *timeline = load_bytes(&save, &SECOND, &patched, NULL);
            assert_int_equal(timeline != NULL,
                             i % 3 == 0 ? from->least >= to->least : bits <= to->most);
            if (timeline != NULL) {
                assert_memory_equal(items_of(timeline, "v", 1), &bits, to->size);
            }
            ls_timeline_destroy(timeline);
        }
        ls_buffer_free(&save);
    }
}

static void every_item_of_a_large_region_is_carried(void **state) {
    (void)state;
    enum {
        COUNT = 5000
    };
    static old_unit many[COUNT];
    for (int i = 0; i < COUNT; i++) {
        many[i].hp = (int16_t)(i + 1);
    }
    ls_buffer save = save_of(&(build){.regions = {{UNITS(old_unit, 0), COUNT, many}}});
    build patched = {.regions = {{UNITS(unit, 0), COUNT, NULL}}};
    ls_timeline *timeline = must_load(&save, &SECOND, &patched);
    const unit *units = items_of(timeline, "units", COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(units[i].hp, i + 1);
    }
    ls_timeline_destroy(timeline);
    ls_buffer_free(&save);
}

static ls_result load_patched(ls_allocator allocator, void *context) {
    const ls_buffer *save = context;
    ls_error error = {0};
    ls_save_file_def source = {.data = save->data, .size = save->size, .allocator = allocator};
    const ls_field fields[] = {{"hp", LS_TYPE_I8, 0, 1, 1, 0, NULL}, {0}};
    build patched = {
        .regions[0].region = {.name = "units", .item_size = 1, .fields = fields, .max_count = 5},
        .upgrade = waive_hp};
    ls_timeline_def def = {.game = &SECOND, .context = &patched, .allocator = allocator};
    ls_save_file *file = ls_save_file_open(&source, &error);
    ls_timeline_destroy(file != NULL ? ls_save_file_load(file, &def, &error) : NULL);
    ls_save_file_close(file);
    return error.code;
}

static void any_allocation_of_a_migration_may_fail(void **state) {
    (void)state;
    ls_buffer save = save_of(&OLD);
    fail_each_allocation(load_patched, &save);
    ls_buffer_free(&save);
}

static void a_patch_replaces_content_of_the_same_name(void **state) {
    (void)state;
    const ls_content first = {.name = "rules", .data = "hp 10", .size = 5};
    const ls_content second = {.name = "rules", .data = "hp 11", .size = 5};
    ls_setup setup = {.players = 1, .content = &first, .content_count = 1};
    ls_timeline_def def = {.game = &FIRST, .setup = &setup, .context = (void *)&OLD};
    ls_buffer save = save_and_destroy(ls_timeline_create(&def, NULL));
    const struct {
        const ls_game *game;
        const ls_content *given;
        bool loads;
    } cases[] = {{&FIRST, &first, true}, {&FIRST, &second, false}, {&SECOND, &second, true}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ls_save_file_def source = {
            .data = save.data, .size = save.size, .content = cases[i].given, .content_count = 1};
        ls_save_file *file = ls_save_file_open(&source, NULL);
        ls_error error = {0};
        def.game = cases[i].game;
        ls_timeline *timeline = ls_save_file_load(file, &def, &error);
        ls_save_file_close(file);
        assert_int_equal(error.code, cases[i].loads ? LS_OK : LS_ERROR_NOT_FOUND);
        if (timeline != NULL) {
            const ls_setup *used = ls_world_setup(ls_timeline_world(timeline));
            assert_memory_equal(ls_setup_content(used, "rules")->data, cases[i].given->data, 5);
        }
        ls_timeline_destroy(timeline);
    }
    ls_buffer_free(&save);
}

int test_patches(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_and_regions_are_added_dropped_reordered_widened_and_grown),
        cmocka_unit_test(upgrade_reads_old_values_by_name),
        cmocka_unit_test(a_save_that_the_game_does_not_take_is_refused_with_the_reason),
        cmocka_unit_test(what_cannot_be_carried_is_refused_with_its_field),
        cmocka_unit_test(each_whole_number_loads_exactly_where_it_fits),
        cmocka_unit_test(every_item_of_a_large_region_is_carried),
        cmocka_unit_test(any_allocation_of_a_migration_may_fail),
        cmocka_unit_test(a_patch_replaces_content_of_the_same_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
