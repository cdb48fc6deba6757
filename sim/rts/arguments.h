/* Checks that the kit's `_add` and `_create` functions share. */
#ifndef LS_RTS_ARGUMENTS_H
#define LS_RTS_ARGUMENTS_H

#include <lockstep/rts.h>

/* Fails the world's creation, if that is still under way. Returns `code`. */
ls_result ls_rts_fail(ls_world *world, ls_result code, const char *message);

/* Fails the world's creation, or has this turn undone. Neither is state, as other peers may have
 * the memory. Returns LS_ERROR_MEMORY. */
ls_result ls_rts_out_of_memory(ls_world *world);

static inline ls_result ls_rts_refuse(ls_world *world, const char *message) {
    return ls_rts_fail(world, LS_ERROR_ARGUMENT, message);
}

static inline bool ls_map_size_is_valid(int32_t width, int32_t height) {
    return width >= 1 && width <= LS_MAX_MAP_SIZE && height >= 1 && height <= LS_MAX_MAP_SIZE;
}

/* n if `value` is 1 << n and n is from `least` to `most`, else -1. */
int ls_exponent_of(int32_t value, int least, int most);

#endif
