/* What a quorum's promises say about the unagreed turns: how far the voters match, and who is right
 * where they differ. */
#ifndef LS_PROTOCOL_BALLOT_VERDICT_H
#define LS_PROTOCOL_BALLOT_VERDICT_H

#include "protocol/wire/ballot.h"
#include "protocol/wire/peer_table.h"

typedef struct ls_promises {
    ls_seats from;
    ls_promise of[LS_MAX_SEATS];
    int32_t opinion_count;
    ls_vote opinions[LS_MAX_GUESTS]; /* of spectators */
} ls_promises;

/* The turns on which all promising voters match. Any turn that anyone holds as agreed is one. */
typedef struct ls_common_prefix {
    int64_t agreed; /* the count of them that one who promised knows to be agreed */
    ls_vote end;
    ls_seats voters;
    bool differ_next; /* all of them have run the turn after it, with different results */
} ls_common_prefix;

ls_common_prefix ls_find_common_prefix(const ls_epoch *epoch, const ls_promises *promises);

typedef struct ls_judgement {
    ls_vote result; /* after the disputed turn */
    ls_verdict verdict;
    ls_seats unhealed; /* the outvoted who need a transfer before they can vote again */
    bool is_tie;       /* another side has as many players as the winning one */
} ls_judgement;

/* Decides the turn after a prefix that has `differ_next`. The largest side wins. A tie goes to the
 * side with more spectators, and then to the one with the senior player. */
ls_judgement ls_judge(const ls_epoch *epoch, const ls_promises *promises,
                      const ls_common_prefix *prefix);

#endif
