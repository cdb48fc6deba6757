/* From a file's name to a verified image. */
#ifndef TOOLS_SCRIPT_LOAD_H
#define TOOLS_SCRIPT_LOAD_H

#include "base/bytes.h"
#include "cli/command.h"

#define SCRIPT_FILE_HELP "a Mana source, or an image made by `lockstep script compile`"

typedef struct script_file {
    ls_buffer image; /* for the caller to free, whatever the outcome */
    size_t warnings;
    uint32_t actors;
    size_t frame_size; /* of its largest function, in bytes */
} script_file;

/* Prints diagnostics and other failures to stderr. */
bool script_load(const char *path, script_file *file);

extern const cli_command script_run_command;
extern const cli_command script_inspect_command;
extern const cli_command script_check_command;
extern const cli_command script_compile_command;

#endif
