/* The queue of notices for the application. It is bounded: the oldest give way. */
#include "protocol/parts.h"

#include "timeline/event_codec.h"

#include <inttypes.h>

enum {
    LARGEST_QUEUE = 96 * 1024,
    HEAD_SIZE = offsetof(ls_notice, text),
    LARGEST_TAIL = LS_TEXT_SIZE + 1400
};

ls_label ls_label_of(const ls_epoch *epoch, int32_t slot) {
    ls_label label;
    if (slot == LS_NO_SLOT) {
        ls_text_format(label.text, sizeof label.text, "Someone");
    } else if (epoch->chairs[slot].profile.name[0] == '\0') {
        ls_text_format(label.text, sizeof label.text, "Player %d", slot);
    } else {
        ls_text_format(label.text, sizeof label.text, "%s (player %d)",
                       epoch->chairs[slot].profile.name, slot);
    }
    return label;
}

void ls_notify(ls_node *node, ls_notice notice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(notice.text, sizeof notice.text, format, arguments);
    va_end(arguments);
    ls_log(&node->def.logger, notice.code < LS_OK ? LS_LOG_WARNING : LS_LOG_INFO, "%s",
           notice.text);

    ls_notices *notices = &node->notices;
    ls_bytes oldest;
    for (uint64_t next = notices->records.start;
         ls_fifo_size(&notices->records) > LARGEST_QUEUE &&
         ls_fifo_record_at(&notices->records, &next, &oldest);
         notices->dropped++) {
        ls_fifo_drop(&notices->records, next);
    }
    uint8_t storage[LARGEST_TAIL];
    ls_buffer tail = ls_buffer_over(storage, sizeof storage);
    ls_write_text(&tail, notice.text);
    if (notice.event != NULL) {
        ls_event_write(&tail, notice.event);
    }
    if (!ls_fifo_append_record(&notices->records, (ls_bytes){(const uint8_t *)&notice, HEAD_SIZE},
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

bool ls_poll_notice(ls_node *node, ls_notice *notice) {
    ls_notices *notices = &node->notices;
    if (notices->dropped > 0) {
        *notice = (ls_notice){
            .kind = LS_NOTICE_OVERFLOW, .player = LS_NO_SLOT, .value = notices->dropped};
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
