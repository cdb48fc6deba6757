/* A part of a world as text for a terminal: an item a line, with repeats folded. */
#ifndef TOOLS_REPLAY_OUTLINE_H
#define TOOLS_REPLAY_OUTLINE_H

#include "part.h"

/* Prints to stdout. Of a region it gives at most `most_rows` rows. */
void outline_print(const ls_world *world, const part *piece, size_t most_rows);

#endif
