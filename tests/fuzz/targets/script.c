/* Mana. Any source gives an image or an error; its image always loads, and runs without a fault.
 * Any image is refused or runs safely, also on a damaged world. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"
#include "script/image/image.h"
#include "script/stage.h"
#include "world/state.h"

#include <xxhash.h>

#define TICKS 12
#define LARGEST_WORLD (256 * 1024) /* to keep each input quick */
#define DAMAGES_PER_TICK 3

typedef struct trial {
    bool forged; /* so faults are allowed, and the world gets damaged too */
    ls_rng rng;
} trial;

static void on_print(void *context, ls_world *world, const char *text, size_t size) {
    (void)context, (void)world;
    require(ls_mana_is_printable(text, size), "what a script prints is safe to show");
}

static void on_fault(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world;
    require(((trial *)context)->forged, stop->text);
}

/* Does to an actor, which may be the caller, all that a native may. */
static void meddle(ls_script_call *call) {
    ls_actor actor = {(uint32_t)call->arguments[0]};
    int32_t choice = call->arguments[1];
    if (choice == 0) {
        ls_script_halt(call->script, call->world, actor);
    } else if (choice == 1) {
        ls_script_restart(call->script, call->world, actor);
    } else if (choice == 2) {
        ls_script_spawn(call->script, call->world, "Ghost", &actor);
    } else {
        ls_script_request(call->script, call->world,
                          &(ls_script_request_def){actor, "main", choice, call->self, NULL, 0});
    }
    call->sleep = choice;
    call->result[0] = (int32_t)actor.id;
}

static void swap(ls_script_call *call) {
    call->result[0] = call->receiver[1];
    call->result[1] = call->receiver[0];
    call->receiver[0] = call->arguments[0];
    call->receiver[1] = call->arguments[1];
}

static const ls_script_native NATIVES[] = {
    {.name = "meddle", .signature = "actor(actor, int)", .function = meddle},
    {.name = "Pair::swap", .signature = "{int, int}(&{int, int}, {int, int})", .function = swap},
    {0},
};

/* Small numbers pass the first checks, and so reach further than random bits would. */
static void damage(trial *attempt, ls_world *world, const ls_region *region) {
    size_t words = ls_world_count(world, region) * region->item_size / sizeof(uint32_t);
    uint32_t word = ls_rng_below(&attempt->rng, (uint32_t)words);
    uint32_t value = (uint32_t)ls_rng_next(&attempt->rng) >> ls_rng_below(&attempt->rng, 32);
    if (words == 0) {
        return;
    }
    ((uint32_t *)ls_world_edit(world, region))[word] = value;
    if (region->name_place != NULL) {
        ls_place place = {0};
        region->name_place(world, region->context, word * sizeof value, &place);
        require_clean(place.name);
    }
}

static void look_at_everything(const ls_script *script, const ls_world *world) {
    ls_actor_info info;
    ls_slot_info slot;
    int32_t value = 0;
    for (ls_actor actor = {1}; ls_script_inspect(script, world, actor, &info); actor.id++) {
        for (uint32_t i = 0; ls_script_inspect_slot(script, world, actor, i, &slot); i++) {
            require_clean(slot.text);
        }
        ls_script_read(script, world, actor, "mPairs[1].a", &value);
    }
    ls_script_read(script, world, (ls_actor){0}, "gPairs[1].a", &value);
}

static void play(script_stage *stage, ls_world *world) {
    trial *attempt = stage->context;
    for (int tick = 0; tick < TICKS; tick++) {
        require(ls_script_tick(stage->script, world, stage->step) >= 0, "a tick never fails");
        for (size_t i = 0; attempt->forged && tick >= 2 && ls_world_region(world, i) != NULL; i++) {
            const ls_region *region = ls_world_region(world, i);
            for (int n = 0; n < DAMAGES_PER_TICK && strncmp(region->name, "script.", 7) == 0; n++) {
                damage(attempt, world, region);
            }
        }
        if (tick % 4 == 3) {
            look_at_everything(stage->script, world);
        }
    }
}

static bool is_small(ls_bytes bytes, bool must_load) {
    mana_image image;
    ls_error error;
    bool loads = ls_mana_image_read(bytes, NULL, &image, &error) == LS_OK;
    require(loads || !must_load, error.text);
    uint64_t words = image.global_words + (image.role_count + 2ULL) * (image.member_words + 256ULL);
    ls_mana_image_free(&image, NULL);
    return loads && words * sizeof(int32_t) <= LARGEST_WORLD;
}

static bool run(ls_bytes image, bool forged) {
    if (!is_small(image, !forged)) {
        return false;
    }
    trial attempt = {.forged = forged};
    ls_rng_seed(&attempt.rng, XXH3_64bits(image.data, image.size));
    ls_script_def def = {.image = image.data,
                         .image_size = image.size,
                         .natives = NATIVES,
                         .max_created = 2,
                         .slots = 3,
                         .stack_size = 400,
                         .budget = 150,
                         .context = &attempt,
                         .print = on_print,
                         .fault = on_fault,
                         .trace.write = require_clean_log,
                         .trace_level = LS_LOG_DEBUG};
    script_stage stage = {.script = ls_script_create(&def, NULL),
                          .step = LS_SCRIPT_SECOND / 4,
                          .direct = play,
                          .context = &attempt};
    ls_error error = {0};
    ls_timeline *timeline = stage.script == NULL ? NULL : script_stage_open(&stage, 1, &error);
    require(forged || strstr(error.text, "internal fault") == NULL, error.text);
    bool ran = timeline != NULL && ls_timeline_advance(timeline, NULL, 0, NULL) == LS_OK;
    ls_timeline_destroy(timeline);
    ls_script_destroy(stage.script);
    return ran;
}

/* "self" is the input again, and any other name with a dot is a small file. */
static bool on_read(void *context, const char *path, const void **text, size_t *size,
                    ls_error *why) {
    (void)why;
    static const char OTHER[] = "const int kIncluded = 3; import \"../sub/./other.mh\";";
    const ls_bytes *input = context;
    bool itself = strcmp(path, "self") == 0;
    *text = itself ? (const void *)input->data : OTHER;
    *size = itself ? input->size : strlen(OTHER);
    return itself || strchr(path, '.') != NULL;
}

bool fuzz_source(ls_bytes input) {
    ls_script_source source = {.path = "self", .read = on_read, .context = &input};
    ls_compilation *compilation = ls_script_compile(&source, NULL);
    require(compilation != NULL, "a compilation has a result");
    bool has_error = false;
    for (size_t i = 0; ls_compilation_diagnostic(compilation, i) != NULL; i++) {
        const ls_diagnostic *found = ls_compilation_diagnostic(compilation, i);
        has_error = has_error || found->is_error;
        require(found->line >= 1 && found->column >= 1, "a diagnostic has a place");
        require_clean(found->file);
        require_clean(found->text);
        require_clean(found->source_line);
    }
    ls_bytes image = {0};
    image.data = ls_compilation_image(compilation, &image.size);
    require(has_error == (image.data == NULL), "there is an image or an error");
    bool ran = !has_error && run(image, false);
    ls_compilation_destroy(compilation);
    return ran;
}

/* The checksum is made right first, or hardly any input would reach the verifier. */
bool fuzz_image(ls_bytes input) {
    ls_buffer image = {0};
    ls_write_bytes(&image, input.data,
                   input.size < sizeof(uint64_t) ? 0 : input.size - sizeof(uint64_t));
    ls_write_u64(&image, XXH3_64bits(image.data, image.size));
    bool ran = run(ls_buffer_bytes(&image), true);
    ls_buffer_free(&image);
    return ran;
}
