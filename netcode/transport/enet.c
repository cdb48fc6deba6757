#include "transport/enet.h"

#include "base/error.h"
#include "base/memory.h"
#include "transport/conditioner.h"
#include "transport/system_clock.h"
#include "transport/udp.h"

#include <errno.h>

#define REDIAL_AFTER (750 * LS_MILLISECOND)
#define LONGEST_CONNECT (3 * LS_SECOND)
#define LONGEST_SILENCE (15 * LS_SECOND)
#define SWEEP_INTERVAL (100 * LS_MILLISECOND)

enum {
    CONNECTIONS = 256,
    RESERVED_CONNECTIONS = 32, /* kept free by dropping callers that send no data */
    LARGEST_PACKET = 4096,
    LARGEST_WAITING = 512 * 1024,
    CONNECT_RETRY_MS = 100,
    /* ENet drops live peers under loss, and its pings would only cost traffic. */
    NEVER_MS = 3600 * 1000,
    MOST_ROUNDS = 512,
    DROP_CAUSES = LS_DROP_FORBIDDEN + 1
};

/* Our record of one of ENet's peers. Two may have the same address, if both ends dialled at once or
 * the other restarted. The one heard from last is used. */
typedef struct connection {
    uint64_t key; /* 0: unused */
    ls_time began_at;
    ls_time heard_at;
    bool is_up;
    bool has_sent_data;
    ENetPacket *held; /* the newest datagram, while connecting */
} connection;

struct ls_enet {
    const ls_allocator *allocator;
    ENetHost *host;
    connection connections[CONNECTIONS];
    ls_time swept_at;
    bool accepts_bare;
    ls_conditioner conditioner;
    int64_t drops[DROP_CAUSES];
};

static connection *connection_of(ls_enet *enet, const ENetPeer *peer) {
    return &enet->connections[peer - enet->host->peers];
}

static void forget(connection *each) {
    if (each->held != NULL) {
        enet_packet_destroy(each->held);
    }
    *each = (connection){0};
}

static void disconnect(ls_enet *enet, size_t index) {
    enet_peer_reset(&enet->host->peers[index]);
    forget(&enet->connections[index]);
}

static void sweep(ls_enet *enet, ls_time now) {
    size_t used = 0;
    for (size_t i = 0; i < CONNECTIONS; i++) {
        used += enet->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED;
    }
    bool crowded = used > CONNECTIONS - RESERVED_CONNECTIONS;
    for (size_t i = 0; i < CONNECTIONS; i++) {
        const ENetPeer *peer = &enet->host->peers[i];
        connection *each = &enet->connections[i];
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            forget(each);
        } else if (each->key != ls_ip_key(peer->address)) {
            forget(each);
            *each = (connection){.key = ls_ip_key(peer->address), .began_at = now, .heard_at = now};
        } else if (now - each->heard_at > (each->is_up ? LONGEST_SILENCE : LONGEST_CONNECT) ||
                   (crowded && (!each->has_sent_data || now - each->heard_at > REDIAL_AFTER))) {
            disconnect(enet, i);
        }
    }
    enet->swept_at = now;
}

