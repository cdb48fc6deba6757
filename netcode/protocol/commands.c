/* This peer's own stream: queueing commands, batching them, sealing turns, and telling of those
 * that never run. */
#include "protocol/parts.h"

#include "base/memory.h"
#include "timeline/event_codec.h"

#include <inttypes.h>

enum {
    LARGEST_WAITING = 1024 * 1024,
    LARGEST_UNAGREED = 1024 * 1024,
    LARGE_BATCH = 32 * 1024,
    BATCH_FRAMING = 12,
    GOODBYE_TURNS = 8
};

typedef struct batch_note {
    int64_t turn;
    uint64_t last_id;
} batch_note;

static bool enqueue(ls_node *node, const ls_event *event, uint64_t id) {
    ls_buffer *encoded = &node->message;
    ls_buffer_clear(encoded);
    ls_event_write(encoded, event);
    return !encoded->failed &&
           ls_fifo_append_record(&node->outbox.waiting, (ls_bytes){(const uint8_t *)&id, sizeof id},
                                 ls_buffer_bytes(encoded));
}

static bool runs_bots(const ls_node *node) {
    return ls_is_playing(node) && ls_senior(node->epoch.present) == node->slot;
}

ls_result ls_accept_command(ls_node *node, const ls_event *event, uint64_t *id, ls_error *error) {
    ls_outbox *outbox = &node->outbox;
    if (!ls_is_playing(node) || ls_has_failed(node) || node->play.finished ||
        node->self.standing.leaving != 0) {
        return LS_FAIL(error, LS_ERROR_STATE,
                       "Only a player in a running match can send a command.");
    }
    bool for_bot = event->player >= 0 && event->player < LS_SLOTS &&
                   ls_has(node->epoch.bots, event->player) && runs_bots(node);
    if (event->player != node->slot && !for_bot) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Player %d cannot send an event for player %d.",
                       node->slot, event->player);
    }
    if (ls_fifo_size(&outbox->waiting) >= LARGEST_WAITING) {
        return LS_FAIL(error, LS_FULL, "Too many commands are waiting; try again later.");
    }
    if (!enqueue(node, event, outbox->last_accepted + 1)) {
        return LS_FAIL_MEMORY(error);
    }
    outbox->last_accepted++;
    if (id != NULL) {
        *id = outbox->last_accepted;
    }
    return LS_OK;
}

static bool has_command_room(ls_node *node) {
    if (node->play.command == NULL) {
        node->play.command = ls_allocate_raw(node->allocator, LS_MAX_COMMAND_SIZE);
    }
    if (node->play.command == NULL) {
        ls_node_fail_memory(node);
    }
    return node->play.command != NULL;
}

/* Commands that the game's callbacks write have no id. */
static void enqueue_written(ls_node *node, int32_t player, size_t size) {
    ls_event event = {
        .kind = LS_EVENT_MESSAGE, .player = player, .data = node->play.command, .size = size};
    if (size > LS_MAX_COMMAND_SIZE) {
        ls_node_fail_with(node, LS_ERROR_LIMIT, "The game wrote a command of %zu bytes into %d.",
                          size, LS_MAX_COMMAND_SIZE);
    } else if (!enqueue(node, &event, 0)) {
        ls_node_fail_memory(node);
    }
}

void ls_run_bots(ls_node *node) {
    ls_play *play = &node->play;
    if (node->epoch.bots == 0 || node->def.game.bot == NULL || !runs_bots(node) ||
        play->bots_ran_at == play->run || !ls_is_sound(node) || node->outbox.closed ||
        ls_fifo_size(&node->outbox.waiting) >= LARGEST_WAITING || !has_command_room(node)) {
        return;
    }
    play->bots_ran_at = play->run;
    LS_EACH_SEAT (slot, node->epoch.bots) {
        size_t size = node->def.game.bot(ls_timeline_world(play->timeline), slot, &play->bot_rng,
                                         play->command, LS_MAX_COMMAND_SIZE);
        if (size > 0) {
            enqueue_written(node, slot, size);
        }
    }
}

/* The most that any live voter has yet to acknowledge. */
static uint64_t unacknowledged(ls_node *node) {
    const ls_fifo *own = &node->play.streams[node->slot].in.queue;
    uint64_t least = own->end;
    LS_EACH_SEAT (slot, node->live & node->epoch.voters & ~ls_only(node->slot)) {
        uint64_t acked = ls_contact_at(node, slot)->stream.acked;
        least = acked < least ? acked : least;
    }
    return own->end - (least > own->start ? least : own->start);
}

static bool begin_batch(ls_node *node) {
    ls_outbox *outbox = &node->outbox;
    ls_buffer *batch = &node->message;
    ls_buffer_clear(batch);
    uint64_t taken = outbox->waiting.start;
    uint64_t last_id = outbox->last_batched;
    ls_bytes record;
    for (uint64_t next = taken; ls_fifo_record_at(&outbox->waiting, &next, &record); taken = next) {
        if (batch->size > 0 && batch->size + record.size > LARGE_BATCH) {
            break;
        }
        ls_reader reader = ls_reader_over(record);
        uint64_t id = ls_read_u64(&reader);
        last_id = id != 0 ? id : last_id;
        ls_write_bytes(batch, reader.data, reader.left);
    }
    if (batch->failed ||
        !ls_fifo_reserve(&outbox->batches, ls_fifo_size(&outbox->batches) + sizeof(batch_note)) ||
        !ls_stream_begin_batch(&node->play.streams[node->slot], ls_buffer_bytes(batch))) {
        ls_node_fail_memory(node);
        return false;
    }
    ls_fifo_drop(&outbox->waiting, taken);
    outbox->last_batched = last_id;
    return true;
}

