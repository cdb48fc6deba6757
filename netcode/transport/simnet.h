/* A network in memory, on a virtual clock. Machines are numbered, and each direction of each link
 * has its own conditions. */
#ifndef LS_TRANSPORT_SIMNET_H
#define LS_TRANSPORT_SIMNET_H

#include "transport/impairment.h"

typedef struct ls_simnet ls_simnet;

typedef struct ls_sim_socket {
    ls_simnet *net;
    int32_t machine;
    uint8_t port; /* change it, and datagrams to the old one are lost */
    ls_delay_line line;
    ls_bottleneck uplink; /* all that the machine sends waits here, before it enters its link */
    size_t mtu;   /* larger packets, with their headers, vanish to and from it. 0 for no limit */
    ls_time busy; /* the machine has worked this long since `now`, so it sends that much later */
} ls_sim_socket;

struct ls_simnet {
    ls_time now;
    int32_t machines;
    ls_conditions *conditions; /* see ls_simnet_link */
    ls_wire *wires;
    ls_address *last_senders; /* see ls_simnet_last_sender */
    ls_sim_socket *sockets;
    ls_rng rng;
    /* Optional: is shown every datagram as it is sent. */
    void (*tap)(void *context, int32_t from, int32_t to, ls_bytes datagram);
    void *tap_context;
};

bool ls_simnet_init(ls_simnet *net, int32_t machines, uint64_t seed);
void ls_simnet_free(ls_simnet *net);

static inline ls_conditions *ls_simnet_link(const ls_simnet *net, int32_t from, int32_t to) {
    return &net->conditions[from * net->machines + to];
}

static inline ls_wire *ls_simnet_wire(const ls_simnet *net, int32_t from, int32_t to) {
    return &net->wires[from * net->machines + to];
}

/* The address on the last datagram that one machine received from the other. */
static inline ls_address *ls_simnet_last_sender(const ls_simnet *net, int32_t from, int32_t to) {
    return &net->last_senders[from * net->machines + to];
}

/* Counts the same overhead as ENet. Its addresses are written as a machine's number. */
ls_transport ls_simnet_transport(ls_simnet *net, int32_t machine);

#endif
