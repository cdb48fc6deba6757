/* Small drawing helpers, in pixels. */
#ifndef SKIRMISH_WINDOW_PAINT_H
#define SKIRMISH_WINDOW_PAINT_H

#include <SDL.h>

enum {
    GLYPH = 8
}; /* the side of a letter at size 1 */

#define INK ((SDL_Color){232, 232, 224, 255})
#define DIM_INK ((SDL_Color){150, 156, 160, 255})
#define PANEL ((SDL_Color){16, 20, 26, 225})
#define FRIENDLY ((SDL_Color){130, 255, 140, 255})
#define GOLDEN ((SDL_Color){240, 200, 70, 255})
#define LEAFY ((SDL_Color){70, 160, 70, 255})
#define TIMBER ((SDL_Color){200, 140, 84, 255})
#define HOSTILE ((SDL_Color){255, 96, 80, 255})

SDL_Color army_colour(int army);
/* A deposit has its own. */
SDL_Color owner_colour(int owner, int kind);
SDL_Color faded(SDL_Color colour, float opacity);
SDL_FRect square_at(SDL_FPoint middle, float side);
SDL_FRect rect_between(SDL_FPoint a, SDL_FPoint b);
SDL_bool rect_holds(SDL_FRect rect, SDL_FPoint point);

void paint_fill(SDL_Renderer *renderer, SDL_FRect rect, SDL_Color colour);
void paint_frame(SDL_Renderer *renderer, SDL_FRect rect, SDL_Color colour);
/* A bar that is `share` full. */
void paint_bar(SDL_Renderer *renderer, SDL_FRect rect, float share, SDL_Color colour);
void paint_line(SDL_Renderer *renderer, SDL_FPoint from, SDL_FPoint to, SDL_Color colour);
void paint_sprite(SDL_Renderer *renderer, SDL_Texture *sprite, SDL_FRect rect, SDL_Color colour);
/* The font is ASCII: any other character is drawn as a question mark. */
void paint_text(SDL_Renderer *renderer, SDL_FPoint corner, int size, SDL_Color colour,
                const char *format, ...) SDL_PRINTF_VARARG_FUNC(5);

#endif
