#include "rts/nav/ground.h"

#include "rts/terrain.h"

static const ls_field ground_fields[] = {LS_VALUE_FIELD(LS_TYPE_U8), {0}};
const ls_region ls_ground_region = {
    .name = "rts.ground", .item_size = 1, .fields = ground_fields, .tracked = true};

void ls_ground_fill(ls_world *world, ls_rect tiles, uint8_t ground) {
    ls_terrain_edit(world, &ls_ground_region, tiles, ground);
}

uint8_t ls_ground_at(const ls_world *world, ls_vec2 point) {
    return ls_tile_byte_at(world, &ls_ground_region, point);
}

bool ls_footprint_is_clear(const ls_world *world, ls_rect footprint, uint8_t move_class) {
    ls_terrain terrain = ls_terrain_read(world);
    ls_rect on_map = ls_rect_clip(footprint, terrain.width, terrain.height);
    if (on_map.width == 0 || on_map.width != footprint.width || on_map.height != footprint.height) {
        return false;
    }
    const uint8_t *grounds = ls_tile_bytes(world, &ls_ground_region);
    const uint8_t *heights = ls_tile_bytes(world, &ls_heights_region);
    uint8_t level = ls_tile_byte(&terrain, heights, footprint.x, footprint.y);
    move_class = move_class == 0 ? LS_CLASS_LAND : move_class;
    for (int32_t y = footprint.y; y < footprint.y + footprint.height; y++) {
        for (int32_t x = footprint.x; x < footprint.x + footprint.width; x++) {
            if (!ls_tile_is_open(&terrain, x, y) ||
                ls_tile_byte(&terrain, heights, x, y) != level ||
                !ls_ground_admits(ls_tile_byte(&terrain, grounds, x, y), move_class,
                                  LS_MAX_TEAMS)) {
                return false;
            }
        }
    }
    return true;
}
