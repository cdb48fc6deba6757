/* Everything written over the field: the army, the network, and banners. */
#include "window.h"

#include <inttypes.h>

enum {
    MARGIN = 10,
    LINE = 14,
    OVERLAY_PEERS = 8
};

static const char *help_text(const skirmish_window *window) {
    if (window->placing != 0) {
        const char *obstacle = orders_check_site(window);
        return obstacle != NULL ? obstacle : "Click where to build.  Shift: several  Esc: cancel";
    }
    if (window->aiming) {
        return "Click where to attack, on the field or the minimap.  Esc: cancel";
    }
    return window->scene.view.rules->economy
               ? "Right click: order, rally  Shift: queue  A: attack  S: stop  H: hold  E: army  "
                 "W: idle workers  Space: home"
               : "Drag: select  Right click: move  A: attack  S: stop  E: everyone  Arrows, wheel: "
                 "look  Space: home";
}

static void draw_army(const skirmish_window *window, int32_t turn_rate) {
    const window_scene *scene = &window->scene;
    const skirmish_army *army = &scene->view.armies[scene->player];
    SDL_Renderer *renderer = window->renderer;
    int selected = 0;
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        selected += scene->units[slot].selected;
    }
    int64_t shield = scene->view.rules->shield - scene->turn;
    bool economy = scene->view.rules->economy;
    paint_fill(renderer, (SDL_FRect){MARGIN, MARGIN, economy ? 390 : 320, shield > 0 ? 62 : 48},
               PANEL);
    if (economy) {
        card_draw_stock(window, (SDL_FPoint){MARGIN + 8, MARGIN + 8});
    } else {
        paint_text(renderer, (SDL_FPoint){MARGIN + 8, MARGIN + 8}, 2, army_colour(scene->player),
                   "Army %d/%d", army->units, scene->view.rules->unit_limit);
    }
    paint_text(renderer, (SDL_FPoint){MARGIN + 8, MARGIN + 32}, 1, INK, "%d selected", selected);
    if (shield > 0) {
        paint_text(renderer, (SDL_FPoint){MARGIN + 8, MARGIN + 32 + LINE}, 1, DIM_INK,
                   "Bases are shielded for %d s", (int)(shield / SDL_max(turn_rate, 1)) + 1);
    }
    card_draw_buttons(window);
    const char *help = help_text(window);
    bool pointing = window->aiming || window->placing != 0;
    const char *more = pointing || window->match == NULL ? "" : "  P: pause  Enter: chat";
    SDL_FRect strip = {MARGIN, window->camera.screen.y - MARGIN - LINE,
                       (float)((SDL_strlen(help) + SDL_strlen(more)) * GLYPH + 6), LINE};
    paint_fill(renderer, strip, PANEL);
    paint_text(renderer, (SDL_FPoint){strip.x + 3, strip.y + 3}, 1,
               window->aiming ? HOSTILE
               : pointing     ? INK
                              : DIM_INK,
               "%s%s", help, more);
}

static void draw_overlay(const skirmish_window *window, const ls_status *status) {
    enum {
        WIDTH = 300
    };
    char lines[3 + OVERLAY_PEERS][48];
    size_t count = 0;
    SDL_snprintf(lines[count++], sizeof *lines, "turn %" PRId64 ", agreed %" PRId64, status->turn,
                 status->agreed_turn);
    SDL_snprintf(lines[count++], sizeof *lines, "checksum %016" PRIx64, status->checksum);
    SDL_snprintf(lines[count++], sizeof *lines, "delay %d turns (%d ms)", status->input_delay,
                 status->input_delay * 1000 / SDL_max(status->turn_rate, 1));
    for (int32_t number = 0; number < status->max_players && count < SDL_arraysize(lines);
         number++) {
        ls_player peer = ls_match_player(window->match, number);
        if (number != status->player && peer.state == LS_SEAT_PRESENT) {
            SDL_snprintf(lines[count++], sizeof *lines, "%.12s: round trip %d ms", peer.name,
                         (peer.round_trip_us + 500) / 1000);
        } else if (peer.state == LS_SEAT_AWAY) {
            SDL_snprintf(lines[count++], sizeof *lines, "%.12s: away", peer.name);
        }
    }
    SDL_FRect panel = {window->camera.screen.x - MARGIN - WIDTH, MARGIN, WIDTH,
                       (float)(count * LINE + 10)};
    paint_fill(window->renderer, panel, PANEL);
    for (size_t i = 0; i < count; i++) {
        paint_text(window->renderer, (SDL_FPoint){panel.x + 8, panel.y + 8 + (float)(i * LINE)}, 1,
                   INK, "%s", lines[i]);
    }
}

