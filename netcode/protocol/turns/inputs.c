#include "protocol/turns/inputs.h"

#include "protocol/wire/epoch_codec.h"

void ls_inputs_free(ls_inputs *inputs) {
    for (int32_t seat = 0; seat < LS_MAX_SEATS; seat++) {
        ls_stream_free(&inputs->streams[seat]);
    }
}

bool ls_inputs_follow(ls_inputs *inputs, const ls_allocator *allocator, const ls_epoch *last,
                      const ls_epoch *next, ls_seats *started) {
    bool has_memory = true;
    *started = 0;
    inputs->changed = true;
    for (int32_t seat = 0; seat < next->rules.max_players; seat++) {
        const ls_seat_record *record = &next->seats[seat];
        ls_stream *stream = &inputs->streams[seat];
        bool is_new = stream->tenure != record->tenure;
        if (!ls_has(next->feeding, seat)) {
            ls_stream_free(stream);
            *stream = (ls_stream){0};
            continue;
        }
        if (is_new) {
            ls_stream_start(stream, allocator, record->tenure, record->from);
            *started |= ls_only(seat);
        }
        if (record->until != LS_NEVER && (is_new || last->seats[seat].until == LS_NEVER)) {
            has_memory &= ls_stream_replace(stream, &record->tail);
        }
    }
    return has_memory;
}

void ls_inputs_take_frame(ls_inputs *inputs, int32_t seat, const ls_turn_frame *frame) {
    ls_stream *stream = &inputs->streams[seat];
    uint64_t parsed = stream->parsed.offset;
    ls_stream_take_frame(stream, frame);
    inputs->changed |= stream->parsed.offset != parsed;
}

void ls_inputs_trim(ls_inputs *inputs, const ls_epoch *epoch, int64_t agreed) {
    LS_EACH_SEAT (seat, epoch->feeding) {
        ls_stream_trim(&inputs->streams[seat], agreed);
    }
}

void ls_inputs_hold(ls_inputs *inputs, ls_seats seats) {
    LS_EACH_SEAT (seat, seats & ~inputs->held) {
        inputs->held_at[seat] = inputs->streams[seat].sealed;
    }
    inputs->held = seats;
}

void ls_inputs_write_tails(const ls_inputs *inputs, ls_buffer *to) {
    LS_EACH_SEAT (seat, inputs->held) {
        ls_tail tail = ls_stream_tail(&inputs->streams[seat]);
        ls_tail_write(to, &tail);
    }
}

static int64_t usable_seal(const ls_inputs *inputs, int32_t seat) {
    int64_t sealed = inputs->streams[seat].sealed;
    return ls_has(inputs->held, seat) ? ls_min(sealed, inputs->held_at[seat]) : sealed;
}

ls_input_reach ls_inputs_reach(const ls_inputs *inputs, const ls_epoch *epoch, int32_t self) {
    ls_seats players = epoch->feeding & epoch->present;
    ls_seats others = ls_without(players, self);
    ls_input_reach reach = {.others_complete = LS_NEVER, .slowest = LS_NO_SEAT};
    LS_EACH_SEAT (seat, epoch->feeding & ~others) {
        reach.valid_from = ls_max(reach.valid_from, inputs->streams[seat].valid_from);
    }
    LS_EACH_SEAT (seat, others) {
        reach.valid_from = ls_max(reach.valid_from, inputs->streams[seat].valid_from);
        int64_t sealed =
            inputs->held == 0 ? inputs->streams[seat].sealed : usable_seal(inputs, seat);
        if (sealed < reach.others_complete) {
            reach.others_complete = sealed;
            reach.slowest = seat;
        }
    }
    int64_t own = ls_has(players, self) ? usable_seal(inputs, self) : LS_NEVER;
    reach.complete = ls_min(own, reach.others_complete);
    if (own < reach.others_complete ||
        (own == reach.complete && own != LS_NEVER && self < reach.slowest)) {
        reach.slowest = self;
    }
    if (epoch->stop != 0 && epoch->stop <= reach.complete) {
        reach.complete = epoch->stop;
        reach.slowest = LS_NO_SEAT;
    }
    return reach;
}
