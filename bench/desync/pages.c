#include "desync/pages.h"

enum {
    PAGE_WORDS = LS_PAGE_SIZE / sizeof(uint64_t)
};

static const ls_field word_fields[] = {LS_VALUE_FIELD(LS_TYPE_U64), {0}};
static const ls_region WORDS = {
    .name = "words", .item_size = sizeof(uint64_t), .fields = word_fields};

void page_load_fill(const page_load *load, uint64_t *words) {
    for (size_t i = 0; i < load->size / sizeof *words; i++) {
        words[i] = ls_scramble(i + 1);
    }
}

/* Changes are numbered through all the turns, so that a share of less than a page works too. */
static uint64_t changes_before(const page_load *load, int64_t turn) {
    size_t pages = load->size / LS_PAGE_SIZE;
    return (uint64_t)(load->share * (double)pages * (double)turn);
}

/* An odd stride visits every page before any comes again. */
static size_t word_of(const page_load *load, uint64_t change) {
    size_t page = (size_t)(change * 2654435761U) & (load->size / LS_PAGE_SIZE - 1);
    return page * PAGE_WORDS + (size_t)(ls_scramble(change) % PAGE_WORDS);
}

void page_load_step(const page_load *load, uint64_t *words, int64_t turn) {
    for (uint64_t i = changes_before(load, turn), end = changes_before(load, turn + 1); i < end;
         i++) {
        words[word_of(load, i)]++;
    }
}

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    const page_load *load = ls_world_context(world);
    ls_region region = WORDS;
    region.tracked = load->tracked;
    ls_result result = ls_world_add(world, &region, load->size / sizeof(uint64_t));
    if (result == LS_OK) {
        page_load_fill(load, ls_world_edit(world, &WORDS));
    }
    return result;
}

static void step(ls_world *world, const ls_turn *turn) {
    const page_load *load = ls_world_context(world);
    if (!load->tracked) {
        page_load_step(load, ls_world_edit(world, &WORDS), turn->number);
        return;
    }
    uint64_t end = changes_before(load, turn->number + 1);
    for (uint64_t i = changes_before(load, turn->number); i < end; i++) {
        ++*(uint64_t *)ls_world_edit_items(world, &WORDS, word_of(load, i), 1);
    }
}

ls_timeline *page_world_start(bench_run *run, const page_load *load, ls_timeline_def def) {
    static const ls_game game = {.name = "pages", .init = init, .step = step};
    ls_error error;
    def.game = &game;
    def.context = (void *)load;
    ls_timeline *timeline = ls_timeline_create(&def, &error);
    if (timeline == NULL) {
        bench_fail(run, "%s", error.text);
    }
    return timeline;
}

bool page_world_advance(ls_timeline *timeline) {
    return ls_timeline_advance(timeline, NULL, 0, NULL) == LS_OK;
}
