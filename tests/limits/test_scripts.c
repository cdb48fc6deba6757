/* Mana sources that are deep, wide or exponential, and images that claim what they lack. */
#include "limits/caps.h"
#include "limits/forge.h"

#include "base/memory.h"
#include "base/text.h"
#include "script/image/image.h"
#include "world/hash.h"

#include <lockstep/script.h>

#include <stdio.h>
#include <stdlib.h>

#define CAP (8 * MIB)

/* `piece` is repeated. In it, each @ becomes the number of the repeat, from 1, and each ~ the
 * number before. */
typedef struct pattern {
    const char *before, *piece;
    size_t times;
    const char *after;
} pattern;

static void expand(ls_buffer *to, pattern given) {
    ls_buffer_clear(to);
    forge_repeats(to, given.before, 1);
    bool numbered = strpbrk(given.piece, "@~") != NULL;
    forge_repeats(to, given.piece, numbered ? 0 : given.times);
    for (size_t number = 1; numbered && number <= given.times; number++) {
        for (const char *at = given.piece; *at != '\0'; at++) {
            char text[24] = {*at};
            if (*at == '@' || *at == '~') {
                snprintf(text, sizeof text, "%zu", number - (*at == '~'));
            }
            ls_write_bytes(to, text, strlen(text));
        }
    }
    forge_repeats(to, given.after, 1);
}

/* A NULL cause means that it compiles. */
static void assert_compiler_says(ls_script_source source, size_t cap, const char *cause) {
    test_heap heap;
    source.allocator = capped_allocator(&heap, cap);
    ls_compilation *compilation = ls_script_compile(&source, NULL);
    assert_int_equal(heap.failures, 0);
    const ls_diagnostic *first = ls_compilation_diagnostic(compilation, 0);
    assert_contains(first != NULL ? first->text : "compiles", cause != NULL ? cause : "compiles");
    assert_int_equal(ls_compilation_image(compilation, NULL) == NULL, cause != NULL);
    ls_compilation_destroy(compilation);
    assert_kept_to_cap(&heap);
}

static void assert_pattern_gives(pattern given, size_t cap, const char *cause) {
    ls_buffer text = {0};
    expand(&text, given);
    assert_compiler_says((ls_script_source){.path = "a.mn", .text = text.data, .size = text.size},
                         cap, cause);
    ls_buffer_free(&text);
}

