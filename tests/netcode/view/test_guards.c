/* Bad input from a viewer is clamped or refused, and counted. */
#include "fixture.h"
#include "support/allocator.h"
#include "timeline/event_codec.h"
#include "view/viewer.h"

static ls_authority_info totals_after_a_while(view_rig *rig) {
    rig_run(rig, 120);
    assert_int_equal(rig->results[0], LS_OK);
    assert_int_equal(rig->results[1], LS_OK);
    return ls_authority_status(rig->authority);
}

static void events_that_are_not_its_own_are_refused(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &FAR);
    const int32_t way = 1;
    const ls_event events[] = {
        {.kind = LS_EVENT_MESSAGE, .player = 1, .data = &way, .size = sizeof way},
        {.kind = LS_EVENT_MESSAGE, .player = LS_NO_PLAYER},
        {.kind = LS_EVENT_MESSAGE, .flags = LS_EVENT_FLAG_TRANSIENT},
        {.kind = LS_EVENT_JOIN},
        {.kind = LS_EVENT_LEAVE}};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(ls_viewer_send_event(viewer, &events[i]), LS_OK);
    }
    assert_int_equal(ls_viewer_send(viewer, &(int32_t){2}, 4), LS_OK);
    ls_authority_info totals = totals_after_a_while(&rig);
    assert_int_equal(totals.forbidden, 5);
    assert_int_equal(totals.invalid, 1);
    assert_int_equal(totals.commands, 0);
    assert_int_equal(ls_viewer_status(viewer).refused, 6);
    assert_int_equal(ls_viewer_status(viewer).pending, 0);
    assert_int_equal(((const range_walker *)ls_viewer_frame(viewer).avatar_after)->x, 0);
    assert_int_equal(range_walkers(ls_authority_world(rig.authority))[1].x, 0);
    rig_close(&rig);
}

static void a_flood_is_cut_to_the_rate_and_held_controls_get_through(void **state) {
    (void)state;
    view_rig rig;
    ls_authority_def def = DEDICATED;
    def.commands_per_second = 50;
    ls_viewer *viewer = open_range(&rig, def, PLAYER, &FAR);
    ls_held held = {0};
    for (int i = 0; i < 500; i++) {
        assert_int_equal(ls_viewer_send(viewer, &(range_shot){0}, sizeof(range_shot)), LS_OK);
    }
    for (int frame = 0; frame < 120; frame++) {
        assert_int_equal(ls_viewer_hold(viewer, &held, &(int32_t){1}, 4), LS_OK);
        rig_run(&rig, 1);
    }
    ls_authority_info totals = totals_after_a_while(&rig);
    assert_in_range(tally_on(&rig)->shots, 50, 75);
    assert_int_equal(totals.commands + totals.flooded, ls_viewer_status(viewer).commands);
    assert_int_equal(ls_viewer_status(viewer).refused, totals.flooded);
    assert_int_equal(range_walkers(ls_authority_world(rig.authority))[0].way, 1);

    static const uint8_t large[4097];
    assert_int_equal(ls_viewer_send(viewer, large, sizeof large), LS_ERROR_LIMIT);
    viewer->max_command_size = sizeof large;
    assert_int_equal(ls_viewer_send(viewer, large, sizeof large), LS_OK);
    assert_int_equal(totals_after_a_while(&rig).flooded, totals.flooded + 1);
    rig_close(&rig);
}

static void impossible_turns_and_views_are_counted(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &FAR);
    ls_viewer_send(viewer, &(range_shot){INT64_MAX, 0, true}, sizeof(range_shot));
    viewer->last_turn = INT64_MAX;
    ls_viewer_send(viewer, &(range_shot){-1, 0, true}, sizeof(range_shot));

    ls_packet packet;
    ls_packet_begin(&packet, &viewer->station.endpoint.mesh, viewer->link);
    ls_write_u8(&packet.frames, LS_FRAME_VIEW_ACK);
    ls_write_varint(&packet.frames, 1000000);
    ls_write_u8(&packet.frames, 200);
    ls_packet_send(&packet);
    ls_write_varint(&packet.frames, 5);
    ls_link_post(viewer->link, LS_CONTROL, &packet.frames);

    ls_authority_info totals = totals_after_a_while(&rig);
    assert_int_equal(totals.clamped, 1);
    assert_int_equal(totals.impossible, 1);
    assert_int_equal(totals.malformed, 2);
    assert_int_equal(tally_on(&rig)->clamps, 2);
    assert_in_range(totals.turn - ls_viewer_status(viewer).turn, 1, 7);
    rig_close(&rig);
}

static void assert_refused(ls_authority_def def, ls_result code, const char *cause) {
    view_rig rig;
    assert_false(rig_open(&rig, def, &FAR, 1));
    assert_int_equal(rig.errors[0].code, code);
    assert_contains(rig.errors[0].text, cause);
    rig_close(&rig);
}

static void bad_definitions_say_why(void **state) {
    (void)state;
    ls_view_rules blind = RANGE_RULES;
    blind.filter = NULL;
    assert_refused((ls_authority_def){.rules = &RANGE_RULES}, LS_ERROR_ARGUMENT, "game or a match");
    assert_refused((ls_authority_def){.game = &RANGE_GAME}, LS_ERROR_ARGUMENT, "`rules`");
    assert_refused((ls_authority_def){.rules = &blind, .game = &RANGE_GAME}, LS_ERROR_ARGUMENT,
                   "`filter`");
    assert_refused((ls_authority_def){.rules = &RANGE_RULES,
                                      .game = &RANGE_GAME,
                                      .setup = &(ls_setup){.players = 65}},
                   LS_ERROR_LIMIT, "64 seats");
}

/* A link that finds no memory is dialled again, or its caller is told that there is no room. */
static ls_result play_a_little(ls_allocator allocator, void *context) {
    (void)context;
    view_rig rig;
    ls_authority_def def = DEDICATED;
    ls_viewer_def own = PLAYER;
    def.allocator = own.allocator = allocator;
    ls_result result = LS_ERROR_MEMORY;
    if (rig_open(&rig, def, &(ls_conditions){0}, 1) && rig_join(&rig, 0, own) != NULL) {
        for (int frame = 0; frame < 8; frame++) {
            rig_run(&rig, 1);
            ls_viewer_send(rig.viewers[0], &(int32_t){1}, 4);
        }
        result = rig.results[0] != LS_OK ? rig.results[0] : rig.results[1];
    }
    rig_close(&rig);
    return result == LS_ERROR_MATCH_FULL ? LS_ERROR_MEMORY : result;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(play_a_little, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_that_are_not_its_own_are_refused),
        cmocka_unit_test(a_flood_is_cut_to_the_rate_and_held_controls_get_through),
        cmocka_unit_test(impossible_turns_and_views_are_counted),
        cmocka_unit_test(bad_definitions_say_why),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
