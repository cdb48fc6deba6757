#include "journal.h"

#include "base/memory.h"
#include "timeline/event_codec.h"
#include "words.h"

#include <stdlib.h>

enum {
    MOST_FORMER_PLAYERS = 1024 /* after that, a newcomer shares the record of the one before */
};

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

static void take_seat(player_record *player, const roster_seat *listed) {
    player->seat = listed->seat;
    player->has_identity = listed->has_identity;
    memcpy(player->listed_info, listed->info, sizeof listed->info);
}

/* The setup has only those who began the match. */
static void seat_by_roster(journal *log) {
    for (int32_t i = 0; log->rosters.seats != NULL && i < log->player_count; i++) {
        take_seat(&log->players[i], &log->rosters.seats[i]);
        log->players[i].has_played = log->players[i].seat.filled;
    }
}

void journal_seat_saved(journal *log, ls_bytes roster, int64_t turns) {
    if (rosters_read(&log->rosters, log->setup, roster, turns)) {
        seat_by_roster(log);
    } else if (roster.size > 0) {
        problems_add(log->problems, turns,
                     "The save's seats cannot be read, so these are the first players.");
    }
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
        player->number = i;
        if (seat != NULL) {
            player->seat = *seat;
            ls_text_format(player->seat.name, sizeof player->seat.name, "%s", seat->name);
        }
    }
    if (file->first_turns > 0) {
        rosters_reach(&log->rosters, file, file->first_turns);
        seat_by_roster(log);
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
    rosters_free(&log->rosters);
    ls_buffer_free(&log->former_players);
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

/* One who comes under another name than the seat's holder gets a record of their own. */
static void admit(journal *log, player_record *player, const roster_seat *comer) {
    const ls_seat *seat = &comer->seat;
    bool is_other = strcmp(player->seat.name, seat->name) != 0;
    bool has_story = player->commands > 0 || player->joined_at >= 0 || player->left_at >= 0;
    if (is_other && has_story && log->former_players.size < MOST_FORMER_PLAYERS * sizeof *player &&
        ls_buffer_reserve(&log->former_players, sizeof *player)) {
        ls_write_bytes(&log->former_players, player, sizeof *player);
        *player = (player_record){player->number, player->predecessors + 1, .joined_at = -1,
                                  .left_at = -1};
    }
    if (seat->filled) {
        take_seat(player, comer);
    }
    memcpy(player->seat.name, seat->name, sizeof seat->name);
}

/* A newcomer can chat before the turn of their join. */
static void note_arrival(journal *log, player_record *player, const entry *taken) {
    bool joins = taken->kind == ENTRY_JOIN && taken->event.size > 0;
    bool is_vacant = !player->has_played || player->left_at >= 0;
    if (!joins && !(is_vacant && (taken->kind == ENTRY_CHAT || taken->kind == ENTRY_OTHER))) {
        return;
    }
    const roster_seat *listed =
        rosters_newcomer(&log->rosters, log->file, player->number, taken->turn);
    roster_seat named = {0};
    if (joins) {
        ls_text_format(named.seat.name, sizeof named.seat.name, "%.*s", (int)taken->event.size,
                       (const char *)taken->event.data);
    }
    if (listed != NULL && (!joins || strcmp(listed->seat.name, named.seat.name) == 0)) {
        admit(log, player, listed);
    } else if (joins) {
        admit(log, player, &named);
    }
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
    note_arrival(log, player, taken);
    player->has_played = true;
    player->commands += taken->kind == ENTRY_COMMAND;
    if (event->kind == LS_EVENT_PLAYER_INFO && event->size > 0) {
        ls_text_format(player->seat.name, sizeof player->seat.name, "%.*s", (int)event->size,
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

const player_record *journal_holder(const journal *log, int32_t player, size_t index) {
    const player_record *latest = &log->players[player];
    if (index >= latest->predecessors) {
        return index == latest->predecessors && latest->has_played ? latest : NULL;
    }
    const player_record *former = (const void *)log->former_players.data;
    while (former->number != player || former->predecessors != index) {
        former++;
    }
    return former;
}

const char *journal_name(const journal *log, int32_t player) {
    return player >= 0 && player < log->player_count ? log->players[player].seat.name : "";
}
