#include "lan/beacon.h"

/* At most 1000 answers a second, which serves a hall of 500 finders. */
#define ANSWER_COST LS_MILLISECOND
#define ANSWER_BURST (256 * ANSWER_COST)

enum {
    QUERIES_PER_PASS = 256,
    LONGEST_QUERY = 1024
};

ls_result ls_beacon_open(ls_beacon *beacon, ls_error *error) {
    beacon->listed_at = beacon->served_at = LS_LONG_AGO;
    beacon->answers = (ls_rate_limit){0};
    return ls_udp_open(&beacon->udp, NULL, LS_DISCOVERY_PORT, LS_UDP_SHARED, error);
}

void ls_beacon_close(ls_beacon *beacon) {
    ls_udp_close(&beacon->udp);
}

bool ls_beacon_is_due(const ls_beacon *beacon, ls_time now) {
    return beacon->udp.is_open && now - beacon->served_at >= LS_BEACON_INTERVAL;
}

/* True if the asker is on one of this machine's networks. For a match bound to one address, only
 * that address's network counts. */
static bool is_neighbour(ls_beacon *beacon, ls_time now, uint32_t bound, uint32_t asker) {
    if (now - beacon->listed_at >= LS_SECOND) {
        ls_interfaces_list(&beacon->interfaces);
        beacon->listed_at = now;
    }
    for (size_t i = 0; i < beacon->interfaces.count; i++) {
        ls_interface each = beacon->interfaces.each[i];
        if (((asker ^ each.host) & each.mask) == 0 &&
            (bound == ENET_HOST_ANY || ((bound ^ each.host) & each.mask) == 0)) {
            return true;
        }
    }
    return false;
}

void ls_beacon_serve(ls_beacon *beacon, ls_time now, ls_enet *enet, const ls_advert *advert) {
    uint8_t query[LONGEST_QUERY];
    ENetAddress asker;
    size_t size = 0;
    beacon->served_at = now;
    for (int count = 0; count < QUERIES_PER_PASS &&
                        ls_udp_receive(&beacon->udp, &asker, query, sizeof query, &size);
         count++) {
        uint64_t nonce = 0;
        if (ls_rate_limit_balance(&beacon->answers, now, ANSWER_BURST) >= ANSWER_COST &&
            ls_query_read((ls_bytes){query, size}, &nonce) &&
            is_neighbour(beacon, now, ls_enet_address(enet).host, asker.host)) {
            uint8_t storage[LS_QUERY_SIZE];
            ls_buffer answer = ls_buffer_over(storage, sizeof storage);
            ls_advert_write(&answer, advert, nonce);
            ls_enet_send_bare(enet, asker, ls_buffer_bytes(&answer));
            ls_rate_limit_charge(&beacon->answers, now, ANSWER_COST, ANSWER_BURST);
        }
    }
}
