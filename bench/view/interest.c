/* A view of about 200 walking units, in a small world and in a large one of the same density. */
#include "harness/bench.h"
#include "rig.h"

#include <lockstep/rts.h>

enum {
    IN_VIEW = 200,
    RADIUS = 8 * LS_FIX_ONE, /* at one unit a tile */
    SETTLING_FRAMES = 90,
    FRAMES = 300
};

/* As large as one of Skirmish's. */
typedef struct unit {
    ls_vec2 position;
    uint32_t target;
    int16_t hp;
    uint8_t traits[6];
} unit;

static const ls_field UNIT_FIELDS[] = {LS_FIELD(unit, position, LS_TYPE_VEC2),
                                       LS_FIELD(unit, target, LS_TYPE_U32),
                                       LS_FIELD(unit, hp, LS_TYPE_I16),
                                       LS_FIELD(unit, traits, LS_TYPE_U8),
                                       {0}};
static const ls_region UNITS = {.name = "units", .item_size = sizeof(unit), .fields = UNIT_FIELDS};

typedef struct field {
    uint32_t count;
    int32_t size;
    ls_crowd *crowd;
    ls_grid *grid;
    double stepped_at; /* the view's time begins here */
} field;

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    field *own = ls_world_context(world);
    ls_world_add(world, &UNITS, own->count);
    ls_units_add(world, own->count);
    ls_terrain_add(world, own->size, own->size);
    own->crowd = ls_crowd_create(world, &(ls_crowd_def){0});
    own->grid = ls_grid_create(
        &(ls_grid_def){.width = own->size, .height = own->size, .capacity = own->count}, NULL);
    if (own->crowd == NULL || own->grid == NULL) {
        return LS_ERROR_MEMORY;
    }
    ls_rng *rng = ls_world_rng(world);
    unit *units = ls_world_edit(world, &UNITS);
    for (uint32_t slot = 0; slot < own->count; slot++) {
        ls_vec2 at;
        at.x = ls_rng_between(rng, 0, own->size * LS_FIX_ONE - 1);
        at.y = ls_rng_between(rng, 0, own->size * LS_FIX_ONE - 1);
        ls_crowd_enter(own->crowd, ls_unit_create(world, at), LS_FIX_ONE / 26);
        units[slot] = (unit){.hp = 110, .traits = {(uint8_t)(slot % 4), (uint8_t)(slot % 3), 1}};
    }
    return LS_OK;
}

/* Every unit walks and jostles. About once a second each turns, retargets and is hurt. */
static void step(ls_world *world, const ls_turn *turn) {
    field *own = ls_world_context(world);
    ls_rng *rng = ls_world_rng(world);
    unit *units = ls_world_edit(world, &UNITS);
    ls_crowd_begin(own->crowd, world);
    for (uint32_t slot = 0; slot < own->count; slot++) {
        if (turn->number == 0 || ls_rng_below(rng, 60) == 0) {
            ls_crowd_head(own->crowd, slot, (ls_angle)ls_rng_next(rng));
            units[slot].target = ls_rng_below(rng, 100000);
            units[slot].hp = (int16_t)(units[slot].hp - 8);
        }
    }
    ls_crowd_move(own->crowd);
    ls_grid_build(own->grid, ls_units_read(world).positions, own->count);
}

static void filter(void *context, const ls_world *world, int32_t player, ls_view_builder *builder) {
    (void)player;
    field *own = context;
    own->stepped_at = bench_cpu_seconds();
    uint32_t found[4 * IN_VIEW];
    ls_vec2 middle = {own->size * LS_FIX_HALF, own->size * LS_FIX_HALF};
    uint32_t count = ls_grid_in_radius(own->grid, middle, RADIUS, found, 4 * IN_VIEW);
    const unit *units = ls_world_read(world, &UNITS);
    const ls_vec2 *positions = ls_units_read(world).positions;
    for (uint32_t i = 0; i < count && i < 4 * IN_VIEW; i++) {
        unit shown = units[found[i]];
        shown.position = positions[found[i]];
        ls_view_add(builder, 0, found[i], &shown);
    }
}

typedef struct costs {
    double items, wire_bytes; /* for each view */
    bench_spread authority_s, viewer_s;
} costs;

static costs run_frames(view_rig *rig, const field *own) {
    double items = 0, authority_s[FRAMES], viewer_s[FRAMES];
    size_t sendings = 0;
    ls_authority_info before = ls_authority_status(rig->authority);
    for (int frame = 0; frame < FRAMES; frame++) {
        double began = bench_cpu_seconds();
        rig_update_authority(rig);
        double sent = bench_cpu_seconds();
        rig_update_viewers(rig);
        viewer_s[frame] = bench_cpu_seconds() - sent;
        if (own->stepped_at > began) {
            authority_s[sendings++] = sent - own->stepped_at;
        }
        items += (double)ls_view_items(ls_viewer_frame(rig->viewers[0]).newest, 0).count;
    }
    ls_authority_info after = ls_authority_status(rig->authority);
    double views = (double)(after.views - before.views);
    return (costs){items / FRAMES, (double)(after.bytes_sent - before.bytes_sent) / views,
                   bench_spread_of(authority_s, sendings), bench_spread_of(viewer_s, FRAMES)};
}

static void measure(bench_run *run, field own) {
    static const ls_game GAME = {.name = "field", .init = init, .step = step};
    static const ls_view_rules RULES = {
        .name = "field",
        .kinds = {{.item_size = sizeof(unit), .fields = UNIT_FIELDS}},
        .filter = filter};
    view_rig rig;
    costs each = {0};
    ls_authority_def def = {.rules = &RULES, .context = &own, .game = &GAME};
    if (rig_open(&rig, def, &(ls_conditions){.latency_us = 50000, .loss_ppm = 20000}, 1) &&
        rig_join(&rig, 0, (ls_viewer_def){.rules = &RULES}) != NULL) {
        rig_run(&rig, SETTLING_FRAMES);
        each = run_frames(&rig, &own);
    }
    rig_close(&rig);
    ls_crowd_destroy(own.crowd);
    ls_grid_destroy(own.grid);
    if (each.items < IN_VIEW * 0.8 || each.items > IN_VIEW * 1.2) {
        bench_fail(run, "The view of %u units held %.0f.", own.count, each.items);
        return;
    }
    double whole = each.items * (sizeof(unit) + sizeof(uint32_t));
    bench_report(run, (bench_row){.value = each.items, .unit = "units"}, "view among %u: size",
                 own.count);
    bench_report(run, (bench_row){.value = each.wire_bytes, .unit = "bytes"},
                 "view among %u: on the wire", own.count);
    bench_report(run, (bench_row){100 * each.wire_bytes / whole, "%", BENCH_AT_MOST, 25},
                 "view among %u: share of sending it whole", own.count);
    bench_report_spread(run, bench_scaled(each.authority_s, 1e6), (bench_row){.unit = "us"},
                        "view among %u: filter, encode and send", own.count);
    bench_report_spread(run, bench_scaled(each.viewer_s, 1e6), (bench_row){.unit = "us"},
                        "view among %u: receive and decode", own.count);
}

BENCHMARK(prediction_view) {
    measure(run, (field){.count = 10000, .size = 100});
    measure(run, (field){.count = 100000, .size = 316});
}
