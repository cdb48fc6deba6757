/* A relay: a switchboard on a UDP socket. */
#ifndef LS_RELAY_SERVER_H
#define LS_RELAY_SERVER_H

#include "relay/switchboard.h"
#include "transport/udp.h"

/* Stays where it is while it is open. */
typedef struct ls_relay_server {
    ls_udp udp;
    ls_switchboard *board;
} ls_relay_server;

/* `bind` may be NULL for every address, and `port` 0 for any. */
ls_result ls_relay_server_open(ls_relay_server *server, const char *bind, uint16_t port,
                               const ls_relay_limits *limits, ls_error *error);
void ls_relay_server_close(ls_relay_server *server);
/* Waits up to `timeout` for a datagram, then serves those that have come. */
void ls_relay_server_serve(ls_relay_server *server, ls_time timeout);

#endif
