/* Everything on screen, drawn from shapes. Colours are 0xRRGGBB. */
#include "window.h"

#include <SDL2_gfxPrimitives.h>

#define RGB(colour) (Uint8)((colour) >> 16), (Uint8)((colour) >> 8), (Uint8)(colour)

enum {
    WHITE = 0xf6f6fa,
    GREY = 0x8690a8,
    DARK = 0x1c1820,
    SKIN = 0xf2c09c,
    GOLD = 0xffd24a,
    LIT = 0x8cf0a0,
    HORIZON = 170,
    GLYPH = 8,
    PANEL_TOP = SANTA_HEIGHT - 48
};

/* Draws around a point, mirrored if `facing` is -1. */
typedef struct {
    SDL_Renderer *renderer;
    int x, y, facing;
} pen;

static Sint16 across(pen at, int x) {
    return (Sint16)(at.x + x * at.facing);
}

static Sint16 down(pen at, int y) {
    return (Sint16)(at.y + y);
}

static void oval(pen at, int x, int y, int half_width, int half_height, Uint32 colour) {
    filledEllipseRGBA(at.renderer, across(at, x), down(at, y), (Sint16)half_width,
                      (Sint16)half_height, RGB(colour), 255);
}

static void box(pen at, int left, int top, int right, int bottom, Uint32 colour) {
    boxRGBA(at.renderer, across(at, left), down(at, top), across(at, right), down(at, bottom),
            RGB(colour), 255);
}

static void peak(pen at, int x, int y, int half_width, int tip_x, int tip_y, Uint32 colour) {
    filledTrigonRGBA(at.renderer, across(at, x - half_width), down(at, y),
                     across(at, x + half_width), down(at, y), across(at, tip_x), down(at, tip_y),
                     RGB(colour), 255);
}

/* Centred on x. The font is ASCII. */
static void write_text(SDL_Renderer *renderer, int x, int y, int size, Uint32 colour,
                       const char *text) {
    int left = SDL_max(x - (int)SDL_strlen(text) * GLYPH * size / 2, 0);
    SDL_RenderSetScale(renderer, (float)size, (float)size);
    stringRGBA(renderer, (Sint16)(left / size), (Sint16)(y / size), text, RGB(colour), 255);
    SDL_RenderSetScale(renderer, 1, 1);
}

static Uint32 coat_of(int player) {
    return player % 2 == 0 ? 0xd42a30 : 0x1f9a55;
}

static void draw_landscape(SDL_Renderer *renderer) {
    pen at = {renderer, 0, 0, 1};
    for (int band = 0; band < HORIZON / 10; band++) {
        box(at, 0, band * 10, SANTA_WIDTH, band * 10 + 10, 0x0a1030 + (Uint32)band * 0x020304);
    }
    ls_rng rng;
    ls_rng_seed(&rng, 25);
    for (int star = 0; star < 70; star++) {
        int x = ls_rng_between(&rng, 0, SANTA_WIDTH);
        int y = ls_rng_between(&rng, 0, HORIZON - 50);
        box(at, x, y, x + star % 2, y + star % 2, star % 3 == 0 ? WHITE : GREY);
    }
    oval(at, 740, 52, 26, 26, 0xf8f0c8);
    box(at, 0, HORIZON, SANTA_WIDTH, SANTA_HEIGHT, 0xb4c6e4);
    for (int x = 170; x < SANTA_WIDTH - 160; x += ls_rng_between(&rng, 30, 80)) {
        pen tree = {renderer, x, HORIZON + ls_rng_between(&rng, 2, 14), 1};
        box(tree, -3, -8, 3, 0, 0x4a3020);
        for (int tier = 0; tier < 3; tier++) {
            peak(tree, 0, -8 - tier * 15, 22 - tier * 5, 0, -38 - tier * 13, 0x14483c);
        }
        peak(tree, 0, -53, 5, 0, -64, WHITE);
    }
    for (int drift = 0; drift < 22; drift++) {
        int x = ls_rng_between(&rng, 0, SANTA_WIDTH);
        oval(at, x, ls_rng_between(&rng, HORIZON + 30, PANEL_TOP), 30 + drift, 4, 0xc4d4ee);
    }
}

