#include "protocol/node/notices.h"

#include "base/text.h"
#include "timeline/event_codec.h"

#include <inttypes.h>

enum {
    LARGEST_QUEUE = 96 * 1024,
    HEAD_SIZE = offsetof(ls_notice, text),
    LARGEST_TAIL = LS_TEXT_SIZE + 1400
};

void ls_notices_init(ls_notices *notices, const ls_allocator *allocator) {
    *notices = (ls_notices){.records.allocator = allocator, .event_bytes.allocator = allocator};
}

void ls_notices_free(ls_notices *notices) {
    ls_fifo_free(&notices->records);
    ls_buffer_free(&notices->event_bytes);
}

void ls_notices_add(ls_notices *notices, const ls_notice *notice) {
    ls_bytes oldest;
    for (uint64_t next = notices->records.start;
         ls_fifo_size(&notices->records) > LARGEST_QUEUE &&
         ls_fifo_record_at(&notices->records, &next, &oldest);
         notices->dropped++) {
        ls_fifo_drop(&notices->records, next);
    }
    uint8_t storage[LARGEST_TAIL];
    ls_buffer tail = ls_buffer_over(storage, sizeof storage);
    ls_write_text(&tail, notice->text);
    if (notice->event != NULL) {
        ls_event_write(&tail, notice->event);
    }
    if (!ls_fifo_append_record(&notices->records, (ls_bytes){(const uint8_t *)notice, HEAD_SIZE},
                               ls_buffer_bytes(&tail))) {
        notices->dropped++;
    }
}

static const ls_event *keep_event(ls_notices *notices, const ls_reader *from) {
    ls_buffer_clear(&notices->event_bytes);
    ls_write_bytes(&notices->event_bytes, from->data, from->left);
    ls_reader reader = ls_reader_over(ls_buffer_bytes(&notices->event_bytes));
    if (!ls_event_read(&reader, &notices->event)) {
        notices->event = (ls_event){.kind = LS_EVENT_MESSAGE, .player = LS_NO_PLAYER};
    }
    return &notices->event;
}

bool ls_notices_take(ls_notices *notices, ls_notice *notice) {
    if (notices->dropped > 0) {
        *notice = (ls_notice){
            .kind = LS_NOTICE_OVERFLOW, .player = LS_NO_PLAYER, .value = notices->dropped};
        ls_text_format(notice->text, sizeof notice->text,
                       "%" PRId64 " notices were dropped, because too many lay unread.",
                       notices->dropped);
        notices->dropped = 0;
        return true;
    }
    uint64_t next = notices->records.start;
    ls_bytes record;
    if (!ls_fifo_record_at(&notices->records, &next, &record)) {
        return false;
    }
    ls_reader reader = ls_reader_over(record);
    memset(notice, 0, sizeof *notice);
    ls_read_bytes(&reader, notice, HEAD_SIZE);
    ls_read_text(&reader, notice->text, sizeof notice->text);
    notice->event = notice->event != NULL ? keep_event(notices, &reader) : NULL;
    ls_fifo_drop(&notices->records, next);
    return true;
}
