/* Disjoint sets of numbers. Each starts as its own parent, and no parent is above its child. */
#ifndef LS_RTS_NAV_SETS_H
#define LS_RTS_NAV_SETS_H

#include <stdint.h>

static inline uint32_t ls_sets_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

static inline void ls_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = ls_sets_root(parents, a);
    b = ls_sets_root(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
}

/* Replaces each parent by the number of its set, from 0, and returns how many sets there are. */
static inline uint32_t ls_sets_number(uint32_t *parents, uint32_t count) {
    uint32_t sets = 0;
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    }
    return sets;
}

#endif
