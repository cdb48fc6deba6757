/* What a turn waits for, repeated in every datagram until it is acknowledged or outdated: seals,
 * stream bytes and votes. A loss costs one send interval, never a timeout. */
#include "protocol/parts.h"

enum {
    FRAME_PULSE = LS_FIRST_PROTOCOL_FRAME,
    FRAME_PULSE_WITH_CLOCK,
    FRAME_TURN = 0x80, /* with these bits, for the parts that follow the epoch, in this order: */
    HAS_SKIP = 1,
    HAS_DATA = 2,
    HAS_SEAL = 4,
    SEAL_AFTER_DATA = 8, /* the seal holds once the bytes in this frame are there */
    HAS_SEAL_OFFSET = 16,
    HAS_VOTE = 32,
    HAS_ACK = 64
};

enum {
    LONGEST_PULSE = 32,
    LONGEST_TURN_HEADER = 80,
    CLOCK_UNIT = LS_CLOCK_ONE / 64,
    STEP_UNIT_US = 100,
    DOUBLING_LOSS_PPM = 5000
};

#define LONGEST_BUSY_INTERVAL (33 * LS_MILLISECOND)

size_t ls_urgent_room(const ls_node *node) {
    return ls_mesh_room(&node->mesh) * 2 / 3;
}

static void read_pulse(ls_node *node, ls_contact *from, bool has_clock, ls_reader *reader) {
    uint64_t round = ls_read_varint(reader);
    ls_pulse pulse = {.heard = true};
    pulse.agreed = ls_read_turn(reader);
    pulse.pace = (int32_t)ls_read_bounded(reader, 100);
    pulse.step_us = (int32_t)ls_read_bounded(reader, UINT16_MAX) * STEP_UNIT_US;
    pulse.input_delay = (int32_t)ls_read_bounded(reader, UINT16_MAX);
    int64_t clock = has_clock ? ls_read_signed(reader) : 0;
    if (pulse.pace == 0 || clock < -LS_LARGEST_TURN || clock > LS_LARGEST_TURN * 64) {
        ls_reader_fail(reader);
    }
    if (reader->failed || round != node->epoch.round) {
        return;
    }
    pulse.agreed = ls_most(pulse.agreed, from->pulse.agreed);
    from->pulse = pulse;
    if (has_clock && node->epoch.started) {
        ls_clock_hear(node, from, clock * CLOCK_UNIT);
    }
}

static void write_pulse(const ls_node *node, const ls_link *link, ls_buffer *to) {
    const ls_pacing *pacing = &node->play.pacing;
    /* A peer without a seat has no routes, so it may not hear the senior. */
    bool has_clock = pacing->running && ls_is_seated(node) &&
                     (link->slot == LS_NO_SLOT || ls_keeps_the_clock(node));
    ls_write_u8(to, has_clock ? FRAME_PULSE_WITH_CLOCK : FRAME_PULSE);
    ls_write_varint(to, node->epoch.round);
    ls_write_varint(to, (uint64_t)node->play.agreed);
    ls_write_varint(to, (uint64_t)pacing->own_pace);
    ls_write_varint(to, (uint64_t)ls_least(pacing->step_cost / 16 / STEP_UNIT_US, UINT16_MAX));
    ls_write_varint(to, (uint64_t)pacing->lead + (uint64_t)pacing->buffer);
    if (has_clock) {
        ls_write_signed(to, pacing->clock / CLOCK_UNIT);
    }
}

typedef struct turn_frame {
    uint8_t parts;
    uint64_t epoch;
    ls_cursor base;
    int64_t valid_from;
    uint64_t offset;
    ls_bytes data;
    int64_t seal;
    uint64_t seal_offset;
    ls_vote vote;
} turn_frame;

