#include "relay/paths.h"

/* A direct way that is this stale is doubled through the relay: well before anyone counts as away.
 */
#define FRESH (250 * LS_MILLISECOND)
#define DIRECT_LIFE (3 * LS_SECOND)
#define EAGER_INTERVAL (200 * LS_MILLISECOND)
#define PATIENT_INTERVAL (3 * LS_SECOND)

enum {
    EAGER_ATTEMPTS = 15,
    /* The first byte of a member's ENet packet. No packet of the protocol's own is mistaken for
     * one, since those come only from other addresses. */
    MARK_HEARD = 1
};

void ls_paths_post(const ls_paths *paths, ENetAddress to, const ls_relay_message *message) {
    uint8_t storage[LS_RELAY_LARGEST_MESSAGE];
    ls_buffer datagram = ls_buffer_over(storage, sizeof storage);
    ls_relay_write(&datagram, message);
    if (!datagram.failed) {
        ls_enet_send_bare(paths->enet, to, ls_buffer_bytes(&datagram));
    }
}

/* The index of the member, or else of the least recently used place. */
static size_t place_of(const ls_paths *paths, uint64_t member) {
    size_t stalest = 0;
    for (size_t i = 0; i < LS_MOST_FELLOWS; i++) {
        if (paths->fellows[i].id == member || paths->fellows[i].id == 0) {
            return i;
        }
        stalest = paths->fellows[i].used_at < paths->fellows[stalest].used_at ? i : stalest;
    }
    return stalest;
}

static ls_fellow *fellow_for(ls_paths *paths, uint64_t member) {
    ls_fellow *fellow = &paths->fellows[place_of(paths, member)];
    if (fellow->id != member) {
        *fellow = (ls_fellow){.id = member,
                              .used_at = LS_LONG_AGO,
                              .punched_through_at = LS_LONG_AGO,
                              .heard_at = LS_LONG_AGO,
                              .mutual_at = LS_LONG_AGO,
                              .sought_at = LS_LONG_AGO};
    }
    return fellow;
}

static bool is_mutual(const ls_paths *paths, const ls_fellow *fellow) {
    return paths->now - fellow->mutual_at < FRESH;
}

static void punch(const ls_paths *paths, const ls_fellow *fellow) {
    ls_relay_message message = {
        .kind = LS_RELAY_PUNCH, .member = paths->id, .token = fellow->token};
    const ENetAddress candidates[] = {fellow->inner, fellow->outer, fellow->direct};
    for (size_t i = 0; i < 3 && fellow->is_introduced; i++) {
        if ((i < 1 || !ls_ip_equal(candidates[i], candidates[0])) &&
            (i < 2 || !ls_ip_equal(candidates[i], candidates[1]))) {
            ls_paths_post(paths, candidates[i], &message);
        }
    }
}

/* The relay tells both ends at once, so that each NAT has opened when the other's punch comes. */
static void seek(ls_paths *paths, ls_fellow *fellow) {
    bool eager = fellow->attempts < EAGER_ATTEMPTS;
    if (paths->now - fellow->sought_at < (eager ? EAGER_INTERVAL : PATIENT_INTERVAL)) {
        return;
    }
    fellow->sought_at = paths->now;
    fellow->attempts += eager;
    if (paths->pass != 0) {
        ls_paths_post(
            paths, paths->relay,
            &(ls_relay_message){.kind = LS_RELAY_SEEK, .pass = paths->pass, .member = fellow->id});
    }
    punch(paths, fellow);
}

static void send_directly(const ls_paths *paths, const ls_fellow *fellow, ls_bytes datagram) {
    uint8_t storage[1 + LS_RELAY_LARGEST_PAYLOAD];
    ls_buffer packet = ls_buffer_over(storage, sizeof storage);
    ls_write_u8(&packet, paths->now - fellow->heard_at < FRESH ? MARK_HEARD : 0);
    ls_write_bytes(&packet, datagram.data, datagram.size);
    ls_enet_send(paths->enet, fellow->direct, ls_buffer_bytes(&packet));
}

