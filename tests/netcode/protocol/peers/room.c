#include "netcode/protocol/peers/room.h"

static void count(void *context, const ls_address *to, const void *data, size_t size) {
    (void)data, (void)size;
    ((room *)context)->sent_to[to->bytes[0]]++;
}

static bool opened(void *context, ls_link *link) {
    ls_peer *peer = &((room *)context)->peers[link->identity.bytes[0] - 1];
    ls_peer_init(peer, link);
    link->contact = (struct ls_contact *)peer;
    return true;
}

static void closed(void *context, ls_link *link) {
    room *here = context;
    ls_table_remove(&here->table, &here->mesh, link);
}

void room_open(room *here, ls_seats players, ls_seats linked) {
    assert_int_equal(ls_secure_start(NULL), LS_OK);
    *here = (room){.mesh = {.hooks = {.context = here, .opened = opened, .closed = closed},
                            .outlet = {here, count, LS_LARGEST_DATAGRAM, 0},
                            .now = 100 * LS_SECOND,
                            .silence = LS_SECOND},
                   .peers[0].info.id = peer_id(0)};
    make_epoch(&here->epoch, players);
    LS_EACH_SEAT (number, linked) {
        ls_peer_id id = peer_id(number);
        ls_link *link = ls_mesh_open(&here->mesh, &id.identity, id.incarnation);
        link->sessions[0].id = 1;
        link->address = (ls_address){1, {(uint8_t)number}};
        here->links[number] = link;
    }
    room_hear(here, linked);
    room_bind(here);
}

void room_close(room *here) {
    ls_mesh_free(&here->mesh);
}

void room_bind(room *here) {
    ls_table_bind(&here->table, &here->mesh, &here->epoch, &here->peers[0].info);
}

void room_hear(room *here, ls_seats peers) {
    LS_EACH_SEAT (number, peers) {
        here->links[number]->mutual_at = here->links[number]->mutual_directly_at = here->mesh.now;
    }
}

ls_seats room_take_sent(room *here) {
    ls_seats peers = 0;
    for (int32_t number = 0; number < ROOM_PEERS; number++) {
        peers |= here->sent_to[number] > 0 ? ls_only(number) : 0;
        here->sent_to[number] = 0;
    }
    return peers;
}

ls_seats room_take_posted(room *here) {
    ls_seats peers = 0;
    for (int32_t i = 0; i < here->mesh.link_count; i++) {
        ls_link *link = here->mesh.links[i];
        ls_fifo *outbox = &link->lanes[LS_CONTROL].outbox;
        peers |= ls_fifo_size(outbox) > 0 ? ls_only(link->address.bytes[0]) : 0;
        ls_fifo_drop(outbox, outbox->end);
    }
    return peers;
}
