/* Whatever a cache has been through, it answers as a new one does for the same world. */
#include "sim/nav/field.h"

#include "base/text.h"
#include "rts/nav/nav.h"
#include "support/allocator.h"
#include "timeline/driver.h"

enum {
    WIDTH = 130,
    HEIGHT = 100,
    SECTORS = 5 * 4
};

static void ask(field *at, int32_t count) {
    for (; count > 0; count--) {
        ls_rect avoid[LS_MAX_AVOIDED];
        ls_path_query query = random_query(at, avoid);
        found_path found;
        find_path(at, &query, &found);
    }
}

static void edit_and_ask(field *at) {
    for (int32_t i = 0; i < 3; i++) {
        edit_at_random(at);
        ask(at, (int32_t)ls_rng_below(&at->rng, 3));
    }
}

static void load_from(field *to, const field *from) {
    ls_buffer snapshot = {0};
    assert_int_equal(
        ls_timeline_save(from->timeline, ls_timeline_turns(from->timeline), false, &snapshot, NULL),
        LS_OK);
    assert_int_equal(ls_timeline_load(to->timeline, ls_buffer_bytes(&snapshot), NULL), LS_OK);
    ls_buffer_free(&snapshot);
}

/* The work is compared too. */
static void assert_same_answers(field *at, field *other) {
    for (int32_t i = 0; i < 25; i++) {
        ls_rect avoid[LS_MAX_AVOIDED];
        ls_path_query query = random_query(at, avoid);
        found_path ours;
        found_path theirs;
        find_path(at, &query, &ours);
        find_path(other, &query, &theirs);
        assert_memory_equal(&ours, &theirs, sizeof ours);
    }
}

static void assert_as_a_joiner(field *at) {
    field joiner;
    field_open(&joiner, at->width, at->height, 0);
    load_from(&joiner, at);
    assert_same_answers(at, &joiner);
    field_close(&joiner);
}

static void open_played(field *at, uint64_t seed) {
    field_open(at, WIDTH, HEIGHT, seed);
    field_turn(at, scatter_walls);
    field_turn(at, scatter_grounds);
    ask(at, 20);
}

static void a_joiner_agrees_after_many_edits(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        field at;
        open_played(&at, seed);
        for (int32_t turn = 0; turn < 40; turn++) {
            field_turn(&at, edit_and_ask);
        }
        assert_as_a_joiner(&at);
        field_close(&at);
    }
}

/* The turns that are run again make as many edits as before, but other ones. */
static void rollbacks_and_loads_are_noticed(void **state) {
    (void)state;
    field at;
    field other;
    open_played(&at, 10);
    open_played(&other, 11);
    for (int32_t round = 0; round < 4; round++) {
        int64_t turns = ls_timeline_turns(at.timeline);
        for (int32_t run = 0; run < 2; run++) {
            assert_int_equal(ls_timeline_roll_back(at.timeline, turns, NULL), LS_OK);
            field_turn(&at, edit_and_ask);
            field_turn(&at, edit_and_ask);
        }
        assert_int_equal(ls_timeline_roll_back(at.timeline, turns + round % 3, NULL), LS_OK);
        assert_as_a_joiner(&at);
    }
    load_from(&at, &other);
    assert_same_answers(&at, &other);
    field_close(&at);
    field_close(&other);
}

static void fill_in_order(field *at) {
    const int32_t *stride = at->context;
    for (int32_t i = 0; i < 63; i++) {
        int32_t plot = i * *stride % 63;
        ls_terrain_fill(at->world, plot % 9 * 14 + 2, plot / 9 * 14 + 1, 3 + plot % 11,
                        3 + plot % 7, plot % 5 == 0 ? 3 : LS_TILE_WALL);
        ask(at, i % 4 == 0);
    }
}

static void the_order_of_edits_does_not_matter(void **state) {
    (void)state;
    field fields[2];
    int32_t strides[] = {1, 20};
    for (size_t i = 0; i < 2; i++) {
        field_open(&fields[i], WIDTH, HEIGHT, i);
        fields[i].context = &strides[i];
        field_turn(&fields[i], fill_in_order);
    }
    for (int32_t i = 0; i < 100; i++) {
        ls_path_query query = {.from = AT(0.5, i), .to = random_point(&fields[0])};
        query.from.y += LS_FIX_HALF;
        found_path found[2];
        find_path(&fields[0], &query, &found[0]);
        find_path(&fields[1], &query, &found[1]);
        assert_memory_equal(&found[0], &found[1], sizeof *found);
    }
    field_close(&fields[0]);
    field_close(&fields[1]);
}

static uint64_t sectors_built_for(field *at, uint8_t team) {
    uint64_t before = ls_paths_sectors_built(at->paths);
    ls_paths_reach(at->paths, &(ls_path_query){.mover = {.team = team}});
    return ls_paths_sectors_built(at->paths) - before;
}

static void build_house(field *at) {
    build_wall(at, 40, 40, 4, 4);
}

static void build_gate(field *at) {
    ls_ground_fill(at->world, (ls_rect){70, 70, 2, 1}, LS_GROUND_GATE(1));
}

