/* An output file that appears whole or not at all, and harms no existing file until it does. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/file.h"

typedef struct cli_output {
    FILE *file; /* write here */
    ls_new_file replacement;
} cli_output;

ls_result cli_output_open(cli_output *output, const char *path, ls_error *error);
/* Either of these ends the output. */
ls_result cli_output_commit(cli_output *output, ls_error *error);
void cli_output_discard(cli_output *output);

#endif
