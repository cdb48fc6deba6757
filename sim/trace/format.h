/* The records of a trace, which docs/trace-format.md gives byte by byte. They are written and read
 * in order, so a trace can be a file or a pipe. */
#ifndef LS_TRACE_FORMAT_H
#define LS_TRACE_FORMAT_H

#include "base/bytes.h"

#include <stdio.h>

enum {
    LS_TRACE_VERSION = 1,
    LS_TRACE_PREAMBLE_SIZE = 4
};

typedef enum ls_trace_kind {
    LS_TRACE_HEAD = 'H',
    LS_TRACE_TURNS = 'T',
    LS_TRACE_CHANGES = 'C',
    LS_TRACE_JUMP = 'J',
    LS_TRACE_END = 'E'
} ls_trace_kind;

/* Whether these first bytes are those of a trace of any version. */
bool ls_trace_may_start(ls_bytes bytes);

/* Sets LS_ERROR_FILE, from errno. */
ls_result ls_trace_write_failed(ls_error *error);
/* It is only buffered, so a failure shows with a later write. */
void ls_trace_write_preamble(FILE *to);
ls_result ls_trace_write_record(FILE *to, ls_trace_kind kind, ls_bytes payload, ls_error *error);

/* Starts as {.from = file, .payload.allocator = allocator}. */
typedef struct ls_trace_reader {
    FILE *from;
    int64_t offset; /* of the newest record */
    ls_trace_kind kind;
    ls_buffer payload;
} ls_trace_reader;

/* Reads the next record, after the preamble if this is the first. */
ls_result ls_trace_read_record(ls_trace_reader *reader, ls_error *error);
/* Sets LS_ERROR_DAMAGED, saying where the newest record is and what is wrong with it. */
ls_result ls_trace_damaged(const ls_trace_reader *reader, const char *fault, ls_error *error);

#endif
