/* Worlds in which a test calls the kit directly. */
#ifndef TESTS_SIM_RTS_SANDBOX_H
#define TESTS_SIM_RTS_SANDBOX_H

#include "support/test.h"

#include <lockstep/rts.h>
#include <lockstep/timeline.h>

#define TILES(n) ((ls_fix)((n)*LS_FIX_ONE))
#define AT(x, y) ((ls_vec2){TILES(x), TILES(y)})

/* Runs `body` as a game's `init`, which must leave the world sound. */
void in_a_world(void (*body)(ls_world *world));
/* The same, for a body that must fail the world with a message containing `cause`. */
void assert_refused(void (*body)(ls_world *world), const char *cause);

/* A test that is the body of an `init`. */
#define WORLD_TEST(name)                                                                           \
    static void name##_body(ls_world *world);                                                      \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        in_a_world(name##_body);                                                                   \
    }                                                                                              \
    static void name##_body(ls_world *world)

#endif
