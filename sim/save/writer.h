/* What a match does with a save writer, beyond its public calls. */
#ifndef LS_SAVE_WRITER_H
#define LS_SAVE_WRITER_H

#include "save/encoder.h"

/* As ls_save_writer_begin, for any count of turns in history. */
ls_result ls_save_writer_begin_at(ls_save_writer *writer, const char *path,
                                  const ls_save_label *label, ls_save_point point, ls_error *error);

/* Says what is wrong with a caller's settings, before there is a timeline. */
ls_result ls_autosave_check(const ls_autosave *autosave, ls_error *error);
/* Whether an interval has passed since the last autosave, or since the writer was made. */
bool ls_save_writer_is_due(const ls_save_writer *writer, int64_t turns);
/* Begins one that is due. Any failure comes as its report. */
void ls_save_writer_autosave(ls_save_writer *writer, ls_save_point point);

/* As ls_save_writer_poll, but begins nothing. */
bool ls_save_writer_take(ls_save_writer *writer, ls_save_report *report);
/* Waits so long for the saves that were begun, and fails the rest. Only their reports may then be
 * taken, and the writer destroyed. */
void ls_save_writer_stop(ls_save_writer *writer, int32_t wait_ms);

#endif
