/* A bit for each team and cell, in rows of whole words. */
#include "rts/arguments.h"
#include "rts/shadows.h"

#include <string.h>

enum {
    RECENT_BITS = 12
};

typedef struct {
    int32_t columns, rows, teams, cell_shift;
} vision_shape;

static const ls_field shape_fields[] = {
    LS_FIELD(vision_shape, columns, LS_TYPE_I32),
    LS_FIELD(vision_shape, rows, LS_TYPE_I32),
    LS_FIELD(vision_shape, teams, LS_TYPE_I32),
    LS_FIELD(vision_shape, cell_shift, LS_TYPE_I32),
    {0},
};
static const ls_field word_fields[] = {LS_VALUE_FIELD(LS_TYPE_U64), {0}};
static const ls_region SHAPE = {
    .name = "rts.vision", .item_size = sizeof(vision_shape), .fields = shape_fields};
static const ls_region VISIBLE = {
    .name = "rts.visible", .item_size = sizeof(uint64_t), .fields = word_fields, .tracked = true};
static const ls_region EXPLORED = {
    .name = "rts.explored", .item_size = sizeof(uint64_t), .fields = word_fields, .tracked = true};

static size_t row_words(int32_t columns) {
    return ((size_t)columns + 63) / 64;
}

static size_t row_start(const ls_vision *vision, int32_t team, int32_t row) {
    return ((size_t)team * (size_t)vision->rows + (size_t)row) * row_words(vision->columns);
}

static size_t word_count(const vision_shape *shape) {
    return row_words(shape->columns) * (size_t)shape->rows * (size_t)shape->teams;
}

ls_result ls_vision_add(ls_world *world, int32_t width, int32_t height, int32_t cell_tiles,
                        int32_t teams) {
    int shift = ls_exponent_of(cell_tiles, 0, 3);
    if (!ls_map_size_is_valid(width, height) || shift < 0 || teams < 1 || teams > LS_MAX_TEAMS) {
        return ls_rts_refuse(world, "Vision covers 1 to 1,024 tiles a side, in cells of 1, 2, 4 or "
                                    "8 tiles, for 1 to 64 teams.");
    }
    ls_result result = ls_world_add(world, &SHAPE, 1);
    if (result != LS_OK) {
        return result;
    }
    vision_shape *shape = ls_world_edit(world, &SHAPE);
    *shape = (vision_shape){(width + cell_tiles - 1) >> shift, (height + cell_tiles - 1) >> shift,
                            teams, shift};
    result = ls_world_add(world, &VISIBLE, word_count(shape));
    return result == LS_OK ? ls_world_add(world, &EXPLORED, word_count(shape)) : result;
}

ls_vision ls_vision_read(const ls_world *world) {
    const vision_shape *shape = ls_world_read(world, &SHAPE);
    if (shape == NULL || !ls_map_size_is_valid(shape->columns, shape->rows) ||
        (uint32_t)shape->teams - 1 >= LS_MAX_TEAMS || (uint32_t)shape->cell_shift > 3 ||
        word_count(shape) != ls_world_count(world, &EXPLORED)) {
        return (ls_vision){0};
    }
    return (ls_vision){.columns = shape->columns,
                       .rows = shape->rows,
                       .teams = shape->teams,
                       .cell_shift = shape->cell_shift,
                       .visible = ls_world_read(world, &VISIBLE),
                       .explored = ls_world_read(world, &EXPLORED)};
}

static bool covers(const ls_vision *vision, int32_t team, int32_t x, int32_t y) {
    return (uint32_t)team < (uint32_t)vision->teams && (uint32_t)x < (uint32_t)vision->columns &&
           (uint32_t)y < (uint32_t)vision->rows;
}

/* Sets the cells from `first` to `last` for which `bits` has a bit. They are under 64, so they lie
 * in two words at most. */
static void set_bits(uint64_t *row, int32_t first, int32_t last, uint64_t bits) {
    bits &= (UINT64_C(2) << (last - first)) - 1;
    row[first >> 6] |= bits << (first & 63);
    row[last >> 6] |= bits >> 1 >> (63 - (first & 63));
}

static void set_disc(const ls_vision *vision, uint64_t *visible, int32_t team, int32_t x, int32_t y,
                     int32_t range) {
    for (int32_t down = 0, across = range; down <= range; down++) {
        while (across * across + down * down > range * range) {
            across--;
        }
        int32_t first = ls_fix_max(x - across, 0);
        int32_t last = ls_fix_min(x + across, vision->columns - 1);
        if (y - down >= 0) {
            set_bits(&visible[row_start(vision, team, y - down)], first, last, UINT64_MAX);
        }
        if (y + down < vision->rows) {
            set_bits(&visible[row_start(vision, team, y + down)], first, last, UINT64_MAX);
        }
    }
}

