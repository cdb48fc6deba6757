/* One turn's step for each body, among the others and the walls. It knows nothing of orders.
 *
 * Everyone reads how the bodies stood when the step began and writes only its own result, so the
 * order of the bodies and the number of threads make no difference. */
#ifndef LS_RTS_CONTACTS_CONTACTS_H
#define LS_RTS_CONTACTS_CONTACTS_H

#include "rts/grid.h"
#include "rts/nav/layer.h"

/* Near bodies are compared in 16 bits, in 4096ths of a tile: "fine" units. Whole coordinates wrap,
 * but differences of under 8 tiles do not. */
enum {
    LS_FINE_SHIFT = 4,
    LS_FINE_ONE = LS_FIX_ONE >> LS_FINE_SHIFT,

    LS_LINEUP_SLACK = 8, /* the lists by rank can be read this far past their end */
    LS_CIRCLING = 2      /* a side is 1 or -1, times this round something that will not move */
};

/* A silhouette's traits. Its lowest bits are its team. */
enum {
    LS_TRAIT_TEAM = LS_MAX_TEAMS - 1,
    LS_TRAIT_FIXED = 1 << 6, /* nothing moves it */
    LS_TRAIT_FIRM = 1 << 7,  /* at work within range of its goal */
    LS_TRAIT_WALKS = 1 << 8,
    LS_TRAIT_PRESSES = 1 << 9,
    LS_TRAIT_TURNED_BACK = 1 << 10,
    LS_TRAIT_STUCK = 1 << 11,
    LS_TRAIT_CIRCLES_ON = 1 << 12, /* its side is LS_CIRCLING */
    LS_TRAIT_CIRCLES_BACK = 1 << 13,
    LS_TRAIT_STALLED = 1 << 14,
    LS_TRAIT_DESPERATE = 1 << 15 /* squeezes past any friend who walks */
};

/* What others see of a body: eight lanes' worth. */
typedef struct ls_silhouette {
    ls_stride point;
    int16_t radius;
    uint16_t tag; /* equal for bodies that have the same goal */
    uint16_t traits;
    int8_t heading_x, heading_y; /* in 127ths */
    int8_t stride_x, stride_y;   /* in 256ths of a tile */
    uint8_t squeeze;
    uint8_t weight; /* 4 for each doubling of its mass */
} ls_silhouette;

/* The size of a silhouette or an intent. */
typedef struct ls_eight {
    int16_t fields[8];
} ls_eight;

/* What stood in a walker's way. */
typedef enum ls_obstacle {
    LS_OBSTACLE_PASSING = 0, /* nobody, or a friend who will soon be gone */
    LS_OBSTACLE_MATE = 1,    /* has the same goal, and rests or has turned back */
    LS_OBSTACLE_RIVAL = 2,   /* a friend within range of its goal */
    LS_OBSTACLE_FIRM = 3     /* will not make way for some other reason */
} ls_obstacle;

/* What a body means to do: another eight lanes' worth, which only it looks at. */
typedef struct ls_intent {
    ls_stride heading; /* in 32767ths */
    ls_stride stride;
    int16_t pace;  /* the step that it wants */
    int16_t limit; /* the longest step that it can be made to take */
    int16_t way;   /* to its aim */
    int8_t side;
    int8_t wing; /* the side to which it prefers to go round rivals, or 0 */
} ls_intent;

/* Where a body stands, in raw units. */
typedef struct ls_footing {
    const ls_layer *layer; /* it fits in this, unless it is fixed */
    ls_vec2 position;
    ls_fix wall_radius;
    bool moved; /* in the last turn */
} ls_footing;

typedef struct ls_step_result {
    ls_stride step; /* in raw units */
    int8_t side;
    uint8_t squeeze; /* in 256ths, how much it shrinks to pass friends who come the other way */
    uint8_t obstacle;
    bool hindered;   /* held up or turned aside */
    uint32_t bumped; /* the obstacle's rank, unless it is passing */
} ls_step_result;

typedef struct ls_reach {
    int16_t length; /* two bodies are neighbours if they are nearer than the sum of these */
    int16_t layer;  /* negative for a body that meets none */
} ls_reach;

enum {
    /* A body that reaches further than is usual marks the districts in which a usual query could
     * meet it. Longer queries allow for the longest reach of all. */
    LS_USUAL_REACH = 11 * LS_FINE_ONE / 16,
    LS_USUAL_QUERY = LS_FINE_ONE,
    LS_DISTRICT_SHIFT = 18,
    LS_DISTRICT_STEP = LS_FINE_ONE / 16
};

typedef struct ls_contacts {
    const ls_grid *grid;
    /* By rank, which is a body's place in the grid's order. */
    ls_stride *points;
    ls_reach *reaches;
    ls_silhouette *silhouettes;
    ls_intent *intents;
    ls_footing *footings;

    uint8_t *districts; /* the longest reach that matters in each, in LS_DISTRICT_STEP */
    int32_t longest_reach;
    int32_t district_columns, district_rows;
    uint32_t salt;            /* differs from turn to turn */
    uint8_t set_bits[256][8]; /* the positions of each byte's ones */
} ls_contacts;

/* Bodies at rest put up with a slight overlap, so a crowd comes to a dead stop. */
static inline int16_t ls_resting_reach(int32_t radius) {
    return (int16_t)(radius - radius / 16);
}

static inline int16_t ls_walking_reach(int32_t radius, int32_t limit) {
    return (int16_t)(radius + limit + LS_FINE_ONE / 32);
}

/* How far past its own edge a body in motion looks. */
static inline int16_t ls_look_ahead(int32_t limit) {
    return (int16_t)(limit + LS_FINE_ONE / 8);
}

/* Works out the steps of the bodies from rank `first` up to `end`; `results[0]` is the first's. */
typedef void ls_contact_kernel(const ls_contacts *all, uint32_t first, uint32_t end,
                               ls_step_result *results);

ls_contact_kernel ls_portable_contacts, ls_avx2_contacts, ls_neon_contacts;

/* For a way that is available. */
ls_contact_kernel *ls_contact_kernel_for(ls_simd simd);
/* Fills in the grid, the size of the districts and the tables. */
void ls_contacts_init(ls_contacts *contacts, const ls_grid *grid);
/* After the lists are filled in, and before the kernel. */
void ls_contacts_map_reaches(ls_contacts *contacts);

#endif
