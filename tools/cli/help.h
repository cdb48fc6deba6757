/* What --help prints. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void cli_print_group_help(FILE *to, const cli_call *call);
void cli_print_command_help(const cli_call *call, const cli_option *const *options, size_t count);

#endif
