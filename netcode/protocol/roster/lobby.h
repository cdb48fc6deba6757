/* The changes that a lobby's host makes to a drafted epoch. */
#ifndef LS_PROTOCOL_ROSTER_LOBBY_H
#define LS_PROTOCOL_ROSTER_LOBBY_H

#include "protocol/roster/epoch.h"

/* The lobby was made from a save, whose setup and seats it keeps. */
static inline bool ls_lobby_is_resuming(const ls_epoch *lobby) {
    return lobby->setup.size > 0;
}

/* The seat that this identity would get, or LS_NO_SEAT. */
int32_t ls_lobby_seat_for(const ls_epoch *lobby, const ls_key *identity);
void ls_lobby_seat(ls_epoch *lobby, int32_t seat, const ls_peer_id *owner,
                   const ls_profile *profile);
void ls_lobby_seat_bot(ls_epoch *lobby, int32_t seat, const char *name, int32_t team);
/* A seed of 0 keeps the one it has. */
void ls_lobby_change_settings(ls_epoch *lobby, ls_bytes settings, uint64_t seed);
void ls_lobby_vacate(ls_epoch *lobby, int32_t seat);
/* A player who is not ready, or LS_NO_SEAT. */
int32_t ls_lobby_first_unready(const ls_epoch *lobby);

/* Turns the lobby into the match's first epoch, whose setup is then held by `setup`. False if there
 * is no memory. */
bool ls_lobby_start(ls_epoch *lobby, ls_buffer *setup);
/* Turns a finished match's epoch into the next round's lobby, with only the bots seated. */
void ls_lobby_reopen(ls_epoch *epoch, uint64_t match_id, uint64_t seed, ls_bytes settings);

#endif
