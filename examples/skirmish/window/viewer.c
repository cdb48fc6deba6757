#include "viewer.h"

#include "seek_bar.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SHORTEST_FRAME_MS = 8, /* where presenting does not wait for the display */
    LEAP_MS = 10000,
    SLOWEST = 25,
    FASTEST = 6400
};

typedef struct {
    skirmish_window *window;
    ls_replay *replay;
    ls_error error;
    bool dragging;
    int64_t announced; /* the position last printed, or -1 while playing */
} viewer;

/* A failed move pauses the replay, and the rest of it can still be watched. */
static void note(viewer *view, ls_result result) {
    if (result < 0) {
        messages_add(&view->window->messages, view->error.text);
        view->window->state = result;
    }
}

static void change_speed(viewer *view, bool faster) {
    int32_t speed = ls_replay_status(view->replay).speed_percent;
    int32_t size = SDL_abs(speed);
    size = SDL_clamp(faster ? size * 2 : size / 2, SLOWEST, FASTEST);
    ls_replay_set_speed(view->replay, speed < 0 ? -size : size);
}

static void press_key(viewer *view, SDL_Keycode key) {
    ls_replay *replay = view->replay;
    ls_replay_info status = ls_replay_status(view->replay);
    switch (key) {
    case SDLK_SPACE:
        ls_replay_set_paused(replay, !status.paused);
        break;
    case SDLK_COMMA:
    case SDLK_PERIOD:
        ls_replay_set_paused(replay, true);
        note(view, ls_replay_step(replay, key == SDLK_COMMA ? -1 : 1, &view->error));
        break;
    case SDLK_j:
    case SDLK_l:
        note(view,
             ls_replay_seek_time(replay, status.time_ms + (key == SDLK_j ? -LEAP_MS : LEAP_MS),
                                 &view->error));
        break;
    case SDLK_HOME:
    case SDLK_END:
        note(view, ls_replay_seek(replay, key == SDLK_HOME ? 0 : INT64_MAX, &view->error));
        break;
    case SDLK_MINUS:
    case SDLK_EQUALS:
        change_speed(view, key == SDLK_EQUALS);
        break;
    case SDLK_r:
        ls_replay_set_speed(replay, -status.speed_percent);
        break;
    default:
        break;
    }
}

static void seek_to_pointer(viewer *view) {
    const skirmish_window *window = view->window;
    ls_replay_info status = ls_replay_status(view->replay);
    int64_t turns = seek_bar_turns_at(&window->camera, &status, window->pointer.x);
    note(view, ls_replay_seek(view->replay, turns, &view->error));
}

/* False once the window is closed. A drag seeks once a frame, however far the pointer went. */
static bool take_input(viewer *view) {
    skirmish_window *window = view->window;
    bool moved = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            return false;
        }
        bool for_camera = input_handle_camera(window, &event);
        if (event.type == SDL_KEYDOWN) {
            press_key(view, event.key.keysym.sym);
        } else if (event.type == SDL_MOUSEBUTTONDOWN && !for_camera) {
            moved = view->dragging = seek_bar_holds(&window->camera, window->pointer);
        } else if (event.type == SDL_MOUSEMOTION) {
            moved = view->dragging;
        } else if (event.type == SDL_MOUSEBUTTONUP && view->dragging) {
            seek_to_pointer(view);
            moved = view->dragging = false;
        }
    }
    if (moved) {
        seek_to_pointer(view);
    }
    return true;
}

static void play(viewer *view, Uint32 elapsed_ms) {
    ls_replay_info status = ls_replay_status(view->replay);
    if (!status.paused && !view->dragging) {
        ls_result result = ls_replay_update(view->replay, elapsed_ms * INT64_C(1000), &view->error);
        note(view, result);
        bool at_start = ls_replay_status(view->replay).turn == status.first_turn;
        if (status.speed_percent > 0 ? result == LS_FINISHED : at_start) {
            ls_replay_set_paused(view->replay, true);
        }
        status = ls_replay_status(view->replay);
    }
    if (!status.paused) {
        view->announced = -1;
    } else if (!view->dragging && view->announced != status.turn) {
        view->announced = status.turn;
        printf("Paused at turn %" PRId64 ", checksum %016" PRIx64 "\n", status.turn,
               status.checksum);
        fflush(stdout);
    }
}

