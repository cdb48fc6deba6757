/* A game's past is written in terms of its regions' bytes. Unless those keep their places and their
 * meaning, the ring starts again, and each checkpoint is migrated as a world of its own. */
#include "save/migrate.h"

#include "base/error.h"
#include "base/memory.h"
#include "save/upgrade.h"
#include "world/past.h"
#include "world/schema.h"

static bool regions_match(const ls_region *ours, const ls_region *theirs, ls_error *difference) {
    char path[LS_LOSS_NAME_SIZE];
    ls_text_format(path, sizeof path, "%s", ours->name);
    if (strcmp(ours->name, theirs->name) != 0) {
        ls_error_set(difference, LS_ERROR_OTHER_GAME, "it has the region %s in place of %s.",
                     theirs->name, ours->name);
    } else if (!ls_fields_match(ours->fields, theirs->fields, path, sizeof path) ||
               ours->item_size != theirs->item_size ||
               ours->survives_rewind != theirs->survives_rewind) {
        ls_error_set(difference, LS_ERROR_OTHER_GAME, "they differ at %s.", path);
    } else if (ours->max_count != theirs->max_count) {
        ls_error_set(difference, LS_ERROR_OTHER_GAME, "its %s has room for %zu items, not %zu.",
                     path, theirs->max_count, ours->max_count);
    } else {
        return true;
    }
    return false;
}

bool ls_layouts_match(const ls_world *world, const ls_world *saved, ls_error *difference) {
    size_t i = 0;
    for (; i < world->store_count && i < saved->store_count; i++) {
        if (!regions_match(&world->stores[i].region, &saved->stores[i].region, difference)) {
            return false;
        }
    }
    if (world->store_count != saved->store_count) {
        bool lacks = i < world->store_count;
        ls_error_set(difference, LS_ERROR_OTHER_GAME, "it %s the region %s.",
                     lacks ? "lacks" : "also has", (lacks ? world : saved)->stores[i].region.name);
    }
    return world->store_count == saved->store_count;
}

static void *edit_past(ls_world *world, size_t which) {
    ls_store *store = ls_past_store(world, which);
    return ls_store_declare(store, 0, store->count * store->region.item_size);
}

static ls_result damaged(ls_error *error) {
    return LS_FAIL(error, LS_ERROR_DAMAGED,
                   "The save is damaged: its past does not fit its world.");
}

static ls_result keep_past(ls_world *world, const ls_world *saved, ls_error *error) {
    for (size_t which = LS_PAST_RING; which <= LS_PAST_COPIES; which++) {
        const ls_store *from = &saved->stores[world->past->first_store + which];
        if (from->count != ls_past_store(world, which)->count) {
            return damaged(error);
        }
        memcpy(edit_past(world, which), from->live, from->count * from->region.item_size);
    }
    return LS_OK;
}

