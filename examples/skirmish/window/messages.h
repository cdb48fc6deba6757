/* The last few notices, which fade after a while. */
#ifndef SKIRMISH_WINDOW_MESSAGES_H
#define SKIRMISH_WINDOW_MESSAGES_H

#include <lockstep/base.h>

#include <SDL.h>

enum {
    MESSAGES_KEPT = 6
};

typedef struct {
    struct {
        char text[LS_TEXT_SIZE];
        Uint32 added_ms;
    } lines[MESSAGES_KEPT];
    uint32_t count;
} window_messages;

/* Also writes it to stderr. */
void messages_add(window_messages *messages, const char *text);
/* Newest last, upwards from `corner`; with `all`, the faded ones too. */
void messages_draw(const window_messages *messages, SDL_Renderer *renderer, SDL_FPoint corner,
                   bool all);

#endif
