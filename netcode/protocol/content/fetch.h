/* Which peer this one downloads content from. It asks one at a time, and turns to another when that
 * one goes away, stalls, or sends an item that fails its hash. */
#ifndef LS_PROTOCOL_CONTENT_FETCH_H
#define LS_PROTOCOL_CONTENT_FETCH_H

#include "protocol/wire/content.h"

enum {
    LS_MOST_BAD_ITEMS = 4 /* of one manifest; then the download is given up */
};

/* Starts as zero, for each manifest. */
typedef struct ls_fetch {
    uint64_t source; /* a link's serial, or 0 */
    ls_items asked;
    ls_time heard_at;
    ls_time shunned_until; /* the source, after a bad item */
    int32_t bad_items;
} ls_fetch;

/* What is known of a live peer. */
typedef struct ls_supplier {
    ls_inventory inventory;
    int32_t faults; /* its stalls and bad items */
    bool is_routed;
    bool is_seated;
    ls_time round_trip;
} ls_supplier;

/* The lowest is asked. LS_NEVER if it lacks the item that comes next. */
int64_t ls_fetch_rank(const ls_content_request *wanted, const ls_supplier *supplier);
/* Cuts the request down to what that source holds. True if the item under way should start again,
 * so that a second bad one has a single sender to blame. */
bool ls_fetch_start(ls_fetch *fetch, uint64_t source, const ls_inventory *inventory,
                    ls_content_request *wanted, ls_time now);

/* Whether the source has been asked for the item that comes next. */
bool ls_fetch_covers(const ls_fetch *fetch, const ls_content_request *wanted);
bool ls_fetch_has_stalled(const ls_fetch *fetch, ls_time now);
/* False once there have been too many. */
bool ls_fetch_count_bad_item(ls_fetch *fetch, ls_time now);
/* The sender of a bad item rests, so that a joiner has time to reach the other peers. */
bool ls_fetch_shuns(const ls_fetch *fetch, uint64_t serial, ls_time now);

#endif
