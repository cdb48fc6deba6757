/* Path queries and new buildings, beside Detour on the same map. */
#include "harness/bench.h"

#include "base/error.h"
#include "base/memory.h"
#include "cli/input.h"
#include "paths/detour.h"
#include "paths/judge.h"
#include "paths/made_maps.h"
#include "paths/map_file.h"

#include <lockstep/paths.h>
#include <lockstep/timeline.h>

#include <math.h>
#include <stdlib.h>

enum {
    ROUNDS = 9,
    TIMED_QUERIES = 250, /* about; they are taken evenly from the whole list */
    BUILDINGS = 200,
    BUILDING_SIDE = 4,
    MOST_POINTS = 1 << 16,
    MOST_FILE_MIB = 64
};

/* It just fits a gap of one tile, as a walker on the grid does. */
static const ls_mover WALKER = {.radius = LS_FIX_HALF};

typedef struct trial trial;

struct trial {
    bench_run *run;
    const char *name;
    tile_map map;
    ls_buffer queries;
    bool costly; /* some tiles cost more than others, which our Detour mesh does not know */
    detour *peer;
    double peer_build_seconds;
    ls_paths *paths;
    ls_world *world;
    void (*turn)(trial *on); /* what the next turn does */
    ls_rng rng;
    ls_path_query goal; /* the kind that is being timed */
    double mend_seconds[BUILDINGS];
    size_t mends;
    size_t bytes_held;
    ls_vec2 points[MOST_POINTS];
};

static size_t query_count(const trial *on) {
    return on->queries.size / sizeof(map_query);
}

static const map_query *query_at(const trial *on, size_t index) {
    return (const map_query *)(const void *)on->queries.data + index;
}

/* Odd, so that it does not keep step with lists that come in tens. */
static size_t timed_stride(const trial *on) {
    return query_count(on) / TIMED_QUERIES | 1;
}

static double microseconds_a_query(const trial *on) {
    size_t timed = (query_count(on) + timed_stride(on) - 1) / timed_stride(on);
    return 1e6 / (double)timed;
}

static void *allocate(void *context, size_t size) {
    ((trial *)context)->bytes_held += size;
    return malloc(size);
}

static void release(void *context, void *memory, size_t size) {
    ((trial *)context)->bytes_held -= size;
    free(memory);
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    trial *on = ls_world_context(world);
    on->world = world;
    ls_terrain_add(world, on->map.width, on->map.height);
    for (int32_t i = 0; i < on->map.width * on->map.height; i++) {
        ls_terrain_fill(world, i % on->map.width, i / on->map.width, 1, 1, on->map.tiles[i]);
    }
    on->paths = ls_paths_create(world);
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    trial *on = ls_world_context(world);
    on->turn(on);
}

static ls_path_info find(trial *on, const map_query *walk) {
    ls_path_query query = on->goal;
    query.mover = WALKER;
    query.from = tile_middle(walk->from_x, walk->from_y);
    query.to = tile_middle(walk->to_x, walk->to_y);
    query.footprint.x = walk->to_x;
    query.footprint.y = walk->to_y;
    ls_path_info path;
    ls_paths_find(on->paths, &query, on->points, MOST_POINTS, &path);
    return path;
}

static void report(trial *on, double value, const char *unit, const char *what) {
    bench_report(on->run, (bench_row){.value = value, .unit = unit}, "%s: %s", on->name, what);
}

static void report_time(trial *on, bench_spread seconds, const char *what) {
    bench_report_spread(on->run, bench_scaled(seconds, microseconds_a_query(on)),
                        (bench_row){.unit = "us"}, "%s: %s", on->name, what);
}

static void build_graph(trial *on) {
    size_t before = on->bytes_held;
    double start = bench_cpu_seconds();
    ls_paths_reach(on->paths, &(ls_path_query){.mover = WALKER});
    report(on, (bench_cpu_seconds() - start) * 1e3, "ms", "building the graph");
    report(on, (double)(on->bytes_held - before) / 1e6, "MB", "size of the graph");
}

typedef struct {
    double sum, worst;
    size_t count, missed;
} lengths;

/* A negative length is a miss. */
static void add_length(lengths *all, double length, const map_query *query) {
    all->missed += length < 0;
    if (length >= 0 && query->optimum > 0) {
        all->sum += length / query->optimum;
        all->worst = fmax(all->worst, length / query->optimum);
        all->count++;
    }
}

static double mean_of(const lengths *all) {
    return all->count == 0 ? 0 : all->sum / (double)all->count;
}

