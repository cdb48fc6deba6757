/* Loading the state of one program into another. Variables go by name. An action under way has no
 * place in other code, so each actor that is not halted starts its `main` again. */
#include "script/vm/vm.h"

#include "base/memory.h"
#include "world/place.h"

typedef struct migration {
    const ls_script *script;
    ls_world *world;
    mana_image old;
    const ls_store *actors; /* the saved ones */
    size_t memory_offset;   /* in one of those */
    uint32_t *ids;          /* for each of them, its id now, or 0 */
} migration;

static uint32_t word_at(const uint8_t *bytes, size_t word) {
    uint32_t value;
    memcpy(&value, bytes + word * sizeof value, sizeof value);
    return value;
}

static uint32_t find_string(const mana_image *image, const char *text) {
    for (uint32_t i = 0; i < image->strings.count; i++) {
        if (strcmp(mana_string(image, i), text) == 0) {
            return i;
        }
    }
    return 0;
}

static const mana_field *find_field(const mana_image *image, const mana_type *owner,
                                    const char *name) {
    for (uint32_t i = 0; i < owner->count; i++) {
        const mana_field *field = &image->fields[owner->first + i];
        if (strcmp(mana_string(image, field->name), name) == 0) {
            return field;
        }
    }
    return NULL;
}

static void carry_word(const migration *m, uint32_t kind, uint32_t old_kind, int32_t *to,
                       uint32_t value) {
    bool widened = old_kind >= TYPE_BOOL && old_kind <= kind && kind <= TYPE_INT;
    if (kind != old_kind && !widened) {
        return;
    }
    if (kind == TYPE_ACTOR) {
        value = value - 1 < m->actors->count ? m->ids[value - 1] : 0;
    } else if (kind == TYPE_STRING) {
        value = value < m->old.strings.count
                    ? find_string(&m->script->image, mana_string(&m->old, value))
                    : 0;
    }
    memcpy(to, &value, sizeof value);
}

/* Whatever has no counterpart keeps the value that it starts with. */
static void carry_value(const migration *m, uint32_t type_number, uint32_t old_number, int32_t *to,
                        const uint8_t *from) {
    const mana_image *image = &m->script->image;
    const mana_type *type = &image->types[type_number];
    const mana_type *old = &m->old.types[old_number];
    if (type->words == 0 || old->words == 0) {
        return;
    }
    if (type->kind < TYPE_PLAIN_COUNT) {
        carry_word(m, type->kind, old->kind, to, word_at(from, 0));
    } else if (type->kind == KIND_ARRAY && old->kind == KIND_ARRAY) {
        for (size_t i = 0; i < type->count && i < old->count; i++) {
            carry_value(m, type->first, old->first, to + i * image->types[type->first].words,
                        from + i * m->old.types[old->first].words * sizeof(int32_t));
        }
    } else if (type->kind == KIND_STRUCT && old->kind == KIND_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            const mana_field *field = &image->fields[type->first + i];
            const mana_field *was = find_field(&m->old, old, mana_string(image, field->name));
            if (was != NULL) {
                carry_value(m, field->type, was->type, to + field->offset,
                            from + was->offset * sizeof(int32_t));
            }
        }
    }
}

static mana_actor saved_actor(const migration *m, size_t index) {
    mana_actor actor;
    memcpy(&actor, m->actors->live + index * m->actors->region.item_size, sizeof actor);
    return actor;
}

/* Declared actors are matched by name, and created ones are made again, in their order. */
static ls_result match_actors(const migration *m, ls_error *error) {
    const ls_script *script = m->script;
    size_t declared = 0;
    for (uint32_t role = 0; role < m->old.role_count; role++) {
        declared += m->old.roles[role].is_phantom ? 0 : 1;
    }
    /* Those that `init` created are in the save too. */
    for (uint32_t id = ls_script_actor_count(script, m->world); id > script->declared_count; id--) {
        ls_mana_schedule(script, m->world, id, MANA_IDLE);
    }
    ls_world_resize(m->world, &script->actors, script->declared_count);
    for (size_t i = 0; i < m->actors->count; i++) {
        uint32_t role = saved_actor(m, i).role;
        if (role >= m->old.role_count) {
            continue;
        }
        const char *name = mana_string(&m->old, m->old.roles[role].name);
        ls_actor actor = ls_script_find(script, name);
        if (i >= declared && ls_script_spawn(script, m->world, name, &actor) == LS_ERROR_LIMIT) {
            return LS_FAIL(error, LS_ERROR_OTHER_GAME,
                           "The save has more created actors than the script's max_created of %ld.",
                           (long)script->def.max_created);
        }
        m->ids[i] = actor.id;
    }
    return LS_OK;
}

