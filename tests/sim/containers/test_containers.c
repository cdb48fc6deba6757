/* Each container against a plain array, under seeded random calls. */
#include "sim/rts/sandbox.h"
#include "timeline/driver.h"

#include <lockstep/containers.h>

enum {
    ROOM = 700, /* over a page of items, so that a write which is not declared gets lost */
    LISTS = 5,
    KEYS = 2 * ROOM,
    CALLS = 40 /* of each container, in a turn */
};

static const ls_field item_fields[] = {LS_VALUE_FIELD(LS_TYPE_U64), {0}};
static const ls_field head_fields[] = {
    {"", LS_TYPE_STRUCT, 0, sizeof(ls_list), sizeof(ls_list), 0, ls_list_fields}, {0}};
#define ITEMS(text)                                                                                \
    { .name = (text), .item_size = sizeof(uint64_t), .fields = item_fields, .tracked = true }
static const ls_region POOL = ITEMS("pool");
static const ls_region STORE = ITEMS("store");
static const ls_region MAP = ITEMS("map");
static const ls_region HEADS = {
    .name = "heads", .item_size = sizeof(ls_list), .fields = head_fields};

/* Values are never zero, which stands for no item. */
typedef struct {
    ls_pool_id ids[KEYS]; /* live and stale */
    uint64_t pooled[KEYS], listed[LISTS][ROOM], mapped[KEYS];
    uint32_t pool_count, lengths[LISTS], store_count, map_count;
    uint32_t refusals[3]; /* for want of room */
} model;

static uint64_t value_of(const void *item) {
    return item != NULL ? *(const uint64_t *)item : 0;
}

/* Spread over the whole range, with both its ends. */
static int64_t key_of(uint32_t index) {
    return index == 0          ? INT64_MIN
           : index == KEYS - 1 ? INT64_MAX
                               : ((int64_t)index - ROOM) * 1000003;
}

/* Fills a new item, which there must be exactly when there was room. */
static uint64_t fill(uint64_t *item, uint32_t *count, uint32_t *refusals, ls_rng *rng) {
    assert_int_equal(item != NULL, *count < ROOM);
    if (item == NULL) {
        ++*refusals;
        return 0;
    }
    assert_int_equal(*item, 0);
    ++*count;
    return *item = ls_rng_next(rng) | 1U;
}

static void call_pool(ls_world *world, model *m, bool grows) {
    ls_rng *rng = ls_world_rng(world);
    uint32_t i = ls_rng_below(rng, KEYS);
    assert_int_equal(value_of(ls_pool_read(world, &POOL, m->ids[i])), m->pooled[i]);
    if (!grows) {
        assert_int_equal(ls_pool_remove(world, &POOL, m->ids[i]), m->pooled[i] != 0);
        m->pool_count -= m->pooled[i] != 0;
        m->pooled[i] = 0;
        assert_null(ls_pool_edit(world, &POOL, m->ids[i]));
    } else if (m->pooled[i] == 0) {
        m->pooled[i] =
            fill(ls_pool_insert(world, &POOL, &m->ids[i]), &m->pool_count, &m->refusals[0], rng);
    } else {
        *(uint64_t *)ls_pool_edit(world, &POOL, m->ids[i]) = m->pooled[i] += 2;
    }
}

