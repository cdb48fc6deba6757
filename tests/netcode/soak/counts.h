/* Reading a soak's counts by name. */
#ifndef TESTS_NETCODE_SOAK_COUNTS_H
#define TESTS_NETCODE_SOAK_COUNTS_H

#include "support/test.h"

#include <lockstep/soak.h>

static inline int32_t index_named(const char *(*name_of)(int32_t), const char *name) {
    for (int32_t i = 0; name_of(i) != NULL; i++) {
        if (strcmp(name_of(i), name) == 0) {
            return i;
        }
    }
    fail_msg("Nothing is named %s.", name);
    return 0;
}

static inline int32_t times_struck(const ls_soak_result *result, const char *fault) {
    return result->faults[index_named(ls_soak_fault_name, fault)];
}

static inline int32_t times_excused(const ls_soak_result *result, const char *excuse) {
    return result->excused[index_named(ls_soak_excuse_name, excuse)];
}

/* Fails the test unless the seed passes. */
static inline ls_soak_result soak_passing(const ls_soak_def *def) {
    ls_soak_result result;
    ls_error error;
    if (ls_soak_run(def, &result, &error) != LS_OK) {
        fail_msg("%s, %d players, seed %d, %s: %s", def->match->game->name, def->match->players,
                 (int)def->seed, def->fault_names != NULL ? def->fault_names : "", error.text);
    }
    return result;
}

#endif
