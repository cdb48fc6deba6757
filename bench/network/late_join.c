/* A late join with a 16 MiB world. The cost is CPU time, which the virtual clock does not see, so
 * this runs in real time: a thread for each peer, over ENet on loopback. */
#include "network/bout.h"
#include "transport/system_clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    PLAYERS = 3,
    TURNS = 720,
    MATCHES = 5,
    JOIN_TURN = 320 /* far enough in that the joiner is sent the world, and not the turns */
};

typedef struct seat {
    ls_match *match;
    atomic_int *stage; /* 1 from the joiner's call, 2 once it is seated and level */
    bool is_joiner;
    int64_t stalls;
    ls_time took;
    ls_result result;
} seat;

static void *play(void *context) {
    seat *self = context;
    ls_time began = ls_system_time();
    ls_status last = ls_match_status(self->match);
    while ((self->result = ls_match_update(self->match, 5)) == LS_OK) {
        ls_status status = ls_match_status(self->match);
        int stage = atomic_load(self->stage);
        self->stalls += stage == 1 ? status.stalls - last.stalls : 0;
        if (status.player == 0 && status.turn >= JOIN_TURN && stage == 0) {
            atomic_store(self->stage, 1);
        }
        if (self->is_joiner && status.player >= 0 && self->took == 0) {
            self->took = ls_system_time() - began;
        }
        if (self->is_joiner && status.beats > 0) {
            atomic_store(self->stage, 2);
        }
        last = status;
    }
    atomic_store(self->stage, 2);
    ls_match_close(self->match);
    return NULL;
}

static void play_match(bench_run *run, double *most_stalls, double *seconds_to_seat) {
    ls_match_def def = {.game = &large_game,
                        .bind = "127.0.0.1",
                        .any_port = true,
                        .players = PLAYERS,
                        .max_players = PLAYERS + 1,
                        .turn_rate = BOUT_RATE,
                        .turns = TURNS,
                        .late_join = true};
    atomic_int stage = 0;
    seat seats[PLAYERS + 1] = {{0}};
    pthread_t threads[PLAYERS + 1];
    char address[32] = "";
    ls_error error;
    int count = 0;
    for (; count <= PLAYERS; count++) {
        while (count == PLAYERS && atomic_load(&stage) == 0) {
            ls_system_sleep(LS_MILLISECOND);
        }
        ls_match *match =
            count == 0 ? ls_match_host(&def, &error) : ls_match_join(&def, address, &error);
        if (match != NULL && count == 0) {
            ls_text_format(address, sizeof address, "127.0.0.1:%d", ls_match_status(match).port);
        }
        seats[count] = (seat){.match = match, .stage = &stage, .is_joiner = count == PLAYERS};
        if (match == NULL || pthread_create(&threads[count], NULL, play, &seats[count]) != 0) {
            /* Those already started would wait in their lobby for ever. */
            bench_fail(run, "A peer could not be started.");
            exit(EXIT_FAILURE);
        }
    }
    int64_t stalls = 0;
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        stalls = ls_max(stalls, i < PLAYERS ? seats[i].stalls : 0);
        if (seats[i].result != LS_FINISHED || (seats[i].is_joiner && seats[i].took == 0)) {
            bench_fail(run, "A peer did not play the match to its end.");
        }
    }
    *most_stalls = (double)stalls;
    *seconds_to_seat = (double)seats[PLAYERS].took / 1e6;
}

BENCHMARK(stalls_late_join) {
    double stalls[MATCHES], seconds[MATCHES];
    for (int i = 0; i < MATCHES; i++) {
        play_match(run, &stalls[i], &seconds[i]);
    }
    bench_report_spread(run, bench_spread_of(stalls, MATCHES),
                        (bench_row){0, "turns", BENCH_AT_MOST, 3},
                        "late join, 16 MiB, real ENet: most stalls of a player");
    bench_report_spread(run, bench_spread_of(seconds, MATCHES), (bench_row){.unit = "s"},
                        "late join, 16 MiB, real ENet: time to a seat");
}
