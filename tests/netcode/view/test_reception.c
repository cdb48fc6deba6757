/* Whatever its authority says, a viewer keeps its promises to the application. */
#include "fixture.h"
#include "view/authority.h"
#include "view/viewer.h"

static const uint8_t END[] = {LS_VIEW_END, 14};

static void post(view_rig *rig, const uint8_t *bytes, size_t size) {
    ls_buffer message = {.data = (uint8_t *)bytes, .size = size};
    ls_link_post(rig->authority->clients[0]->link, LS_BULK, &message);
}

/* A view with no items. */
static void post_view(view_rig *rig, uint64_t number, int64_t turns, uint64_t refused) {
    uint8_t storage[64];
    ls_buffer message = ls_buffer_over(storage, sizeof storage);
    ls_write_u8(&message, LS_VIEW_RELIABLE);
    ls_write_varint(&message, number);
    ls_write_u16(&message, 0);
    ls_write_varint(&message, (uint64_t)turns);
    ls_write_u16(&message, 0);
    ls_write_varint(&message, refused);
    ls_write_u8(&message, 3);
    post(rig, message.data, message.size);
}

/* The authority sends no more views of its own. */
static ls_viewer *open_quiet_range(view_rig *rig) {
    ls_viewer *viewer = open_range(rig, DEDICATED, PLAYER, &(ls_conditions){0});
    rig->authority->def.turns_per_view = INT32_MAX;
    rig_run(rig, 2);
    return viewer;
}

static void assert_malformed(view_rig *rig) {
    rig_run(rig, 10);
    assert_int_equal(rig->results[1], LS_ERROR_DAMAGED);
    assert_contains(rig->errors[1].text, "malformed");
    rig_close(rig);
}

static void there_is_no_end_before_a_view(void **state) {
    (void)state;
    view_rig rig;
    ls_authority_def def = DEDICATED;
    def.setup = &(ls_setup){.players = 2};
    assert_true(rig_open(&rig, def, &(ls_conditions){0}, 1));
    ls_viewer *viewer = rig_join(&rig, 0, PLAYER);
    rig_run(&rig, 10);
    assert_int_equal(ls_viewer_status(viewer).phase, LS_PHASE_LOBBY);
    post(&rig, END, sizeof END);
    assert_malformed(&rig);
}

static void a_second_greeting_cannot_change_the_seat(void **state) {
    (void)state;
    view_rig rig;
    open_quiet_range(&rig);
    post(&rig, (const uint8_t[]){LS_VIEW_GREETING, 0, 60, 100}, 4);
    assert_malformed(&rig);
}

static void the_end_is_final(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_quiet_range(&rig);
    int64_t turn = ls_viewer_status(viewer).turn;
    post(&rig, END, sizeof END);
    post_view(&rig, viewer->newest->number + 1, turn + 1, 0);
    post(&rig, (const uint8_t[]){LS_VIEW_END, 2}, 2);
    post(&rig, (const uint8_t[]){99}, 1);
    rig_run(&rig, 10);
    assert_int_equal(rig.results[1], LS_FINISHED);
    ls_mesh_restart_link(&viewer->station.endpoint.mesh, viewer->link);
    rig_run(&rig, 10);
    assert_int_equal(rig.results[1], LS_FINISHED);
    assert_int_equal(ls_viewer_status(viewer).result, 7);
    assert_int_equal(ls_view_turns(ls_viewer_frame(viewer).newest), turn);
    rig_close(&rig);
}

static void a_command_counts_as_refused_at_most_once(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_quiet_range(&rig);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(ls_viewer_send(viewer, &(int32_t){1}, 4), LS_OK);
    }
    post_view(&rig, viewer->newest->number + 1, ls_viewer_status(viewer).turn + 1, 1000);
    rig_run(&rig, 10);
    assert_int_equal(ls_viewer_status(viewer).pending, 3);
    assert_int_equal(ls_viewer_status(viewer).refused, 3);
    assert_true(ls_mesh_restart_link(&viewer->station.endpoint.mesh, viewer->link));
    assert_int_equal(ls_viewer_status(viewer).pending, 0);
    assert_int_equal(ls_viewer_status(viewer).refused, 3);
    rig_close(&rig);
}

static void a_view_that_goes_back_leaves_the_frame_in_order(void **state) {
    (void)state;
    view_rig rig;
    ls_viewer *viewer = open_quiet_range(&rig);
    int64_t turn = ls_viewer_status(viewer).turn - 5;
    post_view(&rig, viewer->newest->number + 1, turn, 0);
    rig_run(&rig, 10);
    ls_view_frame frame = ls_viewer_frame(viewer);
    assert_int_equal(ls_view_turns(frame.after), turn);
    assert_in_range(ls_view_turns(frame.before), turn - 1, turn);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_no_end_before_a_view),
        cmocka_unit_test(a_second_greeting_cannot_change_the_seat),
        cmocka_unit_test(the_end_is_final),
        cmocka_unit_test(a_command_counts_as_refused_at_most_once),
        cmocka_unit_test(a_view_that_goes_back_leaves_the_frame_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
