/* One turn's step for each body, among the others and the walls. It knows nothing of orders. */
#ifndef LS_RTS_MOVEMENT_CONTACTS_H
#define LS_RTS_MOVEMENT_CONTACTS_H

#include "rts/grid.h"
#include "rts/movement/bearing.h"
#include "rts/movement/neighbours.h"
#include "rts/movement/state.h"
#include "rts/nav/layer.h"

typedef enum ls_stance {
    LS_STANCE_FIXED, /* nothing moves it */
    LS_STANCE_FIRM,  /* at work within range of its goal */
    LS_STANCE_IDLE,
    LS_STANCE_WALKING
} ls_stance;

/* A body as it begins the step. Everyone reads these and writes only its own unit, so the order of
 * the bodies and the number of threads make no difference. */
typedef struct ls_figure {
    ls_stride heading; /* a direction */
    ls_stride stride;
    uint16_t radius; /* in 4096ths of a tile */
    uint16_t mass, tag;
    uint16_t pace;  /* the step that it wants */
    uint16_t limit; /* the longest step that it can be made to take */
    uint16_t way;   /* to its aim, in 4096ths and at most 2 tiles */
    uint8_t team, stance, stuck, flags, stall, squeeze;
    int8_t side, wing;
    ls_fix wall_radius;
    ls_vec2 position;
    const ls_layer *layer;
} ls_figure;

enum {
    /* Bodies that reach further than this tell the districts around them to look further. */
    LS_USUAL_REACH = 3 * LS_FIX_ONE / 4,
    LS_DISTRICT_SHIFT = 19,
    LS_DISTRICT_STEP = LS_FIX_ONE / 16
};

typedef struct ls_contacts {
    const ls_grid *grid;
    const ls_bearing_tables *tables;
    ls_neighbour_kernel *find_neighbours;
    ls_lineup lineup;
    ls_figure *figures; /* by rank */
    uint8_t *districts; /* the longest reach that matters in each, in LS_DISTRICT_STEP */
    int32_t district_columns, district_rows;
    uint32_t salt; /* differs from turn to turn */
    ls_vec2 *positions;
    ls_gait *gaits;
} ls_contacts;

/* How far a body in motion looks past its own edge. */
static inline ls_fix ls_look_ahead(const ls_figure *figure) {
    return ls_fix_min(2 * figure->limit + LS_FIX_ONE / 8, 5 * LS_FIX_ONE / 4);
}

static inline int16_t ls_moving_reach(const ls_figure *figure) {
    return (int16_t)(figure->radius + (ls_look_ahead(figure) >> LS_FINE_SHIFT));
}

/* Bodies at rest put up with a slight overlap, so a crowd comes to a dead stop. */
static inline int16_t ls_resting_reach(const ls_figure *figure) {
    return (int16_t)(figure->radius - figure->radius / 16);
}

/* After the figures and the line-up are filled in. */
void ls_contacts_map_reaches(const ls_contacts *contacts);
/* Moves the bodies of these ranks. */
void ls_contacts_step(const ls_contacts *contacts, uint32_t first, uint32_t end);

#endif
