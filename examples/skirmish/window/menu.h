/* What the list of matches and the lobby have in common: a title, rows, and a line of buttons. */
#ifndef SKIRMISH_WINDOW_MENU_H
#define SKIRMISH_WINDOW_MENU_H

#include "window.h"

/* A click on it counts as its key. A list of them ends with {0}. */
typedef struct {
    SDL_Keycode key;
    const char *label;
} menu_button;

void menu_draw(const skirmish_window *window, const char *title, const char *detail,
               const menu_button *buttons);
/* Row -1 is for the headings. */
SDL_FRect menu_row(const skirmish_window *window, int row);
void menu_draw_row(const skirmish_window *window, int row, SDL_Color colour, const char *text);
/* How many rows fit. */
int menu_rows(const skirmish_window *window);

/* The key that was pressed or whose button was clicked, or 0. */
SDL_Keycode menu_key(const skirmish_window *window, const menu_button *buttons,
                     const SDL_Event *event);
/* The row that was clicked, or -1. */
int menu_clicked_row(const skirmish_window *window, const SDL_Event *event);
/* Moves the first row shown by the wheel, and keeps it within `count` rows. */
void menu_scroll(const skirmish_window *window, const SDL_Event *event, int count, int *first);

#endif
