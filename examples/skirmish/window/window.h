/* What the parts of the window share. */
#ifndef SKIRMISH_WINDOW_WINDOW_H
#define SKIRMISH_WINDOW_WINDOW_H

#include "camera.h"
#include "messages.h"
#include "paint.h"
#include "textures.h"
#include "typing.h"

#include <lockstep/view.h>

typedef enum {
    DRAG_NONE,
    DRAG_BOX,
    DRAG_MINIMAP,
    DRAG_GROUND
} window_drag;

typedef struct {
    SDL_Renderer *renderer;
    ls_match *match;
    ls_viewer *client; /* in place of a match */
    ls_result state;   /* what the last update returned */
    window_scene scene;
    window_camera camera;
    window_textures textures;
    window_messages messages;

    SDL_FPoint pointer;
    window_drag drag;
    SDL_FPoint drag_start; /* on the map, so that a box grows as the camera pans */
    bool aiming;           /* the next click is an attack */
    Uint32 ordered_ms;     /* when the selection last got an order */
    int chosen_kind;       /* + 1: shown at once, before the command has run */
    bool hides_overlay;
    window_typing chat;
    bool chats_with_team;
    int first_row;      /* of a menu */
    Uint32 advanced_ms; /* when a turn last ran */
    int32_t awaited;    /* + 1: the player who has held the match up for long enough to notice */
    bool greeted, greeted_with_army;
} skirmish_window;

/* input.c */
void input_handle(skirmish_window *window, const SDL_Event *event);
/* Only what moves the camera; it needs no match. True if the event was used. */
bool input_handle_camera(skirmish_window *window, const SDL_Event *event);
void input_pan_by_keys(skirmish_window *window, float seconds);
void input_go_home(skirmish_window *window);

/* chat.c */
/* True if the event was used. */
bool chat_handle(skirmish_window *window, const SDL_Event *event);
void chat_receive(skirmish_window *window, const ls_notice *notice);
/* The line being typed and the messages, upwards from `corner`. */
void chat_draw(const skirmish_window *window, SDL_FPoint corner);

/* lobby.c */
void lobby_handle(skirmish_window *window, const SDL_Event *event);
void lobby_draw(const skirmish_window *window);
/* After a match, for another. */
void lobby_return(skirmish_window *window);

/* frame.c */
/* Looks at home once there is a world, and again when a late joiner gets its army. */
void frame_greet(skirmish_window *window);
/* Clears the window, and draws the field and the minimap. False on failure; see SDL_GetError. */
bool frame_begin(skirmish_window *window);

/* field.c */
void field_draw(const skirmish_window *window);

/* minimap.c */
SDL_FRect minimap_rect(const window_camera *camera);
SDL_FPoint minimap_to_map(const window_camera *camera, SDL_FPoint pixel);
void minimap_draw(const skirmish_window *window);

/* hud.c */
SDL_FRect hud_build_button(const window_camera *camera, int kind);
/* "Victory", "Defeat" and so on, or NULL while this player's game goes on. */
const char *hud_outcome(const skirmish_window *window);
/* Tells the player why a call on the match failed, if it did. */
void hud_check(skirmish_window *window, ls_result result);
void hud_draw(const skirmish_window *window);
void hud_draw_for_client(const skirmish_window *window, const char *failure);

#endif
