#include "messages.h"

#include "paint.h"

#include <stdio.h>

enum {
    SHOWN_MS = 8000,
    LINE = 14
};

void messages_add(window_messages *messages, const char *text) {
    uint32_t at = messages->count++ % MESSAGES_KEPT;
    SDL_utf8strlcpy(messages->lines[at].text, text, LS_TEXT_SIZE);
    messages->lines[at].added_ms = SDL_GetTicks();
    fprintf(stderr, "%s\n", text);
}

void messages_draw(const window_messages *messages, SDL_Renderer *renderer, SDL_FPoint corner,
                   bool all) {
    for (uint32_t age = 0; age < MESSAGES_KEPT && age < messages->count; age++) {
        uint32_t at = (messages->count - 1 - age) % MESSAGES_KEPT;
        const char *text = messages->lines[at].text;
        if (all || SDL_GetTicks() - messages->lines[at].added_ms < SHOWN_MS) {
            corner.y -= LINE;
            float width = (float)(SDL_utf8strlen(text) * GLYPH + 6);
            paint_fill(renderer, (SDL_FRect){corner.x, corner.y, width, LINE}, PANEL);
            paint_text(renderer, (SDL_FPoint){corner.x + 3, corner.y + 3}, 1, INK, "%s", text);
        }
    }
}
