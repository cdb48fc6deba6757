#include "cli/help.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_OPTIONS = 64
};

typedef struct table {
    const cli_option *options[MOST_OPTIONS];
    bool seen[MOST_OPTIONS];
    size_t count;
} table;

static void gather(table *all, const cli_option *options) {
    for (; options->name != NULL || options->more != NULL; options++) {
        if (options->more != NULL) {
            gather(all, options->more);
        } else {
            assert(all->count < MOST_OPTIONS);
            all->options[all->count++] = options;
        }
    }
}

static int64_t most_of(const cli_option *option) {
    return option->most != 0 ? option->most : INT64_MAX;
}

/* Returns what follows the number, or NULL. */
static const char *read_integer(const cli_option *option, const char *text, int64_t *value) {
    if (!isdigit((unsigned char)text[text[0] == '-'])) {
        return NULL;
    }
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return errno == 0 && *value >= option->least && *value <= most_of(option) ? end : NULL;
}

static bool read_range(const cli_option *option, const char *text, cli_range *range) {
    const char *rest = read_integer(option, text, &range->first);
    range->last = range->first;
    if (rest != NULL && strncmp(rest, "..", 2) == 0) {
        rest = read_integer(option, rest + 2, &range->last);
    }
    return rest != NULL && *rest == '\0' && range->first <= range->last;
}

static bool read_decimal(const cli_option *option, const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && text[strspn(text, "-.0123456789")] == '\0' &&
           *value >= (double)option->least && *value <= (double)most_of(option);
}

static int store(const cli_call *call, const cli_option *option, const char *value) {
    const char *wanted;
    bool good;
    if (option->integer != NULL) {
        const char *rest = read_integer(option, value, option->integer);
        good = rest != NULL && *rest == '\0';
        wanted = "a whole number";
    } else if (option->decimal != NULL) {
        good = read_decimal(option, value, option->decimal);
        wanted = "a number";
    } else if (option->range != NULL) {
        good = read_range(option, value, option->range);
        wanted = "a range A..B, lowest first, of whole numbers";
    } else {
        *option->text = value;
        return CLI_OK;
    }
    if (good) {
        return CLI_OK;
    }
    char top[32] = "up";
    if (option->most != 0) {
        ls_text_format(top, sizeof top, "to %" PRId64, option->most);
    }
    return cli_misuse(call, "%s takes %s from %" PRId64 " %s, not \"%s\".", option->name, wanted,
                      option->least, top, value);
}

static const cli_option *mark(table *all, size_t index) {
    all->seen[index] = true;
    if (all->options[index]->given != NULL) {
        *all->options[index]->given = true;
    }
    return all->options[index];
}

static int take_positional(const cli_call *call, table *all, const char *argument) {
    for (size_t i = 0; i < all->count; i++) {
        if (cli_is_positional(all->options[i]) && !all->seen[i]) {
            return store(call, mark(all, i), argument);
        }
    }
    return cli_misuse(call, "\"%s\" is one argument too many.", argument);
}

/* Moves `at` on if the next argument is the option's value. */
static int take_named(const cli_call *call, table *all, int *at) {
    const char *argument = call->arguments[*at];
    size_t size = strcspn(argument, "=");
    const char *value = argument[size] == '=' ? argument + size + 1 : NULL;
    cli_guess guess = {.typed = argument};
    for (size_t i = 0; i < all->count; i++) {
        const char *name = all->options[i]->name;
        if (cli_is_positional(all->options[i])) {
            continue;
        }
        if (strlen(name) != size || strncmp(name, argument, size) != 0) {
            cli_guess_consider(&guess, name);
            continue;
        }
        const cli_option *option = mark(all, i);
        if (option->flag != NULL) {
            *option->flag = true;
            return value == NULL ? CLI_OK : cli_misuse(call, "%s takes no value.", name);
        }
        if (value == NULL && *at + 1 < call->count &&
            strncmp(call->arguments[*at + 1], "--", 2) != 0) {
            value = call->arguments[++*at];
        }
        return value != NULL ? store(call, option, value)
                             : cli_misuse(call, "%s needs a value.", name);
    }
    if (guess.best != NULL) {
        return cli_misuse(call, "There is no option %s. Did you mean %s?", argument, guess.best);
    }
    return cli_misuse(call, "There is no option %s.", argument);
}

bool cli_parse(cli_call *call, const cli_option *options) {
    table all = {0};
    gather(&all, options);
    call->status = CLI_OK;
    for (int at = 0; at < call->count && strcmp(call->arguments[at], "--") != 0; at++) {
        if (cli_is_help(call->arguments[at])) {
            cli_print_command_help(call, all.options, all.count);
            return false;
        }
    }
    bool options_ended = false;
    for (int at = 0; at < call->count && call->status == CLI_OK; at++) {
        const char *argument = call->arguments[at];
        if (options_ended || argument[0] != '-' || argument[1] == '\0') {
            call->status = take_positional(call, &all, argument);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else {
            call->status = take_named(call, &all, &at);
        }
    }
    for (size_t i = 0; i < all.count && call->status == CLI_OK; i++) {
        if (all.options[i]->required && !all.seen[i]) {
            call->status = cli_misuse(call, "%s is missing.", all.options[i]->name);
        }
    }
    return call->status == CLI_OK;
}
