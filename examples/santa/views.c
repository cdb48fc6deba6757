#include "views.h"

static void filter(void *context, const ls_world *world, int32_t player, ls_view_builder *builder) {
    (void)context, (void)player;
    const santa_body *bodies = ls_world_read(world, &SANTA_BODIES);
    const santa_score *scores = ls_world_read(world, &SANTA_SCORES);
    for (uint32_t each = 0; each < SANTA_MOST_PLAYERS; each++) {
        santa_body body = bodies[each];
        /* Only `step` needs the lag, and a viewer could not predict it. */
        for (int i = 0; i < SANTA_PRESENTS; i++) {
            body.presents[i].lag = 0;
        }
        if (body.present) {
            ls_view_add(builder, SANTA_KIND_BODY, each, &body);
            ls_view_add(builder, SANTA_KIND_SCORE, each, &scores[each]);
        }
    }
}

static bool validate(void *context, const ls_world *world, const ls_event *event) {
    (void)context, (void)world;
    return santa_is_command(event);
}

static void predict(void *context, void *avatar, const ls_turn *turn) {
    (void)context;
    santa_act(avatar, turn->event_count > 0 ? turn->events[0].player : LS_NO_PLAYER, turn, NULL,
              NULL);
}

const ls_view_rules SANTA_VIEW_RULES = {
    .name = "santa",
    .version = 1,
    .kinds = {[SANTA_KIND_BODY] = {.item_size = sizeof(santa_body), .fields = SANTA_BODY_FIELDS},
              [SANTA_KIND_SCORE] = {.item_size = sizeof(santa_score),
                                    .fields = SANTA_SCORE_FIELDS}},
    .filter = filter,
    .validate = validate,
    .predict = predict,
    .avatar_kind = SANTA_KIND_BODY};
