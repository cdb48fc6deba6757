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
} ls_sim_socket;

struct ls_simnet {
    ls_time now;
    int32_t machines;
    ls_conditions *conditions; /* see ls_simnet_link */
    ls_wire *wires;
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

/* Counts the same overhead as ENet. Its addresses are written as a machine's number. */
ls_transport ls_simnet_transport(ls_simnet *net, int32_t machine);

#endif
