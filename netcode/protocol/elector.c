/* Answering ballots.
 *
 * From its first promise in an epoch a peer casts no newer vote. The voters are a quorum and so are
 * the reporters, so no turn can be agreed that the leader does not hear of. */
#include "protocol/ballot.h"
#include "protocol/parts.h"

#include <xxhash.h>

void ls_ballot_write_header(const ls_node *node, ls_message kind, uint64_t number, ls_buffer *to) {
    ls_buffer_clear(to);
    ls_write_u8(to, (uint8_t)kind);
    ls_write_varint(to, node->epoch.number);
    ls_write_varint(to, number);
    ls_write_u8(to, ls_says(&node->self, LS_IS_FORKING));
}

static ls_ballot_header read_header(ls_reader *reader) {
    ls_ballot_header header;
    header.kind = (ls_message)ls_read_u8(reader);
    header.epoch = ls_read_varint(reader);
    header.number = ls_read_bounded(reader, LS_LARGEST_OFFSET);
    header.forking = ls_read_u8(reader) != 0;
    return header;
}

void ls_ballot_reset(ls_node *node) {
    ls_elector *elector = &node->play.elector;
    elector->frozen = elector->report_stale = false;
    elector->leader = LS_NO_SLOT;
    elector->cut = 0;
    elector->rerun_wanted = elector->rerun_done = -1;
    node->self.standing.promised = node->self.standing.accepted = 0;
    node->play.leader.phase = LS_BALLOT_IDLE;
    node->play.leader.rest_until = LS_LONG_AGO;
}

static void promise(ls_node *node, uint64_t number) {
    ls_elector *elector = &node->play.elector;
    if (!elector->frozen) {
        elector->last_vote = ls_own_vote(node);
        elector->frozen = true;
    }
    node->self.standing.promised = number;
}

static void take_prepare(ls_node *node, int32_t leader, uint64_t number, ls_reader *reader) {
    ls_elector *elector = &node->play.elector;
    ls_seats cut = ls_read_varint(reader);
    int64_t rerun = ls_read_turn(reader) - 1;
    if (!ls_reader_done(reader) || (cut & ~node->epoch.present) != 0) {
        node->mesh.drops[LS_DROP_MALFORMED]++;
        return;
    }
    promise(node, number);
    LS_EACH_SEAT (slot, cut & ~elector->cut) {
        elector->holds[slot] = node->play.streams[slot].sealed;
    }
    elector->leader = leader;
    elector->number = number;
    elector->cut = cut;
    elector->rerun_wanted = rerun;
    elector->report_stale = true;
}

static void take_proposal(ls_node *node, uint64_t number, ls_reader *reader) {
    /* What is accepted binds every later ballot, so it must be fit to adopt. */
    if (!ls_could_follow(node, (ls_bytes){reader->data, reader->left})) {
        node->mesh.drops[LS_DROP_MALFORMED]++;
        return;
    }
    ls_buffer accepted = {.allocator = node->allocator};
    ls_write_bytes(&accepted, reader->data, reader->left);
    if (accepted.failed) {
        ls_node_fail_memory(node);
        return;
    }
    promise(node, number);
    ls_buffer_free(&node->play.elector.accepted);
    node->play.elector.accepted = accepted;
    node->self.standing.accepted = number;
}

static void take_motion(ls_node *node, ls_contact *from, int32_t slot) {
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&from->motion));
    ls_ballot_header header = read_header(&reader);
    bool forking = ls_says(&node->self, LS_IS_FORKING);
    if (!reader.failed && (header.epoch > node->epoch.number || (header.forking && !forking))) {
        return;
    }
    if (!reader.failed && header.epoch == node->epoch.number && header.forking == forking &&
        header.number >= node->self.standing.promised &&
        header.number % LS_SLOTS == (uint64_t)slot) {
        if (header.kind == LS_MESSAGE_PREPARE) {
            take_prepare(node, slot, header.number, &reader);
        } else {
            take_proposal(node, header.number, &reader);
        }
    }
    ls_buffer_clear(&from->motion);
}

