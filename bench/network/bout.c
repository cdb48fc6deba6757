#include "network/bout.h"

ls_arena *bout_open(bench_run *run, const bout_def *def) {
    bout_def own = *def;
    own.match.game = own.match.game != NULL ? own.match.game : &input_game;
    return bout_start(run, &own);
}

bout_figures bout_measure(bench_run *run, bout_def def, int32_t peers) {
    enum {
        SECONDS = 60
    };
    bout_figures sum = {0};
    double shares = BOUT_SEEDS * peers;
    for (def.seed = 1; def.seed <= BOUT_SEEDS; def.seed++) {
        ls_arena *arena = bout_open(run, &def);
        if (arena == NULL) {
            break;
        }
        for (int32_t peer = 0; peer < peers; peer++) {
            sum.kb_per_s -= (double)arena->on[peer]->status.bytes_sent / 1000 / SECONDS / shares;
        }
        for (int frame = 0; frame < SECONDS * BOUT_RATE; frame++) {
            ls_arena_run_until(arena, ls_arena_now(arena) + (frame + 1) * LS_SECOND / BOUT_RATE -
                                          frame * LS_SECOND / BOUT_RATE);
            for (int32_t peer = 0; peer < peers; peer++) {
                sum.delay += arena->on[peer]->status.input_delay / (SECONDS * BOUT_RATE * shares);
            }
        }
        for (int32_t peer = 0; peer < peers; peer++) {
            const ls_status *status = &arena->on[peer]->status;
            sum.kb_per_s += (double)status->bytes_sent / 1000 / SECONDS / shares;
            sum.stall_percent += 100.0 * (double)status->stalls / (double)status->beats / shares;
        }
        bout_close(run, arena);
    }
    return sum;
}
