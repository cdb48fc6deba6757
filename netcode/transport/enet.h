/* The default transport: unsequenced ENet packets, over connections that it makes and remakes by
 * itself. Liveness, reliability and secrecy are the protocol's business. */
#ifndef LS_TRANSPORT_ENET_H
#define LS_TRANSPORT_ENET_H

#include "base/bytes.h"
#include "transport/ip_address.h"

#include <lockstep/match.h>

typedef struct ls_enet ls_enet;

/* `bind` may be NULL for every address, and `port` 0 for any. The allocator must outlive it. */
ls_result ls_enet_open(const char *bind, uint16_t port, const ls_allocator *allocator,
                       ls_enet **opened, ls_error *error);
void ls_enet_close(ls_enet *enet);

ls_transport ls_enet_transport(ls_enet *enet);
uint16_t ls_enet_port(const ls_enet *enet);
/* ENet's own count, with IP and UDP headers. It wraps after 4 GiB. */
int64_t ls_enet_bytes_sent(const ls_enet *enet);
/* Datagrams that were dropped before they reached the protocol. */
int64_t ls_enet_drops(const ls_enet *enet, ls_drop cause);

/* For a transport that wraps this one. Bare datagrams begin with LS_BARE_MARK, and pass through the
 * socket without ENet. Nothing is sent to an address that may not be dialled. */
typedef struct ls_enet_arrival {
    size_t size; /* 0 if nothing is waiting; may exceed the capacity */
    ENetAddress from;
    bool is_bare;
} ls_enet_arrival;

ENetAddress ls_enet_address(const ls_enet *enet);
ls_result ls_enet_resolve(const ls_enet *enet, const char *text, uint16_t default_port,
                          ENetAddress *address, ls_error *error);
void ls_enet_send(ls_enet *enet, ENetAddress to, ls_bytes datagram);
void ls_enet_send_bare(ls_enet *enet, ENetAddress to, ls_bytes datagram);
/* Until this is called, bare datagrams are dropped. */
void ls_enet_accept_bare(ls_enet *enet);
ls_enet_arrival ls_enet_receive(ls_enet *enet, void *data, size_t capacity);

void ls_enet_set_conditions(ls_enet *enet, const ls_conditions *conditions);
/* Conditions by sender, for a harness; `lookup` never returns NULL. */
void ls_enet_set_lookup(ls_enet *enet,
                        const ls_conditions *(*lookup)(void *context, const ls_address *from),
                        void *context);
/* With conditions: starts the delay of what has arrived, between two updates. */
void ls_enet_take_arrivals(ls_enet *enet);

#endif
