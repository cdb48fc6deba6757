/* Going to earlier worlds and running turns there, without touching history. */
#include "timeline/state.h"

#include "base/error.h"

#include <inttypes.h>

static ls_result too_old(const ls_timeline *timeline, int64_t turns, ls_error *error) {
    return LS_FAIL(error, turns > timeline->history.turns ? LS_ERROR_ARGUMENT : LS_ERROR_TOO_OLD,
                   "The world at %" PRId64 " turns cannot be had: history holds %" PRId64
                   " to %" PRId64 ".",
                   turns, timeline->history.oldest, timeline->history.turns);
}

ls_result ls_timeline_pin(ls_timeline *timeline, int64_t turns, ls_image *image, ls_error *error) {
    ls_world *world = &timeline->world;
    *image = (ls_image){0};
    if (turns < timeline->history.oldest || turns > timeline->history.turns) {
        return too_old(timeline, turns, error);
    }
    return ls_history_pin(&timeline->history, world, &world->kept, turns, image)
               ? LS_OK
               : LS_FAIL_MEMORY(error);
}

void ls_timeline_unpin(ls_timeline *timeline, ls_image *image) {
    ls_image_release(&timeline->world, image);
}

static ls_result install_at(ls_timeline *timeline, const ls_image *newest, int64_t turns,
                            ls_error *error) {
    ls_world *world = &timeline->world;
    ls_image image = {0};
    bool earlier = turns < timeline->history.turns;
    if (earlier && !ls_history_pin(&timeline->history, world, newest, turns, &image)) {
        return LS_FAIL_MEMORY(error);
    }
    ls_world_install(world, earlier ? &image : newest);
    ls_image_release(world, &image);
    return LS_OK;
}

/* Runs the world's next turn from history's events. */
static ls_result run_probe(ls_timeline *timeline, ls_error *error) {
    ls_world *world = &timeline->world;
    ls_bytes events = ls_history_events(&timeline->history, ls_world_turns(world));
    ls_result result = ls_timeline_decode(timeline, events, error);
    if (result != LS_OK) {
        return result;
    }
    bool saved = false;
    ls_execution how = {.changes = &timeline->probe_changes, .is_probe = true};
    bool committed = ls_timeline_execute(timeline, how, &saved);
    ls_world_forget(world, &timeline->probe_changes, timeline->probe_changes.end);
    if (!committed || world->swept_pages > 0) {
        ls_world_revert(world);
    }
    return committed ? LS_OK : LS_FAIL_MEMORY(error);
}

/* Puts the world and the game at a count in history, and leaves history as it is. `newest` is a pin
 * of the newest world. The world must have no uncommitted writes. */
static ls_result visit(ls_timeline *timeline, const ls_image *newest, int64_t turns,
                       ls_error *error) {
    int64_t saved = ls_timeline_restorable(timeline, turns);
    if (saved < 0) {
        return too_old(timeline, turns, error);
    }
    ls_result result = install_at(timeline, newest, saved, error);
    if (result == LS_OK) {
        result = ls_objects_load(timeline, error);
    }
    /* Where the game declined to save, its objects can only be had by running up to there. */
    for (int64_t turn = saved; turn < turns && result == LS_OK; turn++) {
        result = run_probe(timeline, error);
    }
    if (result == LS_OK && saved < turns) {
        result = install_at(timeline, newest, turns, error);
    }
    if (result != LS_OK) {
        ls_world_install(&timeline->world, newest);
    }
    return result;
}

ls_result ls_timeline_resume(ls_timeline *timeline, ls_error *error) {
    ls_result result = ls_timeline_require(timeline, true, error);
    if (result == LS_OK && timeline->restorable == timeline->history.turns) {
        result = ls_objects_load(timeline, error);
    } else if (result == LS_OK) {
        ls_image newest;
        result = ls_timeline_pin(timeline, timeline->history.turns, &newest, error);
        if (result == LS_OK) {
            result = visit(timeline, &newest, timeline->history.turns, error);
        }
        ls_image_release(&timeline->world, &newest);
    }
    timeline->broken = result != LS_OK;
    return result;
}

static ls_result rerun(ls_timeline *timeline, const ls_image *newest, int64_t turn,
                       uint64_t *checksum, ls_difference *difference, ls_error *error) {
    ls_world *world = &timeline->world;
    ls_result result = visit(timeline, newest, turn, error);
    if (result == LS_OK) {
        result = run_probe(timeline, error);
    }
    if (result != LS_OK) {
        return result;
    }
    *checksum = world->kept.link.checksum;
    if (difference != NULL) {
        ls_image kept;
        if (!ls_history_pin(&timeline->history, world, newest, turn + 1, &kept)) {
            return LS_FAIL_MEMORY(error);
        }
        ls_image_compare(world, &kept, &world->kept, difference, NULL, NULL);
        ls_image_release(world, &kept);
    }
    return LS_OK;
}

ls_result ls_timeline_probe(ls_timeline *timeline, int64_t turn, uint64_t *checksum,
                            ls_difference *difference, ls_error *error) {
    ls_world *world = &timeline->world;
    ls_result result = ls_timeline_require(timeline, true, error);
    if (result != LS_OK) {
        return result;
    }
    if (turn >= timeline->history.turns) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "Turn %" PRId64 " has not run yet.", turn);
    }
    if (ls_timeline_restorable(timeline, turn) < 0) {
        return too_old(timeline, turn, error);
    }
    ls_image newest;
    if (!ls_image_pin(world, &world->kept, &newest)) {
        return LS_FAIL_MEMORY(error);
    }
    ls_timeline_sweep(timeline);
    ls_world_revert(world);
    result = rerun(timeline, &newest, turn, checksum, difference, error);
    ls_world_install(world, &newest);
    ls_image_release(world, &newest);
    ls_result resumed = ls_timeline_resume(timeline, result == LS_OK ? error : NULL);
    return result == LS_OK ? resumed : result;
}
