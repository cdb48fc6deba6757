#include "sim/rts/sandbox.h"

typedef struct {
    void (*body)(ls_world *world);
} sandbox;

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ((const sandbox *)ls_world_context(world))->body(world);
    return LS_OK;
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)world, (void)turn;
}

static bool creates(void (*body)(ls_world *world), ls_error *error) {
    const ls_game game = {.name = "sandbox", .init = init, .step = step};
    sandbox box = {body};
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &game, .context = &box}, error);
    bool created = timeline != NULL;
    ls_timeline_destroy(timeline);
    return created;
}

void in_a_world(void (*body)(ls_world *world)) {
    ls_error error;
    if (!creates(body, &error)) {
        fail_msg("%s", error.text);
    }
}

void assert_refused(void (*body)(ls_world *world), const char *cause) {
    ls_error error;
    assert_false(creates(body, &error));
    assert_contains(error.text, cause);
}
