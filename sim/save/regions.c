#include "save/regions.h"

#include "containers/container.h"
#include "save/carry.h"
#include "world/place.h"

#include <lockstep/rts.h>

#include <inttypes.h>

/* The kit's regions that mean nothing on a map of another size. */
static const char *const MAP_REGIONS[] = {"rts.terrain",     "rts.tile",           "rts.height",
                                          "rts.ground",      "rts.edit",           "rts.old_walls",
                                          "rts.mark",        "rts.flow",           "rts.route",
                                          "rts.route_queue", "rts.route_progress", NULL};
static const char *const VISION_REGIONS[] = {"rts.visible", "rts.explored", NULL};
static const char *const SCRIPT_REGIONS[] = {"script.globals", "script.schedule", "script.actors",
                                             NULL};

bool ls_world_value(const ls_world *world, const char *region, size_t item, const char *field,
                    int64_t *value) {
    ls_span span;
    *value = 0;
    if (!ls_place_find_field(world, region, item, field, &span) ||
        (span.field == NULL
             ? span.size != 1 || span.store->region.fields != NULL
             : span.field->fields != NULL || span.size != span.field->element_size)) {
        return false;
    }
    *value = ls_value_read(span.field != NULL ? span.field->type : LS_TYPE_U8,
                           span.store->live + span.offset);
    return true;
}

static int64_t value_of(const ls_world *world, const char *region, const char *field) {
    int64_t value;
    ls_world_value(world, region, 0, field, &value);
    return value;
}

/* An array that the game always keeps full follows its capacity. Any other keeps its count. */
static void carry_store(ls_store *to, const ls_store *from, ls_losses *losses) {
    size_t most = to->region.max_count;
    size_t kept = from->count < most ? from->count : most;
    bool full =
        to->fixed || (!to->internal && to->count == most && from->count == from->region.max_count);
    size_t size = from->region.item_size;
    /* A container's own count says whether its last slots were in use. */
    bool tail_is_empty = full && (to->container != 0 || ls_is_zero(from->live + kept * size,
                                                                   (from->count - kept) * size));
    if (kept < from->count && !tail_is_empty) {
        ls_losses_add(losses, to->region.name, "it has %zu items, and there is room for %zu",
                      from->count, most);
    }
    ls_store_resize(to, 0);
    ls_store_resize(to, full ? most : kept);
    ls_carry_items(to, from, kept, losses);
}

/* How many regions follow a container's items. */
static int parts_after(const ls_store *items) {
    return items->container == LS_CONTAINER_MAP ? 2 : items->container == LS_CONTAINER_LISTS;
}

static const ls_store *saved_part(const ls_store *part, const ls_store *items,
                                  const ls_world *saved, const ls_store *saved_items) {
    if (items->container == LS_SLOTS_OF_UNITS) {
        return ls_world_find(saved, part->region.name);
    }
    char name[2 * LS_NAME_SIZE];
    ls_text_format(name, sizeof name, "%s%s", saved_items->region.name,
                   part->region.name + strlen(items->region.name));
    return ls_world_find(saved, name);
}

static void carry_container(ls_store *items, const ls_world *saved, const ls_store *from,
                            ls_losses *losses) {
    const ls_store *table = saved_part(items - LS_SLOTS_ITEMS, items, saved, from);
    if (from->saved_container != items->container || table == NULL) {
        ls_losses_add(losses, items->region.name, "it was not a container of this kind");
        return;
    }
    int64_t used = value_of(saved, table->region.name, "slots");
    if (used > (int64_t)items->count) {
        ls_losses_add(losses, items->region.name,
                      "it has used %" PRId64 " slots, and there is room for %zu", used,
                      items->count);
        return;
    }
    for (ls_store *part = items - LS_SLOTS_ITEMS; part <= items + parts_after(items); part++) {
        const ls_store *was = saved_part(part, items, saved, from);
        if (was != NULL) {
            carry_store(part, was, losses);
        }
    }
    for (size_t slot = from->count; items->container == LS_SLOTS_OF_UNITS && slot < items->count;
         slot++) {
        ((ls_vec2 *)items->live)[slot].x = LS_NOWHERE;
    }
}

void ls_carry_region(ls_store *to, const ls_world *saved, const ls_store *from, ls_losses *losses) {
    if (to->container != 0) {
        carry_container(to, saved, from, losses);
    } else {
        carry_store(to, from, losses);
    }
}

static bool both_have(const ls_world *world, const ls_world *saved, const char *region) {
    return ls_world_find(world, region) != NULL && ls_world_find(saved, region) != NULL;
}

static bool differs(const ls_world *world, const ls_world *saved, const char *region,
                    const char *field) {
    return value_of(world, region, field) != value_of(saved, region, field);
}

static bool map_has_changed(const ls_world *world, const ls_world *saved) {
    return both_have(world, saved, "rts.tile") &&
           (differs(world, saved, "rts.terrain", "width") ||
            ls_world_find(world, "rts.tile")->count != ls_world_find(saved, "rts.tile")->count);
}

static bool vision_has_changed(const ls_world *world, const ls_world *saved) {
    return both_have(world, saved, "rts.vision") &&
           (differs(world, saved, "rts.vision", "columns") ||
            differs(world, saved, "rts.vision", "rows") ||
            differs(world, saved, "rts.vision", "cell_shift"));
}

/* Regions that are not to be carried one by one, by their index. */
typedef struct exemptions {
    const ls_world *world;
    bool is_exempt[LS_MAX_REGIONS];
} exemptions;

static void exempt(exemptions *e, const char *const *names) {
    for (; *names != NULL; names++) {
        const ls_store *store = ls_world_find(e->world, *names);
        if (store != NULL) {
            e->is_exempt[store - e->world->stores] = true;
        }
    }
}

static void exempt_kit(exemptions *e, const ls_world *saved, ls_losses *losses) {
    if (map_has_changed(e->world, saved)) {
        ls_losses_add(losses, "rts.terrain", "the map has another size");
        exempt(e, MAP_REGIONS);
    }
    if (vision_has_changed(e->world, saved)) {
        ls_losses_add(losses, "rts.vision", "it has other cells");
        exempt(e, VISION_REGIONS);
    }
    /* It holds only the shape that `init` chose. Each team's cells follow the last's. */
    exempt(e, (const char *const[]){"rts.vision", NULL});
}

ls_result ls_carry_regions(ls_world *world, const ls_world *saved, ls_losses *losses,
                           ls_error *error) {
    exemptions e = {.world = world};
    if (world->script.carry != NULL && saved->script.image.size > 0) {
        bool same = false;
        ls_result result = world->script.carry(world->script.script, world, saved, &same, error);
        if (result != LS_OK) {
            return result;
        }
        if (!same) {
            ls_losses_add(losses, "script",
                          "the program has changed, so its actions under way cannot go on");
            exempt(&e, SCRIPT_REGIONS);
        }
    }
    exempt_kit(&e, saved, losses);
    for (size_t i = 0; i < world->store_count; i++) {
        ls_store *store = &world->stores[i];
        const ls_store *from = ls_world_find(saved, store->region.name);
        /* The fixed regions that are not the library's own are parts of containers. */
        bool is_part = store->fixed && !store->internal && store->container == 0;
        if (from != NULL && !e.is_exempt[i] && !is_part &&
            !ls_name_is_under(store->region.name, "ls.past")) {
            ls_carry_region(store, saved, from, losses);
        }
    }
    return LS_OK;
}