static void judge_ours(trial *on) {
    lengths all = {0};
    size_t through_walls = 0;
    for (size_t i = 0; i < query_count(on); i++) {
        const map_query *query = query_at(on, i);
        ls_path_info path = find(on, query);
        ls_vec2 last = tile_middle(query->from_x, query->from_y);
        ls_vec2 goal = tile_middle(query->to_x, query->to_y);
        double length = 0;
        bool clear = true;
        for (size_t n = 0; clear && n < path.count && n < MOST_POINTS; last = on->points[n++]) {
            clear = judge_leg(&on->map, last, on->points[n], WALKER.radius);
            length += clear ? judge_leg_time(&on->map, last, on->points[n]) : 0;
        }
        bool arrives = path.status == LS_PATH_REACHES && last.x == goal.x && last.y == goal.y;
        through_walls += !clear;
        add_length(&all, arrives ? length : -1, query);
    }
    bench_goal goal = on->costly ? BENCH_NO_TARGET : BENCH_AT_MOST;
    const char *measure = on->costly ? "time" : "length";
    bench_report(on->run, (bench_row){mean_of(&all), "times", goal, 0.98},
                 "%s: %s over the grid's optimum, mean", on->name, measure);
    bench_report(on->run, (bench_row){all.worst, "times", goal, 1.10},
                 "%s: %s over the grid's optimum, worst", on->name, measure);
    bench_report(on->run, (bench_row){(double)all.missed, "paths", BENCH_AT_MOST, 0},
                 "%s: missed, of %zu", on->name, query_count(on));
    bench_report(on->run, (bench_row){(double)through_walls, "paths", BENCH_AT_MOST, 0},
                 "%s: through a wall", on->name);
    if (through_walls > 0) {
        bench_fail(on->run, "A path went through a wall.");
    }
}

static void judge_detour(trial *on) {
    lengths all = {0};
    for (size_t i = 0; i < query_count(on); i++) {
        add_length(&all, detour_find(on->peer, query_at(on, i)), query_at(on, i));
    }
    report(on, mean_of(&all), "times", "Detour's length, mean");
    report(on, all.worst, "times", "Detour's length, worst");
    report(on, (double)all.missed, "paths", "missed by Detour");
}

static void ask_ours(void *context) {
    trial *on = context;
    for (size_t i = 0; i < query_count(on); i += timed_stride(on)) {
        find(on, query_at(on, i));
    }
}

/* Each goal is moved off the top of the map. */
static void ask_in_vain(void *context) {
    trial *on = context;
    for (size_t i = 0; i < query_count(on); i += timed_stride(on)) {
        map_query query = *query_at(on, i);
        query.to_y = -20;
        find(on, &query);
    }
}

static void ask_detour(void *context) {
    trial *on = context;
    for (size_t i = 0; i < query_count(on); i += timed_stride(on)) {
        detour_find(on->peer, query_at(on, i));
    }
}

static void time_queries(trial *on) {
    bench_work ours = {ask_ours, on};
    if (on->peer == NULL) {
        report_time(on, bench_time(ROUNDS, ours), "a query");
    } else {
        bench_comparison both = bench_compare(ROUNDS, ours, (bench_work){ask_detour, on});
        report_time(on, both.ours, "a query");
        report_time(on, both.theirs, "a query, Detour");
        bench_report_spread(on->run, both.speedup, (bench_row){0, "times", BENCH_AT_LEAST, 2},
                            "%s: speed against Detour", on->name);
    }
    report_time(on, bench_time(ROUNDS, (bench_work){ask_in_vain, on}),
                "a query to an unreachable goal");
    on->goal = (ls_path_query){.footprint = {0, 0, BUILDING_SIDE, BUILDING_SIDE}};
    report_time(on, bench_time(ROUNDS, ours), "a query to any side of a footprint");
    on->goal = (ls_path_query){.range = 8 * LS_FIX_ONE};
    report_time(on, bench_time(ROUNDS, ours), "a query to within 8 tiles");
}

/* The time runs until a question about regions has its answer, for which all must be mended. */
static void put_up_building(trial *on) {
    ls_rect site = {0, 0, BUILDING_SIDE, BUILDING_SIDE};
    site.x = ls_rng_between(&on->rng, 0, on->map.width - 1);
    site.y = ls_rng_between(&on->rng, 0, on->map.height - 1);
    const map_query *walk = query_at(on, 0);
    ls_path_query query = {.mover = WALKER,
                           .from = tile_middle(walk->from_x, walk->from_y),
                           .to = tile_middle(walk->to_x, walk->to_y)};
    if (ls_footprint_is_clear(on->world, site, LS_CLASS_LAND)) {
        double start = bench_cpu_seconds();
        ls_terrain_fill(on->world, site.x, site.y, site.width, site.height, LS_TILE_WALL);
        ls_paths_reach(on->paths, &query);
        on->mend_seconds[on->mends++] = bench_cpu_seconds() - start;
    }
}

