/* Writing errors and log lines. Their text is made safe to print here, once. */
#ifndef LS_BASE_ERROR_H
#define LS_BASE_ERROR_H

#include "base/text.h"

/* Fills `error` unless it is NULL. */
void ls_error_set(ls_error *error, ls_result code, const char *format, ...) LS_PRINTF(3, 4);

/* ls_error_set as an expression whose value is `code`, which is evaluated twice. A macro, so that
 * analysers see the value. */
#define LS_FAIL(error, code, ...) (ls_error_set((error), (code), __VA_ARGS__), (code))
#define LS_FAIL_MEMORY(error) LS_FAIL((error), LS_ERROR_MEMORY, "Out of memory.")

void ls_log(const ls_logger *logger, ls_log_level level, const char *format, ...) LS_PRINTF(3, 4);

#endif
