/* Skirmish's fog of war, as an authority enforces it. */
#include "rig.h"
#include "skirmish/views.h"
#include "support/test.h"
#include "view/viewer.h"

#include <xxhash.h>

typedef struct {
    view_rig rig;
    ls_timeline *mirrors[2];
    uint64_t overheard; /* a hash of every byte sent to player 0, decrypted */
    int64_t datagrams;
} battle;

static void overhear(void *context, int32_t from, int32_t to, ls_bytes datagram) {
    battle *b = context;
    if (from == 0 && to == 1 && ls_is_encrypted(datagram)) {
        ls_session keys = b->rig.viewers[0]->link->sessions[0];
        uint8_t plain[LS_LARGEST_DATAGRAM];
        assert_int_equal(ls_session_decrypt(&keys, datagram, plain), LS_OPENED);
        b->overheard =
            XXH3_64bits_withSeed(plain, datagram.size - LS_CIPHER_OVERHEAD, b->overheard);
        b->datagrams++;
    }
}

static void open_battle(battle *b, const char *settings) {
    ls_setup setup = {
        .seed = 1, .players = 2, .settings = settings, .settings_size = strlen(settings)};
    memset(b, 0, sizeof *b);
    assert_true(rig_open(
        &b->rig,
        (ls_authority_def){.rules = &SKIRMISH_VIEW_RULES, .game = &skirmish_game, .setup = &setup},
        &(ls_conditions){.latency_us = 20000}, 1));
    for (int32_t player = 0; player < 2; player++) {
        rig_join(&b->rig, player, (ls_viewer_def){.rules = &SKIRMISH_VIEW_RULES});
        rig_run(&b->rig, 40);
        b->rig.net.tap = overhear; /* before the game starts, and so before the greeting */
        b->rig.net.tap_context = b;
    }
    for (int32_t player = 0; player < 2; player++) {
        size_t size;
        const void *greeting = ls_viewer_greeting(b->rig.viewers[player], &size);
        assert_null(skirmish_mirror_create(greeting, size - 1, NULL));
        b->mirrors[player] = skirmish_mirror_create(greeting, size, NULL);
        assert_non_null(b->mirrors[player]);
    }
}

static void close_battle(battle *b) {
    b->rig.net.tap = NULL;
    ls_timeline_destroy(b->mirrors[0]);
    ls_timeline_destroy(b->mirrors[1]);
    rig_close(&b->rig);
}

static const ls_world *world_of(battle *b, int32_t player) {
    const ls_view *view = ls_viewer_frame(b->rig.viewers[player]).newest;
    assert_int_equal(skirmish_mirror_show(b->mirrors[player], view, NULL), LS_OK);
    return ls_timeline_world(b->mirrors[player]);
}

static bool everyone(void *context, uint32_t slot) {
    (void)context, (void)slot;
    return true;
}

/* Player 1 sends its army towards a home, and off it by some tiles. */
static void march(battle *b, skirmish_order order, int32_t home, int32_t tiles) {
    const ls_world *world = world_of(b, 1);
    ls_vec2 goal = skirmish_read(world).armies[home].home;
    goal.x += ls_fix_from_int(tiles);
    uint8_t command[256];
    size_t size = skirmish_write_order(world, order, goal, everyone, NULL, command, sizeof command);
    assert_int_equal(ls_viewer_send(b->rig.viewers[1], command, size), LS_OK);
}

static void what_is_hidden_changes_no_byte_that_is_sent(void **state) {
    (void)state;
    battle twins[2];
    open_battle(&twins[0], "units=60");
    open_battle(&twins[1], "units=60");
    uint8_t build[8];
    ls_viewer_send(twins[1].rig.viewers[1], build, skirmish_write_build(KIND_RIDER, build, 8));
    march(&twins[1], ORDER_MOVE, 1, -14);
    for (int i = 0; i < 2; i++) {
        rig_run(&twins[i].rig, 400);
    }
    ls_units still = ls_units_read(ls_authority_world(twins[0].rig.authority));
    ls_units moved = ls_units_read(ls_authority_world(twins[1].rig.authority));
    assert_true(ls_vec2_distance(still.positions[100], moved.positions[100]) > 5 * LS_FIX_ONE);
    assert_true(twins[0].datagrams > 400);
    assert_int_equal(twins[0].overheard, twins[1].overheard);

    march(&twins[1], ORDER_MOVE, 0, 0);
    for (int i = 0; i < 2; i++) {
        rig_run(&twins[i].rig, 1200);
    }
    assert_int_not_equal(twins[0].overheard, twins[1].overheard);
    close_battle(&twins[0]);
    close_battle(&twins[1]);
}

