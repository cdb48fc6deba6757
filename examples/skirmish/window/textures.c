#include "textures.h"

#include "paint.h"

#include <math.h>

enum {
    SPRITE_SIZE = 48,
    DOTS_SIZE = 100,
    REFRESH_MS = 120
};

typedef SDL_Color shader(const void *subject, int x, int y);

/* Makes the texture if need be, then colours each pixel. */
static bool shade(SDL_Texture **texture, SDL_Renderer *renderer, int size, SDL_ScaleMode scaling,
                  shader *colour_of, const void *subject) {
    if (*texture == NULL) {
        *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                     SDL_TEXTUREACCESS_STREAMING, size, size);
    }
    void *pixels;
    int pitch;
    if (*texture == NULL || SDL_LockTexture(*texture, NULL, &pixels, &pitch) != 0) {
        return false;
    }
    for (int y = 0; y < size; y++) {
        Uint32 *row = (void *)((char *)pixels + (ptrdiff_t)y * pitch);
        for (int x = 0; x < size; x++) {
            SDL_Color c = colour_of(subject, x, y);
            row[x] = (Uint32)c.a << 24 | (Uint32)(c.r << 16 | c.g << 8 | c.b);
        }
    }
    SDL_UnlockTexture(*texture);
    SDL_SetTextureBlendMode(*texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(*texture, scaling);
    return true;
}

/* How far inside the shape a point is, in a square from -1 to 1. */
static float depth_in(int sprite, float x, float y) {
    switch (sprite) {
    case KIND_ARCHER:
        return fminf(0.8F - y, (y + 1) / 2 - fabsf(x) * 0.87F);
    case KIND_SOLDIER:
        return 0.86F - hypotf(x, y);
    case KIND_RIDER:
        return (1 - fabsf(x) - fabsf(y)) * 0.75F;
    case KIND_BASE:
        return fminf(1 - fmaxf(fabsf(x), fabsf(y)), fabsf(0.5F - hypotf(x, y)) + 0.02F) * 3;
    default:
        return 0.06F - fabsf(0.92F - hypotf(x, y));
    }
}

static SDL_Color sprite_colour(const void *subject, int x, int y) {
    int sprite = *(const int *)subject;
    float depth = depth_in(sprite, ((float)x + 0.5F) * 2 / SPRITE_SIZE - 1,
                           ((float)y + 0.5F) * 2 / SPRITE_SIZE - 1);
    float light = sprite == SPRITE_RING ? 1 : fmaxf(0.3F, fminf(depth * 5, 1));
    Uint8 grey = (Uint8)(255 * light);
    return (SDL_Color){grey, grey, grey, (Uint8)(255 * fmaxf(0, fminf(depth * 24 + 0.5F, 1)))};
}

static int ground_detail(const ls_terrain *terrain) {
    return terrain->width <= 256 ? 4 : 2; /* pixels to a tile */
}

static SDL_Color ground_colour(const void *subject, int x, int y) {
    const ls_terrain *terrain = subject;
    ls_fix pixel = LS_FIX_ONE / ground_detail(terrain);
    uint8_t tile = ls_terrain_at(terrain, (ls_vec2){x * pixel, y * pixel});
    bool wall_above =
        y > 0 && ls_terrain_at(terrain, (ls_vec2){x * pixel, (y - 1) * pixel}) == LS_TILE_WALL;
    uint32_t hash = (uint32_t)(x << 12 | y) * 2654435761U;
    int light = (int)(((hash ^ (hash >> 15)) * 2246822519U) >> 30) * 2;
    SDL_Color colour = tile == 0 ? (SDL_Color){52, 76, 50, 255} : (SDL_Color){44, 70, 78, 255};
    if (tile == LS_TILE_WALL) {
        colour = (SDL_Color){104, 102, 98, 255};
        light += light + (wall_above ? 0 : 26);
    } else if (wall_above) {
        light -= 18;
    }
    return (SDL_Color){(Uint8)(colour.r + light), (Uint8)(colour.g + light),
                       (Uint8)(colour.b + light), 255};
}

static SDL_Color fog_colour(const void *subject, int x, int y) {
    static const Uint8 darkness[] = {
        [LS_SIGHT_UNSEEN] = 215, [LS_SIGHT_EXPLORED] = 115, [LS_SIGHT_VISIBLE] = 0};
    const ls_fix cell = SKIRMISH_VISION_TILES * LS_FIX_ONE;
    return (SDL_Color){6, 8, 12, darkness[scene_sight(subject, (ls_vec2){x * cell, y * cell})]};
}

static SDL_Color dot_colour(const void *subject, int x, int y) {
    uint8_t army = ((const uint8_t *)subject)[y * DOTS_SIZE + x];
    return army == 0 ? (SDL_Color){0} : army_colour(army - 1);
}

static bool shade_dots(window_textures *textures, SDL_Renderer *renderer,
                       const window_scene *scene) {
    uint8_t armies[DOTS_SIZE * DOTS_SIZE] = {0};
    float scale = DOTS_SIZE / (float)scene->view.rules->map_size;
    for (uint32_t slot = 0; slot < scene->view.table.slots; slot++) {
        unsigned x = (unsigned)(int)(scene->units[slot].to.x * scale);
        unsigned y = (unsigned)(int)(scene->units[slot].to.y * scale);
        if (scene->units[slot].in_sight && x < DOTS_SIZE && y < DOTS_SIZE) {
            armies[y * DOTS_SIZE + x] = (uint8_t)(scene->view.units[slot].owner + 1);
        }
    }
    return shade(&textures->dots, renderer, DOTS_SIZE, SDL_ScaleModeNearest, dot_colour, armies);
}

bool textures_update(window_textures *textures, SDL_Renderer *renderer, const window_scene *scene) {
    bool good = true;
    for (int sprite = 0; sprite < SPRITE_COUNT && good; sprite++) {
        good = textures->sprites[sprite] != NULL ||
               shade(&textures->sprites[sprite], renderer, SPRITE_SIZE, SDL_ScaleModeLinear,
                     sprite_colour, &sprite);
    }
    int size = scene->view.rules->map_size;
    ls_terrain terrain = ls_terrain_read(scene->world);
    if (good && terrain.width == size &&
        (textures->ground == NULL || terrain.changes != textures->ground_changes)) {
        textures->ground_changes = terrain.changes;
        good = shade(&textures->ground, renderer, size * ground_detail(&terrain),
                     SDL_ScaleModeNearest, ground_colour, &terrain);
    }
    if (good && (textures->fog == NULL || SDL_GetTicks() - textures->refreshed_ms >= REFRESH_MS)) {
        textures->refreshed_ms = SDL_GetTicks();
        int cells = (size + SKIRMISH_VISION_TILES - 1) / SKIRMISH_VISION_TILES;
        good = shade(&textures->fog, renderer, cells, SDL_ScaleModeLinear, fog_colour, scene) &&
               shade_dots(textures, renderer, scene);
    }
    return good;
}

static void free_texture(SDL_Texture *texture) {
    if (texture != NULL) {
        SDL_DestroyTexture(texture);
    }
}

void textures_free(window_textures *textures) {
    for (int sprite = 0; sprite < SPRITE_COUNT; sprite++) {
        free_texture(textures->sprites[sprite]);
    }
    free_texture(textures->ground);
    free_texture(textures->fog);
    free_texture(textures->dots);
    *textures = (window_textures){0};
}
