/* Mouse and keys, turned into a selection, a camera and commands. */
#include "window.h"

#include <lockstep/lobby.h>

#include <math.h>
#include <stdlib.h>

enum {
    CLICK_PIXELS = 5,
    SPEED_STEP = 25,
    PAN_PIXELS_PER_SECOND = 900
};

static void send_command(skirmish_window *window, const void *command, size_t size) {
    if (window->client == NULL) {
        hud_check(window, ls_match_send(window->match, command, size));
    } else if (ls_viewer_send(window->client, command, size) != LS_OK) {
        messages_add(&window->messages, "The order could not be sent.");
    }
}

static bool is_selected(void *scene, uint32_t slot) {
    return ((const window_scene *)scene)->units[slot].selected;
}

static void give_order(skirmish_window *window, skirmish_order order, SDL_FPoint goal) {
    window_scene *scene = &window->scene;
    bool anyone = false;
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        anyone |= is_selected(scene, slot);
    }
    size_t capacity = scene->view.table.slots / 4 + 64;
    void *command = anyone && window->state == LS_OK ? malloc(capacity) : NULL;
    if (command == NULL) {
        return;
    }
    ls_vec2 at = {ls_fix_from_double(goal.x), ls_fix_from_double(goal.y)};
    send_command(
        window, command,
        skirmish_write_order(scene->world, order, at, is_selected, scene, command, capacity));
    free(command);
    /* The order runs some turns from now, but the player is answered in this frame. */
    window->ordered_ms = SDL_GetTicks();
    if (order != ORDER_NONE) {
        scene_add_ring(scene, goal, order == ORDER_MOVE ? FRIENDLY : HOSTILE,
                       64 / window->camera.zoom);
    }
}

static void choose_kind(skirmish_window *window, int kind) {
    uint8_t command[8];
    if (window->scene.player >= 0 && window->state == LS_OK) {
        send_command(window, command,
                     skirmish_write_build((skirmish_kind)kind, command, sizeof command));
        window->chosen_kind = kind + 1;
    }
}

/* The nearest unit in sight that is drawn at this point, or LS_NO_UNIT_SLOT. */
static uint32_t unit_at(const skirmish_window *window, SDL_FPoint tile) {
    const window_scene *scene = &window->scene;
    uint32_t found = LS_NO_UNIT_SLOT;
    float least = fmaxf(0.4F, CLICK_PIXELS / window->camera.zoom);
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        SDL_FPoint at = scene_position(scene, slot);
        float distance = hypotf(at.x - tile.x, at.y - tile.y);
        distance -= scene->view.units[slot].kind == KIND_BASE ? 1.3F : 0;
        if (scene->units[slot].in_sight && distance < least) {
            least = distance;
            found = slot;
        }
    }
    return found;
}

/* A box, or a click on one unit; a double click takes all of its kind. Shift adds. */
static void finish_selecting(skirmish_window *window, int clicks) {
    window_scene *scene = &window->scene;
    SDL_FRect box =
        rect_between(window->drag_start, camera_to_map(&window->camera, window->pointer));
    bool is_click = fmaxf(box.w, box.h) * window->camera.zoom < CLICK_PIXELS;
    uint32_t clicked = is_click ? unit_at(window, window->drag_start) : LS_NO_UNIT_SLOT;
    int kind = clicked != LS_NO_UNIT_SLOT && clicks > 1 ? scene->view.units[clicked].kind : -1;
    bool adds = (SDL_GetModState() & KMOD_SHIFT) != 0;
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        bool taken = is_click ? slot == clicked || scene->view.units[slot].kind == kind
                              : rect_holds(box, scene_position(scene, slot));
        scene->units[slot].selected =
            scene_can_command(scene, slot) && (taken || (adds && is_selected(scene, slot)));
    }
}

static void press_button(skirmish_window *window, Uint8 button) {
    const window_camera *camera = &window->camera;
    bool on_minimap = rect_holds(minimap_rect(camera), window->pointer);
    SDL_FPoint tile = on_minimap ? minimap_to_map(camera, window->pointer)
                                 : camera_to_map(camera, window->pointer);
    for (int kind = 0; kind < KIND_BASE; kind++) {
        if (rect_holds(hud_build_button(camera, kind), window->pointer)) {
            choose_kind(window, kind);
            return;
        }
    }
    if (window->aiming) {
        give_order(window, ORDER_ATTACK, tile);
    } else if (button == SDL_BUTTON_RIGHT) {
        uint32_t slot = unit_at(window, tile);
        bool attacks = slot != LS_NO_UNIT_SLOT && scene_is_enemy(&window->scene, slot);
        give_order(window, attacks ? ORDER_ATTACK : ORDER_MOVE, tile);
    } else {
        window->drag = DRAG_BOX;
        window->drag_start = tile;
    }
    window->aiming = false;
}

