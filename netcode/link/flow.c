#include "link/flow.h"

#include "base/memory.h"

enum {
    SEGMENTS = 512,
    LARGEST_GAP = 1024 * 1024 /* how far beyond the first missing byte others are kept */
};

#define REORDERING (8 * LS_MILLISECOND)

struct ls_segment {
    ls_range range;
    ls_time sent_at;
    uint32_t resent_part; /* bytes; a segment that has become too large is resent in parts */
    bool arrived;
    bool resent;
};

static void remove_ranges(ls_flow_in *flow, uint32_t at, uint32_t count) {
    flow->range_count -= count;
    memmove(&flow->ranges[at], &flow->ranges[at + count],
            (flow->range_count - at) * sizeof(ls_range));
}

static void absorb_ranges(ls_flow_in *flow) {
    uint32_t count = 0;
    for (; count < flow->range_count && flow->ranges[count].from <= flow->queue.end; count++) {
        if (flow->ranges[count].to > flow->queue.end) {
            flow->queue.end = flow->ranges[count].to;
        }
    }
    if (count > 0) {
        remove_ranges(flow, 0, count);
    }
}

static void add_range(ls_flow_in *flow, ls_range range) {
    uint32_t at = 0;
    while (at < flow->range_count && flow->ranges[at].to < range.from) {
        at++;
    }
    uint32_t past = at;
    for (; past < flow->range_count && flow->ranges[past].from <= range.to; past++) {
        range.from = flow->ranges[past].from < range.from ? flow->ranges[past].from : range.from;
        range.to = flow->ranges[past].to > range.to ? flow->ranges[past].to : range.to;
    }
    remove_ranges(flow, at, past - at);
    if (flow->range_count < LS_FLOW_RANGES) {
        memmove(&flow->ranges[at + 1], &flow->ranges[at],
                (flow->range_count - at) * sizeof(ls_range));
        flow->ranges[at] = range;
        flow->range_count++;
    }
}

void ls_flow_take(ls_flow_in *flow, uint64_t offset, ls_bytes bytes, size_t limit) {
    ls_fifo *queue = &flow->queue;
    uint64_t to = offset + bytes.size;
    flow->owes_ack = true;
    if (bytes.size == 0 || to <= queue->end || to > queue->start + limit ||
        to > queue->end + LARGEST_GAP) {
        return;
    }
    if (offset > queue->end) {
        if (ls_fifo_store(queue, offset, bytes)) {
            add_range(flow, (ls_range){offset, to});
        }
        return;
    }
    size_t known = (size_t)(queue->end - offset);
    if (ls_fifo_append(queue, (ls_bytes){bytes.data + known, bytes.size - known})) {
        absorb_ranges(flow);
    }
}

void ls_flow_skip(ls_flow_in *flow, uint64_t offset) {
    ls_fifo_drop(&flow->queue, offset);
    absorb_ranges(flow);
}

size_t ls_flow_ack_size(const ls_flow_in *flow) {
    return LS_LONGEST_ACK - (LS_FLOW_RANGES - flow->range_count) * 6;
}

/* The end, with a low bit that says whether ranges follow; each as a gap and a length. */
void ls_flow_write_ack(ls_flow_in *flow, ls_buffer *to) {
    uint64_t at = flow->queue.end;
    ls_write_varint(to, at << 1 | (flow->range_count > 0));
    if (flow->range_count > 0) {
        ls_write_u8(to, (uint8_t)flow->range_count);
    }
    for (uint32_t i = 0; i < flow->range_count; i++) {
        ls_write_varint(to, flow->ranges[i].from - at);
        ls_write_varint(to, flow->ranges[i].to - flow->ranges[i].from);
        at = flow->ranges[i].to;
    }
    flow->owes_ack = false;
}

/* Returns how many ranges it filled; the first starts at zero. */
static uint32_t read_ranges(ls_reader *reader, ls_range ranges[LS_FLOW_RANGES + 1]) {
    uint64_t first = ls_read_bounded(reader, LS_LARGEST_OFFSET);
    uint32_t count = 1 + ((first & 1) != 0 ? (uint32_t)ls_read_bounded(reader, LS_FLOW_RANGES) : 0);
    ranges[0] = (ls_range){0, first >> 1};
    for (uint32_t i = 1; i < count; i++) {
        ranges[i].from = ranges[i - 1].to + ls_read_bounded(reader, LARGEST_GAP);
        ranges[i].to = ranges[i].from + ls_read_bounded(reader, LARGEST_GAP);
    }
    return count;
}

void ls_flow_ignore_ack(ls_reader *reader) {
    ls_range ranges[LS_FLOW_RANGES + 1];
    read_ranges(reader, ranges);
}

static ls_segment *segment_at(const ls_flow_out *flow, uint32_t index) {
    return &flow->segments[(flow->first + index) % SEGMENTS];
}

static void mark_arrived(ls_segment *segment, ls_congestion *congestion) {
    if (!segment->arrived) {
        congestion->in_flight -= (int64_t)(segment->range.to - segment->range.from);
        segment->arrived = true;
    }
}

static void retire_before(ls_flow_out *flow, uint64_t offset, ls_congestion *congestion) {
    while (flow->count > 0 && segment_at(flow, 0)->range.to <= offset) {
        mark_arrived(segment_at(flow, 0), congestion);
        flow->first++;
        flow->count--;
    }
}

