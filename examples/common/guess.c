#include "guess.h"

#include <string.h>

enum {
    LONGEST = 40
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_size][b_size];
}

void cli_guess_consider(cli_guess *guess, const char *candidate) {
    const char *typed = guess->typed + strspn(guess->typed, "-");
    const char *meant = candidate + strspn(candidate, "-");
    size_t typed_size = strcspn(typed, "=");
    size_t meant_size = strlen(meant);
    if (typed_size > LONGEST || meant_size > LONGEST) {
        return;
    }
    size_t allowed = meant_size > 4 ? 2 : 1;
    size_t distance = edit_distance(typed, typed_size, meant, meant_size);
    if (typed_size >= 3 && strncmp(typed, meant, typed_size) == 0) {
        distance = smaller(distance, allowed);
    }
    if (distance <= allowed && (guess->best == NULL || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}
