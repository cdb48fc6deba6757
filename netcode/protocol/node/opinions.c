#include "protocol/node/opinions.h"

#include "protocol/node/world.h"
#include "protocol/turns/assembly.h"
#include "protocol/wire/epoch_codec.h"

/* The turns before the disputed one go too, since nobody may have agreed on them yet. */
static void post_dispute(ls_node *node, ls_link *link, int64_t disputed) {
    const ls_round *round = &node->round;
    ls_dispute_begin(&node->message, round->frontier.agreed, disputed + 1 - round->frontier.agreed);
    for (int64_t turn = round->frontier.agreed; turn <= disputed; turn++) {
        ls_bytes events = ls_timeline_events_of(round->timeline, turn);
        ls_write_blob(&node->message, events.data, events.size);
    }
    ls_link_post(link, LS_CONTROL, &node->message);
}

void ls_ask_spectators(ls_node *node) {
    const ls_proposer *proposer = &node->round.proposer;
    int64_t disputed = proposer->prepare.rerun;
    if (proposer->state != LS_PROPOSER_PREPARING || disputed < node->round.frontier.agreed ||
        disputed >= ls_own_vote(node)) {
        return;
    }
    for (int32_t i = 0; i < node->mesh->link_count; i++) {
        ls_link *link = node->mesh->links[i];
        if (ls_link_is_live(node->mesh, link) && ls_has_control_room(link) &&
            ls_can_give_opinion(ls_info_of(link), &node->epoch) &&
            link->contact->told_dispute != node->ballot_version) {
            link->contact->told_dispute = node->ballot_version;
            post_dispute(node, link, disputed);
        }
    }
}

/* As on a player, they stay until the verdict, which keeps them or takes them back. False if the
 * update ran out of time, or history out of room. */
static bool run_disputed_turns(ls_node *node, const ls_disputed_turns *turns) {
    const ls_round *round = &node->round;
    ls_reader blobs = ls_reader_over(turns->events);
    ls_read_blobs(&blobs, round->frontier.agreed - turns->first);
    for (int64_t turn = round->frontier.agreed; blobs.left > 0; turn++) {
        ls_bytes events = ls_read_blob(&blobs, blobs.left);
        if (turn < round->frontier.run &&
            ls_bytes_equal(events, ls_timeline_events_of(round->timeline, turn))) {
            continue;
        }
        if (!ls_could_be_assembled(&node->epoch, events) || !ls_has_time_for_turn(node) ||
            !ls_roll_back(node, turn) || turn >= ls_timeline_end(round->timeline) ||
            !ls_run_turn(node, events, 0)) {
            return false;
        }
    }
    return true;
}

static void answer(ls_node *node, ls_link *link) {
    const ls_round *round = &node->round;
    ls_buffer *kept = &link->contact->dispute;
    ls_reader reader = ls_reader_over(ls_buffer_bytes(kept));
    ls_disputed_turns turns;
    ls_disputed_turns_read(&reader, &turns);
    int64_t end = turns.first + turns.count;
    if (reader.failed || end <= round->frontier.agreed) {
        node->mesh->drops[LS_DROP_MALFORMED] += reader.failed;
        ls_buffer_free(kept);
    } else if (turns.first <= round->frontier.agreed && run_disputed_turns(node, &turns)) {
        ls_opinion_write(&node->message,
                         (ls_vote){end, ls_timeline_checksum_at(round->timeline, end)});
        ls_link_post(link, LS_CONTROL, &node->message);
        ls_buffer_free(kept);
    }
}

void ls_answer_disputes(ls_node *node) {
    if (!ls_is_spectator(node) || ls_is_seated(node) || !ls_is_sound(node) ||
        node->round.download.state == LS_DOWNLOAD_WORLD ||
        !ls_timeline_can_restore(node->round.timeline)) {
        return;
    }
    LS_EACH_SEAT (seat, node->peers.live) {
        ls_link *link = node->mesh->seats[seat];
        if (link != NULL && link->contact->dispute.size > 0 && !ls_has_failed(node)) {
            answer(node, link);
        }
    }
}
