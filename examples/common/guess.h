/* Suggests a correction for a mistyped command or option. */
#ifndef COMMON_GUESS_H
#define COMMON_GUESS_H

#include <stddef.h>

/* Picks the likeliest meaning of a mistyped word. Start as {.typed = word}; `best` stays NULL if
 * no candidate is close. */
typedef struct cli_guess {
    const char *typed;
    const char *best;
    size_t distance;
} cli_guess;

void cli_guess_consider(cli_guess *guess, const char *candidate);

#endif
