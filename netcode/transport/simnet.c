#include "transport/simnet.h"

#include "base/error.h"
#include "base/memory.h"
#include "secure/handshake.h"

#include <stdlib.h>

enum {
    ADDRESS_SIZE = 2
};

bool ls_simnet_init(ls_simnet *net, int32_t machines, uint64_t seed) {
    size_t count = (size_t)machines;
    *net = (ls_simnet){
        .machines = machines,
        .conditions = ls_allocate_array(NULL, count * count, sizeof(ls_conditions)),
        .wires = ls_allocate_array(NULL, count * count, sizeof(ls_wire)),
        .last_senders = ls_allocate_array(NULL, count * count, sizeof(ls_address)),
        .sockets = ls_allocate_array(NULL, count, sizeof(ls_sim_socket)),
    };
    ls_rng_seed(&net->rng, seed);
    for (int32_t machine = 0; machine < machines && net->sockets != NULL; machine++) {
        net->sockets[machine] = (ls_sim_socket){.net = net, .machine = machine};
    }
    return net->conditions != NULL && net->wires != NULL && net->last_senders != NULL &&
           net->sockets != NULL;
}

void ls_simnet_free(ls_simnet *net) {
    size_t count = (size_t)net->machines;
    for (size_t machine = 0; machine < count && net->sockets != NULL; machine++) {
        ls_delay_line_free(&net->sockets[machine].line);
    }
    ls_release(NULL, net->conditions, count * count * sizeof(ls_conditions));
    ls_release(NULL, net->wires, count * count * sizeof(ls_wire));
    ls_release(NULL, net->last_senders, count * count * sizeof(ls_address));
    ls_release(NULL, net->sockets, count * sizeof(ls_sim_socket));
}

static ls_address address_of(const ls_sim_socket *socket) {
    return (ls_address){ADDRESS_SIZE, {(uint8_t)socket->machine, socket->port}};
}

static bool fits(const ls_sim_socket *socket, size_t packet_size) {
    return socket->mtu == 0 || packet_size <= socket->mtu;
}

static void send_datagram(void *context, const ls_address *to, const void *data, size_t size) {
    ls_sim_socket *socket = context;
    ls_simnet *net = socket->net;
    int32_t machine = to->bytes[0];
    if (to->size != ADDRESS_SIZE || machine >= net->machines) {
        return;
    }
    ls_address from = address_of(socket);
    size_t packet_size = size + LS_ENET_OVERHEAD;
    ls_posting posting = {
        .conditions = ls_simnet_link(net, socket->machine, machine),
        .wire = ls_simnet_wire(net, socket->machine, machine),
        .rng = &net->rng,
        .now = ls_bottleneck_pass(&socket->uplink, net->now + socket->busy, packet_size),
        .from = &from,
        .to = to,
        .bytes = {data, size},
        .overhead = LS_ENET_OVERHEAD,
    };
    if (net->tap != NULL) {
        net->tap(net->tap_context, socket->machine, machine, posting.bytes);
    }
    if (posting.now == LS_NEVER || !fits(socket, packet_size) ||
        !fits(&net->sockets[machine], packet_size)) {
        posting.wire->dropped_at = net->now;
        return;
    }
    ls_delay_line_post(&net->sockets[machine].line, &posting);
}

static size_t receive_datagram(void *context, ls_address *from, void *data, size_t capacity) {
    ls_sim_socket *socket = context;
    for (const ls_parcel *parcel;
         (parcel = ls_delay_line_take(&socket->line, socket->net->now)) != NULL;) {
        if (parcel->to.bytes[1] == socket->port && parcel->size > 0) {
            *from = parcel->from;
            /* Only a handshake proves where a peer is: anyone can send a HELLO from any address,
             * and a session's datagram from an unknown one cannot be opened. */
            if (parcel->data[0] >= LS_REPLY) {
                *ls_simnet_last_sender(socket->net, from->bytes[0], socket->machine) = *from;
            }
            memcpy(data, parcel->data, parcel->size < capacity ? parcel->size : capacity);
            return parcel->size;
        }
    }
    return 0;
}

static ls_result resolve(void *context, const char *text, ls_address *address, ls_error *error) {
    const ls_simnet *net = ((const ls_sim_socket *)context)->net;
    char *end = NULL;
    long machine = strtol(text, &end, 10);
    if (end == text || *end != '\0' || machine < 0 || machine >= net->machines) {
        return LS_FAIL(error, LS_ERROR_ADDRESS, "There is no machine \"%s\".", text);
    }
    *address = address_of(&net->sockets[machine]);
    return LS_OK;
}

static void describe(void *context, const ls_address *address, char *text, size_t capacity) {
    (void)context;
    ls_text_format(text, capacity, "machine %d", address->bytes[0]);
}

static int64_t now_us(void *context) {
    return ((const ls_sim_socket *)context)->net->now;
}

ls_transport ls_simnet_transport(ls_simnet *net, int32_t machine) {
    return (ls_transport){.context = &net->sockets[machine],
                          .send = send_datagram,
                          .receive = receive_datagram,
                          .resolve = resolve,
                          .describe = describe,
                          .now_us = now_us,
                          .overhead = LS_ENET_OVERHEAD};
}
