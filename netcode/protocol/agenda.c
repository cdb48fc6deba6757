/* What the leader would change, going by what the peers say of themselves. */
#include "protocol/parts.h"

enum {
    COMPLAINT_SILENCES = 2,
    STUCK_SILENCES = 10
};

const ls_standing *ls_open_wish(ls_node *node, int32_t slot) {
    const ls_standing *standing = &ls_contact_at(node, slot)->standing;
    const ls_chair *chair = &node->epoch.chairs[slot];
    return standing->epoch >= chair->tenure && standing->wish > chair->wish_granted ? standing
                                                                                    : NULL;
}

/* Two players whom the leader hears, but who reach each other by no route: one must go. It is the
 * one that reaches fewer players, or else the junior. */
static ls_seats settle_complaints(ls_node *node, int32_t slot, ls_seats others) {
    ls_contact *contact = ls_contact_at(node, slot);
    ls_seats unheard = ls_in_our_epoch(node, contact) ? contact->standing.silent & others : 0;
    if (!ls_has_lasted(node, unheard != 0, &contact->complaining_since,
                       COMPLAINT_SILENCES * node->mesh.silence)) {
        return 0;
    }
    int32_t other = ls_senior(unheard);
    int32_t ours = ls_seat_count(contact->standing.silent);
    int32_t theirs = ls_seat_count(ls_contact_at(node, other)->standing.silent);
    return ls_only(ours > theirs || (ours == theirs && slot > other) ? slot : other);
}

/* Heard, yet sealing nothing. */
static ls_seats stuck_player(const ls_node *node) {
    const ls_play *play = &node->play;
    bool stuck = play->waiting_since != LS_NEVER && play->waiting_for != node->slot &&
                 ls_now(node) - play->waiting_since > STUCK_SILENCES * node->mesh.silence;
    return stuck ? ls_only(play->waiting_for) & node->epoch.present : 0;
}

ls_seats ls_seats_to_cut(ls_node *node) {
    const ls_epoch *epoch = &node->epoch;
    ls_seats electors = ls_electors(node);
    if (ls_says(&node->self, LS_IS_FORKING)) {
        return epoch->present & ~electors;
    }
    ls_seats cut = node->self.standing.silent | (node->live & ~electors) | stuck_player(node);
    LS_EACH_SEAT (slot, electors) {
        const ls_standing *standing = &ls_contact_at(node, slot)->standing;
        if (standing->leaving != 0 && standing->epoch >= epoch->chairs[slot].tenure) {
            cut |= ls_only(slot);
        }
        if (standing->wish_kick != 0 && slot == ls_senior(epoch->present) &&
            ls_open_wish(node, slot) != NULL) {
            cut |= standing->wish_kick & ~ls_only(slot);
        }
    }
    LS_EACH_SEAT (slot, electors & ~ls_only(node->slot)) {
        if (!ls_has(cut, slot)) {
            cut |= settle_complaints(node, slot, electors & ~cut & ~ls_only(node->slot));
        }
    }
    return cut & epoch->present;
}

int32_t ls_seat_for(const ls_node *node, const ls_epoch *epoch, const ls_link *link,
                    int64_t floor) {
    const ls_contact *contact = link->contact;
    if (link->slot != LS_NO_SLOT || !ls_link_is_live(&node->mesh, link) ||
        !ls_says(contact, LS_WANTS_SEAT) || !ls_in_our_epoch(node, contact) ||
        !contact->has_profile || contact->standing.leaving != 0 ||
        ls_says(&node->self, LS_IS_FORKING) ||
        ls_epoch_bans(epoch, &link->identity, link->incarnation)) {
        return LS_NO_SLOT;
    }
    int32_t slot = ls_epoch_seat_of(epoch, &link->identity);
    if (slot == LS_NO_SLOT) {
        return epoch->rules.late_join ? ls_epoch_free_seat(epoch, floor) : LS_NO_SLOT;
    }
    /* A seat holds one tenure, so the last must be wholly below the floor. */
    return ls_has(epoch->away, slot) && epoch->chairs[slot].until < floor ? slot : LS_NO_SLOT;
}

ls_seats ls_fit_voters(ls_node *node) {
    ls_seats voters = node->epoch.voters;
    LS_EACH_SEAT (slot, node->live) {
        const ls_contact *contact = ls_contact_at(node, slot);
        if (!ls_in_our_epoch(node, contact)) {
            continue;
        }
        if (ls_says(contact, LS_IS_BEHIND)) {
            voters &= ~ls_only(slot);
        } else if (ls_says(contact, LS_CAN_VOTE)) {
            voters |= ls_only(slot);
        }
    }
    return voters;
}

ls_seats ls_newly_away(const ls_epoch *epoch, int64_t floor) {
    ls_seats seats = 0;
    LS_EACH_SEAT (slot, epoch->rules.wait_for_away ? epoch->away : 0) {
        const ls_chair *chair = &epoch->chairs[slot];
        seats |= !chair->waited_for && chair->until < floor ? ls_only(slot) : 0;
    }
    return seats;
}

/* A verdict is better for every voter in it, so it waits until all have run the turn. */
static bool has_ripe_dispute(ls_node *node) {
    int64_t disputed = LS_NEVER;
    LS_EACH_SEAT (slot, node->epoch.voters & node->live) {
        const ls_contact *voter = ls_contact_at(node, slot);
        if (voter->standing.disputed != 0 && ls_in_our_epoch(node, voter)) {
            disputed = ls_least(disputed, (int64_t)voter->standing.disputed);
        }
    }
    LS_EACH_SEAT (slot, disputed == LS_NEVER ? 0 : node->epoch.voters) {
        const ls_contact *voter = ls_contact_at(node, slot);
        if (voter == NULL ||
            (voter == &node->self ? ls_own_vote(node) : voter->tally.newest) < disputed) {
            return false;
        }
    }
    return disputed != LS_NEVER;
}

bool ls_has_business(ls_node *node) {
    const ls_epoch *epoch = &node->epoch;
    int64_t floor = ls_most(node->play.agreed, epoch->floor);
    ls_seats voters = ls_fit_voters(node);
    if (ls_says(&node->self, LS_IS_FORKING) || has_ripe_dispute(node) ||
        (voters != epoch->voters && ls_is_quorum(voters, epoch->present)) ||
        ls_newly_away(epoch, floor) != 0) {
        return true;
    }
    LS_EACH_SEAT (slot, node->live) {
        if (ls_open_wish(node, slot) != NULL) {
            return true;
        }
    }
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        if (ls_seat_for(node, epoch, node->mesh.links[i], floor) != LS_NO_SLOT) {
            return true;
        }
    }
    return false;
}
