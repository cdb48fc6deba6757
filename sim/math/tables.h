/* Samples to interpolate between. Each table runs past its range, so that the last sample has
 * neighbours. tests/sim/math/test_tables.c derives every entry. */
#ifndef LS_MATH_TABLES_H
#define LS_MATH_TABLES_H

#include <stdint.h>

/* atan(i / 256) in angle units * 2^8 */
extern const uint32_t ls_arctangent_table[258];
/* sqrt(1 + i / 128) * 2^30 */
extern const uint32_t ls_root_table[386];

#endif