/* The datagrams themselves test the direct way. The protocol drops what arrives twice. */
void ls_paths_send(ls_paths *paths, uint64_t member, ls_bytes datagram) {
    ls_fellow *fellow = fellow_for(paths, member);
    fellow->used_at = paths->now;
    if (paths->now - ls_most(fellow->heard_at, fellow->punched_through_at) < DIRECT_LIFE) {
        send_directly(paths, fellow, datagram);
    }
    if (is_mutual(paths, fellow)) {
        fellow->attempts = 0;
        return;
    }
    if (paths->pass != 0) {
        ls_relay_message message = {
            .kind = LS_RELAY_SEND, .pass = paths->pass, .member = member, .payload = datagram};
        ls_paths_post(paths, paths->relay, &message);
    }
    seek(paths, fellow);
}

const ENetAddress *ls_paths_direct(const ls_paths *paths, uint64_t member) {
    const ls_fellow *fellow = &paths->fellows[place_of(paths, member)];
    bool direct = fellow->id == member && paths->now - fellow->mutual_at < 2 * FRESH;
    return direct ? &fellow->direct : NULL;
}

void ls_paths_take_introduction(ls_paths *paths, const ls_relay_message *message) {
    ls_fellow *fellow = fellow_for(paths, message->member);
    fellow->is_introduced = true;
    fellow->token = message->token;
    fellow->outer = message->outer;
    fellow->inner = message->inner;
    punch(paths, fellow);
}

static ENetAddress *origin_of(ls_fellow *fellow, ENetAddress address) {
    for (size_t i = 0; i < LS_FELLOW_ORIGINS; i++) {
        if (ls_ip_equal(fellow->origins[i], address)) {
            return &fellow->origins[i];
        }
    }
    return NULL;
}

static void claim_origin(ls_paths *paths, ls_fellow *fellow, ENetAddress address) {
    for (ls_fellow *each = paths->fellows; each < paths->fellows + LS_MOST_FELLOWS; each++) {
        ENetAddress *stale = origin_of(each, address);
        if (stale != NULL) {
            *stale = (ENetAddress){0};
        }
    }
    fellow->origins[fellow->origins_seen++ % LS_FELLOW_ORIGINS] = address;
}

bool ls_paths_take_punch(ls_paths *paths, ENetAddress from, const ls_relay_message *message) {
    ls_fellow *fellow = &paths->fellows[place_of(paths, message->member)];
    if (fellow->id != message->member || !fellow->is_introduced ||
        fellow->token != message->token) {
        return false;
    }
    if (origin_of(fellow, from) == NULL) {
        claim_origin(paths, fellow, from);
    }
    if (!is_mutual(paths, fellow)) {
        fellow->direct = from;
    }
    fellow->punched_through_at = paths->now;
    if (message->kind == LS_RELAY_PUNCH) {
        ls_relay_message answer = {
            .kind = LS_RELAY_PUNCH_BACK, .member = paths->id, .token = fellow->token};
        ls_paths_post(paths, from, &answer);
    }
    return true;
}

uint64_t ls_paths_take_direct(ls_paths *paths, ENetAddress from, uint8_t marks) {
    for (ls_fellow *each = paths->fellows; each < paths->fellows + LS_MOST_FELLOWS; each++) {
        bool recent = paths->now - ls_most(each->heard_at, each->punched_through_at) < DIRECT_LIFE;
        if (each->id == 0 || !recent || origin_of(each, from) == NULL) {
            continue;
        }
        each->heard_at = paths->now;
        each->mutual_at = marks == MARK_HEARD ? paths->now : each->mutual_at;
        /* Where two ways work, one end follows the other. */
        each->direct = each->id < paths->id ? from : each->direct;
        return each->id;
    }
    return 0;
}
