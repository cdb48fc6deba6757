#include "transport/conditioner.h"

#include "transport/system_clock.h"

static ENetAddress own_address(const ENetHost *host) {
    ENetAddress address = host->address;
    if (address.host == ENET_HOST_ANY) {
        enet_address_set_host_ip(&address, "127.0.0.1");
    }
    return address;
}

static ls_wire *wire_from(ls_conditioner *conditioner, ENetAddress sender) {
    for (uint32_t i = 0; i < conditioner->wires_made && i < LS_CONDITIONED_WIRES; i++) {
        if (ls_ip_equal(conditioner->senders[i], sender)) {
            return &conditioner->wires[i];
        }
    }
    uint32_t oldest = conditioner->wires_made++ % LS_CONDITIONED_WIRES;
    conditioner->senders[oldest] = sender;
    conditioner->wires[oldest] = (ls_wire){0};
    return &conditioner->wires[oldest];
}

static void hold(ls_conditioner *conditioner, ENetAddress sender, ls_bytes bytes) {
    ls_address from = ls_ip_pack(sender);
    ls_posting posting = {
        .conditions = conditioner->lookup != NULL
                          ? conditioner->lookup(conditioner->lookup_context, &from)
                          : &conditioner->conditions,
        .wire = wire_from(conditioner, sender),
        .rng = &conditioner->rng,
        .now = ls_system_time(),
        .from = &from,
        .to = &from,
        .bytes = bytes,
        .overhead = LS_UDP_OVERHEAD,
    };
    ls_delay_line_post(&conditioner->line, &posting);
}

bool ls_conditioner_filter(ls_conditioner *conditioner, ENetHost *host) {
    if (!conditioner->active) {
        return true;
    }
    if (!ls_ip_equal(host->receivedAddress, own_address(host))) {
        hold(conditioner, host->receivedAddress,
             (ls_bytes){host->receivedData, host->receivedDataLength});
        return false;
    }
    const ls_parcel *parcel = ls_delay_line_take(&conditioner->line, ls_system_time());
    if (parcel == NULL) {
        return false;
    }
    memcpy(host->receivedData, parcel->data, parcel->size);
    host->receivedDataLength = parcel->size;
    return ls_ip_unpack(&parcel->from, &host->receivedAddress);
}

bool ls_conditioner_wake(ls_conditioner *conditioner, ENetHost *host) {
    if (!conditioner->active || ls_delay_line_next(&conditioner->line) > ls_system_time()) {
        return false;
    }
    uint8_t byte = 0;
    ENetBuffer buffer = {.data = &byte, .dataLength = sizeof byte};
    ENetAddress self = own_address(host);
    return enet_socket_send(host->socket, &self, &buffer, 1) > 0;
}

void ls_conditioner_drain(ls_conditioner *conditioner, ENetHost *host) {
    uint8_t data[LS_LARGEST_PARCEL];
    ENetBuffer buffer = {.data = data, .dataLength = sizeof data};
    ENetAddress sender;
    for (int size = 0; conditioner->active &&
                       (size = enet_socket_receive(host->socket, &sender, &buffer, 1)) > 0;) {
        if (!ls_ip_equal(sender, own_address(host))) {
            hold(conditioner, sender, (ls_bytes){data, (size_t)size});
        }
    }
}
