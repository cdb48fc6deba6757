#include "link/path_mtu.h"

#define FIRST_SEARCH_INTERVAL LS_SECOND
#define LONGEST_SEARCH_INTERVAL (32 * LS_SECOND)

void ls_path_mtu_init(ls_path_mtu *mtu, size_t safe, size_t ceiling) {
    *mtu = (ls_path_mtu){.safe = safe, .ceiling = ceiling, .size = ceiling};
}

static void begin_search(ls_path_mtu *mtu, ls_time now, ls_time interval) {
    mtu->probe = mtu->ceiling;
    mtu->probed_at = LS_LONG_AGO;
    mtu->search_at = now + interval;
    mtu->search_interval = ls_min(2 * interval, LONGEST_SEARCH_INTERVAL);
}

void ls_path_mtu_sent(ls_path_mtu *mtu, size_t size, ls_time now) {
    /* Only probes and what is routed for others exceed the size; their senders watch those. */
    if (size > mtu->safe && size <= mtu->size && size > mtu->awaited) {
        mtu->awaited_since = mtu->awaited == 0 ? now : mtu->awaited_since;
        mtu->awaited = size;
    }
    if (size > mtu->size / 2 && mtu->size < mtu->ceiling && mtu->probe == 0 &&
        now >= mtu->search_at) {
        begin_search(mtu, now, mtu->search_interval);
    }
}

void ls_path_mtu_take_report(ls_path_mtu *mtu, size_t size) {
    size = size < mtu->ceiling ? size : mtu->ceiling;
    mtu->size = size > mtu->size ? size : mtu->size;
    mtu->awaited = size >= mtu->awaited ? 0 : mtu->awaited;
    mtu->probe = size >= mtu->probe ? 0 : mtu->probe;
}

size_t ls_path_mtu_next_probe(ls_path_mtu *mtu, ls_time now, ls_time timeout) {
    ls_time waited = mtu->awaited != 0 ? now - mtu->awaited_since : 0;
    if (waited > timeout * 5 / 2) {
        mtu->size = mtu->safe;
        mtu->awaited = 0;
        begin_search(mtu, now, FIRST_SEARCH_INTERVAL);
    } else if (waited > timeout) {
        bool due = now - mtu->probed_at > timeout / 2;
        mtu->probed_at = due ? now : mtu->probed_at;
        return due ? mtu->awaited : 0;
    }
    if (mtu->probe == 0 || now - mtu->probed_at <= timeout) {
        return 0;
    }
    if (mtu->probed_at != LS_LONG_AGO) {
        size_t next = mtu->probe - mtu->probe / 8;
        mtu->probe = next > mtu->size ? next : 0;
    }
    mtu->probed_at = now;
    return mtu->probe;
}
