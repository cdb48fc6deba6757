/* Between tiles and pixels. */
#ifndef SKIRMISH_WINDOW_CAMERA_H
#define SKIRMISH_WINDOW_CAMERA_H

#include <SDL.h>

typedef struct {
    SDL_FPoint centre; /* tiles */
    float zoom;        /* pixels to a tile */
    SDL_FPoint screen; /* the window's size */
    float map_size;
} window_camera;

SDL_FPoint camera_to_screen(const window_camera *camera, SDL_FPoint tile);
SDL_FPoint camera_to_map(const window_camera *camera, SDL_FPoint pixel);
void camera_look_at(window_camera *camera, SDL_FPoint tile);
void camera_pan(window_camera *camera, float across, float down); /* by pixels */
/* Keeps what is under `pixel` there. */
void camera_zoom(window_camera *camera, float factor, SDL_FPoint pixel);

#endif
