/* The library's own state after a patch: the kit, containers, scripts, the past and objects. */
#include "fixture.h"
#include "realm.h"
#include "support/test.h"

static const realm CROWD = {
    .units = 32, .side = 16, .teams = 2, .cell_tiles = 1, .routes = 2, .items = 16};
static const realm ARMY = {.units = 32, .side = 16, .teams = 2, .cell_tiles = 1, .groups = 4};

static ls_game second_version(void) {
    ls_game game = realm_game;
    game.version = 2;
    return game;
}

static ls_buffer save_of(const realm *def, int turns) {
    return save_and_destroy(start_game(&realm_game, (void *)def, turns));
}

static ls_timeline *load_as(const ls_buffer *save, const realm *def) {
    ls_game game = second_version();
    return must_load(save, &game, (void *)def);
}

static void assert_lost(const ls_buffer *save, const realm *def, const char *text) {
    ls_game game = second_version();
    assert_refused(save, &game, (void *)def, LS_ERROR_OTHER_GAME, text);
}

/* Saved while units are on their way and a route is half built. */
static void assert_plays_on_alike(const realm *old, const realm *patched) {
    ls_buffer save = save_of(old, 27);
    ls_timeline *unbroken = start_game(&realm_game, (void *)old, 27);
    ls_timeline *loaded = load_as(&save, patched);
    uint64_t first = realm_digest(loaded);
    for (int turn = 0; turn < 100; turn++) {
        assert_int_equal(realm_digest(loaded), realm_digest(unbroken));
        run_turns(unbroken, 1);
        run_turns(loaded, 1);
    }
    assert_int_not_equal(realm_digest(loaded), first);
    ls_units units = ls_units_read(ls_timeline_world(loaded));
    for (uint32_t slot = units.slots; slot < patched->units; slot++) {
        assert_true(units.ids[slot].bits == 0 && units.positions[slot].x == LS_NOWHERE);
    }
    ls_timeline_destroy(loaded);
    ls_timeline_destroy(unbroken);
    ls_buffer_free(&save);
}

static void the_kit_and_the_containers_play_on_with_more_room_or_less(void **state) {
    (void)state;
    realm patched = CROWD;
    patched.units = 100;
    patched.routes = patched.items = 70;
    patched.teams = 5;
    patched.wide_items = true;
    assert_plays_on_alike(&CROWD, &patched);
    patched = CROWD;
    patched.units = 20;
    patched.items = 10;
    assert_plays_on_alike(&CROWD, &patched);

    patched = ARMY;
    patched.units = 100;
    patched.groups = 9;
    assert_plays_on_alike(&ARMY, &patched);
    patched.units = 20;
    assert_plays_on_alike(&ARMY, &patched);
}

static ls_result rename_pool(ls_world *world, ls_upgrade *old) {
    (void)world;
    ls_upgrade_rename(old, "pool", "stock");
    return LS_OK;
}

static void a_renamed_container_keeps_its_ids(void **state) {
    (void)state;
    realm patched = CROWD;
    patched.pool_name = "stock";
    patched.items = 40;
    patched.upgrade = rename_pool;
    assert_plays_on_alike(&CROWD, &patched);
}

static ls_result waive_the_map(ls_world *world, ls_upgrade *old) {
    (void)world;
    ls_upgrade_waive(old, "rts.terrain");
    ls_upgrade_waive(old, "rts.vision");
    return LS_OK;
}

static ls_result mix_kinds(ls_world *world, ls_upgrade *old) {
    (void)world;
    ls_upgrade_rename(old, "pool", "map");
    return LS_OK;
}

static void a_kit_without_room_or_with_another_map_is_refused(void **state) {
    (void)state;
    ls_buffer save = save_of(&CROWD, 27);
    realm patched = CROWD;
    patched.units = 15;
    assert_lost(&save, &patched, "rts.position: it has used 16 slots, and there is room for 15");
    patched = CROWD;
    patched.items = 7;
    assert_lost(&save, &patched, "pool: it has used 8 slots");
    patched = CROWD;
    patched.upgrade = mix_kinds;
    assert_lost(&save, &patched, "map: it was not a container of this kind");
    patched = CROWD;
    patched.teams = 1;
    assert_lost(&save, &patched, "rts.visible: it has");
    patched = CROWD;
    patched.cell_tiles = 2;
    assert_lost(&save, &patched, "rts.vision: it has other cells");
    patched.side = 20;
    assert_lost(&save, &patched, "rts.terrain: the map has another size");

    patched.upgrade = waive_the_map;
    ls_timeline *timeline = load_as(&save, &patched);
    ls_terrain terrain = ls_terrain_read(ls_timeline_world(timeline));
    assert_true(terrain.width == 20 && terrain.height == 20 && terrain.changes == 0);
    assert_int_equal(ls_units_read(ls_timeline_world(timeline)).count, 16);
    run_turns(timeline, 50);
    ls_timeline_destroy(timeline);
    ls_buffer_free(&save);
}

