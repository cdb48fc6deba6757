/* What a viewer's player feels: its own avatar, the others, its shots, and the end. */
#include "fixture.h"

static const ls_conditions ROUGH = {.latency_us = 75000,
                                    .jitter_us = 15000,
                                    .loss_ppm = 150000,
                                    .duplicate_ppm = 50000,
                                    .reorder_ppm = 50000};

static ls_fix avatar_x(const ls_viewer *viewer) {
    return ((const range_walker *)ls_viewer_frame(viewer).avatar_after)->x;
}

static void assert_avatar_comes_to_rest_truly(view_rig *rig, ls_held *held) {
    for (int frame = 0; frame < 120; frame++) {
        assert_int_equal(ls_viewer_hold(rig->viewers[0], held, &(int32_t){0}, 4), LS_OK);
        rig_run(rig, 1);
    }
    assert_int_equal(ls_viewer_status(rig->viewers[0]).pending, 0);
    assert_int_equal(avatar_x(rig->viewers[0]),
                     range_walkers(ls_authority_world(rig->authority))[0].x);
}

static void input_shows_on_the_next_turn_and_is_never_corrected(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &FAR);
    ls_held held = {0};
    for (int change = 0; change < 60; change++) {
        int32_t way = change % 3 - 1;
        int64_t turns = ls_viewer_frame(viewer).avatar_turns;
        for (int frame = 0; frame < 4; frame++) {
            assert_int_equal(ls_viewer_hold(viewer, &held, &way, sizeof way), LS_OK);
            rig_run(&rig, 1);
            ls_view_frame drawn = ls_viewer_frame(viewer);
            assert_true(drawn.avatar_turns == turns ||
                        ((const range_walker *)drawn.avatar_after)->way == way);
        }
        assert_true(change == 0 || ls_viewer_status(viewer).pending > 1);
    }
    assert_avatar_comes_to_rest_truly(&rig, &held);
    assert_int_equal(ls_viewer_status(viewer).commands, 61);
    assert_int_equal(ls_viewer_status(viewer).corrections, 0);
    assert_int_equal(ls_authority_status(rig.authority).late, 0);
    rig_close(&rig);
}

static void a_late_command_is_corrected(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &FAR);
    ls_held held = {0};
    *ls_simnet_link(&rig.net, 1, 0) = DEAD;
    ls_viewer_hold(viewer, &held, &(int32_t){1}, 4);
    rig_run(&rig, 20);
    assert_true(avatar_x(viewer) > 0);
    rig_set_links(&rig, &FAR);
    assert_avatar_comes_to_rest_truly(&rig, &held);
    assert_true(ls_viewer_status(viewer).corrections > 0);
    assert_int_equal(ls_authority_status(rig.authority).late, 1);
    rig_close(&rig);
}

static void on_a_rough_link_shots_run_once_and_hit_what_was_drawn(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &ROUGH);
    ls_smoother smoother = {0};
    ls_instant last = 0;
    int interpolated = 0;
    for (int frame = 0; frame < 1000; frame++) {
        range_shot shot = range_aim_in_view(viewer, &smoother);
        assert_true(frame == 0 || (shot.seen > last && shot.seen < last + LS_FIX_ONE * 5 / 4));
        last = shot.seen;
        interpolated += shot.seen <= ls_view_turns(ls_viewer_frame(viewer).after) * LS_FIX_ONE;
        assert_int_equal(ls_viewer_send(viewer, &shot, sizeof shot), LS_OK);
        rig_run(&rig, 1);
    }
    rig_run(&rig, 120);
    assert_in_range(interpolated, 950, 1000);
    assert_int_equal(tally_on(&rig)->shots, 1000);
    assert_in_range(tally_on(&rig)->hits, 990, 1000);
    rig_close(&rig);
}

static void play_goes_on_after_an_outage_and_a_new_port(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &FAR);
    ls_held held = {0};
    rig_set_links(&rig, &DEAD);
    ls_viewer_hold(viewer, &held, &(int32_t){-1}, 4);
    rig_run(&rig, 300);
    ls_view_frame frame = ls_viewer_frame(viewer);
    assert_int_equal(frame.avatar_turns - ls_view_turns(frame.newest), RANGE_TURN_RATE);
    rig.net.sockets[1].port++;
    rig_set_links(&rig, &FAR);
    rig_run(&rig, 180);
    assert_avatar_comes_to_rest_truly(&rig, &held);
    assert_true(avatar_x(viewer) < 0);
    assert_int_equal(tally_on(&rig)->leaves, 0);
    rig_close(&rig);
}

