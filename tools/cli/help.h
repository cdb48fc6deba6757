/* What --help prints. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>
#include <string.h>

static inline bool cli_is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static inline bool cli_is_positional(const cli_option *option) {
    return option->name[0] != '-';
}

void cli_print_group_help(FILE *to, const cli_call *call);
void cli_print_command_help(const cli_call *call, const cli_option *const *options, size_t count);

#endif
