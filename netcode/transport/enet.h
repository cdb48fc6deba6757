/* The default transport: unsequenced ENet packets, over connections that it makes and remakes by
 * itself. Liveness, reliability and secrecy are the protocol's business. */
#ifndef LS_TRANSPORT_ENET_H
#define LS_TRANSPORT_ENET_H

#include <lockstep/match.h>

typedef struct ls_enet ls_enet;

/* `bind` may be NULL for every address, and `port` 0 for any. The allocator must outlive it. */
ls_result ls_enet_open(const char *bind, uint16_t port, const ls_allocator *allocator,
                       ls_enet **enet, ls_error *error);
void ls_enet_close(ls_enet *enet);

ls_transport ls_enet_transport(ls_enet *enet);
uint16_t ls_enet_port(const ls_enet *enet);
/* Datagrams that were dropped before they reached the protocol. */
int64_t ls_enet_drops(const ls_enet *enet, ls_drop cause);

void ls_enet_set_conditions(ls_enet *enet, const ls_conditions *conditions);
/* Conditions by sender, for a harness; `lookup` never returns NULL. */
void ls_enet_set_lookup(ls_enet *enet,
                        const ls_conditions *(*lookup)(void *context, const ls_address *from),
                        void *context);
/* With conditions: starts the delay of what has arrived, between two updates. */
void ls_enet_take_arrivals(ls_enet *enet);

#endif
