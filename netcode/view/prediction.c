#include <lockstep/prediction.h>

#include "match/match.h"

ls_result ls_match_set_prediction(ls_match *match, int32_t turns) {
    ls_result result = ls_match_enter(match);
    if (result != LS_OK) {
        return result;
    }
    ls_node_def *def = &match->node.def;
    int32_t least = def->max_delay == 0;
    if (turns < least || turns > LS_MAX_WINDOW) {
        return LS_FAIL(&match->error, LS_ERROR_ARGUMENT,
                       "This peer's prediction must be from %d to %d, and is %d.", least,
                       LS_MAX_WINDOW, turns);
    }
    if (turns > 0 && def->game.checksum != NULL && def->game.load == NULL) {
        return LS_FAIL(&match->error, LS_ERROR_UNSUPPORTED,
                       "Prediction has to undo turns, and %s cannot be restored.", def->game.name);
    }
    def->prediction = turns;
    return LS_OK;
}

static bool fits(const void *controls, size_t size) {
    return controls != NULL && size > 0 && size <= LS_MAX_HELD_SIZE;
}

static bool is_held(const ls_held *held, const void *controls, size_t size) {
    return held->size == size && memcmp(held->controls, controls, size) == 0;
}

static ls_result note_sending(ls_held *held, const void *controls, size_t size, ls_result result) {
    memcpy(held->controls, controls, size);
    held->size = result == LS_OK ? (uint32_t)size : 0;
    return result;
}

ls_result ls_match_hold(ls_match *match, ls_held *held, const void *controls, size_t size) {
    if (!fits(controls, size)) {
        return LS_ERROR_LIMIT;
    }
    if (match != NULL && ls_match_status(match).player >= 0 && is_held(held, controls, size)) {
        return LS_OK;
    }
    return note_sending(held, controls, size, ls_match_send(match, controls, size));
}

ls_result ls_viewer_hold(ls_viewer *viewer, ls_held *held, const void *controls, size_t size) {
    if (!fits(controls, size)) {
        return LS_ERROR_LIMIT;
    }
    ls_viewer_status status = ls_viewer_get_status(viewer);
    /* Waiting until nothing is pending keeps a refused repeat from becoming a flood. */
    bool in_doubt = status.refused != held->losses && status.pending == 0;
    if (status.phase == LS_PHASE_PLAYING && !in_doubt && is_held(held, controls, size)) {
        return LS_OK;
    }
    held->losses = status.refused;
    return note_sending(held, controls, size, ls_viewer_send(viewer, controls, size));
}