static void carry_actor(const migration *m, size_t index) {
    const ls_script *script = m->script;
    uint32_t id = m->ids[index];
    mana_actor was = saved_actor(m, index);
    mana_actor *actor = ls_mana_edit_actor(script, m->world, id);
    uint32_t role = actor->role;
    memset(actor, 0, script->actor_size);
    actor->role = role;
    carry_value(m, script->image.roles[role].variables, m->old.roles[was.role].variables,
                (int32_t *)mana_memory(script, actor),
                m->actors->live + index * m->actors->region.item_size + m->memory_offset);
    ls_mana_schedule(script, m->world, id, MANA_IDLE);
    if ((was.flags & MANA_HALTED) != 0) {
        ls_mana_halt(actor);
    } else if (script->main_selector != MANA_NONE) {
        ls_mana_request(script, m->world, id, script->main_selector, 0, 0, NULL);
    }
}

static ls_result carry_variables(migration *m, const ls_world *saved, ls_error *error) {
    const ls_script *script = m->script;
    const ls_store *globals = ls_world_find(saved, script->globals.name);
    m->actors = ls_world_find(saved, script->actors.name);
    ls_span memory = {0};
    if (globals == NULL || m->actors == NULL ||
        globals->count * globals->region.item_size < m->old.global_words * sizeof(int32_t) ||
        (m->actors->count > 0 &&
         !(ls_place_find_field(saved, script->actors.name, 0, "memory", &memory) &&
           memory.offset >= sizeof(mana_actor) &&
           memory.size >= m->old.member_words * sizeof(int32_t)))) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The save is damaged: its script does not fit its world.");
    }
    m->memory_offset = memory.offset;
    size_t size = (m->actors->count + 1) * sizeof *m->ids;
    m->ids = ls_allocate(&script->def.allocator, size);
    ls_result result = m->ids != NULL ? match_actors(m, error) : LS_FAIL_MEMORY(error);
    if (result == LS_OK) {
        carry_value(m, script->image.globals, m->old.globals,
                    ls_world_edit(m->world, &script->globals), globals->live);
    }
    for (size_t i = 0; result == LS_OK && i < m->actors->count; i++) {
        if (m->ids[i] != 0) {
            carry_actor(m, i);
        }
    }
    ls_release(&script->def.allocator, m->ids, size);
    return result;
}

static void carry_clock(const ls_script *script, ls_world *world, const ls_world *saved) {
    for (size_t i = 0; i < saved->store_count; i++) {
        const ls_store *store = &saved->stores[i];
        if (strncmp(store->region.name, MANA_CLOCK_PREFIX, strlen(MANA_CLOCK_PREFIX)) == 0 &&
            store->count * store->region.item_size == sizeof(int64_t)) {
            memcpy(ls_world_edit(world, &script->clock), store->live, sizeof(int64_t));
        }
    }
}

static ls_result carry(const void *context, ls_world *world, const ls_world *saved, bool *same,
                       ls_error *error) {
    const ls_script *script = context;
    migration m = {.script = script, .world = world};
    ls_result result =
        ls_mana_image_read(saved->script.image, &script->def.allocator, &m.old, error);
    *same = result == LS_OK && m.old.hash == script->image.hash;
    carry_clock(script, world, saved);
    if (result == LS_OK && !*same) {
        result = carry_variables(&m, saved, error);
    }
    ls_mana_image_free(&m.old, &script->def.allocator);
    return result;
}

void ls_mana_keep_in_saves(const ls_script *script, ls_world *world) {
    world->script = (ls_script_keeper){
        .image = ls_buffer_bytes(&script->image_bytes), .carry = carry, .script = script};
}
