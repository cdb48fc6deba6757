#include "journal.h"

#include "base/memory.h"
#include "timeline/event_codec.h"
#include "words.h"

#include <stdlib.h>

const char *const ENTRY_KIND_NAMES[ENTRY_KINDS] = {"command", "join",   "leave", "chat",
                                                   "desync",  "repair", "end",   "other"};

/* An aside comes before the events of its turn, and a note after them. */
static int64_t rank_of(const ls_chunk *remark) {
    return remark->turns * 2 + (remark->kind == LS_CHUNK_NOTE);
}

static int by_rank(const void *a, const void *b) {
    const ls_chunk *first = a, *second = b;
    int64_t order = rank_of(first) - rank_of(second);
    order = order != 0 ? order : first->offset - second->offset;
    return (order > 0) - (order < 0);
}

bool journal_open(journal *log, const ls_setup *setup, ls_replay_reader *file,
                  problem_list *problems) {
    *log = (journal){.setup = setup,
                     .file = file,
                     .problems = problems,
                     .player_count = setup->max_players,
                     .players = calloc((size_t)setup->max_players + 1, sizeof *log->players),
                     .remarks = calloc(file->chunk_count + 1, sizeof *log->remarks)};
    if (log->players == NULL || log->remarks == NULL) {
        return false;
    }
    for (int32_t i = 0; i < log->player_count; i++) {
        player_record *player = &log->players[i];
        const ls_seat *seat = setup->seats != NULL ? &setup->seats[i] : NULL;
        player->has_played = seat != NULL ? seat->filled : i < setup->players;
        player->joined_at = player->left_at = -1;
        ls_text_format(player->name, sizeof player->name, "%s", seat != NULL ? seat->name : "");
    }
    for (size_t i = 0; i < file->chunk_count; i++) {
        if (file->chunks[i].kind == LS_CHUNK_ASIDE || file->chunks[i].kind == LS_CHUNK_NOTE) {
            log->remarks[log->remark_count++] = file->chunks[i];
        }
    }
    qsort(log->remarks, log->remark_count, sizeof *log->remarks, by_rank);
    return true;
}

void journal_close(journal *log) {
    free(log->players);
    free(log->remarks);
    ls_buffer_free(&log->run_payload);
    ls_buffer_free(&log->remark_payload);
}

static void note_damage(journal *log, const ls_chunk *chunk, const char *fault) {
    ls_error error;
    ls_replay_damaged(chunk, fault, &error);
    problems_add(log->problems, chunk->turns, error.text);
}

/* False if no turn below `before` has an event left. */
static bool find_events(journal *log, int64_t before) {
    while (log->events.left == 0) {
        if (log->run.listed < log->run.end) {
            log->turn = log->run.listed;
            log->events = ls_reader_over(log->run.events);
            ls_run_next(&log->run);
            continue;
        }
        if (log->next_chunk == log->file->chunk_count) {
            return false;
        }
        const ls_chunk *chunk = &log->file->chunks[log->next_chunk];
        bool has_turns = chunk->kind == LS_CHUNK_TURNS;
        if (has_turns && chunk->turns >= before) {
            return false;
        }
        log->next_chunk++;
        ls_error error;
        if (has_turns &&
            ls_replay_read_run(log->file, chunk, &log->run_payload, &log->run, &error) != LS_OK) {
            problems_add(log->problems, chunk->turns, error.text);
        }
    }
    return log->turn < before;
}

static bool take_event(journal *log, entry *next) {
    if (!ls_event_read(&log->events, &next->event)) {
        note_damage(log, &log->file->chunks[log->next_chunk - 1], "its events are malformed");
        return false;
    }
    ls_event_kind kind = next->event.kind;
    bool is_other = kind == LS_EVENT_TIMESTAMP || kind == LS_EVENT_PLAYER_INFO;
    next->kind = kind == LS_EVENT_JOIN    ? ENTRY_JOIN
                 : kind == LS_EVENT_LEAVE ? ENTRY_LEAVE
                 : is_other               ? ENTRY_OTHER
                                          : ENTRY_COMMAND;
    next->turn = log->turn;
    next->player = next->event.player;
    next->note = NULL;
    return true;
}

static bool take_remark(journal *log, entry *next) {
    static const entry_kind OF_NOTE[] = {ENTRY_OTHER, ENTRY_DESYNC, ENTRY_REPAIR, ENTRY_END,
                                         ENTRY_END};
    const ls_chunk *chunk = &log->remarks[log->next_remark++];
    ls_error error;
    if (ls_replay_read_chunk(log->file, chunk, &log->remark_payload, &error) != LS_OK) {
        problems_add(log->problems, chunk->turns, error.text);
        return false;
    }
    ls_bytes payload = ls_buffer_bytes(&log->remark_payload);
    ls_reader reader = ls_reader_over(payload);
    *next = (entry){.turn = chunk->turns};
    if (chunk->kind == LS_CHUNK_NOTE && ls_note_read(chunk, payload, &log->note)) {
        next->kind = OF_NOTE[(size_t)log->note.kind < LS_COUNT(OF_NOTE) ? log->note.kind : 0];
        next->player = log->note.player;
        next->note = &log->note;
    } else if (chunk->kind == LS_CHUNK_ASIDE && ls_event_read(&reader, &next->event)) {
        /* A recording does not tell chat from a game's own ignorable message. */
        bool is_chat = next->event.kind == LS_EVENT_MESSAGE &&
                       ls_text_is_clean(next->event.data, next->event.size);
        next->kind = is_chat ? ENTRY_CHAT : ENTRY_OTHER;
        next->player = next->event.player;
    } else {
        note_damage(log, chunk, "an event or a note is malformed");
        return false;
    }
    return true;
}

static void keep_count(journal *log, const entry *taken) {
    log->counts[taken->kind]++;
    if (taken->kind == ENTRY_END) {
        log->ending = log->note;
    }
    if (taken->player < 0 || taken->player >= log->player_count || taken->note != NULL) {
        return;
    }
    player_record *player = &log->players[taken->player];
    const ls_event *event = &taken->event;
    player->has_played = true;
    player->commands += taken->kind == ENTRY_COMMAND;
    if ((taken->kind == ENTRY_JOIN || event->kind == LS_EVENT_PLAYER_INFO) && event->size > 0) {
        ls_text_format(player->name, sizeof player->name, "%.*s", (int)event->size,
                       (const char *)event->data);
    }
    if (taken->kind == ENTRY_JOIN) {
        player->joined_at = player->joined_at < 0 ? taken->turn : player->joined_at;
        player->left_at = -1;
    } else if (taken->kind == ENTRY_LEAVE) {
        player->left_at = taken->turn;
        player->leave_cause = words_for_leave(event);
    }
}

bool journal_next(journal *log, int64_t before, entry *next) {
    for (;;) {
        bool has_event = find_events(log, before);
        const ls_chunk *remark = &log->remarks[log->next_remark];
        bool remark_is_next = log->next_remark < log->remark_count && remark->turns < before &&
                              (!has_event || rank_of(remark) <= log->turn * 2);
        if (!has_event && !remark_is_next) {
            return false;
        }
        if (remark_is_next ? take_remark(log, next) : take_event(log, next)) {
            keep_count(log, next);
            return true;
        }
    }
}

void journal_read_all(journal *log) {
    for (entry next; journal_next(log, INT64_MAX, &next);) {
    }
}

const char *journal_name(const journal *log, int32_t player) {
    return player >= 0 && player < log->player_count ? log->players[player].name : "";
}
