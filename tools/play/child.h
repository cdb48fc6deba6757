/* Another run of this program, whose output is read line by line. */
#ifndef PLAY_CHILD_H
#define PLAY_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct child {
    pid_t id;
    int output; /* its stdout and stderr; -1 once they have ended */
    char pending[2048];
    size_t pending_size;
} child;

/* `arguments` ends with NULL, and starts with how this program was called. */
bool child_start(child *process, const char *const *arguments);
/* Reads what is there, once `output` is readable. */
void child_read(child *process);
/* Takes one whole line, without its end. */
bool child_next_line(child *process, char *line, size_t capacity);
/* True if it exited with 0. With `stop`, first ends it. */
bool child_finish(child *process, bool stop);

#endif
