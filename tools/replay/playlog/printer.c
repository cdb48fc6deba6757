#include "playlog/dump.h"

void playlog_begin_ticks(playlog_printer *printer, int64_t from, int64_t end) {
    json_writer *json = &printer->json;
    json_begin_object(json, NULL);
    printer->has_list = from < end;
    if (printer->has_list) {
        json_begin_array(json, "tickList");
        json_integer(json, NULL, from);
        json_integer(json, NULL, end - 1);
        json_begin_array(json, NULL);
    } else {
        json_null(json, "tickList");
    }
}

static void end_tick(playlog_printer *printer) {
    if (printer->in_tick) {
        json_end_array(&printer->json);
        json_end_array(&printer->json);
    }
    printer->in_tick = false;
}

void playlog_enter_tick(playlog_printer *printer, int64_t frame) {
    if (printer->in_tick && printer->frame == frame) {
        return;
    }
    end_tick(printer);
    json_begin_array(&printer->json, NULL);
    json_integer(&printer->json, NULL, frame);
    json_begin_array(&printer->json, NULL);
    printer->frame = frame;
    printer->in_tick = true;
}

void playlog_print_storage(playlog_printer *printer, int64_t frame, ls_bytes storage) {
    playlog_enter_tick(printer, frame);
    json_end_array(&printer->json);
    json_raw(&printer->json, NULL, (const char *)storage.data, storage.size);
    json_end_array(&printer->json);
    printer->in_tick = false;
}

void playlog_begin_start_points(playlog_printer *printer) {
    end_tick(printer);
    if (printer->has_list) {
        json_end_array(&printer->json);
        json_end_array(&printer->json);
    }
    json_begin_array(&printer->json, "startPoints");
}

void playlog_finish(playlog_printer *printer) {
    json_end_array(&printer->json);
    json_end_object(&printer->json);
}
