/* Queries against plain loops over all bodies, in floating point. */
#include "sim/movement/play.h"

#include <math.h>

enum {
    BODIES = 300,
    QUESTIONS = 300
};

static ls_vec2 any_point(arena *field) {
    const int32_t x = arena_between(field, -200, 6600);
    return SPOT(x, arena_between(field, -200, 6600));
}

/* They have no speed, so they stay where they are put. */
static void scatter(arena *field) {
    for (int i = 0; i < BODIES; i++) {
        const ls_vec2 at = any_point(field);
        arena_spawn(
            field, at,
            (ls_body){.radius = arena_between(field, CM(13), i % 20 == 0 ? CM(200) : CM(50)),
                      .team = (uint8_t)(i % 3),
                      .layer = (uint8_t)(i % 2),
                      .ghost = i % 7 == 0});
    }
    arena_wall(field, 40, 10, 2, 30);
    ls_unit_destroy(field->world, arena_id(field, 5));
}

static const scene scattered = {.name = "scattered", .set_up = scatter};

static ls_body_filter any_filter(arena *field) {
    ls_body_filter filter = {.skip_teams = (uint64_t)arena_between(field, 0, 3)};
    filter.skip_layers = (uint32_t)arena_between(field, 0, 1);
    filter.skip_unit = arena_id(field, (uint32_t)arena_between(field, 0, BODIES - 1));
    return filter;
}

/* 0 for one that does not count. */
static double radius_of(const arena *field, uint32_t slot, const ls_body_filter *filter) {
    const ls_body body = ls_body_read(field->world, slot).body;
    bool skipped = (filter->skip_teams >> body.team & 1) ||
                   (filter->skip_layers >> body.layer & 1) ||
                   arena_id(field, slot).bits == filter->skip_unit.bits;
    return skipped ? 0 : body.radius;
}

static double distance_to_box(ls_vec2 point, ls_vec2 low, ls_vec2 high) {
    return hypot((double)point.x - ls_fix_clamp(point.x, low.x, high.x),
                 (double)point.y - ls_fix_clamp(point.y, low.y, high.y));
}

static void ask_about_areas(arena *field) {
    uint32_t total = 0;
    for (int question = 0; question < QUESTIONS; question++) {
        const ls_body_filter filter = any_filter(field);
        const ls_vec2 low = any_point(field);
        const ls_fix size = arena_between(field, 0, CM(800));
        const bool round = question % 2 == 0;
        const ls_vec2 high = round ? low : (ls_vec2){low.x + size, low.y + size / 2};
        uint32_t found[BODIES];
        const uint32_t count =
            round ? ls_bodies_in_radius(field->movement, low, size, &filter, found, BODIES)
                  : ls_bodies_in_box(field->movement, low, high, &filter, found, BODIES);
        int listed[BODIES] = {0};
        for (uint32_t i = 0; i < count; i++) {
            listed[found[i]]++;
        }
        for (uint32_t slot = 0; slot < BODIES; slot++) {
            const double radius = radius_of(field, slot, &filter);
            assert_int_equal(listed[slot],
                             radius > 0 && distance_to_box(arena_position(field, slot), low,
                                                           high) <= radius + round * size);
        }
        assert_true(!round ||
                    ls_bodies_in_radius(field->movement, low, size, &filter, NULL, 0) == count);
        total += count;
    }
    assert_true(total > QUESTIONS);
}

SCENE_TEST(area_queries_know_sizes, scattered, 2) {
    act(field, ask_about_areas);
    assert_int_equal(
        ls_bodies_in_radius(field->movement, SPOT(3200, 3200), CM(3000), NULL, NULL, 0), 0);
}

/* How far along the flight the projectile first touches the body; infinite if never. */
static double first_touch(const ls_sweep *sweep, ls_vec2 centre, double reach) {
    const double x = (double)centre.x - sweep->from.x;
    const double y = (double)centre.y - sweep->from.y;
    const double angle = atan2(sweep->to.y - sweep->from.y, sweep->to.x - sweep->from.x);
    const double along = x * cos(angle) + y * sin(angle);
    const double across = y * cos(angle) - x * sin(angle);
    if (hypot(x, y) <= reach) {
        return 0;
    }
    return along < 0 || fabs(across) > reach ? INFINITY
                                             : along - sqrt(reach * reach - across * across);
}

static void shoot(arena *field) {
    const ls_terrain terrain = ls_terrain_read(field->world);
    int kinds[3] = {0};
    for (int question = 0; question < QUESTIONS; question++) {
        const ls_body_filter filter = any_filter(field);
        ls_sweep sweep = {.from = any_point(field),
                          .radius = CM(question % 3 * 20),
                          .over_walls = question % 4 == 0};
        sweep.to = question % 10 == 0 ? sweep.from : any_point(field);
        ls_vec2 end = sweep.to;
        ls_hit_kind kind = sweep.over_walls || ls_terrain_cast(&terrain, sweep.from, sweep.to, &end)
                               ? LS_HIT_NOTHING
                               : LS_HIT_WALL;
        double nearest = ls_vec2_distance(sweep.from, end);
        uint32_t struck = LS_NO_UNIT_SLOT;
        for (uint32_t slot = BODIES; slot-- > 0;) {
            const double radius = radius_of(field, slot, &filter);
            const double touch =
                first_touch(&sweep, arena_position(field, slot), radius + sweep.radius);
            if (radius > 0 && touch <= nearest) {
                nearest = touch;
                struck = slot;
                kind = LS_HIT_BODY;
            }
        }
        const ls_hit hit = ls_movement_sweep(field->movement, &sweep, &filter);
        assert_int_equal(hit.kind, kind);
        assert_int_equal(hit.slot, struck);
        assert_true(fabs(ls_vec2_distance(sweep.from, hit.point) - nearest) < CM(1));
        kinds[kind]++;
    }
    assert_true(kinds[LS_HIT_NOTHING] > 10 && kinds[LS_HIT_BODY] > 10 && kinds[LS_HIT_WALL] > 10);
}

SCENE_TEST(a_projectile_meets_the_first_thing_in_its_way, scattered, 2) {
    act(field, shoot);
}

static void stand_beside_site(arena *field) {
    arena_spawn(field, (ls_vec2){CM(1000) - CM(30), CM(1100)}, soldier(0));
    arena_spawn(field, SPOT(1450, 1450), engine(1));
}

static void try_sites(arena *field) {
    const ls_movement *movement = field->movement;
    assert_false(
        ls_bodies_on_footprint(movement, (ls_rect){10, 10, 3, 3}, NULL)); /* it only touches */
    assert_true(ls_bodies_on_footprint(movement, (ls_rect){9, 10, 3, 3}, NULL));
    assert_true(
        ls_bodies_on_footprint(movement, (ls_rect){10, 10, 4, 4}, NULL)); /* no centre is on it */
    assert_false(ls_bodies_on_footprint(movement, (ls_rect){10, 10, 4, 4},
                                        &(ls_body_filter){.skip_teams = 2}));
    assert_false(ls_bodies_on_footprint(movement, (ls_rect){14, 14, 0, 1}, NULL));
    assert_true(ls_bodies_on_footprint(movement, (ls_rect){-5, -5, INT32_MAX, INT32_MAX}, NULL));
}

static const scene site = {.name = "site", .set_up = stand_beside_site};

SCENE_TEST(bodies_that_overlap_a_footprint_are_in_the_way, site, 1) {
    act(field, try_sites);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(area_queries_know_sizes),
        cmocka_unit_test(a_projectile_meets_the_first_thing_in_its_way),
        cmocka_unit_test(bodies_that_overlap_a_footprint_are_in_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
