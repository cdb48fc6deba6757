/* Compile errors, warnings and the compiler's limits. */
#include "rig.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/text.h"
#include "support/allocator.h"
#include "support/files.h"

typedef struct example {
    const char *source, *message;
} example;

static void assert_only_diagnostic(example given, bool is_error) {
    ls_compilation *compilation = rig_compile(&(rig){.source = given.source});
    const ls_diagnostic *first = ls_compilation_diagnostic(compilation, 0);
    const ls_diagnostic *second = ls_compilation_diagnostic(compilation, 1);
    if (first == NULL || second != NULL || first->is_error != is_error ||
        strstr(first->text, given.message) == NULL) {
        fail_msg("%.200s\nwanted: %s\ngave: %s\nthen: %s", given.source, given.message,
                 first == NULL ? "nothing" : first->text,
                 second == NULL ? "nothing" : second->text);
    }
    assert_int_equal(ls_compilation_image(compilation, NULL) == NULL, is_error);
    ls_compilation_destroy(compilation);
}

static const example ERRORS[] = {
    {"/* a /* b */", "do not nest"},
    {"/* a", "never closed"},
    {"string s = \"a\n;", "not closed"},
    {"string s = \"\\a\";", "unknown escape"},
    {"string s = \"\x1b[2J\";", "without control characters"},
    {"string s = \"\x94\xD4\";", "must be UTF-8"},
    {"\xFF\xFEi", "UTF-16"},
    {"int\xE3\x80\x80x;", "U+3000"},
    {"float f = 1.5f;", "malformed number"},
    {"float f = 1e3;", "malformed number"},
    {"float f = .5;", "expected a value"},
    {"int n = 2147483648;", "out of range"},
    {"int n = 0x100000000;", "out of range"},
    {"float f = 32768.0;", "out of range"},
    {"float f = -32768.1;", "out of range"},
    {"float f = 1.0e999999999999;", "out of range"},
    {"float f = 40000;", "40000 is out of range for a float"},
    {"float f = 1.5 * 40000;", "40000 is out of range for a float"},
    {"int define;", "the keyword 'define'"},
    {"int a, b;", "expected ';'"},
    {"actor A { };", "stray ';'"},
    {"}", "closes nothing"},
    {"actor A { action main() {", "the end of the file"},
    {"#line x\n", "expected #line"},
    {"import \"absent.mh\";", "cannot read \"absent.mh\""},
    {IN_MAIN("int x; x = x?2:3;"), "needs spaces"},
    {IN_MAIN("int x = 1 < 2 < 3;"), "cannot be chained"},
    {IN_MAIN("for (;;) { }"), "all three parts"},
    {IN_MAIN("int a; int b; a = b = 3;"), "has no value"},
    {IN_MAIN("int a; if (a = 1) { }"), "has no value"},
    {IN_MAIN("int a; a = a++;"), "has no value"},
    {IN_MAIN("break;"), "outside a loop or switch"},
    {IN_MAIN("switch (1) { case 1: continue; }"), "outside a loop"},
    {IN_MAIN("switch (1) { default: default: }"), "already has a default"},
    {IN_MAIN("goto away;"), "no label 'away'"},
    {IN_MAIN("a: a:"), "already declared"},
    {IN_MAIN("int a; { int a; }"), "cannot hide another"},
    {IN_MAIN("{ int a; } a += 1;"), "'a' is not declared"},
    {IN_MAIN("const int k = 1; k = 2;"), "cannot assign to a constant"},
    {IN_MAIN("self = A;"), "cannot assign"},
    {IN_MAIN("return 1;"), "cannot return a value"},
    {IN_MAIN("int a[2]; a[2] = 0;"), "index 2 is out of range"},
    {IN_MAIN("int a[2]; a[0.5] = 0;"), "whole number"},
    {IN_MAIN("int a; a[0] = 0;"), "not an array"},
    {IN_MAIN("int a[2]; int b[3]; a = b;"), "expected int[2], found int[3]"},
    {IN_MAIN("vec2 v; v.z = 1;"), "vec2 has no field 'z'"},
    {IN_MAIN("vec2 v; if (v == v) { }"), "does not apply to vec2"},
    {IN_MAIN("if (\"a\" == \"a\") { }"), "does not apply to string"},
    {IN_MAIN("if (self < A) { }"), "does not apply to actor"},
    {IN_MAIN("if (self) { }"), "must be a number"},
    {IN_MAIN("int a = 1.5 & 1;"), "'&' does not apply to float"},
    {IN_MAIN("int a = !1.5;"), "'!' does not apply to float"},
    {IN_MAIN("string s = 1;"), "expected string, found int"},
    {IN_MAIN("int a = true ? Nil : 1;"), "expected int, found Nil"},
    {IN_MAIN("this.x = 1;"), "only in a struct's method"},
    {IN_MAIN("print(\"%d %d\", 1);"), "no argument for its %d"},
    {IN_MAIN("print(\"%d\", 1.5);"), "%d cannot print float"},
    {IN_MAIN("print(\"%s\", 1);"), "%s cannot print int"},
    {IN_MAIN("vec2 v; print(\"%f\", v);"), "cannot print a whole vec2"},
    {IN_MAIN("awaitStart(1, A->main());"), "cannot await itself"},
    {IN_MAIN("request(1, A::main);"), "expected '->'"},
    {IN_MAIN("request(1, 2->main());"), "expected actor, found int"},
    {IN_MAIN("request(1, A->main(1));"), "takes 0 arguments, not 1"},
    {IN_MAIN("request(1, self->absent(1));"), "no actor has an action"},
    {"phantom P { action go() { } }" IN_MAIN("request(1, P->go());"), "a phantom, not a value"},
    {"void f(int a) { }" IN_MAIN("f();"), "takes 1 argument, not 0"},
    {"void f() { } int a = f();", "has no value"},
    {"int f() { return; }", "must return a value"},
    {"int a; int b = a();", "a global, not a function"},
    {"void f(int a) { int a; }", "cannot hide another"},
    {"void f(int a = 1) { }", "default value"},
    {"void v;", "cannot be void"},
    {"int a; float a;", "already declared, as a global at test.mn:1"},
    {"const int k = 1 << 2;", "only literals"},
    {"const float k = 1.5 * 2;", "mix int with float"},
    {"const int k = 1 / 0;", "division by zero"},
    {"int g; const int k = g;", "not a constant"},
    {"const int k = later; const int later = 1;", "defined above"},
    {"int a[0];", "above 0"},
    {"int a[4096][4096];", "too large"},
    {"int a[4000000]; int b[4000000];", "too large"},
    {"void f() { int a[40000]; }", "function is too large"},
    {"native void f(int a[65]);", "at most 64"},
    {"struct S { S inner; }", "must be complete"},
    {"struct S { int n; int get() { return n; } }", "through 'this.'"},
    {"struct S { int n = 1; }", "cannot have an initialiser"},
    {"actor A { int mN = 1; }", "use 'init'"},
    {"actor A { action go() { } action go { } }", "already declared"},
    {"actor A { action main with (int n) { } }", "cannot have parameters"},
    {"actor A { action go with (int n[17]) { } }", "at most 16"},
    {"actor A { action go with (int n) { } } actor B { action go() { } }", "same parameters"},
    {"module M { int mN; } actor A { extend M; int mN; }", "already declared"},
    {"module M { action go { } } module N { action go { } } actor A { extend M; extend N; }",
     "already declared"},
    {"module M { action go { } } actor A { extend M; action go { } action go { } }",
     "already declared"},
    {"module M { action go { } } actor A { extend M; action go with (int n) { } }",
     "same parameters"},
    {"module M { action go { oops(); } } actor A { extend M; action go { } }", "not declared"},
    {"module M { action go() { mN = 1; } } actor A { extend M; int mN; }", "not declared"},
    {"module M { extend N; } module N { extend M; }", "extends itself"},
    {"actor B { } actor A { extend B; }", "not a module"},
    {"namespace N { int f() { return 1; } } int a = N::f();", "cannot be qualified"},
    {"namespace N { int a; } int b = a;", "not declared"},
    {"namespace N { int a; } namespace M { int a; } using N; using M; int b = a;", "ambiguous"},
    {"using Nowhere;", "not declared"},
};

