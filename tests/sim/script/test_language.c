/* What the conformance cases leave out of the language. */
#include "rig.h"

static void powers(void **state) {
    (void)state;
    assert_prints(IN_MAIN("int two = 2; int minus = -1;"
                          "print(\"%d %d %d %d \", two ** 10, two ** 3 ** 2, two ** 32, 0 ** 0);"
                          "print(\"%d %d %d \", two ** -1, minus ** -3, (-two) ** 3);"
                          "print(\"%f %f %f \", 1.5 ** two, 4 ** 0.5, 10.0 ** 4);"
                          "print(\"%f %f %f \", 2.0 ** -2, (-2.0) ** 3, 16.0 ** 0.75);"
                          "print(\"%f %f %f\", 2.0 ** 0.5, 100.0 ** 3, 0.5 ** 30000);"),
                  "1024 512 0 1 0 -1 -8 2.250000 2.000000 10000.000000 0.250000 -8.000000 8.000000 "
                  "1.414215 32767.999985 0.000000");
}

static void the_edges_of_whole_numbers(void **state) {
    (void)state;
    assert_prints(IN_MAIN("int low = -2147483648; int minus = -1; int far = 33;"
                          "print(\"%d %d %d \", low / minus, low % minus, -low);"
                          "print(\"%d %d %d \", 1 << far, low >> far, 1 << minus);"
                          "print(\"%d %d \", 0xFFFFFFFF, -2147483648 / -1);"
                          "bool b = 5; print(\"%d \", b); b = 256; print(\"%d\", b);"),
                  "-2147483648 0 -2147483648 2 -1073741824 -2147483648 -1 -2147483648 5 0");
}

static void floats_convert_towards_zero_and_saturate(void **state) {
    (void)state;
    assert_prints("int whole(float x) { return x; } char tiny(char c) { return c + 1; }" IN_MAIN(
                      "int n = 5; n += 0.75; int m = -5; m -= 0.75; int big = 100000;"
                      "float f = big; short s = 300.9; char c = 300.9;"
                      "print(\"%d %d %d %d %d %d \", n, m, whole(-2.5), s, c, tiny(383));"
                      "print(\"%f %f %f %f \", f, f + f, -32768.0, 0.0078125);"
                      "print(\"%f %f %f\", 0.00002, 1234567.e-6, 0.000000000000000000001e21);"),
                  "5 -5 -2 300 44 -128 32767.999985 32767.999985 -32768.000000 0.007812 "
                  "0.000015 1.234573 1.000000");
}

static void sizes_in_bytes(void **state) {
    (void)state;
    assert_prints("struct S { char c; short s[3]; vec3 v; } const int k = sizeof(S) * 2;" IN_MAIN(
                      "print(\"%d %d %d %d %d\", sizeof(bool), sizeof(short), sizeof(float),"
                      "sizeof(color), k);"),
                  "1 2 4 16 38");
}

static void references_to_actors(void **state) {
    (void)state;
    assert_prints(
        "actor gWho; pointer gHandle;"
        "actor other() { return B; }"
        "actor A { action main() {"
        "  print(\"%d %d %d %d \", gWho == Nil, sender == Nil, self == A, Nil == gHandle);"
        "  request(1, gWho->go()); join(0, gWho); gWho = gWho == Nil ? other() : Nil;"
        "  request(1, gWho->go); } }"
        "actor B { action go {"
        "  switch (sender) { case B: print(\"B\"); break; case A: print(\"A\"); } } }",
        "1 1 1 1 A");
}

static void switch_falls_through_and_loops_nest_around_it(void **state) {
    (void)state;
    assert_prints(IN_MAIN("for (int i = 0; i < 5; i++) {"
                          "  switch (i) { case 0: print(\"a\"); default: print(\"b\");"
                          "    case 1: print(\"c\"); break; case 2: continue; case 3: }"
                          "  print(\"|\"); }"
                          "int n; do { n++; if (n < 3) continue; print(\"%d\", n); } while (n < 4);"
                          "loop { if (n == 0) break; --n; } print(\"%d\", n);"),
                  "abc|c||bc|340");
}

