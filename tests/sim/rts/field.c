#include "sim/rts/field.h"

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    field *f = ls_world_context(world);
    ls_units_add(world, MOST);
    ls_terrain_add(world, WIDTH, HEIGHT);
    ls_routes_add(world, 4);
    f->crowd = ls_crowd_create(world, &(ls_crowd_def){.spacing = f->spacing});
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    field *f = ls_world_context(world);
    if (!f->forgets_to_begin) {
        ls_crowd_begin(f->crowd, world);
    }
    if (f->act != NULL) {
        f->act(world, f->crowd);
        f->act = NULL;
    }
    if (f->script != NULL) {
        f->script(world, f);
    }
    ls_routes_work(world, 1000);
    ls_crowd_move(f->crowd);
}

const ls_game FIELD_GAME = {.name = "field", .init = init, .step = step};

void start_field(field *f) {
    ls_setup setup = {.players = 1, .rules_version = f->rules_version};
    f->timeline = ls_timeline_create(
        &(ls_timeline_def){.game = &FIELD_GAME, .setup = &setup, .context = f, .history_turns = -1},
        NULL);
    assert_non_null(f->timeline);
}

void open_field(field *f, ls_fix spacing) {
    *f = (field){.spacing = spacing};
    start_field(f);
}

void close_field(field *f) {
    ls_crowd_destroy(f->crowd);
    ls_timeline_destroy(f->timeline);
}

ls_units units_of(const field *f) {
    return ls_units_read(ls_timeline_world(f->timeline));
}

bool run_turn(field *f) {
    ls_vec2 before[MOST];
    memcpy(before, units_of(f).positions, sizeof before);
    assert_int_equal(ls_timeline_advance(f->timeline, NULL, 0, NULL), LS_OK);
    ls_units units = units_of(f);
    ls_terrain terrain = ls_terrain_read(ls_timeline_world(f->timeline));
    bool busy = memcmp(before, units.positions, sizeof before) != 0;
    for (uint32_t slot = 0; slot < units.slots; slot++) {
        if (ls_terrain_at(&terrain, units.positions[slot]) == LS_TILE_WALL) {
            fail_msg("unit %u is in a wall", slot);
        }
        busy = busy || ls_crowd_motion(f->crowd, slot) == LS_MOTION_ROUTE;
    }
    return busy;
}

int settle(field *f, void (*act)(ls_world *, ls_crowd *), int most_turns) {
    f->act = act;
    int turns = 0;
    for (int still = 0; still < 20; turns++) {
        assert_in_range(turns - still, 0, most_turns);
        still = run_turn(f) ? 0 : still + 1;
    }
    return turns - 20;
}