static void move_pointer(skirmish_window *window, int x, int y) {
    SDL_FPoint to = {(float)x, (float)y};
    if (window->drag == DRAG_GROUND) {
        camera_pan(&window->camera, window->pointer.x - to.x, window->pointer.y - to.y);
    } else if (window->drag == DRAG_MINIMAP) {
        camera_look_at(&window->camera, minimap_to_map(&window->camera, to));
    }
    window->pointer = to;
}

void input_go_home(skirmish_window *window) {
    const window_scene *scene = &window->scene;
    camera_look_at(&window->camera,
                   scene_point(scene->view.armies[SDL_max(scene->player, 0)].home));
}

static void change_speed(skirmish_window *window, int32_t change) {
    int32_t percent = ls_match_status(window->match).speed_percent + change;
    hud_check(window, ls_match_set_speed(window->match, percent));
}

static void press_match_key(skirmish_window *window, SDL_Keycode key, bool shifted) {
    switch (key) {
    case SDLK_p:
        ls_match_set_paused(window->match, ls_match_status(window->match).phase != LS_PHASE_PAUSED);
        break;
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        change_speed(window, key == SDLK_PAGEUP ? SPEED_STEP : -SPEED_STEP);
        break;
    case SDLK_l:
        if (window->state == LS_FINISHED) {
            lobby_return(window);
        }
        break;
    case SDLK_F10:
        if (shifted) {
            hud_check(window, ls_match_surrender(window->match));
        }
        break;
    default:
        break;
    }
}

static void press_key(skirmish_window *window, SDL_Keycode key, bool shifted) {
    window_scene *scene = &window->scene;
    switch (key) {
    case SDLK_a:
    case SDLK_ESCAPE:
        window->aiming = key == SDLK_a;
        break;
    case SDLK_s:
        give_order(window, ORDER_NONE, window->camera.centre);
        break;
    case SDLK_e:
        for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
            scene->units[slot].selected = scene_can_command(scene, slot);
        }
        break;
    case SDLK_1:
    case SDLK_2:
    case SDLK_3:
        choose_kind(window, key - SDLK_1);
        break;
    case SDLK_SPACE:
        input_go_home(window);
        break;
    case SDLK_F1:
        window->hides_overlay = !window->hides_overlay;
        break;
    default:
        if (window->match != NULL) {
            press_match_key(window, key, shifted);
        }
        break;
    }
}

bool input_handle_camera(skirmish_window *window, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        move_pointer(window, event->motion.x, event->motion.y);
    } else if (event->type == SDL_MOUSEWHEEL) {
        camera_zoom(&window->camera, powf(1.2F, (float)event->wheel.y), window->pointer);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        move_pointer(window, event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_MIDDLE) {
            window->drag = DRAG_GROUND;
        } else if (event->button.button == SDL_BUTTON_LEFT && !window->aiming &&
                   rect_holds(minimap_rect(&window->camera), window->pointer)) {
            window->drag = DRAG_MINIMAP;
            move_pointer(window, event->button.x, event->button.y);
        } else {
            return false;
        }
    } else if (event->type == SDL_MOUSEBUTTONUP && window->drag != DRAG_BOX) {
        window->drag = DRAG_NONE;
    } else {
        return false;
    }
    return true;
}

void input_handle(skirmish_window *window, const SDL_Event *event) {
    if (input_handle_camera(window, event)) {
        return;
    }
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        press_button(window, event->button.button);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        move_pointer(window, event->button.x, event->button.y);
        finish_selecting(window, event->button.clicks);
        window->drag = DRAG_NONE;
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press_key(window, event->key.keysym.sym, (event->key.keysym.mod & KMOD_SHIFT) != 0);
    }
}

void input_pan_by_keys(skirmish_window *window, float seconds) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    float pixels = PAN_PIXELS_PER_SECOND * seconds;
    camera_pan(&window->camera,
               pixels * (float)(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]),
               pixels * (float)(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]));
}
