/* Two whole peers, a thread each, play 100,000 units in real time over ENet on loopback. */
#include "harness/bench.h"
#include "skirmish/skirmish.h"

#include <lockstep/match.h>

#include <pthread.h>

enum {
    TURN_RATE = 30,
    WARM_TURNS = 60,
    TIMED_TURNS = 450
};

typedef struct {
    ls_match *match;
    ls_result result;
    ls_status first, last; /* at the start and the end of the timed turns */
    double seconds, cpu_seconds;
    char problem[LS_TEXT_SIZE];
} peer;

static void *play(void *context) {
    peer *self = context;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int64_t decided = 0; self->result == LS_OK;) {
        self->result = ls_match_update(self->match, 5);
        ls_status status = ls_match_status(self->match);
        if (status.turn > decided) {
            uint8_t command[32768];
            size_t size = skirmish_game.bot(ls_match_world(self->match), status.player, &rng,
                                            command, sizeof command);
            decided = status.turn;
            if (size > 0) {
                ls_match_send(self->match, command, size);
            }
        }
        bool begins = self->first.turn == 0 && status.turn >= WARM_TURNS;
        bool ends = self->last.turn == 0 && status.turn >= WARM_TURNS + TIMED_TURNS;
        if (begins || ends) {
            *(begins ? &self->first : &self->last) = status;
            self->seconds = bench_wall_seconds() - self->seconds;
            self->cpu_seconds = bench_cpu_seconds() - self->cpu_seconds;
        }
    }
    ls_text_format(self->problem, sizeof self->problem, "%s", ls_match_error_text(self->match));
    self->last.checksum = ls_match_status(self->match).checksum;
    ls_match_close(self->match);
    return NULL;
}

static double turns_a_second(const peer *p) {
    return (double)(p->last.turn - p->first.turn) / p->seconds;
}

static void report(bench_run *run, const peer *host, const peer *guest) {
    if (host->result != LS_FINISHED || guest->result != LS_FINISHED) {
        bench_fail(run, "%s", host->result != LS_FINISHED ? host->problem : guest->problem);
        return;
    }
    if (host->last.checksum != guest->last.checksum) {
        bench_fail(run, "The two peers ended on different checksums.");
        return;
    }
    const peer *slower = turns_a_second(host) < turns_a_second(guest) ? host : guest;
    /* Both ends of the timing fall within a turn, so an even pace can read a little low. */
    double target = TURN_RATE * (1 - 1.0 / TIMED_TURNS);
    bench_report(run, (bench_row){turns_a_second(slower), "turns/s", BENCH_AT_LEAST, target},
                 "two peers with 100,000 units, pace");
    bench_report(run,
                 (bench_row){.value = 100 * slower->cpu_seconds / slower->seconds, .unit = "%"},
                 "two peers with 100,000 units, of a core each");
}

BENCHMARK(rts_peers) {
    static const char settings[] = "units=50000";
    ls_match_def def = {.game = &skirmish_game,
                        .bind = "127.0.0.1",
                        .any_port = true,
                        .seed = 1,
                        .turn_rate = TURN_RATE,
                        .turns = WARM_TURNS + TIMED_TURNS + TURN_RATE,
                        .settings = settings,
                        .settings_size = sizeof settings - 1};
    ls_error error;
    peer host = {.match = ls_match_host(&def, &error)};
    peer guest = {0};
    if (host.match != NULL) {
        char address[32];
        ls_text_format(address, sizeof address, "127.0.0.1:%d", ls_match_status(host.match).port);
        guest.match = ls_match_join(&def, address, &error);
    }
    pthread_t thread;
    if (guest.match == NULL || pthread_create(&thread, NULL, play, &guest) != 0) {
        bench_fail(run, "%s", guest.match == NULL ? error.text : "A thread could not be started.");
        ls_match_close(guest.match);
        ls_match_close(host.match);
        return;
    }
    play(&host);
    pthread_join(thread, NULL);
    report(run, &host, &guest);
}
