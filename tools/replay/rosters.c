#include "rosters.h"

#include "match/roster.h"

#include <stdlib.h>

static roster_seat seat_of(const ls_epoch *lobby, const ls_seating *plan, int32_t number) {
    const ls_seat_record *record = &lobby->seats[number];
    roster_seat found = {.seat = {.filled = record->tenure != 0 && !record->freed,
                                  .bot = record->state == LS_SEAT_BOT,
                                  .team = record->profile.team,
                                  .info_size = record->profile.info_size},
                         .is_in = record->state == LS_SEAT_BOT || ls_has(plan->present, number)};
    found.has_identity = record->profile.lasting && !found.seat.bot;
    memcpy(found.seat.name, record->former_name, sizeof found.seat.name);
    memcpy(found.info, record->profile.info, record->profile.info_size);
    return found;
}

bool rosters_read(rosters *all, const ls_setup *setup, ls_bytes bytes, int64_t turns) {
    if (setup->max_players < 1 || setup->max_players > LS_MAX_SEATS ||
        setup->turn_rate > LS_MAX_TURN_RATE) {
        return false;
    }
    ls_epoch *lobby = calloc(1, sizeof *lobby);
    if (lobby == NULL) {
        return false;
    }
    ls_seating plan = {0};
    lobby->number = 1;
    lobby->floor = turns;
    lobby->rules.max_players = setup->max_players;
    lobby->rules.turn_rate = setup->turn_rate;
    bool is_sound = ls_roster_read(bytes, lobby, &plan, "", NULL) == LS_OK;
    if (is_sound && all->seats == NULL) {
        all->seats = calloc((size_t)setup->max_players, sizeof *all->seats);
        is_sound = all->seats != NULL;
    }
    for (int32_t i = 0; is_sound && i < setup->max_players; i++) {
        all->seats[i] = seat_of(lobby, &plan, i);
    }
    free(lobby);
    return is_sound;
}

/* Reads the next roster, unless it is for a later turn than this. */
static bool advance(rosters *all, ls_replay_reader *file, int64_t turn) {
    while (all->next_chunk < file->chunk_count &&
           file->chunks[all->next_chunk].kind != LS_CHUNK_ROSTER) {
        all->next_chunk++;
    }
    if (all->next_chunk == file->chunk_count || file->chunks[all->next_chunk].turns > turn) {
        return false;
    }
    all->chunk = &file->chunks[all->next_chunk++];
    ls_buffer payload = {0};
    if (ls_replay_read_chunk(file, all->chunk, &payload, NULL) == LS_OK) {
        rosters_read(all, file->setup, ls_buffer_bytes(&payload), all->chunk->turns);
    }
    ls_buffer_free(&payload);
    return true;
}

void rosters_reach(rosters *all, ls_replay_reader *file, int64_t turn) {
    while (advance(all, file, all->chunk == NULL ? INT64_MAX : turn)) {
    }
}

const roster_seat *rosters_newcomer(rosters *all, ls_replay_reader *file, int32_t seat,
                                    int64_t turn) {
    rosters_reach(all, file, turn);
    /* A roster is recorded only with the next turn, and the newcomer may speak before that. */
    if (all->seats != NULL && !all->seats[seat].is_in && all->chunk != NULL &&
        all->chunk->turns <= turn) {
        advance(all, file, INT64_MAX);
    }
    return all->seats != NULL && all->seats[seat].is_in ? &all->seats[seat] : NULL;
}

void rosters_free(rosters *all) {
    free(all->seats);
}
