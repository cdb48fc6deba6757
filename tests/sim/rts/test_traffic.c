/* Crowds in each other's way, and on a map that changes under them. Each scene is also run under
 * the first rules, where it must go wrong: that shows that the scene is hard enough. */
#include "sim/rts/field.h"

typedef struct {
    int walkers, others; /* the walkers have the first slots */
    int gap;
    ls_fix speed, spacing;
    ls_vec2 goal;
} scene;

static void add_squad(ls_world *world, const field *f, int count, ls_vec2 corner, uint32_t route) {
    for (int i = 0; i < count; i++) {
        ls_vec2 offset = {i / 8 * TILES(0.5), i % 8 * TILES(0.5)};
        uint32_t slot = ls_unit_create(world, ls_vec2_add(corner, offset));
        ls_crowd_enter(f->crowd, slot, ((const scene *)f->scene)->speed);
        ls_crowd_follow(f->crowd, slot, route);
    }
}

static void dig_pass(ls_world *world, int gap) {
    ls_terrain_fill(world, 16, 0, 8, HEIGHT, gap > 0 ? LS_TILE_WALL : 0);
    ls_terrain_fill(world, 16, 25, 8, gap, 0);
}

/* Whether every walker comes within `reach` of the scene's goal in time. */
static bool arrives(void (*script)(ls_world *, const field *), scene given, int64_t rules_version,
                    double reach, int most_turns) {
    given.speed = given.speed != 0 ? given.speed : SPEED;
    field f = {.spacing = given.spacing,
               .rules_version = rules_version,
               .script = script,
               .scene = &given};
    start_field(&f);
    int near = 0;
    for (int turn = 0; turn < most_turns && near < given.walkers; turn++) {
        run_turn(&f);
        near = 0;
        for (int slot = 0; slot < given.walkers; slot++) {
            near += ls_vec2_distance(units_of(&f).positions[slot], given.goal) <= TILES(reach);
        }
    }
    close_field(&f);
    return near == given.walkers;
}

static void meet_head_on(ls_world *world, const field *f) {
    const scene *s = f->scene;
    if (ls_world_turns(world) == 0) {
        dig_pass(world, s->gap);
        ls_route_request(world, 0, s->goal);
        ls_route_request(world, 1, AT(3.5, 25.5));
        add_squad(world, f, s->walkers, AT(8.5, 25.5), 0);
        add_squad(world, f, s->walkers, AT(31.5, 25.5), 1);
    }
}

static void squads_that_meet_get_past(void **state) {
    (void)state;
    int locked = 0;
    for (ls_fix spacing = TILES(0.25); spacing <= TILES(1); spacing *= 2) {
        for (int gap = 0; gap <= 2; gap++) {
            for (int walkers = 1; walkers <= 27; walkers *= 3) {
                scene s = {
                    .walkers = walkers, .gap = gap, .spacing = spacing, .goal = AT(36.5, 25.5)};
                assert_true(arrives(meet_head_on, s, 0, 6, 1500));
                locked += locked < 3 && !arrives(meet_head_on, s, 1, 6, 1500);
            }
        }
    }
    assert_int_equal(locked, 3);
}

/* The others settle in the pass before the walkers come. */
static void camp_in_the_pass(ls_world *world, const field *f) {
    const scene *s = f->scene;
    if (ls_world_turns(world) == 0) {
        dig_pass(world, s->gap);
        ls_route_request(world, 0, s->goal);
        ls_route_request(world, 1, AT(20, 25.5));
        add_squad(world, f, s->walkers, AT(1, 24), 0);
        add_squad(world, f, s->others, AT(10, 24), 1);
    }
}

static void idle_units_let_an_army_through_a_gap(void **state) {
    (void)state;
    int choked = 0;
    for (int gap = 1; gap <= 2; gap++) {
        for (int walkers = 1; walkers <= 64; walkers *= 4) {
            scene s = {walkers, 90, gap, TILES(0.04), 0, AT(36.5, 25.5)};
            assert_true(arrives(camp_in_the_pass, s, 0, 6, 3500));
            choked += choked < 2 && !arrives(camp_in_the_pass, s, 1, 6, 3500);
        }
    }
    assert_int_equal(choked, 2);
}

static void build_amid_orders(ls_world *world, const field *f) {
    int64_t turn = ls_world_turns(world);
    if (turn == 0) {
        ls_route_request(world, 0, ((const scene *)f->scene)->goal);
        add_squad(world, f, 1, AT(5.5, 20.5), 0);
    } else if (turn == 20) {
        ls_terrain_fill(world, 20, 18, 3, 5, LS_TILE_WALL);
    }
    if (turn % 3 == 2) {
        ls_route_request(world, (uint32_t)(1 + turn / 3 % 3), AT(70, 40));
    }
}

static void a_new_building_is_skirted_while_others_give_orders(void **state) {
    (void)state;
    scene s = {.walkers = 1, .goal = AT(35.5, 20.5)};
    assert_true(arrives(build_amid_orders, s, 0, 0, 340));
    assert_false(arrives(build_amid_orders, s, 1, 0, 340));
}

/* The bank is nearest to the order in a bay, which a rock hides. The map never stops changing. */
static void order_across_a_river(ls_world *world, const field *f) {
    int64_t turn = ls_world_turns(world);
    if (turn == 0) {
        ls_terrain_fill(world, 30, 0, 6, HEIGHT, LS_TILE_WALL);
        ls_terrain_fill(world, 30, 33, 4, 3, 0);
        ls_terrain_fill(world, 20, 20, 2, 20, LS_TILE_WALL);
        ls_route_request(world, 0, AT(50.5, 30.5));
        add_squad(world, f, ((const scene *)f->scene)->walkers, AT(5.5, 30.5), 0);
    }
    ls_terrain_fill(world, 70, 2, 2, 2, turn % 2 == 0 ? LS_TILE_WALL : 0);
}

