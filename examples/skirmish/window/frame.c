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
        card_tell_news(window);
        field_draw(window);
        minimap_draw(window);
    }
    return true;
}

void frame_greet(skirmish_window *window) {
    const window_scene *scene = &window->scene;
    if (scene->world == NULL || window->greeted_with_army ||
        (window->greeted && scene->player < 0) ||
        (scene->player >= 0 && scene->view.armies[scene->player].standing == ARMY_ABSENT)) {
        return;
    }
    window->greeted = true;
    window->greeted_with_army = scene->player >= 0;
    window->camera.map_size = (float)scene->view.rules->map_size;
    input_go_home(window);
    if (scene->player >= 0) {
        messages_add(&window->messages, "Your army is ready. Destroy the enemy's bases.");
    }
}
