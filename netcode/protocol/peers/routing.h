/* Where the players are, whom to call, and who routes between two that cannot reach each other. */
#ifndef LS_PROTOCOL_PEERS_ROUTING_H
#define LS_PROTOCOL_PEERS_ROUTING_H

#include "protocol/peers/table.h"

enum {
    LS_LOST_GUESTS = 8
};

typedef struct ls_lost_guest {
    ls_key identity;
    ls_address address;
    ls_time lost_at;
} ls_lost_guest;

/* Starts zeroed. */
typedef struct ls_routing {
    ls_address first_address;           /* the one that a joiner was given */
    ls_address addresses[LS_MAX_SEATS]; /* where each player was last reached, by anyone */
    ls_lost_guest lost[LS_LOST_GUESTS]; /* a ring of the latest */
    uint32_t lost_count;
} ls_routing;

/* Forgets the addresses of seats that change hands. */
void ls_routing_follow(ls_routing *routing, const ls_epoch *last, const ls_epoch *next);
/* Remembers who is reached directly, and ends their detours. */
void ls_routing_note_direct(ls_routing *routing, const ls_mesh *mesh, const ls_peer_table *table);
/* Remembers a guest whose link has been closed for its silence. */
void ls_routing_lose_guest(ls_routing *routing, const ls_link *link, ls_time now);
/* Calls, and finds routers for, the players who are not reached directly. With `seeks_the_away`
 * also, now and then, those who are away. It, or any player, calls guests who have gone quiet: if
 * this peer's address has changed, they cannot call it. */
void ls_routing_seek(const ls_routing *routing, ls_mesh *mesh, const ls_epoch *epoch,
                     const ls_peer_table *table, bool seeks_the_away);

static inline ls_seats ls_unreached_by(const ls_link *link, ls_seats seats) {
    return ls_without(seats & ~ls_info_of(link)->status.direct, link->seat);
}

/* Appends the addresses of those of these seats that the peer on this link does not reach. */
void ls_routing_write_addresses(const ls_routing *routing, const ls_mesh *mesh,
                                const ls_peer_table *table, ls_seats seats, const ls_link *link,
                                ls_buffer *to);
void ls_routing_read_addresses(ls_routing *routing, ls_reader *reader);
/* Of the players that a peer reaches, the senior tells it now and then where the others are. */
void ls_routing_post_addresses(const ls_routing *routing, const ls_mesh *mesh,
                               const ls_epoch *epoch, const ls_peer_table *table, ls_link *link,
                               ls_buffer *scratch);

#endif
