#include "playlog/dump.h"

#include "base/error.h"

void playlog_drain(playlog_printer *printer) {
    if (printer->text.size > 0) {
        fwrite(printer->text.data, 1, printer->text.size, printer->file);
        printer->text.size = 0;
    }
}

void playlog_begin_ticks(playlog_printer *printer, int64_t from, int64_t end) {
    printer->has_list = from < end;
    spell(&printer->text, printer->has_list ? "{\"tickList\":[" : "{\"tickList\":null");
    if (printer->has_list) {
        spell_integer(&printer->text, from);
        spell(&printer->text, ",");
        spell_integer(&printer->text, end - 1);
        spell(&printer->text, ",[");
    }
}

static void end_tick(playlog_printer *printer) {
    spell(&printer->text, printer->in_events ? "]]" : "");
    printer->in_events = printer->has_events = false;
}

static void enter_tick(playlog_printer *printer, int64_t frame) {
    if (printer->in_events && printer->frame == frame) {
        return;
    }
    end_tick(printer);
    playlog_drain(printer);
    spell(&printer->text, printer->has_ticks ? ",[" : "[");
    spell_integer(&printer->text, frame);
    spell(&printer->text, ",[");
    printer->frame = frame;
    printer->has_ticks = printer->in_events = true;
}

void playlog_begin_event(playlog_printer *printer, int64_t frame) {
    enter_tick(printer, frame);
    playlog_drain(printer);
    spell(&printer->text, printer->has_events ? "," : "");
    printer->has_events = true;
}

void playlog_print_storage(playlog_printer *printer, int64_t frame, ls_bytes storage) {
    enter_tick(printer, frame);
    spell(&printer->text, "],");
    ls_write_bytes(&printer->text, storage.data, storage.size);
    spell(&printer->text, "]");
    printer->in_events = false;
}

void playlog_begin_start_points(playlog_printer *printer) {
    end_tick(printer);
    spell(&printer->text, printer->has_list ? "]]" : "");
    spell(&printer->text, ",\"startPoints\":[");
}

ls_result playlog_finish(playlog_printer *printer, ls_result result, ls_error *error) {
    spell(&printer->text, "]}\n");
    playlog_drain(printer);
    if (result == LS_OK && printer->text.failed) {
        result = LS_FAIL_MEMORY(error);
    }
    ls_buffer_free(&printer->text);
    return result;
}
