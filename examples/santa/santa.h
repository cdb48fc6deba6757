/* Santa Shooter: Santas face each other, move up and down, and throw presents. A hit scores.
 * Even players stand on the left and odd ones on the right. Lengths are in pixels. */
#ifndef SANTA_SANTA_H
#define SANTA_SANTA_H

#include <lockstep/latency.h>
#include <lockstep/sim.h>

enum {
    SANTA_TURN_RATE = 60,
    SANTA_MOST_PLAYERS = 8, /* any more only watch */
    SANTA_PRESENTS = 4,     /* that one Santa can have in the air */
    SANTA_LAG_LIMIT = 30,   /* turns */

    SANTA_WIDTH = 960,
    SANTA_HEIGHT = 600,
    SANTA_TOP = 150,
    SANTA_BOTTOM = 500,
    SANTA_STRIDE = 5, /* in a turn */
    PRESENT_SPEED = 22
};

typedef struct {
    ls_vec2 position, velocity;
    ls_fix lag; /* how far behind the world its thrower saw the others, in turns */
    ls_angle spin;
    uint8_t flying;
    uint8_t serial; /* tells it from the last one in this place */
} santa_present;

/* All that follows from one player's own commands, and so can be predicted. */
typedef struct {
    ls_vec2 position;
    int8_t way; /* held: -1 up, 1 down */
    uint8_t reload;
    uint8_t thrown;
    uint8_t present;
    santa_present presents[SANTA_PRESENTS];
} santa_body;

typedef struct {
    uint32_t points;
    uint32_t clamps; /* throws that claimed an impossible turn */
    uint32_t dizzy;  /* turns left of showing that it was hit */
} santa_score;

/* The two commands differ in size. */
typedef struct {
    int8_t way;
} santa_move;

typedef struct {
    ls_vec2 aim;
    ls_instant seen; /* when the others were as the thrower drew them, or SANTA_NOW */
} santa_throw;

#define SANTA_NOW (-1) /* no lag compensation */

extern const ls_game santa_game;
/* Each has SANTA_MOST_PLAYERS items. */
extern const ls_region SANTA_BODIES, SANTA_SCORES;
extern const ls_field SANTA_BODY_FIELDS[], SANTA_SCORE_FIELDS[];

/* Whether an event is one of the two commands, with values in range. */
bool santa_is_command(const ls_event *event);
/* One Santa's turn, but for hits. `world` and `clamps` are NULL when it is only predicted. */
void santa_act(santa_body *body, int32_t player, const ls_turn *turn, const ls_world *world,
               uint32_t *clamps);
size_t santa_bot(const ls_world *world, int player, ls_rng *rng, void *command, size_t capacity);

#endif
