#include "play/soak_worker.h"

#include "base/error.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct message {
    enum {
        SAMPLE,
        FAULT,
        NOTICE,
        OUTCOME
    } kind;
    union {
        ls_soak_sample sample;
        soak_traced_fault fault;
        soak_traced_notice notice;
        soak_outcome outcome;
    };
} message;

/* The worker's end of the pipe. */
typedef struct teller {
    int pipe;
    bool traces;
    unsigned timeout_s;
    int64_t armed_at_us;
} teller;

static void tell(const teller *to, const message *told) {
    if (write(to->pipe, told, sizeof *told) != sizeof *told) {
        _exit(EXIT_FAILURE);
    }
}

static void on_sample(void *context, const ls_soak_sample *sample) {
    teller *to = context;
    if (sample->time_us != to->armed_at_us) {
        to->armed_at_us = sample->time_us;
        alarm(to->timeout_s);
    }
    if (to->traces) {
        tell(to, &(message){.kind = SAMPLE, .sample = *sample});
    }
}

static void on_fault(void *context, const ls_soak_fault *fault) {
    message told = {.kind = FAULT, .fault.fault = *fault};
    ls_text_format(told.fault.text, sizeof told.fault.text, "%s", fault->text);
    tell(context, &told);
}

static void on_notice(void *context, int64_t time_us, int32_t peer, const ls_notice *notice,
                      bool is_own) {
    bool is_repair = notice->kind == LS_NOTICE_REPAIRED;
    if (is_own && (is_repair || notice->kind == LS_NOTICE_DESYNC)) {
        message told = {.kind = NOTICE, .notice = {time_us, peer, is_repair, ""}};
        ls_text_format(told.notice.text, sizeof told.notice.text, "%s", notice->text);
        tell(context, &told);
    }
}

static void work(teller *to, ls_soak_def def) {
    def.context = to;
    def.on_sample = on_sample;
    def.on_fault = to->traces ? on_fault : NULL;
    def.on_notice = to->traces ? on_notice : NULL;
    message told = {.kind = OUTCOME};
    signal(SIGALRM, SIG_DFL);
    alarm(to->timeout_s);
    told.outcome.error.code = ls_soak_run(&def, &told.outcome.result, &told.outcome.error);
    tell(to, &told);
}

bool soak_worker_start(soak_worker *worker, const ls_soak_def *def, unsigned timeout_s,
                       soak_trace *trace) {
    int ends[2];
    if (pipe(ends) != 0) {
        return false;
    }
    fflush(NULL);
    *worker = (soak_worker){.id = fork(),
                            .output = ends[0],
                            .seed = (int64_t)def->seed,
                            .timeout_s = timeout_s,
                            .trace = trace};
    if (worker->id == 0) {
        close(ends[0]);
        work(&(teller){.pipe = ends[1], .traces = trace != NULL, .timeout_s = timeout_s}, *def);
        /* Not _exit, so that a leak checker or a coverage tool gets its turn. */
        exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    if (worker->id < 0) {
        close(ends[0]);
    }
    return worker->id > 0;
}

static void reap(soak_worker *worker) {
    int status = 0;
    close(worker->output);
    while (waitpid(worker->id, &status, 0) < 0 && errno == EINTR) {
    }
    ls_error *error = &worker->outcome.error;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        ls_error_set(error, LS_ERROR_DESYNC,
                     "It hung: its match did not move for %u s. --timeout allows more.",
                     worker->timeout_s);
    } else if (WIFSIGNALED(status)) {
        ls_error_set(error, LS_ERROR_DESYNC, "It crashed: %s.", strsignal(WTERMSIG(status)));
    } else if (!worker->has_outcome || (WEXITSTATUS(status) != 0 && error->code == LS_OK)) {
        ls_error_set(error, LS_ERROR_DESYNC, "It crashed: the process exited with status %d.",
                     WEXITSTATUS(status));
    }
}

static bool read_message(int pipe, message *told) {
    for (size_t have = 0; have < sizeof *told;) {
        ssize_t size = read(pipe, (char *)told + have, sizeof *told - have);
        if (size == 0 || (size < 0 && errno != EINTR)) {
            return false;
        }
        have += size > 0 ? (size_t)size : 0;
    }
    return true;
}

bool soak_worker_read(soak_worker *worker) {
    message told;
    if (!read_message(worker->output, &told)) {
        reap(worker);
        return false;
    }
    if (told.kind == OUTCOME) {
        worker->has_outcome = true;
        worker->outcome = told.outcome;
    } else if (told.kind == SAMPLE) {
        ls_write_bytes(&worker->trace->samples, &told.sample, sizeof told.sample);
    } else if (told.kind == NOTICE) {
        ls_write_bytes(&worker->trace->notices, &told.notice, sizeof told.notice);
    } else {
        ls_write_bytes(&worker->trace->faults, &told.fault, sizeof told.fault);
    }
    return true;
}

void soak_trace_free(soak_trace *trace) {
    ls_buffer_free(&trace->samples);
    ls_buffer_free(&trace->faults);
    ls_buffer_free(&trace->notices);
}