static void read_turn_frame(ls_reader *reader, turn_frame *frame) {
    frame->epoch = ls_read_varint(reader);
    if ((frame->parts & HAS_SKIP) != 0) {
        frame->base.offset = ls_read_bounded(reader, LS_LARGEST_OFFSET);
        frame->base.next_turn = ls_read_turn(reader);
        frame->valid_from = ls_read_turn(reader);
    }
    if ((frame->parts & HAS_DATA) != 0) {
        frame->offset = ls_read_bounded(reader, LS_LARGEST_OFFSET);
        frame->data = ls_read_blob(reader, LS_LARGEST_DATAGRAM);
    }
    if ((frame->parts & HAS_SEAL) != 0) {
        frame->seal = ls_read_turn(reader);
    }
    if ((frame->parts & SEAL_AFTER_DATA) != 0) {
        frame->seal_offset = frame->offset + frame->data.size;
    } else if ((frame->parts & HAS_SEAL_OFFSET) != 0) {
        frame->seal_offset = ls_read_bounded(reader, LS_LARGEST_OFFSET);
    }
    if ((frame->parts & HAS_VOTE) != 0) {
        frame->vote.turns = frame->seal - ls_read_turn(reader);
        frame->vote.checksum = ls_read_u64(reader);
    }
}

static void write_turn_frame(ls_buffer *to, const turn_frame *frame) {
    ls_write_u8(to, FRAME_TURN | frame->parts);
    ls_write_varint(to, frame->epoch);
    if ((frame->parts & HAS_SKIP) != 0) {
        ls_write_varint(to, frame->base.offset);
        ls_write_varint(to, (uint64_t)frame->base.next_turn);
        ls_write_varint(to, (uint64_t)frame->valid_from);
    }
    if ((frame->parts & HAS_DATA) != 0) {
        ls_write_varint(to, frame->offset);
        ls_write_blob(to, frame->data.data, frame->data.size);
    }
    if ((frame->parts & HAS_SEAL) != 0) {
        ls_write_varint(to, (uint64_t)frame->seal);
    }
    if ((frame->parts & HAS_SEAL_OFFSET) != 0) {
        ls_write_varint(to, frame->seal_offset);
    }
    if ((frame->parts & HAS_VOTE) != 0) {
        ls_write_varint(to, (uint64_t)(frame->seal - frame->vote.turns));
        ls_write_u64(to, frame->vote.checksum);
    }
}

static void take_stream_parts(ls_node *node, ls_contact *from, const turn_frame *frame) {
    ls_stream *stream = &node->play.streams[from->link->slot];
    uint64_t parsed = stream->parsed.offset;
    if ((frame->parts & HAS_SKIP) != 0) {
        ls_stream_skip(stream, frame->base, frame->valid_from);
    }
    if ((frame->parts & HAS_DATA) != 0) {
        ls_stream_take(stream, frame->offset, frame->data);
        /* A segment's sender is waiting for the acknowledgement. */
        from->link->has_news |= (frame->parts & HAS_SEAL) == 0;
    }
    if ((frame->parts & HAS_SEAL) != 0) {
        ls_stream_take_seal(stream, frame->seal, frame->seal_offset);
    }
    node->play.inputs_changed |= stream->parsed.offset != parsed;
}

static void read_turn(ls_node *node, ls_contact *from, uint8_t first, ls_reader *reader) {
    turn_frame frame = {.parts = first};
    read_turn_frame(reader, &frame);
    const ls_epoch *epoch = &node->epoch;
    int32_t slot = from->link->slot;
    bool between_players = !reader->failed && ls_is_playing(node) && slot != LS_NO_SLOT;
    /* It takes two epochs to leave and return, so within one it is still the same stream. */
    if (between_players && frame.epoch >= epoch->chairs[slot].tenure &&
        frame.epoch <= epoch->number + 1) {
        take_stream_parts(node, from, &frame);
    }
    if (between_players && (first & HAS_VOTE) != 0 && frame.epoch == epoch->number) {
        ls_take_vote(from, frame.vote);
    }
    if ((first & HAS_ACK) == 0) {
        return;
    }
    if (between_players && frame.epoch >= epoch->chairs[node->slot].tenure &&
        from->standing.round == epoch->round) {
        ls_flow_read_ack(&from->stream, reader, node->play.streams[node->slot].in.queue.end,
                         &from->link->congestion, ls_now(node));
    } else {
        ls_flow_ignore_ack(reader);
    }
}

