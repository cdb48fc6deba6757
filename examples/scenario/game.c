#include "scenario.h"

#include "natives.h"
#include "skirmish/battle.h"

#include "raiders.mn.h"

static const char SETTINGS[] = "computers=1";

static ls_script *script_of(const ls_world *world) {
    return ((const skirmish_instance *)ls_world_context(world))->scenario;
}

const ls_script *scenario_script(const ls_world *world) {
    return script_of(world);
}

static void direct(ls_world *world) {
    scenario_report_harm(script_of(world), world);
    ls_script_tick(script_of(world), world, LS_SCRIPT_SECOND / ls_world_setup(world)->turn_rate);
}

static ls_result create(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    ls_result result = skirmish_game.create(shared, setup, context, error);
    if (result == LS_OK) {
        ((skirmish_instance *)*context)->direct = direct;
    }
    return result;
}

static void destroy(void *context) {
    ls_script_destroy(((skirmish_instance *)context)->scenario);
    skirmish_game.destroy(context);
}

/* The script is compiled here, where a mistake in it can be given as the reason for failing. */
static ls_result init(ls_world *world, const ls_setup *setup) {
    if (setup->settings_size > 0) {
        return ls_world_fail(world, "The scenario has no settings.");
    }
    skirmish_instance *instance = ls_world_context(world);
    ls_script_def def = {.natives = scenario_natives, .require_natives = true};
    ls_script_source source = {.path = "raiders.mn", .text = raiders_mn, .size = sizeof raiders_mn};
    ls_error error;
    instance->scenario = ls_script_create_from_source(&def, &source, &error);
    if (instance->scenario == NULL) {
        return ls_world_fail(world, error.text);
    }
    ls_setup with_raiders = *setup;
    with_raiders.settings = SETTINGS;
    with_raiders.settings_size = sizeof SETTINGS - 1;
    ls_result result = skirmish_game.init(world, &with_raiders);
    if (result == LS_OK) {
        result = scenario_add_regions(world);
    }
    return result == LS_OK ? ls_script_start(instance->scenario, world, NULL) : result;
}

static void step(ls_world *world, const ls_turn *turn) {
    skirmish_game.step(world, turn);
}

const ls_game scenario_game = {.name = "scenario",
                               .version = 1,
                               .create = create,
                               .destroy = destroy,
                               .init = init,
                               .step = step,
                               .bot = skirmish_bot,
                               .describe = skirmish_describe};
