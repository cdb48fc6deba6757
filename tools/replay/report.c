/* `lockstep replay report`. */
#include "cli/output.h"
#include "replay_command.h"
#include "report/page.h"

static int run(cli_call *call) {
    source from = {0};
    const char *path = NULL;
    int64_t world_mib = REPORT_WORLD_MIB;
    const cli_option options[] = {
        REPLAY_FILE_OPTION(&from.def.path),
        REPLAY_GAME_OPTION(&from.game_name),
        {"--output", "PAGE", "the HTML file to write", .text = &path, .required = true},
        {"--worlds", "MIB", "the page's room for worlds (default 8)", .integer = &world_mib,
         .least = 1, .most = 256},
        {.more = source_options(&from)},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    cli_output page;
    ls_error error;
    if (cli_output_open(&page, path, &error) != LS_OK) {
        return cli_fail("%s", error.text);
    }
    bool is_written;
    int status = report_write(&from, (size_t)world_mib, page.file, &is_written);
    if (!is_written) {
        cli_output_discard(&page);
        return status;
    }
    if (cli_output_commit(&page, &error) != LS_OK) {
        return cli_fail("%s", error.text);
    }
    if (status != CLI_OK) {
        cli_fail("%s shows what could be read.", path);
    }
    return status;
}

const cli_command replay_report_command = {
    .name = "report",
    .summary = "write one page with a replay's timeline, costs and worlds",
    .details = "The page needs no server and fetches nothing. PAGE#turn=N opens it at a turn.",
    .examples = "lockstep replay report match.lsr --game skirmish --output match.html",
    .run = run,
};
