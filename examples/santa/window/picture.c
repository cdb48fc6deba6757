/* From what is known of the worlds to where things are drawn. */
#include "window.h"

enum {
    RECKON_TURNS = 10,
    HALF_LIFE_TURNS = 3,
    SNAP_PIXELS = 120
};

void scene_take_worlds(santa_scene *scene, const ls_world *before, const ls_world *after,
                       ls_instant instant) {
    before = before != NULL ? before : after;
    const santa_body *were = ls_world_read(before, &SANTA_BODIES);
    const santa_body *are = ls_world_read(after, &SANTA_BODIES);
    const santa_score *scores = ls_world_read(after, &SANTA_SCORES);
    for (int i = 0; i < SANTA_MOST_PLAYERS; i++) {
        scene->santas[i] = (santa_sighting){
            were[i], are[i], ls_world_turns(before), ls_world_turns(after), instant, scores[i]};
    }
}

static ls_pose pose_at(ls_vec2 position, ls_angle angle) {
    return (ls_pose){.position = {position.x, position.y, 0}, .angle = angle};
}

/* Without interpolation, things jump from turn to turn. */
static ls_instant instant_of(const santa_sighting *sighting, const santa_switches *switches) {
    return switches->uses[INTERPOLATION]
               ? sighting->instant
               : (sighting->instant + LS_FIX_ONE - 1) / LS_FIX_ONE * LS_FIX_ONE;
}

static void follow(santa_sprite *sprite, const santa_sighting *sighting, ls_pose before,
                   ls_pose after, const santa_switches *switches) {
    ls_smoothing smoothing = {
        .reckon_turns = ls_fix_from_int(switches->uses[RECKONING] ? RECKON_TURNS : 0),
        .half_life_turns = ls_fix_from_int(switches->uses[EASING] ? HALF_LIFE_TURNS : 0),
        .snap_distance = ls_fix_from_int(SNAP_PIXELS)};
    ls_track track = {sighting->before_turns, sighting->after_turns, before, after};
    sprite->pose =
        ls_smoother_follow(&sprite->smoother, &track, instant_of(sighting, switches), &smoothing);
    sprite->shown = true;
}

static void follow_present(santa_sprite *sprite, const santa_sighting *sighting, int place,
                           const santa_switches *switches) {
    const santa_present *after = &sighting->after.presents[place];
    const santa_present *before = &sighting->before.presents[place];
    if (!after->flying || after->serial != sprite->serial) {
        *sprite = (santa_sprite){.serial = after->serial};
    }
    if (after->flying) {
        bool just_thrown = !before->flying || before->serial != after->serial;
        follow(sprite, sighting,
               just_thrown ? pose_at(sighting->before.position, 0)
                           : pose_at(before->position, before->spin),
               pose_at(after->position, after->spin), switches);
    }
}

void picture_update(santa_picture *picture, santa_scene *scene, const santa_switches *switches) {
    scene->seen = SANTA_NOW;
    for (int32_t player = 0; player < SANTA_MOST_PLAYERS; player++) {
        const santa_sighting *sighting = &scene->santas[player];
        const santa_body *before = sighting->before.present ? &sighting->before : &sighting->after;
        if (sighting->after.present) {
            follow(&picture->santas[player], sighting, pose_at(before->position, 0),
                   pose_at(sighting->after.position, 0), switches);
        } else {
            picture->santas[player] = (santa_sprite){0};
        }
        for (int place = 0; place < SANTA_PRESENTS; place++) {
            follow_present(&picture->presents[player][place], sighting, place, switches);
        }
        if (sighting->after.present && player != scene->player && switches->uses[COMPENSATION]) {
            scene->seen = instant_of(sighting, switches);
        }
    }
}