static void the_last_view_and_the_result_arrive(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_range(&rig, DEDICATED, PLAYER, &ROUGH);
    assert_int_equal(ls_viewer_send(viewer, "x", 1), LS_OK);
    rig_run(&rig, 180);
    assert_int_equal(rig.results[0], LS_FINISHED);
    assert_int_equal(rig.results[1], LS_FINISHED);
    assert_int_equal(ls_viewer_status(viewer).result, RANGE_RESULT);
    assert_int_equal(ls_viewer_status(viewer).turn, ls_authority_status(rig.authority).turn);
    assert_int_equal(ls_viewer_send(viewer, "x", 1), LS_ERROR_STATE);
    rig_close(&rig);
}

typedef struct {
    uint32_t count;
    int64_t in_view;
} noise;

static uint64_t noise_at(int64_t turns, uint32_t id) {
    return ((uint64_t)turns * 31 + id) * (uint64_t)(turns + id) * UINT64_C(0x9e3779b97f4a7c15);
}

static void show_noise(void *context, const ls_world *world, int32_t player,
                       ls_view_builder *builder) {
    (void)player;
    int64_t turns = ls_world_turns(world);
    for (uint32_t id = (uint32_t)turns; id < turns + ((const noise *)context)->count; id++) {
        ls_view_add(builder, 0, id, &(uint64_t){noise_at(turns, id)});
    }
}

static void count_changes(void *context, int32_t kind, uint32_t id, bool entered) {
    (void)kind, (void)id;
    ((noise *)context)->in_view += entered ? 1 : -1;
}

static size_t greet(void *context, const ls_world *world, int32_t player, void *bytes,
                    size_t capacity) {
    (void)context, (void)world;
    if (capacity >= 6 && player == 0) {
        memcpy(bytes, "hello", 6);
    }
    return 6;
}

static void views_of_many_datagrams_arrive_whole(void **state) {
    (void)state;
    static const ls_view_rules rules = {
        .name = "noise", .kinds = {{.item_size = 8}}, .filter = show_noise, .greet = greet};
    for (uint32_t count = 400; count <= 4000; count *= 10) {
        view_rig rig;
        noise own = {.count = count};
        ls_viewer *viewer = open_range(
            &rig, (ls_authority_def){.rules = &rules, .context = &own, .game = &RANGE_GAME},
            (ls_viewer_def){.rules = &rules, .context = &own, .on_change = count_changes},
            &(ls_conditions){.latency_us = 20000, .loss_ppm = 50000, .reorder_ppm = 20000});
        for (int frame = 0; frame < 100; frame++) {
            rig_run(&rig, 1);
            const ls_view *view = ls_viewer_frame(viewer).newest;
            ls_view_list list = ls_view_items(view, 0);
            assert_int_equal(list.count, count);
            assert_int_equal(own.in_view, count);
            for (size_t i = 0; i < count; i++) {
                assert_true(((const uint64_t *)list.items)[i] ==
                            noise_at(ls_view_turns(view), list.ids[i]));
            }
        }
        assert_true(ls_viewer_status(viewer).turn > 300);
        size_t size;
        assert_string_equal(ls_viewer_greeting(viewer, &size), "hello");
        rig_close(&rig);
    }
}

static void views_go_on_when_the_path_shrinks(void **state) {
    (void)state;
    static const ls_view_rules rules = {
        .name = "noise", .kinds = {{.item_size = 8}}, .filter = show_noise};
    for (uint32_t count = 70; count <= 1120; count *= 4) {
        view_rig rig;
        noise own = {.count = count};
        ls_viewer *viewer = open_range(
            &rig, (ls_authority_def){.rules = &rules, .context = &own, .game = &RANGE_GAME},
            (ls_viewer_def){.rules = &rules}, &FAR);
        rig.net.sockets[1].mtu = 576;
        rig_run(&rig, 240);
        assert_in_range(ls_world_turns(ls_authority_world(rig.authority)) -
                            ls_viewer_status(viewer).turn,
                        0, 30);
        rig_close(&rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_shows_on_the_next_turn_and_is_never_corrected),
        cmocka_unit_test(a_late_command_is_corrected),
        cmocka_unit_test(on_a_rough_link_shots_run_once_and_hit_what_was_drawn),
        cmocka_unit_test(play_goes_on_after_an_outage_and_a_new_port),
        cmocka_unit_test(the_last_view_and_the_result_arrive),
        cmocka_unit_test(views_of_many_datagrams_arrive_whole),
        cmocka_unit_test(views_go_on_when_the_path_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