/* The saved world as that checkpoint has it, in the pool of `then`. */
static ls_result open_checkpoint(const ls_world *saved, int32_t level, ls_world *then,
                                 ls_error *error) {
    const ls_store *ring = ls_world_find(saved, "ls.past");
    const ls_store *copies = ls_world_find(saved, "ls.past.checkpoints");
    if (ring == NULL || copies == NULL) {
        return damaged(error);
    }
    then->store_count = (size_t)(ring - saved->stores);
    then->stores = ls_page_pool_allocate(&then->pool, then->store_count * sizeof *then->stores);
    if (then->stores == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    ls_reader reader =
        ls_reader_over((ls_bytes){copies->live, copies->count * copies->region.item_size});
    for (int32_t passed = 0; passed <= level; passed++) {
        for (size_t i = 0; i < then->store_count; i++) {
            ls_store *store = memcpy(&then->stores[i], &saved->stores[i], sizeof *store);
            const ls_region *region = &store->region;
            if (region->survives_rewind) {
                continue;
            }
            uint64_t count = ls_read_u64(&reader);
            ls_bytes items = ls_read_span(&reader, region->max_count * region->item_size);
            if (reader.failed || count > region->max_count) {
                return damaged(error);
            }
            if (passed == level) {
                store->count = (size_t)count;
                store->live = ls_page_pool_allocate(&then->pool, items.size);
                if (store->live == NULL) {
                    return LS_FAIL_MEMORY(error);
                }
                ls_copy_sized(store->live, items.size, items.data, items.size);
            }
        }
    }
    return LS_OK;
}

/* Back to what `init` made, which is still the kept image. */
static void start_over(ls_world *world) {
    for (size_t i = 0; i < world->past->first_store; i++) {
        ls_store *store = &world->stores[i];
        ls_store_resize(store, 0);
        ls_store_resize(store, ls_image_count(world, &world->kept, i));
        ls_image_read(world, &world->kept, i, 0, store->live,
                      store->count * store->region.item_size);
    }
}

static ls_result carry_checkpoint(ls_upgrade upgrade, int32_t level, ls_past_label label,
                                  ls_error *error) {
    ls_world *world = upgrade.world;
    ls_world then = {.pool.allocator = world->pool.allocator, .script = upgrade.saved->script};
    ls_result result = open_checkpoint(upgrade.saved, level, &then, error);
    upgrade.saved = &then;
    result = result == LS_OK ? ls_upgrade_run(&upgrade, error) : result;
    ls_page_pool_free(&then.pool);
    label.name[sizeof label.name - 1] = '\0';
    if (result == LS_OK) {
        ls_world_checkpoint(world, level, label.name);
        ((ls_past_labels *)edit_past(world, LS_PAST_LABELS))->checkpoints[level].turns =
            label.turns;
        start_over(world);
    }
    return result;
}

static ls_result restart_past(ls_upgrade *upgrade, ls_error *error) {
    ls_world *world = upgrade->world;
    ((ls_ring *)edit_past(world, LS_PAST_RING))->oldest = ls_world_turns(world);
    const ls_store *labels = ls_world_find(upgrade->saved, "ls.past.labels");
    if (labels == NULL) {
        return LS_OK;
    }
    if (labels->count * labels->region.item_size != sizeof(ls_past_labels)) {
        return damaged(error);
    }
    const ls_past_labels *was = (const void *)labels->live;
    *(ls_past_labels *)edit_past(world, LS_PAST_LABELS) = (ls_past_labels){.last = was->last};
    memset(edit_past(world, LS_PAST_COPIES), 0, ls_past_store(world, LS_PAST_COPIES)->count);
    ls_result result = LS_OK;
    for (int32_t level = 0; level < LS_MAX_CHECKPOINT_LEVELS && result == LS_OK; level++) {
        if (was->checkpoints[level].name[0] == '\0') {
            continue;
        }
        if (level < world->past->levels) {
            result = carry_checkpoint(*upgrade, level, was->checkpoints[level], error);
        } else {
            ls_losses_add(&upgrade->losses, "ls.past.checkpoints",
                          "it has one at level %d, and this build keeps %d levels", (int)level,
                          (int)world->past->levels);
        }
    }
    return result;
}

ls_result ls_migrate(ls_timeline *timeline, ls_world *world, const ls_world *saved,
                     uint32_t version, ls_error *error) {
    ls_upgrade upgrade = {.timeline = timeline,
                          .world = world,
                          .saved = saved,
                          .version = version,
                          .losses.list.allocator = world->pool.allocator};
    ls_result result = LS_OK;
    if (world->past != NULL) {
        bool holds = ls_layouts_match(world, saved, NULL) && !ls_upgrade_is_due(&upgrade);
        result = holds ? keep_past(world, saved, error) : restart_past(&upgrade, error);
    }
    result = result == LS_OK ? ls_upgrade_run(&upgrade, error) : result;
    if (world->past != NULL) {
        world->past->view_valid = false;
    }
    return result;
}
