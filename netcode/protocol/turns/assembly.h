/* From streams to the events of a turn: roster changes, then by player, then as sent. */
#ifndef LS_PROTOCOL_TURNS_ASSEMBLY_H
#define LS_PROTOCOL_TURNS_ASSEMBLY_H

#include "protocol/turns/inputs.h"

/* Fills `events` with what is here for the turn. Every peer leaves out the same forbidden events
 * and caps the same priorities, so a bad sender cannot split the match. Returns how many it left
 * out. */
int64_t ls_assemble(const ls_inputs *inputs, const ls_epoch *epoch, int64_t turn,
                    ls_buffer *events);
/* Whether another peer's ls_assemble could have given these events. */
bool ls_could_be_assembled(const ls_epoch *epoch, ls_bytes events);

/* Whether an event's `player` is a bot's seat, for which a player may send. */
static inline bool ls_is_bot(const ls_epoch *epoch, int32_t player) {
    return player >= 0 && player < LS_MAX_SEATS && ls_has(epoch->bots, player);
}

#endif
