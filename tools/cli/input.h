/* Reading a whole input file, within a limit. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "base/bytes.h"

/* Replaces the contents of `to`. `may_start` may be NULL; reading stops early at first bytes that
 * it rejects. LS_ERROR_LIMIT, _FILE or _MEMORY, with a cause that names no file and ends no
 * sentence. */
ls_result cli_read_file(const char *path, size_t most_mib, bool (*may_start)(ls_bytes bytes),
                        ls_buffer *to, ls_error *why);

#endif
