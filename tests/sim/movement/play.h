/* Playing scenes inside a cmocka test. */
#ifndef TESTS_SIM_MOVEMENT_PLAY_H
#define TESTS_SIM_MOVEMENT_PLAY_H

#include "sim/movement/scenes.h"
#include "support/test.h"

/* Fails the test, and names the scene, its seed and the turn. */
#define expect(field, condition)                                                                   \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s, seed %d, turn %d: not %s", (field)->plot->name, (int)(field)->seed,      \
                     (int)(field)->turn, #condition);                                              \
        }                                                                                          \
    } while (0)

void open_scene(arena *field, const scene *plot, uint64_t seed);
void play(arena *field, int turns);
/* Plays one turn, in which the deed is done. */
void act(arena *field, void (*deed)(arena *field));
/* Plays until nobody waits or moves, which must take no more than `most` turns. */
void play_out(arena *field, int most);
/* Plays until a second passes in which not one bit of a position changes. Then no two bodies may
 * be nearer than 3/4 of the sum of their radii. */
void settle(arena *field, int most);

static inline bool all_are(const arena *field, squad units, ls_progress progress) {
    return arena_count(field, units, progress) == units.count;
}

static inline bool is_near(const arena *field, uint32_t slot, ls_vec2 point, ls_fix distance) {
    return ls_vec2_distance(arena_position(field, slot), point) <= distance;
}

bool all_are_near(const arena *field, squad units, ls_vec2 point, ls_fix distance);

void for_seeds(const scene *plot, uint64_t seeds, void (*check)(arena *field));

/* A test whose body gets a fresh `field` for each seed. */
#define SCENE_TEST(name, plot, seeds)                                                              \
    static void name##_in(arena *field);                                                           \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        for_seeds(&(plot), seeds, name##_in);                                                      \
    }                                                                                              \
    static void name##_in(arena *field)

#endif
