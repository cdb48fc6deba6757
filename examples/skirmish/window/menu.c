#include "menu.h"

enum {
    WIDTH = 700,
    TOP = 30,
    BUTTONS_TOP = 96,
    ROWS_TOP = 160,
    ROW = 26,
    BUTTON_WIDTH = 140,
    BOTTOM = 120 /* left to the chat */
};

static float left_of(const skirmish_window *window) {
    return SDL_floorf((window->camera.screen.x - WIDTH) / 2);
}

static SDL_FRect button_rect(const skirmish_window *window, int index) {
    return (SDL_FRect){left_of(window) + (float)(index * BUTTON_WIDTH), BUTTONS_TOP,
                       BUTTON_WIDTH - 6, 30};
}

SDL_FRect menu_row(const skirmish_window *window, int row) {
    return (SDL_FRect){left_of(window), (float)(ROWS_TOP + row * ROW), WIDTH - 6, ROW - 3};
}

int menu_rows(const skirmish_window *window) {
    return SDL_max(((int)window->camera.screen.y - ROWS_TOP - BOTTOM) / ROW, 1);
}

void menu_draw(const skirmish_window *window, const char *title, const char *detail,
               const menu_button *buttons) {
    SDL_Renderer *renderer = window->renderer;
    paint_text(renderer, (SDL_FPoint){left_of(window), TOP}, 3, INK, "%s", title);
    paint_text(renderer, (SDL_FPoint){left_of(window), TOP + 40}, 1, DIM_INK, "%s", detail);
    for (int i = 0; buttons[i].key != 0; i++) {
        SDL_FRect button = button_rect(window, i);
        paint_fill(renderer, button, PANEL);
        paint_frame(renderer, button, faded(DIM_INK, 0.6F));
        paint_text(renderer, (SDL_FPoint){button.x + 10, button.y + 11}, 1, INK, "%c  %s",
                   SDL_toupper(buttons[i].key), buttons[i].label);
    }
}

void menu_draw_row(const skirmish_window *window, int row, SDL_Color colour, const char *text) {
    SDL_FRect rect = menu_row(window, row);
    if (row >= 0) {
        paint_fill(window->renderer, rect, (SDL_Color){26, 32, 42, 255});
    }
    paint_text(window->renderer, (SDL_FPoint){rect.x + 10, rect.y + 8}, 1, colour, "%s", text);
}

static bool clicks(const SDL_Event *event, SDL_FRect rect) {
    return event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT &&
           rect_holds(rect, (SDL_FPoint){(float)event->button.x, (float)event->button.y});
}

SDL_Keycode menu_key(const skirmish_window *window, const menu_button *buttons,
                     const SDL_Event *event) {
    for (int i = 0; buttons[i].key != 0; i++) {
        if (clicks(event, button_rect(window, i)) ||
            (event->type == SDL_KEYDOWN && !event->key.repeat &&
             event->key.keysym.sym == buttons[i].key)) {
            return buttons[i].key;
        }
    }
    return 0;
}

int menu_clicked_row(const skirmish_window *window, const SDL_Event *event) {
    for (int row = 0; row < menu_rows(window); row++) {
        if (clicks(event, menu_row(window, row))) {
            return row;
        }
    }
    return -1;
}

void menu_scroll(const skirmish_window *window, const SDL_Event *event, int count, int *first) {
    *first -= event->type == SDL_MOUSEWHEEL ? event->wheel.y : 0;
    *first = SDL_max(SDL_min(*first, count - menu_rows(window)), 0);
}
