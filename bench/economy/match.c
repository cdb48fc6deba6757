/* The economy match, played by its bots, as whole turns with their checksum and history. */
#include "economy/economy.h"
#include "harness/bench.h"

#include <lockstep/timeline.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    UNITS = 10000,
    WARM_TURNS = 300,
    TIMED_TURNS = 1200,
    /* Copies of the match. A turn's time is the median among them, so noise is not taken for a slow
     * turn. */
    COPIES = 3,
    STRETCH = 100,    /* turns of one match before the next has its go */
    STUCK_TURNS = 300 /* with somewhere to go, and without getting a tile away */
};

/* What is known of a unit by watching it. */
typedef struct {
    ls_vec2 anchor;
    uint32_t lingering, waiting; /* turns */
} watched;

typedef struct {
    ls_timeline *timeline;
    ls_rng rng;
    watched *units;
    uint32_t late, stuck, longest;
    uint64_t moving; /* over the timed turns */
    double seconds[TIMED_TURNS];
} match;

static bool start(bench_run *run, match *m, uint32_t units) {
    char settings[32];
    ls_setup setup = {.seed = 1, .players = ECONOMY_PLAYERS, .turn_rate = 30, .settings = settings};
    setup.settings_size = (size_t)snprintf(settings, sizeof settings, "units=%u", (unsigned)units);
    ls_error error = {.text = "There is not enough memory."};
    ls_rng_seed(&m->rng, 1);
    m->units = calloc(units, sizeof *m->units);
    if (m->units != NULL) {
        m->timeline =
            ls_timeline_create(&(ls_timeline_def){.game = &economy_game, .setup = &setup}, &error);
    }
    if (m->timeline == NULL) {
        bench_fail(run, "%s", error.text);
    }
    return m->timeline != NULL;
}

static void watch(match *m, bool timed) {
    const ls_world *world = ls_timeline_world(m->timeline);
    const ls_units units = ls_units_read(world);
    for (uint32_t slot = 0; slot < units.slots; slot++) {
        watched *unit = &m->units[slot];
        const ls_progress progress = ls_body_progress(world, slot);
        unit->waiting = progress == LS_PROGRESS_WAITING ? unit->waiting + 1 : 0;
        m->late += unit->waiting == 2;
        bool going =
            unit->waiting > 0 || progress == LS_PROGRESS_MOVING || progress == LS_PROGRESS_STUCK;
        m->moving += going && timed;
        if (!going || ls_vec2_distance(unit->anchor, units.positions[slot]) > LS_FIX_ONE) {
            unit->anchor = units.positions[slot];
            unit->lingering = 0;
        }
        m->stuck += ++unit->lingering == STUCK_TURNS;
        m->longest = unit->lingering > m->longest ? unit->lingering : m->longest;
    }
}

static bool play(match *m, int turns) {
    for (; turns > 0; turns--) {
        const ls_world *world = ls_timeline_world(m->timeline);
        const int64_t timed = ls_world_turns(world) - WARM_TURNS;
        uint64_t commands[ECONOMY_PLAYERS];
        ls_event events[ECONOMY_PLAYERS];
        size_t count = 0;
        for (int player = 0; player < ECONOMY_PLAYERS; player++) {
            size_t size =
                economy_game.bot(world, player, &m->rng, &commands[player], sizeof *commands);
            events[count] = (ls_event){.kind = LS_EVENT_MESSAGE,
                                       .player = player,
                                       .data = &commands[player],
                                       .size = size};
            count += size > 0;
        }
        double begin = bench_cpu_seconds();
        if (ls_timeline_advance(m->timeline, events, count, NULL) != LS_OK) {
            return false;
        }
        if (timed >= 0) {
            m->seconds[timed] = bench_cpu_seconds() - begin;
        }
        watch(m, timed >= 0);
    }
    return true;
}

static double mean_of(const double *seconds, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += seconds[i];
    }
    return sum / count;
}