void ls_read_frame(ls_node *node, ls_contact *from, uint8_t first, ls_reader *reader) {
    if ((first & FRAME_TURN) != 0) {
        read_turn(node, from, first, reader);
    } else if (first == FRAME_PULSE || first == FRAME_PULSE_WITH_CLOCK) {
        read_pulse(node, from, first == FRAME_PULSE_WITH_CLOCK, reader);
    } else {
        ls_reader_fail(reader);
    }
}

/* Whole batches that a contact lacks ride in every datagram, if they fit. This is where they end,
 * and where bytes that go as segments begin. */
static uint64_t urgent_end(const ls_node *node, const ls_contact *to) {
    const ls_stream *own = &node->play.streams[node->slot];
    uint64_t from = to->stream.acked > own->base.offset ? to->stream.acked : own->base.offset;
    bool fits = from < own->parsed.offset && own->parsed.offset - from <= ls_urgent_room(node);
    return fits ? own->parsed.offset : from;
}

static turn_frame seal_for(const ls_node *node, const ls_contact *to) {
    const ls_stream *own = &node->play.streams[node->slot];
    turn_frame frame = {.parts = HAS_SEAL, .epoch = node->epoch.number, .seal = own->sealed};
    if (to->stream.acked >= own->parsed.offset) {
        return frame;
    }
    frame.offset = to->stream.acked;
    if (frame.offset < own->base.offset) {
        frame.parts |= HAS_SKIP;
        frame.base = own->base;
        frame.valid_from = own->valid_from;
        frame.offset = own->base.offset;
    }
    frame.data = ls_fifo_span(&own->in.queue, frame.offset, urgent_end(node, to));
    frame.parts |= frame.data.size > 0 ? HAS_DATA | SEAL_AFTER_DATA : HAS_SEAL_OFFSET;
    frame.seal_offset = own->parsed.offset;
    return frame;
}

static void add_turn(ls_node *node, ls_contact *to, ls_packet *packet, turn_frame frame) {
    ls_flow_in *theirs = &node->play.streams[to->link->slot].in;
    int64_t vote = ls_own_vote(node);
    if (vote > 0 && vote <= frame.seal) {
        frame.parts |= HAS_VOTE;
        frame.vote = (ls_vote){vote, *ls_checksum_slot(&node->play, vote)};
    }
    to->told_seal = frame.seal;
    to->told_vote = vote;
    /* A long acknowledgement gets a frame of its own, so that it can go in another datagram. */
    bool apart = theirs->owes_ack && theirs->range_count > 0;
    frame.parts |= theirs->owes_ack && !apart ? HAS_ACK : 0;
    ls_buffer *bytes = ls_packet_room(packet, LONGEST_TURN_HEADER + frame.data.size);
    write_turn_frame(bytes, &frame);
    if (apart) {
        bytes = ls_packet_room(packet, 12 + ls_flow_ack_size(theirs));
        write_turn_frame(bytes, &(turn_frame){.parts = HAS_ACK, .epoch = frame.epoch});
    }
    if (theirs->owes_ack) {
        ls_flow_write_ack(theirs, bytes);
    }
}

/* On a link that is overloaded, a second copy would only add to the loss. */
static bool wants_copy(const ls_link *link) {
    return link->gauge.loss_out_ppm > DOUBLING_LOSS_PPM &&
           link->gauge.round_trip - link->gauge.shortest_trip < 150 * LS_MILLISECOND;
}

