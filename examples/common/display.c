#include "display.h"

#include <stdbool.h>
#include <stdio.h>

/* With no display SDL falls back on a driver that shows nothing, and the game would play unseen.
 * Such a driver is accepted only when it was asked for. */
static bool start_video(void) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    bool invisible = SDL_strcmp(driver, "offscreen") == 0 || SDL_strcmp(driver, "dummy") == 0;
    if (invisible && SDL_getenv("SDL_VIDEODRIVER") == NULL) {
        SDL_SetError("there is no display");
        return false;
    }
    return true;
}

example_display example_display_open(const char *title, int width, int height, Uint32 flags) {
    example_display display = {0};
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (start_video()) {
        display.window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          width, height, flags);
    }
    if (display.window != NULL) {
        display.renderer = SDL_CreateRenderer(display.window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (display.renderer == NULL) {
        fprintf(stderr, "Cannot open a window: %s.\n", SDL_GetError());
        SDL_Quit();
        return (example_display){0};
    }
    return display;
}

void example_display_close(example_display display) {
    SDL_DestroyRenderer(display.renderer);
    SDL_DestroyWindow(display.window);
    SDL_Quit();
}