/* Flushes at once, so that ENet never packs two datagrams together and loses both. */
static void transmit(ls_enet *enet, ENetPeer *peer, ENetPacket *packet) {
    if (enet_peer_send(peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
    }
    enet_host_flush(enet->host);
}

static connection *dial(ls_enet *enet, ENetAddress address, ls_time now) {
    ENetPeer *peer = enet_host_connect(enet->host, &address, 1, 0);
    if (peer == NULL) {
        return NULL;
    }
    peer->roundTripTime = CONNECT_RETRY_MS;
    connection *made = connection_of(enet, peer);
    forget(made);
    *made = (connection){.key = ls_ip_key(address), .began_at = now, .heard_at = now};
    enet_host_flush(enet->host);
    return made;
}

/* Addresses come from other peers, so check them. A socket on loopback dials only loopback. */
static bool may_dial(const ls_enet *enet, ENetAddress address) {
    return ls_ip_is_unicast(address) &&
           (!ls_ip_is_loopback(enet->host->address) || ls_ip_is_loopback(address));
}

void ls_enet_send_bare(ls_enet *enet, ENetAddress to, ls_bytes datagram) {
    if (may_dial(enet, to)) {
        ls_udp_send(&(ls_udp){.socket = enet->host->socket}, to, datagram);
    }
}

void ls_enet_send(ls_enet *enet, ENetAddress to, ls_bytes datagram) {
    if (!may_dial(enet, to)) {
        return;
    }
    ls_time now = ls_system_time();
    connection *best = NULL;
    connection *dialling = NULL;
    for (connection *each = enet->connections; each < enet->connections + CONNECTIONS; each++) {
        if (each->key != ls_ip_key(to)) {
            continue;
        }
        if (each->is_up && (best == NULL || each->heard_at > best->heard_at)) {
            best = each;
        } else if (!each->is_up && now - each->began_at < REDIAL_AFTER) {
            dialling = each;
        }
    }
    if (dialling == NULL && (best == NULL || now - best->heard_at > REDIAL_AFTER)) {
        dialling = dial(enet, to, now);
    }
    ENetPacket *packet =
        best == NULL && dialling == NULL
            ? NULL
            : enet_packet_create(datagram.data, datagram.size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != NULL && best != NULL) {
        transmit(enet, &enet->host->peers[best - enet->connections], packet);
    } else if (packet != NULL) {
        if (dialling->held != NULL) {
            enet_packet_destroy(dialling->held);
        }
        dialling->held = packet;
    }
}

static void send_datagram(void *context, const ls_address *to, const void *data, size_t size) {
    ENetAddress address;
    if (ls_ip_unpack(to, &address)) {
        ls_enet_send(context, address, (ls_bytes){data, size});
    }
}

static void connected(ls_enet *enet, ENetPeer *peer, ls_time now) {
    connection *made = connection_of(enet, peer);
    if (made->key != ls_ip_key(peer->address)) {
        forget(made);
    }
    ENetPacket *held = made->held;
    *made = (connection){
        .key = ls_ip_key(peer->address), .began_at = now, .heard_at = now, .is_up = true};
    enet_peer_timeout(peer, 0, NEVER_MS, NEVER_MS);
    enet_peer_ping_interval(peer, NEVER_MS);
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 2, 0);
    if (held != NULL) {
        transmit(enet, peer, held);
    }
}

static ls_enet_arrival take_packet(ls_enet *enet, const ENetEvent *event, void *data,
                                   size_t capacity) {
    if (event->peer == NULL) {
        size_t whole = enet->host->receivedDataLength;
        memcpy(data, enet->host->receivedData, whole < capacity ? whole : capacity);
        return (ls_enet_arrival){whole, enet->host->receivedAddress, true};
    }
    connection *each = connection_of(enet, event->peer);
    size_t size = event->packet->dataLength;
    each->heard_at = ls_system_time();
    each->has_sent_data = true;
    if (size > 0) {
        memcpy(data, event->packet->data, size < capacity ? size : capacity);
    }
    enet->drops[LS_DROP_TRUNCATED] += size == 0;
    enet_packet_destroy(event->packet);
    return (ls_enet_arrival){size, event->peer->address, false};
}

ls_enet_arrival ls_enet_receive(ls_enet *enet, void *data, size_t capacity) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        ENetEvent event;
        bool woken = false;
        int served = enet_host_check_events(enet->host, &event);
        if (served <= 0) {
            woken = ls_conditioner_wake(&enet->conditioner, enet->host);
            errno = 0;
            served = enet_host_service(enet->host, &event, 0);
        }
        /* Neither a datagram too large to read nor a failed send is fatal. Only the latter sets
         * errno, beside a read that would block. */
        enet->drops[LS_DROP_OVERSIZED] += served < 0 && errno == 0;
        if (served > 0 && event.type == ENET_EVENT_TYPE_RECEIVE) {
            ls_enet_arrival arrival = take_packet(enet, &event, data, capacity);
            if (arrival.size > 0) {
                return arrival;
            }
        } else if (served > 0 && event.type == ENET_EVENT_TYPE_CONNECT) {
            connected(enet, event.peer, ls_system_time());
        } else if (served > 0) {
            forget(connection_of(enet, event.peer));
        } else if (served == 0 && !woken &&
                   ls_delay_line_next(&enet->conditioner.line) > ls_system_time()) {
            break;
        }
    }
    ls_time now = ls_system_time();
    if (now - enet->swept_at >= SWEEP_INTERVAL) {
        sweep(enet, now);
    }
    return (ls_enet_arrival){0};
}

