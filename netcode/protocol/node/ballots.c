#include "protocol/node/ballots.h"

#include "protocol/node/adoption.h"
#include "protocol/node/announce.h"
#include "protocol/node/runner.h"
#include "protocol/node/status.h"

#include <inttypes.h>
#include <xxhash.h>

/* False if the message must be kept for later. */
static bool hear(ls_node *node, int32_t from, const ls_buffer *message) {
    ls_round *round = &node->round;
    ls_electorate electorate = ls_electorate_of(node);
    ls_acceptor_answer answer =
        ls_acceptor_hear(&round->acceptor, &electorate, from, ls_buffer_bytes(message),
                         ls_own_vote(node), &node->draft);
    if (answer == LS_ANSWER_PROMISED) {
        ls_inputs_hold(&round->inputs, round->acceptor.prepare.cut);
    } else if (answer == LS_ANSWER_MALFORMED) {
        node->mesh->drops[LS_DROP_MALFORMED]++;
    } else if (answer == LS_ANSWER_NO_MEMORY) {
        ls_node_fail_memory(node);
    }
    return answer != LS_ANSWER_LATER;
}

static void write_promise(ls_node *node) {
    ls_round *round = &node->round;
    if (!round->acceptor.owes_promise) {
        return;
    }
    int64_t vote = ls_own_vote(node);
    ls_holdings holdings = {.agreed = round->frontier.agreed,
                            .last = ls_max(vote, round->frontier.agreed),
                            .has_voted = vote > 0};
    ls_buffer parts = {.allocator = node->allocator};
    ls_frontier_write_checksums(&round->frontier, holdings.last, &parts);
    size_t checksums = parts.size;
    for (int64_t turn = holdings.agreed; round->acceptor.prepare.wants_events && turn < vote;
         turn++) {
        ls_bytes events = ls_timeline_events_of(round->timeline, turn);
        ls_write_blob(&parts, events.data, events.size);
    }
    size_t turns = parts.size;
    ls_inputs_write_tails(&round->inputs, &parts);
    if (!parts.failed) {
        ls_electorate electorate = ls_electorate_of(node);
        holdings.checksums = (ls_bytes){parts.data, checksums};
        holdings.events = (ls_bytes){parts.data + checksums, turns - checksums};
        holdings.tails = (ls_bytes){parts.data + turns, parts.size - turns};
        ls_acceptor_write_promise(&round->acceptor, &electorate, &holdings, &round->promise);
        node->promise_version++;
    }
    /* Fail rather than drop the promise, which the proposer might wait for without end. */
    if (parts.failed || round->promise.failed) {
        ls_node_fail_memory(node);
    }
    ls_buffer_free(&parts);
}

static bool holds_ballot(const ls_mesh *mesh) {
    for (int32_t i = 0; i < mesh->link_count; i++) {
        if (mesh->links[i]->contact != NULL && mesh->links[i]->contact->ballot.size > 0) {
            return true;
        }
    }
    return false;
}

void ls_answer_ballots(ls_node *node) {
    if (!ls_is_playing(node)) {
        return;
    }
    LS_EACH_SEAT (seat, node->may_hold_ballot ? node->epoch.present : 0) {
        const ls_link *link = node->mesh->seats[seat];
        if (link != NULL && link->contact->ballot.size > 0 &&
            hear(node, seat, &link->contact->ballot)) {
            ls_buffer_clear(&link->contact->ballot);
        }
    }
    node->may_hold_ballot = node->may_hold_ballot && holds_ballot(node->mesh);
    write_promise(node);
}

void ls_rerun_for_ballot(ls_node *node) {
    ls_round *round = &node->round;
    /* Hear any PREPARE before the rerun, so that the first promise sent already holds it. */
    ls_answer_ballots(node);
    ls_rerun rerun = {.turn = ls_acceptor_rerun_due(&round->acceptor)};
    if (rerun.turn < round->frontier.agreed || rerun.turn >= ls_own_vote(node)) {
        return;
    }
    ls_bytes events = ls_timeline_events_of(round->timeline, rerun.turn);
    rerun.events_hash = XXH3_64bits(events.data, events.size);
    if (ls_timeline_probe(round->timeline, rerun.turn, &rerun.checksum, NULL, NULL) != LS_OK) {
        rerun.checksum = ls_frontier_checksum(&round->frontier, rerun.turn + 1);
    }
    ls_acceptor_note_rerun(&round->acceptor, &rerun);
}

static ls_proposer_action step_proposer(ls_node *node) {
    ls_round *round = &node->round;
    int32_t self = node->peers.self;
    ls_bytes promises[LS_MAX_SEATS];
    LS_EACH_SEAT (seat, node->epoch.present) {
        const ls_link *link = node->mesh->seats[seat];
        promises[seat] = link != NULL ? ls_buffer_bytes(&link->contact->promise) : (ls_bytes){0};
    }
    promises[self] = ls_buffer_bytes(&round->promise);
    ls_refresh_status(node);
    ls_table_list_guests(&node->peers, node->mesh);
    ls_proposer_input input = {
        .electorate = ls_electorate_of(node),
        .agreed = round->frontier.agreed,
        .sealed = round->inputs.streams[self].sealed,
        .disputed = round->votes.disputed,
        .all_voted = ls_min(ls_votes_reached(&round->votes, ls_without(node->epoch.voters, self)),
                            ls_is_voter(node) ? ls_own_vote(node) : LS_NEVER),
        .stuck = ls_stuck_player(node),
        .longest_trip = ls_table_longest_trip(&node->peers, node->mesh),
        .fork_id = node->membership.fork_id,
        .promises = promises};
    return ls_proposer_step(&round->proposer, &input, &node->draft);
}

void ls_lead_ballot(ls_node *node) {
    ls_proposer *proposer = &node->round.proposer;
    ls_electorate electorate = ls_electorate_of(node);
    if (!node->round.fitness.has_quorum || ls_has_finished(node) ||
        !ls_is_first_in_line(&electorate)) {
        ls_proposer_stand_down(proposer);
        return;
    }
    uint64_t number = proposer->state == LS_PROPOSER_IDLE ? 0 : proposer->number;
    ls_proposer_action action;
    while ((action = step_proposer(node)) == LS_PROPOSER_SEND) {
        if (proposer->number != number) {
            number = proposer->number;
            ls_log(&node->def.logger, LS_LOG_DEBUG, "Ballot %" PRIu64 " opens, to cut %" PRIx64 ".",
                   number, proposer->prepare.cut);
        }
        node->ballot_version++;
        /* The proposer is an acceptor like the others, and hears itself at once. */
        hear(node, node->peers.self, &proposer->message);
        write_promise(node);
    }
    if (action == LS_PROPOSER_COMMIT) {
        ls_commit_epoch(node, ls_proposer_epoch(proposer));
    } else if (action == LS_PROPOSER_NO_MEMORY) {
        ls_node_fail_memory(node);
    }
}
