/* IPv4 addresses as an ls_address: four bytes of host, then the port, both in network order. */
#ifndef LS_TRANSPORT_IP_ADDRESS_H
#define LS_TRANSPORT_IP_ADDRESS_H

#include <lockstep/transport.h>

#include <enet/enet.h>

ls_address ls_ip_pack(ENetAddress address);
/* False if it is not of this kind. */
bool ls_ip_unpack(const ls_address *packed, ENetAddress *address);

bool ls_ip_is_loopback(ENetAddress address);
/* False for anything that names no machine or several. */
bool ls_ip_is_unicast(ENetAddress address);

/* Reads "HOST" or "HOST:PORT" as people type it; looking up a name blocks. */
ls_result ls_ip_parse(const char *text, uint16_t default_port, ENetAddress *address,
                      ls_error *error);
void ls_ip_format(ENetAddress address, char *text, size_t capacity);

#endif
