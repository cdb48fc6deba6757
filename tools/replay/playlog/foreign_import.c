#include "playlog/dump.h"

#include "base/error.h"
#include "playlog/numbers.h"
#include "playlog/slots.h"
#include "timeline/event_codec.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    RUN_BYTES = 1024 * 1024,
    ID_BUCKETS = 2 * (LS_MAX_PLAYERS + 1),
    MOST_TURN_RATE = 1000
};

typedef struct id_bucket {
    uint32_t start, size; /* in `ids`; a size of 0 marks a free bucket */
    int32_t player;
} id_bucket;

typedef struct importer {
    const playlog_dump *dump;
    ls_replay_writer *writer;
    playlog_event read;
    ls_buffer text, events;
    id_bucket *buckets;
    int32_t players;
    /* The parts of the annex. */
    ls_buffer ids, storage, remarks;
    number_table numbers;
} importer;

static ls_bytes canonical_text(importer *import, const json_node *node) {
    import->text.size = 0;
    json_write_canonical(&import->text, &import->dump->json, node);
    return ls_buffer_bytes(&import->text);
}

static void write_canonical_blob(importer *import, const json_node *node, ls_buffer *to) {
    ls_bytes text = canonical_text(import, node);
    ls_write_blob(to, text.data, text.size);
}

/* Players are numbered as they first appear. */
static ls_result find_player(importer *import, const json_node *id, int32_t *player,
                             ls_error *error) {
    if (json_is(id, JSON_NULL)) {
        return LS_OK;
    }
    ls_bytes text = canonical_text(import, id);
    if (import->text.failed || import->ids.failed) {
        return LS_FAIL_MEMORY(error);
    }
    for (uint64_t at = XXH3_64bits(text.data, text.size);; at++) {
        id_bucket *bucket = &import->buckets[at % ID_BUCKETS];
        if (bucket->size == 0) {
            if (import->players == LS_MAX_PLAYERS) {
                return json_fail(&import->dump->json, id, error,
                                 "the number of players is over the limit of %d", LS_MAX_PLAYERS);
            }
            ls_write_blob(&import->ids, text.data, text.size);
            *bucket = (id_bucket){(uint32_t)(import->ids.size - text.size), (uint32_t)text.size,
                                  import->players++};
        }
        if (import->ids.failed) {
            return LS_FAIL_MEMORY(error);
        }
        if (ls_bytes_equal(text, (ls_bytes){import->ids.data + bucket->start, bucket->size})) {
            *player = bucket->player;
            return LS_OK;
        }
    }
}

static ls_result read_event(importer *import, const json_node *node, ls_error *error) {
    ls_event *event = &import->read.event;
    ls_result result = playlog_read_event(&import->read, &import->dump->json, node, error);
    if (result != LS_OK) {
        return result;
    }
    if (event->size > LS_MAX_COMMAND_SIZE || event->extra_size > LS_MAX_COMMAND_SIZE) {
        return json_fail(&import->dump->json, node, error,
                         "an event's data is over the limit of %d KiB", LS_MAX_COMMAND_SIZE >> 10);
    }
    return find_player(import, json_item(node, PLAYLOG_PLAYER_SLOT), &event->player, error);
}

static size_t coordinate_count(const playlog_event *read) {
    ls_fix unused[PLAYLOG_MOST_COORDINATES];
    return read->is_exact ? playlog_coordinates(&read->event, unused) : 0;
}

/* Collects the players and the coordinates, since the head needs the count of one and ranks need
 * the whole table of the other. */
static ls_result first_pass(importer *import, ls_error *error) {
    JSON_FOR_EACH(tick, import->dump->ticks) {
        const json_node *events = json_item(tick, 1);
        JSON_FOR_EACH(node, events) {
            ls_result result = read_event(import, node, error);
            if (result != LS_OK) {
                return result;
            }
            for (size_t i = 0; i < coordinate_count(&import->read); i++) {
                numbers_add(&import->numbers, import->read.coordinates[i]);
            }
        }
    }
    numbers_sort(&import->numbers);
    return LS_OK;
}

/* The whole part, wrapped to 64 bits as JavaScript wraps it to 32. */
static uint64_t seed_bits(double seed) {
    uint64_t size = (uint64_t)fmod(fabs(seed), 0x1p64);
    return seed < 0 ? 0 - size : size;
}

