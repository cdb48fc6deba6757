#include "range.h"

#include <lockstep/past.h>

#include <string.h>

enum {
    SPEED = 5 * LS_FIX_ONE / RANGE_TURN_RATE,
    RADIUS = 4 * LS_FIX_ONE / 10,
    TURNS_PER_DODGE = 40
};

static const ls_field WALKER_FIELDS[] = {
    LS_FIELD(range_walker, x, LS_TYPE_FIX), LS_FIELD(range_walker, way, LS_TYPE_I32), {0}};
static const ls_region WALKERS = {
    .name = "walkers", .item_size = sizeof(range_walker), .fields = WALKER_FIELDS};
static const ls_region TALLY = {.name = "tally", .item_size = sizeof(range_tally)};

const range_walker *range_walkers(const ls_world *world) {
    return ls_world_read(world, &WALKERS);
}

const range_tally *range_tally_of(const ls_world *world) {
    return ls_world_read(world, &TALLY);
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_world_add(world, &WALKERS, RANGE_TARGET + 1);
    ls_world_add(world, &TALLY, 1);
    return ls_world_keep_past(world, &(ls_past_def){.turns = RANGE_LIMIT_TURNS});
}

static void walk(range_walker *walker, int32_t player, const ls_turn *turn) {
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        if (event->kind == LS_EVENT_MESSAGE && event->player == player &&
            event->size == sizeof walker->way) {
            walker->way = ls_fix_clamp(*(const int32_t *)event->data, -1, 1);
        }
    }
    walker->x = ls_fix_add(walker->x, ls_fix_mul(ls_fix_from_int(walker->way), SPEED));
}

static void shoot(ls_world *world, range_tally *tally, const range_shot *shot) {
    ls_instant seen = shot->compensated
                          ? ls_lag_clamp(world, shot->seen, RANGE_LIMIT_TURNS, &tally->clamps)
                          : ls_world_turns(world) * LS_FIX_ONE;
    range_walker before;
    range_walker after;
    ls_fix fraction;
    tally->shots++;
    if (ls_lag_read(world, seen, &WALKERS, RANGE_TARGET, &before, &after, &fraction) == LS_OK) {
        ls_fix x = ls_fix_lerp(before.x, after.x, fraction);
        tally->hits += ls_fix_abs(ls_fix_sub(x, shot->aim)) <= RADIUS;
    }
}

static void step(ls_world *world, const ls_turn *turn) {
    range_tally *tally = ls_world_edit(world, &TALLY);
    for (size_t i = 0; i < turn->event_count; i++) {
        const ls_event *event = &turn->events[i];
        if (event->kind == LS_EVENT_JOIN) {
            tally->joins++;
        } else if (event->kind == LS_EVENT_LEAVE) {
            tally->leaves++;
            tally->last_cause = *(const uint8_t *)event->data;
        } else if (event->size == sizeof(range_shot)) {
            shoot(world, tally, event->data);
        } else if (event->size == 1) {
            ls_world_end(world, RANGE_RESULT);
        }
    }
    range_walker *walkers = ls_world_edit(world, &WALKERS);
    range_walker *target = &walkers[RANGE_TARGET];
    if (target->way == 0 || ls_rng_below(ls_world_rng(world), TURNS_PER_DODGE) == 0) {
        target->way = target->way > 0 ? -1 : 1;
    }
    for (int32_t i = 0; i <= RANGE_TARGET; i++) {
        walk(&walkers[i], i, turn);
    }
}

const ls_game RANGE_GAME = {.name = "range", .init = init, .step = step};

static void filter(void *context, const ls_world *world, int32_t player, ls_view_builder *builder) {
    (void)context;
    ls_view_add(builder, 0, RANGE_TARGET, &range_walkers(world)[RANGE_TARGET]);
    if (player != LS_NO_PLAYER) {
        ls_view_add(builder, 0, (uint32_t)player, &range_walkers(world)[player]);
    }
}

static bool validate(void *context, const ls_world *world, const ls_event *event) {
    (void)context, (void)world;
    const int32_t *way = event->data;
    return event->size != sizeof *way || (*way >= -1 && *way <= 1);
}

static void predict(void *context, void *avatar, const ls_turn *turn) {
    (void)context;
    walk(avatar, turn->event_count > 0 ? turn->events[0].player : LS_NO_PLAYER, turn);
}

const ls_view_rules RANGE_RULES = {
    .name = "range",
    .kinds = {{.item_size = sizeof(range_walker), .fields = WALKER_FIELDS}},
    .filter = filter,
    .validate = validate,
    .predict = predict};

static range_shot aim_along(const ls_track *track, ls_instant instant, ls_smoother *smoother) {
    static const ls_smoothing SMOOTHING = {.reckon_turns = 6 * LS_FIX_ONE,
                                           .half_life_turns = 2 * LS_FIX_ONE,
                                           .snap_distance = 2 * LS_FIX_ONE};
    ls_pose drawn = ls_smoother_follow(smoother, track, instant, &SMOOTHING);
    return (range_shot){instant, drawn.position.x, true};
}

range_shot range_aim_in_view(const ls_viewer *viewer, ls_smoother *smoother) {
    ls_view_frame frame = ls_viewer_frame(viewer);
    const range_walker *before = ls_view_find(frame.before, 0, RANGE_TARGET);
    const range_walker *after = ls_view_find(frame.after, 0, RANGE_TARGET);
    ls_track track = {ls_view_turns(frame.before),
                      ls_view_turns(frame.after),
                      {.position.x = before->x},
                      {.position.x = after->x}};
    return aim_along(&track, frame.instant, smoother);
}

range_shot range_aim_in_match(ls_match *match, ls_smoother *smoother) {
    ls_status status = ls_match_status(match);
    const ls_world *after = ls_match_world(match);
    const ls_world *before = ls_match_world_at(match, status.turn - 1);
    before = before != NULL ? before : after;
    ls_track track = {ls_world_turns(before),
                      ls_world_turns(after),
                      {.position.x = range_walkers(before)[RANGE_TARGET].x},
                      {.position.x = range_walkers(after)[RANGE_TARGET].x}};
    return aim_along(&track, ls_instant_to_draw(status.turn, status.fraction), smoother);
}
