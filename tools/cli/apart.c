#include "cli/apart.h"

#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int apart_temporary_file(void) {
    FILE *file = tmpfile();
    int descriptor = file == NULL ? -1 : dup(fileno(file));
    if (file != NULL) {
        fclose(file);
    }
    return descriptor;
}

void *apart_share(size_t size, ls_error *error) {
    int file = apart_temporary_file();
    void *memory = file >= 0 && ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) {
        ls_error_set(error, LS_ERROR_FILE, "A temporary file cannot be made: %s.", strerror(errno));
    }
    if (file >= 0) {
        close(file);
    }
    return memory == MAP_FAILED ? NULL : memory;
}

pid_t apart_start(void (*work)(void *context), void *context, ls_error *error) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        work(context);
        fflush(stdout);
        _exit(0); /* the exit handlers are the parent's */
    }
    if (child < 0) {
        ls_error_set(error, LS_ERROR_LIMIT, "No process can be started: %s.", strerror(errno));
    }
    return child;
}

int apart_wait(pid_t child) {
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void interrupt(int signal_number) {
    (void)signal_number;
}

static int64_t progress_of(apart_watch watch) {
    return *watch.turns + (watch.other_turns != NULL ? *watch.other_turns : 0);
}

bool apart_hangs(pid_t child, apart_watch watch) {
    struct sigaction before;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, &before);
    bool runs = child > 0;
    for (int64_t still_s = 0; runs && still_s < watch.timeout_s;) {
        int64_t progress = progress_of(watch);
        siginfo_t ending;
        alarm(1);
        runs = waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR;
        still_s = progress_of(watch) == progress ? still_s + 1 : 0;
    }
    alarm(0);
    sigaction(SIGALRM, &before, NULL);
    return runs;
}

int apart_wait_watching(pid_t child, apart_watch watch) {
    bool hangs = apart_hangs(child, watch);
    if (hangs) {
        kill(child, SIGKILL);
    }
    int signal_number = apart_wait(child);
    return hangs && signal_number == SIGKILL ? APART_HUNG : signal_number;
}

apart_moment apart_moment_after(int64_t turns) {
    apart_moment moment = {"after init"};
    if (turns > 0) {
        ls_text_format(moment.text, sizeof moment.text, "after turn %" PRId64, turns - 1);
    }
    return moment;
}

void apart_describe_death(char *text, size_t capacity, const char *who, int signal_number,
                          int64_t turns, const char *circumstance) {
    ls_text_format(text, capacity, "%s %s ", who,
                   signal_number == APART_HUNG ? "hangs"
                   : signal_number == 0        ? "exits"
                                               : "crashes");
    if (turns > 0) {
        ls_text_append(text, capacity, "on turn %" PRId64 "%s.", turns - 1, circumstance);
    } else {
        ls_text_append(text, capacity, "in init%s.", circumstance);
    }
    if (signal_number == APART_HUNG) {
        ls_text_append(text, capacity, " If it is only slow, --timeout allows more.");
    } else if (signal_number != 0) {
        ls_text_append(text, capacity, " %s.", strsignal(signal_number));
    }
}
