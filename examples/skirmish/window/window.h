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
    bool shifted; /* as of the event in hand; SDL's own state is that of the last in the queue */
    bool aiming;  /* the next click is an attack */
    Uint32 ordered_ms;  /* when the selection last got an order */
    int chosen_kind;    /* + 1: shown at once, before the command has run */
    int placing;        /* + 1: the kind of building that the next click places */
    int32_t alarm_turn; /* when the player was last told of an attack */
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
void input_send(skirmish_window *window, const void *command, size_t size);
/* The place on the map that the pointer is over, on the field or the minimap. */
SDL_FPoint input_pointed_tile(const skirmish_window *window);
uint32_t input_pointed_unit(const skirmish_window *window);
/* Only what moves the camera; it needs no match. True if the event was used. */
bool input_handle_camera(skirmish_window *window, const SDL_Event *event);
void input_pan_by_keys(skirmish_window *window, float seconds);
void input_go_home(skirmish_window *window);

/* orders.c: for the selection, in a swarm or an economy. */
/* VERB_STOP, VERB_SEND or VERB_ATTACK, where the pointer is; an economy has the others too. */
void orders_give(skirmish_window *window, town_verb verb);
/* Builds, trains or begins to place whatever is on that button. */
void orders_press_button(skirmish_window *window, int button);
/* NULL if the building in hand can go where the pointer is, or else why not. */
const char *orders_check_site(const skirmish_window *window);

/* card.c: the buttons, and what is written about an economy. */
enum {
    CARD_BUTTONS = 5
};
SDL_FRect card_button(const window_camera *camera, int button);
/* The kind that the selection makes with that button, or KIND_COUNT. */
uint8_t card_product(const window_scene *scene, int button);
void card_draw_buttons(const skirmish_window *window);
void card_draw_stock(const skirmish_window *window, SDL_FPoint corner);
/* Tells the player of buildings that are finished, and of attacks on them or on workers. */
void card_tell_news(skirmish_window *window);

/* works.c: what only an economy has on the field. */
void works_draw_beneath_fog(const skirmish_window *window);
void works_draw(const skirmish_window *window);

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
/* "Victory", "Defeat" and so on, or NULL while this player's game goes on. */
const char *hud_outcome(const skirmish_window *window);
/* Tells the player why a call on the match failed, if it did. */
void hud_check(skirmish_window *window, ls_result result);
void hud_draw(const skirmish_window *window);
void hud_draw_for_client(const skirmish_window *window, const char *failure);

#endif
