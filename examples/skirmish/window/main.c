/* Skirmish in a window: opens it, and runs the loop of network, input and drawing. */
#include "browser.h"
#include "fog.h"
#include "options.h"
#include "viewer.h"
#include "window.h"

#include "common/display.h"

#include <SDL2_gfxPrimitives.h>

#include <inttypes.h>
#include <stdio.h>

enum {
    WIDTH = 1280,
    HEIGHT = 800,
    FIRST_ZOOM = 26,
    NOTICED_WAIT_MS = 300
};

typedef struct {
    ls_rng rng;
    int64_t turn;
} autopilot;

static void play_as_bot(skirmish_window *window, autopilot *bot) {
    const window_scene *scene = &window->scene;
    if (scene->world != NULL && scene->turn != bot->turn) {
        uint8_t command[65536];
        size_t size =
            skirmish_game.bot(scene->world, scene->player, &bot->rng, command, sizeof command);
        bot->turn = scene->turn;
        if (size > 0) {
            ls_match_send(window->match, command,
                          size); /* if it is refused, the bot will try again */
        }
    }
}

/* Most waits last less than a frame, and a banner for each would only flicker. */
static void watch_waiting(skirmish_window *window, const ls_status *status) {
    if (status->turn != window->scene.turn || status->phase == LS_PHASE_LOBBY) {
        window->advanced_ms = SDL_GetTicks();
    }
    bool noticed = SDL_GetTicks() - window->advanced_ms >= NOTICED_WAIT_MS;
    int32_t awaited = noticed ? status->waiting_for + 1 : 0;
    if (awaited != 0 && awaited != window->awaited) {
        ls_player player = ls_match_player(window->match, status->waiting_for);
        fprintf(stderr, "Waiting for %s.\n", player.name);
    }
    window->awaited = awaited;
}

static bool is_in_lobby(const skirmish_window *window) {
    return ls_match_status(window->match).phase == LS_PHASE_LOBBY;
}

static void take_notices(skirmish_window *window) {
    for (ls_notice notice; ls_match_poll(window->match, &notice);) {
        if (notice.kind == LS_NOTICE_CHAT) {
            chat_receive(window, &notice);
        } else if (notice.kind == LS_NOTICE_LOBBY) {
            fprintf(stderr, "%s\n", notice.text); /* the screen shows the seats themselves */
        } else if (notice.kind != LS_NOTICE_PROGRESS && notice.text[0] != '\0') {
            messages_add(&window->messages, notice.text);
        }
    }
}

/* Also after the end, since others may still need our last turns. False if there is no memory. */
static bool update_match(skirmish_window *window, int32_t wait_ms) {
    ls_result before = window->state;
    window->state = ls_match_update(window->match, wait_ms);
    take_notices(window);
    ls_status status = ls_match_status(window->match);
    watch_waiting(window, &status);
    if (status.phase == LS_PHASE_LOBBY) {
        return true;
    }
    float fraction = status.phase == LS_PHASE_PLAYING ? ls_fix_to_float(status.fraction) : 1;
    if (!scene_update(&window->scene, ls_match_world(window->match), status.player, fraction,
                      window->state == LS_FINISHED)) {
        SDL_OutOfMemory();
        return false;
    }
    for (ls_effect effect; ls_match_poll_effect(window->match, &effect);) {
        scene_add_effect(&window->scene, &effect);
    }
    frame_greet(window);
    if (window->state == LS_FINISHED && before == LS_OK) {
        printf("%s at turn %" PRId64 ", checksum %016" PRIx64 "\n", hud_outcome(window),
               status.agreed_turn, status.checksum);
        fflush(stdout);
    }
    return true;
}

static bool draw_frame(skirmish_window *window) {
    if (!frame_begin(window)) {
        return false;
    }
    (is_in_lobby(window) ? lobby_draw : hud_draw)(window);
    ls_match_pump(window->match); /* a huge army can make a frame long */
    SDL_RenderPresent(window->renderer);
    return true;
}

/* A player who came from the list, and got into no match, goes back to it. */
static bool was_turned_away(const skirmish_window *window, const window_options *options) {
    return options->browses && window->state < LS_OK && window->scene.world == NULL;
}

