#include "timeline/bundle.h"

#include "base/error.h"
#include "timeline/setup_codec.h"
#include "timeline/state.h"

#include <inttypes.h>

enum {
    FORMAT_VERSION = 2 /* version 1 differs only in its setup, which says so itself */
};

static const char signature[3] = {'L', 'S', 'B'};

static void write_head(const ls_timeline *timeline, int64_t turn, ls_buffer *to) {
    ls_write_u8(to, FORMAT_VERSION);
    ls_write_bytes(to, signature, sizeof signature);
    ls_write_text(to, timeline->name);
    ls_write_u32(to, timeline->game.version);
    ls_write_u64(to, timeline->game.content_hash);
    ls_setup_write(to, timeline->setup);
    ls_write_varint(to, (uint64_t)turn);
}

/* The world at `turns` is `image` if there is one, else history's. */
static ls_result write_world(ls_timeline *timeline, int64_t turns, const ls_image *image,
                             ls_buffer *to, ls_error *error) {
    ls_buffer part = {.allocator = &timeline->allocator};
    ls_result result = image == NULL ? ls_timeline_dump(timeline, turns, &part, error)
                                     : ls_timeline_write_image(timeline, image, &part, error);
    ls_write_varint(to, (uint64_t)turns);
    ls_write_blob(to, part.data, part.size);
    ls_buffer_free(&part);
    return result;
}

static ls_result write_body(ls_timeline *timeline, int64_t start, int64_t end,
                            const ls_image *theirs, ls_buffer *to, ls_error *error) {
    ls_result result = write_world(timeline, start, NULL, to, error);
    result = result == LS_OK ? write_world(timeline, end, NULL, to, error) : result;
    ls_write_u8(to, theirs == NULL ? 0 : 1);
    if (result == LS_OK && theirs != NULL) {
        result = write_world(timeline, theirs->link.turns, theirs, to, error);
    }
    for (int64_t turn = start; turn < end; turn++) {
        ls_bytes events = ls_timeline_events_of(timeline, turn);
        ls_write_blob(to, events.data, events.size);
        ls_write_u64(to, ls_timeline_checksum_at(timeline, turn + 1));
    }
    return result;
}

ls_result ls_bundle_write_image(ls_timeline *timeline, int64_t turn, const ls_image *theirs,
                                ls_buffer *to, ls_error *error) {
    int64_t run = timeline->history.turns;
    int64_t start = ls_timeline_restorable(timeline, turn);
    ls_result result = ls_timeline_require(timeline, true, error);
    if (result != LS_OK) {
        return result;
    }
    if (start < 0 || turn >= run) {
        return LS_FAIL(error, LS_ERROR_TOO_OLD, "Turn %" PRId64 " is not in history.", turn);
    }
    /* Two worlds are only worth comparing at one count. */
    bool level = theirs != NULL && theirs->link.turns > turn && theirs->link.turns <= run;
    size_t size = to->size;
    write_head(timeline, turn, to);
    result = write_body(timeline, start, level ? theirs->link.turns : turn + 1, theirs, to, error);
    ls_write_last_text(to, timeline->game.build);
    ls_write_u64(to, to->failed ? 0 : ls_hash(to->data + size, to->size - size));
    result = result == LS_OK && to->failed ? LS_FAIL_MEMORY(error) : result;
    to->size = result == LS_OK ? to->size : size;
    return result;
}

ls_result ls_bundle_write(ls_timeline *timeline, int64_t turn, ls_bytes theirs, ls_buffer *to,
                          ls_error *error) {
    ls_image image = {0};
    ls_result result =
        theirs.size == 0 ? LS_OK : ls_timeline_read_image(timeline, theirs, &image, error);
    if (result == LS_OK) {
        result = ls_bundle_write_image(timeline, turn, theirs.size == 0 ? NULL : &image, to, error);
    }
    ls_image_release(&timeline->world, &image);
    return result;
}

bool ls_bundle_may_start(ls_bytes bytes) {
    return bytes.size > sizeof signature &&
           memcmp(bytes.data + 1, signature, sizeof signature) == 0;
}

/* On success the reader is left between the signature and the final hash. */
static ls_result open_bundle(ls_bytes bytes, ls_reader *reader, ls_error *error) {
    uint64_t hash = 0;
    *reader = ls_reader_over(bytes);
    uint8_t version = ls_read_u8(reader);
    ls_read_span(reader, sizeof signature);
    if (!ls_bundle_may_start(bytes)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "This is not a desync bundle.");
    }
    if (version < 1 || version > FORMAT_VERSION) {
        return LS_FAIL(error, LS_ERROR_VERSION,
                       "The bundle has format version %d, and this library reads 1 to %d.", version,
                       FORMAT_VERSION);
    }
    if (reader->left >= sizeof hash) {
        reader->left -= sizeof hash;
        memcpy(&hash, bytes.data + bytes.size - sizeof hash, sizeof hash);
        if (hash == ls_hash(bytes.data, bytes.size - sizeof hash)) {
            return LS_OK;
        }
    }
    return LS_FAIL(error, LS_ERROR_DAMAGED, "The bundle is damaged or cut short.");
}

static ls_bytes read_world(ls_reader *reader, int64_t *turns) {
    *turns = (int64_t)ls_read_bounded(reader, INT64_MAX);
    return ls_read_blob(reader, SIZE_MAX);
}

static bool read_body(ls_reader *reader, ls_bundle *bundle) {
    bundle->bad_turn = (int64_t)ls_read_bounded(reader, INT64_MAX);
    bundle->start = read_world(reader, &bundle->start_turns);
    bundle->ours = read_world(reader, &bundle->our_turns);
    if (ls_read_bounded(reader, 1) == 1) {
        bundle->theirs = read_world(reader, &bundle->their_turns);
    }
    bundle->turns = (ls_bytes){reader->data, reader->left};
    for (int64_t turn = bundle->start_turns; turn < bundle->our_turns && !reader->failed; turn++) {
        ls_read_blob(reader, SIZE_MAX);
        ls_read_u64(reader);
    }
    bundle->turns.size -= reader->left;
    ls_read_last_text(reader, bundle->build, sizeof bundle->build);
    return ls_reader_done(reader) && bundle->ours.size > 0 &&
           bundle->start_turns <= bundle->bad_turn && bundle->bad_turn < bundle->our_turns;
}

ls_result ls_bundle_read(ls_bytes bytes, const ls_allocator *allocator, ls_bundle *bundle,
                         ls_error *error) {
    ls_reader reader;
    *bundle = (ls_bundle){0};
    ls_result result = open_bundle(bytes, &reader, error);
    if (result != LS_OK) {
        return result;
    }
    ls_read_text(&reader, bundle->game, sizeof bundle->game);
    bundle->game_version = ls_read_u32(&reader);
    bundle->content_hash = ls_read_u64(&reader);
    result = ls_setup_read(&reader, allocator, &bundle->setup, error);
    if (result == LS_OK && !read_body(&reader, bundle)) {
        ls_setup_free(allocator, bundle->setup);
        bundle->setup = NULL;
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The bundle's parts do not fit together.");
    }
    return result;
}
