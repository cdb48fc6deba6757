/* From streams to the events of a turn: roster changes, then by player, then as sent. */
#include "protocol/parts.h"

#include "timeline/event_codec.h"

ls_inputs ls_inputs_at_hand(const ls_node *node) {
    const ls_play *play = &node->play;
    ls_inputs inputs = {.complete = LS_NEVER, .others_complete = LS_NEVER, .slowest = LS_NO_SLOT};
    LS_EACH_SEAT (slot, node->epoch.feeding) {
        const ls_stream *stream = &play->streams[slot];
        inputs.valid_from = ls_most(inputs.valid_from, stream->valid_from);
        if (!ls_has(node->epoch.present, slot)) {
            continue;
        }
        int64_t sealed = stream->sealed;
        if (ls_has(play->elector.cut, slot)) {
            sealed = ls_least(sealed, play->elector.holds[slot]);
        }
        if (sealed < inputs.complete) {
            inputs.complete = sealed;
            inputs.slowest = slot;
        }
        if (slot != node->slot) {
            inputs.others_complete = ls_least(inputs.others_complete, sealed);
        }
    }
    return inputs;
}

static void add_roster_changes(const ls_epoch *epoch, int64_t turn, ls_buffer *to) {
    LS_EACH_SEAT (slot, epoch->feeding | epoch->bots) {
        const ls_chair *chair = &epoch->chairs[slot];
        if (chair->from == turn && !chair->resumed) {
            char name[LS_NAME_SIZE];
            ls_name_of(epoch, slot, name);
            ls_event_write(
                to, &(ls_event){
                        .kind = LS_EVENT_JOIN, .player = slot, .data = name, .size = strlen(name)});
        }
        if (chair->until == turn) {
            uint8_t cause = (uint8_t)chair->cause;
            ls_event_write(to, &(ls_event){.kind = LS_EVENT_LEAVE,
                                           .player = slot,
                                           .data = &cause,
                                           .size = sizeof cause});
        }
    }
}

static ls_bytes batch_of(const ls_node *node, int32_t owner, int64_t turn) {
    const ls_chair *chair = &node->epoch.chairs[owner];
    if (turn < chair->from || turn >= chair->until) {
        return (ls_bytes){0};
    }
    return ls_stream_events(&node->play.streams[owner], turn);
}

static bool may_send(const ls_epoch *epoch, int32_t owner, const ls_event *event) {
    bool for_bot =
        event->player >= 0 && event->player < LS_SLOTS && ls_has(epoch->bots, event->player);
    return (event->player == owner || for_bot) && event->kind != LS_EVENT_JOIN &&
           event->kind != LS_EVENT_LEAVE &&
           (event->flags & (LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE)) == 0;
}

/* Copies one player's events out of a batch. Every peer leaves out the same forbidden ones, and
 * caps the same priorities, so a bad sender cannot split the match. Returns how many it left out.
 */
static int64_t add_events(ls_node *node, int32_t owner, int32_t player, ls_bytes batch) {
    int64_t forbidden = 0;
    uint32_t highest = owner == node->epoch.host ? LS_PRIORITY_SYSTEM : LS_PRIORITY_JOINED;
    for (ls_reader reader = ls_reader_over(batch); reader.left > 0;) {
        ls_event event;
        if (!ls_event_read(&reader, &event) || !may_send(&node->epoch, owner, &event)) {
            forbidden++;
        } else if (event.player == player) {
            event.priority = event.priority < highest ? event.priority : highest;
            ls_event_write(&node->play.events, &event);
        }
    }
    return forbidden;
}

int64_t ls_assemble(ls_node *node, int64_t turn) {
    const ls_epoch *epoch = &node->epoch;
    int64_t forbidden = 0;
    ls_buffer_clear(&node->play.events);
    add_roster_changes(epoch, turn, &node->play.events);
    LS_EACH_SEAT (player, epoch->feeding | epoch->bots) {
        if (!ls_has(epoch->bots, player)) {
            forbidden += add_events(node, player, player, batch_of(node, player, turn));
            continue;
        }
        LS_EACH_SEAT (owner, epoch->feeding) {
            add_events(node, owner, player, batch_of(node, owner, turn));
        }
    }
    return forbidden;
}

bool ls_could_be_assembled(const ls_epoch *epoch, ls_bytes events) {
    for (ls_reader reader = ls_reader_over(events); reader.left > 0;) {
        ls_event event;
        if (!ls_event_read(&reader, &event) || event.player < 0 ||
            event.player >= epoch->rules.max_players ||
            (event.kind == LS_EVENT_JOIN && event.size >= LS_NAME_SIZE) ||
            (event.kind == LS_EVENT_LEAVE && event.size != 1)) {
            return false;
        }
    }
    return true;
}
