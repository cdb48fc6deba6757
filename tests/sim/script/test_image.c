/* The image format and its verifier. */
#include "rig.h"

#include "base/memory.h"
#include "script/image/image.h"
#include "support/files.h"

#include <xxhash.h>

static const char SOURCE[] = "native void delay(float seconds); int gCells[4];"
                             "int twice(int n) { return n + n; }"
                             "actor A { int mN; action go with (int n) { } action main() {"
                             "  loop { mN = gCells[twice(mN)]; delay(1.0); print(\"%d\", mN);"
                             "  request(1, self->go(2)); } } }";

static ls_buffer image_of(rig source) {
    ls_compilation *compilation = rig_compile(&source);
    size_t size = 0;
    const void *image = ls_compilation_image(compilation, &size);
    ls_buffer copy = {0};
    assert_non_null(image);
    ls_write_bytes(&copy, image, size);
    ls_compilation_destroy(compilation);
    return copy;
}

static ls_error load(const void *image, size_t size) {
    ls_error error = {0};
    ls_script_destroy(
        ls_script_create(&(ls_script_def){.image = image, .image_size = size}, &error));
    return error;
}

static void any_cut_or_changed_byte_is_refused(void **state) {
    (void)state;
    ls_buffer image = image_of((rig){.source = SOURCE});
    assert_int_equal(load(image.data, image.size).code, LS_OK);
    for (size_t at = 0; at < image.size; at++) {
        bool in_version = at >= 4 && at < 8;
        assert_int_equal(load(image.data, at).code, LS_ERROR_DAMAGED);
        image.data[at] ^= 2;
        assert_int_equal(load(image.data, image.size).code,
                         in_version ? LS_ERROR_VERSION : LS_ERROR_DAMAGED);
        image.data[at] ^= 2;
    }
    image.data[4] = 7;
    assert_contains(load(image.data, image.size).text,
                    "version 7, and this library runs version 1");
    assert_int_equal(load(NULL, 0).code, LS_ERROR_ARGUMENT);
    ls_buffer_free(&image);
}

/* Written afresh from the loader's own tables, so that its checksum is right. */
static ls_result load_forged(void (*forge)(mana_image *image, size_t which), size_t which) {
    ls_buffer bytes = image_of((rig){.source = SOURCE});
    mana_image image;
    assert_int_equal(ls_mana_image_read(ls_buffer_bytes(&bytes), NULL, &image, NULL), LS_OK);
    for (uint32_t at = 0; at < image.code_count; at++) {
        image.code[at].b =
            image.code[at].op == OP_CALL ? 0 : image.code[at].b; /* as it was stored */
    }
    forge(&image, which);
    ls_buffer_clear(&bytes);
    ls_mana_image_write(&image, &bytes);
    ls_result result = load(bytes.data, bytes.size).code;
    ls_mana_image_free(&image, NULL);
    ls_buffer_free(&bytes);
    return result;
}

/* Each replaces the first instruction of `twice`, whose frame has 3 words. Only the first fits. */
static const mana_instruction FORGED[] = {
    {OP_GET_GLOBAL_AT, 2, 1, 2, 3}, {OP_GET_GLOBAL_AT, 2, 1, 2, 4}, {OP_GET_GLOBAL_AT, 2, -1, 2, 3},
    {OP_SET_LOCAL_AT, 0, 1, 0, 3},  {OP_SET_MEMBER, 0, 1, 0, 0},    {OP_SET_GLOBAL, 0, 4, 0, 0},
    {OP_MOVE, 3, 0, 0, 0},          {OP_ADD, 0, 0, 3, 0},           {OP_CLEAR, 1, 3, 0, 0},
    {OP_RETURN_MANY, 2, 2, 0, 0},   {OP_JUMP, 0, 0, 2, 0},          {OP_JUMP, 0, 0, -1, 0},
    {OP_CALL, 0, 0, 0, 0},          {OP_CALL, 1, 4, 0, 0},          {OP_NATIVE, 2, 0, 0, 0},
    {OP_NATIVE, 0, 1, 0, 0},        {OP_REQUEST, 1, 0, 0, 0},       {OP_PRINT, 2, 1, 0, 0},
    {OP_LOAD, 0, 0, -1, 0},
};

