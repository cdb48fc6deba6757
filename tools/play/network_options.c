#include "play/network_options.h"

#include <string.h>

void network_options_init(network_options *options) {
    *options = (network_options){
        .table = {
            {"--settings", "TEXT", "the match's settings, which the game's init reads",
             .text = &options->settings},
            {"--input-delay", "N", "fix the delay at N turns (default: it adapts)",
             .integer = &options->input_delay, .most = 1024, .given = &options->has_input_delay},
            {"--prediction", "N", "run up to N turns ahead on a guess",
             .integer = &options->prediction, .most = 1024},
            {"--rtt", "MS", "simulate this round trip", .decimal = &options->round_trip_ms,
             .most = 60000, .given = &options->has_conditions},
            {"--jitter", "MS", "simulate this jitter, either way", .decimal = &options->jitter_ms,
             .most = 60000, .given = &options->has_conditions},
            {"--loss", "PERCENT", "simulate this loss in each direction",
             .decimal = &options->loss_percent, .most = 100, .given = &options->has_conditions},
        }};
}

ls_conditions network_conditions(const network_options *options) {
    return (ls_conditions){.latency_us = (int32_t)(options->round_trip_ms * 500),
                           .jitter_us = (int32_t)(options->jitter_ms * 1000),
                           .loss_ppm = (int32_t)(options->loss_percent * 10000)};
}

void network_options_apply(const network_options *options, ls_match_def *def) {
    if (options->has_input_delay) {
        def->min_input_delay = (int32_t)options->input_delay;
        def->max_input_delay = def->min_input_delay == 0 ? LS_DELAY_NONE : def->min_input_delay;
    }
    def->prediction = (int32_t)options->prediction;
    def->settings = options->settings;
    def->settings_size = options->settings != NULL ? strlen(options->settings) : 0;
}
