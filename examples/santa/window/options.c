#include "window.h"

#include "common/arguments.h"

static const char USAGE[] =
    "Usage: santa [--bot]                              two at one keyboard, or against the bot\n"
    "       santa host [--port N] [--bot]              peer to peer\n"
    "       santa join ADDRESS[:PORT] [--bot]\n"
    "       santa host --relay ADDRESS --room NAME     through a relay\n"
    "       santa join NAME --relay ADDRESS\n"
    "       santa serve [--port N]                     a host with no seat and no window\n"
    "       santa view ADDRESS[:PORT]                  one of its two clients\n"
    "On a network also: --bind ADDRESS  --latency MS\n";

int options_parse(santa_options *options, int count, char **words) {
    static const char *const MODES[] = {
        [MODE_HOST] = "host", [MODE_JOIN] = "join", [MODE_SERVE] = "serve", [MODE_VIEW] = "view"};
    *options = (santa_options){.port = -1};
    for (santa_mode each = MODE_HOST; each <= MODE_VIEW && count > 1; each++) {
        if (strcmp(words[1], MODES[each]) == 0) {
            options->mode = each;
        }
    }
    santa_mode mode = options->mode;
    const cli_option none[] = {{0}};
    const cli_option address[] = {{"ADDRESS", .text = &options->address, .required = true}, {0}};
    const cli_option bot[] = {{"--bot", .flag = &options->bot}, {0}};
    const cli_option relay[] = {{"--relay", .text = &options->relay}, {0}};
    const cli_option room[] = {{"--room", .text = &options->room}, {0}};
    const cli_option network[] = {
        {"--bind", .text = &options->bind},
        {"--port", .integer = &options->port, .most = UINT16_MAX},
        {"--latency", .integer = &options->latency_ms, .most = MOST_LATENCY_MS},
        {0},
    };
    const cli_option table[] = {
        {.more = mode == MODE_JOIN || mode == MODE_VIEW ? address : none},
        {.more = mode < MODE_SERVE ? bot : none},
        {.more = mode == MODE_HOST || mode == MODE_JOIN ? relay : none},
        {.more = mode == MODE_HOST ? room : none},
        {.more = mode != MODE_ALONE ? network : none},
        {0},
    };
    int first = mode == MODE_ALONE ? 1 : 2;
    return cli_read_or_explain(USAGE, table, count - first, words + first);
}

ls_conditions switches_conditions(const santa_switches *switches) {
    return (ls_conditions){.latency_us = switches->latency_ms * 1000,
                           .loss_ppm = switches->lossy ? 50000 : 0,
                           .burst_ppm = switches->lossy ? 10000 : 0,
                           .burst_us = 120000};
}
