/* The options for a simulated link and for the input delay, shared by play and by the soak. */
#ifndef PLAY_NETWORK_OPTIONS_H
#define PLAY_NETWORK_OPTIONS_H

#include "cli/command.h"

#include <lockstep/match.h>

typedef struct network_options {
    double round_trip_ms;
    double jitter_ms;
    double loss_percent;
    bool has_conditions;
    int64_t input_delay;
    bool has_input_delay;
    int64_t prediction;
    const char *settings;
    cli_option table[7];
} network_options;

/* Fills in `table`, which points into the struct. */
void network_options_init(network_options *options);
/* One direction of a link. */
ls_conditions network_conditions(const network_options *options);
/* Sets the delay, the prediction and the settings. */
void network_options_apply(const network_options *options, ls_match_def *def);

#endif
