#include "duel.h"

#include "enemy.mn.h"

#include <lockstep/script.h>

enum {
    STAGE_LEVEL,
    FIGHT_LEVEL,
    CHECKPOINT_LEVELS
};

/* Holds the longest attack, and stays behind the rewind while that is shown. */
#define PAST_TURNS (3 * DUEL_TURN_RATE)
#define HERO_SPEED (LS_FIX_ONE / 14)
#define CLOSEST LS_FIX_ONE
#define WALL (LS_FIX_ONE / 2)

static const ls_field scene_fields[] = {
    LS_FIELD(duel_scene, hero_x, LS_TYPE_FIX),      LS_FIELD(duel_scene, jump_left, LS_TYPE_I32),
    LS_FIELD(duel_scene, thrust_left, LS_TYPE_I32), LS_FIELD(duel_scene, ducking, LS_TYPE_I32),
    LS_FIELD(duel_scene, foe_x, LS_TYPE_FIX),       LS_FIELD(duel_scene, stance, LS_TYPE_I32),
    LS_FIELD(duel_scene, attack, LS_TYPE_I32),      LS_FIELD(duel_scene, stance_turns, LS_TYPE_I32),
    LS_FIELD(duel_scene, foes_slain, LS_TYPE_I32),  {0},
};
static const ls_field progress_fields[] = {
    LS_FIELD(duel_progress, deaths, LS_TYPE_I32),
    LS_FIELD(duel_progress, all_deaths, LS_TYPE_I32),
    LS_FIELD(duel_progress, rewind_left, LS_TYPE_I32),
    {0},
};
static const ls_field key_fields[] = {LS_VALUE_FIELD(LS_TYPE_U8), {0}};

const ls_region DUEL_SCENE = {
    .name = "scene", .item_size = sizeof(duel_scene), .fields = scene_fields};
const ls_region DUEL_PROGRESS = {.name = "progress",
                                 .item_size = sizeof(duel_progress),
                                 .fields = progress_fields,
                                 .survives_rewind = true};
/* Fingers do not go back in time. */
const ls_region DUEL_KEYS = {
    .name = "keys", .item_size = 1, .fields = key_fields, .survives_rewind = true};

/* Wraps, so that a counter spoiled by a desync is no undefined behaviour. */
static void count_up(int32_t *counter) {
    *counter = *counter == INT32_MAX ? 0 : *counter + 1;
}

static duel_scene *scene_of(ls_world *world) {
    return ls_world_edit(world, &DUEL_SCENE);
}

static ls_fix distance_in(const duel_scene *scene) {
    return ls_fix_sub(scene->foe_x, scene->hero_x);
}

static void native_distance(ls_script_call *call) {
    *call->result = distance_in(scene_of(call->world));
}

static void native_foes_slain(ls_script_call *call) {
    *call->result = scene_of(call->world)->foes_slain;
}

static void native_walk(ls_script_call *call) {
    duel_scene *scene = scene_of(call->world);
    scene->foe_x = ls_fix_sub(scene->foe_x, call->arguments[0]);
}

static void take_stance(duel_scene *scene, int32_t stance) {
    scene->stance = stance;
    scene->stance_turns = 0;
}

static void native_take_stance(ls_script_call *call) {
    take_stance(scene_of(call->world), call->arguments[0]);
}

static void native_begin_attack(ls_script_call *call) {
    duel_scene *scene = scene_of(call->world);
    ls_world_mark(call->world, "attack");
    take_stance(scene, DUEL_WINDING_UP);
    scene->attack = call->arguments[0];
}

static ls_result create(void *shared, const ls_setup *setup, void **context, ls_error *error) {
    (void)shared, (void)setup;
    static const ls_script_native natives[] = {
        {"distance", "float()", native_distance, NULL},
        {"foesSlain", "int()", native_foes_slain, NULL},
        {"walk", "void(float)", native_walk, NULL},
        {"beginAttack", "void(int)", native_begin_attack, NULL},
        {"takeStance", "void(int)", native_take_stance, NULL},
        {0},
    };
    *context = ls_script_create_from_source(
        &(ls_script_def){.natives = natives, .require_natives = true},
        &(ls_script_source){.path = "enemy.mn", .text = enemy_mn, .size = sizeof enemy_mn}, error);
    return *context == NULL ? error->code : LS_OK;
}

static void destroy(void *context) {
    ls_script_destroy(context);
}

static void begin_fight(ls_world *world) {
    const ls_script *script = ls_world_context(world);
    duel_scene *scene = scene_of(world);
    *scene = (duel_scene){
        .hero_x = DUEL_ARENA / 4, .foe_x = DUEL_ARENA / 4 * 3, .foes_slain = scene->foes_slain};
    ls_script_restart(script, world, ls_script_find(script, "Foe"));
    if (scene->foes_slain % DUEL_FOES_PER_STAGE == 0) {
        ls_world_checkpoint(world, STAGE_LEVEL, "stage");
    }
    ls_world_checkpoint(world, FIGHT_LEVEL, "fight");
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    ls_past_def past = {.turns = PAST_TURNS, .checkpoint_levels = CHECKPOINT_LEVELS};
    /* A failure of any of these fails the world's creation, whatever this returns. */
    ls_world_add(world, &DUEL_SCENE, 1);
    ls_world_add(world, &DUEL_PROGRESS, 1);
    ls_world_add(world, &DUEL_KEYS, (size_t)setup->max_players);
    ls_result result = ls_script_start(ls_world_context(world), world, NULL);
    result = result == LS_OK ? ls_world_keep_past(world, &past) : result;
    if (result == LS_OK && scene_of(world) != NULL) {
        begin_fight(world);
    }
    return result;
}