static void only_the_sectors_that_differ_are_redone(void **state) {
    (void)state;
    field at;
    field_open(&at, WIDTH, HEIGHT, 0);
    assert_int_equal(sectors_built_for(&at, 0), SECTORS);
    field_turn(&at, build_house);
    assert_int_equal(sectors_built_for(&at, 0), 1);
    assert_int_equal(sectors_built_for(&at, 1), 0);
    assert_int_equal(ls_timeline_roll_back(at.timeline, 0, NULL), LS_OK);
    assert_int_equal(sectors_built_for(&at, 0), 1);
    field_turn(&at, build_house);
    assert_int_equal(sectors_built_for(&at, 0), 1);
    assert_int_equal(ls_timeline_roll_back(at.timeline, 0, NULL), LS_OK);
    field_turn(&at, build_house);
    assert_int_equal(sectors_built_for(&at, 0), 0);
    field_turn(&at, build_gate);
    assert_int_equal(sectors_built_for(&at, 0), 1);
    assert_int_equal(sectors_built_for(&at, 1), 1);
    field_close(&at);
}

static void do_nothing(field *at) {
    (void)at;
}

/* A write that nobody declared is reverted by a sweep, without any page's hash changing. */
static void a_stray_write_leaves_no_trace(void **state) {
    (void)state;
    field at;
    field_open(&at, WIDTH, HEIGHT, 0);
    field_turn(&at, build_gate);
    char place[32];
    ls_text_format(place, sizeof place, "rts.ground[%d]", 70 * WIDTH + 10);
    ls_corruption fault = {.turn = 1, .place = place, .undeclared = true};
    assert_int_equal(ls_timeline_corrupt(at.timeline, &fault, NULL), LS_OK);
    field_turn(&at, do_nothing);
    assert_int_not_equal(ls_ground_at(at.world, AT(10, 70)), LS_GROUND_LAND);
    assert_true(ls_paths_is_clear(at.paths, (ls_mover){0}, AT(1, 70.5), AT(20, 70.5)));
    field_close(&at);
}

static void damage_regions(field *at) {
    const ls_region *region;
    for (size_t i = 0; (region = ls_world_region(at->world, i)) != NULL; i++) {
        size_t size = ls_world_count(at->world, region) * region->item_size;
        for (int32_t n = 0; strncmp(region->name, "rts.", 4) == 0 && n < 100; n++) {
            uint8_t *bytes = ls_world_edit(at->world, region);
            uint32_t offset = ls_rng_below(&at->rng, (uint32_t)size);
            bytes[offset] = (uint8_t)ls_rng_next(&at->rng);
        }
    }
    edit_and_ask(at);
}

static void damaged_regions_are_just_other_terrain_until_the_repair(void **state) {
    (void)state;
    field at;
    field healthy;
    open_played(&at, 20);
    field_open(&healthy, WIDTH, HEIGHT, 0);
    load_from(&healthy, &at);
    field_turn(&at, damage_regions);
    assert_as_a_joiner(&at);
    load_from(&at, &healthy);
    assert_same_answers(&at, &healthy);
    field_close(&at);
    field_close(&healthy);
}

/* Puts every answer into the world, so that the checksum covers them. */
static void play_a_turn(field *at) {
    ls_rng_seed(&at->rng, 3);
    scatter_walls(at);
    for (int32_t i = 0; i < 6; i++) {
        ls_rect avoid[LS_MAX_AVOIDED];
        ls_path_query query = random_query(at, avoid);
        ls_path_info path;
        ls_result result = ls_paths_find(at->paths, &query, NULL, 0, &path);
        assert_true(result == LS_OK || (result == LS_ERROR_MEMORY && path.status == LS_PATH_NONE));
        ls_world_rng(at->world)->state[0] += (uint64_t)path.length + path.work;
        edit_at_random(at);
    }
}

/* A turn that found no memory is undone, and gives the right result when it is run again. */
static ls_result play_with(ls_allocator allocator, void *context) {
    uint64_t *checksum = context;
    field at = {.width = 70, .height = 40, .allocator = allocator};
    ls_result result = field_try_open(&at);
    if (result == LS_OK) {
        result = field_try_turn(&at, play_a_turn);
        if (result != LS_OK) {
            assert_int_equal(ls_timeline_turns(at.timeline), 0);
            field_turn(&at, play_a_turn);
        }
        *checksum = *checksum == 0 ? ls_timeline_checksum(at.timeline) : *checksum;
        assert_int_equal(ls_timeline_checksum(at.timeline), *checksum);
    }
    field_close(&at);
    return result;
}

static void no_turn_stands_that_ran_out_of_memory(void **state) {
    (void)state;
    uint64_t checksum = 0;
    assert_int_equal(play_with((ls_allocator){0}, &checksum), LS_OK);
    fail_each_allocation(play_with, &checksum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joiner_agrees_after_many_edits),
        cmocka_unit_test(rollbacks_and_loads_are_noticed),
        cmocka_unit_test(the_order_of_edits_does_not_matter),
        cmocka_unit_test(only_the_sectors_that_differ_are_redone),
        cmocka_unit_test(a_stray_write_leaves_no_trace),
        cmocka_unit_test(damaged_regions_are_just_other_terrain_until_the_repair),
        cmocka_unit_test(no_turn_stands_that_ran_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
