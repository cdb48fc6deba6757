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
