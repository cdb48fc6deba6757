/* A world in which a scene plays out, and which watches for what must never happen. It needs no
 * test framework, so the platform matrix builds it too. */
#ifndef TESTS_SIM_MOVEMENT_ARENA_H
#define TESTS_SIM_MOVEMENT_ARENA_H

#include <lockstep/movement.h>
#include <lockstep/timeline.h>

/* Lengths in scenes are hundredths of a tile. */
#define CM(n) ((ls_fix)((int64_t)(n)*LS_FIX_ONE / 100))
#define SPOT(x, y) ((ls_vec2){CM(x), CM(y)})

enum {
    ARENA_SIZE = 64,
    ARENA_UNITS = 400
};

typedef struct arena arena;

typedef struct scene {
    const char *name;
    void (*set_up)(arena *field);    /* or NULL */
    void (*each_turn)(arena *field); /* or NULL; runs before the move */
    uint32_t capacity;               /* 0: ARENA_UNITS */
    int32_t size;                    /* 0: ARENA_SIZE */
} scene;

/* Units with consecutive slots. */
typedef struct squad {
    uint32_t first, count;
} squad;

struct arena {
    /* Given by the test. */
    const scene *plot;
    uint64_t seed;
    ls_movement_def def;
    ls_allocator allocator;

    ls_timeline *timeline;
    ls_world *world;
    ls_paths *paths;
    ls_movement *movement;
    int64_t turn;
    void (*deed)(arena *field); /* done once, in the next turn */
    squad squads[4];            /* as the scene likes */
};

/* Fills in the rest of the arena. Close it even on failure. */
ls_result arena_open(arena *field, ls_error *error);
void arena_close(arena *field);
/* Plays a turn. Returns what went wrong, or NULL: a body is in a wall, has jumped or gone through a
 * wall without being built over, or has sunk into one that does not make way. */
const char *arena_play(arena *field);

int32_t arena_between(arena *field, int32_t low, int32_t high);
void arena_wall(arena *field, int32_t x, int32_t y, int32_t width, int32_t height);
void arena_clear(arena *field, int32_t x, int32_t y, int32_t width, int32_t height);
uint32_t arena_spawn(arena *field, ls_vec2 at, ls_body body);
/* A loose block whose middle is at `centre`. The bodies take turns. */
squad arena_muster(arena *field, ls_vec2 centre, uint32_t count, const ls_body *bodies,
                   uint32_t body_count);
void arena_order(arena *field, squad units, ls_order order);
void arena_order_each(arena *field, squad units, ls_order order);

ls_vec2 arena_position(const arena *field, uint32_t slot);
ls_unit_id arena_id(const arena *field, uint32_t slot);
uint32_t arena_count(const arena *field, squad units, ls_progress progress);
/* The least distance between two bodies that collide, in hundredths of the sum of their radii. */
int32_t arena_closest(const arena *field);

static inline ls_order to_point(ls_vec2 point) {
    return (ls_order){.kind = LS_ORDER_POINT, .point = point};
}

#endif
