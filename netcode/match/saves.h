/* A match's saves: those that are asked for, and autosaves. */
#ifndef LS_MATCH_SAVES_H
#define LS_MATCH_SAVES_H

#include "protocol/node/node.h"
#include "save/writer.h"

/* Starts zeroed, but for the first three. */
typedef struct ls_saves {
    ls_node *node;
    const ls_allocator *allocator;
    ls_autosave autosave;

    ls_save_writer *writer; /* of the present timeline, from its first use on */
    bool is_in_callback;
    bool autosave_has_failed; /* to begin, for want of memory; it is tried again */
} ls_saves;

ls_result ls_saves_begin(ls_saves *saves, const char *path, const ls_save_label *label,
                         ls_error *error);
/* After the turns of a pass: begins an autosave that is due, and tells of saves that have ended. */
void ls_saves_serve(ls_saves *saves);
/* Before the timeline goes. A save that is not on the disk after so long is given up. */
void ls_saves_stop(ls_saves *saves, int32_t wait_ms);

#endif
