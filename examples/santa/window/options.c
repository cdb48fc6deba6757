#include "window.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "Usage: santa [--bot]                              two at one keyboard, or against the bot\n"
    "       santa host [--port N] [--bot]              peer to peer\n"
    "       santa join ADDRESS[:PORT] [--bot]\n"
    "       santa host --relay ADDRESS --room NAME     through a relay\n"
    "       santa join NAME --relay ADDRESS\n"
    "       santa serve [--port N]                     a host with no seat and no window\n"
    "       santa view ADDRESS[:PORT]                  one of its two clients\n"
    "On a network also: --bind ADDRESS  --latency MS\n";

static bool read_number(const char *text, long most, long *number) {
    char *end;
    *number = strtol(text, &end, 10);
    return end != text && *end == '\0' && *number >= 0 && *number <= most;
}

static bool take_value(santa_options *options, const char *flag, const char *value) {
    bool is_peer = options->mode == MODE_HOST || options->mode == MODE_JOIN;
    if (strcmp(flag, "--bind") == 0) {
        options->bind = value;
    } else if (is_peer && strcmp(flag, "--relay") == 0) {
        options->relay = value;
    } else if (options->mode == MODE_HOST && strcmp(flag, "--room") == 0) {
        options->room = value;
    } else if (strcmp(flag, "--port") == 0) {
        return read_number(value, UINT16_MAX, &options->port);
    } else {
        return strcmp(flag, "--latency") == 0 &&
               read_number(value, MOST_LATENCY_MS, &options->latency_ms);
    }
    return true;
}

int options_parse(santa_options *options, int count, char **words) {
    static const char *const MODES[] = {
        [MODE_HOST] = "host", [MODE_JOIN] = "join", [MODE_SERVE] = "serve", [MODE_VIEW] = "view"};
    *options = (santa_options){.port = -1};
    int next = 1;
    for (santa_mode mode = MODE_HOST; mode <= MODE_VIEW && count > 1; mode++) {
        bool calls = mode == MODE_JOIN || mode == MODE_VIEW;
        if (strcmp(words[1], MODES[mode]) == 0 && count > 1 + calls) {
            options->mode = mode;
            options->address = calls ? words[2] : NULL;
            next = 2 + calls;
        }
    }
    for (; next < count; next++) {
        if (strcmp(words[next], "--help") == 0) {
            fputs(USAGE, stdout);
            return 0;
        }
        if (strcmp(words[next], "--bot") == 0 && options->mode < MODE_SERVE) {
            options->bot = true;
        } else if (options->mode != MODE_ALONE && next + 1 < count &&
                   take_value(options, words[next], words[next + 1])) {
            next++;
        } else {
            fprintf(stderr, "Argument %d is not understood, or its value is out of range.\n%s",
                    next, USAGE);
            return 2;
        }
    }
    return -1;
}

ls_conditions switches_conditions(const santa_switches *switches) {
    return (ls_conditions){.latency_us = switches->latency_ms * 1000,
                           .loss_ppm = switches->lossy ? 50000 : 0,
                           .burst_ppm = switches->lossy ? 10000 : 0,
                           .burst_us = 120000};
}