static void report_buildings(trial *on) {
    double mean = 0;
    for (size_t i = 0; i < on->mends; i++) {
        mean += on->mend_seconds[i] / (double)on->mends;
    }
    bench_spread_of(on->mend_seconds, on->mends);
    report(on, mean * 1e6, "us", "taking in a building, mean");
    report(on, on->mend_seconds[on->mends - 1] * 1e6, "us", "taking in a building, slowest");
    if (on->peer != NULL) {
        bool large = on->map.width * on->map.height >= 512 * 512;
        bench_report(on->run,
                     (bench_row){on->peer_build_seconds / mean, "times",
                                 large ? BENCH_AT_LEAST : BENCH_NO_TARGET, 1000},
                     "%s: Detour's build over taking in a building", on->name);
    }
}

static void build_detour(trial *on) {
    double start = bench_cpu_seconds();
    on->peer = detour_build(&on->map);
    on->peer_build_seconds = bench_cpu_seconds() - start;
    if (on->peer == NULL) {
        bench_fail(on->run, "Detour could not build a mesh of %s.", on->name);
        return;
    }
    report(on, on->peer_build_seconds * 1e3, "ms", "building Detour's mesh");
    judge_detour(on);
}

static bool take_turn(trial *on, ls_timeline *timeline, void (*turn)(trial *on), ls_error *error) {
    on->turn = turn;
    return ls_timeline_advance(timeline, NULL, 0, error) == LS_OK;
}

static bool measure(trial *on, ls_error *error) {
    const ls_game game = {.name = "paths", .init = init, .step = step};
    ls_timeline *timeline = ls_timeline_create(
        &(ls_timeline_def){.game = &game,
                           .context = on,
                           .allocator = {.allocate = allocate, .release = release, .context = on}},
        error);
    if (timeline != NULL && !on->costly) {
        build_detour(on);
    }
    bool sound = timeline != NULL && take_turn(on, timeline, build_graph, error) &&
                 take_turn(on, timeline, judge_ours, error) &&
                 take_turn(on, timeline, time_queries, error);
    ls_rng_seed(&on->rng, 1);
    for (int32_t i = 0; sound && on->mends < BUILDINGS && i < 100 * BUILDINGS; i++) {
        sound = take_turn(on, timeline, put_up_building, error);
    }
    if (sound && on->mends > 0) {
        report_buildings(on);
    }
    ls_timeline_destroy(timeline);
    ls_paths_destroy(on->paths);
    detour_destroy(on->peer);
    return sound;
}

static bool read_part(trial *on, const char *path, bool queries, ls_error *error) {
    ls_buffer file = {0};
    ls_error why;
    ls_result result = cli_read_file(path, MOST_FILE_MIB, NULL, &file, &why);
    const char *stop = result == LS_OK ? "" : ".";
    if (result == LS_OK) {
        ls_bytes bytes = ls_buffer_bytes(&file);
        result = queries ? map_file_read_queries(bytes, &on->map, &on->queries, &why)
                         : map_file_read_map(bytes, &on->map, &why);
    }
    if (result != LS_OK) {
        ls_error_set(error, result, "Cannot read %s: %s%s", path, why.text, stop);
    }
    ls_buffer_free(&file);
    return result == LS_OK;
}

static bool read_files(trial *on, const char *path, ls_error *error) {
    const char *slash = strrchr(path, '/');
    on->name = slash == NULL ? path : slash + 1;
    ls_buffer queries_path = {0};
    ls_write_bytes(&queries_path, path, strlen(path));
    ls_write_bytes(&queries_path, ".scen", sizeof ".scen");
    bool sound = !queries_path.failed && read_part(on, path, false, error) &&
                 read_part(on, (const char *)queries_path.data, true, error);
    ls_buffer_free(&queries_path);
    return sound;
}

static bool make_up(trial *on, size_t index) {
    static const struct {
        const char *name;
        int32_t side;
    } maps[] = {[MAP_LAKES] = {"lakes", 512},
                [MAP_CLIFFS] = {"cliffs", 1024},
                [MAP_TOWNS] = {"towns", 512},
                [MAP_MARSHES] = {"marshes", 512}};
    on->name = maps[index].name;
    on->costly = index == MAP_MARSHES;
    on->map = make_map((map_style)index, maps[index].side);
    return on->map.tiles != NULL && make_queries(&on->map, &on->queries);
}

BENCHMARK(paths) {
    const char *path = bench_map(run);
    for (size_t i = 0; i <= (path == NULL ? MAP_MARSHES : 0); i++) {
        ls_error error;
        (void)LS_FAIL_MEMORY(&error);
        trial *on = calloc(1, sizeof *on);
        if (on == NULL) {
            bench_fail(run, "%s", error.text);
            return;
        }
        on->run = run;
        if (!(path == NULL ? make_up(on, i) : read_files(on, path, &error)) ||
            !measure(on, &error)) {
            bench_fail(run, "%s", error.text);
        }
        free(on->map.tiles);
        ls_buffer_free(&on->queries);
        free(on);
    }
}
