#include "support/test.h"
#include "view/delta.h"

typedef struct {
    uint8_t small;
    uint8_t secret[3]; /* in no field, like padding */
    ls_vec2 at;
    int16_t pair[2];
    int64_t large;
} thing;

static const ls_field THING_FIELDS[] = {LS_FIELD(thing, small, LS_TYPE_U8),
                                        LS_FIELD(thing, at, LS_TYPE_VEC2),
                                        LS_FIELD(thing, pair, LS_TYPE_I16),
                                        LS_FIELD(thing, large, LS_TYPE_I64),
                                        {0}};
static const ls_view_rules RULES = {
    .name = "things",
    .kinds = {{.item_size = sizeof(thing), .fields = THING_FIELDS}, {.item_size = 7}}};

typedef struct {
    ls_layout layout;
    ls_view_builder builder;
    ls_view_ring sent, got;
    ls_buffer bytes, scratch;
    ls_rng rng;
} codec;

static int set_up(void **state) {
    codec *c = *state = test_calloc(1, sizeof *c);
    assert_int_equal(ls_layout_init(&c->layout, &RULES, sizeof(ls_field), NULL, NULL), LS_OK);
    ls_view_builder_init(&c->builder, &c->layout, NULL);
    ls_view_ring_init(&c->sent, &c->layout, NULL);
    ls_view_ring_init(&c->got, &c->layout, NULL);
    ls_rng_seed(&c->rng, 1);
    return 0;
}

static int tear_down(void **state) {
    codec *c = *state;
    ls_view_builder_free(&c->builder);
    ls_view_ring_free(&c->sent);
    ls_view_ring_free(&c->got);
    ls_layout_free(&c->layout);
    ls_buffer_free(&c->bytes);
    ls_buffer_free(&c->scratch);
    test_free(c);
    return 0;
}

static ls_view_bases bases_in(const ls_view_ring *ring, uint64_t base, uint64_t older) {
    return (ls_view_bases){ls_view_ring_find(ring, base), ls_view_ring_find(ring, older)};
}

/* Sends what has been added as this view. */
static const ls_view *carry(codec *c, uint64_t number, uint64_t base, uint64_t older) {
    ls_view *sent = &c->sent.views[number % LS_KEPT_VIEWS];
    ls_view *got = &c->got.views[number % LS_KEPT_VIEWS];
    assert_int_equal(ls_view_builder_finish(&c->builder, sent, NULL), LS_OK);
    sent->turns = got->turns = (int64_t)number;
    ls_buffer_clear(&c->bytes);
    ls_delta_write(&c->bytes, sent, bases_in(&c->sent, base, older), &c->scratch);
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&c->bytes));
    assert_int_equal(ls_delta_read(&reader, got, bases_in(&c->got, base, older), &c->scratch),
                     LS_OK);
    sent->number = got->number = number;
    return got;
}

static uint32_t id_of(uint32_t index) {
    return index == 0 ? UINT32_MAX : (index - 1) * (index % 2 == 0 ? 1 : 40000002);
}

static void any_views_come_through_any_bases(void **state) {
    codec *c = *state;
    thing things[100] = {0};
    for (uint64_t number = 1; number < 500; number++) {
        bool shown[100];
        uint32_t share = ls_rng_below(&c->rng, 12);
        size_t count = 0;
        for (uint32_t i = 0; i < 100; i++) {
            things[i].at.x += (int32_t)i * 1000;
            things[i].small ^= (uint8_t)(ls_rng_below(&c->rng, 9) == 0 ? 0x80 : 0);
            things[i].pair[1] = (int16_t)ls_rng_next(&c->rng);
            things[i].large ^= ls_rng_below(&c->rng, 3) == 0 ? INT64_MIN : 0;
            things[i].at.y = (int32_t)ls_rng_next(&c->rng) >> (number % 32);
            shown[i] = ls_rng_below(&c->rng, 10) < share;
            count += shown[i];
            thing with_secret = things[i];
            memset(with_secret.secret, 0x55, sizeof with_secret.secret);
            if (shown[i]) {
                ls_view_add(&c->builder, 0, id_of(i), &with_secret);
                ls_view_add(&c->builder, 0, id_of(i), &(thing){.small = 1});
                ls_view_add(&c->builder, 1, i, things[i].pair);
            }
        }
        uint64_t base = number - 1 - ls_rng_below(&c->rng, 9);
        const ls_view *got = carry(c, number, base, base - ls_rng_below(&c->rng, 9));
        assert_int_equal(ls_view_items(got, 0).count, count);
        for (uint32_t i = 0; i < 100; i++) {
            if (shown[i]) {
                assert_memory_equal(ls_view_find(got, 0, id_of(i)), &things[i], sizeof(thing));
                assert_memory_equal(ls_view_find(got, 1, i), things[i].pair, 7);
            } else {
                assert_null(ls_view_find(got, 0, id_of(i)));
            }
        }
    }
}