static int32_t variable(const ls_timeline *timeline, uint32_t actor, const char *path) {
    const ls_world *world = ls_timeline_world(timeline);
    int32_t value = 0;
    assert_int_equal(ls_script_read(realm_script(world), world, (ls_actor){actor}, path, &value),
                     LS_OK);
    return value;
}

static void an_unchanged_script_goes_on_where_it_was_with_other_limits(void **state) {
    (void)state;
    ls_buffer save = save_of(&(realm){.script = REALM_OLD_SCRIPT, .max_created = 1}, 15);
    realm patched = {.script = REALM_OLD_SCRIPT, .max_created = 100};
    ls_timeline *timeline = load_as(&save, &patched);
    for (int turn = 15; turn < 25; turn++) {
        assert_int_equal(variable(timeline, 2, "mRounds"), turn <= 20 ? 2 : 3);
        assert_int_equal(variable(timeline, 4, "mLoot"), turn - 1);
        run_turns(timeline, 1);
    }
    ls_timeline_destroy(timeline);
    patched.max_created = 0;
    assert_lost(&save, &patched, "script.actors: it has 4 items, and there is room for 3");
    ls_buffer_free(&save);
}

static ls_result waive_script(ls_world *world, ls_upgrade *old) {
    (void)world;
    ls_upgrade_waive(old, "script");
    return LS_OK;
}

static void a_changed_script_keeps_its_variables_and_starts_its_actions_again(void **state) {
    (void)state;
    ls_buffer save = save_of(&(realm){.script = REALM_OLD_SCRIPT, .max_created = 1}, 15);
    realm patched = {.script = REALM_NEW_SCRIPT, .max_created = 1};
    assert_lost(&save, &patched, "script: the program has changed");
    patched.upgrade = waive_script;
    ls_timeline *timeline = load_as(&save, &patched);
    run_turns(timeline, 1);
    const ls_script *script = realm_script(ls_timeline_world(timeline));
    assert_string_equal(ls_script_string(script, variable(timeline, 0, "gGoal")), "hold");
    assert_int_equal(variable(timeline, 0, "gLeader"), 1);
    assert_int_equal(variable(timeline, 0, "gAdded"), 3);
    assert_int_equal(variable(timeline, 0, "gScore"), 7);
    assert_int_equal(variable(timeline, 0, "gTicks"), 14);
    assert_int_equal(variable(timeline, 0, "gSpots[1].y"), 9);
    assert_int_equal(variable(timeline, 0, "gRetyped"), LS_FIX_ONE);
    assert_int_equal(variable(timeline, 1, "mInits"), 1);
    assert_int_equal(variable(timeline, 1, "mRounds"), 102);
    assert_int_equal(variable(timeline, 3, "mLoot"), 1014);
    ls_timeline_destroy(timeline);
    patched.max_created = 0;
    assert_lost(&save, &patched, "more created actors than the script's max_created of 0");
    ls_buffer_free(&save);
}

static void checkpoints_migrate_and_the_ring_starts_again(void **state) {
    (void)state;
    realm old = {.items = 16, .checkpoint_levels = 2};
    ls_buffer save = save_of(&old, 30);
    realm patched = {.items = 50, .wide_items = true, .checkpoint_levels = 3};
    ls_timeline *timeline = load_as(&save, &patched);
    const ls_world *world = ls_timeline_world(timeline);
    assert_int_equal(ls_world_oldest(world), 30);
    for (int turns = 30; turns >= 10; turns -= 10) {
        ls_timeline *then = start_game(&realm_game, &old, turns);
        assert_int_equal(realm_digest(timeline), realm_digest(then));
        ls_timeline_destroy(then);
        patched.rewind_to = turns == 30 ? "fight" : "stage";
        run_turns(timeline, 1);
        assert_int_equal(ls_world_last_rewind(world).to, turns == 30 ? 19 : 9);
    }
    ls_timeline_destroy(timeline);
    patched.checkpoint_levels = 1;
    assert_lost(&save, &patched, "ls.past.checkpoints: it has one at level 1");

    /* A patch that changes only code keeps the ring, and the chain of checksums. */
    ls_game game = second_version();
    game.upgrade = NULL;
    ls_timeline *unbroken = start_game(&realm_game, &old, 30);
    timeline = must_load(&save, &game, &old);
    assert_int_equal(ls_world_oldest(ls_timeline_world(timeline)), 22);
    assert_int_equal(ls_timeline_checksum(timeline), ls_timeline_checksum(unbroken));
    ls_timeline_destroy(timeline);
    ls_timeline_destroy(unbroken);
    ls_buffer_free(&save);
}

