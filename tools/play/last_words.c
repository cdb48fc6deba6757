#include "play/last_words.h"

#include "base/memory.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static _Thread_local const char *volatile last_words;

static void say_last_words(int signal_number) {
    const char *text = last_words;
    if (text != NULL) {
        ssize_t written = write(STDERR_FILENO, text, strlen(text));
        (void)written;
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void watch_for_crashes(void) {
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < LS_COUNT(CRASHES); i++) {
        struct sigaction action;
        if (sigaction(CRASHES[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = say_last_words;
            sigaction(CRASHES[i], &action, NULL);
        }
    }
}

void set_last_words(const char *text) {
    last_words = text;
}