static size_t receive_datagram(void *context, ls_address *from, void *data, size_t capacity) {
    ls_enet_arrival arrival = ls_enet_receive(context, data, capacity);
    *from = ls_ip_pack(arrival.from);
    return arrival.size;
}

static bool was_seen(const ENetPeer *peer, uint16_t group) {
    uint32_t index = group % ENET_PEER_UNSEQUENCED_WINDOW_SIZE;
    return group - index == peer->incomingUnsequencedGroup &&
           (peer->unsequencedWindow[index / 32] >> (index % 32) & 1) != 0;
}

/* ENet drops bad datagrams silently, so the simple cases are dropped here, where they can be
 * counted. */
static bool should_drop(const ENetHost *host, ls_drop *cause) {
    const uint8_t *data = host->receivedData;
    size_t size = host->receivedDataLength;
    uint16_t header = (uint16_t)(size >= 2 ? data[0] << 8 | data[1] : 0);
    size_t at = (header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? 4 : 2;
    *cause = size > LS_LARGEST_PARCEL ? LS_DROP_OVERSIZED : LS_DROP_TRUNCATED;
    if (size > LS_LARGEST_PARCEL || size < at + sizeof(ENetProtocolCommandHeader)) {
        return true;
    }
    size_t id = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    int command = data[at] & ENET_PROTOCOL_COMMAND_MASK;
    *cause = LS_DROP_STRANGER;
    if (id >= CONNECTIONS) {
        return id != ENET_PROTOCOL_MAXIMUM_PEER_ID || command != ENET_PROTOCOL_COMMAND_CONNECT;
    }
    const ENetPeer *peer = &host->peers[id];
    if (peer->state == ENET_PEER_STATE_DISCONNECTED ||
        ls_ip_key(peer->address) != ls_ip_key(host->receivedAddress)) {
        return true;
    }
    if (command != ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
        return false;
    }
    size_t payload = at + sizeof(ENetProtocolSendUnsequenced);
    if (size < payload || size - payload < (size_t)(data[payload - 2] << 8 | data[payload - 1])) {
        *cause = LS_DROP_TRUNCATED;
        return true;
    }
    *cause = LS_DROP_REPEATED;
    return was_seen(peer, (uint16_t)(data[payload - 4] << 8 | data[payload - 3]));
}

static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event) {
    ls_enet *enet = host->compressor.context;
    if (host->receivedDataLength <= LS_LARGEST_PARCEL &&
        !ls_conditioner_filter(&enet->conditioner, host)) {
        return 1;
    }
    /* An event with no peer hands a bare datagram to whoever is serving the host. */
    if (enet->accepts_bare && host->receivedDataLength > 0 &&
        host->receivedData[0] == LS_BARE_MARK) {
        *event = (ENetEvent){.type = ENET_EVENT_TYPE_RECEIVE};
        return 1;
    }
    ls_drop cause = LS_DROP_MALFORMED;
    bool dropped = should_drop(host, &cause);
    enet->drops[cause] += dropped;
    return dropped;
}

static void wait_for_datagram(void *context, int64_t timeout_us) {
    ls_enet *enet = context;
    ls_time due = ls_delay_line_next(&enet->conditioner.line);
    ls_time wait = due == LS_NEVER ? timeout_us : ls_min(timeout_us, due - ls_system_time());
    ls_udp_wait(enet->host->socket, wait);
}

ls_result ls_enet_resolve(const ls_enet *enet, const char *text, uint16_t default_port,
                          ENetAddress *address, ls_error *error) {
    ls_result result = ls_ip_parse(text, default_port, address, error);
    if (result == LS_OK && !may_dial(enet, *address)) {
        return LS_FAIL(error, LS_ERROR_ADDRESS,
                       ls_ip_is_unicast(*address)
                           ? "\"%s\" cannot be reached from a socket that is bound to loopback."
                           : "\"%s\" is not the address of one machine.",
                       text);
    }
    return result;
}

