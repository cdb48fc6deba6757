/* A crowd on a small map, run a turn at a time. */
#ifndef TESTS_SIM_RTS_FIELD_H
#define TESTS_SIM_RTS_FIELD_H

#include "sim/rts/sandbox.h"

enum {
    WIDTH = 80,
    HEIGHT = 50,
    MOST = 2000
};

#define SPEED TILES(0.1)

typedef struct field {
    ls_fix spacing;
    int64_t rules_version;
    ls_timeline *timeline;
    ls_crowd *crowd;
    void (*act)(ls_world *world, ls_crowd *crowd);          /* in the next step only */
    void (*script)(ls_world *world, const struct field *f); /* in every step */
    const void *scene;                                      /* for the script */
    bool forgets_to_begin;
} field;

extern const ls_game FIELD_GAME; /* its context is a field */

/* Takes the spacing and the rules from `f`. */
void start_field(field *f);
void open_field(field *f, ls_fix spacing);
void close_field(field *f);
ls_units units_of(const field *f);
/* True if anyone moved, or means to. */
bool run_turn(field *f);
/* Acts, then runs until not one bit of a position changes. Returns the turns taken. */
int settle(field *f, void (*act)(ls_world *, ls_crowd *), int most_turns);

#endif
