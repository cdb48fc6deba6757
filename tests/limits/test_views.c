/* Views, greetings, commands and definitions past their limits. */
#include "limits/caps.h"

#include "base/memory.h"
#include "netcode/view/fixture.h"
#include "view/authority.h"
#include "view/bits.h"
#include "view/delta.h"
#include "view/viewer.h"

#define CAP (2 * MIB)

enum {
    DEEPEST_NESTING = 8
};

static ls_error try_open(ls_authority_def def, ls_viewer_def own) {
    test_heap heap;
    view_rig rig;
    def.allocator = own.allocator = capped_allocator(&heap, CAP);
    bool opened = rig_open(&rig, def, &FAR, 1);
    ls_error error = !opened                          ? rig.errors[0]
                     : rig_join(&rig, 0, own) == NULL ? rig.errors[1]
                                                      : (ls_error){0};
    rig_close(&rig);
    assert_kept_to_cap(&heap);
    return error;
}

/* Each limit is passed by `excess`. */
static ls_error try_limit(int which, int32_t excess) {
    ls_field levels[DEEPEST_NESTING + 1][2] = {{{"n", LS_TYPE_U8, 0, 1, 1, 0, NULL}}};
    for (size_t i = 1; i < LS_COUNT(levels); i++) {
        levels[i][0] = (ls_field){"s", LS_TYPE_STRUCT, 0, 1, 1, 0, levels[i - 1]};
    }
    ls_view_rules rules = RANGE_RULES;
    rules.kinds[1] = (ls_view_kind){.item_size = 1024 + (size_t)(which == 0 ? excess : 0)};
    rules.kinds[2] = (ls_view_kind){
        .item_size = 1, .fields = levels[DEEPEST_NESTING - 1 + (which == 1 ? excess : 0)]};
    ls_setup setup = {.players = 1,
                      .max_players = 64 + (which == 2 ? excess : 0),
                      .turn_rate = 1000 + (which == 3 ? excess : 0)};
    ls_authority_def def = {.rules = &rules,
                            .game = &RANGE_GAME,
                            .setup = &setup,
                            .max_spectators = 32 + (which == 4 ? excess : 0),
                            .max_command_size = 256 * KIB + (size_t)(which == 5 ? excess : 0)};
    ls_viewer_def own = {.rules = &rules, .interpolation_ms = 1000 + (which == 6 ? excess : 0)};
    return try_open(def, own);
}

static void a_definition_can_reach_each_limit_and_not_pass_it(void **state) {
    (void)state;
    const char *const causes[] = {"the most is 1024", "than 8 deep",    "64 seats", "1000 turns",
                                  "0 to 32",          "at most 262144", "0 to 1000"};
    assert_int_equal(try_limit(0, 0).code, LS_OK);
    for (size_t i = 0; i < LS_COUNT(causes); i++) {
        ls_error error = try_limit((int)i, 1);
        assert_contains(error.text, causes[i]);
    }
}

static void show_too_much(void *context, const ls_world *world, int32_t player,
                          ls_view_builder *builder) {
    (void)context, (void)world, (void)player;
    static const uint8_t item[LS_MAX_VIEW_ITEM_SIZE];
    for (uint32_t id = 0; id < 1000000; id++) {
        ls_view_add(builder, 1, id, item);
    }
}

static size_t greet_at_length(void *context, const ls_world *world, int32_t player, void *bytes,
                              size_t capacity) {
    (void)context, (void)world, (void)player, (void)bytes, (void)capacity;
    return LS_MAX_VIEW_SIZE + 1;
}

static void assert_viewer_is_dropped(const ls_view_rules *rules, size_t cap, const char *cause) {
    test_heap heap;
    view_rig rig;
    ls_authority_def def = DEDICATED;
    def.rules = rules;
    def.allocator = capped_allocator(&heap, cap);
    assert_true(rig_open(&rig, def, &FAR, 1));
    assert_non_null(rig_join(&rig, 0, (ls_viewer_def){.rules = rules}));
    rig_run(&rig, 60);
    assert_int_equal(rig.results[0], LS_OK);
    assert_error(rig.errors[1], LS_ERROR_LIMIT, cause);
    rig_close(&rig);
    assert_kept_to_cap(&heap);
}

static void too_large_a_view_or_greeting_drops_its_viewer(void **state) {
    (void)state;
    ls_view_rules rules = RANGE_RULES;
    rules.greet = greet_at_length;
    assert_viewer_is_dropped(&rules, CAP, "greeting has over 4194304 bytes");
    rules = RANGE_RULES;
    rules.kinds[1].item_size = LS_MAX_VIEW_ITEM_SIZE;
    rules.filter = show_too_much;
    assert_viewer_is_dropped(&rules, 8 * MIB, "view of over 4194304 bytes");
}