static ls_result resolve(void *context, const char *text, ls_address *packed, ls_error *error) {
    ENetAddress address = {0};
    ls_result result = ls_enet_resolve(context, text, LS_DEFAULT_PORT, &address, error);
    *packed = ls_ip_pack(address);
    return result;
}

static void describe(void *context, const ls_address *packed, char *text, size_t capacity) {
    (void)context;
    ENetAddress address;
    if (ls_ip_unpack(packed, &address)) {
        ls_ip_format(address, text, capacity);
    }
}

ls_transport ls_enet_transport(ls_enet *enet) {
    return (ls_transport){.context = enet,
                          .send = send_datagram,
                          .receive = receive_datagram,
                          .resolve = resolve,
                          .wait = wait_for_datagram,
                          .describe = describe,
                          .overhead = LS_ENET_OVERHEAD};
}

static void configure(ls_enet *enet) {
    ENetHost *host = enet->host;
    host->maximumPacketSize = LARGEST_PACKET;
    host->maximumWaitingData = LARGEST_WAITING;
    /* An ENetHost has no user pointer. The compressor's serves, since one without functions is
     * never called. */
    host->compressor.context = enet;
    host->intercept = intercept;
    enet->conditioner.line.allocator = enet->allocator;
    ls_rng_seed(&enet->conditioner.rng, (uint64_t)ls_system_time() << 16 ^ host->address.port);
}

ls_result ls_enet_open(const char *bind, uint16_t port, const ls_allocator *allocator,
                       ls_enet **opened, ls_error *error) {
    if (enet_initialize() != 0) {
        return LS_FAIL(error, LS_ERROR_NETWORK, "ENet could not be started.");
    }
    ls_enet *enet = ls_allocate(allocator, sizeof *enet);
    if (enet == NULL) {
        enet_deinitialize();
        return LS_FAIL_MEMORY(error);
    }
    enet->allocator = allocator;
    enet->host = enet_host_create(NULL, CONNECTIONS, 1, 0, 0);
    ls_result result =
        enet->host == NULL
            ? LS_FAIL(error, LS_ERROR_NETWORK, "A UDP socket cannot be opened: %s.",
                      strerror(errno))
            : ls_udp_bind(enet->host->socket, bind, port, LS_UDP_BUSY, &enet->host->address, error);
    if (result != LS_OK) {
        ls_enet_close(enet);
        return result;
    }
    configure(enet);
    *opened = enet;
    return LS_OK;
}

void ls_enet_close(ls_enet *enet) {
    if (enet == NULL) {
        return;
    }
    for (size_t i = 0; i < CONNECTIONS; i++) {
        forget(&enet->connections[i]);
    }
    enet_host_destroy(enet->host);
    ls_delay_line_free(&enet->conditioner.line);
    ls_release(enet->allocator, enet, sizeof *enet);
    enet_deinitialize();
}

uint16_t ls_enet_port(const ls_enet *enet) {
    return enet->host->address.port;
}

ENetAddress ls_enet_address(const ls_enet *enet) {
    return enet->host->address;
}

void ls_enet_accept_bare(ls_enet *enet) {
    enet->accepts_bare = true;
}

int64_t ls_enet_bytes_sent(const ls_enet *enet) {
    return enet->host->totalSentData + (int64_t)LS_UDP_OVERHEAD * enet->host->totalSentPackets;
}

int64_t ls_enet_drops(const ls_enet *enet, ls_drop cause) {
    return enet->drops[cause];
}

void ls_enet_set_conditions(ls_enet *enet, const ls_conditions *conditions) {
    enet->conditioner.conditions = *conditions;
    enet->conditioner.active = true;
}

void ls_enet_set_lookup(ls_enet *enet, ls_conditions_lookup *lookup, void *context) {
    enet->conditioner.lookup = lookup;
    enet->conditioner.lookup_context = context;
    enet->conditioner.active = true;
}

void ls_enet_take_arrivals(ls_enet *enet) {
    ls_conditioner_drain(&enet->conditioner, enet->host);
}