static void write_report(ls_node *node, ls_buffer *to) {
    ls_play *play = &node->play;
    const ls_elector *elector = &play->elector;
    uint64_t accepted = node->self.standing.accepted;
    ls_ballot_write_header(node, LS_MESSAGE_REPORT, elector->number, to);
    ls_write_varint(to, accepted);
    ls_write_blob(to, elector->accepted.data, accepted == 0 ? 0 : elector->accepted.size);
    int64_t vote = ls_own_vote(node);
    int64_t last = ls_most(vote, play->agreed);
    ls_write_varint(to, (uint64_t)play->agreed);
    ls_write_varint(to, (uint64_t)(last - play->agreed));
    ls_write_u8(to, vote > 0);
    for (int64_t turns = play->agreed; turns <= last; turns++) {
        ls_write_u64(to, *ls_checksum_slot(play, turns));
    }
    ls_write_varint(to, (uint64_t)(elector->rerun_done + 1));
    ls_write_u64(to, elector->rerun_checksum);
    ls_write_u64(to, elector->rerun_events);
    LS_EACH_SEAT (slot, elector->cut) {
        ls_tail tail = ls_stream_tail(&play->streams[slot]);
        ls_tail_write(to, &tail);
    }
}

bool ls_report_read(const ls_node *node, ls_bytes message, ls_report *report) {
    ls_reader reader = ls_reader_over(message);
    ls_ballot_header header = read_header(&reader);
    if (reader.failed || header.epoch != node->epoch.number ||
        header.number != node->play.leader.number ||
        header.forking != ls_says(&node->self, LS_IS_FORKING)) {
        return false;
    }
    report->accepted_number = ls_read_varint(&reader);
    report->accepted = ls_read_blob(&reader, reader.left);
    report->agreed = ls_read_turn(&reader);
    size_t unagreed = (size_t)ls_read_bounded(&reader, LS_CHECKSUM_RING);
    report->last = report->agreed + (int64_t)unagreed;
    report->has_voted = ls_read_u8(&reader) != 0;
    report->checksums = ls_read_span(&reader, (unagreed + 1) * sizeof(uint64_t));
    report->rerun = ls_read_turn(&reader) - 1;
    report->rerun_checksum = ls_read_u64(&reader);
    report->rerun_events = ls_read_u64(&reader);
    report->tails = (ls_bytes){reader.data, reader.left};
    for (int32_t left = ls_seat_count(node->play.leader.cut); left > 0; left--) {
        ls_tail_read(&reader);
    }
    return ls_reader_done(&reader);
}

void ls_answer_motions(ls_node *node) {
    ls_elector *elector = &node->play.elector;
    if (ls_says(&node->self, LS_IS_ALONE)) {
        return;
    }
    LS_EACH_SEAT (slot, node->epoch.present) {
        ls_contact *from = ls_contact_at(node, slot);
        if (from != NULL && from->motion.size > 0) {
            take_motion(node, from, slot);
        }
    }
    if (elector->report_stale) {
        elector->report_stale = false;
        ls_buffer *report = elector->leader == node->slot ? &node->self.report : &elector->report;
        write_report(node, report);
        node->report_version++;
        /* It is written only once, and the ballot would wait for it for ever. */
        if (report->failed) {
            ls_node_fail_memory(node);
        }
    }
}

void ls_rerun_for_ballot(ls_node *node) {
    ls_play *play = &node->play;
    ls_elector *elector = &play->elector;
    /* Now, so that the first report already holds the rerun. */
    if (ls_is_playing(node)) {
        ls_answer_motions(node);
    }
    int64_t turn = elector->rerun_wanted;
    if (turn == elector->rerun_done || turn < play->agreed || turn >= ls_own_vote(node)) {
        return;
    }
    ls_bytes events = ls_timeline_events_of(play->timeline, turn);
    elector->rerun_events = XXH3_64bits(events.data, events.size);
    if (ls_timeline_probe(play->timeline, turn, &elector->rerun_checksum, NULL, NULL) != LS_OK) {
        elector->rerun_checksum = *ls_checksum_slot(play, turn + 1);
    }
    elector->rerun_done = turn;
    elector->report_stale = true;
}

void ls_post_ballot(ls_node *node, ls_contact *to) {
    const ls_play *play = &node->play;
    int32_t slot = to->link->slot;
    if (slot == LS_NO_SLOT) {
        return;
    }
    if (play->leader.phase != LS_BALLOT_IDLE && to->told_motion != node->motion_version) {
        ls_link_post(to->link, LS_CONTROL, &play->leader.motion);
        to->told_motion = node->motion_version;
    }
    if (play->elector.leader == slot && to->told_report != node->report_version &&
        !play->elector.report_stale) {
        ls_link_post(to->link, LS_CONTROL, &play->elector.report);
        to->told_report = node->report_version;
    }
}
