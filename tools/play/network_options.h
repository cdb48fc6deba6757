/* The options for a simulated link, the input delay and the match's settings, shared by play and
 * by the soak. */
#ifndef PLAY_NETWORK_OPTIONS_H
#define PLAY_NETWORK_OPTIONS_H

#include "base/bytes.h"
#include "cli/command.h"

#include <lockstep/match.h>

typedef struct network_options {
    const char *name;
    double round_trip_ms; /* these three are negative unless given */
    double jitter_ms;
    double loss_percent;
    bool has_conditions;
    int64_t input_delay;
    bool has_input_delay;
    int64_t prediction;
    const char *settings;
    const char *settings_path;
    cli_option table[9];

    ls_conditions conditions; /* of one direction */
    ls_buffer settings_file;
} network_options;

/* Fills in `table`, which points into the struct. */
void network_options_init(network_options *options);
/* Sets the conditions, the delay, the prediction and the settings, which point into `options`.
 * Returns CLI_OK, or the exit status after printing what is wrong. */
int network_options_apply(const cli_call *call, network_options *options, ls_match_def *def);
void network_options_free(network_options *options);
/* The names that --network takes, in turn; NULL past the last. */
const char *network_name(size_t index);

#endif
