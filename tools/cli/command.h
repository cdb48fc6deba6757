/* Subcommands and their options.
 *
 *     static int run(cli_call *call) {
 *         const char *path = NULL;
 *         int64_t turns = 100;
 *         const cli_option options[] = {
 *             {.name = "FILE", .help = "what to read", .text = &path, .required = true},
 *             {"--turns", "N", "how many (default 100)", .integer = &turns, .least = 1},
 *             {0},
 *         };
 *         if (!cli_parse(call, options)) {
 *             return call->status;
 *         }
 *         ...
 *     }
 *     const cli_command count_command = {.name = "count", .summary = "...", .run = run};
 */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/text.h"
#include "common/arguments.h"

#include <stdio.h>

enum {
    CLI_OK = 0,
    CLI_FAILED = 1,
    CLI_USAGE = 2
};

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *summary;                          /* one line, in lower case */
    const char *details;                          /* optional paragraphs for --help */
    const char *examples;                         /* optional whole commands, one a line */
    int (*run)(cli_call *call);                   /* returns the exit status; NULL for a group */
    const struct cli_command *const *subcommands; /* a group's members, ending with NULL */
} cli_command;

struct cli_call {
    const cli_command *root, *command;
    const char *program; /* argv[0] */
    char path[96];       /* "lockstep replay info" */
    int count;           /* the arguments after the path */
    char **arguments;
    int status; /* what to exit with when cli_parse gives false */
    /* Optional: is given the command's options, in place of what --help prints. */
    void (*list_options)(const cli_call *call, const cli_option *const *options, size_t count);
};

/* Reads the call's arguments by a table that ends with {0}. False after --help, wrong usage or an
 * output that is also an input, each of which has been printed. */
bool cli_parse(cli_call *call, const cli_option *options);

typedef enum cli_value {
    CLI_VALUE_NONE,
    CLI_VALUE_OTHER,
    CLI_VALUE_FILE,
    CLI_VALUE_FOLDER,
    CLI_VALUE_GAME
} cli_value;

/* By what --help calls the value. */
cli_value cli_value_of(const cli_option *option);

/* After parsing: where the result of --json is written. It reaches stdout as the last line,
 * whatever the game prints. */
FILE *cli_json_file(void);

/* Finds the subcommand that the arguments name, and runs it. Returns the exit status. */
int cli_dispatch(const cli_command *root, int argc, char **argv);

/* These print one safe line to stderr, and return CLI_FAILED and CLI_USAGE. */
int cli_fail(const char *format, ...) LS_PRINTF(1, 2);
int cli_misuse(const cli_call *call, const char *format, ...) LS_PRINTF(2, 3);
/* An ls_logger's `write`, for warnings and errors. */
void cli_print_warning(void *context, ls_log_level level, const char *text);
/* cli_fail, which with `as_json` also ends stdout with the error's name and text. */
int cli_fail_with(const ls_error *error, bool as_json);

#endif
