/* A copy of a region that has a byte for each tile, kept to find out which tiles have changed. The
 * world's page hashes say where to look, however the change came about. */
#ifndef LS_RTS_NAV_MIRROR_H
#define LS_RTS_NAV_MIRROR_H

#include <lockstep/rts.h>

typedef struct ls_mirror {
    uint8_t *bytes;
    uint64_t *hashes;   /* of the page that each was last copied from */
    uint64_t world_sum; /* of all pages, when it last looked at a region with no writes pending */
    size_t store;       /* in the world */
    int32_t width, size;
    uint32_t counts[UINT8_MAX + 1]; /* of the tiles that hold each value */
} ls_mirror;

typedef void ls_mirror_visitor(void *context, ls_rect changed);

/* Starts as all zeros. False without memory; free it even then. */
bool ls_mirror_open(ls_mirror *mirror, const ls_world *world, const ls_region *region,
                    int32_t width, int32_t height);
void ls_mirror_free(ls_mirror *mirror, const ls_allocator *allocator);
/* Brings the copy up to date, and visits rectangles that cover whatever differed. */
void ls_mirror_follow(ls_mirror *mirror, const ls_world *world, ls_mirror_visitor *visit,
                      void *context);

#endif
