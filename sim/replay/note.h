/* What a recording remarks on beside its turns, for tools. Playback does not depend on it. */
#ifndef LS_REPLAY_NOTE_H
#define LS_REPLAY_NOTE_H

#include "replay/writer.h"

#include <lockstep/timeline.h>

/* Values are stored in files. */
typedef enum ls_note_kind {
    LS_NOTE_DESYNC = 1,
    LS_NOTE_REPAIR = 2, /* `value` is the bytes sent */
    LS_NOTE_ENDED = 3,  /* `value` is the game's result */
    LS_NOTE_FAILED = 4  /* `text` is the game's message */
} ls_note_kind;

typedef struct ls_note {
    ls_note_kind kind;
    int64_t turn;
    int32_t player;
    int64_t value;
    char text[LS_TEXT_SIZE];
} ls_note;

void ls_note_write(ls_replay_writer *writer, const ls_note *note);
/* False if it is malformed. The kind may be one that a later version added. */
bool ls_note_read(const ls_chunk *chunk, ls_bytes payload, ls_note *note);
/* False unless the timeline's newest turn was the match's last. */
bool ls_note_of_ending(const ls_timeline *timeline, ls_note *note);

#endif