static void draw_santa(pen at, Uint32 coat, bool dizzy) {
    oval(at, 0, 44, 30, 6, 0x94a6c8);
    oval(at, -22, 0, 17, 20, 0x96683c); /* the sack */
    oval(at, -9, 40, 9, 5, DARK);
    oval(at, 12, 40, 10, 5, DARK);
    oval(at, 0, 12, 24, 26, coat);
    box(at, -18, 30, 18, 35, WHITE);
    box(at, -24, 14, 24, 20, DARK);
    box(at, 6, 12, 15, 22, GOLD);
    oval(at, 27, 4, 6, 6, DARK);
    oval(at, 5, -9, 15, 15, WHITE); /* the beard */
    oval(at, 5, -21, 11, 8, SKIN);
    oval(at, 15, -18, 3, 3, 0xe87870);
    box(at, dizzy ? 6 : 9, -23, 11, dizzy ? -22 : -20, DARK);
    peak(at, 3, -30, 13, -14, -50, coat);
    box(at, -11, -32, 17, -27, WHITE);
    oval(at, -15, -49, 5, 5, WHITE);
    for (int star = 0; dizzy && star < 4; star++) {
        ls_angle angle = (ls_angle)(SDL_GetTicks() * 90 + (Uint32)star * LS_ANGLE_QUARTER);
        oval(at, ls_fix_round(ls_cos(angle) * 28), ls_fix_round(ls_sin(angle) * 8) - 42, 4, 4,
             GOLD);
    }
}

static void draw_turned_box(SDL_Renderer *renderer, ls_pose pose, int half_width, int half_height,
                            Uint32 colour) {
    Sint16 xs[4];
    Sint16 ys[4];
    for (int i = 0; i < 4; i++) {
        ls_vec2 corner = {ls_fix_from_int(i % 3 == 0 ? half_width : -half_width),
                          ls_fix_from_int(i < 2 ? half_height : -half_height)};
        corner = ls_vec2_rotate(corner, pose.angle);
        xs[i] = (Sint16)ls_fix_round(ls_fix_add(pose.position.x, corner.x));
        ys[i] = (Sint16)ls_fix_round(ls_fix_add(pose.position.y, corner.y));
    }
    filledPolygonRGBA(renderer, xs, ys, 4, RGB(colour), 255);
}

static void draw_player(SDL_Renderer *renderer, const santa_picture *picture,
                        const santa_scene *scene, int player) {
    const santa_sprite *santa = &picture->santas[player];
    pen at = {renderer, ls_fix_round(santa->pose.position.x), ls_fix_round(santa->pose.position.y),
              player % 2 == 0 ? 1 : -1};
    if (santa->shown) {
        draw_santa(at, coat_of(player), scene->santas[player].score.dizzy > 0);
    }
    if (santa->shown && player == scene->player) {
        peak(at, 0, -72, 8, 0, -60, GOLD);
    }
    for (int place = 0; place < SANTA_PRESENTS; place++) {
        const santa_sprite *present = &picture->presents[player][place];
        if (present->shown) {
            draw_turned_box(renderer, present->pose, 12, 12, coat_of(player));
            draw_turned_box(renderer, present->pose, 12, 2, GOLD);
            draw_turned_box(renderer, present->pose, 2, 12, GOLD);
        }
    }
}

const char *const TECHNIQUE_NAMES[TECHNIQUES] = {"1 prediction", "2 interpolation", "3 reckoning",
                                                 "4 easing", "5 compensation"};

static void draw_panel(SDL_Renderer *renderer, const santa_scene *scene,
                       const santa_switches *switches, bool networked) {
    box((pen){renderer, 0, 0, 1}, 0, PANEL_TOP, SANTA_WIDTH, SANTA_HEIGHT, 0x101830);
    for (int i = 0; i < TECHNIQUES; i++) {
        if (networked || i == INTERPOLATION) {
            write_text(renderer, networked ? 75 + i * 135 : SANTA_WIDTH / 2, PANEL_TOP + 10, 1,
                       switches->uses[i] ? LIT : GREY, TECHNIQUE_NAMES[i]);
        }
    }
    if (networked) {
        char latency[32];
        SDL_snprintf(latency, sizeof latency, "-/+ latency %d ms", switches->latency_ms);
        write_text(renderer, 735, PANEL_TOP + 10, 1, switches->lossy ? LIT : GREY, "6 loss");
        write_text(renderer, 865, PANEL_TOP + 10, 1, GOLD, latency);
    }
    write_text(renderer, SANTA_WIDTH / 2, PANEL_TOP + 29, 1, WHITE, scene->figures);
}

void art_draw(SDL_Renderer *renderer, const santa_picture *picture, const santa_scene *scene,
              const santa_switches *switches, bool networked) {
    draw_landscape(renderer);
    for (int player = 0; player < SANTA_MOST_PLAYERS; player++) {
        draw_player(renderer, picture, scene, player);
    }
    char score[32];
    SDL_snprintf(score, sizeof score, "%3u : %-3u", scene->santas[0].score.points,
                 scene->santas[1].score.points);
    write_text(renderer, SANTA_WIDTH / 2, 24, 4, WHITE, score);
    write_text(renderer, SANTA_WIDTH / 2, SANTA_HEIGHT / 2, scene->failed ? 1 : 3, DARK,
               scene->banner);
    draw_panel(renderer, scene, switches, networked);
}
