#include "fuzz/mock_network.h"

#include "lan/interfaces.h"
#include "transport/system_clock.h"
#include "transport/udp.h"

mock_network mock;

ENetAddress mock_address(unsigned number) {
    static const uint32_t HOSTS[] = {0xC0000202, 0x7F000001, 0xCB007101, 0xE0000001};
    return (ENetAddress){ENET_HOST_TO_NET_32(HOSTS[number / 2 % 4]), (uint16_t)(1000 + number % 2)};
}

ls_time ls_system_time(void) {
    return mock.now;
}

void ls_interfaces_list(ls_interfaces *interfaces) {
    interfaces->count = 2;
    interfaces->each[0] = (ls_interface){MOCK_OWN_HOST, ENET_HOST_TO_NET_32(0xFFFFFF00)};
    interfaces->each[1] =
        (ls_interface){ENET_HOST_TO_NET_32(0x7F000001), ENET_HOST_TO_NET_32(0xFF000000)};
}

/* Takes the place of ENet's own, which would ask a name server. */
int enet_address_set_host(ENetAddress *address, const char *hostName) {
    (void)hostName;
    address->host = MOCK_NAMED_HOST;
    return 0;
}

ls_enet_arrival ls_enet_receive(ls_enet *enet, void *data, size_t capacity) {
    (void)enet;
    mock_datagram taken = mock.waiting;
    mock.waiting = (mock_datagram){0};
    ls_reader reader = ls_reader_over(taken.bytes);
    ls_read_bytes(&reader, data, taken.bytes.size < capacity ? taken.bytes.size : capacity);
    return (ls_enet_arrival){taken.bytes.size, taken.address, taken.is_bare};
}

void ls_enet_send(ls_enet *enet, ENetAddress to, ls_bytes datagram) {
    (void)enet;
    mock.on_send(mock.context, (mock_datagram){to, datagram, false});
}

void ls_enet_send_bare(ls_enet *enet, ENetAddress to, ls_bytes datagram) {
    (void)enet;
    mock.on_send(mock.context, (mock_datagram){to, datagram, true});
}

ENetAddress ls_enet_address(const ls_enet *enet) {
    (void)enet;
    return (ENetAddress){mock.bound, LS_DEFAULT_PORT};
}

ls_result ls_enet_resolve(const ls_enet *enet, const char *text, uint16_t default_port,
                          ENetAddress *address, ls_error *error) {
    (void)enet;
    return ls_ip_parse(text, default_port, address, error);
}

ls_transport ls_enet_transport(ls_enet *enet) {
    return (ls_transport){.context = enet};
}

void ls_enet_accept_bare(ls_enet *enet) {
    (void)enet;
}

ls_result ls_udp_open(ls_udp *udp, const char *bind, uint16_t port, unsigned options,
                      ls_error *error) {
    (void)bind, (void)options, (void)error;
    *udp = (ls_udp){.is_open = true, .socket = ENET_SOCKET_NULL, .address.port = port};
    return LS_OK;
}

void ls_udp_close(ls_udp *udp) {
    udp->is_open = false;
}

bool ls_udp_send(const ls_udp *udp, ENetAddress to, ls_bytes datagram) {
    ls_enet_send_bare(NULL, to, datagram);
    return udp->is_open;
}

bool ls_udp_receive(const ls_udp *udp, ENetAddress *from, void *data, size_t capacity,
                    size_t *size) {
    (void)udp;
    ls_enet_arrival arrival = ls_enet_receive(NULL, data, capacity);
    *from = arrival.from;
    *size = arrival.size <= capacity ? arrival.size : 0;
    return from->port != 0;
}

void ls_udp_wait(ENetSocket socket, ls_time timeout) {
    (void)socket;
    mock.now += timeout;
}

uint32_t ls_udp_source_for(ENetAddress to) {
    (void)to;
    return MOCK_OWN_HOST;
}
