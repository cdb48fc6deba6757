/* A mesh whose links are made by hand, and whose datagrams are only counted. This peer is number 0.
 * Peer N is at the address of the one byte N. */
#ifndef TESTS_NETCODE_PROTOCOL_PEERS_ROOM_H
#define TESTS_NETCODE_PROTOCOL_PEERS_ROOM_H

#include "netcode/protocol/values.h"
#include "protocol/peers/table.h"

enum {
    ROOM_PEERS = 10
};

typedef struct room {
    ls_mesh mesh;
    ls_epoch epoch;
    ls_peer_table table;
    ls_peer peers[ROOM_PEERS];
    ls_link *links[ROOM_PEERS];
    int sent_to[ROOM_PEERS];
} room;

/* With these players in the epoch, and links just heard to those in `linked`. */
void room_open(room *here, ls_seats players, ls_seats linked);
void room_close(room *here);
void room_bind(room *here);
/* These peers are heard now, directly and in both directions. */
void room_hear(room *here, ls_seats peers);

/* Each gives the peers concerned since it was last called. */
ls_seats room_take_sent(room *here);
ls_seats room_take_posted(room *here);

#endif
