#include "protocol/content/fetch.h"

#define PATIENCE (5 * LS_SECOND) /* for one piece */
#define REST (2 * LS_SECOND)
#define SPECTATOR_HANDICAP (10 * LS_SECOND)
#define ROUTED_HANDICAP (2 * SPECTATOR_HANDICAP)
#define FAULT_HANDICAP (2 * ROUTED_HANDICAP)

static ls_items next_item(const ls_content_request *wanted) {
    return wanted->items & ~(wanted->items - 1);
}

int64_t ls_fetch_rank(const ls_content_request *wanted, const ls_supplier *supplier) {
    if (supplier->inventory.manifest != wanted->manifest ||
        (supplier->inventory.items & next_item(wanted)) == 0) {
        return LS_NEVER;
    }
    return supplier->faults * FAULT_HANDICAP + (supplier->is_routed ? ROUTED_HANDICAP : 0) +
           (supplier->is_seated ? 0 : SPECTATOR_HANDICAP) +
           ls_min(supplier->round_trip, SPECTATOR_HANDICAP - 1);
}

bool ls_fetch_start(ls_fetch *fetch, uint64_t source, const ls_inventory *inventory,
                    ls_content_request *wanted, ls_time now) {
    bool starts_again = fetch->bad_items > 0 && source != fetch->source;
    wanted->items &= inventory->items;
    wanted->offset = starts_again ? 0 : wanted->offset;
    *fetch = (ls_fetch){source, wanted->items, now, now, fetch->bad_items};
    return starts_again;
}

bool ls_fetch_covers(const ls_fetch *fetch, const ls_content_request *wanted) {
    return (fetch->asked & next_item(wanted)) != 0;
}

bool ls_fetch_has_stalled(const ls_fetch *fetch, ls_time now) {
    return now - fetch->heard_at > PATIENCE;
}

bool ls_fetch_count_bad_item(ls_fetch *fetch, ls_time now) {
    fetch->shunned_until = now + REST;
    return ++fetch->bad_items < LS_MOST_BAD_ITEMS;
}

bool ls_fetch_shuns(const ls_fetch *fetch, uint64_t serial, ls_time now) {
    return serial == fetch->source && now < fetch->shunned_until;
}
