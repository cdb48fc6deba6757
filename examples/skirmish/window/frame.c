#include "window.h"

bool frame_begin(skirmish_window *window) {
    int width;
    int height;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    window->camera.screen = (SDL_FPoint){(float)width, (float)height};
    SDL_SetRenderDrawColor(window->renderer, 6, 8, 12, 255);
    SDL_RenderClear(window->renderer);
    if (window->greeted && window->scene.world != NULL) {
        if (!textures_update(&window->textures, window->renderer, &window->scene)) {
            return false;
        }
        field_draw(window);
        minimap_draw(window);
    }
    return true;
}
