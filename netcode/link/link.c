#include "link/link.h"

enum {
    RECEIVE_WINDOW = 2 * 1024 * 1024,
    LARGEST_BACKLOG = 64 * 1024 * 1024
};

void ls_link_init(ls_link *link, const ls_allocator *allocator, size_t max_size, ls_time now) {
    *link = (ls_link){
        .heard_at = now,
        .heard_directly_at = LS_LONG_AGO,
        .mutual_at = now,
        .mutual_directly_at = LS_LONG_AGO,
        .sent_at = LS_LONG_AGO,
        .seat = LS_NO_SEAT,
        .through = LS_NO_SEAT,
        .largest_message = RECEIVE_WINDOW,
    };
    ls_gauge_init(&link->gauge, now);
    ls_path_mtu_init(&link->mtu, LS_SMALLEST_DATAGRAM_LIMIT - LS_ROUTING_OVERHEAD,
                     max_size - LS_ROUTING_OVERHEAD);
    ls_congestion_init(&link->congestion);
    for (int lane = 0; lane < LS_LANES; lane++) {
        link->lanes[lane].outbox.allocator = allocator;
        link->lanes[lane].in.queue.allocator = allocator;
        link->lanes[lane].out.allocator = allocator;
        ls_flow_reset(&link->lanes[lane].out, &link->congestion);
    }
}

void ls_link_free(ls_link *link) {
    for (int lane = 0; lane < LS_LANES; lane++) {
        ls_fifo_free(&link->lanes[lane].outbox);
        ls_fifo_free(&link->lanes[lane].in.queue);
        ls_flow_reset(&link->lanes[lane].out, &link->congestion);
    }
    ls_wipe(link->sessions, sizeof link->sessions);
}

void ls_link_post(ls_link *link, ls_lane_name lane, const ls_buffer *message) {
    if (message->failed || ls_link_backlog(link, lane) > LARGEST_BACKLOG ||
        !ls_fifo_append_record(&link->lanes[lane].outbox, ls_buffer_bytes(message),
                               (ls_bytes){0})) {
        link->closing = true;
    }
    link->has_news |= lane == LS_CONTROL;
}

bool ls_link_peek(const ls_link *link, ls_lane_name lane, ls_bytes *message) {
    const ls_fifo *queue = &link->lanes[lane].in.queue;
    uint64_t offset = queue->start;
    return offset != queue->end && ls_fifo_record_at(queue, &offset, message);
}

void ls_link_pop(ls_link *link, ls_lane_name lane) {
    ls_fifo *queue = &link->lanes[lane].in.queue;
    uint64_t offset = queue->start;
    ls_bytes message;
    if (ls_fifo_record_at(queue, &offset, &message)) {
        ls_fifo_drop(queue, offset);
    }
}

void ls_link_read_data(ls_link *link, ls_lane_name lane, ls_reader *reader) {
    uint64_t offset = ls_read_bounded(reader, LS_LARGEST_OFFSET);
    ls_bytes bytes = ls_read_blob(reader, LS_LARGEST_DATAGRAM);
    if (reader->failed) {
        return;
    }
    /* The window grows past its usual size only to let one large message complete. */
    ls_bytes waiting;
    size_t limit =
        RECEIVE_WINDOW + (ls_link_peek(link, lane, &waiting) ? 0 : link->largest_message);
    ls_flow_take(&link->lanes[lane].in, offset, bytes, limit);
    link->has_news = true;
}

bool ls_link_has_oversized_message(const ls_link *link, ls_lane_name lane) {
    const ls_fifo *queue = &link->lanes[lane].in.queue;
    ls_reader oldest = ls_reader_over(ls_fifo_span(queue, queue->start, queue->end));
    return ls_read_u32(&oldest) > link->largest_message;
}

static void move_boundary_past(ls_lane *lane, uint64_t offset) {
    for (ls_bytes message; lane->boundary < offset && lane->boundary >= lane->outbox.start &&
                           ls_fifo_record_at(&lane->outbox, &lane->boundary, &message);) {
    }
}

void ls_link_retract_bulk(ls_link *link) {
    ls_lane *lane = &link->lanes[LS_BULK];
    move_boundary_past(lane, lane->out.next);
    ls_fifo_truncate(&lane->outbox, lane->boundary);
}

void ls_link_read_ack(ls_link *link, ls_lane_name lane, ls_reader *reader, ls_time now) {
    ls_lane *own = &link->lanes[lane];
    ls_flow_read_ack(&own->out, reader, own->outbox.end, &link->congestion, now);
    move_boundary_past(own, own->out.acked);
    ls_fifo_drop(&own->outbox, own->out.acked);
}
