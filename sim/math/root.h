#ifndef LS_MATH_ROOT_H
#define LS_MATH_ROOT_H

#include <stdint.h>

/* The square root, rounded to nearest: at most 2^32. */
uint64_t ls_root_u64(uint64_t square);

#endif
