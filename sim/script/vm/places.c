/* Between variables' names and their words: for reading from C, and for desync reports. */
#include "script/vm/vm.h"

#include "base/memory.h"

/* ---- From a name ---- */

static bool enter_field(const mana_image *image, const char **path, uint32_t *type,
                        uint32_t *word) {
    const mana_type *owner = &image->types[*type];
    size_t length = strcspn(*path, ".[");
    for (uint32_t i = 0; owner->kind == KIND_STRUCT && i < owner->count; i++) {
        const mana_field *field = &image->fields[owner->first + i];
        const char *name = mana_string(image, field->name);
        if (strncmp(name, *path, length) == 0 && name[length] == '\0') {
            *path += length;
            *type = field->type;
            *word += field->offset;
            return true;
        }
    }
    return false;
}

static bool enter_item(const mana_image *image, const char **path, uint32_t *type, uint32_t *word) {
    const mana_type *array = &image->types[*type];
    const char *at = *path;
    uint64_t index = 0;
    for (; *at >= '0' && *at <= '9' && index < array->count; at++) {
        index = index * 10 + (uint64_t)(*at - '0');
    }
    if (array->kind != KIND_ARRAY || at == *path || *at != ']' || index >= array->count) {
        return false;
    }
    *path = at + 1;
    *type = array->first;
    *word += (uint32_t)index * image->types[array->first].words;
    return true;
}

ls_result ls_script_read(const ls_script *script, const ls_world *world, ls_actor actor,
                         const char *path, int32_t *value) {
    const mana_image *image = &script->image;
    const mana_actor *owner = ls_mana_actor(script, world, actor.id);
    const int32_t *words = NULL;
    uint32_t type = image->globals;
    if (owner != NULL && owner->role < image->role_count) {
        words = mana_memory(script, owner);
        type = image->roles[owner->role].variables;
    } else if (actor.id == 0 && ls_mana_clock(script, world) != NULL) {
        words = ls_world_read(world, &script->globals);
    }
    uint32_t word = 0;
    bool found = words != NULL && path != NULL && enter_field(image, &path, &type, &word);
    while (found && *path != '\0') {
        char mark = *path++;
        found = mark == '[' ? enter_item(image, &path, &type, &word)
                            : mark == '.' && enter_field(image, &path, &type, &word);
    }
    if (!found || type == TYPE_VOID || type >= TYPE_PLAIN_COUNT) {
        return LS_ERROR_NOT_FOUND;
    }
    *value = words[word];
    return LS_OK;
}

/* ---- From a word ---- */

static const mana_field *field_around(const mana_image *image, const mana_type *owner,
                                      uint32_t word) {
    for (uint32_t i = 0; i < owner->count; i++) {
        const mana_field *field = &image->fields[owner->first + i];
        if (word >= field->offset && word - field->offset < image->types[field->type].words) {
            return field;
        }
    }
    return NULL;
}

/* Adds the path to a word of a struct. False if no variable is there. */
static bool append_path(const mana_image *image, uint32_t type, uint32_t word, ls_place *place) {
    bool named = false;
    while (type >= TYPE_PLAIN_COUNT) {
        const mana_type *owner = &image->types[type];
        if (owner->kind == KIND_ARRAY) {
            uint32_t stride = image->types[owner->first].words;
            ls_text_append(place->name, sizeof place->name, "[%lu]",
                           (unsigned long)(word / stride));
            word %= stride;
            type = owner->first;
            continue;
        }
        const mana_field *field = field_around(image, owner, word);
        if (field == NULL) {
            break;
        }
        ls_text_append(place->name, sizeof place->name, ".%s", mana_string(image, field->name));
        word -= field->offset;
        type = field->type;
        named = true;
    }
    place->type = type == TYPE_FLOAT ? LS_TYPE_FIX : LS_TYPE_I32;
    return named;
}

