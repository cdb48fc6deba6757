/* Votes. A vote is a chained checksum, so the newest speaks for every turn before it. Within an
 * epoch a voter never takes one back. */
#include "protocol/parts.h"

#include <inttypes.h>

bool ls_is_sound(const ls_node *node) {
    const ls_play *play = &node->play;
    return play->timeline != NULL && !play->unreconciled && !play->repair.broken &&
           play->agreed >= node->epoch.floor;
}

int64_t ls_own_vote(const ls_node *node) {
    const ls_play *play = &node->play;
    if (!ls_has(node->epoch.voters, node->slot) || !ls_is_sound(node)) {
        return 0;
    }
    int64_t vote = play->elector.frozen ? play->elector.last_vote : play->confirmed;
    return vote >= play->agreed && vote <= play->confirmed ? vote : 0;
}

void ls_take_vote(ls_contact *from, ls_vote vote) {
    ls_tally *tally = &from->tally;
    if (vote.turns <= tally->newest) {
        return;
    }
    tally->newest = vote.turns;
    /* The oldest are kept, so that a peer that is always behind still gets to compare some. */
    tally->pending_count += tally->pending_count < LS_PENDING_VOTES;
    tally->pending[tally->pending_count - 1] = vote;
}

void ls_forget_votes(ls_node *node) {
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        if (node->mesh.links[i]->contact != NULL) {
            node->mesh.links[i]->contact->tally = (ls_tally){0};
        }
    }
    node->play.disputed = 0;
}

static void compare_votes(ls_node *node, ls_contact *voter) {
    ls_play *play = &node->play;
    ls_tally *tally = &voter->tally;
    uint32_t done = 0;
    for (; done < tally->pending_count && tally->pending[done].turns <= play->confirmed; done++) {
        ls_vote vote = tally->pending[done];
        if (vote.turns <= play->agreed) {
            continue;
        }
        if (vote.checksum == *ls_checksum_slot(play, vote.turns)) {
            tally->matched = vote.turns;
        } else if (play->disputed == 0) {
            play->disputed = vote.turns;
            play->disputed_at = ls_now(node);
            ls_log(&node->def.logger, LS_LOG_WARNING,
                   "Player %d has another checksum at turn %" PRId64 ".", voter->link->slot,
                   vote.turns - 1);
        }
    }
    tally->pending_count -= done;
    for (uint32_t i = 0; i < tally->pending_count; i++) {
        tally->pending[i] = tally->pending[i + done];
    }
}

int64_t ls_count_votes(ls_node *node) {
    if (!ls_is_seated(node) || !ls_is_sound(node)) {
        return 0;
    }
    int64_t agreed = node->play.confirmed;
    LS_EACH_SEAT (slot, node->epoch.voters) {
        ls_contact *voter = ls_contact_at(node, slot);
        if (voter == &node->self) {
            agreed = ls_least(agreed, ls_own_vote(node));
        } else if (voter == NULL) {
            agreed = 0;
        } else {
            compare_votes(node, voter);
            agreed = ls_least(agreed, voter->tally.matched);
        }
    }
    return agreed;
}
