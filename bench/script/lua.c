#include "lua.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_PROGRAM 2048

static _Noreturn void become_lua(const char *program) {
    static const char *const NAMES[] = {"lua5.4", "lua"};
    for (size_t i = 0; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        execlp(NAMES[i], NAMES[i], "-E", "-e", "assert(_VERSION == 'Lua 5.4') START = os.clock()",
               "-e", program, "-e", "print(os.clock() - START)", (char *)NULL);
    }
    _exit(127);
}

bool run_lua(ls_bytes program, long *printed, double *seconds) {
    char text[LONGEST_PROGRAM];
    int ends[2];
    if (program.size + 2 > sizeof text || pipe(ends) != 0) {
        return false;
    }
    /* The space keeps a leading comment from looking like an option. */
    snprintf(text, sizeof text, " %.*s", (int)program.size, (const char *)program.data);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        become_lua(text);
    }
    close(ends[1]);
    size_t size = 0;
    for (ssize_t got = 1; got > 0 && size + 1 < sizeof text; size += got > 0 ? (size_t)got : 0) {
        got = read(ends[0], text + size, sizeof text - 1 - size);
    }
    text[size] = '\0';
    close(ends[0]);
    int status = 1;
    char *rest = NULL;
    *printed = strtol(text, &rest, 10);
    *seconds = strtod(rest, NULL);
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 && *seconds > 0;
}
