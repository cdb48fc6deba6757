#include "fog.h"

#include "skirmish/views.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    FRAME_MS = 15,
    SERVER_WAIT_MS = 50
};

static void write_log(void *context, ls_log_level level, const char *text) {
    (void)context, (void)level;
    fprintf(stderr, "%s\n", text);
}

int fog_serve(const window_options *options) {
    const ls_match_def *match = &options->def;
    ls_setup setup = {.seed = match->seed != 0 ? match->seed : SDL_GetPerformanceCounter(),
                      .players = match->players,
                      .max_players = match->max_players,
                      .turn_rate = match->turn_rate,
                      .settings = match->settings,
                      .settings_size = match->settings_size};
    ls_authority_def def = {.rules = &SKIRMISH_VIEW_RULES,
                            .game = &skirmish_game,
                            .setup = &setup,
                            .max_command_size = (size_t)LS_MAX_COMMAND_SIZE,
                            .logger.write = write_log,
                            .network = {.bind = match->bind,
                                        .port = match->port,
                                        .any_port = match->any_port,
                                        .passphrase = match->passphrase}};
    ls_error error;
    ls_authority *authority = ls_authority_open(&def, &error);
    if (authority == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    SDL_Init(SDL_INIT_EVENTS); /* turns an interrupt into a request to quit */
    fprintf(stderr, "Serving on port %d.\n", ls_authority_status(authority).port);
    ls_result result;
    do {
        result = ls_authority_update(authority, SERVER_WAIT_MS, &error);
    } while (result == LS_OK && !SDL_QuitRequested());
    fprintf(stderr, "%s\n", result < LS_OK ? error.text : "The host has stopped.");
    ls_authority_close(authority);
    SDL_Quit();
    return result < LS_OK;
}

typedef struct {
    ls_timeline *mirror;
    int64_t turns; /* of the view that it holds */
    ls_error error;
} stand_in;

static ls_result show_frame(skirmish_window *window, stand_in *own, int32_t player) {
    ls_view_frame frame = ls_viewer_frame(window->client);
    if (frame.after == NULL) {
        return LS_OK;
    }
    if (own->mirror == NULL) {
        size_t size;
        const void *greeting = ls_viewer_greeting(window->client, &size);
        own->mirror = skirmish_mirror_create(greeting, size, &own->error);
    }
    int64_t turns = ls_view_turns(frame.after);
    if (own->mirror == NULL ||
        (turns != own->turns &&
         skirmish_mirror_show(own->mirror, frame.after, &own->error) != LS_OK)) {
        return own->error.code;
    }
    own->turns = turns;
    ls_fix fraction = ls_fix_saturate(frame.instant - (turns - 1) * LS_FIX_ONE);
    window->scene.turns_missed = turns - ls_timeline_turns(own->mirror);
    if (!scene_update(&window->scene, ls_timeline_world(own->mirror), player,
                      ls_fix_to_float(ls_fix_clamp(fraction, 0, LS_FIX_ONE)), false)) {
        own->error = (ls_error){.code = LS_ERROR_MEMORY, .text = "Out of memory."};
        return LS_ERROR_MEMORY;
    }
    frame_greet(window);
    return LS_OK;
}

static void update_client(skirmish_window *window, stand_in *own) {
    window->state = ls_viewer_update(window->client, 0, &own->error);
    ls_viewer_info status = ls_viewer_status(window->client);
    ls_result shown = window->state >= LS_OK ? show_frame(window, own, status.player) : LS_OK;
    window->state = shown != LS_OK ? shown : window->state;
    if (window->state < LS_OK) {
        messages_add(&window->messages, own->error.text);
    } else if (window->state == LS_FINISHED) {
        printf("%s at turn %" PRId64 "\n", hud_outcome(window), status.turn);
        fflush(stdout);
    }
}

/* Until the window is closed. False on a failure that SDL_GetError names. */
static bool run_client(skirmish_window *window, stand_in *own) {
    for (Uint32 began = SDL_GetTicks();;) {
        if (window->state == LS_OK) {
            update_client(window, own);
        }
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) {
                return true;
            }
            if (window->greeted && window->scene.world != NULL) {
                input_handle(window, &event);
            }
        }
        if (!frame_begin(window)) {
            return false;
        }
        hud_draw_for_client(window, own->error.text);
        SDL_RenderPresent(window->renderer);
        Uint32 spent = SDL_GetTicks() - began;
        SDL_Delay(spent < FRAME_MS ? FRAME_MS - spent : 0);
        spent = SDL_GetTicks() - began;
        began += spent;
        input_pan_by_keys(window, (float)spent / 1000);
    }
}

int fog_play(skirmish_window *window, const window_options *options) {
    ls_viewer_def def = {
        .rules = &SKIRMISH_VIEW_RULES,
        .name = options->def.name,
        .identity_path = options->def.identity_path,
        .network = {.bind = options->def.bind, .passphrase = options->def.passphrase}};
    stand_in own = {.turns = -1};
    window->client = ls_viewer_open(&def, options->address, &own.error);
    bool good = window->client != NULL && run_client(window, &own);
    if (!good) {
        fprintf(stderr, "%s\n", window->client == NULL ? own.error.text : SDL_GetError());
    }
    ls_viewer_close(window->client);
    ls_timeline_destroy(own.mirror);
    return !good || window->state < LS_OK;
}