static void each_mistake_gives_one_error_that_names_it(void **state) {
    (void)state;
    for (size_t i = 0; i < LS_COUNT(ERRORS); i++) {
        assert_only_diagnostic(ERRORS[i], true);
    }
}

static void surprises_give_warnings(void **state) {
    (void)state;
    static const example WARNINGS[] = {
        {"int a = 1 || 1 && 0;", "'||' is applied before '&&'"},
        {"int a = 4 | 1 ^ 5;", "'|' is applied before '^'"},
        {"int a = 12 & 6 == 4;", "'&' is applied before '=='"},
        {"int a = 1 < 2 ^ 3;", "'^' is applied before '<'"},
        {"int a; int b = -a ** 2;", "(-a) ** b"},
        {"int a = -2 ** 2;", "(-a) ** b"},
        {"float f = 0.000001;", "becomes 0"},
        {IN_MAIN("int a = 1 / 0;"), "division by zero"},
        {IN_MAIN("print(\"%5d\", 1);"), "does not use this argument"},
        {IN_MAIN("request(1, self->typo());"), "always dropped"},
        {IN_MAIN("switch (1) { case 2: case 1 + 1: }"), "same value"},
    };
    for (size_t i = 0; i < LS_COUNT(WARNINGS); i++) {
        assert_only_diagnostic(WARNINGS[i], false);
    }
    ls_compilation *compilation = rig_compile(
        &(rig){.source = "int a = (1 || 1) && 0; int b = 1 && 1 || 0; int c = (12 & 6) == 4;"
                         "int d = 4 ^ 1 | 5; int e = (-2) ** 2; int f = 8 | 3 & 1;"});
    assert_null(ls_compilation_diagnostic(compilation, 0));
    ls_compilation_destroy(compilation);
}