static void forge_code(mana_image *image, size_t which) {
    assert_int_equal(image->functions[0].frame_words, 3);
    image->code[0] = FORGED[which];
}

#define FORGED_TABLES 11

static void forge_table(mana_image *image, size_t which) {
    uint32_t *const numbers[FORGED_TABLES] = {&image->globals,
                                              &image->types[image->globals].count,
                                              &image->fields[0].offset,
                                              &image->fields[0].type,
                                              &image->functions[1].entry,
                                              &image->functions[0].locals,
                                              &image->natives[0].signature,
                                              &image->selectors[0].argument_words,
                                              &image->roles[0].action_count,
                                              &image->actions[0].function,
                                              &image->lines[0].file};
    *numbers[which] += 1000;
}

static void run_off_the_end(mana_image *image, size_t which) {
    image->code[image->functions[which].entry + image->functions[which].length - 1].op = OP_YIELD;
}

static void the_verifier_refuses_whatever_reaches_outside(void **state) {
    (void)state;
    for (size_t i = 0; i < LS_COUNT(FORGED); i++) {
        assert_int_equal(load_forged(forge_code, i), i == 0 ? LS_OK : LS_ERROR_DAMAGED);
    }
    for (size_t i = 0; i < FORGED_TABLES; i++) {
        assert_int_equal(load_forged(forge_table, i), LS_ERROR_DAMAGED);
    }
    assert_int_equal(load_forged(run_off_the_end, 0), LS_ERROR_DAMAGED);
}

static uint64_t hash_of_state(const ls_world *world) {
    uint64_t hash = 0;
    for (size_t i = 0; ls_world_region(world, i) != NULL; i++) {
        const ls_region *region = ls_world_region(world, i);
        size_t size = ls_world_count(world, region) * region->item_size;
        if (strncmp(region->name, "script.", strlen("script.")) == 0) {
            hash = XXH3_64bits_withSeed(ls_world_read(world, region), size, hash);
        }
    }
    return hash;
}

/* Peers may compile the same source with builds from different compilers. If the code generator
 * changes on purpose, so do these; if the instruction set does, so must MANA_IMAGE_VERSION. */
static void every_build_makes_the_same_program_and_the_same_world(void **state) {
    (void)state;
    static const struct {
        const char *path;
        uint64_t hash, state;
    } PINNED[] = {
        {"tests/fuzz/corpus/source/data.mn", 0x47b22eae49029201, 0x62e254aa5ec7b090},
        {"tests/fuzz/corpus/source/scheduling.mn", 0x694d15ef598ceefd, 0x3b4cc68fc6f3a79b},
        {"tests/fuzz/corpus/source/control.mn", 0xe0c00611a8fda15a, 0x9a021cc236350ca6},
    };
    for (size_t i = 0; i < LS_COUNT(PINNED); i++) {
        ls_buffer image = image_of((rig){.path = source_path(PINNED[i].path)});
        rig test = {.def = {.image = image.data, .image_size = image.size, .budget = 500}};
        rig_open(&test);
        ls_buffer_free(&image);
        for (int tick = 0; tick < 10; tick++) {
            rig_tick(&test);
        }
        assert_int_equal(ls_script_hash(test.stage.script), PINNED[i].hash);
        assert_int_equal(hash_of_state(rig_world(&test)), PINNED[i].state);
        rig_close(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_or_changed_byte_is_refused),
        cmocka_unit_test(the_verifier_refuses_whatever_reaches_outside),
        cmocka_unit_test(every_build_makes_the_same_program_and_the_same_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
