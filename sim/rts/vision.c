/* A bit for each team and cell, in rows of whole words. */
#include "rts/arguments.h"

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

/* A span is under 64 cells long, so it lies in two words at most. */
static void set_span(uint64_t *row, int32_t first, int32_t last) {
    uint64_t span = (UINT64_C(2) << (last - first)) - 1;
    row[first >> 6] |= span << (first & 63);
    row[last >> 6] |= span >> 1 >> (63 - (first & 63));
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
            set_span(&visible[row_start(vision, team, y - down)], first, last);
        }
        if (y + down < vision->rows) {
            set_span(&visible[row_start(vision, team, y + down)], first, last);
        }
    }
}

void ls_vision_update(ls_world *world, const ls_vec2 *positions, const uint8_t *teams,
                      const uint8_t *ranges, uint32_t count) {
    const ls_vision vision = ls_vision_read(world);
    if (vision.visible == NULL) {
        return;
    }
    size_t words = row_start(&vision, vision.teams, 0);
    uint64_t *visible = ls_world_edit(world, &VISIBLE);
    memset(visible, 0, words * sizeof *visible);

    /* Most of an army shares its cell with a unit whose disc has been drawn already. */
    struct {
        uint32_t cell;
        uint32_t reach; /* the range drawn there + 1 */
    } recent[1 << RECENT_BITS] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        int32_t x = positions[i].x >> (16 + vision.cell_shift);
        int32_t y = positions[i].y >> (16 + vision.cell_shift);
        if (!covers(&vision, teams[i], x, y)) {
            continue;
        }
        uint32_t cell = (uint32_t)(teams[i] << 20 | y << 10 | x);
        uint32_t at = (cell * UINT32_C(0x9e3779b1)) >> (32 - RECENT_BITS);
        if (recent[at].cell != cell || recent[at].reach <= ranges[i]) {
            recent[at].cell = cell;
            recent[at].reach = ranges[i] + 1U;
            set_disc(&vision, visible, teams[i], x, y, ls_fix_min(ranges[i], LS_MAX_SIGHT));
        }
    }
    uint64_t *explored = ls_world_edit(world, &EXPLORED);
    for (size_t i = 0; i < words; i++) {
        explored[i] |= visible[i];
    }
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