static bool send_segments(ls_node *node, ls_contact *to, ls_packet *packet) {
    const ls_fifo *own = &node->play.streams[node->slot].in.queue;
    if (to->stream.acked == own->end && to->stream.count == 0) {
        return false;
    }
    ls_range wanted = {urgent_end(node, to), own->end};
    if (wanted.from >= wanted.to && to->stream.count == 0) {
        return false;
    }
    ls_flow_request request = ls_mesh_flow_request(&node->mesh, to->link, wanted);
    for (ls_range range; ls_flow_next(&to->stream, &request, &to->link->congestion, &range);) {
        write_turn_frame(&packet->frames,
                         &(turn_frame){.parts = HAS_DATA,
                                       .epoch = node->epoch.number,
                                       .offset = range.from,
                                       .data = ls_fifo_span(own, range.from, range.to)});
        ls_packet_send(packet);
    }
    return to->stream.next < own->end;
}

static ls_time interval_for(const ls_node *node, const ls_contact *to, bool streaming) {
    const ls_play *play = &node->play;
    ls_time idle = ls_mesh_quiet(&node->mesh) / 4;
    bool flowing = play->finished ? to->pulse.agreed < play->agreed
                                  : streaming && (!node->epoch.paused || play->agreed < play->run);
    bool busy = flowing || ls_link_backlog(to->link, LS_CONTROL) > 0;
    if (!busy || !ls_link_is_live(&node->mesh, to->link)) {
        return idle;
    }
    return ls_least(ls_least(play->pacing.period, LONGEST_BUSY_INTERVAL) * 5 / 4, idle);
}

static bool has_turn_news(const ls_node *node, const ls_contact *to) {
    const ls_play *play = &node->play;
    bool at_window = play->confirmed - play->agreed >= node->epoch.rules.window;
    return to->told_seal != play->streams[node->slot].sealed ||
           ((at_window || node->epoch.rules.window == 1) && to->told_vote != ls_own_vote(node));
}

/* Everyone must hear at once when the clock starts, and when the match has ended. */
static bool wants_pulse(const ls_node *node, const ls_contact *to) {
    const ls_play *play = &node->play;
    return to->owes_pulse || play->finished ||
           ls_gauge_wants_ping(&to->link->gauge, ls_now(node)) ||
           (play->pacing.running && play->pacing.tick < play->agreed);
}

/* Returns when this link next needs attention. */
static ls_time send_to(ls_node *node, ls_contact *to) {
    ls_link *link = to->link;
    bool streaming = ls_is_playing(node) && link->slot != LS_NO_SLOT;
    ls_time interval = interval_for(node, to, streaming);
    ls_packet packet;
    ls_packet_begin(&packet, &node->mesh, link);
    if (link->has_news || to->owes_pulse || ls_now(node) - link->sent_at >= interval ||
        (streaming && has_turn_news(node, to))) {
        turn_frame frame = {0};
        bool copy = false;
        if (streaming) {
            frame = seal_for(node, to);
            copy = frame.seal != to->told_seal && wants_copy(link);
            add_turn(node, to, &packet, frame);
        }
        if (wants_pulse(node, to)) {
            write_pulse(node, link, ls_packet_room(&packet, LONGEST_PULSE));
            to->owes_pulse = false;
        }
        ls_packet_add_link_frames(&packet);
        ls_packet_send(&packet);
        if (copy) {
            write_turn_frame(&packet.frames, &frame);
            ls_packet_send(&packet);
        }
    }
    bool busy = streaming && send_segments(node, to, &packet);
    busy |= ls_mesh_send_lanes(&node->mesh, link);
    return busy ? ls_now(node) + LS_MILLISECOND : link->sent_at + interval;
}

void ls_send_datagrams(ls_node *node) {
    node->deadline = ls_now(node) + 50 * LS_MILLISECOND;
    for (int32_t i = 0; i < node->mesh.link_count; i++) {
        ls_link *link = node->mesh.links[i];
        if (ls_link_is_open(link)) {
            node->deadline = ls_least(node->deadline, send_to(node, link->contact));
        }
    }
}