/* Until the window is closed. False on a failure that SDL_GetError names. */
static bool run_loop(skirmish_window *window, const window_options *options) {
    SDL_DisplayMode mode;
    bool rate_known = SDL_GetCurrentDisplayMode(0, &mode) == 0 && mode.refresh_rate > 0;
    int32_t frame_ms = 1000 / (rate_known ? mode.refresh_rate : 60);
    autopilot bot = {.turn = -1};
    ls_rng_seed(&bot.rng, SDL_GetPerformanceCounter());
    for (Uint32 drawn_ms = SDL_GetTicks();;) {
        int32_t waited = (int32_t)(SDL_GetTicks() - drawn_ms);
        if (!update_match(window, SDL_max(frame_ms - waited, 0))) {
            return false;
        }
        if (was_turned_away(window, options)) {
            return true;
        }
        if (options->bot && window->state == LS_OK) {
            play_as_bot(window, &bot);
        }
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) {
                return true;
            }
            if (chat_handle(window, &event)) {
                continue;
            }
            if (is_in_lobby(window)) {
                lobby_handle(window, &event);
            } else if (window->greeted && window->scene.world != NULL) {
                input_handle(window, &event);
            }
        }
        waited = (int32_t)(SDL_GetTicks() - drawn_ms);
        if (waited >= frame_ms) {
            drawn_ms += (Uint32)waited;
            input_pan_by_keys(window, (float)waited / 1000);
            if (!draw_frame(window)) {
                return false;
            }
        }
    }
}

static int play(skirmish_window *window, const window_options *options) {
    ls_error error;
    window->match = options->address != NULL
                        ? ls_match_join(&options->def, options->address, &error)
                        : ls_match_host(&options->def, &error);
    if (window->match == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    if (options->address == NULL && !options->alone) {
        fprintf(stderr, "Hosting on port %d.\n", ls_match_status(window->match).port);
    }
    bool good = run_loop(window, options);
    if (!good) {
        fprintf(stderr, "Cannot draw: %s\n", SDL_GetError());
    }
    ls_match_close(window->match);
    return good && window->state >= LS_OK ? 0 : 1;
}

static int browse(skirmish_window *window, const window_options *options) {
    for (;;) {
        browser_choice choice = browser_run(window);
        if (choice.outcome == BROWSER_CLOSED || choice.outcome == BROWSER_FAILED) {
            return choice.outcome == BROWSER_FAILED;
        }
        window_options chosen = *options;
        chosen.address = choice.outcome == BROWSER_JOINS ? choice.address : NULL;
        chosen.def.announce = choice.outcome == BROWSER_HOSTS;
        if (choice.outcome == BROWSER_JOINS) {
            chosen.def.passphrase =
                choice.passphrase.text[0] != '\0' ? choice.passphrase.text : NULL;
        }
        window->state = LS_OK;
        int status = play(window, &chosen);
        if (!was_turned_away(window, options)) {
            return status;
        }
    }
}

static int show(const window_options *options, SDL_Renderer *renderer) {
    skirmish_window window = {.renderer = renderer,
                              .camera = {.zoom = FIRST_ZOOM, .screen = {WIDTH, HEIGHT}}};
    int status = options->replay != NULL ? viewer_run(&window, options)
                 : options->views        ? fog_play(&window, options)
                                         : (options->browses ? browse : play)(&window, options);
    scene_free(&window.scene);
    textures_free(&window.textures);
    gfxPrimitivesSetFont(NULL, 0, 0); /* frees the letters */
    return status;
}

int main(int argc, char **argv) {
    window_options options;
    int status = options_parse(&options, argc, argv);
    if (status >= 0) {
        return status;
    }
    if (options.serves) {
        return fog_serve(&options);
    }
    example_display display = example_display_open("Skirmish", WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    if (display.renderer == NULL) {
        return 1;
    }
    SDL_SetWindowMinimumSize(display.window, 720, 400);
    status = show(&options, display.renderer);
    example_display_close(display);
    return status;
}
