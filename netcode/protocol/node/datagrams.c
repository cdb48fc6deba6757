#include "protocol/node/datagrams.h"

#include "protocol/node/timing.h"

#define LONGEST_BUSY_INTERVAL (33 * LS_MILLISECOND)
#define LONGEST_REST (50 * LS_MILLISECOND)

enum {
    DOUBLING_LOSS_PPM = 5000,
    LONGEST_ACK_HEADER = 12
};

static const ls_stream *own_stream(const ls_node *node) {
    return &node->round.inputs.streams[node->peers.self];
}

static void read_pulse(ls_node *node, const ls_link *from, uint8_t first, ls_reader *reader) {
    ls_pulse *last = &ls_peer_of(from)->info.pulse;
    ls_pulse pulse;
    ls_pulse_read(reader, first, &pulse);
    if (reader->failed || pulse.round != node->epoch.round) {
        return;
    }
    pulse.agreed = ls_max(pulse.agreed, last->agreed);
    *last = pulse;
    node->round.pulse_at = from->seat != LS_NO_SEAT ? ls_now(node) : node->round.pulse_at;
    if (pulse.has_clock && node->epoch.started) {
        ls_node_hear_clock(node, from, pulse.clock);
    }
}

static void read_turn(ls_node *node, ls_link *from, uint8_t first, ls_reader *reader) {
    const ls_epoch *epoch = &node->epoch;
    ls_turn_frame frame;
    ls_turn_frame_read(reader, first, &frame);
    bool between_players = !reader->failed && ls_is_playing(node) && from->seat != LS_NO_SEAT;
    /* A sender that is one epoch ahead still has the same stream, since it takes two epochs to
     * leave and return. */
    if (between_players && frame.epoch >= epoch->seats[from->seat].tenure &&
        frame.epoch <= epoch->number + 1) {
        ls_inputs_take_frame(&node->round.inputs, from->seat, &frame);
        /* Bytes without a seal are a segment, whose sender is waiting for the acknowledgement. */
        from->has_news |= (first & (LS_HAS_DATA | LS_HAS_SEAL)) == LS_HAS_DATA;
    }
    if (between_players && (first & LS_HAS_VOTE) != 0 && frame.epoch == epoch->number) {
        ls_votes_take(&node->round.votes, from->seat, frame.vote);
    }
    if ((first & LS_HAS_ACK) == 0) {
        return;
    }
    if (between_players && frame.epoch >= epoch->seats[node->peers.self].tenure &&
        ls_info_of(from)->status.round == epoch->round) {
        ls_flow_read_ack(&from->contact->stream, reader, own_stream(node)->in.queue.end,
                         &from->congestion, ls_now(node));
    } else {
        ls_flow_ignore_ack(reader);
    }
}

void ls_read_frame(ls_node *node, ls_link *from, uint8_t first, ls_reader *reader) {
    if ((first & LS_FRAME_TURN) != 0) {
        read_turn(node, from, first, reader);
    } else if (first == LS_FRAME_PULSE || first == LS_FRAME_PULSE_WITH_CLOCK) {
        read_pulse(node, from, first, reader);
    } else {
        ls_reader_fail(reader);
    }
}

static void add_pulse(const ls_node *node, ls_packet *packet) {
    const ls_round *round = &node->round;
    ls_pulse pulse = {
        .round = node->epoch.round,
        .agreed = round->frontier.agreed,
        .pace = round->cpu.pace,
        .step_us = (int32_t)ls_min(ls_cpu_step_cost(&round->cpu), INT32_MAX),
        .input_delay = ls_input_delay(node),
        .gap = packet->link->seat != LS_NO_SEAT ? round->delay.streams[packet->link->seat].gap : 0,
        /* Every player tells guests the clock: without routes they may not reach the senior. */
        .has_clock = round->clock.running && ls_is_seated(node) &&
                     (packet->link->seat == LS_NO_SEAT || ls_keeps_the_clock(node)),
        .clock = round->clock.position};
    ls_pulse_write(ls_packet_room(packet, LS_LONGEST_PULSE), &pulse);
    packet->link->contact->told_pulse = node->pulse_version;
}