static ls_result write_head(importer *import, ls_error *error) {
    const json_document *json = &import->dump->json;
    const json_node *start = import->dump->start;
    const json_node *arguments = json_member(json, start, "globalArgs");
    ls_bytes settings = arguments != NULL ? canonical_text(import, arguments) : (ls_bytes){0};
    if (settings.size > LS_MAX_SETTINGS_SIZE) {
        return json_fail(json, arguments, error, "globalArgs is over the limit of %d KiB",
                         LS_MAX_SETTINGS_SIZE >> 10);
    }
    double fps = json_to_number(json, json_member(json, start, "fps"));
    int32_t players = import->players > 0 ? import->players : 1;
    ls_setup setup = {
        .seed = seed_bits(json_to_number(json, json_member(json, start, "seed"))),
        .players = players,
        .max_players = players,
        .turn_rate = (int32_t)fmin(fmax(round(fps), 1), MOST_TURN_RATE),
        .settings = settings.data,
        .settings_size = settings.size,
    };
    ls_replay_write_head(import->writer, &(ls_replay_head){.imported = true}, &setup);
    return LS_OK;
}

static ls_result write_tick(importer *import, const json_node *tick, ls_error *error) {
    const json_node *events = json_item(tick, 1), *storage = json_item(tick, 2);
    int64_t frame = playlog_frame(import->dump, tick);
    import->events.size = 0;
    JSON_FOR_EACH(node, events) {
        ls_result result = read_event(import, node, error);
        if (result != LS_OK) {
            return result;
        }
        ls_event_write(&import->events, &import->read.event);
        if (!import->read.is_exact) {
            write_canonical_blob(import, node, &import->remarks);
            continue;
        }
        ls_write_blob(&import->remarks, NULL, 0);
        for (size_t i = 0; i < coordinate_count(&import->read); i++) {
            ls_write_varint(&import->remarks,
                            numbers_rank(&import->numbers, import->read.coordinates[i]));
        }
    }
    if (storage != NULL && storage->count > 0) {
        ls_write_varint(&import->storage, (uint64_t)frame);
        write_canonical_blob(import, storage, &import->storage);
    }
    ls_run_add_events(&import->writer->run, frame, ls_buffer_bytes(&import->events));
    if (import->events.size > 0 && import->writer->run.events.size >= RUN_BYTES) {
        ls_replay_write_run(import->writer, frame + 1);
    }
    return LS_OK;
}

static void write_annex(importer *import) {
    const ls_buffer *parts[] = {&import->ids, &import->numbers.doubles, &import->storage,
                                &import->remarks};
    ls_buffer annex = {0};
    ls_write_varint(&annex, (uint64_t)import->dump->from);
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        ls_write_blob(&annex, parts[i]->data, parts[i]->size);
        annex.failed |= parts[i]->failed;
    }
    import->writer->to->failed |= annex.failed;
    ls_replay_write_chunk(import->writer, LS_CHUNK_ANNEX, 0, ls_buffer_bytes(&annex));
    ls_buffer_free(&annex);
}

static ls_result write_body(importer *import, ls_error *error) {
    const playlog_dump *dump = import->dump;
    JSON_FOR_EACH(tick, dump->ticks) {
        ls_result result = write_tick(import, tick, error);
        if (result != LS_OK) {
            return result;
        }
    }
    ls_replay_write_run(import->writer, dump->end);
    JSON_FOR_EACH(point, dump->start_points) {
        ls_replay_write_chunk(import->writer, LS_CHUNK_START_POINT, playlog_frame(dump, point),
                              canonical_text(import, point));
    }
    write_annex(import);
    ls_replay_write_chunk(import->writer, LS_CHUNK_END, dump->end, (ls_bytes){0});
    return import->text.failed || import->events.failed ? LS_FAIL_MEMORY(error) : LS_OK;
}

ls_result playlog_import_foreign(const playlog_dump *dump, ls_replay_writer *writer,
                                 ls_error *error) {
    importer import = {
        .dump = dump, .writer = writer, .buckets = calloc(ID_BUCKETS, sizeof(id_bucket))};
    ls_result result = import.buckets != NULL ? first_pass(&import, error) : LS_FAIL_MEMORY(error);
    if (result == LS_OK) {
        result = write_head(&import, error);
    }
    if (result == LS_OK) {
        result = write_body(&import, error);
    }
    ls_buffer *buffers[] = {&import.text,    &import.events,  &import.ids,
                            &import.storage, &import.remarks, &import.numbers.doubles};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        ls_buffer_free(buffers[i]);
    }
    playlog_event_free(&import.read);
    free(import.buckets);
    return result;
}
