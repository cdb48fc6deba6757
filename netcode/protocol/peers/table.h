/* Keeping the table of peers in step with the links and with the epoch. */
#ifndef LS_PROTOCOL_PEERS_TABLE_H
#define LS_PROTOCOL_PEERS_TABLE_H

#include "link/mesh.h"
#include "protocol/wire/peer_table.h"

/* What peers/ keeps for each link. The link's `contact` starts with one. */
typedef struct ls_peer {
    ls_peer_info info;
    bool announced;   /* as a spectator */
    bool came_banned; /* so nothing that it sends is read */
    ls_rate_limit chat;
    uint64_t told_addresses; /* in this epoch */
    ls_time told_addresses_at;
} ls_peer;

static inline ls_peer *ls_peer_of(const ls_link *link) {
    return (ls_peer *)link->contact;
}

static inline const ls_peer_info *ls_info_of(const ls_link *link) {
    return &ls_peer_of(link)->info;
}

/* For a link that has just opened. */
void ls_peer_init(ls_peer *peer, ls_link *link);

/* Gives each link, and this peer, the seat that the epoch says. */
void ls_table_bind(ls_peer_table *table, ls_mesh *mesh, const ls_epoch *epoch,
                   const ls_peer_info *own);
/* For a link that is about to go. */
void ls_table_remove(ls_peer_table *table, ls_mesh *mesh, const ls_link *link);
void ls_table_list_guests(ls_peer_table *table, const ls_mesh *mesh);
/* To any live player. */
ls_time ls_table_longest_trip(const ls_peer_table *table, const ls_mesh *mesh);

/* Whether the control lane can take more without piling up. */
bool ls_has_control_room(const ls_link *link);
/* To every open link that has such room. */
void ls_post_to_all(const ls_mesh *mesh, const ls_buffer *message);

#endif
