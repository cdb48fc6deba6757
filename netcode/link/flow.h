/* A reliable run of bytes over datagrams, with selective acknowledgements. Streams
 * and both lanes of a link are flows. */
#ifndef LS_LINK_FLOW_H
#define LS_LINK_FLOW_H

#include "base/fifo.h"
#include "link/backoff.h"
#include "link/congestion.h"

enum {
    LS_FLOW_RANGES = 48,
    LS_LONGEST_ACK = 11 + LS_FLOW_RANGES * 6
};

#define LS_LARGEST_OFFSET (UINT64_C(1) << 56)

typedef struct ls_range {
    uint64_t from;
    uint64_t to;
} ls_range;

typedef struct ls_flow_in {
    ls_fifo queue;
    ls_range ranges[LS_FLOW_RANGES]; /* held beyond the queue's end, in order */
    uint32_t range_count;
    bool owes_ack;
} ls_flow_in;

/* Keeps the bytes if they end within `limit` of the queue's start, and there is room to. */
void ls_flow_take(ls_flow_in *flow, uint64_t offset, ls_bytes bytes, size_t limit);
/* Gives up on everything before `offset`. */
void ls_flow_skip(ls_flow_in *flow, uint64_t offset);
/* Writes at most LS_LONGEST_ACK bytes. */
void ls_flow_write_ack(ls_flow_in *flow, ls_buffer *to);
size_t ls_flow_ack_size(const ls_flow_in *flow);

typedef struct ls_segment ls_segment;

/* The sender's view of one receiver. The bytes themselves lie in a queue elsewhere. */
typedef struct ls_flow_out {
    const ls_allocator *allocator;
    uint64_t acked;
    uint64_t next; /* the first byte that no segment has covered */
    ls_segment *segments;
    uint32_t first;
    uint32_t count;
    ls_time newest_acked;  /* when the latest segment known to have arrived was sent */
    ls_time waiting_since; /* for an acknowledgement of anything new */
    ls_time sent_at;
} ls_flow_out;

/* Leaves the flow as new. */
void ls_flow_reset(ls_flow_out *flow, ls_congestion *congestion);
/* Reads an acknowledgement; one beyond `end` fails the reader. */
void ls_flow_read_ack(ls_flow_out *flow, ls_reader *reader, uint64_t end, ls_congestion *congestion,
                      ls_time now);
/* Reads past one that no longer applies. */
void ls_flow_ignore_ack(ls_reader *reader);

typedef struct ls_flow_request {
    ls_range wanted; /* the bytes that segments are to carry */
    size_t largest;
    ls_time now;
    ls_time patience; /* after which an unacknowledged segment is sent again */
    bool is_cut_off;  /* the receiver has not been heard lately */
} ls_flow_request;

/* Chooses the next segment to send, if the congestion window allows one. A receiver that is cut off
 * gets none, and one that has long acknowledged nothing gets one at a time. */
bool ls_flow_next(ls_flow_out *flow, const ls_flow_request *request, ls_congestion *congestion,
                  ls_range *segment);

#endif
