#include "transport/ip_address.h"

#include "base/error.h"

#include <string.h>

enum {
    PACKED_SIZE = 6,
    LONGEST_HOST = 253
};

static const char SPACES[] = " \t\r\n";

ls_address ls_ip_pack(ENetAddress address) {
    ls_address packed = {.size = PACKED_SIZE};
    memcpy(packed.bytes, &address.host, sizeof address.host);
    packed.bytes[4] = (uint8_t)(address.port >> 8);
    packed.bytes[5] = (uint8_t)address.port;
    return packed;
}

bool ls_ip_unpack(const ls_address *packed, ENetAddress *address) {
    memcpy(&address->host, packed->bytes, sizeof address->host);
    address->port = (uint16_t)(packed->bytes[4] << 8 | packed->bytes[5]);
    return packed->size == PACKED_SIZE;
}

static uint8_t first_byte(ENetAddress address) {
    return ls_ip_pack(address).bytes[0];
}

bool ls_ip_is_loopback(ENetAddress address) {
    return first_byte(address) == 127;
}

bool ls_ip_is_unicast(ENetAddress address) {
    return first_byte(address) != 0 && first_byte(address) < 224 && address.port != 0;
}

bool ls_trim(const char *from, const char *to, char *into, size_t capacity) {
    while (from < to && strchr(SPACES, *from) != NULL) {
        from++;
    }
    while (to > from && strchr(SPACES, to[-1]) != NULL) {
        to--;
    }
    size_t size = (size_t)(to - from);
    if (size >= capacity) {
        return false;
    }
    memcpy(into, from, size);
    into[size] = '\0';
    return true;
}

static bool parse_port(const char *text, uint16_t *port) {
    char digits[6];
    uint32_t value = 0;
    if (!ls_trim(text, text + strlen(text), digits, sizeof digits) ||
        strspn(digits, "0123456789") != strlen(digits)) {
        return false;
    }
    for (const char *digit = digits; *digit != '\0'; digit++) {
        value = value * 10 + (uint32_t)(*digit - '0');
    }
    *port = (uint16_t)value;
    return value >= 1 && value <= UINT16_MAX;
}

ls_result ls_ip_parse(const char *text, uint16_t default_port, ENetAddress *address,
                      ls_error *error) {
    const char *colon = strchr(text, ':');
    if (strchr(text, '[') != NULL || colon != strrchr(text, ':')) {
        return LS_FAIL(error, LS_ERROR_ADDRESS,
                       "\"%s\" is not an IPv4 address or a name. ENet is IPv4 only, so an IPv6 "
                       "address cannot be used.",
                       text);
    }
    address->port = default_port;
    if (colon != NULL && !parse_port(colon + 1, &address->port)) {
        return LS_FAIL(error, LS_ERROR_ADDRESS, "The port in \"%s\" must be from 1 to 65535.",
                       text);
    }
    char host[LONGEST_HOST + 1];
    if (!ls_trim(text, colon != NULL ? colon : text + strlen(text), host, sizeof host) ||
        host[0] == '\0') {
        return LS_FAIL(error, LS_ERROR_ADDRESS, "\"%s\" names no host.", text);
    }
    /* Resolve localhost here: a minimal system has no hosts file, and a name server could give any
     * answer. */
    if (strcmp(host, "localhost") == 0) {
        ls_text_format(host, sizeof host, "127.0.0.1");
    }
    /* A mistyped number is not worth asking a name server about. */
    bool numeric = strspn(host, "0123456789.") == strlen(host);
    if (numeric ? enet_address_set_host_ip(address, host) != 0
                : enet_address_set_host(address, host) != 0) {
        return LS_FAIL(
            error, LS_ERROR_ADDRESS,
            numeric ? "\"%s\" is not an IPv4 address." : "No host named \"%s\" is known.", host);
    }
    return LS_OK;
}

void ls_ip_format(ENetAddress address, char *text, size_t capacity) {
    ls_address packed = ls_ip_pack(address);
    ls_text_format(text, capacity, "%d.%d.%d.%d:%d", packed.bytes[0], packed.bytes[1],
                   packed.bytes[2], packed.bytes[3], address.port);
}
