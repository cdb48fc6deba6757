/* Each number is drawn in a statement of its own, since compilers order arguments differently. */
#include "sim/nav/fingerprint.h"

#include "world/hash.h"

#include <lockstep/paths.h>
#include <lockstep/timeline.h>

enum {
    WIDTH = 200,
    HEIGHT = 150,
    TURNS = 40,
    EDITS = 12, /* a turn */
    QUERIES = 24,
    POINTS = 6
};

typedef struct {
    ls_vec2 points[POINTS];
    ls_path_info path;
} answer;

typedef struct {
    ls_paths *paths;
    uint64_t hash;
} survey;

static void add_to_hash(survey *all, const void *bytes, size_t size) {
    all->hash = ls_scramble(all->hash + ls_hash(bytes, size));
}

static int32_t below(ls_world *world, int32_t bound) {
    return (int32_t)ls_rng_below(ls_world_rng(world), (uint32_t)bound);
}

static ls_rect draw_rect(ls_world *world, int32_t most_width, int32_t most_height) {
    ls_rect rect;
    rect.x = below(world, WIDTH);
    rect.y = below(world, HEIGHT);
    rect.width = 1 + below(world, most_width);
    rect.height = 1 + below(world, most_height);
    return rect;
}

static ls_vec2 draw_point(ls_world *world) {
    ls_vec2 point;
    point.x = below(world, WIDTH * LS_FIX_ONE);
    point.y = below(world, HEIGHT * LS_FIX_ONE);
    return point;
}

/* Costs come in the second half, so that both kinds of graph are searched. */
static void edit(ls_world *world, int32_t kind) {
    ls_rect rect = draw_rect(world, kind == 0 ? 50 : 9, kind == 0 ? 1 : 9);
    bool dear = kind == 1 && ls_world_turns(world) >= TURNS / 2;
    if (kind == 2) {
        ls_ground_fill(world, rect, rect.x % 2 == 0 ? LS_GROUND_WATER : LS_GROUND_GATE(1));
    } else if (kind == 3) {
        ls_heights_fill(world, rect, (uint8_t)(rect.x % 3));
    } else {
        ls_terrain_fill(world, rect.x, rect.y, rect.width, rect.height,
                        dear ? (uint8_t)rect.width : LS_TILE_WALL);
    }
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_terrain_add(world, WIDTH, HEIGHT);
    ls_heights_add(world);
    ls_vision_add(world, WIDTH, HEIGHT, 2, 1);
    ((survey *)ls_world_context(world))->paths = ls_paths_create(world);
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    for (int32_t i = 0; i < EDITS; i++) {
        edit(world, i % 6);
    }
    survey *all = ls_world_context(world);
    answer answers[QUERIES] = {0};
    ls_vec2 ends[QUERIES];
    uint8_t ranges[QUERIES];
    for (int32_t i = 0; i < QUERIES; i++) {
        ls_rect rect = draw_rect(world, 5, 5);
        ls_path_query query = {
            .mover = {.move_class = (uint8_t)(1 + i % 2 * 2), .team = i % 4 == 0},
            .footprint = i % 5 == 0 ? rect : (ls_rect){0},
            .range = i % 7 == 0 ? i * LS_FIX_HALF : 0,
            .avoid_count = i == 1,
            .avoid = &rect};
        query.mover.radius = below(world, 3 * LS_FIX_HALF);
        query.from = draw_point(world);
        query.to = draw_point(world);
        ls_paths_find(all->paths, &query, answers[i].points, POINTS, &answers[i].path);
        ends[i] = answers[i].path.end;
        ranges[i] = (uint8_t)i;
    }
    ls_vision_update_blocked(world, ends, (uint8_t[QUERIES]){0}, ranges, NULL, QUERIES);
    ls_vision vision = ls_vision_read(world);
    add_to_hash(all, answers, sizeof answers);
    add_to_hash(all, vision.visible,
                (size_t)(vision.rows * ((vision.columns + 63) / 64)) * sizeof(uint64_t));
}

uint64_t paths_fingerprint(void) {
    const ls_game game = {.name = "paths", .init = init, .step = step};
    survey all = {0};
    ls_timeline *timeline = ls_timeline_create(
        &(ls_timeline_def){.game = &game,
                           .setup = &(ls_setup){.max_players = 1, .rules_version = 2},
                           .context = &all},
        NULL);
    bool sound = timeline != NULL;
    for (int32_t turn = 0; sound && turn < TURNS; turn++) {
        sound = ls_timeline_advance(timeline, NULL, 0, NULL) == LS_OK;
    }
    ls_timeline_destroy(timeline);
    ls_paths_destroy(all.paths);
    return sound ? all.hash : 0;
}
