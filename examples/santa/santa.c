#include "santa.h"

enum {
    MARGIN = 80,
    RANK_SPACING = 60,
    RELOAD_TURNS = 15,
    DIZZY_TURNS = 30,
    HALF_WIDTH = 30,
    HALF_HEIGHT = 44,
    SPIN = 2200
};

static const ls_field PRESENT_FIELDS[] = {
    LS_FIELD(santa_present, position, LS_TYPE_VEC2),
    LS_FIELD(santa_present, velocity, LS_TYPE_VEC2),
    LS_FIELD(santa_present, lag, LS_TYPE_FIX),
    LS_FIELD(santa_present, spin, LS_TYPE_ANGLE),
    LS_FIELD(santa_present, flying, LS_TYPE_U8),
    LS_FIELD(santa_present, serial, LS_TYPE_U8),
    {0},
};
const ls_field SANTA_BODY_FIELDS[] = {
    LS_FIELD(santa_body, position, LS_TYPE_VEC2),
    LS_FIELD(santa_body, way, LS_TYPE_I8),
    LS_FIELD(santa_body, reload, LS_TYPE_U8),
    LS_FIELD(santa_body, thrown, LS_TYPE_U8),
    LS_FIELD(santa_body, present, LS_TYPE_U8),
    LS_STRUCT_FIELD(santa_body, presents, santa_present, PRESENT_FIELDS),
    {0},
};
const ls_field SANTA_SCORE_FIELDS[] = {
    LS_FIELD(santa_score, points, LS_TYPE_U32),
    LS_FIELD(santa_score, clamps, LS_TYPE_U32),
    LS_FIELD(santa_score, dizzy, LS_TYPE_U32),
    {0},
};

const ls_region SANTA_BODIES = {
    .name = "santas", .item_size = sizeof(santa_body), .fields = SANTA_BODY_FIELDS};
const ls_region SANTA_SCORES = {
    .name = "scores", .item_size = sizeof(santa_score), .fields = SANTA_SCORE_FIELDS};

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_world_add(world, &SANTA_BODIES, SANTA_MOST_PLAYERS);
    ls_world_add(world, &SANTA_SCORES, SANTA_MOST_PLAYERS);
    return ls_world_keep_past(world, &(ls_past_def){.turns = SANTA_LAG_LIMIT});
}

bool santa_is_command(const ls_event *event) {
    if (event->kind != LS_EVENT_MESSAGE) {
        return false;
    }
    const santa_move *move = event->data;
    return event->size == sizeof(santa_throw) ||
           (event->size == sizeof *move && move->way >= -1 && move->way <= 1);
}

static void throw_present(santa_body *body, const santa_throw *command, const ls_world *world,
                          uint32_t *clamps) {
    santa_present *present = &body->presents[body->thrown % SANTA_PRESENTS];
    ls_vec2 way = ls_vec2_normalize(ls_vec2_sub(command->aim, body->position));
    if (body->reload > 0 || (way.x == 0 && way.y == 0)) {
        return;
    }
    body->reload = RELOAD_TURNS;
    *present = (santa_present){.position = body->position,
                               .velocity = ls_vec2_scale(way, ls_fix_from_int(PRESENT_SPEED)),
                               .flying = true,
                               .serial = ++body->thrown};
    if (world != NULL && command->seen != SANTA_NOW) {
        ls_instant seen = ls_lag_clamp(world, command->seen, SANTA_LAG_LIMIT, clamps);
        present->lag = (ls_fix)(ls_world_turns(world) * LS_FIX_ONE - seen);
    }
}

static void fly(santa_present *present) {
    present->position = ls_vec2_add(present->position, present->velocity);
    present->spin = (ls_angle)(present->spin + SPIN);
    int32_t x = ls_fix_floor(present->position.x);
    int32_t y = ls_fix_floor(present->position.y);
    if (x < -MARGIN || x > SANTA_WIDTH + MARGIN || y < -MARGIN || y > SANTA_HEIGHT + MARGIN) {
        *present = (santa_present){0};
    }
}

