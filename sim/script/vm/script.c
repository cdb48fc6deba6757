/* Loading a script, and working out the size of its actors. */
#include "script/vm/vm.h"

#include "base/memory.h"

#include <xxhash.h>

#define DEFAULT_SLOTS 8
#define DEFAULT_BUDGET 100000
#define MAX_SLOTS 1024
#define MAX_STACK_SIZE (16 * 1024 * 1024)
#define MAX_CREATED (1024 * 1024)
/* Just under 1 KiB: at a power of two, all actors would compete for the same few cache lines. */
#define USUAL_ACTOR_SIZE 960
#define LEAST_DEFAULT_STACK_SIZE 512
/* Room for the largest function to be called, and to be interrupted by another like it. */
#define LARGEST_FRAMES_PER_STACK 3

static ls_result check_def(const ls_script_def *def, ls_error *error) {
    const struct {
        const char *name;
        int32_t value, most;
    } settings[] = {
        {"max_created", def->max_created, MAX_CREATED},
        {"slots", def->slots, MAX_SLOTS},
        {"stack_size", def->stack_size, MAX_STACK_SIZE},
        {"budget", def->budget, INT32_MAX},
    };
    for (size_t i = 0; i < LS_COUNT(settings); i++) {
        if (settings[i].value < 0 || settings[i].value > settings[i].most) {
            return LS_FAIL(error, LS_ERROR_ARGUMENT, "A script's %s must be 0 to %ld, not %ld.",
                           settings[i].name, (long)settings[i].most, (long)settings[i].value);
        }
    }
    if (def->slots == 1) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "An actor needs 2 slots, for init and main.");
    }
    if (def->image == NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "A script needs an image.");
    }
    return LS_OK;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static void lay_out_actor(ls_script *script) {
    ls_script_def *def = &script->def;
    const mana_image *image = &script->image;
    script->slot_size = sizeof(mana_slot) + image->argument_words * sizeof(int32_t);
    script->memory_offset = sizeof(mana_actor) + (size_t)def->slots * script->slot_size;
    size_t stack_offset = script->memory_offset + image->member_words * sizeof(int32_t);
    size_t stack_size = (size_t)def->stack_size;
    if (stack_size == 0) {
        size_t left = larger(USUAL_ACTOR_SIZE, stack_offset) - stack_offset;
        size_t needed = LARGEST_FRAMES_PER_STACK * sizeof(int32_t) * image->frame_words;
        stack_size = larger(larger(left, LEAST_DEFAULT_STACK_SIZE), needed);
    }
    uint32_t stack_words = (uint32_t)((stack_size + sizeof(int32_t) - 1) / sizeof(int32_t));
    script->memory_words = image->member_words + stack_words;
    script->actor_size = stack_offset + stack_words * sizeof(int32_t);
}

static ls_result list_declared(ls_script *script, ls_error *error) {
    const mana_image *image = &script->image;
    script->declared =
        ls_allocate_array(&script->def.allocator, image->role_count, sizeof(uint32_t));
    if (script->declared == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    for (uint32_t role = 0; role < image->role_count; role++) {
        if (!image->roles[role].is_phantom) {
            script->declared[script->declared_count++] = role;
        }
    }
    uint64_t actors = script->declared_count + (uint64_t)script->def.max_created;
    if (actors * script->actor_size > LS_MAX_WORLD_SIZE) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "%llu actors of %zu bytes do not fit in a world.",
                       (unsigned long long)actors, script->actor_size);
    }
    return LS_OK;
}

static uint32_t find_start_action(const mana_image *image, const char *name) {
    uint32_t selector = ls_mana_find_selector(image, name);
    bool usable = selector != MANA_NONE && image->selectors[selector].argument_words == 0;
    return usable ? selector : MANA_NONE;
}

static ls_result load(ls_script *script, const ls_script_def *given, ls_error *error) {
    ls_script_def *def = &script->def;
    ls_bytes bytes = {given->image, given->image_size};
    ls_result result = ls_mana_image_read(bytes, &def->allocator, &script->image, error);
    if (result != LS_OK) {
        return result;
    }
    script->image_bytes.allocator = &def->allocator;
    ls_write_bytes(&script->image_bytes, bytes.data, bytes.size);
    if (script->image_bytes.failed) {
        return LS_FAIL_MEMORY(error);
    }
    lay_out_actor(script);
    const uint32_t rules[] = {(uint32_t)def->max_created, (uint32_t)def->slots,
                              script->memory_words, (uint32_t)def->budget};
    script->hash = XXH3_64bits_withSeed(rules, sizeof rules, script->image.hash);
    script->init_selector = find_start_action(&script->image, "init");
    script->main_selector = find_start_action(&script->image, "main");
    result = list_declared(script, error);
    if (result != LS_OK) {
        return result;
    }
    ls_mana_describe_regions(script);
    return ls_mana_bind(script, given->natives, error);
}

ls_script *ls_script_create_sized(const ls_script_def *def, ls_error *error, size_t def_size) {
    ls_script_def given;
    ls_copy_sized(&given, sizeof given, def, def == NULL ? 0 : def_size);
    if (check_def(&given, error) != LS_OK) {
        return NULL;
    }
    ls_script *script = ls_allocate(&given.allocator, sizeof *script);
    if (script == NULL) {
        (void)LS_FAIL_MEMORY(error);
        return NULL;
    }
    script->def = given;
    script->def.image = NULL;
    script->def.natives = NULL;
    script->def.slots = given.slots != 0 ? given.slots : DEFAULT_SLOTS;
    script->def.budget = given.budget != 0 ? given.budget : DEFAULT_BUDGET;
    script->def.trace_level = given.trace_level != 0 ? given.trace_level : LS_LOG_WARNING;
    if (load(script, &given, error) != LS_OK) {
        ls_script_destroy(script);
        return NULL;
    }
    return script;
}

void ls_script_destroy(ls_script *script) {
    if (script == NULL) {
        return;
    }
    const ls_allocator *allocator = &script->def.allocator;
    ls_release(allocator, script->bindings, script->image.native_count * sizeof(mana_binding));
    ls_release(allocator, script->declared, script->image.role_count * sizeof(uint32_t));
    ls_mana_image_free(&script->image, allocator);
    ls_buffer_free(&script->image_bytes);
    ls_release(allocator, script, sizeof *script);
}

uint64_t ls_script_hash(const ls_script *script) {
    return script->hash;
}
