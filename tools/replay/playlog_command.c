#include "cli/command.h"
#include "cli/input.h"
#include "cli/output.h"
#include "playlog/playlog.h"
#include "json/document.h"

#include <inttypes.h>

static bool parse_paths(cli_call *call, const char *in_name, const char *out_name, const char **in,
                        const char **out) {
    const cli_option options[] = {
        {in_name, .help = "the file to read", .text = in, .required = true},
        {out_name, .help = "the file to write; replaced only on success", .text = out,
         .required = true},
        {0},
    };
    return cli_parse(call, options);
}

static int run_import(cli_call *call) {
    const char *in, *out;
    if (!parse_paths(call, "IN.json", "OUT.lsr", &in, &out)) {
        return call->status;
    }
    ls_buffer dump = {0}, replay = {0};
    ls_error error;
    cli_output output;
    int64_t missing_frames = 0;
    int status = CLI_OK;
    if (cli_read_file(in, JSON_MAX_SIZE >> 20, NULL, &dump, &error) != LS_OK) {
        status = cli_fail("Cannot read %s: %s.", in, error.text);
    } else if (playlog_import(ls_buffer_bytes(&dump), &replay, &missing_frames, &error) != LS_OK) {
        status = cli_fail("%s: %s", in, error.text);
    } else if (cli_output_open(&output, out, &error) != LS_OK) {
        status = cli_fail("%s", error.text);
    } else {
        fwrite(replay.data, 1, replay.size, output.file);
        status = cli_output_commit(&output, &error) == LS_OK ? CLI_OK : cli_fail("%s", error.text);
    }
    if (status == CLI_OK && missing_frames > 0) {
        fprintf(stderr,
                "The dump begins at frame %" PRId64 "; the frames before it play as empty.\n",
                missing_frames);
    }
    ls_buffer_free(&dump);
    ls_buffer_free(&replay);
    return status;
}

static ls_result export_to(ls_replay_reader *replay, const char *path, ls_error *error) {
    cli_output output;
    ls_result result = cli_output_open(&output, path, error);
    if (result != LS_OK) {
        return result;
    }
    result = playlog_export(replay, output.file, error);
    if (result != LS_OK) {
        cli_output_discard(&output);
        return result;
    }
    return cli_output_commit(&output, error);
}

static int run_export(cli_call *call) {
    const char *in, *out;
    if (!parse_paths(call, "IN.lsr", "OUT.json", &in, &out)) {
        return call->status;
    }
    ls_replay_reader replay;
    ls_error error;
    int status = CLI_OK;
    if (ls_replay_reader_open(&replay, in, (ls_bytes){0}, NULL, &error) != LS_OK ||
        export_to(&replay, out, &error) != LS_OK) {
        status = cli_fail("%s", error.text);
    } else if (replay.truncated) {
        fprintf(stderr, "The replay is truncated; its whole turns, to %" PRId64 ", are exported.\n",
                replay.last_turns);
    }
    ls_replay_reader_close(&replay);
    return status;
}

static const cli_command import_command = {
    .name = "import",
    .summary = "turn an Akashic playlog dump into a replay",
    .examples = "lockstep playlog import playlog.json match.lsr",
    .run = run_import,
};

static const cli_command export_command = {
    .name = "export",
    .summary = "turn a replay into a dump that Akashic loads",
    .examples = "lockstep playlog export match.lsr playlog.json",
    .run = run_export,
};

const cli_command playlog_command = {
    .name = "playlog",
    .summary = "convert between replays and Akashic's playlogs",
    .subcommands = (const cli_command *const[]){&import_command, &export_command, NULL},
};
