#include "play/soak_seeds.h"

#include "play/last_words.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_THREADS = 256,
    MOST_FAILURES_TOLD = 20,
    BAR_WIDTH = 30,
    LOG_INTERVAL_S = 10
};

typedef struct campaign {
    const ls_soak_def *def;
    const char *command;
    cli_range seeds;
    pthread_mutex_t lock;
    uint64_t taken;
    soak_totals *totals;
    bool on_terminal;
    time_t told_at;
} campaign;

static uint64_t seed_count(const campaign *work) {
    return (uint64_t)(work->seeds.last - work->seeds.first) + 1;
}

static void show_progress(campaign *work) {
    const soak_totals *totals = work->totals;
    if (!work->on_terminal && time(NULL) - work->told_at < LOG_INTERVAL_S) {
        return;
    }
    work->told_at = time(NULL);
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = (double)totals->seeds * BAR_WIDTH / (double)seed_count(work) > i ? '#' : '.';
    }
    fprintf(stderr, "[%s] %" PRId64 " of %" PRIu64 " seeds, %" PRId64 " failed%c", bar,
            totals->seeds, seed_count(work), totals->failure_count,
            work->on_terminal ? '\r' : '\n');
}

static void tell_failure(const campaign *work, uint64_t seed, const ls_error *error) {
    if (work->totals->failure_count < MOST_FAILURES_TOLD) {
        fprintf(stderr, "%sSeed %" PRIu64 " failed. %s\n  %s --seeds %" PRIu64 " --verbose\n",
                work->on_terminal ? "\x1b[K" : "", seed, error->text, work->command, seed);
    }
}

static void add_failure(soak_totals *totals, int64_t seed, const ls_error *error) {
    if (totals->failure_count == MOST_FAILURES_KEPT) {
        return;
    }
    int64_t at = totals->failure_count++;
    for (; at > 0 && totals->failures[at - 1].seed > seed; at--) {
        totals->failures[at] = totals->failures[at - 1];
    }
    totals->failures[at] = (soak_failure){seed, *error};
}

static void add_result(soak_totals *totals, const ls_soak_result *result) {
    totals->seeds++;
    totals->duration_us += result->duration_us;
    totals->beats += result->beats;
    totals->stalls += result->stalls;
    totals->bytes_per_s += result->bytes_per_s;
    totals->desyncs += result->desyncs;
    totals->repairs += result->repairs;
    totals->repair_bytes += result->repair_bytes;
    totals->absences += result->absences;
    totals->quorums_lost += result->quorum_lost;
    totals->players = result->players;
    for (int32_t player = 0; player < result->players; player++) {
        totals->input_delay[player] += result->input_delay[player];
    }
}

static ls_result run_seed(const campaign *work, const ls_soak_def *def, ls_soak_result *result,
                          ls_error *error) {
    char last_words[SOAK_COMMAND_SIZE + LS_TEXT_SIZE];
    snprintf(last_words, sizeof last_words,
             "%sSeed %" PRIu64 " crashed. Run this in a debugger:\n  %s --seeds %" PRIu64
             " --verbose\n",
             work->on_terminal ? "\x1b[K" : "", def->seed, work->command, def->seed);
    set_last_words(last_words);
    ls_result outcome = ls_soak_run(def, result, error);
    set_last_words(NULL);
    return outcome;
}

static void *run_seeds(void *context) {
    campaign *work = context;
    soak_totals *totals = work->totals;
    ls_soak_def def = *work->def;
    pthread_mutex_lock(&work->lock);
    while (work->taken < seed_count(work) && totals->error.code == LS_OK &&
           totals->failure_count < MOST_FAILURES_KEPT) {
        def.seed = (uint64_t)work->seeds.first + work->taken++;
        pthread_mutex_unlock(&work->lock);
        ls_soak_result result;
        ls_error error;
        ls_result outcome = run_seed(work, &def, &result, &error);
        pthread_mutex_lock(&work->lock);
        if (outcome == LS_ERROR_DESYNC) {
            tell_failure(work, def.seed, &error);
            add_failure(totals, (int64_t)def.seed, &error);
        } else if (outcome != LS_OK) {
            totals->error = error;
            break;
        }
        add_result(totals, &result);
        show_progress(work);
    }
    pthread_mutex_unlock(&work->lock);
    return NULL;
}

void soak_run_seeds(const ls_soak_def *def, cli_range seeds, int64_t threads, const char *command,
                    soak_totals *totals) {
    campaign work = {.def = def,
                     .command = command,
                     .seeds = seeds,
                     .totals = totals,
                     .on_terminal = isatty(STDERR_FILENO) == 1 && def->logger.write == NULL,
                     .told_at = time(NULL)};
    pthread_t helpers[MOST_THREADS];
    int64_t count = 0;
    watch_for_crashes();
    pthread_mutex_init(&work.lock, NULL);
    while (count + 1 < threads && count < MOST_THREADS && (uint64_t)count + 1 < seed_count(&work) &&
           pthread_create(&helpers[count], NULL, run_seeds, &work) == 0) {
        count++;
    }
    run_seeds(&work);
    while (count > 0) {
        pthread_join(helpers[--count], NULL);
    }
    pthread_mutex_destroy(&work.lock);
    if (work.on_terminal) {
        fputs("\x1b[K", stderr);
    }
}

double soak_stall_share(const soak_totals *totals) {
    return totals->beats > 0 ? (double)totals->stalls / (double)totals->beats : 0;
}

double soak_input_delay(const soak_totals *totals, int32_t player) {
    return (double)totals->input_delay[player] / LS_FIX_ONE / (double)totals->seeds;
}
