/* A game that keeps account of all that it is given. */
#ifndef TESTS_NETCODE_LEDGER_H
#define TESTS_NETCODE_LEDGER_H

#include <lockstep/sim.h>

typedef struct ledger_account {
    int64_t commands;
    int64_t bytes;
    int64_t last_turn; /* of its last command */
    int64_t joins;
    int64_t joined_at;
    int64_t leaves;
    int64_t left_at;
    int64_t leave_cause;
    uint64_t digest;
} ledger_account;

extern const ls_region LEDGER_UNITS;
const ledger_account *ledger_account_of(const ls_world *world, int32_t player);

/* Its settings may be a uint32_t: the bytes of ballast, which turn 0 fills at random. Its bot
 * sends small commands often, and now and then a large one. */
extern const ls_game ledger_game;

#endif
