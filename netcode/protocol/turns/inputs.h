/* Every player's stream, and how far they reach together. */
#ifndef LS_PROTOCOL_TURNS_INPUTS_H
#define LS_PROTOCOL_TURNS_INPUTS_H

#include "protocol/turns/stream.h"

/* Starts zeroed. */
typedef struct ls_inputs {
    ls_stream streams[LS_MAX_SEATS];
    /* A ballot may cut these streams where this peer reported them, so they are not run past it. */
    ls_seats held;
    int64_t held_at[LS_MAX_SEATS];
    bool changed; /* turns that were run on a guess may have other events now */
} ls_inputs;

typedef struct ls_input_reach {
    int64_t valid_from;
    int64_t complete;        /* every input of every turn before this is here */
    int64_t others_complete; /* the same, leaving this peer's own aside */
    int32_t slowest;
} ls_input_reach;

void ls_inputs_free(ls_inputs *inputs);

/* Starts the streams of new tenures, whose seats it gives in `started`, and cuts those that have
 * ended. False if there is no memory. */
bool ls_inputs_follow(ls_inputs *inputs, const ls_allocator *allocator, const ls_epoch *last,
                      const ls_epoch *next, ls_seats *started);
void ls_inputs_take_frame(ls_inputs *inputs, int32_t seat, const ls_turn_frame *frame);

static inline void ls_inputs_note_change(ls_inputs *inputs) {
    inputs->changed = true;
}

/* True once after any change. */
static inline bool ls_inputs_take_change(ls_inputs *inputs) {
    bool changed = inputs->changed;
    inputs->changed = false;
    return changed;
}

/* Drops the batches of turns that are agreed. */
void ls_inputs_trim(ls_inputs *inputs, const ls_epoch *epoch, int64_t agreed);

/* Holds exactly these streams. One that is held already stays where it was. */
void ls_inputs_hold(ls_inputs *inputs, ls_seats seats);
/* Appends the tails of the held streams, as a promise carries them. */
void ls_inputs_write_tails(const ls_inputs *inputs, ls_buffer *to);

ls_input_reach ls_inputs_reach(const ls_inputs *inputs, const ls_epoch *epoch, int32_t self);

#endif
