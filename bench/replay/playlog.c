/* Runs `lockstep playlog` on a busy log, and on one ten times as long. */
#include "scratch.h"

#include <lockstep/math.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

enum {
    PLAYERS = 8,
    TEN_MINUTES = 36000, /* frames */
    REPEATS = 7
};

/* Linear work gives 1 and noise of about a third either way; quadratic work would give 10. */
#define MOST_TIME_GROWTH 2

typedef struct finger {
    int moves_left;
    double x, y, dx, dy;
} finger;

/* Presses are on quarter pixels and moves in thirds, as on a scaled canvas. */
static void write_pointer_event(FILE *file, ls_rng *rng, int id, finger *held) {
    if (held->moves_left == 0) {
        *held = (finger){.moves_left = ls_rng_between(rng, 2, 13)};
        held->x = ls_rng_below(rng, 2560) / 4.0;
        held->y = ls_rng_below(rng, 1920) / 4.0;
        fprintf(file, "[33,2,\"%d\",1,%g,%g,null,0]", id, held->x, held->y);
        return;
    }
    double dx = ls_rng_between(rng, -20, 20) / 3.0;
    double dy = ls_rng_between(rng, -20, 20) / 3.0;
    held->dx += dx;
    held->dy += dy;
    bool lifts = --held->moves_left == 0;
    fprintf(file, "[%d,2,\"%d\",1,%g,%g,%.17g,%.17g,%.17g,%.17g,null,%d]", lifts ? 35 : 34, id,
            held->x, held->y, held->dx, held->dy, dx, dy, lifts ? 0 : -1);
}

static void write_log(FILE *file, int frames) {
    finger fingers[PLAYERS] = {{0}};
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    fprintf(file, "{\"tickList\":[0,%d,[[0,[]", frames - 1);
    for (int frame = 1; frame < frames; frame++) {
        int count = 0;
        for (int player = 0; player < PLAYERS; player++) {
            uint32_t luck = ls_rng_below(&rng, 1000);
            if (luck >= 32 && fingers[player].moves_left == 0) {
                continue;
            }
            if (count++ == 0) {
                fprintf(file, "],[%d,[", frame);
            } else {
                fputc(',', file);
            }
            int id = 10000000 + 987643 * player;
            if (luck < 25) {
                uint32_t keys = ls_rng_below(&rng, 16);
                fprintf(file, "[32,2,\"%d\",{\"type\":\"input\",\"keys\":%u,\"aim\":%u}]", id, keys,
                        ls_rng_below(&rng, 360));
            } else {
                write_pointer_event(file, &rng, id, &fingers[player]);
            }
        }
        fputs(count > 0 ? "]" : "", file);
    }
    fputs("]]],\"startPoints\":[{\"frame\":0,\"timestamp\":1,"
          "\"data\":{\"seed\":1,\"fps\":60,\"startedAt\":1}}]}",
          file);
}

static double gzip_size_of(const char *path, const char *packed) {
    FILE *from = fopen(path, "rb");
    gzFile to = from != NULL ? gzopen(packed, "wb9") : NULL;
    char block[16384];
    for (size_t size; to != NULL && (size = fread(block, 1, sizeof block, from)) > 0;) {
        gzwrite(to, block, (unsigned)size);
    }
    if (from != NULL) {
        fclose(from);
    }
    return to != NULL && gzclose(to) == Z_OK ? file_size(packed) : NAN;
}

typedef struct cost {
    bench_spread seconds, peak_memory;
} cost;

static double read_number(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "r");
    bool has_line = file != NULL && fgets(text, sizeof text, file) != NULL;
    if (file != NULL) {
        fclose(file);
    }
    return has_line ? strtod(text, NULL) : NAN;
}

/* A child's peak memory counts its parent's from before the exec, so GNU time, which is small,
 * stands between. */
static cost convert(bench_run *run, const scratch *folder, const char *action, const char *from,
                    const char *to) {
    double seconds[REPEATS], peaks[REPEATS];
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        pid_t child = fork();
        if (child == 0) {
            execlp("time", "time", "-f", "%M", "-o", folder->peak, LOCKSTEP_PATH, "playlog", action,
                   from, to, (char *)NULL);
            _exit(127);
        }
        int status;
        struct rusage used;
        if (child < 0 || wait4(child, &status, 0, &used) != child || status != 0) {
            bench_fail(run, "`time %s playlog %s` failed.", LOCKSTEP_PATH, action);
            return (cost){bench_spread_of(NULL, 0), bench_spread_of(NULL, 0)};
        }
        seconds[repeat] = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                          (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
        peaks[repeat] = read_number(folder->peak);
    }
    return (cost){bench_spread_of(seconds, REPEATS), bench_spread_of(peaks, REPEATS)};
}

typedef struct figures {
    double dump_size, gzip_size, replay_size;
    cost costs[2]; /* import, export */
} figures;

static figures measure(bench_run *run, const scratch *folder, int frames) {
    const char *dump = folder->dump, *replay = folder->replay;
    FILE *file = fopen(dump, "wb");
    if (file != NULL) {
        write_log(file, frames);
        fclose(file);
    }
    figures found = {.dump_size = file_size(dump)};
    found.gzip_size = frames == TEN_MINUTES ? gzip_size_of(dump, replay) : NAN;
    found.costs[0] = convert(run, folder, "import", dump, replay);
    found.replay_size = file_size(replay);
    found.costs[1] = convert(run, folder, "export", replay, dump);
    return found;
}

BENCHMARK(replay_playlog) {
    scratch folder;
    if (!scratch_open(run, &folder)) {
        return;
    }
    figures small = measure(run, &folder, TEN_MINUTES);
    figures large = measure(run, &folder, 10 * TEN_MINUTES);
    scratch_close(&folder);

    bench_report(
        run,
        (bench_row){small.replay_size / 1e3, "kB", BENCH_AT_MOST, floor(small.gzip_size / 1e3)},
        "playlog: a log of %.1f MB imported, against gzip -9", small.dump_size / 1e6);
    double growth = large.dump_size / small.dump_size;
    for (int i = 0; i < 2; i++) {
        const char *action = i == 0 ? "import" : "export";
        const cost *less = &small.costs[i], *more = &large.costs[i];
        bench_report_spread(run, bench_scaled(less->seconds, 1e3), (bench_row){.unit = "ms"},
                            "playlog: %s", action);
        bench_report_spread(run,
                            bench_scaled(bench_quotient(more->seconds, less->seconds), 1 / growth),
                            (bench_row){0, "times", BENCH_AT_MOST, MOST_TIME_GROWTH},
                            "playlog: %s time per byte, ten times the log", action);
        bench_report_spread(
            run, bench_scaled(bench_quotient(more->peak_memory, less->peak_memory), 1 / growth),
            (bench_row){0, "times", BENCH_AT_MOST, 1},
            "playlog: %s memory per byte, ten times the log", action);
    }
}
