/* Marks, checkpoints and rewinds, on top of the ring in past.c. */
#include "world/past.h"

#include <string.h>

static const ls_past_labels *labels_of(const ls_world *world) {
    return (const void *)ls_past_store(world, LS_PAST_LABELS)->live;
}

static ls_past_labels *edit_labels(ls_world *world) {
    return ls_store_declare(ls_past_store(world, LS_PAST_LABELS), 0, sizeof(ls_past_labels));
}

static bool can_rewind(const ls_world *world) {
    return world->past != NULL && world->phase == LS_PHASE_STEP;
}

static bool is_label_name(const char *name) {
    return name != NULL && name[0] != '\0' && strlen(name) < LS_NAME_SIZE;
}

static ls_result refusal(const ls_world *world) {
    return can_rewind(world) ? LS_ERROR_ARGUMENT : LS_ERROR_STATE;
}

/* The last label of that name, or -1. */
static int32_t find_label(const ls_past_label *labels, int32_t count, const char *name) {
    int32_t index = count - 1;
    while (index >= 0 && strncmp(labels[index].name, name, LS_NAME_SIZE) != 0) {
        index--;
    }
    return index;
}

static void set_label(ls_past_label *label, const char *name, int64_t turns) {
    *label = (ls_past_label){.turns = turns};
    memcpy(label->name, name, strlen(name) + 1);
}

ls_result ls_world_mark(ls_world *world, const char *name) {
    if (!can_rewind(world) || !is_label_name(name)) {
        return refusal(world);
    }
    const ls_past_label *marks = labels_of(world)->marks;
    int32_t index = find_label(marks, LS_MAX_MARKS, name);
    if (index < 0) {
        index = find_label(marks, LS_MAX_MARKS, "");
    }
    for (int32_t i = 0; index < 0 && i < LS_MAX_MARKS; i++) {
        index = marks[i].turns < ls_world_oldest(world) ? i : index;
    }
    if (index < 0) {
        return LS_ERROR_LIMIT;
    }
    set_label(&edit_labels(world)->marks[index], name, ls_world_turns(world));
    return LS_OK;
}

static uint8_t *edit_copy(ls_world *world, int32_t level) {
    size_t size = world->past->copy_size;
    return ls_store_declare(ls_past_store(world, LS_PAST_COPIES), (size_t)level * size, size);
}

static void drop_checkpoints(ls_world *world, int32_t first) {
    for (int32_t level = first; level < world->past->levels; level++) {
        if (labels_of(world)->checkpoints[level].name[0] != '\0') {
            edit_labels(world)->checkpoints[level] = (ls_past_label){0};
            memset(edit_copy(world, level), 0, world->past->copy_size);
        }
    }
}

ls_result ls_world_checkpoint(ls_world *world, int32_t level, const char *name) {
    if (world->past == NULL || world->phase == LS_PHASE_IDLE) {
        return LS_ERROR_STATE;
    }
    if (!is_label_name(name) || level < 0 || level >= world->past->levels) {
        return LS_ERROR_ARGUMENT;
    }
    drop_checkpoints(world, level);
    set_label(&edit_labels(world)->checkpoints[level], name, ls_world_turns(world));
    uint8_t *copy = edit_copy(world, level);
    for (size_t i = 0; i < world->past->first_store; i++) {
        const ls_store *store = &world->stores[i];
        if (!store->region.survives_rewind) {
            uint64_t count = store->count;
            memcpy(copy, &count, sizeof count);
            memcpy(copy + sizeof count, store->live, store->count * store->region.item_size);
            copy += sizeof count + store->region.max_count * store->region.item_size;
        }
    }
    return LS_OK;
}

/* Declares only the pages that differ, so that a large tracked region stays cheap. */
static void overwrite(ls_store *store, const uint8_t *bytes, size_t count) {
    ls_store_resize(store, count);
    size_t size = count * store->region.item_size;
    for (size_t offset = 0; offset < size; offset += LS_PAGE_SIZE) {
        size_t part = size - offset < LS_PAGE_SIZE ? size - offset : LS_PAGE_SIZE;
        if (memcmp(store->live + offset, bytes + offset, part) != 0) {
            memcpy(ls_store_declare(store, offset, part), bytes + offset, part);
        }
    }
}

static ls_result finish_rewind(ls_world *world, int64_t to, int32_t level) {
    ls_rewind *last = &edit_labels(world)->last;
    *last = (ls_rewind){.count = last->count < INT64_MAX ? last->count + 1 : last->count,
                        .from = ls_world_turns(world),
                        .to = to,
                        .checkpoint_level = level};
    if (world->restored != NULL) {
        world->restored(world);
    }
    return LS_OK;
}

static ls_result rewind_in_ring(ls_world *world, int64_t turns) {
    const ls_world *then = ls_world_past(world, turns);
    if (then == NULL) {
        return LS_ERROR_TOO_OLD;
    }
    for (size_t i = 0; i < then->store_count; i++) {
        if (!then->stores[i].region.survives_rewind) {
            overwrite(&world->stores[i], then->stores[i].live, then->stores[i].count);
        }
    }
    return finish_rewind(world, turns, -1);
}

ls_result ls_world_rewind(ls_world *world, int64_t turns) {
    if (!can_rewind(world) || turns < 0) {
        return refusal(world);
    }
    return rewind_in_ring(world, ls_world_turns(world) - turns);
}

ls_result ls_world_rewind_to_mark(ls_world *world, const char *name) {
    if (!can_rewind(world) || !is_label_name(name)) {
        return refusal(world);
    }
    const ls_past_label *marks = labels_of(world)->marks;
    int32_t index = find_label(marks, LS_MAX_MARKS, name);
    return index < 0 ? LS_ERROR_NOT_FOUND : rewind_in_ring(world, marks[index].turns);
}

ls_result ls_world_rewind_to_checkpoint(ls_world *world, const char *name) {
    if (!can_rewind(world) || !is_label_name(name)) {
        return refusal(world);
    }
    const ls_past_label *checkpoints = labels_of(world)->checkpoints;
    int32_t level = find_label(checkpoints, world->past->levels, name);
    if (level < 0) {
        return rewind_in_ring(world, ls_world_oldest(world));
    }
    const uint8_t *copy =
        ls_past_store(world, LS_PAST_COPIES)->live + (size_t)level * world->past->copy_size;
    for (size_t i = 0; i < world->past->first_store; i++) {
        ls_store *store = &world->stores[i];
        if (!store->region.survives_rewind) {
            uint64_t count;
            size_t most = store->region.max_count;
            memcpy(&count, copy, sizeof count);
            overwrite(store, copy + sizeof count, count < most ? (size_t)count : most);
            copy += sizeof count + most * store->region.item_size;
        }
    }
    drop_checkpoints(world, level + 1);
    return finish_rewind(world, checkpoints[level].turns, level);
}

ls_rewind ls_world_last_rewind(const ls_world *world) {
    return world->past == NULL ? (ls_rewind){0} : labels_of(world)->last;
}
