/* Keeps a command from writing over a file that it reads. */
#ifndef CLI_OVERWRITE_H
#define CLI_OVERWRITE_H

#include "cli/command.h"

/* After parsing. LS_ERROR_ARGUMENT if an output is also an input, under whatever path. */
ls_result cli_check_outputs(const cli_parser *parser, ls_error *error);

#endif