static void add_walkers(codec *c, int32_t turn) {
    for (uint32_t i = 0; i < 500; i++) {
        ls_view_add(&c->builder, 0, i, &(thing){.at = {(int32_t)i * 77 * turn, 5}});
    }
}

static void steady_motion_costs_nothing_for_each_item(void **state) {
    codec *c = *state;
    for (uint64_t number = 1; number <= 3; number++) {
        add_walkers(c, (int32_t)number);
        carry(c, number, number - 1, number - 2);
        assert_true(number < 3 ? c->bytes.size > 500 : c->bytes.size < 10);
    }
}

static void damaged_deltas_are_refused_or_give_sound_views(void **state) {
    codec *c = *state;
    add_walkers(c, 1);
    carry(c, 1, 0, 0);
    for (uint32_t i = 0; i < 40; i++) {
        ls_view_add(&c->builder, 0, i * 23, &(thing){.at = {(int32_t)i, 9}});
    }
    carry(c, 2, 1, 0);
    int refused = 0;
    for (size_t bit = 0; bit < c->bytes.size * 8; bit++) {
        c->bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        ls_reader reader = ls_reader_over(ls_buffer_bytes(&c->bytes));
        ls_result result =
            ls_delta_read(&reader, &c->got.views[2], bases_in(&c->got, 1, 0), &c->scratch);
        ls_view_list list = ls_view_items(&c->got.views[2], 0);
        for (size_t i = 1; i < list.count && result == LS_OK; i++) {
            assert_true(list.ids[i - 1] < list.ids[i]);
        }
        refused += result == LS_ERROR_DAMAGED;
        c->bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        reader = ls_reader_over((ls_bytes){c->bytes.data, bit / 8});
        assert_int_equal(
            ls_delta_read(&reader, &c->got.views[2], bases_in(&c->got, 1, 0), &c->scratch),
            LS_ERROR_DAMAGED);
    }
    assert_true(refused > 100);
}

static void bad_kinds_and_filters_are_named(void **state) {
    codec *c = *state;
    ls_error error;
    ls_view_add(&c->builder, 2, 0, c);
    assert_int_equal(ls_view_builder_finish(&c->builder, c->sent.views, &error), LS_ERROR_ARGUMENT);
    for (uint32_t id = 0; id < LS_MAX_VIEW_SIZE / sizeof(thing); id++) {
        ls_view_add(&c->builder, 0, id, &(thing){0});
    }
    assert_int_equal(ls_view_builder_finish(&c->builder, c->sent.views, &error), LS_ERROR_LIMIT);

    ls_view_rules rules = RULES;
    ls_layout layout;
    rules.kinds[0].item_size--;
    assert_int_equal(ls_layout_init(&layout, &rules, sizeof(ls_field), NULL, &error),
                     LS_ERROR_SCHEMA);
    assert_contains(error.text, "\"large\"");
    ls_layout_free(&layout);
}

#define WITH_CODEC(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CODEC(any_views_come_through_any_bases),
        WITH_CODEC(steady_motion_costs_nothing_for_each_item),
        WITH_CODEC(damaged_deltas_are_refused_or_give_sound_views),
        WITH_CODEC(bad_kinds_and_filters_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
