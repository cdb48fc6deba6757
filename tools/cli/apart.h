/* Running a game in a process of its own, where a crash can be reported and nothing that it loads
 * meets another build. */
#ifndef CLI_APART_H
#define CLI_APART_H

#include <lockstep/base.h>

#include <sys/types.h>

/* A descriptor of a file that has no name, or -1. */
int apart_temporary_file(void);
/* Zeroed memory that later children share with this process. It is never freed. */
void *apart_share(size_t size, ls_error *error);

/* Calls `work` in a copy of this process, which then ends. -1 on failure. */
pid_t apart_start(void (*work)(void *context), void *context, ls_error *error);
/* The signal that ended the child, or 0. Accepts -1. */
int apart_wait(pid_t child);

enum {
    APART_HUNG = -1, /* in place of a signal */
    APART_TIMEOUT_S = 60
};

/* A child hangs if neither count, in shared memory, changes for so long. */
typedef struct apart_watch {
    int64_t timeout_s;
    const volatile int64_t *turns, *other_turns; /* the second may be NULL */
} apart_watch;

/* Waits until the child ends or hangs, and leaves it as it is. */
bool apart_hangs(pid_t child, apart_watch watch);
/* As apart_wait, but one that hangs is killed, and gives APART_HUNG. */
int apart_wait_watching(pid_t child, apart_watch watch);

/* "after turn 5", or "after init", for a count of turns. */
typedef struct apart_moment {
    char text[40];
} apart_moment;
apart_moment apart_moment_after(int64_t turns);

/* For a child that ended on its way to this count: "WHO crashes on turn 5 CIRCUMSTANCE. Aborted."
 */
void apart_describe_death(char *text, size_t capacity, const char *who, int signal_number,
                          int64_t turns, const char *circumstance);

#endif
