/* The buttons for what can be made, and an economy's figures. */
#include "window.h"

enum {
    MARGIN = 10,
    LINE = 14,
    BUTTON_WIDTH = 150,
    BUTTON_HEIGHT = 40,
    BUTTON_GAP = 6,
    QUIET_TURNS = 600 /* between alarms */
};

/* In a narrow window they shrink, to stay clear of the minimap. */
SDL_FRect card_button(const window_camera *camera, int button) {
    float pitch =
        SDL_min(BUTTON_WIDTH + BUTTON_GAP, (minimap_rect(camera).x - MARGIN) / CARD_BUTTONS);
    return (SDL_FRect){MARGIN + (float)button * pitch,
                       camera->screen.y - MARGIN - BUTTON_HEIGHT - LINE - BUTTON_GAP,
                       pitch - BUTTON_GAP, BUTTON_HEIGHT};
}

/* The buttons are those of the first unit in the selection that makes anything. */
uint8_t card_product(const window_scene *scene, int button) {
    if (scene->player < 0 || !scene->view.rules->economy) {
        return scene->player >= 0 && button < KIND_BASE ? (uint8_t)button : KIND_COUNT;
    }
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        if (!scene->units[slot].selected || town_jobs(scene->world)[slot].unbuilt != 0) {
            continue;
        }
        int products = 0;
        for (uint8_t kind = 0; kind < (uint8_t)KIND_COUNT; kind++) {
            if (skirmish_traits_of(kind)->maker == scene->view.units[slot].kind % KIND_COUNT &&
                products++ == button) {
                return kind;
            }
        }
        if (products > 0) {
            break;
        }
    }
    return KIND_COUNT;
}

static void describe(uint8_t kind, char *text, size_t size) {
    static const char *const uses[KIND_COUNT] = {
        [KIND_WORKER] = "gathers, builds and repairs",
        [KIND_CATAPULT] = "outranges towers, and wrecks buildings",
        [KIND_HOUSE] = "makes room for 10 more units",
        [KIND_DEPOT] = "takes in gold and wood",
        [KIND_BARRACKS] = "trains archers, soldiers and riders",
        [KIND_WORKSHOP] = "makes catapults",
        [KIND_TOWER] = "shoots at enemies"};
    if (kind < KIND_BASE) {
        SDL_snprintf(text, size, "beats %s",
                     skirmish_traits_of((uint8_t)((kind + 1) % KIND_BASE))->name);
    } else {
        SDL_strlcpy(text, uses[kind], size);
    }
}

static void draw_tip(const skirmish_window *window, const char *text) {
    SDL_FRect strip = {window->pointer.x + 12, window->pointer.y - LINE - 4,
                       (float)(SDL_strlen(text) * GLYPH + 6), LINE};
    paint_fill(window->renderer, strip, PANEL);
    paint_text(window->renderer, (SDL_FPoint){strip.x + 3, strip.y + 3}, 1, INK, "%s", text);
}

static void draw_cost(const skirmish_window *window, uint8_t kind, SDL_FPoint corner) {
    const town_stock *stock = &town_stocks(window->scene.world)[window->scene.player];
    for (int resource = 0; resource < RESOURCES; resource++) {
        int cost = skirmish_traits_of(kind)->cost[resource];
        if (cost > 0) {
            SDL_Color colour = stock->amounts[resource] < cost ? HOSTILE
                               : resource == GOLD              ? GOLDEN
                                                               : TIMBER;
            paint_text(window->renderer, corner, 1, colour, "%d%c", cost,
                       resource == GOLD ? 'g' : 'w');
            corner.x += 5 * GLYPH;
        }
    }
}