void ls_mana_name_global(const ls_world *world, const void *script, size_t offset,
                         ls_place *place) {
    (void)world;
    const mana_image *image = &((const ls_script *)script)->image;
    ls_text_format(place->name, sizeof place->name, "script.globals");
    append_path(image, image->globals, (uint32_t)(offset / sizeof(int32_t)), place);
}

/* Follows a slot's return links down to the frame that holds `word`. */
static bool append_local(const ls_script *script, const mana_actor *actor, const mana_slot *slot,
                         uint32_t word, ls_place *place) {
    const mana_image *image = &script->image;
    uint32_t pc = slot->pc;
    uint32_t frame = slot->frame;
    for (;;) {
        uint32_t end = mana_frame_end(image, pc, frame, script->memory_words);
        if (end == MANA_NONE || word >= end) {
            return false;
        }
        if (word >= frame) {
            break;
        }
        pc = (uint32_t)mana_memory(script, actor)[frame] - 1;
        if (pc >= image->code_count || image->code[pc].op != OP_CALL || image->code[pc].a > frame) {
            return false;
        }
        frame -= image->code[pc].a;
    }
    const mana_function *function = &image->functions[image->function_at[pc]];
    ls_text_append(place->name, sizeof place->name, ".%s()", mana_string(image, function->name));
    if (!append_path(image, function->locals, word - frame, place)) {
        ls_text_append(place->name, sizeof place->name, ".frame[%lu]",
                       (unsigned long)(word - frame));
    }
    return true;
}

static void append_memory(const ls_script *script, const mana_actor *actor, uint32_t word,
                          ls_place *place) {
    const mana_image *image = &script->image;
    if (actor->role < image->role_count &&
        append_path(image, image->roles[actor->role].variables, word, place)) {
        return;
    }
    for (uint32_t i = 0; i < mana_slot_count(script, actor); i++) {
        const mana_slot *slot = mana_slot_at(script, actor, i);
        if (slot->state != LS_SLOT_PENDING && append_local(script, actor, slot, word, place)) {
            return;
        }
    }
    ls_text_append(place->name, sizeof place->name, ".memory[%lu]", (unsigned long)word);
}

static void append_slot(const ls_script *script, size_t offset, ls_place *place) {
    static const char *const MEMBERS[] = {"priority", "sender", "action",  "state",
                                          "pc",       "frame",  "wait[0]", "wait[1]"};
    _Static_assert(LS_COUNT(MEMBERS) * sizeof(int32_t) == sizeof(mana_slot), "a name for each");
    size_t word = offset % script->slot_size / sizeof(int32_t);
    ls_text_append(place->name, sizeof place->name, ".slots[%zu].", offset / script->slot_size);
    if (word < LS_COUNT(MEMBERS)) {
        ls_text_append(place->name, sizeof place->name, "%s", MEMBERS[word]);
    } else {
        ls_text_append(place->name, sizeof place->name, "arguments[%zu]", word - LS_COUNT(MEMBERS));
    }
}

void ls_mana_name_in_actor(const ls_world *world, const void *script, size_t offset,
                           ls_place *place) {
    const ls_script *vm = script;
    uint32_t id = (uint32_t)(offset / vm->actor_size) + 1;
    size_t inside = offset % vm->actor_size;
    const mana_actor *actor = ls_mana_actor(vm, world, id);
    if (actor == NULL) {
        return;
    }
    ls_text_format(place->name, sizeof place->name, "%s", ls_mana_actor_name(vm, world, id).text);
    if (inside < sizeof(mana_actor)) {
        ls_text_append(place->name, sizeof place->name, ".%s",
                       vm->actor_fields[inside / sizeof(uint32_t)].name);
    } else if (inside < vm->memory_offset) {
        append_slot(vm, inside - sizeof(mana_actor), place);
    } else {
        append_memory(vm, actor, (uint32_t)((inside - vm->memory_offset) / sizeof(int32_t)), place);
    }
}