static void a_source_can_reach_each_limit_and_not_pass_it(void **state) {
    (void)state;
    const struct {
        pattern at_most;
        const char *cause;
    } cases[] = {
        {{"", " ", 4 * MIB, ""}, "larger than 4 MiB"},
        {{"int ", "a", 255, ";"}, "at most 255 characters"},
        {{"namespace n { int ", "a", 252, "; }"}, "255"},
        {{"string s = \"", "a", 65535, "\";"}, "at most 65535 bytes"},
        {{"int a", "[1]", 32, ";"}, "more than 32 deep"},
        {{"struct S0 { int a; }", "struct S@ { S~ a; }", 31, ""}, "more than 32 deep"},
        {{"", "int a@[1048576];", 4, ""}, "limit is 4194304 values"},
        {{"actor A {", "int a@[1048576];", 4, "}"}, "limit is 4194304 values"},
        {{"actor A { action go with (int a", ", int a@", 15, ") { } }"}, "at most 16 values"},
        {{"", "native void f@();", 4096, ""}, "at most 4096 natives"},
        {{"native void f(int a", ", int a@", 63, ");"}, "at most 64"},
        {{"struct S {", "int a@;", 64, "} native S f();"}, "at most 64"},
        {{"struct S {", "int a@;", 64, "native void f(); }"}, "at most 64"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        pattern given = cases[i].at_most;
        assert_pattern_gives(given, CAP, NULL);
        given.times++;
        assert_pattern_gives(given, CAP, cases[i].cause);
    }
}

static void deep_and_exponential_sources_are_refused_early(void **state) {
    (void)state;
    const struct {
        pattern source;
        const char *cause;
    } cases[] = {
        {{"int a = ", "(", 1000000, ""}, "more than 256 deep"},
        {{"int a = 1", "+1", 1000000, ""}, "more than 256 deep"},
        {{"void f() ", "{", 1000000, ""}, "more than 256 deep"},
        {{"actor A { extend M0; }", "module M~ { extend M@; }", 100, "module M100 { }"},
         "more than 32 deep"},
        {{"struct S0 { }", "struct S@ { S~ a; S~ b; S~ c; }", 30, "S30 s;"}, "4194304 values"},
        {{"int a", "[4096]", 30, ";"}, "4194304 values"},
        {{"struct S0 { }", "struct S@ { S~ a; S~ b; }", 21, "native void f(S21 s);"}, "at most 64"},
        {{"void f() {", "int a@[1024];", 32, "}"}, "at most 32767 values"},
        {{"void f() { print(\"\"", ", 1", 256, "); }"}, "at most 255 values"},
        {{"module M0 { }", "module M@ { extend M~; extend M~; }", 30, "actor A { extend M30; }"},
         NULL},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        assert_pattern_gives(cases[i].source, CAP, cases[i].cause);
    }
}

static void quadratic_work_and_endless_code_are_cut_off(void **state) {
    (void)state;
    assert_pattern_gives(
        (pattern){"int g;", "namespace n@ { } using n@; int g@ = g + g + g + g;", 4000, ""},
        2 * CAP, "33554432 steps");
    assert_pattern_gives((pattern){"int g; void f() {", "g++;", 400000, "}"}, 512 * MIB,
                         "1048576 instructions");
}

typedef struct chain {
    int files, copies;
    char text[128];
} chain;

/* The file "N" includes the file "N+1", `copies` times over. */
static bool read_link(void *context, const char *path, const void **text, size_t *size,
                      ls_error *why) {
    (void)why;
    chain *files = context;
    long number = strtol(path, NULL, 10);
    files->text[0] = '\0';
    for (int i = 0; i < files->copies && number < files->files; i++) {
        ls_text_append(files->text, sizeof files->text, "include \"%ld\";", number + 1);
    }
    *text = files->text;
    *size = strlen(files->text);
    return true;
}

static void assert_chain_gives(chain files, const char *cause) {
    assert_compiler_says((ls_script_source){.path = "1", .read = read_link, .context = &files}, CAP,
                         cause);
}

static void includes_are_bounded_in_depth_number_and_path(void **state) {
    (void)state;
    assert_chain_gives((chain){.files = 33, .copies = 1}, NULL);
    assert_chain_gives((chain){.files = 34, .copies = 1}, "more than 32 deep");
    assert_chain_gives((chain){.files = 12, .copies = 2}, NULL);
    assert_chain_gives((chain){.files = 32, .copies = 8}, "more than 4096 files");
    assert_pattern_gives((pattern){"include \"", "a", 1025, "\";"}, CAP, "1024");
    char path[1026] = {0};
    memset(path, 'a', sizeof path - 1);
    ls_error error;
    assert_null(ls_script_compile(&(ls_script_source){.path = path, .text = ""}, &error));
    assert_error(error, LS_ERROR_ARGUMENT, "at most 1024 bytes");
}

static ls_error try_create(ls_script_def def) {
    test_heap heap;
    ls_error error = {0};
    def.allocator = capped_allocator(&heap, 64 * KIB);
    assert_null(ls_script_create(&def, &error));
    assert_kept_to_cap(&heap);
    return error;
}

static void begin_image(ls_buffer *image) {
    ls_buffer_clear(image);
    ls_write_bytes(image, MANA_IMAGE_MAGIC, MANA_MAGIC_SIZE);
    ls_write_u32(image, MANA_IMAGE_VERSION);
}

/* The strings, so many empty tables, a count, and bytes that might be its rows. */
static ls_error load_with_count(size_t tables, uint64_t count, size_t padding) {
    ls_buffer image = {0};
    begin_image(&image);
    ls_write_blob(&image, "", 1);
    for (size_t i = 0; i < tables; i++) {
        ls_write_varint(&image, 0);
    }
    ls_write_varint(&image, count);
    forge_repeats(&image, "\x01", padding);
    ls_write_u64(&image, ls_hash(image.data, image.size));
    ls_error error = try_create((ls_script_def){.image = image.data, .image_size = image.size});
    ls_buffer_free(&image);
    return error;
}

static void an_image_gets_no_room_for_rows_that_it_lacks(void **state) {
    (void)state;
    /* After the seventh table comes the type of the globals, and then the code. */
    const size_t places[] = {0, 1, 2, 3, 4, 5, 6, 8};
    for (size_t i = 0; i < LS_COUNT(places); i++) {
        ls_error error = load_with_count(places[i], MANA_MAX_ROWS, 100);
        assert_error(error, LS_ERROR_DAMAGED, "more rows than there are bytes");
        error = load_with_count(places[i], MANA_MAX_ROWS + 1, 2 * MIB);
        assert_error(error, LS_ERROR_DAMAGED, "limit of 1048576 rows");
    }
}

static void a_definition_past_a_limit_is_refused(void **state) {
    (void)state;
    uint8_t *storage = malloc(MANA_MAX_IMAGE_SIZE + 1);
    ls_buffer image = ls_buffer_over(storage, MANA_MAX_IMAGE_SIZE + 1);
    begin_image(&image);
    ls_error error = try_create((ls_script_def){.image = storage, .image_size = image.capacity});
    assert_error(error, LS_ERROR_LIMIT, "64 MiB");
    free(storage);
    error = try_create((ls_script_def){.slots = 1025});
    assert_error(error, LS_ERROR_ARGUMENT, "slots must be 0 to 1024");
    error = try_create((ls_script_def){.stack_size = 16 * MIB + 1});
    assert_error(error, LS_ERROR_ARGUMENT, "stack_size must be 0 to 16777216");
    error = try_create((ls_script_def){.max_created = MIB + 1});
    assert_error(error, LS_ERROR_ARGUMENT, "max_created must be 0 to 1048576");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_can_reach_each_limit_and_not_pass_it),
        cmocka_unit_test(deep_and_exponential_sources_are_refused_early),
        cmocka_unit_test(quadratic_work_and_endless_code_are_cut_off),
        cmocka_unit_test(includes_are_bounded_in_depth_number_and_path),
        cmocka_unit_test(an_image_gets_no_room_for_rows_that_it_lacks),
        cmocka_unit_test(a_definition_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, cap_processor_time, NULL);
}
