#include "play/child.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool child_start(child *process, const char *const *arguments) {
    int ends[2];
    *process = (child){.output = -1};
    if (pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    process->id = fork();
    if (process->id == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    close(ends[1]);
    if (process->id < 0) {
        close(ends[0]);
        return false;
    }
    process->output = ends[0];
    return true;
}

void child_read(child *process) {
    ssize_t size = read(process->output, process->pending + process->pending_size,
                        sizeof process->pending - process->pending_size);
    if (size > 0) {
        process->pending_size += (size_t)size;
    } else if (size == 0 || errno != EINTR) {
        close(process->output);
        process->output = -1;
    }
}

bool child_next_line(child *process, char *line, size_t capacity) {
    const char *end = memchr(process->pending, '\n', process->pending_size);
    if (end == NULL && process->pending_size < sizeof process->pending) {
        return false;
    }
    size_t length = end != NULL ? (size_t)(end - process->pending) : process->pending_size - 1;
    ls_text_format(line, capacity, "%.*s", (int)length, process->pending);
    process->pending_size -= length + 1;
    memmove(process->pending, process->pending + length + 1, process->pending_size);
    return true;
}

bool child_finish(child *process, bool stop) {
    int status = 1;
    if (stop) {
        kill(process->id, SIGKILL);
    }
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
    }
    if (process->output >= 0) {
        close(process->output);
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
