/* Two Santas at one keyboard: a timeline, and no network. */
#include "window.h"

enum {
    LONGEST_CATCHING_UP = 15
};

typedef struct {
    ls_timeline *timeline;
    Uint64 began;
    int64_t skipped;
    bool against_bot;
    ls_rng rng;
    santa_throw throws[2];
    bool throwing[2];
} table;

static void *open_table(const santa_options *options, ls_error *error) {
    ls_setup setup = {.players = 2, .turn_rate = SANTA_TURN_RATE};
    table *own = SDL_calloc(1, sizeof *own);
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &santa_game, .setup = &setup}, error);
    if (own == NULL || timeline == NULL) {
        ls_timeline_destroy(timeline);
        SDL_free(own);
        return NULL;
    }
    const ls_event joins[] = {{.kind = LS_EVENT_JOIN}, {.kind = LS_EVENT_JOIN, .player = 1}};
    ls_timeline_advance(timeline, joins, 2, NULL);
    *own = (table){.timeline = timeline, .began = SDL_GetTicks64(), .against_bot = options->bot};
    ls_rng_seed(&own->rng, SDL_GetPerformanceCounter());
    return own;
}

static ls_event command_of(int32_t player, const void *data, size_t size) {
    return (ls_event){.kind = LS_EVENT_MESSAGE, .player = player, .data = data, .size = size};
}

static void run_turn(table *own, const santa_input *input) {
    ls_event events[4];
    size_t count = 0;
    for (int32_t player = 0; player < (own->against_bot ? 1 : 2); player++) {
        events[count++] = command_of(player, &input->moves[player], sizeof(santa_move));
        if (own->throwing[player]) {
            events[count++] = command_of(player, &own->throws[player], sizeof(santa_throw));
            own->throwing[player] = false;
        }
    }
    santa_throw thought;
    if (own->against_bot) {
        size_t size =
            santa_bot(ls_timeline_world(own->timeline), 1, &own->rng, &thought, sizeof thought);
        events[count++] = command_of(1, &thought, size);
    }
    ls_timeline_advance(own->timeline, events, count, NULL);
}

static void update_table(void *context, const santa_input *input, const santa_switches *switches,
                         santa_scene *scene) {
    (void)switches;
    table *own = context;
    for (int player = 0; player < 2; player++) {
        if (input->throws[player]) {
            own->throws[player] = (santa_throw){input->aim, SANTA_NOW};
            own->throwing[player] = true;
        }
    }
    ls_instant clock =
        (int64_t)(SDL_GetTicks64() - own->began) * SANTA_TURN_RATE * LS_FIX_ONE / 1000;
    int64_t due = clock / LS_FIX_ONE + 1 - own->skipped - ls_timeline_turns(own->timeline);
    own->skipped += SDL_max(due - LONGEST_CATCHING_UP, 0);
    for (due = SDL_min(due, LONGEST_CATCHING_UP); due > 0; due--) {
        run_turn(own, input);
    }
    int64_t turns = ls_timeline_turns(own->timeline);
    scene_take_worlds(scene, ls_timeline_world_at(own->timeline, turns - 1),
                      ls_timeline_world(own->timeline),
                      ls_instant_to_draw(turns, (ls_fix)(clock % LS_FIX_ONE)));
    SDL_strlcpy(scene->figures,
                own->against_bot
                    ? "W/S: move.  Click: throw."
                    : "Left Santa: W/S, left click.  Right Santa: arrows, right click.",
                sizeof scene->figures);
}

static void close_table(void *context) {
    ls_timeline_destroy(((table *)context)->timeline);
    SDL_free(context);
}

const santa_driver ALONE_DRIVER = {open_table, update_table, close_table};
