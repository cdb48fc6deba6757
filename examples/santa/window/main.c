/* Santa Shooter in a window: keys and clicks in, frames out. */
#include "window.h"

#include <SDL2_gfxPrimitives.h>

#include <stdio.h>

enum {
    LATENCY_STEP_MS = 50,
    SHORTEST_FRAME_MS = 7 /* for a display that does not make us wait */
};

static void press_key(santa_switches *switches, SDL_Keycode key) {
    if (key >= SDLK_1 && key < SDLK_1 + TECHNIQUES) {
        santa_technique technique = (santa_technique)(key - SDLK_1);
        switches->uses[technique] = !switches->uses[technique];
        fprintf(stderr, "%s: %s\n", TECHNIQUE_NAMES[technique],
                switches->uses[technique] ? "on" : "off");
    } else if (key == SDLK_1 + TECHNIQUES) {
        switches->lossy = !switches->lossy;
    } else if (key == SDLK_EQUALS || key == SDLK_PLUS || key == SDLK_KP_PLUS) {
        switches->latency_ms = SDL_min(switches->latency_ms + LATENCY_STEP_MS, MOST_LATENCY_MS);
    } else if (key == SDLK_MINUS || key == SDLK_KP_MINUS) {
        switches->latency_ms = SDL_max(switches->latency_ms - LATENCY_STEP_MS, 0);
    }
}

/* False when it is time to quit. A lone player may use either pair of keys and either button. */
static bool read_input(santa_input *input, santa_switches *switches, bool shared) {
    *input = (santa_input){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool is_key = event.type == SDL_KEYDOWN && !event.key.repeat;
        if (event.type == SDL_QUIT || (is_key && event.key.keysym.sym == SDLK_ESCAPE)) {
            return false;
        }
        if (is_key) {
            press_key(switches, event.key.keysym.sym);
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            input->throws[shared && event.button.button == SDL_BUTTON_RIGHT] = true;
            input->aim =
                (ls_vec2){ls_fix_from_int(event.button.x), ls_fix_from_int(event.button.y)};
        }
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    int letters = held[SDL_SCANCODE_S] - held[SDL_SCANCODE_W];
    int arrows = held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP];
    input->moves[0].way = (int8_t)(shared || letters != 0 ? letters : arrows);
    input->moves[1].way = (int8_t)arrows;
    return true;
}

/* The terminal gets the start and each change of score. */
static void tell_score(const santa_scene *scene, char *told, size_t capacity) {
    char line[64];
    SDL_snprintf(line, sizeof line, "Score %u:%u", scene->santas[0].score.points,
                 scene->santas[1].score.points);
    if (scene->santas[0].after.present && SDL_strcmp(line, told) != 0) {
        SDL_strlcpy(told, line, capacity);
        puts(line);
        fflush(stdout);
    }
}

static int play(const santa_options *options, SDL_Renderer *renderer) {
    bool alone = options->mode == MODE_ALONE;
    const santa_driver *driver = options->mode == MODE_VIEW ? &CLIENT_DRIVER : &PEER_DRIVER;
    driver = alone ? &ALONE_DRIVER : driver;
    ls_error error = {.text = "Out of memory."};
    void *own = driver->open(options, &error);
    if (own == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    santa_switches switches = {.uses = {true, true, true, true, true},
                               .latency_ms = (int32_t)options->latency_ms};
    santa_scene scene = {.player = LS_NO_PLAYER, .seen = SANTA_NOW};
    santa_picture picture = {0};
    char told[64] = "";
    for (santa_input input; read_input(&input, &switches, alone && !options->bot);) {
        Uint64 began = SDL_GetTicks64();
        if (!scene.failed) {
            driver->update(own, &input, &switches, &scene);
            if (scene.failed) {
                fprintf(stderr, "%s\n", scene.banner);
            }
        }
        picture_update(&picture, &scene, &switches);
        tell_score(&scene, told, sizeof told);
        art_draw(renderer, &picture, &scene, &switches, !alone);
        SDL_RenderPresent(renderer);
        Uint64 spent = SDL_GetTicks64() - began;
        SDL_Delay(spent < SHORTEST_FRAME_MS ? (Uint32)(SHORTEST_FRAME_MS - spent) : 0);
    }
    driver->close(own);
    gfxPrimitivesSetFont(NULL, 0, 0); /* frees the letters */
    return scene.failed;
}

/* Unless asked for one, SDL must not fall back on a driver that shows nothing. */
static SDL_Renderer *open_window(void) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return NULL;
    }
    if (SDL_getenv("SDL_VIDEODRIVER") == NULL &&
        SDL_strstr("offscreen dummy", SDL_GetCurrentVideoDriver()) != NULL) {
        SDL_SetError("there is no display");
        return NULL;
    }
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_Window *window = SDL_CreateWindow("Santa Shooter", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, SANTA_WIDTH, SANTA_HEIGHT, 0);
    return window != NULL ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
}

int main(int argc, char **argv) {
    santa_options options;
    int status = options_parse(&options, argc, argv);
    if (status >= 0) {
        return status;
    }
    SDL_Renderer *renderer = NULL;
    if (options.mode == MODE_SERVE) {
        status = serve(&options);
    } else if ((renderer = open_window()) != NULL) {
        status = play(&options, renderer);
        SDL_DestroyRenderer(renderer);
    } else {
        fprintf(stderr, "Cannot open a window: %s.\n", SDL_GetError());
        status = 1;
    }
    SDL_Quit();
    return status;
}