static void add_turn(ls_node *node, ls_packet *packet, ls_turn_frame *frame, ls_vote vote) {
    ls_contact *to = packet->link->contact;
    ls_flow_in *theirs = &node->round.inputs.streams[packet->link->seat].in;
    uint8_t parts = frame->parts;
    if (vote.turns > 0 && vote.turns <= frame->seal) {
        frame->parts |= LS_HAS_VOTE;
        frame->vote = vote;
    }
    to->told_seal = frame->seal;
    to->told_vote = vote.turns;
    /* A long acknowledgement gets a frame of its own, so that it can go in another datagram. */
    bool apart = theirs->owes_ack && theirs->range_count > 0;
    frame->parts |= theirs->owes_ack && !apart ? LS_HAS_ACK : 0;
    ls_buffer *bytes = ls_packet_room(packet, LS_LONGEST_TURN_HEADER + frame->data.size);
    ls_turn_frame_write(bytes, frame);
    frame->parts = parts; /* a second copy has only these */
    if (apart) {
        bytes = ls_packet_room(packet, LONGEST_ACK_HEADER + ls_flow_ack_size(theirs));
        ls_turn_frame_write(bytes, &(ls_turn_frame){.parts = LS_HAS_ACK, .epoch = frame->epoch});
    }
    if (theirs->owes_ack) {
        ls_flow_write_ack(theirs, bytes);
    }
}

/* On a link that is overloaded, a second copy would only add to the loss. */
static bool wants_copy(const ls_node *node, const ls_link *link) {
    return link->gauge.loss_out_ppm > DOUBLING_LOSS_PPM &&
           ls_cadence_allows_copy(&node->cadence, own_stream(node)->sealed + link->seat) &&
           link->gauge.round_trip - link->gauge.shortest_trip < 150 * LS_MILLISECOND;
}

/* True if bytes are left that congestion holds back. */
static bool send_segments(ls_node *node, ls_packet *packet) {
    ls_link *link = packet->link;
    ls_flow_out *flow = &link->contact->stream;
    const ls_stream *own = own_stream(node);
    const ls_fifo *bytes = &own->in.queue;
    if (flow->acked == bytes->end && flow->count == 0) {
        return false;
    }
    ls_range wanted = {ls_stream_urgent_end(own, flow->acked, ls_urgent_room(link)), bytes->end};
    if (wanted.from >= wanted.to && flow->count == 0) {
        return false;
    }
    for (ls_range range; ls_mesh_next_segment(node->mesh, link, flow, wanted, &range);) {
        ls_turn_frame_write(&packet->frames,
                            &(ls_turn_frame){.parts = LS_HAS_DATA,
                                             .epoch = node->epoch.number,
                                             .offset = range.from,
                                             .data = ls_fifo_span(bytes, range.from, range.to)});
        ls_packet_send(packet);
    }
    return flow->next < bytes->end;
}

static ls_time interval_for(const ls_node *node, const ls_link *link, bool streaming) {
    const ls_frontier *frontier = &node->round.frontier;
    ls_time idle = ls_mesh_quiet(node->mesh) / 4;
    bool flowing = ls_has_finished(node)
                       ? ls_info_of(link)->pulse.agreed < frontier->agreed
                       : streaming && (!node->epoch.paused || frontier->agreed < frontier->run);
    bool busy = flowing || ls_link_backlog(link, LS_CONTROL) > 0;
    if (!ls_link_is_live(node->mesh, link)) {
        return ls_mesh_backoff(node->mesh, link->heard_at, idle);
    }
    if (!busy) {
        return idle;
    }
    ls_time usual = ls_min(ls_min(node->round.clock.period, LONGEST_BUSY_INTERVAL) * 5 / 4, idle);
    return ls_max(usual, node->cadence.spacing * 5 / 4);
}

