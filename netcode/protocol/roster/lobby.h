/* The changes that a lobby's host makes to a drafted epoch. */
#ifndef LS_PROTOCOL_ROSTER_LOBBY_H
#define LS_PROTOCOL_ROSTER_LOBBY_H

#include "protocol/roster/claims.h"

/* The lobby was made from a save, whose setup and seats it keeps. */
static inline bool ls_lobby_is_resuming(const ls_epoch *lobby) {
    return lobby->setup.size > 0;
}

/* The seat that this caller would get, if any. */
ls_claim ls_lobby_seat_for(const ls_epoch *lobby, const ls_key *identity, const char *name);
/* What the seat shows of a player who says this of itself. */
ls_profile ls_lobby_profile(const ls_epoch *lobby, int32_t seat, const ls_profile *own);
void ls_lobby_seat(ls_epoch *lobby, ls_claim claim, const ls_peer_id *owner,
                   const ls_profile *profile);
/* A seed of 0 keeps the one it has. */
void ls_lobby_change_settings(ls_epoch *lobby, ls_bytes settings, uint64_t seed);
/* Its player has gone. A saved seat is kept for it. */
void ls_lobby_vacate(ls_epoch *lobby, int32_t seat);
/* Empties the seat. A saved one goes to the next newcomer or bot. */
void ls_lobby_free(ls_epoch *lobby, int32_t seat);
/* Gives a saved seat to whoever has this name, now or on arrival. If that one has a seat already,
 * the two change places. */
ls_result ls_lobby_assign(ls_epoch *lobby, int32_t seat, const char *name, ls_error *error);
/* A player who is not ready, or LS_NO_SEAT. */
int32_t ls_lobby_first_unready(const ls_epoch *lobby);

/* Turns the lobby into the match's first epoch, whose setup is then held by `setup`. False if there
 * is no memory. */
bool ls_lobby_start(ls_epoch *lobby, ls_buffer *setup);
/* Turns a finished match's epoch into the next round's lobby, with only the bots seated. */
void ls_lobby_reopen(ls_epoch *epoch, uint64_t match_id, uint64_t seed, ls_bytes settings);

#endif
