#include "protocol/wire/frames.h"

enum {
    CLOCK_UNIT = LS_CLOCK_ONE / 64,
    STEP_UNIT_US = 100
};

void ls_pulse_write(ls_buffer *to, const ls_pulse *pulse) {
    ls_write_u8(to, pulse->has_clock ? LS_FRAME_PULSE_WITH_CLOCK : LS_FRAME_PULSE);
    ls_write_varint(to, pulse->round);
    ls_write_varint(to, (uint64_t)pulse->agreed);
    ls_write_varint(to, (uint64_t)pulse->pace);
    ls_write_varint(to, (uint64_t)ls_min(pulse->step_us / STEP_UNIT_US, UINT16_MAX));
    ls_write_varint(to, (uint64_t)pulse->input_delay);
    ls_write_varint(to, (uint64_t)pulse->gap);
    if (pulse->has_clock) {
        ls_write_signed(to, pulse->clock / CLOCK_UNIT);
    }
}

void ls_pulse_read(ls_reader *reader, uint8_t first, ls_pulse *pulse) {
    *pulse = (ls_pulse){.has_clock = first == LS_FRAME_PULSE_WITH_CLOCK};
    pulse->round = ls_read_varint(reader);
    pulse->agreed = ls_read_turn(reader);
    pulse->pace = (int32_t)ls_read_bounded(reader, 100);
    pulse->step_us = (int32_t)ls_read_bounded(reader, UINT16_MAX) * STEP_UNIT_US;
    pulse->input_delay = (int32_t)ls_read_bounded(reader, UINT16_MAX);
    pulse->gap = (int32_t)ls_read_bounded(reader, LS_MAX_WINDOW);
    int64_t clock = pulse->has_clock ? ls_read_signed(reader) : 0;
    if (pulse->pace == 0 || clock < -LS_LARGEST_TURN || clock > LS_LARGEST_TURN * 64) {
        ls_reader_fail(reader);
    } else {
        pulse->clock = clock * CLOCK_UNIT;
    }
}

void ls_turn_frame_write(ls_buffer *to, const ls_turn_frame *frame) {
    ls_write_u8(to, LS_FRAME_TURN | frame->parts);
    ls_write_varint(to, frame->epoch);
    if ((frame->parts & LS_HAS_SKIP) != 0) {
        ls_write_varint(to, frame->base.offset);
        ls_write_varint(to, (uint64_t)frame->base.next_turn);
        ls_write_varint(to, (uint64_t)frame->valid_from);
    }
    if ((frame->parts & LS_HAS_DATA) != 0) {
        ls_write_varint(to, frame->offset);
        ls_write_blob(to, frame->data.data, frame->data.size);
    }
    if ((frame->parts & LS_HAS_SEAL) != 0) {
        ls_write_varint(to, (uint64_t)frame->seal);
    }
    if ((frame->parts & LS_HAS_SEAL_OFFSET) != 0) {
        ls_write_varint(to, frame->seal_offset);
    }
    if ((frame->parts & LS_HAS_VOTE) != 0) {
        ls_write_varint(to, (uint64_t)(frame->seal - frame->vote.turns));
        ls_write_u64(to, frame->vote.checksum);
    }
}

void ls_turn_frame_read(ls_reader *reader, uint8_t first, ls_turn_frame *frame) {
    *frame = (ls_turn_frame){.parts = first & (LS_FRAME_TURN - 1)};
    frame->epoch = ls_read_varint(reader);
    if ((first & LS_HAS_SKIP) != 0) {
        frame->base.offset = ls_read_bounded(reader, LS_LARGEST_NUMBER);
        frame->base.next_turn = ls_read_turn(reader);
        frame->valid_from = ls_read_turn(reader);
    }
    if ((first & LS_HAS_DATA) != 0) {
        frame->offset = ls_read_bounded(reader, LS_LARGEST_NUMBER);
        frame->data = ls_read_blob(reader, reader->left);
    }
    if ((first & LS_HAS_SEAL) != 0) {
        frame->seal = ls_read_turn(reader);
    }
    if ((first & LS_SEAL_AFTER_DATA) != 0) {
        frame->seal_offset = frame->offset + frame->data.size;
    } else if ((first & LS_HAS_SEAL_OFFSET) != 0) {
        frame->seal_offset = ls_read_bounded(reader, LS_LARGEST_NUMBER);
    }
    if ((first & LS_HAS_VOTE) != 0) {
        frame->vote.turns = frame->seal - ls_read_turn(reader);
        frame->vote.checksum = ls_read_u64(reader);
    }
}
