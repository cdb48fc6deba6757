/* The IPv4 networks that this machine is directly on. */
#ifndef LS_LAN_INTERFACES_H
#define LS_LAN_INTERFACES_H

#include <stddef.h>
#include <stdint.h>

enum {
    LS_MOST_INTERFACES = 64
};

/* In network order. */
typedef struct ls_interface {
    uint32_t host;
    uint32_t mask;
} ls_interface;

typedef struct ls_interfaces {
    size_t count;
    ls_interface each[LS_MOST_INTERFACES];
} ls_interfaces;

/* Those that are up, loopback included. */
void ls_interfaces_list(ls_interfaces *interfaces);

#endif