static void several_errors_come_in_source_order_with_carets(void **state) {
    (void)state;
    ls_compilation *compilation = rig_compile(&(rig){.source = "void f() { first(); }\r\n"
                                                               "void g() {\r\n"
                                                               "  int a = 1\r\n"
                                                               "  if (a +) { } else { }\r\n"
                                                               "}\r\n"
                                                               "Nothing gWrong;\r\n"
                                                               "#line 70 \"made.mn\"\r\n"
                                                               "\tint h = \"番人\" + oops;\r\n"});
    static const int32_t PLACES[][2] = {{1, 12}, {3, 12}, {4, 10}, {6, 1}, {70, 17}};
    for (size_t i = 0; i < LS_COUNT(PLACES); i++) {
        const ls_diagnostic *found = ls_compilation_diagnostic(compilation, i);
        assert_non_null(found);
        assert_int_equal(found->line, PLACES[i][0]);
        assert_int_equal(found->column, PLACES[i][1]);
    }
    const ls_diagnostic *last = ls_compilation_diagnostic(compilation, LS_COUNT(PLACES) - 1);
    assert_string_equal(last->file, "made.mn");
    assert_string_equal(last->source_line, " int h = \"番人\" + oops;");
    assert_string_equal(last->caret, "                  ^");
    assert_null(ls_compilation_diagnostic(compilation, LS_COUNT(PLACES)));
    ls_compilation_destroy(compilation);
}

static const char *repeat(ls_buffer *to, const char *before, const char *piece, size_t times,
                          const char *after) {
    ls_buffer_clear(to);
    ls_write_bytes(to, before, strlen(before));
    for (size_t i = 0; i < times; i++) {
        ls_write_bytes(to, piece, strlen(piece));
    }
    ls_write_bytes(to, after, strlen(after) + 1);
    return (const char *)to->data;
}

static void depth_and_size_have_limits(void **state) {
    (void)state;
    static const char *const DEEP[][2] = {
        {"int a = ", "("},        {"int a = ", "!"},         {"int a = 1", "+1"},
        {"int a = 2", "**2"},     {"int a = b", "[0]"},      {"int a = b", ".c"},
        {"int a = ", "1 ? 1 : "}, {"int a = ", "f("},        {"int a = ", "b = "},
        {"void f() ", "{"},       {"void f() {", "if (1) "}, {"void f() {", "lock "},
        {"", "namespace n {"},    {"using n", "::n"},
    };
    ls_buffer text = {0};
    for (size_t i = 0; i < LS_COUNT(DEEP); i++) {
        repeat(&text, DEEP[i][0], DEEP[i][1], 100000, "");
        assert_only_diagnostic((example){(const char *)text.data, "more than 256 deep"}, true);
    }
    assert_only_diagnostic((example){repeat(&text, "int a", "[1]", 100000, ";"), "32 deep"}, true);
    assert_only_diagnostic((example){repeat(&text, "string s = \"", "a", 65536, "\";"), "65535"},
                           true);
    assert_only_diagnostic((example){repeat(&text, "int ", "a", 256, ";"), "at most 255"}, true);
    assert_only_diagnostic((example){repeat(&text, "", "        ", 524289, ""), "4 MiB"}, true);

    ls_compilation *compilation = rig_compile(&(rig){.source = repeat(&text, "", "@;\n", 500, "")});
    assert_contains(ls_compilation_diagnostic(compilation, 100)->text, "too many errors");
    assert_null(ls_compilation_diagnostic(compilation, 101));
    ls_compilation_destroy(compilation);

    compilation = rig_compile(
        &(rig){.source = repeat(&text, "void f() { int n;", "n = 1 | 2 ^ 3;", 500, "}")});
    assert_false(ls_compilation_diagnostic(compilation, 99)->is_error);
    assert_null(ls_compilation_diagnostic(compilation, 100));
    ls_compilation_destroy(compilation);

    assert_prints(repeat(&text, "actor A { action main() { int n = 1;", "if (n == 0) { } else ",
                         2000, "print(\"last\"); } }"),
                  "last");
    ls_buffer_free(&text);
}