static void call_list(ls_world *world, model *m, bool grows) {
    ls_rng *rng = ls_world_rng(world);
    uint32_t which = ls_rng_below(rng, LISTS);
    ls_list *list = (ls_list *)ls_world_edit(world, &HEADS) + which;
    uint64_t *values = m->listed[which];
    uint32_t *length = &m->lengths[which];
    const uint32_t choices[] = {0, *length - 1, *length, *length + 1,
                                ls_rng_below(rng, *length + 1)};
    uint32_t i = choices[ls_rng_below(rng, 5)];
    assert_int_equal(value_of(ls_list_read(world, &STORE, list, i)), i < *length ? values[i] : 0);
    if (i < *length) {
        *(uint64_t *)ls_list_edit(world, &STORE, list, i) = values[i] += 2;
    }
    if (ls_rng_below(rng, 3000) == 0) {
        ls_list_clear(world, &STORE, list);
        m->store_count -= *length;
        *length = 0;
    } else if (!grows) {
        assert_int_equal(ls_list_remove(world, &STORE, list, i), i < *length);
        if (i < *length) {
            memmove(values + i, values + i + 1, (--*length - i) * sizeof *values);
            m->store_count--;
        }
    } else if (i > *length) {
        assert_null(ls_list_insert(world, &STORE, list, i));
    } else {
        uint64_t value =
            fill(ls_list_insert(world, &STORE, list, i), &m->store_count, &m->refusals[1], rng);
        if (value != 0) {
            memmove(values + i + 1, values + i, ((*length)++ - i) * sizeof *values);
            values[i] = value;
        }
    }
}

static void call_map(ls_world *world, model *m, bool grows) {
    ls_rng *rng = ls_world_rng(world);
    uint32_t i = ls_rng_below(rng, KEYS);
    assert_int_equal(value_of(ls_map_read(world, &MAP, key_of(i))), m->mapped[i]);
    if (!grows) {
        assert_int_equal(ls_map_remove(world, &MAP, key_of(i)), m->mapped[i] != 0);
        m->map_count -= m->mapped[i] != 0;
        m->mapped[i] = 0;
    } else if (m->mapped[i] == 0) {
        m->mapped[i] =
            fill(ls_map_put(world, &MAP, key_of(i)), &m->map_count, &m->refusals[2], rng);
    } else {
        *(uint64_t *)ls_map_put(world, &MAP, key_of(i)) += 2;
        m->mapped[i] += 2;
    }
}

static void assert_matches(const ls_world *world, const model *m) {
    uint64_t sum = 0;
    const void *item;
    for (ls_pool_id id = {0}; (item = ls_pool_next(world, &POOL, &id)) != NULL;) {
        sum += value_of(item) * id.bits;
    }
    int64_t key = INT64_MIN;
    item = ls_map_seek(world, &MAP, &key);
    for (uint32_t i = 0; i < KEYS; i++) {
        sum -= m->pooled[i] * m->ids[i].bits;
        if (m->mapped[i] != 0) {
            assert_int_equal(key, key_of(i));
            assert_int_equal(value_of(item), m->mapped[i]);
            item = ls_map_next(world, &MAP, &key);
        }
    }
    assert_null(item);
    assert_int_equal(sum, 0);
    for (uint32_t which = 0; which < LISTS; which++) {
        ls_list rest = ((const ls_list *)ls_world_read(world, &HEADS))[which];
        for (uint32_t i = 0; i < m->lengths[which]; i++) {
            assert_int_equal(value_of(ls_list_next(world, &STORE, &rest)), m->listed[which][i]);
        }
        assert_null(ls_list_next(world, &STORE, &rest));
    }
    assert_int_equal(ls_container_count(world, &POOL), m->pool_count);
    assert_int_equal(ls_container_count(world, &STORE), m->store_count);
    assert_int_equal(ls_container_count(world, &MAP), m->map_count);
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_container_add(world, LS_CONTAINER_POOL, &POOL, ROOM);
    ls_container_add(world, LS_CONTAINER_LISTS, &STORE, ROOM);
    ls_container_add(world, LS_CONTAINER_MAP, &MAP, ROOM);
    return ls_world_add(world, &HEADS, LISTS);
}

/* In tides, so that each container is by turns full and nearly empty. */
static void step(ls_world *world, const ls_turn *turn) {
    model *m = ls_world_context(world);
    uint32_t growth = turn->number / 80 % 2 == 0 ? 9 : 1;
    int calls =
        turn->number % 2 == 0 ? 2 * CALLS : 1; /* a lone call has no other to declare its page */
    for (int call = 0; call < calls; call++) {
        bool grows = ls_rng_below(ls_world_rng(world), 10) < growth;
        call_pool(world, m, grows);
        call_list(world, m, grows);
        call_map(world, m, grows);
    }
}

