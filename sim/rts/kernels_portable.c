/* Plain C for any processor. Separation is written as whole windows of 16-bit lanes without
 * branches, which compilers turn into whatever vectors the target always has. The other loops gain
 * nothing from that, and are the reference's. */
#include "rts/kernels.h"

static inline int16_t larger(int16_t a, int16_t b) {
    return (int16_t)(a > b ? a : b);
}

static inline int16_t weight_at(int16_t across, int16_t down) {
    int16_t squared =
        (int16_t)((int16_t)((across * across) >> 16) + (int16_t)((down * down) >> 16));
    int16_t core = (int16_t)(larger((int16_t)(LS_CORE - squared), 0) << LS_CORE_SHIFT);
    return larger((int16_t)(LS_TOUCH - squared), core);
}

static void separate(const ls_neighbours *all, uint32_t first, uint32_t end) {
    for (uint32_t rank = first; rank < end; rank++) {
        int16_t across[3 * LS_WINDOW];
        int16_t down[3 * LS_WINDOW];
        int16_t used[3 * LS_WINDOW];
        for (int row = 0; row < 3; row++) {
            ls_window window = ls_window_of(all, rank, row - 1);
            const uint16_t *other_x = all->x + window.first;
            const uint16_t *other_y = all->y + window.first;
            const int16_t *mask = ls_window_mask(window.count);
            for (int lane = 0; lane < LS_WINDOW; lane++) {
                across[row * LS_WINDOW + lane] = (int16_t)(all->x[rank] - other_x[lane]);
                down[row * LS_WINDOW + lane] = (int16_t)(all->y[rank] - other_y[lane]);
                used[row * LS_WINDOW + lane] = mask[lane];
            }
        }
        int32_t x = 0;
        int32_t y = 0;
        int32_t weights = 0;
        for (int lane = 0; lane < 3 * LS_WINDOW; lane++) {
            int16_t weight = (int16_t)(weight_at(across[lane], down[lane]) & used[lane]);
            x += across[lane] * weight;
            y += down[lane] * weight;
            weights += weight;
        }
        all->pushes[all->slots[rank]] = ls_push_from(x, y, weights, rank + all->salt);
    }
}

const ls_kernels ls_portable_kernels = {ls_plain_locate, ls_plain_accumulate, ls_plain_line_up,
                                        separate, ls_plain_walk};
