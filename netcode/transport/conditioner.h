/* A bad link below ENet, so that ENet's own traffic suffers too.
 *
 * ENet lets us intercept a datagram, but not inject one. So when a delayed datagram falls due, the
 * socket sends one byte to itself, and the intercept replaces that byte with the datagram. */
#ifndef LS_TRANSPORT_CONDITIONER_H
#define LS_TRANSPORT_CONDITIONER_H

#include "transport/impairment.h"
#include "transport/ip_address.h"

enum {
    LS_CONDITIONED_WIRES = 128
};

/* The link from one sender; never NULL. */
typedef const ls_conditions *ls_conditions_lookup(void *context, const ls_address *from);

typedef struct ls_conditioner {
    bool active;
    ls_conditions conditions; /* for every sender, unless there is a lookup */
    ls_conditions_lookup *lookup;
    void *lookup_context;
    ls_rng rng;
    ls_delay_line line;
    ENetAddress senders[LS_CONDITIONED_WIRES];
    ls_wire wires[LS_CONDITIONED_WIRES];
    uint32_t wires_made;
} ls_conditioner;

/* From ENet's intercept. True if the host now holds a datagram for ENet to read. */
bool ls_conditioner_filter(ls_conditioner *conditioner, ENetHost *host);
/* Sends the byte for one datagram if any is due, and says whether it did. */
bool ls_conditioner_wake(ls_conditioner *conditioner, ENetHost *host);
/* Reads the socket, so that the delay of what has arrived starts now and not at the next update. */
void ls_conditioner_drain(ls_conditioner *conditioner, ENetHost *host);

#endif
