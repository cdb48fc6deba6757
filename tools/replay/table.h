/* Rows on stdout, lined up for a terminal or as CSV. Text must be clean, as base/text.h has it. */
#ifndef TOOLS_REPLAY_TABLE_H
#define TOOLS_REPLAY_TABLE_H

#include "cli/command.h"
#include "part.h"

/* Starts as {0}. */
typedef struct table {
    bool as_csv;
    bool as_json; /* then the caller writes that instead */
    cli_option options[3];
    bool has_cells;
    int owed_spaces;
} table;

/* Gives --csv and --json, for `more` in a table of options. */
const cli_option *table_options(table *rows);
/* False after printing that both were given. */
bool table_check(const table *rows, const cli_call *call);

/* A cell is at least as wide as `width` says, and aligned to the left if that is negative. */

/* In CSV, no spreadsheet takes it for a formula. */
void table_text(table *rows, int width, const char *text);
/* A number or a word of our own, which is written as it is. */
void table_plain(table *rows, int width, const char *format, ...) LS_PRINTF(3, 4);
/* A single value of a world. NULL is one whose item does not exist. */
void table_value(table *rows, int width, const part *single, const uint8_t *bytes);
void table_end_row(table *rows);

#endif
