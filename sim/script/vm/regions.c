/* The four regions that hold a script's state. */
#include "script/vm/vm.h"

static const ls_field CLOCK_FIELDS[] = {LS_VALUE_FIELD(LS_TYPE_I64), {0}};
static const ls_field WORD_FIELDS[] = {LS_VALUE_FIELD(LS_TYPE_I32), {0}};
static const ls_field GROUP_FIELDS[] = {
    LS_FIELD(mana_group, busy, LS_TYPE_U64),
    LS_FIELD(mana_group, ready, LS_TYPE_U64),
    LS_FIELD(mana_group, next_wake, LS_TYPE_I64),
    LS_FIELD(mana_group, wake_at, LS_TYPE_I64),
    {0},
};

static ls_field words_field(const char *name, size_t offset, size_t end) {
    return (ls_field){.name = name,
                      .type = LS_TYPE_I32,
                      .offset = offset,
                      .size = end - offset,
                      .element_size = sizeof(int32_t)};
}

static size_t groups_for(size_t actors) {
    return (actors + MANA_GROUP_SIZE - 1) / MANA_GROUP_SIZE;
}

void ls_mana_describe_regions(ls_script *script) {
    const ls_field actor_fields[] = {
        LS_FIELD(mana_actor, role, LS_TYPE_U32),
        LS_FIELD(mana_actor, flags, LS_TYPE_U32),
        LS_FIELD(mana_actor, slot_count, LS_TYPE_U32),
        words_field("slots", sizeof(mana_actor), script->memory_offset),
        words_field("memory", script->memory_offset, script->actor_size),
        {0},
    };
    _Static_assert(sizeof actor_fields == sizeof script->actor_fields, "one list, kept by value");
    memcpy(script->actor_fields, actor_fields, sizeof actor_fields);

    /* As part of a name, the hash is part of the schema, which the handshake compares. It also
     * keeps one script from reading the regions of another. */
    ls_text_format(script->clock_name, sizeof script->clock_name, MANA_CLOCK_PREFIX "%016llx",
                   (unsigned long long)script->hash);
    script->clock = (ls_region){
        .name = script->clock_name, .item_size = sizeof(int64_t), .fields = CLOCK_FIELDS};
    script->globals = (ls_region){.name = "script.globals",
                                  .item_size = sizeof(int32_t),
                                  .fields = WORD_FIELDS,
                                  .name_place = ls_mana_name_global,
                                  .context = script};
    size_t capacity = script->declared_count + (size_t)script->def.max_created;
    script->actors = (ls_region){.name = "script.actors",
                                 .item_size = script->actor_size,
                                 .fields = script->actor_fields,
                                 .max_count = capacity > 0 ? capacity : 1,
                                 .tracked = true,
                                 .name_place = ls_mana_name_in_actor,
                                 .context = script};
    script->schedule = (ls_region){.name = "script.schedule",
                                   .item_size = sizeof(mana_group),
                                   .fields = GROUP_FIELDS,
                                   .max_count = groups_for(script->actors.max_count),
                                   .tracked = true};
}

ls_result ls_mana_add_regions(const ls_script *script, ls_world *world) {
    size_t global_words = script->image.global_words;
    ls_result result = ls_world_add(world, &script->clock, 1);
    if (result == LS_OK) {
        result = ls_world_add(world, &script->globals, global_words > 0 ? global_words : 1);
    }
    if (result == LS_OK) {
        result = ls_world_add(world, &script->schedule, script->schedule.max_count);
    }
    if (result == LS_OK) {
        result = ls_world_add(world, &script->actors, script->declared_count);
    }
    return result;
}

const int64_t *ls_mana_clock(const ls_script *script, const ls_world *world) {
    return ls_world_read(world, &script->clock);
}

uint32_t ls_script_actor_count(const ls_script *script, const ls_world *world) {
    bool started = ls_mana_clock(script, world) != NULL;
    return started ? (uint32_t)ls_world_count(world, &script->actors) : 0;
}

const mana_actor *ls_mana_actor(const ls_script *script, const ls_world *world, uint32_t id) {
    if (id == 0 || id > ls_script_actor_count(script, world)) {
        return NULL;
    }
    const uint8_t *actors = ls_world_read(world, &script->actors);
    return (const mana_actor *)(actors + (id - 1) * script->actor_size);
}

mana_actor *ls_mana_edit_actor(const ls_script *script, ls_world *world, uint32_t id) {
    return id == 0 ? NULL : ls_world_edit_items(world, &script->actors, id - 1, 1);
}
