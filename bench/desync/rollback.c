/* Rolling back and running again, against saving and loading the whole state. */
#include "desync/pages.h"

#include <stdlib.h>

enum {
    DEPTH = 8,
    ROLLBACKS = 40,
    ROUNDS = 15
};

typedef struct roller {
    page_load load;
    ls_timeline *timeline;
    uint64_t *state;
    uint8_t *saves; /* the state before each of the turns */
    bool failed;
} roller;

static void run_turns(roller *r) {
    for (int turn = 0; turn < DEPTH; turn++) {
        r->failed = ls_timeline_run(r->timeline, (ls_bytes){0}, 0, NULL) != LS_OK || r->failed;
    }
}

static void roll_timeline(void *context) {
    roller *r = context;
    for (int i = 0; i < ROLLBACKS; i++) {
        r->failed = ls_timeline_roll_back(r->timeline, 0, NULL) != LS_OK || r->failed;
        run_turns(r);
    }
}

/* No checksum here, though the library makes one on every turn. */
static void roll_whole_state(void *context) {
    roller *r = context;
    for (int i = 0; i < ROLLBACKS; i++) {
        memcpy(r->state, r->saves, r->load.size);
        for (int turn = 0; turn < DEPTH; turn++) {
            page_load_step(&r->load, r->state, turn);
            memcpy(r->saves + (size_t)(turn + 1) * r->load.size, r->state, r->load.size);
        }
    }
}

static void compare(bench_run *run, roller *r) {
    page_load_fill(&r->load, (void *)r->saves);
    run_turns(r);
    uint64_t checksum = ls_timeline_checksum(r->timeline);
    bench_comparison found =
        bench_compare(ROUNDS, (bench_work){roll_timeline, r}, (bench_work){roll_whole_state, r});
    const void *words =
        ls_world_read(ls_timeline_world(r->timeline), &(ls_region){.name = "words"});
    if (r->failed || ls_timeline_checksum(r->timeline) != checksum ||
        memcmp(words, r->state, r->load.size) != 0) {
        bench_fail(run, "A rollback did not give the same world.");
    }
    const char *kind = r->load.tracked ? "tracked" : "untracked";
    bench_report_spread(run, bench_scaled(found.ours, 1e6 / ROLLBACKS), (bench_row){.unit = "us"},
                        "roll back and rerun 8 turns, 1 MiB, 5%% changing, %s", kind);
    bench_report_spread(run, found.speedup,
                        (bench_row){0, "x", r->load.tracked ? BENCH_AT_LEAST : BENCH_NO_TARGET, 3},
                        "the same, %s: speed over whole-state save and load", kind);
}

BENCHMARK(prediction_rollback) {
    for (int tracked = 1; tracked >= 0; tracked--) {
        roller r = {.load = {.size = MIB, .share = 0.05, .tracked = tracked == 1},
                    .state = aligned_alloc(LS_ALIGNMENT, MIB),
                    .saves = aligned_alloc(LS_ALIGNMENT, (DEPTH + 1) * MIB)};
        r.timeline = page_world_start(run, &r.load, (ls_timeline_def){0});
        if (r.state == NULL || r.saves == NULL) {
            bench_fail(run, "Out of memory.");
        } else if (r.timeline != NULL) {
            compare(run, &r);
        }
        ls_timeline_destroy(r.timeline);
        free(r.state);
        free(r.saves);
    }
}
