/* Who is heard, and who has been silent for too long. */
#ifndef LS_PROTOCOL_PEERS_LIVENESS_H
#define LS_PROTOCOL_PEERS_LIVENESS_H

#include "protocol/peers/table.h"

/* Starts zeroed. It is kept by seat, so that a link that starts afresh gains no time. */
typedef struct ls_liveness {
    ls_time heard_at[LS_MAX_SEATS];
    ls_seats departed; /* they have said goodbye */
} ls_liveness;

/* Gives the players who are new in `next` time to be heard. */
void ls_liveness_follow(ls_liveness *liveness, const ls_epoch *last, const ls_epoch *next,
                        ls_time now);
/* This peer was not listening for `gap`, which is not held against the others. With `says_heard` it
 * also goes on telling them that it hears them. */
void ls_liveness_forgive(ls_liveness *liveness, ls_mesh *mesh, const ls_epoch *epoch, ls_time gap,
                         bool says_heard);
/* The player has said goodbye. */
void ls_liveness_give_up(ls_liveness *liveness, int32_t seat);

/* Gives those who are silent, and have not said goodbye, a little longer. */
void ls_liveness_reprieve(ls_liveness *liveness, const ls_mesh *mesh, ls_peer_table *table);
/* For how long the player has been unheard; LS_NEVER if it has said goodbye. */
ls_time ls_liveness_silence(const ls_liveness *liveness, int32_t seat, ls_time now);

/* Fills the table's `live`, `direct` and `silent`. `loading`: no turn is due yet. */
void ls_liveness_survey(ls_liveness *liveness, const ls_mesh *mesh, const ls_epoch *epoch,
                        bool loading, ls_peer_table *table);

/* Closes a guest's link if it has long been silent, or is banned. True when the guest has just
 * turned out to be a spectator. */
bool ls_watch_guest(ls_mesh *mesh, const ls_epoch *epoch, ls_link *link);

#endif
