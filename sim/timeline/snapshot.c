/* Whole snapshots: a head, the base that they are against, and every chunk. */
#include "timeline/state.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/packing.h"

#include <inttypes.h>

struct ls_saver {
    ls_timeline *timeline;
    ls_image image;
    uint64_t *held;
    ls_packer packer;
    ls_packing packing;
    bool against_base;
    bool started;
};

ls_result ls_saver_create(ls_timeline *timeline, int64_t turns, bool against_base, ls_saver **saver,
                          ls_error *error) {
    ls_world *world = &timeline->world;
    *saver = NULL;
    ls_result result = ls_timeline_require(timeline, true, error);
    if (result != LS_OK) {
        return result;
    }
    ls_saver *made = ls_allocate(&timeline->allocator, sizeof *made);
    if (made == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    *made = (ls_saver){
        .timeline = timeline,
        .held = ls_allocate_array(&timeline->allocator, world->page_count, sizeof *made->held),
        .packer = ls_packer_for(world),
        .against_base = against_base};
    made->packing =
        (ls_packing){.image = &made->image, .held = made->held, .base = &timeline->base};
    result = made->held == NULL ? LS_FAIL_MEMORY(error)
                                : ls_timeline_pin(timeline, turns, &made->image, error);
    if (result == LS_OK && ls_timeline_restorable(timeline, turns) != turns) {
        result = LS_FAIL(error, LS_ERROR_STATE, "The game declined to save at %" PRId64 " turns.",
                         turns);
    }
    if (result != LS_OK) {
        ls_saver_destroy(made);
        return result;
    }
    for (size_t i = 0; against_base && i < world->page_count; i++) {
        made->held[i] = timeline->base.slots[i].value;
    }
    *saver = made;
    return LS_OK;
}

ls_result ls_saver_write(ls_saver *saver, ls_buffer *to, ls_error *error) {
    const ls_timeline *timeline = saver->timeline;
    size_t size = to->size;
    if (!saver->started) {
        ls_pack_head(&timeline->world, &saver->image, to);
        ls_write_u8(to, saver->against_base ? 1 : 0);
        ls_write_u64(to, saver->against_base ? timeline->base.link.checksum : 0);
    }
    ls_result result = ls_pack_chunk(&saver->packer, &saver->packing, to, error);
    if (result < 0) {
        to->size = size;
    } else {
        saver->started = true;
    }
    return result;
}

void ls_saver_destroy(ls_saver *saver) {
    if (saver != NULL) {
        ls_timeline *timeline = saver->timeline;
        ls_packer_free(&saver->packer);
        ls_image_release(&timeline->world, &saver->image);
        ls_release(&timeline->allocator, saver->held,
                   timeline->world.page_count * sizeof *saver->held);
        ls_release(&timeline->allocator, saver, sizeof *saver);
    }
}

ls_result ls_timeline_save(ls_timeline *timeline, int64_t turns, bool against_base, ls_buffer *to,
                           ls_error *error) {
    ls_saver *saver = NULL;
    size_t size = to->size;
    ls_result result = ls_saver_create(timeline, turns, against_base, &saver, error);
    while (result == LS_OK) {
        result = ls_saver_write(saver, to, error);
    }
    ls_saver_destroy(saver);
    to->size = result == LS_FINISHED ? to->size : size;
    return result == LS_FINISHED ? LS_OK : result;
}

ls_result ls_timeline_verify(const ls_timeline *timeline, const ls_image *image, ls_error *error) {
    if (ls_image_chain(image) != image->link.checksum) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The snapshot is damaged: its pages do not give its checksum.");
    }
    if (!ls_objects_are_saved(timeline, image)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The snapshot is of a turn on which the game declined to save.");
    }
    return LS_OK;
}

ls_result ls_timeline_install(ls_timeline *timeline, const ls_image *image, ls_error *error) {
    ls_world *world = &timeline->world;
    ls_image old;
    if (!ls_image_pin(world, &world->kept, &old)) {
        return LS_FAIL_MEMORY(error);
    }
    ls_world_revert(world);
    ls_world_install(world, image);
    ls_result result = ls_objects_load(timeline, error);
    if (result != LS_OK) {
        ls_world_install(world, &old);
        ls_timeline_resume(timeline, NULL);
    }
    ls_image_release(world, &old);
    if (result != LS_OK) {
        return result;
    }
    int64_t turns = image->link.turns;
    ls_history_reset(&timeline->history, world, turns);
    ls_effects_retract(&timeline->effects, turns);
    ls_effects_settle(&timeline->effects, turns);
    ls_faults_expire(timeline, turns);
    timeline->settled = timeline->restorable = turns;
    timeline->broken = false;
    return LS_OK;
}

static ls_result read_base(ls_timeline *timeline, ls_reader *reader, ls_image *image,
                           ls_error *error) {
    bool against_base = ls_read_bounded(reader, 1) == 1;
    uint64_t base = ls_read_u64(reader);
    if (reader->failed || (!against_base && base != 0)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The snapshot is damaged: its base is not named.");
    }
    if (against_base && base != timeline->base.link.checksum) {
        return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                       "The snapshot is of a match that started from another world: its setup or "
                       "the game's `init` differs.");
    }
    for (size_t i = 0; !against_base && i < timeline->world.page_count; i++) {
        ls_image_share(&timeline->world, image, i, (ls_slot){0});
    }
    return LS_OK;
}

static ls_result read_snapshot(ls_timeline *timeline, ls_bytes snapshot, ls_image *image,
                               ls_error *error) {
    ls_reader reader = ls_reader_over(snapshot);
    ls_result result = ls_unpack_head(&timeline->world, &reader, image, error);
    if (result == LS_OK) {
        result = read_base(timeline, &reader, image, error);
    }
    ls_packer packer = ls_packer_for(&timeline->world);
    for (size_t next = 0; result == LS_OK;) {
        result = ls_unpack_chunk(&packer, &reader, image, &next, error);
    }
    ls_packer_free(&packer);
    if (result == LS_FINISHED && reader.left > 0) {
        return LS_FAIL(error, LS_ERROR_DAMAGED, "The snapshot is damaged: bytes follow its end.");
    }
    return result == LS_FINISHED ? ls_timeline_verify(timeline, image, error) : result;
}

ls_result ls_timeline_load(ls_timeline *timeline, ls_bytes snapshot, ls_error *error) {
    ls_result result = ls_timeline_require(timeline, true, error);
    if (result != LS_OK) {
        return result;
    }
    ls_image image;
    if (!ls_image_pin(&timeline->world, &timeline->base, &image)) {
        return LS_FAIL_MEMORY(error);
    }
    result = read_snapshot(timeline, snapshot, &image, error);
    if (result == LS_OK) {
        result = ls_timeline_install(timeline, &image, error);
    }
    ls_image_release(&timeline->world, &image);
    return result;
}

ls_result ls_timeline_restart(ls_timeline *timeline, ls_error *error) {
    ls_result result = ls_timeline_require(timeline, true, error);
    return result == LS_OK ? ls_timeline_install(timeline, &timeline->base, error) : result;
}
