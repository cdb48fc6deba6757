/* Reads a command line by a table of options, for the examples, the tools and the benchmarks. */
#ifndef COMMON_ARGUMENTS_H
#define COMMON_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct cli_range {
    int64_t first, last; /* both included */
} cli_range;

enum {
    CLI_MAX_REPEATS = 64
};

/* Every value of an option that may be given again. Starts as {0}. */
typedef struct cli_list {
    const char *values[CLI_MAX_REPEATS];
    size_t count;
    char joined[4096];
} cli_list;

/* Exactly one destination is set. It keeps its value when the option is absent, and a repeated
 * option replaces it. */
typedef struct cli_option {
    const char *name;  /* "--turns", or "FILE" for a positional argument */
    const char *value; /* what --help calls the value: "N" */
    const char *help;
    bool *flag;
    int64_t *integer;
    double *decimal;
    cli_range *range; /* A..B, or one number */
    const char **text;
    int64_t least, most;           /* bounds of a number; a `most` of 0 means none */
    bool *given;                   /* optional: set when the option appears */
    const struct cli_option *more; /* instead of all else: another table, shared by commands */
    bool required;
    cli_list *list; /* makes repeats add up; a `text` beside it gets them with commas between */
} cli_option;

enum {
    CLI_MAX_OPTIONS = 64,
    CLI_MESSAGE_SIZE = 2048
};

typedef struct cli_parser {
    const cli_option *options[CLI_MAX_OPTIONS]; /* the table, with every `more` spliced in */
    bool seen[CLI_MAX_OPTIONS];
    size_t count;
    char mistake[CLI_MESSAGE_SIZE]; /* may quote an argument, control characters and all */
} cli_parser;

typedef enum cli_outcome {
    CLI_PARSED,
    CLI_WANTS_HELP,
    CLI_MISTAKEN
} cli_outcome;

static inline bool cli_is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static inline bool cli_is_positional(const cli_option *option) {
    return option->name[0] != '-';
}

/* `options` ends with {0}, and `arguments` starts after the program's name. Prints nothing. Only
 * one thread may call it at a time, since getopt_long keeps its place in globals. */
cli_outcome cli_read_arguments(cli_parser *parser, const cli_option *options, int count,
                               char *const *arguments);

/* The same for a program with a fixed usage text, which it prints for --help and after a mistake.
 * Returns -1 to go on, or else the status to exit with. */
int cli_read_or_explain(const char *usage, const cli_option *options, int count,
                        char *const *arguments);

#endif