static void end_batch(ls_node *node, int64_t turn) {
    batch_note note = {turn, node->outbox.last_batched};
    ls_stream_end_batch(&node->play.streams[node->slot], turn);
    (void)ls_fifo_append(&node->outbox.batches, (ls_bytes){(const uint8_t *)&note, sizeof note});
    node->play.inputs_changed = true;
}

/* A batch that fits in every datagram gets its turn at once. A larger one first travels, and gets a
 * turn when it has arrived, so that it never stalls anyone. */
static void fill_turn(ls_node *node, int64_t turn, bool must_go_now) {
    ls_stream *own = &node->play.streams[node->slot];
    if (!ls_stream_has_open_batch(own)) {
        if (ls_fifo_size(&node->outbox.waiting) == 0 ||
            ls_fifo_size(&own->in.queue) >= LARGEST_UNAGREED || !begin_batch(node)) {
            return;
        }
    }
    if (must_go_now || unacknowledged(node) + BATCH_FRAMING <= ls_urgent_room(node)) {
        end_batch(node, turn);
    }
}

/* One command on every turn, so each turn is sealed by itself. */
static void seal_with_input(ls_node *node, int64_t target) {
    ls_stream *own = &node->play.streams[node->slot];
    while (own->sealed < target && ls_fifo_size(&own->in.queue) < LARGEST_UNAGREED &&
           !ls_has_failed(node) && has_command_room(node)) {
        int64_t turn = own->sealed;
        enqueue_written(node, node->slot,
                        node->def.game.input(ls_timeline_world(node->play.timeline), node->slot,
                                             turn, node->play.command, LS_MAX_COMMAND_SIZE));
        fill_turn(node, turn, true);
    }
}

/* Seals far enough ahead to cover the ballot, so that nobody waits and nobody rolls back. */
static void seal_goodbye(ls_node *node) {
    ls_stream *own = &node->play.streams[node->slot];
    int64_t ballot = 3 * ls_longest_trip(node) / node->play.pacing.period + GOODBYE_TURNS;
    fill_turn(node, own->sealed, true);
    own->sealed += node->live == ls_only(node->slot) ? 0 : ballot;
    node->outbox.closed = true;
}

/* A new tenure has a new stream, of which nobody holds anything. */
void ls_open_own_stream(ls_node *node) {
    node->outbox.closed = false;
    LS_EACH_SEAT (slot, node->epoch.present) {
        ls_link *link = node->mesh.seats[slot];
        if (link != NULL) {
            ls_flow_reset(&link->contact->stream, &link->congestion);
        }
    }
}

void ls_seal(ls_node *node, bool may_call_game) {
    const ls_pacing *pacing = &node->play.pacing;
    if (!ls_is_playing(node) || !pacing->running || node->epoch.paused || node->outbox.closed ||
        node->play.finished) {
        return;
    }
    ls_stream *own = &node->play.streams[node->slot];
    int64_t target = pacing->tick + pacing->lead + 1;
    if (node->self.standing.leaving != 0) {
        seal_goodbye(node);
    } else if (node->def.game.input != NULL) {
        if (may_call_game) {
            seal_with_input(node, target);
        }
    } else if (own->sealed < target) {
        fill_turn(node, own->sealed, false);
        own->sealed = target;
    }
}

void ls_account_commands(ls_node *node, int64_t turn) {
    ls_fifo *batches = &node->outbox.batches;
    while (ls_fifo_size(batches) > 0) {
        batch_note note;
        memcpy(&note, ls_fifo_span(batches, batches->start, batches->end).data, sizeof note);
        if (note.turn >= turn) {
            return;
        }
        node->outbox.last_accounted = note.last_id;
        ls_fifo_drop(batches, batches->start + sizeof note);
    }
}

void ls_abandon_commands(ls_node *node, int64_t turn) {
    ls_outbox *outbox = &node->outbox;
    ls_account_commands(node, turn);
    uint64_t lost = outbox->last_accepted - outbox->last_accounted;
    if (lost > 0) {
        ls_notify(node,
                  (ls_notice){.kind = LS_NOTICE_COMMANDS_LOST,
                              .turn = turn,
                              .player = node->slot,
                              .value = (int64_t)lost,
                              .first_command = outbox->last_accounted + 1},
                  "%s at turn %" PRId64 ", before %" PRIu64 " of this player's commands %s due.",
                  node->play.finished ? "The match ended" : "This player left the match", turn,
                  lost, lost == 1 ? "was" : "were");
    }
    outbox->last_accounted = outbox->last_batched = outbox->last_accepted;
    ls_fifo_drop(&outbox->waiting, outbox->waiting.end);
    ls_fifo_drop(&outbox->batches, outbox->batches.end);
}
