#ifndef TESTS_FUZZ_TARGETS_PLAYLOG_H
#define TESTS_FUZZ_TARGETS_PLAYLOG_H

#include "base/bytes.h"

/* A replay as a playlog. The caller frees `text`, also after a failure. */
bool export_bytes(const ls_buffer *file, char **text);

#endif
