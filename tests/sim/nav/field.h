/* A world with terrain and paths, and random things to put in it and ask of it. */
#ifndef TESTS_SIM_NAV_FIELD_H
#define TESTS_SIM_NAV_FIELD_H

#include "paths/judge.h"
#include "sim/rts/sandbox.h"

#include <lockstep/paths.h>

enum {
    MOST_POINTS = 2048
};

typedef struct field field;
typedef void field_work(field *at);

struct field {
    int32_t width, height;
    ls_allocator allocator;
    ls_rng rng;
    ls_timeline *timeline;
    ls_world *world;
    ls_paths *paths;
    field_work *work; /* what the next turn does */
    void *context;
};

typedef struct found_path {
    ls_path_info path;
    ls_vec2 points[MOST_POINTS];
} found_path;

/* After the first two members have been set, and perhaps the next two. Close it even on failure. */
ls_result field_try_open(field *at);
void field_open(field *at, int32_t width, int32_t height, uint64_t seed);
void field_close(field *at);
/* Runs a turn that can be rolled back. */
ls_result field_try_turn(field *at, field_work *work);
void field_turn(field *at, field_work *work);

/* A test that is the body of a turn on an empty map. */
#define FIELD_TEST(name, width, height)                                                            \
    static void name##_body(field *at);                                                            \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        field at;                                                                                  \
        field_open(&at, width, height, 1);                                                         \
        field_turn(&at, name##_body);                                                              \
        field_close(&at);                                                                          \
    }                                                                                              \
    static void name##_body(field *at)

void build_wall(field *at, int32_t x, int32_t y, int32_t width, int32_t height);
/* Blocks, long thin walls with gaps, and specks. */
void scatter_walls(field *at);
/* Lakes and gates. */
void scatter_grounds(field *at);
/* Swamps, and perhaps dear ground with roads. */
void scatter_costs(field *at);
/* One small change of any of those kinds. */
void edit_at_random(field *at);

ls_mover random_mover(field *at);
/* Sometimes a little off the map, and often on a half tile, where bodies touch walls. */
ls_vec2 random_point(field *at);
/* To a point, a range or a footprint, and sometimes with something to avoid. */
ls_path_query random_query(field *at, ls_rect avoid[LS_MAX_AVOIDED]);

/* The tiles as the query's mover meets them. The caller frees them. */
tile_map map_for(const field *at, const ls_path_query *query);
/* Must succeed, and fit. Points past the count are zero. */
void find_path(field *at, const ls_path_query *query, found_path *found);

#endif
