#include "match/records.h"

#include "base/file.h"
#include "match/roster.h"
#include "timeline/bundle.h"

#define FLUSH_INTERVAL (500 * LS_MILLISECOND)

static ls_notice notice_of(const ls_records *records, ls_notice_kind kind, ls_result code) {
    return (ls_notice){.kind = kind,
                       .code = code,
                       .turn = ls_node_agreed(records->node),
                       .player = ls_node_seat(records->node)};
}

static void tell_failure(ls_records *records, const ls_error *error) {
    ls_node_notify(records->node, notice_of(records, LS_NOTICE_RECORDING_STOPPED, error->code),
                   "The recording has stopped. %s", error->text);
}

static void begin_ending(ls_records *records) {
    if (records->recorder != NULL) {
        ls_recorder_end(records->recorder, 0);
        records->ending = records->recorder;
        records->recorder = NULL;
    }
}

/* The disk may be the cause, so it is not waited for. */
static void check(ls_records *records, ls_result result, const ls_error *error) {
    if (result != LS_OK) {
        begin_ending(records);
        records->has_told_failure = true;
        tell_failure(records, error);
    }
}

static void add_roster(ls_records *records) {
    const ls_epoch *epoch = ls_node_epoch(records->node);
    if (records->recorder == NULL || records->recorded_epoch == epoch->number) {
        return;
    }
    records->recorded_epoch = epoch->number;
    ls_buffer roster = {.allocator = records->allocator};
    ls_roster_write(&roster, records->node);
    ls_error error;
    check(records,
          roster.failed ? LS_FAIL_MEMORY(&error)
                        : ls_recorder_add_roster(records->recorder, ls_node_agreed(records->node),
                                                 ls_buffer_bytes(&roster), &error),
          &error);
    ls_buffer_free(&roster);
}

bool ls_are_one_file(const char *a, const char *b) {
    return a != NULL && b != NULL && (strcmp(a, b) == 0 || ls_same_file(a, b));
}

/* Later rounds get files of their own, so that a rematch never overwrites the match before. */
static const char *name_replay(const ls_records *records, char name[LS_PATH_SIZE]) {
    const char *path = records->replay_path;
    if (records->replays <= 1) {
        return path;
    }
    const char *dot = strrchr(path, '.');
    size_t stem = dot != NULL && strpbrk(dot, "/\\") == NULL ? (size_t)(dot - path) : strlen(path);
    int length =
        snprintf(name, LS_PATH_SIZE, "%.*s-%d%s", (int)stem, path, records->replays, path + stem);
    return length < LS_PATH_SIZE ? name : "";
}

bool ls_records_use(const ls_records *records, const char *path) {
    char name[LS_PATH_SIZE];
    return records->replay_path != NULL && ls_are_one_file(name_replay(records, name), path);
}

void ls_records_start(ls_records *records) {
    ls_timeline *timeline = ls_node_timeline(records->node);
    ls_error error;
    ls_result result = LS_OK;
    if (records->replay_buffer != NULL) {
        result = ls_recorder_open_memory(records->replay_buffer, timeline, records->allocator, 0,
                                         &records->recorder, &error);
    } else if (records->replay_path != NULL) {
        char name[LS_PATH_SIZE];
        records->replays++;
        if (records->replays > 1 && ls_records_use(records, records->resumed_path)) {
            records->replays++;
        }
        result = ls_recorder_open(name_replay(records, name), timeline, records->allocator, 0,
                                  &records->recorder, &error);
    }
    if (records->recorder != NULL && records->embeds_content) {
        ls_recorder_embed_content(records->recorder);
    }
    records->has_told_failure = false;
    check(records, result, &error);
    add_roster(records);
}

void ls_records_add_jump(ls_records *records) {
    if (records->recorder != NULL) {
        ls_error error;
        check(records, ls_recorder_add_jump(records->recorder, &error), &error);
    }
}