static void show_chat(viewer *view) {
    for (ls_event event; ls_replay_poll_aside(view->replay, &event);) {
        char text[LS_TEXT_SIZE];
        int start = snprintf(text, sizeof text, "Player %d: ", (int)event.player);
        size_t size = SDL_min(event.size, sizeof text - 1 - (size_t)start);
        for (size_t i = 0; i < size; i++) {
            char letter = ((const char *)event.data)[i];
            text[(size_t)start + i] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
        }
        text[(size_t)start + size] = '\0';
        if (event.kind == LS_EVENT_MESSAGE) {
            messages_add(&view->window->messages, text);
        }
    }
}

static bool follow_world(viewer *view) {
    ls_replay_info status = ls_replay_status(view->replay);
    window_scene *scene = &view->window->scene;
    ls_timeline *timeline = ls_replay_timeline(view->replay);
    bool glides = !status.paused && !view->dragging && status.speed_percent > 0;
    if (!scene_update(scene, ls_timeline_world(timeline), -1,
                      glides ? ls_fix_to_float(status.fraction) : 1, false)) {
        SDL_OutOfMemory();
        return false;
    }
    for (ls_effect effect; ls_timeline_poll_effect(timeline, &effect);) {
        scene_add_effect(scene, &effect);
    }
    show_chat(view);
    return true;
}

static bool draw(viewer *view) {
    skirmish_window *window = view->window;
    if (!frame_begin(window)) {
        return false;
    }
    ls_replay_info status = ls_replay_status(view->replay);
    seek_bar_draw(window, &status);
    messages_draw(&window->messages, window->renderer,
                  (SDL_FPoint){10, window->camera.screen.y - 110}, false);
    SDL_RenderPresent(window->renderer);
    return true;
}

/* False on a failure that SDL_GetError names. */
static bool watch(viewer *view) {
    skirmish_window *window = view->window;
    if (!follow_world(view)) {
        return false;
    }
    window->greeted = true;
    window->camera.map_size = (float)window->scene.view.rules->map_size;
    camera_zoom(&window->camera, 0, window->pointer);
    camera_look_at(&window->camera,
                   (SDL_FPoint){window->camera.map_size / 2, window->camera.map_size * 0.55F});
    for (Uint32 before_ms = SDL_GetTicks(); take_input(view);) {
        Uint32 elapsed_ms = SDL_GetTicks() - before_ms;
        before_ms += elapsed_ms;
        input_pan_by_keys(window, (float)elapsed_ms / 1000);
        play(view, elapsed_ms);
        if (!follow_world(view) || !draw(view)) {
            return false;
        }
        Uint32 spent_ms = SDL_GetTicks() - before_ms;
        SDL_Delay(spent_ms < SHORTEST_FRAME_MS ? SHORTEST_FRAME_MS - spent_ms : 0);
    }
    return true;
}

int viewer_run(skirmish_window *window, const window_options *options) {
    viewer view = {.window = window, .announced = -1};
    view.replay = ls_replay_open(&(ls_replay_def){.game = &skirmish_game, .path = options->replay},
                                 &view.error);
    if (view.replay == NULL) {
        fprintf(stderr, "%s\n", view.error.text);
        return 1;
    }
    ls_replay_set_paused(view.replay, options->start_turn >= 0 || options->start_s >= 0);
    note(&view, options->start_s >= 0
                    ? ls_replay_seek_time(view.replay, options->start_s * 1000, &view.error)
                    : ls_replay_seek(view.replay, options->start_turn, &view.error));
    bool good = watch(&view);
    if (!good) {
        fprintf(stderr, "Cannot draw: %s\n", SDL_GetError());
    }
    ls_replay_close(view.replay);
    return good && window->state >= LS_OK ? 0 : 1;
}
