/* For the interface flags, which POSIX lacks. */
#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier)
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "lan/interfaces.h"

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#endif

#include <string.h>

static uint32_t host_of(const void *socket_address) {
    struct sockaddr_in address;
    memcpy(&address, socket_address, sizeof address);
    return address.sin_addr.s_addr;
}

static void add(ls_interfaces *interfaces, const void *address, const void *mask) {
    if (interfaces->count < LS_MOST_INTERFACES) {
        interfaces->each[interfaces->count++] = (ls_interface){host_of(address), host_of(mask)};
    }
}

#ifdef _WIN32
void ls_interfaces_list(ls_interfaces *interfaces) {
    INTERFACE_INFO all[LS_MOST_INTERFACES];
    DWORD size = 0;
    SOCKET probe = socket(AF_INET, SOCK_DGRAM, 0);
    if (WSAIoctl(probe, SIO_GET_INTERFACE_LIST, NULL, 0, all, sizeof all, &size, NULL, NULL) != 0) {
        size = 0;
    }
    closesocket(probe);
    interfaces->count = 0;
    for (const INTERFACE_INFO *each = all; each < all + size / sizeof *all; each++) {
        if ((each->iiFlags & IFF_UP) != 0) {
            add(interfaces, &each->iiAddress, &each->iiNetmask);
        }
    }
}
#else
void ls_interfaces_list(ls_interfaces *interfaces) {
    struct ifaddrs *all = NULL;
    interfaces->count = 0;
    if (getifaddrs(&all) != 0) {
        return;
    }
    for (const struct ifaddrs *each = all; each != NULL; each = each->ifa_next) {
        if ((each->ifa_flags & IFF_UP) != 0 && each->ifa_addr != NULL &&
            each->ifa_addr->sa_family == AF_INET && each->ifa_netmask != NULL) {
            add(interfaces, each->ifa_addr, each->ifa_netmask);
        }
    }
    freeifaddrs(all);
}
#endif