/* Returns the keys that anyone holds. */
static unsigned take_keys(ls_world *world, const ls_turn *turn) {
    uint8_t *keys = ls_world_edit(world, &DUEL_KEYS);
    size_t seats = ls_world_count(world, &DUEL_KEYS);
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        if (event->player < 0 || (size_t)event->player >= seats) {
            continue;
        }
        if (event->kind == LS_EVENT_MESSAGE && event->size == 1) {
            keys[event->player] = *(const uint8_t *)event->data;
        } else if (event->kind == LS_EVENT_LEAVE) {
            keys[event->player] = 0;
        }
    }
    unsigned held = 0;
    for (size_t i = 0; i < seats; i++) {
        held |= keys[i];
    }
    return held;
}

static void move_hero(duel_scene *scene, unsigned keys) {
    scene->jump_left -= scene->jump_left > 0 ? 1 : 0;
    scene->thrust_left -= scene->thrust_left > 0 ? 1 : 0;
    bool free = scene->jump_left <= 0 && scene->thrust_left <= 0;
    scene->ducking = free && (keys & DUEL_DUCK) != 0;
    if (scene->ducking) {
        return;
    }
    if (free && (keys & DUEL_JUMP) != 0) {
        scene->jump_left = DUEL_JUMP_TURNS;
    } else if (free && (keys & DUEL_THRUST) != 0) {
        scene->thrust_left = DUEL_THRUST_TURNS;
    }
    int direction = ((keys & DUEL_RIGHT) != 0) - ((keys & DUEL_LEFT) != 0);
    /* Backing off is too slow to escape a blade. */
    ls_fix stride = direction > 0 ? HERO_SPEED : direction * HERO_SPEED / 4;
    scene->hero_x =
        ls_fix_min(ls_fix_add(scene->hero_x, stride), ls_fix_sub(scene->foe_x, CLOSEST));
    scene->hero_x = ls_fix_max(scene->hero_x, WALL);
}

static bool is_hero_hit(const duel_scene *scene) {
    bool dodged = scene->attack == DUEL_HIGH ? scene->ducking != 0 : scene->jump_left > 0;
    return scene->stance == DUEL_STRIKING && distance_in(scene) <= DUEL_FOE_REACH && !dodged;
}

static void die(ls_world *world, duel_progress *progress) {
    count_up(&progress->deaths);
    count_up(&progress->all_deaths);
    progress->rewind_left = DUEL_REWIND_TURNS;
    ls_world_emit(world, DUEL_HERO_FELL, NULL, 0);
    if (progress->deaths > DUEL_DEATHS_IN_FIGHT) {
        progress->deaths = 0;
        ls_world_rewind_to_checkpoint(world, "stage");
        /* Returning to the stage dropped the deeper checkpoint. */
        ls_world_checkpoint(world, FIGHT_LEVEL, "fight");
    } else if (progress->deaths == DUEL_DEATHS_IN_FIGHT ||
               ls_world_rewind_to_mark(world, "attack") != LS_OK) {
        ls_world_rewind_to_checkpoint(world, "fight");
    }
}

static void land_thrust(ls_world *world, duel_scene *scene, duel_progress *progress) {
    if (scene->stance != DUEL_OPEN) {
        ls_world_emit(world, DUEL_PARRIED, NULL, 0);
        return;
    }
    ls_world_emit(world, DUEL_FOE_FELL, NULL, 0);
    progress->deaths = 0;
    count_up(&scene->foes_slain);
    if (scene->foes_slain == DUEL_STAGES * DUEL_FOES_PER_STAGE) {
        ls_world_end(world, progress->all_deaths);
    } else {
        begin_fight(world);
    }
}

static void step(ls_world *world, const ls_turn *turn) {
    duel_scene *scene = scene_of(world);
    duel_progress *progress = ls_world_edit(world, &DUEL_PROGRESS);
    unsigned keys = take_keys(world, turn);
    if (progress->rewind_left > 0) {
        progress->rewind_left--;
        return;
    }
    /* The foe goes first, so that this turn's keys cannot change an attack that is repeated. */
    count_up(&scene->stance_turns);
    ls_script_tick(ls_world_context(world), world, LS_SCRIPT_SECOND / DUEL_TURN_RATE);
    move_hero(scene, keys);
    if (is_hero_hit(scene)) {
        die(world, progress);
    } else if (scene->thrust_left == DUEL_THRUST_TURNS * 2 / 3 &&
               distance_in(scene) <= DUEL_HERO_REACH) {
        land_thrust(world, scene, progress);
    }
}

const ls_game duel_game = {.name = "duel",
                           .version = 1,
                           .create = create,
                           .destroy = destroy,
                           .init = init,
                           .step = step,
                           .bot = duel_bot};
