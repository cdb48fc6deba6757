/* Our functions against libfixmath's, called as a game would, on the same random inputs. */
#include "harness/bench.h"

#include <libfixmath/fix16.h>
#include <lockstep/math.h>

#include <stdlib.h>

/* More inputs than libfixmath's caches of results hold, or a branch predictor learns. */
enum {
    INPUTS = 1 << 16,
    ROUNDS = 51
};

typedef struct {
    ls_fix a[INPUTS], b[INPUTS], positive[INPUTS], radians[INPUTS];
    ls_angle angle[INPUTS];
    volatile uint32_t sink;
} inputs;

#define LOOP(name, call)                                                                           \
    static void name(void *context) {                                                              \
        inputs *in = context;                                                                      \
        uint32_t sum = 0;                                                                          \
        for (size_t i = 0; i < INPUTS; i++) {                                                      \
            sum += (uint32_t)(call);                                                               \
        }                                                                                          \
        in->sink = sum;                                                                            \
    }

LOOP(our_mul, ls_fix_mul(in->a[i], in->b[i]))
LOOP(their_mul, fix16_mul(in->a[i], in->b[i]))
LOOP(our_div, ls_fix_div(in->a[i], in->b[i]))
LOOP(their_div, fix16_div(in->a[i], in->b[i]))
LOOP(our_sqrt, ls_fix_sqrt(in->positive[i]))
LOOP(their_sqrt, fix16_sqrt(in->positive[i]))
LOOP(our_sin, ls_sin(in->angle[i]))
LOOP(their_sin, fix16_sin(in->radians[i]))
LOOP(our_cos, ls_cos(in->angle[i]))
LOOP(their_cos, fix16_cos(in->radians[i]))
LOOP(our_atan2, ls_atan2(in->a[i], in->b[i]))
LOOP(their_atan2, fix16_atan2(in->a[i], in->b[i]))

typedef struct {
    const char *name;
    void (*ours)(void *), (*theirs)(void *);
    double target;
} contest;

static void compare(bench_run *run, const contest *c, inputs *in) {
    bench_comparison found =
        bench_compare(ROUNDS, (bench_work){c->ours, in}, (bench_work){c->theirs, in});
    bench_report_spread(run, bench_scaled(found.ours, 1e9 / INPUTS), (bench_row){.unit = "ns"},
                        "%s", c->name);
    bench_report_spread(run, bench_scaled(found.theirs, 1e9 / INPUTS), (bench_row){.unit = "ns"},
                        "%s, libfixmath", c->name);
    bench_report_spread(run, found.speedup, (bench_row){0, "times", BENCH_AT_LEAST, c->target},
                        "%s, speed against libfixmath", c->name);
}

BENCHMARK(math) {
    inputs *in = malloc(sizeof *in);
    if (in == NULL) {
        bench_fail(run, "Out of memory.");
        return;
    }
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (size_t i = 0; i < INPUTS; i++) {
        /* No product of these overflows, which would let either side leave early. */
        in->a[i] = ls_rng_between(&rng, -180 * LS_FIX_ONE, 180 * LS_FIX_ONE);
        in->b[i] = ls_rng_between(&rng, -180 * LS_FIX_ONE, 180 * LS_FIX_ONE);
        in->positive[i] = ls_rng_between(&rng, 0, LS_FIX_MAX);
        in->angle[i] = (ls_angle)ls_rng_next(&rng);
        in->radians[i] = ls_angle_to_radians(in->angle[i]);
    }
    const contest contests[] = {
        {"mul", our_mul, their_mul, 4},     {"div", our_div, their_div, 4},
        {"sqrt", our_sqrt, their_sqrt, 20}, {"sin", our_sin, their_sin, 15},
        {"cos", our_cos, their_cos, 15},    {"atan2", our_atan2, their_atan2, 5}};
    for (size_t i = 0; i < sizeof contests / sizeof contests[0]; i++) {
        compare(run, &contests[i], in);
    }
    free(in);
}
