#include "play/network_options.h"

#include "base/memory.h"
#include "cli/input.h"

#define NETWORK_NAMES "lan, wifi, dsl or mobile"

typedef struct named_network {
    const char *name;
    ls_conditions conditions;
} named_network;

static const named_network NETWORKS[] = {
    {"lan", {.latency_us = 500, .jitter_us = 100}},
    {"wifi",
     {.latency_us = 5000,
      .jitter_us = 4000,
      .loss_ppm = 5000,
      .burst_ppm = 1000,
      .burst_us = 100000}},
    {"dsl", {.latency_us = 20000, .jitter_us = 3000, .loss_ppm = 1000, .bytes_per_s = 125000}},
    {"mobile",
     {.latency_us = 45000,
      .jitter_us = 20000,
      .loss_ppm = 15000,
      .burst_ppm = 1000,
      .burst_us = 250000,
      .reorder_ppm = 5000,
      .bytes_per_s = 250000}},
};

const char *network_name(size_t index) {
    return index < LS_COUNT(NETWORKS) ? NETWORKS[index].name : NULL;
}

void network_options_init(network_options *options) {
    *options = (network_options){
        .round_trip_ms = -1,
        .jitter_ms = -1,
        .loss_percent = -1,
        .table = {
            {"--settings", "TEXT", "the match's settings, which the game's init reads",
             .text = &options->settings},
            {"--settings-file", "FILE", "the same, as the exact bytes of a file",
             .text = &options->settings_path},
            {"--input-delay", "N", "fix the delay at N turns (default: it adapts)",
             .integer = &options->input_delay, .most = 1024, .given = &options->has_input_delay},
            {"--prediction", "N", "run up to N turns ahead on a guess",
             .integer = &options->prediction, .most = 1024},
            {"--network", "NAME", "simulate " NETWORK_NAMES "; the next three adjust it",
             .text = &options->name, .given = &options->has_conditions},
            {"--rtt", "MS", "simulate this round trip", .decimal = &options->round_trip_ms,
             .most = 60000, .given = &options->has_conditions},
            {"--jitter", "MS", "simulate this jitter, either way", .decimal = &options->jitter_ms,
             .most = 60000, .given = &options->has_conditions},
            {"--loss", "PERCENT", "simulate this loss in each direction",
             .decimal = &options->loss_percent, .most = 100, .given = &options->has_conditions},
        }};
}

static void adjust(int32_t *value, double given, double scale) {
    if (given >= 0) {
        *value = (int32_t)(given * scale);
    }
}

static bool find_conditions(network_options *options) {
    ls_conditions *link = &options->conditions;
    bool found = options->name == NULL;
    for (size_t i = 0; !found && i < LS_COUNT(NETWORKS); i++) {
        found = strcmp(NETWORKS[i].name, options->name) == 0;
        *link = NETWORKS[i].conditions;
    }
    adjust(&link->latency_us, options->round_trip_ms, 500);
    adjust(&link->jitter_us, options->jitter_ms, 1000);
    adjust(&link->loss_ppm, options->loss_percent, 10000);
    return found;
}

int network_options_apply(const cli_call *call, network_options *options, ls_match_def *def) {
    if (!find_conditions(options)) {
        return cli_misuse(call, "--network is " NETWORK_NAMES ", not \"%s\".", options->name);
    }
    def->conditions = options->has_conditions ? &options->conditions : NULL;
    if (options->has_input_delay) {
        def->min_input_delay = (int32_t)options->input_delay;
        def->max_input_delay = def->min_input_delay == 0 ? LS_DELAY_NONE : def->min_input_delay;
    }
    def->prediction = (int32_t)options->prediction;
    def->settings = options->settings;
    def->settings_size = options->settings != NULL ? strlen(options->settings) : 0;
    if (options->settings_path == NULL) {
        return CLI_OK;
    }
    if (options->settings != NULL) {
        return cli_misuse(call, "Give --settings or --settings-file, not both.");
    }
    ls_error why;
    if (cli_read_file(options->settings_path, LS_MAX_SETTINGS_SIZE >> 20, NULL,
                      &options->settings_file, &why) != LS_OK) {
        return cli_fail("The settings in %s cannot be read: %s.", options->settings_path, why.text);
    }
    def->settings = options->settings_file.data;
    def->settings_size = options->settings_file.size;
    return CLI_OK;
}

void network_options_free(network_options *options) {
    ls_buffer_free(&options->settings_file);
}
