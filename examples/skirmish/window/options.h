/* The command line. */
#ifndef SKIRMISH_WINDOW_OPTIONS_H
#define SKIRMISH_WINDOW_OPTIONS_H

#include "skirmish/skirmish.h"

#include <lockstep/match.h>

typedef struct {
    ls_match_def def;            /* its settings point into this struct */
    const char *address;         /* to join, or NULL to host */
    bool alone;                  /* against the computer, with nobody to wait for */
    bool browses;                /* lets the player choose a match on the LAN, or host one */
    bool serves, views;          /* as the host that enforces the fog, or as its client */
    bool bot;                    /* the game's bot gives this player's orders */
    const char *replay;          /* to watch instead of playing, or NULL */
    int64_t start_turn, start_s; /* where to start it, paused; -1 if not given */
    char settings[SKIRMISH_SETTINGS_SIZE];
} window_options;

/* Returns -1 to go on, or else the status to exit with, having printed why. */
int options_parse(window_options *options, int count, char **words);

#endif
