/* Desync bundles, for a developer to study afterwards. */
#include "protocol/parts.h"

#include "timeline/bundle.h"

#include <errno.h>
#include <stdio.h>

static ls_result write_file(const char *path, ls_bytes bytes, ls_error *error) {
    FILE *file = fopen(path, "wb");
    bool written = file != NULL && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    if ((file != NULL && fclose(file) != 0) || !written) {
        return LS_FAIL(error, LS_ERROR_FILE, "%s cannot be written: %s.", path, strerror(errno));
    }
    return LS_OK;
}

/* Only the first is kept: later desyncs tend to follow from it. */
void ls_keep_evidence(ls_node *node, ls_receiver *theirs) {
    ls_play *play = &node->play;
    if (node->def.bundle_path == NULL || node->has_evidence) {
        return;
    }
    node->has_evidence = true;
    ls_buffer bundle = {.allocator = node->allocator};
    ls_error error;
    ls_result result =
        theirs != NULL
            ? ls_receiver_write_bundle(theirs, play->repair.turn, &bundle, &error)
            : ls_bundle_write(play->timeline, play->repair.turn, (ls_bytes){0}, &bundle, &error);
    if (result == LS_OK) {
        result = write_file(node->def.bundle_path, ls_buffer_bytes(&bundle), &error);
    }
    ls_buffer_free(&bundle);
    ls_notice notice = {
        .kind = LS_NOTICE_BUNDLE, .code = result, .turn = play->repair.turn, .player = node->slot};
    if (result == LS_OK) {
        ls_notify(node, notice, "The evidence is in %s; `lockstep bundle` reads it.",
                  node->def.bundle_path);
    } else {
        ls_notify(node, notice, "No evidence was kept. %s", error.text);
    }
}
