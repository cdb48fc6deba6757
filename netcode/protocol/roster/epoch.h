/* An epoch: all that peers must agree on besides the turns themselves. Each one is whole, so a
 * peer may skip any number of them. In the lobby the host alone makes them; then ballots do.
 *
 * Every turn before the floor is agreed, and no turn from the floor on was agreed in an earlier
 * epoch. The seats say which streams feed each turn from the floor on. */
#ifndef LS_PROTOCOL_ROSTER_EPOCH_H
#define LS_PROTOCOL_ROSTER_EPOCH_H

#include "base/bytes.h"
#include "protocol/roster/seats.h"
#include "secure/identity.h"

#include <lockstep/match.h>

#define LS_LARGEST_TURN (INT64_C(1) << 40)

enum {
    LS_MAX_SPECTATORS = 32,
    LS_MAX_BANS = 32,
    LS_MAX_TEAM = 65535,
    LS_MAX_TURN_RATE = 1000,
    LS_MAX_WINDOW = 1024,
    LS_MOST_UNAGREED_TURNS = 2 * LS_MAX_WINDOW,
    LS_MAX_WAIT_MS = 24 * 60 * 60 * 1000,
    LS_MAX_SPECTATOR_DELAY_MS = 10 * 60 * 1000,
    LS_SLOWEST_SPEED = 10,
    LS_FASTEST_SPEED = 800
};

/* The host's choices, with every default filled in. */
typedef struct ls_rules {
    int32_t players;
    int32_t max_players;
    int32_t max_spectators;
    int32_t turn_rate;
    int64_t turns;
    uint64_t seed;
    bool manual_start;
    bool late_join;
    bool equalise_delay;
    bool wait_for_away;
    int32_t window;
    int32_t silence_ms;
    int32_t alone_ms;
    int32_t slowest_percent;
    int32_t spectator_delay_ms;
    int32_t loading_ms;
    bool announced;
    char title[LS_NAME_SIZE];
} ls_rules;

/* What a player says of itself. */
typedef struct ls_profile {
    char name[LS_NAME_SIZE];
    int32_t team;
    bool ready;
    bool lasting; /* its identity is kept in a file */
    size_t info_size;
    uint8_t info[LS_MAX_PLAYER_INFO_SIZE];
} ls_profile;

/* One run of one peer. A restart keeps the identity, and has a new incarnation. */
typedef struct ls_peer_id {
    ls_key identity;
    uint64_t incarnation;
} ls_peer_id;

/* The unagreed end of a player's stream, as a ballot carries it. */
typedef struct ls_tail {
    int64_t valid_from;
    int64_t sealed;
    int64_t next_turn;
    ls_bytes batches;
} ls_tail;

/* A run of whole turns, as a ballot carries it. */
typedef struct ls_carried_turns {
    int64_t first;
    int64_t count;
    ls_bytes checksums; /* before the first turn and after each; none if there is no turn */
    ls_bytes events;    /* a blob for each turn */
} ls_carried_turns;

/* The end of a seat's tenure before the latest, until the floor has passed it. There is one only if
 * the seat was taken again during a pause. */
typedef struct ls_earlier_tenure {
    ls_leave_cause cause; /* or 0 for none */
    ls_tail tail;         /* which is sealed at the turn of the leave */
} ls_earlier_tenure;

/* One seat, and its latest tenure: one unbroken stay of one peer. */
typedef struct ls_seat_record {
    ls_seat_state state;
    ls_peer_id owner;
    ls_profile profile;
    int64_t arrival; /* the turn at which its owner first joined; 0 for those who began the match */
    uint64_t tenure; /* the epoch that began it; 0 if the seat has had none */
    int64_t from;    /* the turn of the join */
    int64_t until;   /* the turn of the leave, or LS_NEVER */
    ls_leave_cause cause; /* of the leave */
    bool resumed;         /* it joined before the match was saved, so it does not join again */
    uint64_t request_granted;
    ls_tail tail; /* of a cut stream, until the floor has passed it */
    /* The tenure before, whose owner may not yet have heard which of its commands ran. */
    uint64_t former_tenure;
    int64_t former_until;
    ls_earlier_tenure earlier;
    /* Whose army this was in the save, or when the host freed the seat; else empty. */
    char former_name[LS_NAME_SIZE];
    bool guessed; /* its player had no name that told this seat from another */
    bool freed;   /* empty, and open to a newcomer or a bot even without late joins */
} ls_seat_record;

/* On the turn before the floor, the voters' checksums differed. */
typedef struct ls_verdict {
    ls_seats winners;
    ls_seats outvoted;
    bool events_differ;
} ls_verdict;

