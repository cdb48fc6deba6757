#include "transport/impairment.h"

#include "base/error.h"
#include "base/memory.h"

#define LONGEST_QUEUE (200 * LS_MILLISECOND)
#define LONGEST_REORDERING (50 * LS_MILLISECOND)
#define LONGEST_CONDITION (60 * LS_SECOND)

enum {
    FIRST_CAPACITY = 64,
    MOST_PARCELS = 16384
};

ls_result ls_conditions_check(const ls_conditions *conditions, ls_error *error) {
    const struct {
        const char *name;
        int64_t value;
        int64_t most;
    } members[] = {
        {"latency_us", conditions->latency_us, LONGEST_CONDITION},
        {"jitter_us", conditions->jitter_us, LONGEST_CONDITION},
        {"loss_ppm", conditions->loss_ppm, LS_MILLION},
        {"burst_ppm", conditions->burst_ppm, LS_MILLION},
        {"burst_us", conditions->burst_us, LONGEST_CONDITION},
        {"duplicate_ppm", conditions->duplicate_ppm, LS_MILLION},
        {"reorder_ppm", conditions->reorder_ppm, LS_MILLION},
        {"bytes_per_s", conditions->bytes_per_s, INT32_MAX},
    };
    for (size_t i = 0; i < LS_COUNT(members); i++) {
        if (members[i].value < 0 || members[i].value > members[i].most) {
            return LS_FAIL(error, LS_ERROR_ARGUMENT, "A link's %s must be from 0 to %d, and is %d.",
                           members[i].name, (int)members[i].most, (int)members[i].value);
        }
    }
    return LS_OK;
}

static bool happens(ls_rng *rng, int32_t ppm) {
    return ppm > 0 && ls_rng_below(rng, LS_MILLION) < (uint32_t)ppm;
}

ls_time ls_bottleneck_pass(ls_bottleneck *bottleneck, ls_time now, size_t size) {
    if (bottleneck->bytes_per_s == 0) {
        return now;
    }
    if (bottleneck->busy_until - now > bottleneck->longest_wait) {
        return LS_NEVER;
    }
    bottleneck->busy_until =
        ls_max(bottleneck->busy_until, now) + (ls_time)size * LS_SECOND / bottleneck->bytes_per_s;
    return bottleneck->busy_until;
}

/* When the datagram arrives, or LS_NEVER. */
static ls_time arrival_of(const ls_posting *posting) {
    const ls_conditions *link = posting->conditions;
    ls_wire *wire = posting->wire;
    ls_bottleneck queue = {link->bytes_per_s, LONGEST_QUEUE, wire->busy_until};
    ls_time at = ls_bottleneck_pass(&queue, posting->now, posting->bytes.size + posting->overhead);
    wire->busy_until = queue.busy_until;
    if (at == LS_NEVER) {
        return LS_NEVER;
    }
    if (posting->now >= wire->burst_until && happens(posting->rng, link->burst_ppm)) {
        wire->burst_until = posting->now + link->burst_us;
    }
    if (posting->now < wire->burst_until || happens(posting->rng, link->loss_ppm)) {
        return LS_NEVER;
    }
    ls_time jitter =
        link->jitter_us > 0 ? ls_rng_between(posting->rng, -link->jitter_us, link->jitter_us) : 0;
    at = ls_max(at + ls_max(link->latency_us + jitter, 0), wire->last_arrival);
    wire->gap_ended_at = at - wire->last_arrival >= LS_WIRE_GAP ? at : wire->gap_ended_at;
    wire->last_arrival = at;
    if (happens(posting->rng, link->reorder_ppm)) {
        at += ls_rng_below(posting->rng, LONGEST_REORDERING);
    }
    return at;
}

static bool is_before(const ls_parcel *a, const ls_parcel *b) {
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static bool make_room(ls_delay_line *line) {
    if (line->count < line->capacity) {
        return true;
    }
    size_t capacity = line->capacity == 0 ? FIRST_CAPACITY : line->capacity * 2;
    ls_parcel **heap = capacity > MOST_PARCELS
                           ? NULL
                           : ls_allocate_array(line->allocator, capacity, sizeof(ls_parcel *));
    if (heap == NULL) {
        return false;
    }
    if (line->count > 0) {
        memcpy(heap, line->heap, line->count * sizeof(ls_parcel *));
    }
    ls_release(line->allocator, line->heap, line->capacity * sizeof(ls_parcel *));
    line->heap = heap;
    line->capacity = capacity;
    return true;
}

static void push(ls_delay_line *line, const ls_posting *posting, ls_time due) {
    if (!make_room(line)) {
        return;
    }
    ls_parcel *parcel = line->spare;
    if (parcel != NULL) {
        line->spare = parcel->next_spare;
    } else if ((parcel = ls_allocate_raw(line->allocator, sizeof *parcel)) == NULL) {
        return;
    }
    parcel->due = due;
    parcel->order = line->parcels_sent++;
    parcel->from = *posting->from;
    parcel->to = *posting->to;
    parcel->size = posting->bytes.size;
    if (parcel->size > 0) {
        memcpy(parcel->data, posting->bytes.data, parcel->size);
    }
    size_t at = line->count++;
    for (; at > 0 && is_before(parcel, line->heap[(at - 1) / 2]); at = (at - 1) / 2) {
        line->heap[at] = line->heap[(at - 1) / 2];
    }
    line->heap[at] = parcel;
}

void ls_delay_line_post(ls_delay_line *line, const ls_posting *posting) {
    ls_time due = posting->bytes.size > LS_LARGEST_PARCEL ? LS_NEVER : arrival_of(posting);
    if (due == LS_NEVER) {
        posting->wire->dropped_at = posting->now;
        return;
    }
    push(line, posting, due);
    if (happens(posting->rng, posting->conditions->duplicate_ppm)) {
        push(line, posting, due + ls_rng_below(posting->rng, LONGEST_REORDERING));
    }
}

ls_time ls_delay_line_next(const ls_delay_line *line) {
    return line->count == 0 ? LS_NEVER : line->heap[0]->due;
}

const ls_parcel *ls_delay_line_take(ls_delay_line *line, ls_time now) {
    if (line->count == 0 || line->heap[0]->due > now) {
        return NULL;
    }
    ls_parcel *first = line->heap[0];
    ls_parcel *last = line->heap[--line->count];
    size_t at = 0;
    for (size_t child = 1; child < line->count; at = child, child = 2 * at + 1) {
        child += child + 1 < line->count && is_before(line->heap[child + 1], line->heap[child]);
        if (!is_before(line->heap[child], last)) {
            break;
        }
        line->heap[at] = line->heap[child];
    }
    line->heap[at] = last;
    first->next_spare = line->spare;
    line->spare = first;
    return first;
}

void ls_delay_line_free(ls_delay_line *line) {
    while (ls_delay_line_take(line, LS_NEVER) != NULL) {
    }
    while (line->spare != NULL) {
        ls_parcel *parcel = line->spare;
        line->spare = parcel->next_spare;
        ls_release(line->allocator, parcel, sizeof *parcel);
    }
    ls_release(line->allocator, line->heap, line->capacity * sizeof(ls_parcel *));
    *line = (ls_delay_line){.allocator = line->allocator};
}
