/* A headless peer's saves, and what it does about absent players' seats. */
#ifndef TOOLS_PLAY_PEER_SAVES_H
#define TOOLS_PLAY_PEER_SAVES_H

#include "play/network_options.h"

typedef struct save_options {
    const char *path;
    const char *title;
    int64_t turn;
    const char *autosave_path;
    int64_t autosave_seconds;
    int64_t autosave_files;
    const char *substitute; /* "friend" or "bot" */
    const char *seats;      /* a host's, as in "1=Ben,2=bot,3=friend" */
    cli_option table[8];
} save_options;

void save_options_init(save_options *options);
/* `options` must outlive the match. Gives what is wrong with them, or NULL. */
const char *save_options_apply(const save_options *options, ls_match_def *def);

/* Starts as zero, but for the first two. */
typedef struct peer_saves {
    const save_options *options;
    ls_match *match;
    int64_t saved_turn;
    int32_t pending;
    bool has_failed;
} peer_saves;

/* For the host of a resumed lobby: follows `seats`, and lists them. False after an error. */
bool peer_arrange_seats(const peer_saves *saves);
/* Before each update. */
void peer_save_if_due(peer_saves *saves, const ls_status *status, bool is_about_to_leave);
void peer_saves_take_notice(peer_saves *saves, const ls_notice *notice);

#endif
