/* Copying items from one description of a region to another, field by field. */
#ifndef LS_SAVE_CARRY_H
#define LS_SAVE_CARRY_H

#include "save/losses.h"
#include "world/state.h"

/* Into the first `count` items of `to`, which are zero. A value that cannot be carried stays zero,
 * and is noted. */
void ls_carry_items(ls_store *to, const ls_store *from, size_t count, ls_losses *losses);

/* One value of a type from LS_TYPE_I8 to LS_TYPE_ID. A LS_TYPE_U64 keeps its bits. */
int64_t ls_value_read(ls_type type, const uint8_t *bytes);

bool ls_is_zero(const uint8_t *bytes, size_t size);

#endif
