#include "load.h"

static const cli_command *const SUBCOMMANDS[] = {&script_run_command, &script_check_command,
                                                 &script_compile_command, &script_inspect_command,
                                                 NULL};

const cli_command script_command = {
    .name = "script",
    .summary = "run, check, compile and inspect Mana scripts",
    .subcommands = SUBCOMMANDS,
};
