#include "support/process.h"

#include "support/test.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_STREAMS = 160,
    READ_SIZE = 65536
};

extern char **environ;

/* A failed assertion jumps out of a test, so the children are kept where exit can find them. */
static test_process *children;

const char *lockstep_path(void) {
    return LOCKSTEP_PATH;
}

static void free_children(void) {
    while (children != NULL) {
        process_free(children);
    }
}

/* Returns the child's end of the pipe. */
static int open_stream(test_stream *stream) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *stream = (test_stream){.text = calloc(1, 1), .descriptor = ends[0]};
    return ends[1];
}

test_process *process_start(const char *const *arguments) {
    static bool registered;
    if (!registered) {
        registered = atexit(free_children) == 0;
    }
    test_process *process = calloc(1, sizeof *process);
    if (process == NULL) {
        abort();
    }
    int out = open_stream(&process->out);
    int err = open_stream(&process->err);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    int failure =
        posix_spawnp(&process->id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(out);
    close(err);
    process->ended = failure != 0;
    process->next = children;
    children = process;
    if (failure != 0) {
        fail_msg("%s did not start: %s", arguments[0], strerror(failure));
    }
    return process;
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void read_stream(test_stream *stream) {
    char *text = realloc(stream->text, stream->size + READ_SIZE + 1);
    if (text == NULL) {
        abort();
    }
    stream->text = text;
    ssize_t count = read(stream->descriptor, text + stream->size, READ_SIZE);
    if (count > 0) {
        stream->size += (size_t)count;
    } else {
        close(stream->descriptor);
        stream->descriptor = -1;
    }
    text[stream->size] = '\0';
}

static void read_from_all(int wait_ms) {
    struct pollfd watched[MOST_STREAMS];
    test_stream *streams[MOST_STREAMS];
    nfds_t count = 0;
    for (test_process *each = children; each != NULL; each = each->next) {
        test_stream *both[] = {&each->out, &each->err};
        for (int i = 0; i < 2; i++) {
            if (both[i]->descriptor >= 0 && count < MOST_STREAMS) {
                streams[count] = both[i];
                watched[count++] = (struct pollfd){.fd = both[i]->descriptor, .events = POLLIN};
            }
        }
    }
    poll(watched, count, wait_ms);
    for (nfds_t i = 0; i < count; i++) {
        if (watched[i].revents != 0) {
            read_stream(streams[i]);
        }
    }
}

static bool is_silent(const test_process *process) {
    return process->out.descriptor < 0 && process->err.descriptor < 0;
}

static void reap(test_process *process, int options) {
    int status;
    if (!process->ended && waitpid(process->id, &status, options) == process->id) {
        process->ended = true;
        process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
}

/* cmocka cuts its own messages short. */
static void show_output(const test_process *process) {
    fprintf(stderr, "--- stdout\n%s\n--- stderr\n%s\n", process->out.text, process->err.text);
}

int process_wait(test_process *process, int deadline_s) {
    int64_t deadline = now_ms() + (int64_t)deadline_s * 1000;
    while (!process->ended) {
        if (now_ms() > deadline) {
            process_signal(process, SIGKILL);
            show_output(process);
            fail_msg("The process did not end within %d s", deadline_s);
        }
        /* Pipes close a moment before the status is there. */
        read_from_all(is_silent(process) ? 1 : 100);
        if (is_silent(process)) {
            reap(process, WNOHANG);
        }
    }
    return process->status;
}

const char *process_wait_for_text(test_process *process, const char *text, int deadline_s) {
    int64_t deadline = now_ms() + (int64_t)deadline_s * 1000;
    for (;;) {
        const char *found = strstr(process->out.text, text);
        found = found != NULL ? found : strstr(process->err.text, text);
        if (found != NULL) {
            return found;
        }
        if (is_silent(process) || now_ms() > deadline) {
            show_output(process);
            fail_msg("The process never printed \"%s\"", text);
        }
        read_from_all(100);
    }
}

void process_wait_for_address(test_process *server, char *address, size_t capacity) {
    process_wait_for_text(server, ".\n", TEST_DEADLINE_S);
    const char *port = process_wait_for_text(server, "port ", TEST_DEADLINE_S) + strlen("port ");
    snprintf(address, capacity, "127.0.0.1:%ld", strtol(port, NULL, 10));
}

void process_signal(test_process *process, int signal_number) {
    if (!process->ended) {
        kill(process->id, signal_number);
    }
}

void process_free(test_process *process) {
    process_signal(process, SIGKILL);
    reap(process, 0);
    test_process **link = &children;
    while (*link != process) {
        link = &(*link)->next;
    }
    *link = process->next;
    test_stream *both[] = {&process->out, &process->err};
    for (int i = 0; i < 2; i++) {
        if (both[i]->descriptor >= 0) {
            close(both[i]->descriptor);
        }
        free(both[i]->text);
    }
    free(process);
}

test_process *process_run(int expected_status, const char *const *arguments) {
    test_process *process = process_start(arguments);
    if (process_wait(process, TEST_DEADLINE_S) != expected_status) {
        show_output(process);
        fail_msg("%s ended with %d, not %d", arguments[0], process->status, expected_status);
    }
    return process;
}

static const char *find_member(const test_process *process, const char *key) {
    const char *line = process->out.text;
    for (const char *at = line; *at != '\0'; at++) {
        if (at[0] == '\n' && at[1] != '\0') {
            line = at + 1;
        }
    }
    char pattern[96];
    snprintf(pattern, sizeof pattern, "\"%s\": ", key);
    const char *found = strstr(line, pattern);
    if (line[0] != '{' || found == NULL) {
        show_output(process);
        fail_msg("The last line has no member \"%s\"", key);
        return "";
    }
    return found + strlen(pattern);
}

double process_json_number(const test_process *process, const char *key) {
    const char *value = find_member(process, key);
    char *end;
    double number = strtod(value, &end);
    assert_ptr_not_equal(end, value);
    return number;
}

const char *process_json_text(const test_process *process, const char *key, char *text,
                              size_t capacity) {
    const char *value = find_member(process, key);
    size_t size = 0;
    int depth = 0;
    for (bool quoted = false; value[size] != '\0'; size++) {
        char next = value[size];
        if (next == '\\' && value[size + 1] != '\0') {
            size++;
        } else if (next == '"') {
            quoted = !quoted;
        } else if (!quoted && depth == 0 && strchr(",]}", next) != NULL) {
            break;
        } else if (!quoted) {
            depth += (next == '[' || next == '{') - (next == ']' || next == '}');
        }
    }
    int quotes = value[0] == '"';
    snprintf(text, capacity, "%.*s", (int)size - 2 * quotes, value + quotes);
    return text;
}