typedef struct ls_epoch {
    uint64_t match_id;
    uint64_t number; /* from 1; 0 for none yet */
    uint64_t round;  /* how often the peers have returned to the lobby */
    bool started;
    int32_t host; /* of the lobby */
    ls_rules rules;
    ls_bytes settings;         /* in the lobby */
    uint64_t settings_version; /* rises when they, the seed or the content change */
    ls_bytes setup;            /* once started, or when a save is being resumed */
    ls_bytes content;          /* a manifest, or empty; it stands for any that the setup has */

    int64_t floor;
    uint64_t floor_checksum;  /* unknown while the floor is 0 */
    ls_carried_turns carried; /* the last turns below the floor, if too few players had run them */
    ls_seats voters;
    ls_verdict verdict;
    bool paused;
    int32_t paused_by; /* or LS_NO_SEAT, when waiting for someone who is away */
    int64_t stop;      /* unless 0, nobody runs this turn during the pause */
    int32_t speed;

    int32_t ban_count;
    ls_peer_id bans[LS_MAX_BANS]; /* an incarnation of 0 bans them all */
    ls_seat_record seats[LS_MAX_SEATS];

    /* Derived when read. */
    ls_seats present;
    ls_seats away;
    ls_seats bots;
    ls_seats freed;
    ls_seats latecomers;
    ls_seats feeding; /* players whose tenure reaches the floor or beyond */
} ls_epoch;

bool ls_profile_equal(const ls_profile *a, const ls_profile *b);

static inline int64_t ls_turns_in(const ls_epoch *epoch, ls_time time) {
    return time * epoch->rules.turn_rate / LS_SECOND;
}

/* Call it after changing seats. */
void ls_epoch_derive(ls_epoch *epoch);
/* Makes `next` a copy with the next number, to change and then propose or commit. */
void ls_epoch_draft(const ls_epoch *epoch, ls_epoch *next);

/* The one of these players that ranks highest, or LS_NO_SEAT. Rank goes by arrival, and then by
 * seat. Like the seat, it is kept for a player who is away. */
static inline int32_t ls_epoch_senior(const ls_epoch *epoch, ls_seats seats) {
    if ((seats & ~epoch->latecomers) != 0) {
        return ls_lowest_seat(seats & ~epoch->latecomers);
    }
    int32_t senior = ls_lowest_seat(seats);
    LS_EACH_SEAT (seat, seats) {
        senior = epoch->seats[seat].arrival < epoch->seats[senior].arrival ? seat : senior;
    }
    return senior;
}

static inline bool ls_epoch_outranks(const ls_epoch *epoch, int32_t seat, int32_t other) {
    return seat != other && ls_epoch_senior(epoch, ls_only(seat) | ls_only(other)) == seat;
}

/* Over half of the present players, or half with their senior: any two quorums share a seat. */
bool ls_epoch_is_quorum(const ls_epoch *epoch, ls_seats seats);
/* The host of the lobby, and from the start on the senior player. */
int32_t ls_epoch_host(const ls_epoch *epoch);

/* Its own name, or "Player N". */
void ls_name_of(const ls_epoch *epoch, int32_t seat, char name[LS_NAME_SIZE]);
/* Those of these seats for which ls_name_of gives this name. */
ls_seats ls_seats_named(const ls_epoch *epoch, ls_seats seats, const char *name);
/* The seat, present or away, that this identity holds; or LS_NO_SEAT. */
int32_t ls_epoch_seat_of(const ls_epoch *epoch, const ls_key *identity);
/* The present seat that this very process holds, or LS_NO_SEAT. */
int32_t ls_epoch_seat_held_by(const ls_epoch *epoch, const ls_peer_id *peer);
/* The lowest empty seat whose last leave lies before `floor`, or LS_NO_SEAT. */
int32_t ls_epoch_free_seat(const ls_epoch *epoch, int64_t floor);
bool ls_epoch_bans(const ls_epoch *epoch, const ls_peer_id *peer);
void ls_epoch_ban(ls_epoch *epoch, const ls_peer_id *peer, bool for_good);
/* Begins a tenure, in the epoch being drafted. */
void ls_epoch_seat(ls_epoch *epoch, int32_t seat, const ls_peer_id *owner,
                   const ls_profile *profile, int64_t from);
/* The same for a bot. In a freed seat it keeps the army's team. */
void ls_epoch_seat_bot(ls_epoch *epoch, int32_t seat, const char *name, int32_t team, int64_t from);

#endif