static void locals_are_cleared_on_entry_only(void **state) {
    (void)state;
    assert_prints(
        "void dirty() { int a = 7; int b = 8; int c = 9; }"
        "void skip() { goto end; int a = 1; end: print(\"%d\", a); }"
        "void arm() { switch (1) { case 0: int a = 1; case 1: print(\"%d\", a); } }"
        "int nothing() { }"
        "int g = 4;" IN_MAIN("for (int i = 0; i < 3; i++) { int n; n++; print(\"%d\", n); }"
                             "dirty(); skip(); dirty(); arm(); dirty();"
                             "print(\"%d\", nothing()); int g = g + 1; print(\"%d\", g);"),
        "1230005");
}

static void structs_nest_and_are_copied(void **state) {
    (void)state;
    assert_prints(
        "struct In { int n[3]; vec2 at; void bump(int i) { this.n[i]++; this.at.y += 0.5; } }"
        "struct Out { char tag; In in[2]; In second() { this.in[1].bump(2); return this.in[1]; } }"
        "Out gAll[2];"
        "vec2 flip(vec2 v) { vec2 r; r.x = v.y; r.y = v.x; return r; }"
        "int sum(int n[3]) { n[0] += n[1] + n[2]; return n[0]; }"
        "actor A { Out mOwn; action main() {"
        "  int one = 1; gAll[one].in[one].bump(one); mOwn = gAll[one]; Out mine = mOwn;"
        "  print(\"%d %d \", mine.second().n[2], mOwn.in[1].n[2]);"
        "  print(\"%d %d \", sum(mine.in[one].n), mine.in[1].n[0]);"
        "  vec2 v = flip(one ? mine.in[1].at : mOwn.in[1].at); v = flip(flip(v));"
        "  gAll[0].in[0].n = mine.in[1].n;"
        "  print(\"%f %f %d\", v.x, v.y, gAll[0].in[0].n[2]); } }",
        "1 0 2 0 1.000000 0.000000 1");
}

static void assignment_reads_its_right_side_first(void **state) {
    (void)state;
    assert_prints(
        "int gCells[3]; int gN; struct C { int n; int next() { this.n++; return this.n; } }"
        "int show(int n) { print(\"<%d>\", n); gN += 10; return n; }" IN_MAIN(
            "gCells[show(1)] = show(2); gCells[show(1)] += show(3);"
            "gN = 1; gCells[show(0)] = gN; C c; int a[3]; a[c.next()] = c.n;"
            "print(\" %d %d %d %d\", gCells[1], gCells[0], a[1], c.n + c.next());"),
        "<2><1><1><3><1><0> 5 1 0 3");
}

static void the_conditional_runs_one_side_and_unifies_types(void **state) {
    (void)state;
    assert_prints("int show(int n) { print(\"<%d>\", n); return n; }" IN_MAIN(
                      "for (int i = 0; i < 2; i++) {"
                      "  print(\"%f %f \", i ? show(1) : 0.5, i ? 0.25 : 3);"
                      "  print(i == 0 ? \"no \" : i == 1 ? \"yes\" : \"?\"); }"),
                  "0.500000 3.000000 no <1>1.000000 0.250000 yes");
}

static void namespaces(void **state) {
    (void)state;
    assert_prints("namespace A::B { struct P { int n; } int gN = 3; int f() { return outer(); }"
                  "  module M { action hi() { print(\"hi \"); } } actor X { extend M; } }"
                  "namespace A { int outer() { return 5; } }"
                  "namespace C { actor X { action hi() { print(\"other \"); } } }"
                  "namespace D { using A::B; int g() { return f() + gN; } }"
                  "using C::X; using D;"
                  "actor Main { extend A::B::M; action main() { A::B::P p; p.n = g();"
                  "  await(1, A::B::X->hi()); await(1, X->hi()); print(\"%d\", p.n); } }",
                  "hi other 8");
}