static ls_result read_entering(uint32_t claimed, uint32_t given, size_t cap) {
    test_heap heap;
    ls_allocator allocator = capped_allocator(&heap, cap);
    const ls_view_rules rules = {.name = "wide", .kinds = {{.item_size = LS_MAX_VIEW_ITEM_SIZE}}};
    ls_layout layout;
    assert_int_equal(ls_layout_init(&layout, &rules, sizeof(ls_field), NULL, NULL), LS_OK);
    ls_buffer delta = {0}, scratch = {.allocator = &allocator};
    ls_bit_writer writer = {.to = &delta};
    ls_put_golomb(&writer, 0, 0);
    ls_put_golomb(&writer, claimed, 0);
    for (uint32_t i = 0; i < given; i++) {
        ls_put_golomb(&writer, 0, 0);
    }
    for (size_t i = 0; i < 2 * layout.first_column[1]; i++) {
        ls_put_bits(&writer, 0, 1); /* a column without changes */
    }
    ls_finish_bits(&writer);
    ls_view view = {.layout = &layout, .storage.allocator = &allocator};
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&delta));
    ls_result result = ls_delta_read(&reader, &view, (ls_view_bases){0}, &scratch);
    ls_buffer_free(&view.storage);
    ls_buffer_free(&scratch);
    ls_buffer_free(&delta);
    ls_layout_free(&layout);
    assert_kept_to_cap(&heap);
    return result;
}

/* An item can cost its sender one bit. */
static void a_small_delta_cannot_make_too_large_a_view(void **state) {
    (void)state;
    uint32_t most = LS_MAX_VIEW_SIZE / (LS_MAX_VIEW_ITEM_SIZE + sizeof(uint32_t));
    assert_int_equal(read_entering(most, most, 5 * MIB), LS_OK);
    assert_int_equal(read_entering(most + 1, most + 1, KIB), LS_ERROR_DAMAGED);
    assert_int_equal(read_entering(most, 0, KIB), LS_ERROR_DAMAGED);
    assert_int_equal(read_entering(INT32_MAX, 0, KIB), LS_ERROR_DAMAGED);
}

static int64_t drops_after_announcing(bool to_viewer, size_t length) {
    test_heap heap;
    view_rig rig;
    ls_authority_def def = DEDICATED;
    ls_viewer_def own = PLAYER;
    def.allocator = own.allocator = capped_allocator(&heap, CAP);
    ls_viewer *viewer = open_range(&rig, def, own, &FAR);
    ls_mesh *ends[] = {&viewer->station.endpoint.mesh, &rig.authority->station.endpoint.mesh};
    ls_fifo *outbox = &ends[to_viewer]->links[0]->lanes[to_viewer ? LS_BULK : LS_CONTROL].outbox;
    uint32_t prefix = (uint32_t)length;
    assert_true(ls_fifo_append(outbox, (ls_bytes){(const uint8_t *)&prefix, sizeof prefix}));
    rig_run(&rig, 30);
    int64_t drops = ends[!to_viewer]->drops[LS_DROP_OVERSIZED];
    rig_close(&rig);
    assert_kept_to_cap(&heap);
    return drops;
}

static void too_long_a_message_is_refused_at_its_first_bytes(void **state) {
    (void)state;
    assert_int_equal(drops_after_announcing(false, 2 * MIB), 0);
    assert_int_equal(drops_after_announcing(false, 2 * MIB + 1), 1);
    assert_int_equal(drops_after_announcing(true, 12 * MIB), 0);
    assert_int_equal(drops_after_announcing(true, 12 * MIB + 1), 1);
}

static void a_viewer_s_pending_commands_are_bounded(void **state) {
    (void)state;
    static const uint8_t command[4096];
    test_heap heap;
    view_rig rig;
    ls_viewer_def own = PLAYER;
    own.allocator = capped_allocator(&heap, 8 * MIB);
    ls_viewer *viewer = open_range(&rig, DEDICATED, own, &FAR);
    size_t sent = 0;
    while (ls_viewer_send(viewer, command, sizeof command) == LS_OK) {
        sent += sizeof command;
    }
    assert_int_equal(ls_viewer_send(viewer, command, 1), LS_FULL);
    assert_in_range(sent, MIB - 8 * KIB, MIB);
    rig_close(&rig);
    assert_kept_to_cap(&heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_definition_can_reach_each_limit_and_not_pass_it),
        cmocka_unit_test(too_large_a_view_or_greeting_drops_its_viewer),
        cmocka_unit_test(a_small_delta_cannot_make_too_large_a_view),
        cmocka_unit_test(too_long_a_message_is_refused_at_its_first_bytes),
        cmocka_unit_test(a_viewer_s_pending_commands_are_bounded),
    };
    return cmocka_run_group_tests(tests, cap_processor_time, NULL);
}