void ls_flow_reset(ls_flow_out *flow, ls_congestion *congestion) {
    retire_before(flow, UINT64_MAX, congestion);
    ls_release(flow->allocator, flow->segments, SEGMENTS * sizeof(ls_segment));
    *flow = (ls_flow_out){.allocator = flow->allocator, .newest_acked = LS_LONG_AGO};
}

void ls_flow_read_ack(ls_flow_out *flow, ls_reader *reader, uint64_t end, ls_congestion *congestion,
                      ls_time now) {
    ls_range ranges[LS_FLOW_RANGES + 1];
    uint32_t count = read_ranges(reader, ranges);
    if (reader->failed || ranges[count - 1].to > end) {
        ls_reader_fail(reader);
        return;
    }
    for (uint32_t i = 0, r = 0; i < flow->count && r < count;) {
        ls_segment *segment = segment_at(flow, i);
        if (segment->range.to > ranges[r].to) {
            r++;
            continue;
        }
        if (segment->range.from >= ranges[r].from && !segment->arrived) {
            mark_arrived(segment, congestion);
            flow->waiting_since = now;
            /* Time only segments sent once: for a resent one, we cannot tell which copy arrived. */
            if (!segment->resent) {
                flow->newest_acked = ls_max(flow->newest_acked, segment->sent_at);
                ls_congestion_measured(congestion, now - segment->sent_at);
            }
        }
        i++;
    }
    if (ranges[0].to > flow->acked) {
        flow->acked = ranges[0].to;
        flow->waiting_since = now;
        retire_before(flow, flow->acked, congestion);
    }
}

static ls_segment *find_lost(const ls_flow_out *flow, const ls_flow_request *request) {
    for (uint32_t i = 0; i < flow->count; i++) {
        ls_segment *segment = segment_at(flow, i);
        bool overtaken = segment->sent_at + REORDERING < flow->newest_acked;
        bool overdue = request->now - segment->sent_at > request->patience;
        if (!segment->arrived && (overtaken || overdue)) {
            return segment;
        }
    }
    return NULL;
}

static ls_segment *add_segment(ls_flow_out *flow, const ls_flow_request *request,
                               ls_congestion *congestion) {
    uint64_t from = flow->next > request->wanted.from ? flow->next : request->wanted.from;
    if (from >= request->wanted.to || flow->count == SEGMENTS ||
        !ls_congestion_has_room(congestion)) {
        return NULL;
    }
    if (flow->segments == NULL) {
        flow->segments = ls_allocate_array(flow->allocator, SEGMENTS, sizeof(ls_segment));
        if (flow->segments == NULL) {
            return NULL;
        }
    }
    uint64_t left = request->wanted.to - from;
    flow->next = from + (left < request->largest ? left : request->largest);
    ls_segment *segment = segment_at(flow, flow->count++);
    *segment = (ls_segment){.range = {from, flow->next}};
    return segment;
}

/* The wanted bytes can begin earlier than before: a stream's short backlog rides in every datagram,
 * and comes back to the flow when it grows too long for that. */
static void reach_back(ls_flow_out *flow, uint64_t from, ls_congestion *congestion) {
    if (flow->count == 0) {
        flow->next = from;
        return;
    }
    ls_segment *first = segment_at(flow, 0);
    if (from < first->range.from) {
        mark_arrived(first, congestion);
        *first = (ls_segment){.range = {from, first->range.to}, .sent_at = LS_LONG_AGO};
        congestion->in_flight += (int64_t)(first->range.to - from);
    }
}

/* The next part of the segment, from where the wanted bytes begin. */
static ls_range next_part(ls_segment *segment, const ls_flow_request *request) {
    ls_range part = {segment->range.from + segment->resent_part, segment->range.to};
    part.from = part.from > request->wanted.from ? part.from : request->wanted.from;
    if (part.to - part.from > request->largest) {
        part.to = part.from + request->largest;
        segment->resent_part = (uint32_t)(part.to - segment->range.from);
    } else {
        segment->resent_part = 0;
        segment->sent_at = request->now;
    }
    return part;
}

static bool is_backing_off(ls_flow_out *flow, const ls_flow_request *request) {
    if (flow->count == 0 || request->is_cut_off) {
        flow->waiting_since = request->now;
    }
    ls_time unanswered = request->now - flow->waiting_since;
    return request->is_cut_off || (unanswered > ls_max(LS_SECOND, 4 * request->patience) &&
                                   request->now - flow->sent_at < ls_backoff(unanswered, 0));
}

bool ls_flow_next(ls_flow_out *flow, const ls_flow_request *request, ls_congestion *congestion,
                  ls_range *range) {
    retire_before(flow, request->wanted.from, congestion);
    reach_back(flow, request->wanted.from, congestion);
    if (is_backing_off(flow, request) || congestion->credit <= 0) {
        return false;
    }
    ls_segment *segment = find_lost(flow, request);
    if (segment != NULL) {
        segment->resent = true;
    } else {
        segment = add_segment(flow, request, congestion);
    }
    if (segment == NULL) {
        return false;
    }
    *range = next_part(segment, request);
    flow->sent_at = request->now;
    ls_congestion_sent(congestion, (int64_t)(range->to - range->from), segment->resent);
    return true;
}
