#include "stage.h"

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    script_stage *stage = ls_world_context(world);
    return ls_script_start(stage->script, world, NULL);
}

static void step(ls_world *world, const ls_turn *turn) {
    (void)turn;
    script_stage *stage = ls_world_context(world);
    if (stage->direct != NULL) {
        stage->direct(stage, world);
    } else {
        stage->result = ls_script_tick(stage->script, world, stage->step);
    }
}

ls_timeline *script_stage_open(script_stage *stage, uint64_t seed, ls_error *error) {
    static const ls_game GAME = {.name = "script", .version = 1, .init = init, .step = step};
    ls_setup setup = {.seed = seed, .players = 1};
    ls_timeline_def def = {.game = &GAME, .setup = &setup, .context = stage, .history_turns = -1};
    return ls_timeline_create(&def, error);
}