static ls_vec2 starting_place(int32_t player) {
    int32_t x = MARGIN + player / 2 * RANK_SPACING;
    return (ls_vec2){ls_fix_from_int(player % 2 == 0 ? x : SANTA_WIDTH - x),
                     ls_fix_from_int((SANTA_TOP + SANTA_BOTTOM) / 2)};
}

void santa_act(santa_body *body, int32_t player, const ls_turn *turn, const ls_world *world,
               uint32_t *clamps) {
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        if (event->player != player) {
            continue;
        }
        if (event->kind == LS_EVENT_JOIN) {
            *body = (santa_body){.position = starting_place(player), .present = true};
        } else if (event->kind == LS_EVENT_LEAVE) {
            *body = (santa_body){0};
        } else if (!body->present || !santa_is_command(event)) {
            continue;
        } else if (event->size == sizeof(santa_move)) {
            body->way = ((const santa_move *)event->data)->way;
        } else {
            throw_present(body, event->data, world, clamps);
        }
    }
    if (!body->present) {
        return;
    }
    ls_fix y = ls_fix_add(body->position.y, ls_fix_from_int(body->way * SANTA_STRIDE));
    body->position.y = ls_fix_clamp(y, ls_fix_from_int(SANTA_TOP), ls_fix_from_int(SANTA_BOTTOM));
    body->reload = (uint8_t)(body->reload - (body->reload > 0));
    for (int i = 0; i < SANTA_PRESENTS; i++) {
        if (body->presents[i].flying) {
            fly(&body->presents[i]);
        }
    }
}

/* For its whole flight, a present meets the others where its thrower's screen has them. */
static bool hits(const ls_world *world, const santa_present *present, const santa_body *bodies,
                 int32_t victim) {
    ls_vec2 now = bodies[victim].position;
    if (!bodies[victim].present ||
        ls_fix_abs(ls_fix_sub(present->position.x, now.x)) > ls_fix_from_int(HALF_WIDTH)) {
        return false;
    }
    /* The present has made this turn's move, and the newest world of the past has not. */
    ls_instant then = (ls_world_turns(world) + 1) * LS_FIX_ONE - present->lag;
    santa_body before;
    santa_body after;
    ls_fix fraction;
    ls_fix y = now.y;
    if (present->lag >= LS_FIX_ONE && ls_lag_read(world, then, &SANTA_BODIES, (size_t)victim,
                                                  &before, &after, &fraction) == LS_OK) {
        if (!before.present || !after.present) {
            return false;
        }
        y = ls_fix_lerp(before.position.y, after.position.y, fraction);
    }
    return ls_fix_abs(ls_fix_sub(present->position.y, y)) <= ls_fix_from_int(HALF_HEIGHT);
}

static void score_hits(const ls_world *world, santa_body *bodies, santa_score *scores,
                       int32_t player) {
    for (int i = 0; i < SANTA_PRESENTS; i++) {
        santa_present *present = &bodies[player].presents[i];
        for (int32_t victim = 1 - player % 2; victim < SANTA_MOST_PLAYERS; victim += 2) {
            if (present->flying && hits(world, present, bodies, victim)) {
                *present = (santa_present){0};
                scores[player].points++;
                scores[victim].dizzy = DIZZY_TURNS;
            }
        }
    }
}

static void step(ls_world *world, const ls_turn *turn) {
    santa_body *bodies = ls_world_edit(world, &SANTA_BODIES);
    santa_score *scores = ls_world_edit(world, &SANTA_SCORES);
    for (int32_t player = 0; player < SANTA_MOST_PLAYERS; player++) {
        santa_act(&bodies[player], player, turn, world, &scores[player].clamps);
        scores[player].dizzy -= scores[player].dizzy > 0;
    }
    for (int32_t player = 0; player < SANTA_MOST_PLAYERS; player++) {
        score_hits(world, bodies, scores, player);
    }
}

const ls_game santa_game = {
    .name = "santa", .version = 1, .init = init, .step = step, .bot = santa_bot};
