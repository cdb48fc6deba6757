/* A test of a single value, such as "0", "<=2.5", "true" or "!=Ada". */
#ifndef TOOLS_REPLAY_CONDITION_H
#define TOOLS_REPLAY_CONDITION_H

#include "part.h"

/* Exact for every 64-bit integer, of either sign. */
typedef struct exact_number {
    bool is_negative;
    uint64_t magnitude;
} exact_number;

typedef struct condition {
    bool if_less, if_equal, if_greater;
    const char *text;
    bool is_integer, is_fix;
    exact_number integer, fix;
} condition;

condition condition_read(const char *text);
/* Whether such a value can be tested in this way at all. */
bool condition_suits(const condition *test, const part *single);
bool condition_holds(const condition *test, const part *single, const uint8_t *bytes);

#endif
