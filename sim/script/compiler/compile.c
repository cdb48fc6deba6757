/* The compiler's public face: parse, declare, generate, write. */
#include "script/compiler/program.h"

#include "base/memory.h"

/* In a scope outside the program's, which may therefore use these names for something else. */
static const char PRELUDE[] = "struct vec2 { float x; float y; }"
                              "struct vec3 { float x; float y; float z; }"
                              "struct vec4 { float x; float y; float z; float w; }"
                              "struct rotator { float pitch; float yaw; float roll; }"
                              "struct color { float r; float g; float b; float a; }";

static void write_image(mana_context *context) {
    ls_buffer *bytes = &context->result->image;
    ls_mana_image_write(&context->image, bytes);
    context->out_of_memory = bytes->failed;
    if (bytes->size > MANA_MAX_IMAGE_SIZE) {
        ls_mana_give_up(context, "the program's image would be larger than 64 MiB");
    }
}

static void translate(mana_context *context, const mana_source *source) {
    mana_program *program = MANA_NEW(context, mana_program);
    *program = (mana_program){.context = context, .image = &context->image};
    mana_source *prelude = MANA_NEW(context, mana_source);
    mana_name *label = ls_mana_name(context, "<predefined>");
    *prelude = (mana_source){label, PRELUDE, sizeof PRELUDE - 1, label};
    mana_node *predefined = NULL;
    mana_node *items = NULL;
    ls_mana_reserve_keywords(context);
    ls_mana_parse(context, prelude, &predefined);
    if (!ls_mana_parse(context, source, &items)) {
        return;
    }
    ls_mana_string(context, ls_mana_name(context, ""));
    ls_mana_add_plain_types(program);
    ls_mana_collect(program, predefined);
    ls_mana_collect(program, items);
    ls_mana_declare(program);
    ls_mana_generate(program);
    if (context->result->errors == 0) {
        write_image(context);
    }
}

static ls_result open_and_translate(mana_context *context, ls_error *error) {
    const ls_script_source *given = &context->source;
    mana_name *path = ls_mana_resolve_path(context, NULL, given->path);
    if (path == NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT, "A script's path can have at most %d bytes.",
                       MANA_MAX_PATH);
    }
    mana_source *unread = MANA_NEW(context, mana_source);
    *unread = (mana_source){path, "", 0, ls_mana_name(context, given->path)};
    context->at = (mana_position){.source = unread, .file = unread->label, .line = 1};
    ls_error why;
    mana_source *source = ls_mana_open(context, path, given->text, given->size, &why);
    if (source == NULL) {
        return LS_FAIL(error, LS_ERROR_FILE, "Cannot read %s: %s", given->path, why.text);
    }
    source->label = unread->label;
    translate(context, source);
    return LS_OK;
}

/* Apart, so that nothing of the function that calls setjmp is changed afterwards. */
static ls_result run_guarded(mana_context *context, ls_error *error) {
    if (setjmp(context->escape) != 0) {
        return LS_OK;
    }
    return open_and_translate(context, error);
}

ls_compilation *ls_script_compile_sized(const ls_script_source *source, ls_error *error,
                                        size_t source_size) {
    mana_context context = {0};
    const ls_allocator *allocator = &context.source.allocator;
    ls_copy_sized(&context.source, sizeof context.source, source, source == NULL ? 0 : source_size);
    if (context.source.path == NULL) {
        ls_error_set(error, LS_ERROR_ARGUMENT, "A script's source needs a path.");
        return NULL;
    }
    ls_compilation *compilation = ls_allocate(allocator, sizeof *compilation);
    if (compilation == NULL) {
        (void)LS_FAIL_MEMORY(error);
        return NULL;
    }
    compilation->allocator = *allocator;
    compilation->image.allocator = &compilation->allocator;
    context.result = compilation;
    ls_result result = run_guarded(&context, error);
    ls_mana_arena_free(&context.arena, allocator);
    if (context.out_of_memory) {
        result = LS_FAIL_MEMORY(error);
    }
    if (result != LS_OK) {
        ls_compilation_destroy(compilation);
        return NULL;
    }
    return compilation;
}

const void *ls_compilation_image(const ls_compilation *compilation, size_t *size) {
    bool compiled = compilation->errors == 0;
    if (size != NULL) {
        *size = compiled ? compilation->image.size : 0;
    }
    return compiled ? compilation->image.data : NULL;
}

const ls_diagnostic *ls_compilation_diagnostic(const ls_compilation *compilation, size_t index) {
    bool exists = index < compilation->errors + compilation->warnings;
    return exists ? &compilation->notes[index].diagnostic : NULL;
}

void ls_compilation_destroy(ls_compilation *compilation) {
    if (compilation != NULL) {
        ls_buffer_free(&compilation->image);
        ls_mana_arena_free(&compilation->arena, &compilation->allocator);
        ls_release(&compilation->allocator, compilation, sizeof *compilation);
    }
}