const char *hud_outcome(const skirmish_window *window) {
    const window_scene *scene = &window->scene;
    bool has_army = scene->world != NULL && scene->player >= 0;
    const skirmish_army *army = has_army ? &scene->view.armies[scene->player] : NULL;
    if (window->state != LS_FINISHED) {
        return has_army && army->standing == ARMY_DEFEATED ? "Defeat" : NULL;
    }
    int64_t winner = (window->client != NULL ? ls_viewer_status(window->client).result
                                             : ls_match_status(window->match).result) -
                     1;
    if (!has_army || winner < 0) {
        return winner < 0 ? "Draw" : "Game over";
    }
    return winner == army->team ? "Victory" : "Defeat";
}

static void draw_centred(const skirmish_window *window, float y, int size, SDL_Color colour,
                         const char *text) {
    float width = (float)(SDL_utf8strlen(text) * GLYPH * (size_t)size);
    paint_text(window->renderer, (SDL_FPoint){SDL_max((window->camera.screen.x - width) / 2, 0), y},
               size, colour, "%s", text);
}

static void draw_title(const skirmish_window *window, const char *title, const char *detail) {
    float top = window->camera.screen.y / 5;
    paint_fill(window->renderer,
               (SDL_FRect){0, top, window->camera.screen.x, detail[0] != '\0' ? 92 : 72}, PANEL);
    draw_centred(window, top + 20, 4, INK, title);
    draw_centred(window, top + 68, 1, DIM_INK, detail);
}

static void draw_banner(const skirmish_window *window, const ls_status *status) {
    static const char *const titles[LS_PHASE_FAILED + 1] = {[LS_PHASE_CALLING] = "Calling",
                                                            [LS_PHASE_LOADING] = "Loading",
                                                            [LS_PHASE_CATCHING_UP] = "Catching up",
                                                            [LS_PHASE_PAUSED] = "Paused",
                                                            [LS_PHASE_FAILED] =
                                                                "The match has failed"};
    const char *title = hud_outcome(window) != NULL ? hud_outcome(window) : titles[status->phase];
    char waiting[LS_NAME_SIZE + 16];
    if (window->awaited != 0 && window->state == LS_OK) {
        ls_player awaited = ls_match_player(window->match, window->awaited - 1);
        SDL_snprintf(waiting, sizeof waiting, "Waiting for %s", awaited.name);
        title = waiting;
    }
    if (title == NULL) {
        return;
    }
    char detail[LS_TEXT_SIZE] = "";
    if (status->phase == LS_PHASE_FAILED) {
        SDL_strlcpy(detail, ls_match_error_text(window->match), sizeof detail);
    } else if (window->state == LS_FINISHED) {
        SDL_strlcpy(detail, "L: back to the lobby, for another match", sizeof detail);
    } else if (status->phase == LS_PHASE_CATCHING_UP) {
        SDL_snprintf(detail, sizeof detail, "%d%%", status->progress);
    }
    draw_title(window, title, detail);
}

void hud_check(skirmish_window *window, ls_result result) {
    if (result != LS_OK) {
        messages_add(&window->messages, ls_match_error_text(window->match));
    }
}

void hud_draw(const skirmish_window *window) {
    ls_status status = ls_match_status(window->match);
    if (window->greeted && window->scene.world != NULL && window->scene.player >= 0) {
        draw_army(window, status.turn_rate);
    }
    if (window->scene.world != NULL && !window->hides_overlay) {
        draw_overlay(window, &status);
    }
    chat_draw(window, (SDL_FPoint){MARGIN, card_button(&window->camera, 0).y - 6});
    draw_banner(window, &status);
}

void hud_draw_for_client(const skirmish_window *window, const char *failure) {
    ls_viewer_info status = ls_viewer_status(window->client);
    if (window->greeted && window->scene.world != NULL && window->scene.player >= 0) {
        draw_army(window, status.turn_rate);
    }
    chat_draw(window, (SDL_FPoint){MARGIN, card_button(&window->camera, 0).y - 6});
    if (window->state < LS_OK) {
        draw_title(window, "The game has failed", failure);
    } else if (hud_outcome(window) != NULL) {
        draw_title(window, hud_outcome(window), "");
    } else if (status.phase != LS_PHASE_PLAYING) {
        draw_title(window, status.phase == LS_PHASE_LOBBY ? "Waiting for players" : "Calling", "");
    }
}
