/* The frames that travel outside the reliable lanes. A writer appends; a reader starts after the
 * frame's first byte. */
#ifndef LS_PROTOCOL_WIRE_FRAMES_H
#define LS_PROTOCOL_WIRE_FRAMES_H

#include "protocol/wire/message.h"

enum {
    LS_FRAME_PULSE = 16,
    LS_FRAME_PULSE_WITH_CLOCK,
    LS_FRAME_TURN = 0x80, /* plus the bits below */
    LS_LONGEST_PULSE = 34,
    LS_LONGEST_TURN_HEADER = 80,
    LS_CLOCK_ONE = 65536 /* one turn, on the match clock */
};

/* The parts of a turn frame, which follow its epoch in this order. */
enum {
    LS_HAS_SKIP = 1,
    LS_HAS_DATA = 2,
    LS_HAS_SEAL = 4,
    LS_SEAL_AFTER_DATA = 8, /* the seal holds once the bytes in this frame are there */
    LS_HAS_SEAL_OFFSET = 16,
    LS_HAS_VOTE = 32,
    LS_HAS_ACK = 64 /* which the stream's flow writes and reads itself */
};

/* What changes too often for a status, and is sent a few times a second. */
typedef struct ls_pulse {
    uint64_t round;
    int64_t agreed;
    int32_t pace; /* the percentage of full speed that its CPU allows; 0 until a pulse has come */
    int32_t step_us;
    int32_t input_delay;
    int32_t gap; /* turns: how long the recurring gaps in the receiver's own stream are */
    bool has_clock;
    int64_t clock;
} ls_pulse;

void ls_pulse_write(ls_buffer *to, const ls_pulse *pulse);
void ls_pulse_read(ls_reader *reader, uint8_t first, ls_pulse *pulse);

/* The chained checksum after so many turns. */
typedef struct ls_vote {
    int64_t turns;
    uint64_t checksum;
} ls_vote;

/* A place in a stream, between two batches. */
typedef struct ls_cursor {
    uint64_t offset;
    int64_t next_turn; /* one past the turn of the batch before */
} ls_cursor;

/* What a turn waits for: the sender's seal, the bytes of its stream, and its vote. */
typedef struct ls_turn_frame {
    uint8_t parts;
    uint64_t epoch;
    ls_cursor base; /* the sender has dropped what lies before */
    int64_t valid_from;
    uint64_t offset;
    ls_bytes data;
    int64_t seal;
    uint64_t seal_offset;
    ls_vote vote;
} ls_turn_frame;

void ls_turn_frame_write(ls_buffer *to, const ls_turn_frame *frame);
void ls_turn_frame_read(ls_reader *reader, uint8_t first, ls_turn_frame *frame);

#endif
