/* The setup as bytes, for the wire and for replays. `schema_only` is not stored, and of
 * its content only the manifest. */
#ifndef LS_TIMELINE_SETUP_CODEC_H
#define LS_TIMELINE_SETUP_CODEC_H

#include "timeline/content.h"

#include <lockstep/game.h>

/* Checks a caller's setup, and copies it deeply with its defaults filled in. */
ls_result ls_setup_copy(const ls_setup *from, const ls_allocator *allocator, ls_setup **setup,
                        ls_error *error);
void ls_setup_write(ls_buffer *buffer, const ls_setup *setup);
/* The result owns its memory. LS_ERROR_VERSION if its rules are newer than this library. */
ls_result ls_setup_read(ls_reader *reader, const ls_allocator *allocator, ls_setup **setup,
                        ls_error *error);
/* The items of a result of ls_setup_read or ls_setup_copy, for filling in their bytes. */
ls_content_list *ls_setup_content_list(ls_setup *setup);
/* For results of ls_setup_read and ls_setup_copy, or NULL. */
void ls_setup_free(const ls_allocator *allocator, ls_setup *setup);

#endif
