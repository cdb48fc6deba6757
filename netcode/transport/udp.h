/* Plain UDP sockets, through ENet's portable calls. */
#ifndef LS_TRANSPORT_UDP_H
#define LS_TRANSPORT_UDP_H

#include "base/bytes.h"
#include "link/scalars.h"
#include "transport/ip_address.h"

enum {
    LS_UDP_BUSY = 1,      /* large buffers */
    LS_UDP_SHARED = 2,    /* other processes may bind the port too */
    LS_UDP_BROADCASTS = 4 /* allows sending to a broadcast address */
};

/* All zero is closed. */
typedef struct ls_udp {
    bool is_open;
    ENetSocket socket;
    ENetAddress address;
} ls_udp;

/* `bind` may be NULL for every address, and `port` 0 for any. The socket never blocks. */
ls_result ls_udp_open(ls_udp *udp, const char *bind, uint16_t port, unsigned options,
                      ls_error *error);
void ls_udp_close(ls_udp *udp);
bool ls_udp_send(const ls_udp *udp, ENetAddress to, ls_bytes datagram);
/* False if nothing is waiting. A datagram that does not fit has a size of 0. */
bool ls_udp_receive(const ls_udp *udp, ENetAddress *from, void *data, size_t capacity,
                    size_t *size);

/* Binds and configures any socket, such as ENet's. */
ls_result ls_udp_bind(ENetSocket socket, const char *bind, uint16_t port, unsigned options,
                      ENetAddress *bound, ls_error *error);
/* Waits for at most a second. */
void ls_udp_wait(ENetSocket socket, ls_time timeout);
/* The local host address from which `to` is reached, or 0. Nothing is sent. */
uint32_t ls_udp_source_for(ENetAddress to);

#endif