static void modules_bring_their_own_variables_and_constants(void **state) {
    (void)state;
    assert_prints(
        "actor One { extend Both; int mOwn; action main() { mOwn = kStep;"
        "  request(1, self->count()); request(1, self->count()); request(1, self->heal());"
        "  print(\"%d %d %d \", mOwn, mCount, mHealth); await(1, Two->heal()); } }"
        "module Counter { const int kStep = 2; int mCount; action count() { mCount += kStep; } }"
        "module Body { int mHealth; action heal() { mHealth += 9; print(\"(%d)\", mHealth); } }"
        "module Both { extend Counter; extend Body; }"
        "module Unused { int mBig[100]; action go() { mBig[99] = 1; } }"
        "actor Two { extend Body; }",
        "(9)2 4 9 (9)");
}

static void an_own_action_takes_the_place_of_a_modules(void **state) {
    (void)state;
    assert_prints("module Base { int mN; action main() { request(1, self->greet()); }"
                  "  action greet() { mN = 1; print(\"base \"); } }"
                  "module Loud { extend Base; action greet() { print(\"loud \"); } }"
                  "module Other { action greet() { print(\"other \"); } }"
                  "actor Plain { extend Base; }"
                  "actor Early { action greet() { print(\"early%d \", mN); } extend Base; }"
                  "actor Second { extend Loud; }"
                  "actor Both { extend Loud; extend Other; action greet() { print(\"both \"); } }"
                  "actor Still { extend Base; action main() { } }",
                  "both loud early0 base ");
}

static void a_cr_ends_a_line(void **state) {
    (void)state;
    assert_prints("// one\ractor A {\r// two\raction main() { print(\"ran\"); }\r}\r", "ran");
    ls_compilation *compilation =
        rig_compile(&(rig){.source = "// one\r\r// three\r\n// four\r\r\n int g = oops;\r"});
    const ls_diagnostic *found = ls_compilation_diagnostic(compilation, 0);
    assert_int_equal(found->line, 5);
    assert_int_equal(found->column, 10);
    assert_string_equal(found->source_line, " int g = oops;");
    ls_compilation_destroy(compilation);
}

static void a_request_says_whether_it_was_accepted(void **state) {
    (void)state;
    assert_prints("actor B { action go() { } action quit() { halt(); } }"
                  "actor A { action go() { print(\"go \"); } action main() {"
                  "  bool first = request(1, B->go()); actor none;"
                  "  print(\"%d %d %d \", first, request(1, B->go()), request(1, none->go()));"
                  "  print(\"%d \", request(-2147483648, B->go()));"
                  "  print(\"%d \", 10 + request(1, self->go()));"
                  "  await(2, B->quit()); if (!request(3, B->go())) print(\"halted\"); } }",
                  "1 0 0 0 go 11 halted");
}

static void actions_take_arguments(void **state) {
    (void)state;
    assert_prints("actor B { action walk with (int steps, vec2 to, string why) {"
                  "  yield(); print(\"%d %f %s|\", steps, to.y, why); }"
                  "  action lean() with (float by) { print(\"%f|\", by); } }"
                  "actor A { action main() { vec2 v; v.y = 1.5; actor b = B;"
                  "  request(1, B->walk(1, v, \"low\")); v.y = 2.5;"
                  "  request(3, b->walk(3.9, v, \"high\")); request(2, b->lean(2)); } }",
                  "3 2.500000 high|2.000000|1 1.500000 low|");
}

static void await_and_with_are_still_free_as_names(void **state) {
    (void)state;
    assert_prints(
        "void await(int a, int b) { print(\"%d\", a + b); } struct color { int with; }" IN_MAIN(
            "color with; with.with = 2; await(1, with.with);"),
        "3");
}

static void the_three_waits_compare_levels(void **state) {
    (void)state;
    assert_prints(
        "void wait() { awaitStart(2, B->low()); print(\"started \"); }"
        "actor B { action high() { yield(); yield(); print(\"high \"); }"
        "  action low() { yield(); print(\"low \"); } action main() { yield(); print(\"main\"); } }"
        "actor A { action main() { request(5, B->high()); wait();"
        "  join(0, B); print(\"joined \"); } }",
        "high started low joined main");
}

