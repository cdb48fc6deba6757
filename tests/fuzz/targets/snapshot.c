/* Snapshots, transfers, bundles, events and setups. The first byte picks the reader. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"
#include "timeline/bundle.h"
#include "timeline/driver.h"
#include "timeline/setup_codec.h"
#include "timeline/transfer.h"
#include "world/past.h"

enum {
    FUZZ_SNAPSHOT,
    FUZZ_RECEIVER, /* blobs: an offer, then chunks */
    FUZZ_SENDER,   /* a reply */
    FUZZ_BUNDLE,
    FUZZ_EVENTS,
    FUZZ_SETUP,
    FUZZ_PAST, /* bytes for the regions of the game's past, as a forged snapshot could bring */
    FUZZ_READERS
};

enum {
    MOST_CELLS = 3000
};

static const ls_region CELLS = {.name = "cells", .item_size = 4, .max_count = MOST_CELLS};

static ls_result init(ls_world *world, const ls_setup *setup) {
    (void)setup;
    ls_world_add(world, &CELLS, 1500);
    ls_world_keep_past(world, &(ls_past_def){.turns = 4, .checkpoint_levels = 1, .bytes = 256});
    return ls_world_checkpoint(world, 0, "start");
}

static void step(ls_world *world, const ls_turn *turn) {
    ls_rng *rng = ls_world_rng(world);
    ls_world_past(world, ls_world_oldest(world));
    if (turn->number % 5 == 3) {
        ls_world_rewind_to_mark(world, "mark");
        ls_world_mark(world, "mark");
    } else if (turn->number % 5 == 4) {
        ls_world_rewind_to_checkpoint(world, "start");
    }
    ls_world_resize(world, &CELLS, 1 + ls_rng_below(rng, MOST_CELLS));
    uint32_t *cells = ls_world_edit(world, &CELLS);
    cells[ls_rng_below(rng, (uint32_t)ls_world_count(world, &CELLS))] += 1;
    for (size_t i = 0; i < turn->event_count; i++) {
        cells[0] += (uint32_t)ls_hash(turn->events[i].data, turn->events[i].size);
        cells[0] += (uint32_t)ls_hash(turn->events[i].extra, turn->events[i].extra_size);
    }
}

static void run_turns(ls_timeline *timeline, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        ls_timeline_advance(timeline, NULL, 0, NULL);
    }
}

static ls_timeline *open_timeline(int turns) {
    static const ls_game game = {.name = "cells", .init = init, .step = step};
    ls_timeline *timeline = ls_timeline_create(&(ls_timeline_def){.game = &game}, NULL);
    run_turns(timeline, turns);
    return timeline;
}

static ls_result receive(ls_timeline *timeline, ls_reader *reader) {
    ls_receiver *receiver = NULL;
    ls_difference difference;
    ls_result result =
        ls_receiver_create(timeline, ls_read_blob(reader, SIZE_MAX), &receiver, NULL);
    while (result == LS_OK) {
        result = ls_receiver_take_chunk(receiver, ls_read_blob(reader, SIZE_MAX), NULL);
    }
    result = result == LS_FINISHED ? ls_receiver_apply(receiver, &difference, NULL) : result;
    ls_receiver_destroy(receiver);
    return result;
}

static ls_result answer(ls_timeline *timeline, ls_bytes reply) {
    ls_sender *sender = NULL;
    ls_buffer chunks = {0};
    ls_sender_create(timeline, ls_timeline_turns(timeline), &sender, NULL);
    ls_result result = ls_sender_take_reply(sender, reply, NULL);
    while (result == LS_OK) {
        result = ls_sender_write_chunk(sender, &chunks, NULL);
    }
    ls_buffer_free(&chunks);
    ls_sender_destroy(sender);
    return result == LS_FINISHED ? LS_OK : result;
}

/* With its final hash put right, so that the reader gets further than that. */
static ls_result open_bundle(ls_timeline *timeline, ls_bytes bytes) {
    ls_buffer sealed = {0};
    ls_bundle bundle;
    size_t size = bytes.size < sizeof(uint64_t) ? 0 : bytes.size - sizeof(uint64_t);
    ls_write_bytes(&sealed, bytes.data, size);
    ls_write_u64(&sealed, ls_hash(bytes.data, size));
    ls_result result = ls_bundle_read(ls_buffer_bytes(&sealed), NULL, &bundle, NULL);
    if (result == LS_OK) {
        result = ls_timeline_compare(timeline, bundle.start, bundle.ours, NULL, NULL, NULL, NULL);
    }
    ls_setup_free(NULL, bundle.setup);
    ls_buffer_free(&sealed);
    return result;
}

static ls_result read_setup(ls_reader *reader) {
    ls_setup *setup = NULL;
    ls_result result = ls_setup_read(reader, NULL, &setup, NULL);
    ls_setup_free(NULL, setup);
    return result;
}

static ls_result forge_past(ls_timeline *timeline, ls_reader *reader) {
    for (size_t i = LS_PAST_RING; i <= LS_PAST_COPIES; i++) {
        ls_store *store = ls_past_store(ls_timeline_world(timeline), i);
        ls_bytes bytes = ls_read_blob(reader, store->count * store->region.item_size);
        if (bytes.size > 0) {
            memcpy(ls_store_declare(store, 0, bytes.size), bytes.data, bytes.size);
        }
    }
    return LS_OK;
}

static ls_result read_with(uint8_t which, ls_timeline *timeline, ls_reader *reader) {
    ls_bytes rest = {reader->data, reader->left};
    switch (which % FUZZ_READERS) {
    case FUZZ_SNAPSHOT:
        return ls_timeline_load(timeline, rest, NULL);
    case FUZZ_RECEIVER:
        return receive(timeline, reader);
    case FUZZ_SENDER:
        return answer(timeline, rest);
    case FUZZ_BUNDLE:
        return open_bundle(timeline, rest);
    case FUZZ_EVENTS:
        return ls_timeline_run(timeline, rest, 0, NULL);
    case FUZZ_SETUP:
        return read_setup(reader);
    default:
        return forge_past(timeline, reader);
    }
}

bool fuzz_snapshot(ls_bytes input) {
    ls_timeline *timeline = open_timeline(3);
    uint64_t before = ls_timeline_checksum(timeline);
    ls_reader reader = ls_reader_over(input);
    uint8_t which = ls_read_u8(&reader);
    ls_result result = read_with(which, timeline, &reader);
    require(result <= LS_OK, "a reader accepts or refuses");
    require(result == LS_OK || ls_timeline_checksum(timeline) == before,
            "a refusal leaves the world alone");
    run_turns(timeline, result == LS_OK ? 3 : 0);
    ls_timeline_destroy(timeline);
    return result == LS_OK;
}
