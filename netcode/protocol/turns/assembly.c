#include "protocol/turns/assembly.h"

#include "timeline/event_codec.h"

static void add_leave(int32_t seat, ls_leave_cause cause, ls_buffer *to) {
    uint8_t byte = (uint8_t)cause;
    ls_event_write(
        to,
        &(ls_event){.kind = LS_EVENT_LEAVE, .player = seat, .data = &byte, .size = sizeof byte});
}

static void add_roster_changes(const ls_epoch *epoch, int64_t turn, ls_buffer *to) {
    LS_EACH_SEAT (seat, epoch->feeding | epoch->bots) {
        const ls_seat_record *record = &epoch->seats[seat];
        if (record->earlier.cause != 0 && record->earlier.tail.sealed == turn) {
            add_leave(seat, record->earlier.cause, to);
        }
        if (record->from == turn && !record->resumed) {
            char name[LS_NAME_SIZE];
            ls_name_of(epoch, seat, name);
            ls_event_write(
                to, &(ls_event){
                        .kind = LS_EVENT_JOIN, .player = seat, .data = name, .size = strlen(name)});
        }
        if (record->until == turn) {
            add_leave(seat, record->cause, to);
        }
    }
}

static ls_bytes batch_of(const ls_inputs *inputs, const ls_epoch *epoch, int32_t owner,
                         int64_t turn) {
    const ls_seat_record *record = &epoch->seats[owner];
    if (turn < record->earlier.tail.sealed) {
        return ls_tail_events(&record->earlier.tail, turn);
    }
    if (turn < record->from || turn >= record->until) {
        return (ls_bytes){0};
    }
    return ls_stream_events(&inputs->streams[owner], turn);
}

static bool may_send(const ls_epoch *epoch, int32_t owner, const ls_event *event) {
    return (event->player == owner || ls_is_bot(epoch, event->player)) &&
           event->kind != LS_EVENT_JOIN && event->kind != LS_EVENT_LEAVE &&
           (event->flags & (LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE)) == 0;
}

/* Copies one player's events out of the owner's batch. Returns how many were forbidden. */
static int64_t add_events(const ls_epoch *epoch, int32_t owner, int32_t player, ls_bytes batch,
                          ls_buffer *to) {
    int64_t forbidden = 0;
    bool opened_lobby = owner == epoch->host && !ls_has(epoch->latecomers, owner);
    uint32_t highest = opened_lobby ? LS_PRIORITY_SYSTEM : LS_PRIORITY_JOINED;
    for (ls_reader reader = ls_reader_over(batch); reader.left > 0;) {
        ls_event event;
        if (!ls_event_read(&reader, &event) || !may_send(epoch, owner, &event)) {
            forbidden++;
        } else if (event.player == player) {
            event.priority = event.priority < highest ? event.priority : highest;
            ls_event_write(to, &event);
        }
    }
    return forbidden;
}

int64_t ls_assemble(const ls_inputs *inputs, const ls_epoch *epoch, int64_t turn,
                    ls_buffer *events) {
    int64_t forbidden = 0;
    ls_buffer_clear(events);
    add_roster_changes(epoch, turn, events);
    LS_EACH_SEAT (player, epoch->feeding | epoch->bots) {
        if (!ls_has(epoch->bots, player)) {
            forbidden +=
                add_events(epoch, player, player, batch_of(inputs, epoch, player, turn), events);
            continue;
        }
        LS_EACH_SEAT (owner, turn >= epoch->seats[player].from ? epoch->feeding : 0) {
            add_events(epoch, owner, player, batch_of(inputs, epoch, owner, turn), events);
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
