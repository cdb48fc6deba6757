/* Finding the bodies near a body. Part of kernel.h. */
#ifndef LS_RTS_CONTACTS_NEIGHBOURS_H
#define LS_RTS_CONTACTS_NEIGHBOURS_H

#include "rts/contacts/contacts.h"

/* In a pile a body sees a sample of its neighbours, which keeps its cost bounded. */
enum {
    MOST_IN_ROW = 64,
    MOST_NEIGHBOURS = 64,
    NEIGHBOUR_ROOM = MOST_NEIGHBOURS + MOST_IN_ROW + LS_LINEUP_SLACK
};

#ifndef HAS_SIFT
typedef struct {
    const ls_stride *points;
    const ls_reach *reaches;
    ls_stride point;
    ls_reach reach;
    uint32_t rank;
} sieve;

static inline sieve sieve_for(const ls_contacts *all, uint32_t own, ls_reach reach) {
    return (sieve){all->points, all->reaches, all->points[own], reach, own};
}

/* Appends the neighbours among these ranks, and returns the list's new end. */
static inline uint32_t *sift(const sieve *own, size_t rank, size_t end, uint32_t *found) {
    for (; rank < end; rank++) {
        int32_t x = (int16_t)(own->point.x - own->points[rank].x);
        int32_t y = (int16_t)(own->point.y - own->points[rank].y);
        int32_t length = own->reach.length + own->reaches[rank].length;
        *found = (uint32_t)rank;
        found += ((uint32_t)(x * x) + (uint32_t)(y * y) < (uint32_t)(length * length)) &
                 (own->reaches[rank].layer == own->reach.layer) & (rank != own->rank);
    }
    return found;
}
#endif

/* A crowded row is sampled around the body itself, or at a place that differs from body to body. */
static uint32_t start_of_sample(uint32_t first, uint32_t end, uint32_t own, uint32_t salt) {
    const uint32_t spare = end - first - MOST_IN_ROW;
    return first + (own >= first && own < end
                        ? (uint32_t)ls_fix_clamp((int32_t)(own - first) - MOST_IN_ROW / 2, 0,
                                                 (int32_t)spare)
                        : ls_shake(own + salt) % (spare + 1));
}

static inline uint32_t find_neighbours(const ls_contacts *all, uint32_t own, int16_t length,
                                       uint32_t *found) {
    const ls_cells *cells = &all->grid->cells;
    const ls_reach reach = {length, all->reaches[own].layer};
    const ls_vec2 at = all->footings[own].position;
    const int32_t district =
        (at.y >> LS_DISTRICT_SHIFT) * all->district_columns + (at.x >> LS_DISTRICT_SHIFT);
    const int32_t theirs =
        length <= LS_USUAL_QUERY ? all->districts[district] * LS_DISTRICT_STEP : all->longest_reach;
    const ls_fix range = (length + theirs) << LS_FINE_SHIFT;
    const int32_t left = ls_fix_max(at.x - range, 0) >> cells->shift;
    const int32_t top = ls_fix_max(at.y - range, 0) >> cells->shift;
    const int32_t columns = (ls_fix_min(at.x + range, cells->most.x) >> cells->shift) - left + 1;
    int32_t rows = (ls_fix_min(at.y + range, cells->most.y) >> cells->shift) - top + 1;
    const size_t stride = cells->stride;
    const uint32_t *starts = all->grid->starts + (size_t)(top + 1) * stride + left + 1;
    const sieve mesh = sieve_for(all, own, reach);
    uint32_t *next = found;
    do {
        uint32_t first = starts[0];
        uint32_t end = starts[columns];
        if (end - first > MOST_IN_ROW) {
            first = start_of_sample(first, end, own, all->salt);
            end = first + MOST_IN_ROW;
        }
        next = sift(&mesh, first, end, next);
        if (next >= found + MOST_NEIGHBOURS) {
            return MOST_NEIGHBOURS;
        }
        starts += stride;
    } while (--rows > 0);
    return (uint32_t)(next - found);
}

#endif
