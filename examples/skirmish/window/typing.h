/* One line of text being typed. */
#ifndef SKIRMISH_WINDOW_TYPING_H
#define SKIRMISH_WINDOW_TYPING_H

#include <lockstep/match.h>

#include <SDL.h>

typedef struct {
    bool is_open;
    char text[LS_MAX_CHAT_SIZE + 1];
} window_typing;

/* Takes a key or some text; Enter and Esc close the line. True if it was Enter. */
bool typing_handle(window_typing *typing, const SDL_Event *event);
bool typing_wants(const window_typing *typing, const SDL_Event *event);
/* Shows the end of a line that does not fit the box. */
void typing_draw(const window_typing *typing, SDL_Renderer *renderer, SDL_FRect box,
                 const char *prompt, bool secret);

#endif