/* NULL if the world has no vision. */
static uint64_t *clear_visible(ls_world *world, const ls_vision *vision) {
    if (vision->visible == NULL) {
        return NULL;
    }
    uint64_t *visible = ls_world_edit(world, &VISIBLE);
    memset(visible, 0, row_start(vision, vision->teams, 0) * sizeof *visible);
    return visible;
}

static void explore_visible(ls_world *world, const ls_vision *vision) {
    uint64_t *explored = ls_world_edit(world, &EXPLORED);
    for (size_t i = 0, words = row_start(vision, vision->teams, 0); i < words; i++) {
        explored[i] |= vision->visible[i];
    }
}

/* Most of an army shares its cell with a unit whose view has been drawn already. */
typedef struct {
    uint32_t cell;
    uint16_t reach; /* the range drawn there + 1 */
    uint16_t outlook;
} drawn_view;

/* Whether such a view is still to be drawn. If so, it is noted as drawn. */
static inline bool is_new(drawn_view *recent, int32_t team, int32_t x, int32_t y, uint8_t range,
                          uint16_t outlook) {
    uint32_t cell = (uint32_t)(team << 20 | y << 10 | x);
    drawn_view *view = &recent[(cell * UINT32_C(0x9e3779b1)) >> (32 - RECENT_BITS)];
    if (view->cell == cell && view->reach > range && view->outlook == outlook) {
        return false;
    }
    *view = (drawn_view){cell, (uint16_t)(range + 1), outlook};
    return true;
}

void ls_vision_update(ls_world *world, const ls_vec2 *positions, const uint8_t *teams,
                      const uint8_t *ranges, uint32_t count) {
    const ls_vision vision = ls_vision_read(world);
    uint64_t *visible = clear_visible(world, &vision);
    if (visible == NULL) {
        return;
    }
    drawn_view recent[1 << RECENT_BITS] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        int32_t x = positions[i].x >> (16 + vision.cell_shift);
        int32_t y = positions[i].y >> (16 + vision.cell_shift);
        if (covers(&vision, teams[i], x, y) && is_new(recent, teams[i], x, y, ranges[i], 0)) {
            set_disc(&vision, visible, teams[i], x, y, ls_fix_min(ranges[i], LS_MAX_SIGHT));
        }
    }
    explore_visible(world, &vision);
}

static void set_view(const ls_vision *vision, uint64_t *visible, int32_t team,
                     const ls_viewpoint *from, const uint64_t *rows) {
    int32_t first = ls_fix_max(from->x - from->range, 0);
    int32_t last = ls_fix_min(from->x + from->range, vision->columns - 1);
    int32_t bottom = ls_fix_min(from->y + from->range, vision->rows - 1);
    for (int32_t y = ls_fix_max(from->y - from->range, 0); y <= bottom; y++) {
        uint64_t bits = rows[y - from->y + from->range] >> (first - from->x + from->range);
        set_bits(&visible[row_start(vision, team, y)], first, last, bits);
    }
}

void ls_vision_update_blocked(ls_world *world, const ls_vec2 *positions, const uint8_t *teams,
                              const uint8_t *ranges, const uint8_t *lifts, uint32_t count) {
    const ls_vision vision = ls_vision_read(world);
    uint64_t *visible = clear_visible(world, &vision);
    if (visible == NULL) {
        return;
    }
    const ls_relief relief = ls_relief_read(world, vision.cell_shift);
    drawn_view recent[1 << RECENT_BITS] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        ls_viewpoint from = {.x = positions[i].x >> (16 + vision.cell_shift),
                             .y = positions[i].y >> (16 + vision.cell_shift),
                             .range = ls_fix_min(ranges[i], LS_MAX_SIGHT)};
        if (!covers(&vision, teams[i], from.x, from.y)) {
            continue;
        }
        from.outlook = ls_relief_outlook(&relief, positions[i], lifts == NULL ? 0 : lifts[i]);
        if (is_new(recent, teams[i], from.x, from.y, ranges[i], from.outlook)) {
            uint64_t rows[LS_VIEW_ROWS];
            ls_relief_view(&relief, &from, rows);
            set_view(&vision, visible, teams[i], &from, rows);
        }
    }
    explore_visible(world, &vision);
}

ls_sight ls_vision_at(const ls_vision *vision, int32_t team, ls_vec2 point) {
    int32_t x = point.x >> (16 + vision->cell_shift);
    int32_t y = point.y >> (16 + vision->cell_shift);
    if (!covers(vision, team, x, y)) {
        return LS_SIGHT_UNSEEN;
    }
    size_t word = row_start(vision, team, y) + (size_t)(x >> 6);
    if ((vision->visible[word] >> (x & 63)) & 1) {
        return LS_SIGHT_VISIBLE;
    }
    return (vision->explored[word] >> (x & 63)) & 1 ? LS_SIGHT_EXPLORED : LS_SIGHT_UNSEEN;
}