/* Without a lag of its own, the view is of the authority's newest world. */
static int assert_sees_just_what_is_in_sight(battle *b) {
    const ls_world *world = ls_authority_world(b->rig.authority);
    assert_int_equal(ls_viewer_status(b->rig.viewers[0]).turn, ls_world_turns(world));
    skirmish_view truth = skirmish_read(world);
    skirmish_view known = skirmish_read(world_of(b, 0));
    ls_vision vision = ls_vision_read(world);
    int enemies = 0;
    for (uint32_t slot = 0; slot < truth.table.slots; slot++) {
        const skirmish_unit *unit = &truth.units[slot];
        bool is_known = ls_unit_slot(&known.table, truth.table.ids[slot]) != LS_NO_UNIT_SLOT;
        bool in_sight = ls_vision_at(&vision, 0, truth.table.positions[slot]) == LS_SIGHT_VISIBLE;
        assert_int_equal(is_known, truth.table.ids[slot].bits != 0 &&
                                       (unit->owner == 0 || unit->kind == KIND_BASE || in_sight));
        if (is_known) {
            ls_unit_id target = known.units[slot].target;
            assert_memory_equal(&known.table.positions[slot], &truth.table.positions[slot], 8);
            assert_true(target.bits == 0 || ls_unit_slot(&known.table, target) != LS_NO_UNIT_SLOT);
            assert_true(unit->owner == 0 || known.units[slot].order == ORDER_NONE);
            enemies += unit->owner == 1 && unit->kind != KIND_BASE;
        }
    }
    assert_int_equal(known.armies[1].units, 0);
    return enemies;
}

static void enemies_enter_the_view_only_as_they_come_into_sight(void **state) {
    (void)state;
    battle b;
    open_battle(&b, "units=60");
    rig_set_links(&b.rig, &(ls_conditions){0});
    march(&b, ORDER_ATTACK, 0, 0);
    rig_run(&b.rig, 10);
    assert_int_equal(assert_sees_just_what_is_in_sight(&b), 0);
    int most = 0;
    for (int frame = 0; frame < 1500; frame++) {
        rig_run(&b.rig, 1);
        most = ls_fix_max(most, assert_sees_just_what_is_in_sight(&b));
    }
    assert_true(most > 10);
    ls_terrain map = ls_terrain_read(ls_authority_world(b.rig.authority));
    assert_memory_equal(ls_terrain_read(world_of(&b, 0)).tiles, map.tiles,
                        (size_t)map.width * (size_t)map.height);
    close_battle(&b);
}

static void command(battle *b, int32_t player, town_command given) {
    uint8_t bytes[256];
    size_t size = town_write(world_of(b, player), given, everyone, NULL, bytes, sizeof bytes);
    assert_int_equal(ls_viewer_send(b->rig.viewers[player], bytes, size), LS_OK);
}

/* It trains a worker, and has its workers put up a house near home. */
static void develop(battle *b, int32_t player) {
    ls_vec2 place = skirmish_read(world_of(b, player)).armies[player].home;
    place.x += (player == 0 ? 6 : -6) * LS_FIX_ONE;
    command(b, player, (town_command){.verb = VERB_TRAIN, .product = KIND_WORKER});
    command(b, player, (town_command){.verb = VERB_PLACE, .product = KIND_HOUSE, .point = place});
}

static void an_economy_is_shown_to_its_owner_and_hidden_from_the_enemy(void **state) {
    (void)state;
    battle twins[2];
    for (int i = 0; i < 2; i++) {
        open_battle(&twins[i], "economy=1");
        rig_set_links(&twins[i].rig, &(ls_conditions){0});
    }
    develop(&twins[1], 1);
    for (int i = 0; i < 2; i++) {
        rig_run(&twins[i].rig, 40);
    }
    const ls_world *truth = ls_authority_world(twins[1].rig.authority);
    const ls_world *known = world_of(&twins[1], 1);
    assert_int_equal(town_stocks(known)[1].buildings, 2);
    assert_memory_equal(&town_stocks(known)[1], &town_stocks(truth)[1], sizeof(town_stock));
    skirmish_view view = skirmish_read(truth);
    ls_terrain terrain = ls_terrain_read(known);
    for (uint32_t slot = 0; slot < view.table.slots; slot++) {
        ls_list ours = town_jobs(known)[slot].tasks;
        ls_list theirs = view.units[slot].owner == 1 ? town_jobs(truth)[slot].tasks : (ls_list){0};
        assert_int_equal(ours.count, theirs.count);
        while (theirs.count > 0) {
            assert_memory_equal(ls_list_next(known, &TOWN_TASKS, &ours),
                                ls_list_next(truth, &TOWN_TASKS, &theirs), sizeof(town_task));
        }
        assert_true(view.units[slot].kind != KIND_HOUSE ||
                    ls_terrain_at(&terrain, view.table.positions[slot]) == LS_TILE_WALL);
    }
    for (int i = 0; i < 2; i++) {
        rig_run(&twins[i].rig, 400);
    }
    assert_int_equal(twins[0].overheard, twins[1].overheard);
    close_battle(&twins[0]);
    close_battle(&twins[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_hidden_changes_no_byte_that_is_sent),
        cmocka_unit_test(enemies_enter_the_view_only_as_they_come_into_sight),
        cmocka_unit_test(an_economy_is_shown_to_its_owner_and_hidden_from_the_enemy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
