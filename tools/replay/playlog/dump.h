/* The shape of a dump, for reading and for writing. */
#ifndef TOOLS_PLAYLOG_DUMP_H
#define TOOLS_PLAYLOG_DUMP_H

#include "replay/reader.h"
#include "replay/writer.h"
#include "json/canonical.h"

#define PLAYLOG_MAX_FRAME (INT32_MAX - 1)

typedef struct playlog_dump {
    json_document json;
    int64_t from, end;      /* the frames; equal if the dump has no tick list */
    const json_node *ticks; /* may be NULL */
    const json_node *start_points;
    const json_node *start; /* the data of the first */
} playlog_dump;

/* Checks every tick, event and start point. Free `json` even if this fails. */
ls_result playlog_dump_read(playlog_dump *dump, ls_bytes file, ls_error *error);

/* Of a tick in any of its forms, or of a start point. */
int64_t playlog_frame(const playlog_dump *dump, const json_node *tick);

/* Writes a dump's outline. The caller writes the events and the start points with `json`. */
typedef struct playlog_printer {
    json_writer json;
    int64_t frame; /* of the tick that is open */
    bool has_list, in_tick;
} playlog_printer;

void playlog_begin_ticks(playlog_printer *printer, int64_t from, int64_t end);
/* Before each event. Frames never go down. */
void playlog_enter_tick(playlog_printer *printer, int64_t frame);
/* After any events of that frame. */
void playlog_print_storage(playlog_printer *printer, int64_t frame, ls_bytes storage);
void playlog_begin_start_points(playlog_printer *printer);
void playlog_finish(playlog_printer *printer);

typedef ls_result playlog_event_visitor(void *context, int64_t turn, const ls_event *event,
                                        ls_error *error);
ls_result playlog_visit_events(ls_replay_reader *replay, playlog_event_visitor *visit,
                               void *context, ls_error *error);

/* Dumps that Akashic wrote. */
ls_result playlog_import_foreign(const playlog_dump *dump, ls_replay_writer *writer,
                                 ls_error *error);
ls_result playlog_export_foreign(ls_replay_reader *replay, playlog_printer *printer,
                                 ls_error *error);

/* Dumps of a match that was recorded here. */
bool playlog_is_native(const playlog_dump *dump);
ls_result playlog_import_native(const playlog_dump *dump, ls_replay_writer *writer,
                                ls_error *error);
ls_result playlog_export_native(ls_replay_reader *replay, playlog_printer *printer,
                                ls_error *error);

#endif
