/* A game that uses every kind of region, and shorthands for driving timelines. */
#ifndef TESTS_SIM_WORLD_HARNESS_H
#define TESTS_SIM_WORLD_HARNESS_H

#include "support/test.h"
#include "timeline/driver.h"

typedef struct unit {
    ls_vec2 position;
    int32_t hp;
    uint8_t ammo[3];
    bool alive;
} unit;

enum {
    FIRST_UNITS = 600,
    MOST_UNITS = 2000,
    MAP_CELLS = 40000
};

/* A command of one byte moves some units, changes their number and digs in the map. These do
 * more. */
enum {
    ARMY_END = 250,
    ARMY_FAIL = 251
};

extern const ls_region UNITS; /* of unit; the count varies */
extern const ls_region MAP;   /* of uint16_t; tracked */
extern const ls_game army_game;

void army_step(ls_world *world, const ls_turn *turn);

/* These fail the test unless all goes well. */
ls_timeline *start(const ls_game *game);
ls_timeline *start_with(ls_timeline_def def);
/* Runs a turn with one command of one byte, and leaves it unsettled. */
void command(ls_timeline *timeline, uint8_t value);
/* Runs up to a count, with commands that depend on the turn alone. */
void run_to(ls_timeline *timeline, int64_t turns);

ls_result try_command(ls_timeline *timeline, uint8_t value, ls_error *error);
/* The byte of a turn's command, or 0. */
uint8_t command_in(const ls_turn *turn);

/* A whole transfer. `bytes`, of all its messages, and `difference` may be NULL. */
ls_result transfer(ls_timeline *from, int64_t turns, ls_timeline *to, size_t *bytes,
                   ls_difference *difference);

/* Compares the checksums, and the live bytes of every region. */
void assert_same_world(const ls_timeline *a, const ls_timeline *b);

#define assert_result(call, expected) assert_string_equal(ls_result_name(call), #expected)

#endif
