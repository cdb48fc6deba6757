#include "paint.h"

#include "skirmish/skirmish.h"

#include <SDL2_gfxPrimitives.h>

#include <math.h>

SDL_Color army_colour(int army) {
    static const SDL_Color colours[] = {
        {86, 170, 255, 255}, {255, 110, 84, 255},  {255, 214, 80, 255},  {206, 130, 255, 255},
        {84, 230, 214, 255}, {255, 140, 196, 255}, {236, 236, 236, 255}, {255, 166, 56, 255}};
    SDL_Color colour = colours[army & 7];
    int shade = 16 - ((army >> 3) & 7);
    return (SDL_Color){(Uint8)(colour.r * shade / 16), (Uint8)(colour.g * shade / 16),
                       (Uint8)(colour.b * shade / 16), 255};
}

SDL_Color owner_colour(int owner, int kind) {
    return kind == KIND_MINE ? GOLDEN : kind == KIND_GROVE ? LEAFY : army_colour(owner);
}

SDL_Color faded(SDL_Color colour, float opacity) {
    colour.a = (Uint8)((float)colour.a * opacity);
    return colour;
}

SDL_FRect square_at(SDL_FPoint middle, float side) {
    return (SDL_FRect){middle.x - side / 2, middle.y - side / 2, side, side};
}

SDL_FRect rect_between(SDL_FPoint a, SDL_FPoint b) {
    return (SDL_FRect){fminf(a.x, b.x), fminf(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

SDL_bool rect_holds(SDL_FRect rect, SDL_FPoint point) {
    return point.x >= rect.x && point.x <= rect.x + rect.w && point.y >= rect.y &&
           point.y <= rect.y + rect.h;
}

static void use_colour(SDL_Renderer *renderer, SDL_Color colour) {
    SDL_SetRenderDrawBlendMode(renderer, colour.a < 255 ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
}

void paint_fill(SDL_Renderer *renderer, SDL_FRect rect, SDL_Color colour) {
    use_colour(renderer, colour);
    SDL_RenderFillRectF(renderer, &rect);
}

void paint_frame(SDL_Renderer *renderer, SDL_FRect rect, SDL_Color colour) {
    use_colour(renderer, colour);
    SDL_RenderDrawRectF(renderer, &rect);
}

void paint_bar(SDL_Renderer *renderer, SDL_FRect rect, float share, SDL_Color colour) {
    paint_fill(renderer, rect, PANEL);
    rect.w *= fmaxf(0, fminf(share, 1));
    paint_fill(renderer, rect, colour);
}

void paint_line(SDL_Renderer *renderer, SDL_FPoint from, SDL_FPoint to, SDL_Color colour) {
    use_colour(renderer, colour);
    SDL_RenderDrawLineF(renderer, from.x, from.y, to.x, to.y);
}

void paint_sprite(SDL_Renderer *renderer, SDL_Texture *sprite, SDL_FRect rect, SDL_Color colour) {
    SDL_SetTextureColorMod(sprite, colour.r, colour.g, colour.b);
    SDL_SetTextureAlphaMod(sprite, colour.a);
    SDL_RenderCopyF(renderer, sprite, NULL, &rect);
}

void paint_text(SDL_Renderer *renderer, SDL_FPoint corner, int size, SDL_Color colour,
                const char *format, ...) {
    char text[600];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    float scale = (float)size;
    Sint16 x = (Sint16)(corner.x / scale);
    SDL_RenderSetScale(renderer, scale, scale);
    for (const char *at = text; *at != '\0'; at++) {
        if ((*at & 0xc0) != 0x80) {
            characterRGBA(renderer, x, (Sint16)(corner.y / scale), (char)(*at & 0x80 ? '?' : *at),
                          colour.r, colour.g, colour.b, colour.a);
            x += GLYPH;
        }
    }
    SDL_RenderSetScale(renderer, 1, 1);
}
