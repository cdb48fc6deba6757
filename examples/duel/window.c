/* The duel for one player at a keyboard, on a bare timeline. */
#include "draw.h"

#include "common/arguments.h"
#include "common/display.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_TURNS_IN_A_FRAME = 5
};

static const char usage[] =
    "Usage: duel [--bot] [--seed N] [--turns N]\n"
    "Arrows move, up jumps a low cut, down ducks a high one, space thrusts.\n";

typedef struct session {
    ls_setup setup;
    bool bot;
    ls_timeline *timeline;
    ls_rng rng;
    uint8_t keys;
    duel_flash flash;
    ls_error error;
} session;

/* Returns -1 to go on, or else the status to exit with. */
static int read_arguments(session *s, int count, char **arguments) {
    int64_t seed = (int64_t)(SDL_GetPerformanceCounter() >> 1);
    const cli_option options[] = {
        {"--bot", .flag = &s->bot},
        {"--seed", .integer = &seed},
        {"--turns", .integer = &s->setup.turns},
        {0},
    };
    int status = cli_read_or_explain(usage, options, count, arguments);
    s->setup.seed = (uint64_t)seed;
    return status;
}

static uint8_t held_keys(void) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    return (uint8_t)(down[SDL_SCANCODE_LEFT] * DUEL_LEFT | down[SDL_SCANCODE_RIGHT] * DUEL_RIGHT |
                     down[SDL_SCANCODE_UP] * DUEL_JUMP | down[SDL_SCANCODE_DOWN] * DUEL_DUCK |
                     down[SDL_SCANCODE_SPACE] * DUEL_THRUST);
}

/* Held keys are an event only when they change. */
static ls_result run_turn(session *s) {
    uint8_t keys = s->bot ? s->keys : held_keys();
    if (s->bot && duel_bot(ls_timeline_world(s->timeline), 0, &s->rng, &keys, 1) == 0) {
        keys = s->keys;
    }
    ls_event event = {.kind = LS_EVENT_MESSAGE, .data = &keys, .size = 1};
    size_t count = keys == s->keys ? 0 : 1;
    s->keys = keys;
    s->flash.frames_left -= s->flash.frames_left > 0 ? 1 : 0;
    ls_result result = ls_timeline_advance(s->timeline, &event, count, &s->error);
    for (ls_effect effect; ls_timeline_poll_effect(s->timeline, &effect);) {
        s->flash = (duel_flash){effect.kind, DUEL_FLASH_FRAMES};
    }
    return result;
}

static bool wants_to_quit(void) {
    bool quit = false;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        quit = quit || event.type == SDL_QUIT ||
               (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE);
    }
    return quit;
}

static ls_result play(session *s, SDL_Renderer *renderer) {
    Uint64 period = SDL_GetPerformanceFrequency() / DUEL_TURN_RATE;
    Uint64 due = SDL_GetPerformanceCounter();
    ls_result result = LS_OK;
    while (result == LS_OK && !wants_to_quit()) {
        Uint64 now = SDL_GetPerformanceCounter();
        if (now < due) {
            SDL_Delay(1);
            continue;
        }
        /* After a long pause the game goes on from where it stood. */
        due = now - due > MOST_TURNS_IN_A_FRAME * period ? now : due;
        for (; due <= now && result == LS_OK; due += period) {
            result = run_turn(s);
        }
        SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
        SDL_RenderClear(renderer);
        duel_draw(renderer, ls_timeline_world(s->timeline), s->flash);
        SDL_RenderPresent(renderer);
    }
    return result;
}

static int play_in_window(session *s) {
    example_display display =
        example_display_open("Duel: arrows move, jump and duck; space thrusts at a pale foe",
                             DUEL_WIDTH, DUEL_HEIGHT, SDL_WINDOW_RESIZABLE);
    if (display.renderer == NULL) {
        return 1;
    }
    SDL_RenderSetLogicalSize(display.renderer, DUEL_WIDTH, DUEL_HEIGHT);
    ls_result result = play(s, display.renderer);
    example_display_close(display);
    if (result < 0) {
        fprintf(stderr, "duel: %s\n", s->error.text);
        return 1;
    }
    const ls_world *world = ls_timeline_world(s->timeline);
    const duel_scene *scene = ls_world_read(world, &DUEL_SCENE);
    const duel_progress *progress = ls_world_read(world, &DUEL_PROGRESS);
    printf("Foes slain: %d. Deaths: %d. Turns: %" PRId64 ".\n", scene->foes_slain,
           progress->all_deaths, ls_world_turns(world));
    return 0;
}

int main(int argc, char **argv) {
    session s = {.setup = {.players = 1, .turn_rate = DUEL_TURN_RATE}};
    int status = read_arguments(&s, argc - 1, argv + 1);
    if (status >= 0) {
        return status;
    }
    ls_rng_seed(&s.rng, s.setup.seed);
    s.timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &duel_game, .setup = &s.setup}, &s.error);
    if (s.timeline == NULL) {
        fprintf(stderr, "duel: %s\n", s.error.text);
        return 1;
    }
    status = play_in_window(&s);
    ls_timeline_destroy(s.timeline);
    return status;
}
