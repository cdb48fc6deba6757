#include "rts/rescue.h"

#include <string.h>

enum {
    REACH = 32,
    SIDE = 2 * REACH + 1,
    ROOMY = 16 /* tiles; less open ground than this is a pocket, and the last resort */
};

static const ls_field bits_fields[] = {LS_VALUE_FIELD(LS_TYPE_U8), {0}};
static const ls_region OLD_WALLS = {
    .name = "rts.old_walls", .item_size = 1, .fields = bits_fields, .tracked = true};

static size_t tile_count(const ls_terrain *terrain) {
    return (size_t)terrain->width * (size_t)terrain->height;
}

ls_result ls_old_walls_add(ls_world *world, const ls_terrain *terrain) {
    return ls_world_add(world, &OLD_WALLS, (tile_count(terrain) + 7) / 8);
}

const uint8_t *ls_old_walls_read(const ls_world *world) {
    return ls_world_read(world, &OLD_WALLS);
}

/* A bit for each of up to eight tiles. Of all costs, only a wall's has its top bit set. */
static uint8_t walls_among(const uint8_t *tiles, size_t count) {
    uint64_t costs = 0;
    memcpy(&costs, tiles, count);
    return (uint8_t)((costs >> 7 & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080) >>
                     56);
}

void ls_old_walls_update(ls_world *world, const ls_terrain *terrain) {
    const uint8_t *old = ls_old_walls_read(world);
    for (size_t first = 0, count = tile_count(terrain); old != NULL && first < count; first += 8) {
        uint8_t walls = count - first >= 8 ? walls_among(terrain->tiles + first, 8)
                                           : walls_among(terrain->tiles + first, count - first);
        if (old[first / 8] != walls) {
            *(uint8_t *)ls_world_edit_items(world, &OLD_WALLS, first / 8, 1) = walls;
        }
    }
}

/* Breadth-first searches in a square window round the unit. A cell is a tile's index in it. */
typedef struct {
    const ls_terrain *terrain;
    const uint8_t *old_walls;
    int32_t left, top;
    bool seen[SIDE * SIDE];
} window;

static bool is_open(const window *around, int32_t cell) {
    return ls_tile_is_open(around->terrain, around->left + cell % SIDE, around->top + cell / SIDE);
}

static bool was_open(const window *around, int32_t cell) {
    int32_t x = around->left + cell % SIDE;
    int32_t y = around->top + cell / SIDE;
    int32_t tile = y * around->terrain->width + x;
    return ls_tile_is_on_map(around->terrain, x, y) &&
           (around->old_walls[tile / 8] >> (tile % 8) & 1) == 0;
}

/* Appends the cells beside `cell` that pass the test, and returns the queue's new length. */
static int32_t spread(window *around, int32_t cell, bool (*passes)(const window *, int32_t),
                      uint16_t *queue, int32_t length) {
    const int32_t beside[4] = {
        cell % SIDE > 0 ? cell - 1 : cell, cell % SIDE < SIDE - 1 ? cell + 1 : cell,
        cell >= SIDE ? cell - SIDE : cell, cell < SIDE * (SIDE - 1) ? cell + SIDE : cell};
    for (int i = 0; i < 4; i++) {
        if (!around->seen[beside[i]] && passes(around, beside[i])) {
            around->seen[beside[i]] = true;
            queue[length++] = (uint16_t)beside[i];
        }
    }
    return length;
}

static bool is_roomy(const window *around, int32_t cell) {
    window room = {.terrain = around->terrain, .left = around->left, .top = around->top};
    uint16_t queue[ROOMY + 4] = {(uint16_t)cell};
    int32_t length = 1;
    room.seen[cell] = true;
    for (int32_t next = 0; next < length && length < ROOMY; next++) {
        length = spread(&room, queue[next], is_open, queue, length);
    }
    return length >= ROOMY;
}

/* The nearest open cell that the unit could have walked to before, or -1. */
static int32_t find_way_out(window *around) {
    uint16_t queue[SIDE * SIDE];
    queue[0] = SIDE * SIDE / 2;
    around->seen[queue[0]] = true;
    int32_t pocket = -1;
    for (int32_t next = 0, length = was_open(around, queue[0]); next < length; next++) {
        if (is_open(around, queue[next])) {
            if (is_roomy(around, queue[next])) {
                return queue[next];
            }
            pocket = pocket < 0 ? queue[next] : pocket;
        }
        length = spread(around, queue[next], was_open, queue, length);
    }
    return pocket;
}

bool ls_rescue(const ls_terrain *terrain, const uint8_t *old_walls, ls_vec2 *point) {
    window around = {terrain, old_walls, (point->x >> 16) - REACH, (point->y >> 16) - REACH, {0}};
    int32_t cell = old_walls != NULL ? find_way_out(&around) : -1;
    if (cell < 0) {
        return ls_terrain_find_open(terrain, point, REACH);
    }
    *point = (ls_vec2){(around.left + cell % SIDE) * LS_FIX_ONE + LS_FIX_HALF,
                       (around.top + cell / SIDE) * LS_FIX_ONE + LS_FIX_HALF};
    return true;
}
