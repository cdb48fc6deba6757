/* A game that keeps count of what it is sent, and can be told to misbehave. */
#ifndef TESTS_SIM_REPLAY_LEDGER_H
#define TESTS_SIM_REPLAY_LEDGER_H

#include <lockstep/game.h>

/* The game's context; optional. */
typedef struct ledger_rules {
    int64_t slip_at;    /* above 0: this turn counts one event too many */
    size_t noise_bytes; /* of a region that turn 0 fills at random */
    bool keeps_cache;   /* the world depends on how many steps this instance has run */
    int64_t steps;
    void (*observe)(const ls_event *event);
} ledger_rules;

extern const ls_game ledger_game;

#endif
