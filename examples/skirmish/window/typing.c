#include "typing.h"

#include "paint.h"

static bool continues_letter(char byte) {
    return (byte & 0xc0) == 0x80;
}

bool typing_wants(const window_typing *typing, const SDL_Event *event) {
    return typing->is_open && (event->type == SDL_TEXTINPUT || event->type == SDL_KEYDOWN);
}

bool typing_handle(window_typing *typing, const SDL_Event *event) {
    size_t size = SDL_strlen(typing->text);
    if (event->type == SDL_TEXTINPUT) {
        SDL_utf8strlcpy(typing->text + size, event->text.text, sizeof typing->text - size);
        return false;
    }
    SDL_Keycode key = event->key.keysym.sym;
    if (key == SDLK_BACKSPACE) {
        while (size > 0 && continues_letter(typing->text[--size])) {
        }
        typing->text[size] = '\0';
    }
    bool entered = key == SDLK_RETURN && !event->key.repeat;
    typing->is_open = !entered && key != SDLK_ESCAPE;
    return entered;
}

void typing_draw(const window_typing *typing, SDL_Renderer *renderer, SDL_FRect box,
                 const char *prompt, bool secret) {
    size_t room = (size_t)SDL_max((int)box.w / GLYPH - (int)SDL_strlen(prompt) - 4, 1);
    char shown[sizeof typing->text] = "";
    size_t letters = 0;
    for (const char *at = typing->text; *at != '\0'; at++) {
        if (!continues_letter(*at)) {
            shown[letters++] = (char)(secret ? '*' : *at);
        }
    }
    paint_fill(renderer, box, PANEL);
    paint_frame(renderer, box, DIM_INK);
    paint_text(renderer, (SDL_FPoint){box.x + 6, box.y + (box.h - GLYPH) / 2}, 1, INK, "%s %s_",
               prompt, shown + (letters > room ? letters - room : 0));
}
