/* Which seat a caller gets: its own by identity, one that is kept by name, or a free one. */
#ifndef LS_PROTOCOL_ROSTER_CLAIMS_H
#define LS_PROTOCOL_ROSTER_CLAIMS_H

#include "protocol/roster/epoch.h"

typedef struct ls_claim {
    int32_t seat;    /* or LS_NO_SEAT */
    bool is_a_guess; /* another seat fits as well */
} ls_claim;

/* The seats of a resumed match whose owners have no identity file, and have yet to come. */
ls_seats ls_seats_kept_by_name(const ls_epoch *epoch);

/* The seat that is kept for this caller. It may be present, if that is by identity. */
ls_claim ls_claim_kept_seat(const ls_epoch *epoch, const ls_key *identity, const char *name);
/* The empty seats that a newcomer of this name may take, of which it gets the lowest. */
ls_seats ls_seats_for_newcomer(const ls_epoch *epoch, const char *name);

/* Why this caller can have no seat, or LS_OK. `name` is NULL if it is not yet known. In a lobby a
 * wrong name is no reason, since the host may yet assign a seat to it. */
ls_result ls_epoch_check_room(const ls_epoch *epoch, const ls_key *identity, const char *name,
                              ls_error *refusal);

/* What a seat's profile becomes when this player takes it up. The team, the info and the name stay,
 * unless it gives its own. */
ls_profile ls_profile_for_seat(const ls_seat_record *record, const ls_profile *own);

/* Appends the names of those who hold these seats, with commas. */
void ls_append_names(const ls_epoch *epoch, ls_seats seats, char *text, size_t capacity);

#endif
