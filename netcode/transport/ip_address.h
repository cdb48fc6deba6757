/* IPv4 addresses as an ls_address: four bytes of host, then the port, both in network order. */
#ifndef LS_TRANSPORT_IP_ADDRESS_H
#define LS_TRANSPORT_IP_ADDRESS_H

#include <lockstep/transport.h>

#include <enet/enet.h>

enum {
    /* The first byte of our own datagrams on ENet's socket. To ENet it would mean compression,
     * which is never on. */
    LS_BARE_MARK = 'L'
};

static inline uint64_t ls_ip_key(ENetAddress address) {
    return (uint64_t)address.host << 16 | address.port;
}

static inline bool ls_ip_equal(ENetAddress a, ENetAddress b) {
    return a.host == b.host && a.port == b.port;
}

ls_address ls_ip_pack(ENetAddress address);
/* False if it is not an IPv4 address. */
bool ls_ip_unpack(const ls_address *packed, ENetAddress *address);

bool ls_ip_is_loopback(ENetAddress address);
/* False for anything that names no machine or several. */
bool ls_ip_is_unicast(ENetAddress address);

/* Copies the text from `from` to `to`, without the spaces around it. False if it does not fit. */
bool ls_trim(const char *from, const char *to, char *into, size_t capacity);
/* Reads "HOST" or "HOST:PORT" as people type it; looking up a name blocks. */
ls_result ls_ip_parse(const char *text, uint16_t default_port, ENetAddress *address,
                      ls_error *error);
void ls_ip_format(ENetAddress address, char *text, size_t capacity);

#endif
