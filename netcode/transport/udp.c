#include "transport/udp.h"

#include "base/error.h"

#include <errno.h>

enum {
    LARGE_BUFFER = 2 * 1024 * 1024
};

static bool is_port_in_use(void) {
#ifdef _WIN32
    return WSAGetLastError() == WSAEADDRINUSE;
#else
    return errno == EADDRINUSE;
#endif
}

ls_result ls_udp_bind(ENetSocket socket, const char *bind, uint16_t port, unsigned options,
                      ENetAddress *bound, ls_error *error) {
    ENetAddress address = {.host = ENET_HOST_ANY, .port = port};
    ls_result result = bind != NULL ? ls_ip_parse(bind, port, &address, error) : LS_OK;
    if (result != LS_OK) {
        return result;
    }
    enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(socket, ENET_SOCKOPT_BROADCAST, (options & LS_UDP_BROADCASTS) != 0);
    enet_socket_set_option(socket, ENET_SOCKOPT_REUSEADDR, (options & LS_UDP_SHARED) != 0);
    if ((options & LS_UDP_BUSY) != 0) {
        enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, LARGE_BUFFER);
        enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, LARGE_BUFFER);
    }
    char text[32];
    ls_ip_format(address, text, sizeof text);
    if (enet_socket_bind(socket, &address) != 0) {
        if (is_port_in_use()) {
            return LS_FAIL(error, LS_ERROR_PORT_IN_USE,
                           "UDP port %d is already in use on this machine%s.", address.port,
                           (options & LS_UDP_SHARED) != 0 ? ", by a program that does not share it"
                                                          : "; choose another");
        }
        return LS_FAIL(error, LS_ERROR_NETWORK, "A socket cannot be bound to %s: %s.", text,
                       strerror(errno));
    }
    if (enet_socket_get_address(socket, bound) != 0) {
        *bound = address;
    }
    return LS_OK;
}

ls_result ls_udp_open(ls_udp *udp, const char *bind, uint16_t port, unsigned options,
                      ls_error *error) {
    if (enet_initialize() != 0) {
        return LS_FAIL(error, LS_ERROR_NETWORK, "ENet could not be started.");
    }
    *udp = (ls_udp){.is_open = true, .socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)};
    ls_result result = udp->socket == ENET_SOCKET_NULL
                           ? LS_FAIL(error, LS_ERROR_NETWORK, "A UDP socket cannot be opened: %s.",
                                     strerror(errno))
                           : ls_udp_bind(udp->socket, bind, port, options, &udp->address, error);
    if (result != LS_OK) {
        ls_udp_close(udp);
    }
    return result;
}

void ls_udp_close(ls_udp *udp) {
    if (udp->is_open) {
        enet_socket_destroy(udp->socket);
        enet_deinitialize();
    }
    *udp = (ls_udp){0};
}

bool ls_udp_send(const ls_udp *udp, ENetAddress to, ls_bytes datagram) {
    ENetBuffer buffer = {.data = (void *)datagram.data, .dataLength = datagram.size};
    return enet_socket_send(udp->socket, &to, &buffer, 1) > 0;
}

bool ls_udp_receive(const ls_udp *udp, ENetAddress *from, void *data, size_t capacity,
                    size_t *size) {
    ENetBuffer buffer = {.data = data, .dataLength = capacity};
    *from = (ENetAddress){0};
    errno = 0;
    int received = enet_socket_receive(udp->socket, from, &buffer, 1);
    *size = received > 0 ? (size_t)received : 0;
    /* ENet gives 0 for an empty datagram too, but then names its sender. */
    return received > 0 || from->port != 0 || (received < 0 && errno == 0);
}

void ls_udp_wait(ENetSocket socket, ls_time timeout) {
    if (timeout > 0) {
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
        enet_socket_wait(socket, &condition,
                         (enet_uint32)((ls_min(timeout, LS_SECOND) + 999) / LS_MILLISECOND));
    }
}

uint32_t ls_udp_source_for(ENetAddress to) {
    ENetAddress source = {0};
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket != ENET_SOCKET_NULL) {
        if (enet_socket_connect(socket, &to) != 0 ||
            enet_socket_get_address(socket, &source) != 0) {
            source.host = 0;
        }
        enet_socket_destroy(socket);
    }
    return source.host;
}
