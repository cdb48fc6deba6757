/* A viewer's commands: checked on arrival, held until the turn that they ask for, validated, and
 * given to the game. */
#include "view/authority.h"

#include "timeline/event_codec.h"

static bool within_command_rate(const ls_authority *authority, ls_view_client *client) {
    return ls_rate_limit_take(&client->command_rate, authority->station.endpoint.mesh.now,
                              LS_SECOND / authority->def.commands_per_second, LS_SECOND);
}

static bool may_send(const ls_view_client *client, const ls_event *event) {
    return client->player != LS_NO_PLAYER && event->player == client->player &&
           event->kind != LS_EVENT_JOIN && event->kind != LS_EVENT_LEAVE &&
           (event->flags & (LS_EVENT_FLAG_TRANSIENT | LS_EVENT_FLAG_IGNORABLE)) == 0;
}

/* Returns NULL if the command was queued, or else the counter for the cause of its refusal. */
static int64_t *queue_command(ls_authority *authority, ls_view_client *client, ls_bytes message) {
    ls_authority_info *totals = &authority->totals;
    ls_reader reader = ls_reader_over(message);
    uint64_t turn = ls_read_varint(&reader);
    ls_bytes encoded = {reader.data, reader.left};
    ls_event event;
    if (!ls_event_read(&reader, &event) || !ls_reader_done(&reader)) {
        return &totals->malformed;
    }
    if (!may_send(client, &event)) {
        return &totals->forbidden;
    }
    if (event.size + event.extra_size > authority->def.max_command_size ||
        ls_fifo_size(&client->queue) > LS_MOST_PENDING_BYTES ||
        !within_command_rate(authority, client)) {
        return &totals->flooded;
    }
    int64_t furthest = authority->open_turn + authority->turn_rate + 2;
    totals->clamped += turn > (uint64_t)furthest;
    ls_queued_command queued = {client->received,
                                turn > (uint64_t)furthest ? furthest : (int64_t)turn};
    ls_bytes header = {(const uint8_t *)&queued, sizeof queued};
    return ls_fifo_append_record(&client->queue, header, encoded) ? NULL : &totals->flooded;
}

void ls_authority_take_commands(ls_authority *authority, ls_view_client *client) {
    for (ls_bytes message; ls_link_peek(client->link, LS_CONTROL, &message);) {
        client->received++;
        int64_t *refusals = queue_command(authority, client, message);
        if (refusals != NULL) {
            ++*refusals;
            client->refused++;
        }
        ls_link_pop(client->link, LS_CONTROL);
    }
}

static bool is_valid(ls_authority *authority, ls_event event) {
    ls_station *station = &authority->station;
    if (station->rules.validate == NULL) {
        return true;
    }
    ls_buffer_clear(&station->scratch);
    if (!ls_buffer_reserve(&station->scratch, event.size + event.extra_size + 16)) {
        return false;
    }
    ls_event_align(&event, &station->scratch);
    return station->rules.validate(authority->def.context, authority->world, &event);
}

/* False if the match cannot take it just now. */
static bool submit(ls_authority *authority, const ls_event *event) {
    if (authority->timeline != NULL) {
        ls_event_write(&authority->commands, event);
        return true;
    }
    if (ls_match_send_event(authority->def.match, event, NULL) != LS_OK) {
        return false;
    }
    if (authority->on_entered != NULL) {
        authority->on_entered(authority->def.context, event);
    }
    return true;
}

void ls_authority_enter_commands(ls_authority *authority, ls_view_client *client) {
    ls_fifo *queue = &client->queue;
    ls_bytes record;
    for (uint64_t next = client->entered; ls_fifo_record_at(queue, &next, &record);
         client->entered = next) {
        ls_reader reader = ls_reader_over(record);
        ls_queued_command queued;
        ls_event event;
        ls_read_bytes(&reader, &queued, sizeof queued);
        if (queued.turn > authority->open_turn || !ls_event_read(&reader, &event)) {
            return;
        }
        if (!is_valid(authority, event)) {
            authority->totals.invalid++;
            client->refused++;
            continue;
        }
        if (!submit(authority, &event)) {
            return;
        }
        authority->totals.commands++;
        authority->totals.late += queued.turn < authority->open_turn;
        queued.turn = authority->open_turn;
        memcpy(ls_fifo_at(queue, next - record.size), &queued, sizeof queued);
    }
}

uint64_t ls_authority_settle_commands(const ls_authority *authority, ls_view_client *client) {
    ls_fifo *queue = &client->queue;
    ls_bytes record;
    for (uint64_t next = queue->start; ls_fifo_record_at(queue, &next, &record);) {
        ls_queued_command queued;
        memcpy(&queued, record.data, sizeof queued);
        if (next > client->entered || queued.turn >= ls_world_turns(authority->world)) {
            return queued.number - 1;
        }
        ls_fifo_drop(queue, next);
    }
    return client->received;
}