static ls_result add_hero(ls_world *world, ls_upgrade *old) {
    (void)old;
    ls_unit_create(world, (ls_vec2){0});
    return LS_OK;
}

static void each_checkpoint_is_upgraded_from_a_fresh_world(void **state) {
    (void)state;
    ls_buffer save = save_of(&(realm){.items = 16, .checkpoint_levels = 2}, 30);
    realm patched = CROWD;
    patched.checkpoint_levels = 2;
    patched.upgrade = add_hero;
    patched.rewind_to = "fight";
    ls_timeline *timeline = load_as(&save, &patched);
    for (int rewound = 0; rewound < 2; rewound++) {
        assert_int_equal(ls_units_read(ls_timeline_world(timeline)).count, CROWD.units / 2 + 1);
        run_turns(timeline, 1);
    }
    ls_timeline_destroy(timeline);
    ls_buffer_free(&save);
}

/* Saves its counter in `width` bytes, but not while that is odd. */
typedef struct engine {
    uint64_t counter;
    size_t width;
    bool converts; /* in `upgrade`, and not in `load` */
} engine;

static void step_engine(ls_world *world, const ls_turn *turn) {
    (void)turn;
    ((engine *)ls_world_context(world))->counter++;
}

static size_t save_engine(const ls_world *world, void *bytes, size_t capacity) {
    const engine *own = ls_world_context(world);
    memcpy(bytes, &own->counter, own->width <= capacity ? own->width : 0);
    return own->counter % 2 == 0 ? own->width : LS_SAVE_DECLINED;
}

static ls_result load_engine(const ls_world *world, const void *bytes, size_t size) {
    engine *own = ls_world_context(world);
    if (size > own->width || (own->converts && size != own->width)) {
        return LS_ERROR_DAMAGED;
    }
    own->counter = 0;
    memcpy(&own->counter, bytes, size);
    return LS_OK;
}

static ls_result upgrade_engine(ls_world *world, ls_upgrade *old) {
    engine *own = ls_world_context(world);
    if (own->converts) {
        assert_int_equal(ls_upgrade_count(old, "ls.saved"), 2);
        own->counter = 10 * (uint64_t)ls_upgrade_value(old, "ls.saved", 0, "");
        ls_upgrade_waive(old, "ls.saved");
    }
    return LS_OK;
}

static uint64_t checksum_engine(const ls_world *world) {
    return ((const engine *)ls_world_context(world))->counter;
}

static void an_engine_loads_its_own_bytes_or_converts_them(void **state) {
    (void)state;
    ls_game game = {.name = "engine",
                    .version = 1,
                    .step = step_engine,
                    .save = save_engine,
                    .load = load_engine,
                    .save_capacity = 2,
                    .checksum = checksum_engine,
                    .oldest_save_version = 1,
                    .upgrade = upgrade_engine};
    ls_buffer save = save_and_destroy(start_game(&game, &(engine){.width = 2}, 7));
    const engine engines[] = {{.width = 2}, {.width = 8}, {.width = 8, .converts = true}};
    for (uint32_t i = 0; i < 3; i++) {
        engine own = engines[i];
        game.version = 1 + i;
        game.save_capacity = own.width;
        ls_timeline *timeline = must_load(&save, &game, &own);
        assert_int_equal(ls_timeline_turns(timeline), 6);
        assert_int_equal(own.counter, own.converts ? 60 : 6);
        assert_int_equal(
            ls_world_count(ls_timeline_world(timeline), &(ls_region){.name = "ls.saved"}),
            own.width);
        ls_timeline_destroy(timeline);
    }
    assert_refused(&save, &game, &(engine){.width = 1}, LS_ERROR_GAME, "`load` gave");

    game.save = NULL;
    game.load = NULL;
    engine own = {0};
    ls_error error;
    ls_timeline *timeline = start_game(&game, &own, 1);
    assert_null(ls_save_writer_create(timeline, NULL, &error));
    assert_int_equal(error.code, LS_ERROR_UNSUPPORTED);
    assert_refused(&save, &game, &own, LS_ERROR_UNSUPPORTED, "no `save` and `load`");
    ls_timeline_destroy(timeline);
    ls_buffer_free(&save);
}

int test_library_parts(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kit_and_the_containers_play_on_with_more_room_or_less),
        cmocka_unit_test(a_renamed_container_keeps_its_ids),
        cmocka_unit_test(a_kit_without_room_or_with_another_map_is_refused),
        cmocka_unit_test(an_unchanged_script_goes_on_where_it_was_with_other_limits),
        cmocka_unit_test(a_changed_script_keeps_its_variables_and_starts_its_actions_again),
        cmocka_unit_test(checkpoints_migrate_and_the_ring_starts_again),
        cmocka_unit_test(each_checkpoint_is_upgraded_from_a_fresh_world),
        cmocka_unit_test(an_engine_loads_its_own_bytes_or_converts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
