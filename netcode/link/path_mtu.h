/* The largest datagram that a link's path carries. Some paths drop large ones and tell nobody.
 *
 * A link starts at its transport's limit, and the other end reports the large datagrams that it
 * gets. When one goes unreported, and probes of its size do too, the link falls back to a size
 * that every path carries. It then probes from the top downwards until one arrives. */
#ifndef LS_LINK_PATH_MTU_H
#define LS_LINK_PATH_MTU_H

#include "link/scalars.h"

#include <stddef.h>

typedef struct ls_path_mtu {
    size_t safe;
    size_t ceiling;
    size_t size; /* between the two: the largest to send now */

    size_t awaited; /* the largest that was sent and is not yet reported, or 0 */
    ls_time awaited_since;
    size_t probe; /* the size being tried, or 0 */
    ls_time probed_at;
    ls_time search_at; /* from then on, large data starts a search for a larger size */
    ls_time search_interval;

    size_t to_report; /* the largest that has arrived since the last report, or 0 */
} ls_path_mtu;

void ls_path_mtu_init(ls_path_mtu *mtu, size_t safe, size_t ceiling);
/* May be left out for a datagram of up to half the safe size. */
void ls_path_mtu_sent(ls_path_mtu *mtu, size_t size, ls_time now);
/* True if the other end is now owed a report. */
static inline bool ls_path_mtu_received(ls_path_mtu *mtu, size_t size) {
    if (size > mtu->safe && size > mtu->to_report) {
        mtu->to_report = size;
    }
    return size > mtu->safe;
}

void ls_path_mtu_take_report(ls_path_mtu *mtu, size_t size);
/* The size of a probe to send now, or 0. `timeout` is how long a report may take. */
size_t ls_path_mtu_next_probe(ls_path_mtu *mtu, ls_time now, ls_time timeout);

static inline bool ls_path_mtu_is_settled(const ls_path_mtu *mtu) {
    return mtu->awaited == 0 && mtu->probe == 0;
}

#endif
