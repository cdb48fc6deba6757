/* A replay as one page that stands alone. */
#ifndef TOOLS_REPLAY_REPORT_PAGE_H
#define TOOLS_REPLAY_REPORT_PAGE_H

#include "source.h"

enum {
    REPORT_WORLD_MIB = 8
};

/* Opens the source, which needs a game, plays it once and closes it. Returns the exit status.
 * `*is_written` may be true despite a failure: the page then tells what could not be played. */
int report_write(source *from, size_t world_mib, FILE *file, bool *is_written);

#endif