static void draw_button(const skirmish_window *window, int index, uint8_t kind) {
    const window_scene *scene = &window->scene;
    bool economy = scene->view.rules->economy;
    int lit = economy                    ? window->placing - 1
              : window->chosen_kind != 0 ? window->chosen_kind - 1
                                         : scene->view.armies[scene->player].building;
    SDL_FRect button = card_button(&window->camera, index);
    paint_fill(window->renderer, button, PANEL);
    paint_frame(window->renderer, button, kind == lit ? FRIENDLY : faded(DIM_INK, 0.4F));
    float left = button.x + 5;
    if (button.w >= BUTTON_WIDTH) {
        paint_sprite(window->renderer, window->textures.sprites[kind],
                     (SDL_FRect){button.x + 8, button.y + 10, 20, 20}, army_colour(scene->player));
        left = button.x + 36;
    }
    paint_text(window->renderer, (SDL_FPoint){left, button.y + 9}, 1, INK, "%d %s", index + 1,
               skirmish_traits_of(kind)->name);
    char use[48];
    describe(kind, use, sizeof use);
    if (economy) {
        draw_cost(window, kind, (SDL_FPoint){left, button.y + 23});
    } else {
        paint_text(window->renderer, (SDL_FPoint){left, button.y + 23}, 1, DIM_INK, "%.*s",
                   (int)(button.x + button.w - left) / GLYPH, use);
    }
}

void card_draw_buttons(const skirmish_window *window) {
    const window_scene *scene = &window->scene;
    char tip[64] = "";
    uint32_t slot = scene->view.rules->economy && window->placing == 0 ? input_pointed_unit(window)
                                                                       : LS_NO_UNIT_SLOT;
    if (slot != LS_NO_UNIT_SLOT && skirmish_is_structure(scene->view.units[slot].kind) &&
        scene_sight(scene, scene->view.table.positions[slot]) == LS_SIGHT_VISIBLE) {
        const skirmish_traits *traits = skirmish_traits_of(scene->view.units[slot].kind);
        SDL_snprintf(tip, sizeof tip, "%s %d/%d", traits->name, scene->view.units[slot].hp,
                     traits->hp);
    }
    uint8_t kind;
    for (int index = 0; index < CARD_BUTTONS && (kind = card_product(scene, index)) != KIND_COUNT;
         index++) {
        draw_button(window, index, kind);
        if (scene->view.rules->economy &&
            rect_holds(card_button(&window->camera, index), window->pointer)) {
            describe(kind, tip, sizeof tip);
        }
    }
    if (tip[0] != '\0') {
        draw_tip(window, tip);
    }
}

void card_draw_stock(const skirmish_window *window, SDL_FPoint corner) {
    const window_scene *scene = &window->scene;
    const town_stock *stock = &town_stocks(scene->world)[scene->player];
    int units = scene->view.armies[scene->player].units;
    paint_text(window->renderer, corner, 2, GOLDEN, "%dg", stock->amounts[GOLD]);
    paint_text(window->renderer, (SDL_FPoint){corner.x + 128, corner.y}, 2, TIMBER, "%dw",
               stock->amounts[WOOD]);
    paint_text(window->renderer, (SDL_FPoint){corner.x + 256, corner.y}, 2,
               units < stock->housing ? army_colour(scene->player) : HOSTILE, "%d/%d", units,
               stock->housing);
    int idle = 0;
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        idle += scene_is_idle_worker(scene, slot);
    }
    if (idle > 0) {
        paint_text(window->renderer, (SDL_FPoint){corner.x + 128, corner.y + 24}, 1, GOLDEN,
                   "%d idle worker%s (W)", idle, idle > 1 ? "s" : "");
    }
}

void card_tell_news(skirmish_window *window) {
    window_scene *scene = &window->scene;
    if (!scene->view.rules->economy || scene->player < 0) {
        return;
    }
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        bool is_site = scene_can_command(scene, slot) && town_jobs(scene->world)[slot].unbuilt != 0;
        if (scene->units[slot].was_site && !is_site) {
            char news[48];
            SDL_snprintf(news, sizeof news, "Your %s is built.",
                         skirmish_traits_of(scene->view.units[slot].kind)->name);
            messages_add(&window->messages, news);
        }
        scene->units[slot].was_site = is_site;
    }
    int32_t harmed = town_stocks(scene->world)[scene->player].alarm_turn;
    if (harmed != 0 && (window->alarm_turn == 0 ||
                        SDL_abs(ls_fix_sub(harmed, window->alarm_turn) / QUIET_TURNS) > 0)) {
        window->alarm_turn = harmed;
        messages_add(&window->messages, "You are under attack.");
    }
}