static void an_unreachable_goal_is_approached_as_near_as_can_be(void **state) {
    (void)state;
    scene s = {.walkers = 1, .speed = SPEED, .goal = AT(33.5, 33.5)};
    assert_true(arrives(order_across_a_river, s, 0, 0.71, 500));
    assert_false(arrives(order_across_a_river, s, 1, 5, 500));

    s.walkers = 30;
    field f = {.script = order_across_a_river, .scene = &s};
    start_field(&f);
    settle(&f, NULL, 900);
    for (int slot = 0; slot < s.walkers; slot++) {
        assert_in_range(ls_vec2_distance(units_of(&f).positions[slot], s.goal), 0, TILES(6));
    }
    close_field(&f);
}

/* The builder is past the house when it falls, and stays busy with a new route for a while. */
static void raze_behind_the_wave(ls_world *world, const field *f) {
    int64_t turn = ls_world_turns(world);
    if (turn == 0) {
        ls_terrain_fill(world, 70, 20, 5, 5, LS_TILE_WALL);
        ls_route_request(world, 0, ((const scene *)f->scene)->goal);
        add_squad(world, f, 1, AT(69.5, 22.5), 0);
    } else if (turn == 2) {
        ls_terrain_fill(world, 70, 20, 5, 5, 0);
    } else if (turn == 4) {
        ls_units_edit_positions(world)[0] = AT(74.5, 22.5);
        ls_terrain_fill(world, 76, 18, 1, 9, LS_TILE_WALL);
        ls_crowd_follow(f->crowd, 0, 0);
    }
}

static void a_wall_that_falls_during_the_work_stops_nobody(void **state) {
    (void)state;
    assert_true(
        arrives(raze_behind_the_wave, (scene){.walkers = 1, .goal = AT(78.5, 22.5)}, 0, 0, 300));
}

/* A house goes up against the town wall at x = 20, over a unit that stands by the wall. With a gap,
 * the unit's nearest way out is a niche that the house seals. */
static void build_against_a_wall(ls_world *world, const field *f) {
    const scene *s = f->scene;
    int64_t turn = ls_world_turns(world);
    if (turn == 0) {
        ls_terrain_fill(world, 20, 0, 1 + s->gap, HEIGHT, LS_TILE_WALL);
        ls_terrain_fill(world, 20, 25, s->gap, 1, 0);
        add_squad(world, f, 1, AT(19.5, 25.5), LS_MAX_ROUTES);
    } else if (turn == 3) {
        ls_terrain_fill(world, 16, 20, 4, 11, LS_TILE_WALL);
        if (s->others > 0) { /* an order gets it out before the crowd moves */
            ls_crowd_stop(f->crowd, 0);
        }
    }
}

static void a_unit_that_is_built_over_stays_on_its_side(void **state) {
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        scene s = {.walkers = 1, .others = variant / 2, .gap = variant % 2, .goal = AT(15.5, 25.5)};
        assert_true(arrives(build_against_a_wall, s, 0, 0, 5));
        assert_false(arrives(build_against_a_wall, s, 1, 0, 5));
    }
}

static ls_vec2 anywhere(ls_rng *rng) {
    ls_fix x = ls_rng_between(rng, 0, TILES(WIDTH));
    return (ls_vec2){x, ls_rng_between(rng, 0, TILES(HEIGHT))};
}

/* Orders to any place, and walls that come and go over the units. */
static void storm(ls_world *world, const field *f) {
    ls_rng *rng = ls_world_rng(world);
    int64_t turn = ls_world_turns(world);
    if (turn == 0) {
        add_squad(world, f, 600, AT(20, 23), 0);
    }
    ls_vec2 place = anywhere(rng);
    if (turn % 11 == 0) {
        int32_t width = turn % 2 == 0 ? 2 : 24;
        ls_terrain_fill(world, (place.x >> 16) - 6, (place.y >> 16) - 6, width, 26 - width,
                        turn % 3 == 0 ? 0 : LS_TILE_WALL);
    } else if (turn % 37 == 1) {
        uint32_t route = ls_rng_below(rng, 4);
        ls_route_request(world, route, place);
        for (uint32_t slot = route; slot < 600; slot += 5) {
            ls_crowd_follow(f->crowd, slot, route);
        }
    }
}

/* Replays depend on these. The first is what release 0.1.0 computes. */
static void each_version_of_the_rules_keeps_its_bits(void **state) {
    (void)state;
    static const uint64_t CHECKSUMS[LS_RULES_VERSION] = {0x7e7a69030ff4363a, 0x800713d4aa72b659};
    for (int64_t version = 1; version <= LS_RULES_VERSION; version++) {
        field f = {.rules_version = version, .script = storm, .scene = &(scene){.speed = SPEED}};
        start_field(&f);
        for (int turn = 0; turn < 1200; turn++) {
            run_turn(&f);
        }
        assert_int_equal(ls_timeline_checksum(f.timeline), CHECKSUMS[version - 1]);
        close_field(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squads_that_meet_get_past),
        cmocka_unit_test(idle_units_let_an_army_through_a_gap),
        cmocka_unit_test(a_new_building_is_skirted_while_others_give_orders),
        cmocka_unit_test(an_unreachable_goal_is_approached_as_near_as_can_be),
        cmocka_unit_test(a_wall_that_falls_during_the_work_stops_nobody),
        cmocka_unit_test(a_unit_that_is_built_over_stays_on_its_side),
        cmocka_unit_test(each_version_of_the_rules_keeps_its_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
