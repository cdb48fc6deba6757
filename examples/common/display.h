/* Starts SDL and opens an example's window. */
#ifndef COMMON_DISPLAY_H
#define COMMON_DISPLAY_H

#include <SDL.h>

typedef struct example_display {
    SDL_Window *window;
    SDL_Renderer *renderer; /* NULL if the window could not be opened */
} example_display;

/* `flags` are SDL_CreateWindow's. A failure has been printed, and leaves nothing to close. */
example_display example_display_open(const char *title, int width, int height, Uint32 flags);
/* Also stops SDL. */
void example_display_close(example_display display);

#endif
