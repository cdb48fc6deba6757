/* Skirmish between bots on a bare timeline. Shared with the check across platforms. */
#ifndef TESTS_EXAMPLES_SKIRMISH_BOT_MATCH_H
#define TESTS_EXAMPLES_SKIRMISH_BOT_MATCH_H

#include "skirmish/skirmish.h"

#include <lockstep/timeline.h>

/* NULL on failure. `options` may be NULL. */
ls_timeline *bot_match_create(int32_t players, uint64_t seed, const char *settings,
                              skirmish_options *options, ls_error *error);
/* Runs one turn; everyone joins in the first. */
ls_result bot_match_advance(ls_timeline *timeline);

#endif
