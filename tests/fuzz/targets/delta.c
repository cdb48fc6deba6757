/* Each step is the delta of a view. Its act is the turns since the last view, and its argument says
 * how far back its two bases are. */
#include "view/delta.h"

#include "fuzz/promises.h"
#include "fuzz/steps.h"
#include "fuzz/targets.h"

enum {
    MOST_VIEWS = 8,
    MOST_BYTES = 4 * (MOST_VIEWS + 2) * LS_MAX_VIEW_SIZE
};

typedef struct thing {
    uint8_t small;
    uint8_t padding;
    int16_t middling;
    ls_vec2 at;
} thing;

static const ls_field THING_FIELDS[] = {LS_FIELD(thing, small, LS_TYPE_U8),
                                        LS_FIELD(thing, middling, LS_TYPE_I16),
                                        LS_FIELD(thing, at, LS_TYPE_VEC2),
                                        {0}};
static const ls_view_rules RULES = {
    .name = "things",
    .kinds = {{.item_size = sizeof(thing), .fields = THING_FIELDS}, {.item_size = 7}}};

typedef struct codec {
    ls_layout layout;
    ls_view_ring ring;
    ls_buffer scratch, written;
} codec;

static void require_sound(const ls_view *view) {
    for (int32_t kind = 0; kind < view->layout->kinds; kind++) {
        ls_view_list list = ls_view_items(view, kind);
        for (size_t i = 0; i < list.count; i++) {
            require(i == 0 || list.ids[i - 1] < list.ids[i], "ids rise");
            require(kind != 0 || ((const thing *)list.items)[i].padding == 0, "padding is zero");
        }
    }
}

static void require_round_trip(codec *own, const ls_view *view, ls_view_bases bases) {
    ls_view *again = &own->ring.views[0];
    again->turns = view->turns;
    ls_buffer_clear(&own->written);
    ls_delta_write(&own->written, view, bases, &own->scratch);
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&own->written));
    require(ls_delta_read(&reader, again, bases, &own->scratch) == LS_OK &&
                memcmp(view->counts, again->counts, sizeof view->counts) == 0 &&
                ls_bytes_equal(ls_buffer_bytes(&view->storage), ls_buffer_bytes(&again->storage)),
            "a view that was read can be written and read again");
}

static const ls_view *base_at(const codec *own, uint64_t number, uint64_t back) {
    return back != 0 ? ls_view_ring_find(&own->ring, number - back) : NULL;
}

bool fuzz_delta(ls_bytes input) {
    test_heap heap = {0};
    ls_allocator allocator = test_allocator(&heap);
    codec own = {.scratch.allocator = &allocator};
    ls_layout_init(&own.layout, &RULES, sizeof(ls_field), &allocator, NULL);
    ls_view_ring_init(&own.ring, &own.layout, &allocator);
    ls_reader script;
    int turn_shift = steps_begin(&script, input) % 36;
    ls_result result = LS_OK;
    step next;
    for (uint64_t number = 1; number <= MOST_VIEWS && result == LS_OK && steps_next(&script, &next);
         number++) {
        ls_view *view = &own.ring.views[number];
        ls_view_bases bases = {base_at(&own, number, next.argument % 4),
                               base_at(&own, number, next.argument / 4)};
        view->turns = ls_view_turns(base_at(&own, number, 1)) + ((int64_t)next.act << turn_shift);
        ls_reader reader = ls_reader_over(next.bytes);
        result = ls_delta_read(&reader, view, bases, &own.scratch);
        require(result == LS_OK || result == LS_ERROR_DAMAGED, "a delta is read or is damaged");
        if (result == LS_OK) {
            view->number = number;
            require_sound(view);
            require_round_trip(&own, view, bases);
        }
    }
    ls_view_ring_free(&own.ring);
    ls_layout_free(&own.layout);
    ls_buffer_free(&own.scratch);
    ls_buffer_free(&own.written);
    require_returned(&heap, MOST_BYTES);
    return result == LS_OK;
}
