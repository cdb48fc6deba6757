/* An output file that appears whole or not at all, and harms no existing file until it does. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <lockstep/base.h>

#include <stdio.h>

typedef struct cli_output {
    FILE *file; /* write here */
    char *path;
    char *temporary_path; /* NULL for a pipe or a device, which is written directly */
} cli_output;

ls_result cli_output_open(cli_output *output, const char *path, ls_error *error);
/* Either of these ends the output. */
ls_result cli_output_commit(cli_output *output, ls_error *error);
void cli_output_discard(cli_output *output);

/* True if both paths lead to one existing file. */
bool cli_same_file(const char *a, const char *b);

#endif