static ls_timeline *start(void (*each_turn)(ls_world *, const ls_turn *), uint64_t seed, model *m) {
    ls_game game = {.name = "containers", .init = init, .step = each_turn};
    ls_setup setup = {.seed = seed, .players = 1};
    ls_timeline *timeline =
        ls_timeline_create(&(ls_timeline_def){.game = &game, .setup = &setup, .context = m}, NULL);
    assert_non_null(timeline);
    return timeline;
}

/* The world is read from history, which has only the writes that were declared. */
static void containers_agree_with_plain_arrays(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        model m = {0};
        ls_timeline *timeline = start(step, seed, &m);
        for (int64_t turn = 1; turn <= 400; turn++) {
            assert_int_equal(ls_timeline_advance(timeline, NULL, 0, NULL), LS_OK);
            assert_matches(ls_timeline_world_at(timeline, turn), &m);
        }
        assert_true(m.refusals[0] > 0 && m.refusals[1] > 0 && m.refusals[2] > 0);
        ls_timeline_destroy(timeline);
    }
}

static void a_desync_is_named_by_field(void **state) {
    (void)state;
    static const char *const PLACES[] = {"pool[3]", "store.next[2].bits", "map.node[1].key",
                                         "heads[4].count"};
    for (size_t i = 0; i < sizeof PLACES / sizeof PLACES[0]; i++) {
        model models[2] = {0};
        ls_timeline *ours = start(step, 1, &models[0]);
        ls_timeline *theirs = start(step, 1, &models[1]);
        assert_int_equal(ls_timeline_corrupt(ours, &(ls_corruption){.place = PLACES[i]}, NULL),
                         LS_OK);
        ls_timeline_advance(ours, NULL, 0, NULL);
        ls_timeline_advance(theirs, NULL, 0, NULL);
        ls_difference difference;
        ls_world_compare(ls_timeline_world(ours), ls_timeline_world(theirs), &difference, NULL,
                         NULL);
        assert_int_equal(difference.total, 1);
        assert_string_equal(difference.fields[0].place, PLACES[i]);
        ls_timeline_destroy(ours);
        ls_timeline_destroy(theirs);
    }
}

/* Small numbers and live ids make rings and crossed links, where wild ones are merely refused. */
static void damage(ls_world *world, ls_rng *rng) {
    const ls_region *region = ls_world_region(world, 2 + ls_rng_below(rng, 16));
    uint32_t *words = ls_world_edit(world, region);
    uint32_t count = (uint32_t)(ls_world_count(world, region) * region->item_size / sizeof *words);
    uint32_t slot = ls_rng_below(rng, 30);
    const uint32_t values[] = {slot, slot + LS_MAX_CONTAINER_ITEMS, ROOM + slot % 3,
                               (uint32_t)ls_rng_next(rng)};
    uint32_t value = values[ls_rng_below(rng, 4)];
    words[ls_rng_below(rng, count < 100 ? count : 100)] = value;
}

static void assert_within(const ls_world *world, const ls_region *region, const void *item) {
    if (item != NULL) {
        assert_in_range((const uint64_t *)item - (const uint64_t *)ls_world_read(world, region), 0,
                        ROOM - 1);
    }
}

static void step_and_damage(ls_world *world, const ls_turn *turn) {
    ls_rng *rng = ls_world_rng(world);
    if (turn->number > 30) {
        damage(world, rng);
    }
    ls_list *list = (ls_list *)ls_world_edit(world, &HEADS) + ls_rng_below(rng, LISTS);
    assert_within(world, &POOL, ls_pool_insert(world, &POOL, NULL));
    assert_within(world, &STORE,
                  ls_list_insert(world, &STORE, list, ls_rng_below(rng, 2) * list->count));
    assert_within(world, &MAP, ls_map_put(world, &MAP, ls_rng_below(rng, 60)));
    uint32_t visits = 0;
    for (ls_pool_id id = {0}; ls_pool_next(world, &POOL, &id) != NULL; visits++) {
        assert_in_range(visits, 0, ROOM);
        if (ls_rng_below(rng, 40) == 0) {
            ls_pool_remove(world, &POOL, id);
        }
    }
    for (ls_list rest = *list; ls_list_next(world, &STORE, &rest) != NULL; visits++) {
        assert_in_range(visits, 0, 2 * ROOM);
    }
    for (int64_t key = INT64_MIN; ls_map_next(world, &MAP, &key) != NULL; visits++) {
        assert_in_range(visits, 0, 3 * ROOM);
    }
    ls_map_remove(world, &MAP, ls_rng_below(rng, 60));
    ls_list_remove(world, &STORE, list, ls_rng_below(rng, 12));
    if (turn->number % 50 == 49) {
        ls_list_clear(world, &STORE, list);
    }
}

