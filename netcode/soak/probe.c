#include "soak/probe.h"

#include "match/state.h"

bool ls_probe_is_leading_ballot(const ls_match *match) {
    const ls_node *node = &match->node;
    return node->play.leader.phase != LS_BALLOT_IDLE ||
           (node->decided_here && node->adopted_at == ls_now(node));
}

bool ls_probe_is_in_transfer(const ls_match *match) {
    const ls_node *node = &match->node;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        const ls_contact *contact = node->mesh.links[i]->contact;
        if (contact != NULL && contact->feed.sender != NULL) {
            return true;
        }
    }
    return node->play.intake.receiver != NULL;
}

bool ls_probe_has_left(const ls_match *match) {
    return match->node.has_left;
}

ls_timeline *ls_probe_timeline(ls_match *match) {
    return match->node.play.timeline;
}
