/* One peer of a match, without a window. */
#ifndef TOOLS_PLAY_PEER_H
#define TOOLS_PLAY_PEER_H

#include "cli/content.h"
#include "play/network_options.h"
#include "play/peer_saves.h"

typedef struct peer_options {
    ls_match_def def;
    network_options network;
    cli_content content;
    int64_t download_limit; /* MiB */
    save_options saves;
    const char *game;
    const char *passphrase_path;
    const char *corrupt_place;
    int64_t port;
    bool has_port;
    int64_t turns;
    int64_t turn_rate;
    int64_t corrupt_at;
    bool corrupts;
    bool corrupt_sticky;
    const char *say;
    int64_t pause_at;
    int64_t pause_ms;
    bool pauses;
    bool bot;
    bool progress;
    bool verbose;
    bool json;
    cli_option table[32];
} peer_options;

/* Hosts if `address` is NULL. Returns the exit status. */
int peer_play(const peer_options *options, const char *address);

#endif