static void a_wait_can_be_interrupted(void **state) {
    (void)state;
    assert_prints("actor Slow { action go() { request(3, sender->poke()); yield(); yield();"
                  "  print(\"done \"); } }"
                  "actor A { action poke() { print(\"poked \"); }"
                  "  action main() { await(1, Slow->go()); print(\"on\"); } }",
                  "poked done on");
}

static void rollback_always_ends_the_current_action(void **state) {
    (void)state;
    assert_prints("void leave() { rollback 100; }"
                  "actor A { action up() { leave(); print(\"never\"); }"
                  "  action main() { request(1, self->up()); print(\"back\"); } }",
                  "back");
}

static void print_has_no_widths(void **state) {
    (void)state;
    assert_prints(IN_MAIN("string none; string format = \"%s|%d|\"; print();"
                          "print(\"%5d|%%d|%あ|\\\"|\"); print(format, none, 3); print(\"%\");"),
                  "5d|%d|あ|\"||3|");
}

static void a_bom_crlf_and_japanese(void **state) {
    (void)state;
    assert_prints("\xEF\xBB\xBF// 番人\r\nactor A\r\n{\r\n/* Shift JIS: \x94\xD4\x90\x6C */\r\n"
                  "action main() { print(\"こんにちは\\n\"); }\r\n}\r\n",
                  "こんにちは\n");
}

static void the_standard_natives(void **state) {
    (void)state;
    assert_prints(
        "native float sqrt(float x); native float sin(float a); native float cos(float a);"
        "native float tan(float a); native float atan2(float x, float z);"
        "namespace Std { native float angleMod(float a); } using Std;"
        "native int irand(int low, int high); native float frand();" IN_MAIN(
            "print(\"%f %f %f %f \", sqrt(6.25), sin(30), cos(-540), tan(45));"
            "print(\"%f %f %f \", atan2(1, 0), atan2(-1, -1), atan2(0, -1));"
            "print(\"%f %f \", angleMod(190), angleMod(-900));"
            "int seen; float most; for (int i = 0; i < 200; i++) {"
            "  seen |= 1 << irand(1, 4); float f = frand(); if (f > most) most = f; }"
            "print(\"%d %d %d\", seen, irand(5, 5), most > 0.9 && most < 1);"),
        "2.500000 0.500000 -1.000000 1.000000 90.000000 -135.000000 180.000000 "
        "-170.000000 -180.000000 14 5 1");
}

static void a_program_may_be_empty_or_have_a_large_frame(void **state) {
    (void)state;
    assert_prints("", "");
    assert_prints(IN_MAIN("int board[50][50]; int i = 49; board[i][i] = 3; yield();"
                          "print(\"%d\", board[49][i]);"),
                  "3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers),
        cmocka_unit_test(the_edges_of_whole_numbers),
        cmocka_unit_test(floats_convert_towards_zero_and_saturate),
        cmocka_unit_test(sizes_in_bytes),
        cmocka_unit_test(references_to_actors),
        cmocka_unit_test(switch_falls_through_and_loops_nest_around_it),
        cmocka_unit_test(locals_are_cleared_on_entry_only),
        cmocka_unit_test(structs_nest_and_are_copied),
        cmocka_unit_test(assignment_reads_its_right_side_first),
        cmocka_unit_test(the_conditional_runs_one_side_and_unifies_types),
        cmocka_unit_test(namespaces),
        cmocka_unit_test(modules_bring_their_own_variables_and_constants),
        cmocka_unit_test(an_own_action_takes_the_place_of_a_modules),
        cmocka_unit_test(a_cr_ends_a_line),
        cmocka_unit_test(a_request_says_whether_it_was_accepted),
        cmocka_unit_test(actions_take_arguments),
        cmocka_unit_test(await_and_with_are_still_free_as_names),
        cmocka_unit_test(the_three_waits_compare_levels),
        cmocka_unit_test(a_wait_can_be_interrupted),
        cmocka_unit_test(rollback_always_ends_the_current_action),
        cmocka_unit_test(print_has_no_widths),
        cmocka_unit_test(a_bom_crlf_and_japanese),
        cmocka_unit_test(the_standard_natives),
        cmocka_unit_test(a_program_may_be_empty_or_have_a_large_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