static void damage_causes_no_stray_access_or_endless_loop(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        ls_timeline *timeline = start(step_and_damage, seed, NULL);
        for (int turn = 0; turn < 250; turn++) {
            assert_int_equal(ls_timeline_advance(timeline, NULL, 0, NULL), LS_OK);
        }
        ls_timeline_destroy(timeline);
    }
}

WORLD_TEST(a_region_of_another_kind_is_empty_and_full) {
    init(world, NULL);
    ls_pool_id id;
    ls_list list = {0};
    assert_non_null(ls_pool_insert(world, &POOL, &id));
    assert_non_null(ls_list_insert(world, &STORE, &list, 0));
    const ls_region *strangers[] = {&HEADS, &(ls_region){.name = "absent"}, NULL};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(ls_container_count(world, strangers[i]), 0);
        assert_null(ls_map_put(world, strangers[i], 1));
        assert_null(ls_list_insert(world, strangers[i], &list, 0));
        assert_null(ls_pool_next(world, strangers[i], &(ls_pool_id){0}));
    }
    assert_false(ls_pool_remove(world, &STORE, list.first));
    assert_null(ls_list_read(world, &POOL, &list, 0));
    assert_null(ls_map_read(world, &POOL, 0));
    assert_null(ls_pool_insert(world, &MAP, &id));
    assert_int_equal(id.bits, 0);
}

static void add_too_much(ls_world *world) {
    assert_int_equal(ls_container_add(world, LS_CONTAINER_MAP, &MAP, LS_MAX_CONTAINER_ITEMS + 1),
                     LS_ERROR_ARGUMENT);
}

static void add_an_unknown_kind(ls_world *world) {
    assert_int_equal(ls_container_add(world, (ls_container_kind)4, &MAP, 1), LS_ERROR_ARGUMENT);
}

static void add_a_long_name(ls_world *world) {
    char name[58] = {0};
    memset(name, 'a', 56);
    ls_region region = ITEMS(name);
    assert_int_equal(ls_container_add(world, LS_CONTAINER_MAP, &region, 1), LS_OK);
    name[56] = 'a';
    assert_int_equal(ls_container_add(world, LS_CONTAINER_MAP, &region, 1), LS_ERROR_SCHEMA);
}

static void add_half_a_map(ls_world *world) {
    ls_world_add(world, &(ls_region)ITEMS("map.root"), 1);
    assert_int_equal(ls_container_add(world, LS_CONTAINER_MAP, &MAP, 1), LS_ERROR_SCHEMA);
    assert_null(ls_map_put(world, &MAP, 1));
}

static void a_bad_definition_fails_the_world_and_says_why(void **state) {
    (void)state;
    assert_refused(add_too_much, "map must hold from 1 to 1,048,576");
    assert_refused(add_an_unknown_kind, "unknown kind");
    assert_refused(add_a_long_name, "1 to 56 bytes");
    assert_refused(add_half_a_map, "map.root");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(containers_agree_with_plain_arrays),
        cmocka_unit_test(a_desync_is_named_by_field),
        cmocka_unit_test(damage_causes_no_stray_access_or_endless_loop),
        cmocka_unit_test(a_region_of_another_kind_is_empty_and_full),
        cmocka_unit_test(a_bad_definition_fails_the_world_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