static bool is_tie(const ls_verdict *verdict) {
    return verdict->winners != 0 &&
           ls_seat_count(verdict->winners) <= ls_seat_count(verdict->outvoted);
}

void ls_records_add_turn(ls_records *records, int64_t turn, ls_bytes events, uint64_t checksum) {
    add_roster(records);
    if (records->recorder != NULL) {
        ls_error error;
        check(records, ls_recorder_add_turn(records->recorder, turn, events, checksum, &error),
              &error);
    }
    const ls_epoch *epoch = ls_node_epoch(records->node);
    if (records->recorder != NULL && turn + 1 == epoch->floor && is_tie(&epoch->verdict)) {
        ls_error error;
        check(records, ls_recorder_add_verdict(records->recorder, turn + 1, &error), &error);
    }
}

void ls_records_add_aside(ls_records *records, const ls_event *event) {
    if (records->recorder != NULL) {
        ls_error error;
        check(records, ls_recorder_add_aside(records->recorder, event, &error), &error);
    }
}

void ls_records_add_notice(ls_records *records, const ls_notice *notice) {
    bool is_desync = notice->kind == LS_NOTICE_DESYNC;
    if (records->recorder != NULL && (is_desync || notice->kind == LS_NOTICE_REPAIRED)) {
        ls_note note = {.kind = is_desync ? LS_NOTE_DESYNC : LS_NOTE_REPAIR,
                        .turn = notice->turn,
                        .player = notice->player,
                        .value = notice->value};
        ls_text_format(note.text, sizeof note.text, "%s", notice->text);
        ls_error error;
        check(records, ls_recorder_add_note(records->recorder, &note, &error), &error);
    }
}

void ls_records_flush(ls_records *records, ls_time now) {
    ls_records_await(records, 0, false);
    if (records->recorder != NULL && now - records->flushed_at >= FLUSH_INTERVAL) {
        ls_error error;
        records->flushed_at = now;
        check(records, ls_recorder_flush(records->recorder, &error), &error);
    }
}

void ls_records_end(ls_records *records) {
    /* In a pause, or at a goodbye, the seats may have changed since the last turn. */
    add_roster(records);
    if (records->recorder != NULL &&
        ls_node_agreed(records->node) < ls_timeline_end(ls_node_timeline(records->node))) {
        ls_recorder_add_last_world(records->recorder);
    }
    begin_ending(records);
}

void ls_records_await(ls_records *records, int32_t wait_ms, bool gives_up) {
    if (records->ending == NULL || (!ls_recorder_end(records->ending, wait_ms) && !gives_up)) {
        return;
    }
    ls_error error;
    ls_result result = ls_recorder_close_within(records->ending, 0, &error);
    records->ending = NULL;
    if (result != LS_OK && !records->has_told_failure) {
        tell_failure(records, &error);
    }
}

/* Only the first is kept: later desyncs tend to follow from it. */
void ls_records_keep_evidence(ls_records *records, int64_t turn, ls_receiver *right) {
    if (records->bundle_path == NULL || records->has_bundle) {
        return;
    }
    records->has_bundle = true;
    ls_buffer bundle = {.allocator = records->allocator};
    ls_error error;
    ls_result result = right != NULL ? ls_receiver_write_bundle(right, turn, &bundle, &error)
                                     : ls_bundle_write(ls_node_timeline(records->node), turn,
                                                       (ls_bytes){0}, &bundle, &error);
    if (result == LS_OK) {
        result = ls_file_replace(records->bundle_path, ls_buffer_bytes(&bundle),
                                 (ls_file_options){0}, &error);
    }
    ls_buffer_free(&bundle);
    ls_notice notice = notice_of(records, LS_NOTICE_BUNDLE, result);
    notice.turn = turn;
    if (result == LS_OK) {
        ls_node_notify(records->node, notice, "The evidence is in %s; `lockstep bundle` reads it.",
                       records->bundle_path);
    } else {
        ls_node_notify(records->node, notice, "No evidence was kept. %s", error.text);
    }
}
