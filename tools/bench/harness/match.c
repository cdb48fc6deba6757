#include "harness/match.h"

#include <stdlib.h>

#define LONGEST_START (30 * LS_SECOND)

static ls_conditions conditions_of(double round_trip_ms, double loss_percent) {
    return (ls_conditions){.latency_us = (int32_t)(round_trip_ms * 500),
                           .loss_ppm = (int32_t)(loss_percent * 10000)};
}

void bout_run(ls_arena *arena, ls_time duration) {
    ls_arena_run_until(arena, ls_arena_now(arena) + duration);
}

static bool start_peers(ls_arena *arena, const bout_def *def, ls_error *error) {
    ls_match_def match = def->match;
    match.game = NULL;
    match.turn_rate = match.turn_rate != 0 ? match.turn_rate : BOUT_RATE;
    ls_conditions usual = conditions_of(def->round_trip_ms, def->loss_percent);
    ls_conditions last = conditions_of(def->last_round_trip_ms, def->loss_percent);
    ls_arena_set_links(arena, -1, &usual);
    if (def->last_round_trip_ms > 0) {
        ls_arena_set_links(arena, match.players - 1, &last);
    }
    for (int32_t machine = 0; machine < match.players; machine++) {
        if (ls_arena_start(arena, machine, &match, machine == 0 ? -1 : 0, error) == NULL) {
            return false;
        }
    }
    while (arena->on[0]->status.turn == 0 && ls_arena_now(arena) < LONGEST_START) {
        bout_run(arena, BOUT_TURN);
    }
    ls_error_set(error, LS_ERROR_STATE, "The match did not start.");
    return arena->on[0]->status.turn > 0;
}

ls_arena *bout_start(bench_run *run, const bout_def *def) {
    ls_arena *arena = malloc(sizeof *arena);
    ls_arena_def arena_def = {.game = def->match.game,
                              .machines =
                                  (int32_t)ls_max(def->match.players, def->match.max_players),
                              .seed = def->seed,
                              .frame_rate = BOUT_RATE,
                              .unwitnessed = true};
    ls_error error = {.text = "Out of memory."};
    if (arena == NULL || ls_arena_init(arena, &arena_def, &error) != LS_OK) {
        bench_fail(run, "%s", error.text);
        free(arena);
        return NULL;
    }
    if (!start_peers(arena, def, &error)) {
        bench_fail(run, "%s", error.text);
        bout_close(run, arena);
        return NULL;
    }
    return arena;
}

void bout_close(bench_run *run, ls_arena *arena) {
    for (int32_t life = 0; life < arena->life_count; life++) {
        if (arena->lives[life]->result < LS_OK) {
            bench_fail(run, "%s", arena->lives[life]->failure.text);
        }
    }
    ls_error error;
    if (ls_arena_free(arena, &error) != LS_OK) {
        bench_fail(run, "%s", error.text);
    }
    free(arena);
}
