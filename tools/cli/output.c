#include "cli/output.h"

ls_result cli_output_open(cli_output *output, const char *path, ls_error *error) {
    ls_result result = ls_new_file_open(&output->replacement, path, (ls_file_options){0}, error);
    output->file = output->replacement.stream;
    return result;
}

ls_result cli_output_commit(cli_output *output, ls_error *error) {
    ls_result result = ls_new_file_publish(&output->replacement, error);
    cli_output_discard(output);
    return result;
}

void cli_output_discard(cli_output *output) {
    ls_new_file_close(&output->replacement);
    output->file = NULL;
}