static void report_play(bench_run *run, const match *m, const char *name, bool has_targets) {
    const ls_world *world = ls_timeline_world(m->timeline);
    const economy_ledger *ledger = ls_world_read(world, &ECONOMY_LEDGER);
    const double turns = WARM_TURNS + TIMED_TURNS;
    const bench_goal least = has_targets ? BENCH_AT_LEAST : BENCH_NO_TARGET;
    const bench_goal most = has_targets ? BENCH_AT_MOST : BENCH_NO_TARGET;
    /* Each late unit counts as a whole order, though a squad's order counts as one. */
    bench_report(run, (bench_row){100 - 100.0 * m->late / ledger->orders, "%", least, 99},
                 "%s, orders with a path within 2 turns", name);
    bench_report(run, (bench_row){m->stuck, "units", most, 0}, "%s, stuck for 10 s", name);
    bench_report(run, (bench_row){.value = m->longest / 30.0, .unit = "s"}, "%s, longest hold-up",
                 name);
    bench_report(
        run,
        (bench_row){.value = 100.0 * (double)m->moving / TIMED_TURNS / ls_units_read(world).count,
                    .unit = "%"},
        "%s, units on the move", name);
    bench_report(run, (bench_row){.value = ledger->orders / turns, .unit = "a turn"}, "%s, orders",
                 name);
    bench_report(run, (bench_row){.value = ledger->loads / turns, .unit = "a turn"},
                 "%s, loads delivered", name);
    bench_report(run, (bench_row){.value = ledger->kills / turns, .unit = "a turn"}, "%s, kills",
                 name);
    bench_report(run, (bench_row){.value = turns / ledger->built, .unit = "turns"},
                 "%s, from one building to the next", name);
}

static void report(bench_run *run, const match *copies, const match *large) {
    double seconds[TIMED_TURNS];
    double slowest = 0;
    for (int turn = 0; turn < TIMED_TURNS; turn++) {
        double samples[COPIES];
        for (int copy = 0; copy < COPIES; copy++) {
            samples[copy] = copies[copy].seconds[turn];
        }
        seconds[turn] = bench_spread_of(samples, COPIES).median;
        slowest = seconds[turn] > slowest ? seconds[turn] : slowest;
    }
    double growths[TIMED_TURNS / STRETCH];
    for (int i = 0; i < TIMED_TURNS / STRETCH; i++) {
        growths[i] = mean_of(large->seconds + i * STRETCH, STRETCH) / 10 /
                     mean_of(seconds + i * STRETCH, STRETCH);
    }
    const ls_world *world = ls_timeline_world(copies->timeline);
    const ls_region *region;
    size_t bytes = 0;
    for (size_t i = 0; (region = ls_world_region(world, i)) != NULL; i++) {
        bytes += ls_world_count(world, region) * region->item_size;
    }
    const double mean = mean_of(seconds, TIMED_TURNS);
    report_play(run, copies, "10,000 units", true);
    bench_report(run, (bench_row){.value = mean * 1e3, .unit = "ms"}, "10,000 units, mean turn");
    bench_report(run, (bench_row){slowest / mean, "times", BENCH_AT_MOST, 3},
                 "10,000 units, slowest turn against the mean");
    bench_report(run, (bench_row){(double)bytes / 1e6, "MB", BENCH_AT_MOST, 4},
                 "10,000 units, world");
    report_play(run, large, "100,000 units", false);
    bench_report(run,
                 (bench_row){.value = mean_of(large->seconds, TIMED_TURNS) * 1e3, .unit = "ms"},
                 "100,000 units, mean turn");
    bench_report_spread(run, bench_spread_of(growths, TIMED_TURNS / STRETCH),
                        (bench_row){0, "times", BENCH_AT_MOST, 1.5},
                        "cost per unit, from 10,000 to 100,000");
}

BENCHMARK(economy) {
    match all[COPIES + 1] = {0};
    bool sound = true;
    for (int i = 0; i <= COPIES; i++) {
        sound = sound && start(run, &all[i], i < COPIES ? UNITS : 10 * UNITS);
    }
    for (int i = 0; sound && i < (COPIES + 1) * (WARM_TURNS + TIMED_TURNS) / STRETCH; i++) {
        sound = play(&all[i % (COPIES + 1)], STRETCH);
        if (!sound) {
            bench_fail(run, "A turn failed.");
        }
    }
    if (sound && ls_timeline_checksum(all[0].timeline) != ls_timeline_checksum(all[1].timeline)) {
        bench_fail(run, "Two copies of the match differ.");
    } else if (sound) {
        report(run, all, &all[COPIES]);
    }
    for (int i = 0; i <= COPIES; i++) {
        ls_timeline_destroy(all[i].timeline);
        free(all[i].units);
    }
}