static void a_file_that_includes_itself_is_an_error_but_may_import_itself(void **state) {
    (void)state;
    const char *path = temporary_path("again.mn");
    write_text_file(path, "include \"again.mn\";");
    ls_compilation *compilation = rig_compile(&(rig){.path = path});
    assert_contains(ls_compilation_diagnostic(compilation, 0)->text, "include itself");
    ls_compilation_destroy(compilation);

    write_text_file(path, "import \"./absent/../again.mn\"; int once;");
    compilation = rig_compile(&(rig){.path = path});
    assert_null(ls_compilation_diagnostic(compilation, 0));
    ls_compilation_destroy(compilation);
}

static void a_file_is_reported_by_the_name_it_was_given(void **state) {
    (void)state;
    ls_compilation *compilation = rig_compile(&(rig){.source = "@", .path = "./a//../b.mn"});
    assert_string_equal(ls_compilation_diagnostic(compilation, 0)->file, "./a//../b.mn");
    ls_compilation_destroy(compilation);
}

static void a_call_without_a_source_is_refused(void **state) {
    (void)state;
    ls_error error;
    assert_null(ls_script_compile(NULL, &error));
    assert_int_equal(error.code, LS_ERROR_ARGUMENT);
    assert_null(ls_script_compile(&(ls_script_source){.path = "absent.mn"}, &error));
    assert_int_equal(error.code, LS_ERROR_FILE);
    assert_contains(error.text, "absent.mn");
}

static ls_result load_with(ls_allocator allocator, void *text) {
    ls_error error = {0};
    ls_script_source source = {"test.mn", text, strlen(text), .allocator = allocator};
    ls_script_destroy(
        ls_script_create_from_source(&(ls_script_def){.allocator = allocator}, &source, &error));
    return error.code;
}

static bool read_mistakes(void *context, const char *path, const void **text, size_t *size,
                          ls_error *why) {
    (void)why;
    *text = strcmp(path, "test.mn") == 0 ? "import \"other.mh\";" : context;
    *size = strlen(*text);
    return true;
}

static ls_result diagnose_with(ls_allocator allocator, void *text) {
    ls_error error = {0};
    ls_script_source source = {"test.mn", .read = read_mistakes, text, allocator};
    ls_compilation *compilation = ls_script_compile(&source, &error);
    assert_true(compilation == NULL || ls_compilation_diagnostic(compilation, 100) != NULL);
    ls_compilation_destroy(compilation);
    return error.code;
}

static void running_out_of_memory_loses_nothing(void **state) {
    (void)state;
    ls_buffer text = {0};
    repeat(&text, "native void delay(float s); actor A { action main() { int n = 1 | 2 ^ 3;",
           "delay(n + 1);", 500, "} }");
    fail_each_allocation(load_with, text.data);
    repeat(&text, "", "@;\n", 500, "");
    fail_each_allocation(diagnose_with, text.data);
    ls_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gives_one_error_that_names_it),
        cmocka_unit_test(surprises_give_warnings),
        cmocka_unit_test(several_errors_come_in_source_order_with_carets),
        cmocka_unit_test(depth_and_size_have_limits),
        cmocka_unit_test(a_file_that_includes_itself_is_an_error_but_may_import_itself),
        cmocka_unit_test(a_file_is_reported_by_the_name_it_was_given),
        cmocka_unit_test(a_call_without_a_source_is_refused),
        cmocka_unit_test(running_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