static bool has_turn_news(const ls_node *node, const ls_contact *to) {
    if (ls_cadence_skips_turns(&node->cadence)) {
        return ls_cadence_is_due(&node->cadence, to->told_seal + to->seat,
                                 own_stream(node)->sealed + to->seat);
    }
    const ls_frontier *frontier = &node->round.frontier;
    bool at_window = frontier->confirmed - frontier->agreed >= node->epoch.rules.window;
    return to->told_seal != own_stream(node)->sealed ||
           ((at_window || node->epoch.rules.window == 1) && to->told_vote != ls_own_vote(node));
}

/* Everyone must hear at once when the clock starts, and when the match has ended. */
static bool wants_pulse(const ls_node *node, const ls_link *link) {
    const ls_round *round = &node->round;
    return link->contact->told_pulse != node->pulse_version || ls_has_finished(node) ||
           ls_gauge_wants_ping(&link->gauge, ls_now(node)) ||
           (round->clock.running && round->clock.tick < round->frontier.agreed);
}

static void send_news(ls_node *node, ls_packet *packet, bool streaming, ls_vote vote) {
    const ls_link *link = packet->link;
    ls_turn_frame frame;
    bool copy = false;
    if (streaming) {
        frame = ls_stream_frame_for(own_stream(node), link->contact->stream.acked,
                                    ls_urgent_room(link));
        frame.epoch = node->epoch.number;
        copy = frame.seal != link->contact->told_seal && wants_copy(node, link);
        add_turn(node, packet, &frame, vote);
    }
    if (wants_pulse(node, link)) {
        add_pulse(node, packet);
    }
    ls_packet_add_link_frames(packet);
    ls_cadence_count(&node->cadence, packet->frames.size);
    ls_packet_send(packet);
    if (copy) {
        ls_turn_frame_write(&packet->frames, &frame);
        ls_packet_send(packet);
    }
}

/* Returns when this link next needs attention. */
static ls_time send_on(ls_node *node, ls_link *link, ls_vote vote) {
    bool streaming = ls_is_playing(node) && link->seat != LS_NO_SEAT;
    ls_time interval = interval_for(node, link, streaming);
    ls_packet packet;
    ls_packet_begin(&packet, node->mesh, link);
    /* When turns must wait for the uplink, so do acknowledgements, except those of a download. */
    bool may_wait =
        streaming && ls_cadence_skips_turns(&node->cadence) && !link->lanes[LS_BULK].in.owes_ack;
    if ((link->has_news && !may_wait) || link->contact->told_pulse != node->pulse_version ||
        ls_now(node) - link->sent_at >= interval ||
        (streaming && has_turn_news(node, link->contact))) {
        send_news(node, &packet, streaming, vote);
    }
    bool busy = streaming && send_segments(node, &packet);
    busy |= ls_link_has_lane_work(link) && ls_mesh_send_lanes(node->mesh, link);
    return busy ? ls_now(node) + LS_MILLISECOND : link->sent_at + interval;
}

ls_time ls_send_datagrams(ls_node *node) {
    ls_time deadline = ls_now(node) + LONGEST_REST;
    ls_mesh *mesh = node->mesh;
    ls_cadence_fit(&node->cadence, mesh, node->round.clock.period);
    mesh->ack_delay = ls_cadence_skips_turns(&node->cadence) ? node->cadence.spacing : 0;
    ls_vote vote = {ls_own_vote(node), 0};
    vote.checksum = vote.turns > 0 ? ls_frontier_checksum(&node->round.frontier, vote.turns) : 0;
    for (int32_t i = 0; i < mesh->link_count; i++) {
        ls_link *link = mesh->links[(i + node->cadence.first_link) % mesh->link_count];
        if (ls_link_is_open(link)) {
            deadline = ls_min(deadline, send_on(node, link, vote));
        }
    }
    return deadline;
}
