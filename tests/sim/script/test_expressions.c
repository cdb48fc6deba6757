/* Random expressions, against C's own arithmetic. Each shape of operand (a constant, a local, a
 * global, an item, a call) takes another path through the code generator. */
#include "rig.h"

#include "base/memory.h"
#include "base/text.h"

#define PROGRAMS 150
#define STATEMENTS 12
#define SOURCE_SIZE 65536

static const int32_t VALUES[] = {0, 1, -1, 2, 7, -13, 31, 300, 65536, INT32_MAX, INT32_MIN};

typedef struct writer {
    ls_rng rng;
    size_t size;
    char text[SOURCE_SIZE];
} writer;

LS_PRINTF(2, 3) static void put(writer *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(to->text + to->size, SOURCE_SIZE - to->size, format, arguments);
    va_end(arguments);
    to->size += strlen(to->text + to->size);
}

static int32_t leaf(writer *to) {
    uint32_t index = ls_rng_below(&to->rng, LS_COUNT(VALUES));
    static const char *const SHAPES[][2] = {{"l", ""},
                                            {"g", ""},
                                            {"gAll[zero + ", "]"},
                                            {"lAll[", " - zero]"},
                                            {"mAll[same(", ")]"},
                                            {"same(gAll[", "])"},
                                            {"box.at(", ")"},
                                            {"gGrid[zero + 1][", "]"}};
    uint32_t shape = ls_rng_below(&to->rng, LS_COUNT(SHAPES) + 4);
    if (shape < LS_COUNT(SHAPES)) {
        put(to, "%s%u%s", SHAPES[shape][0], index, SHAPES[shape][1]);
    } else {
        put(to, "(%d)", VALUES[index]);
    }
    return VALUES[index];
}

static const char *const OPERATORS[] = {"+",  "-",  "*",  "&", "|",  "^", "<<", ">>", "&&",
                                        "||", "==", "!=", "<", "<=", ">", ">=", "/",  "%"};

static int32_t apply(uint32_t which, int64_t a, int64_t b) {
    int64_t divisor = b == 0 ? 1 : b;
    const int64_t results[] = {a + b,
                               a - b,
                               a * b,
                               a & b,
                               a | b,
                               a ^ b,
                               a * (INT64_C(1) << (b & 31)),
                               a >> (b & 31),
                               a && b,
                               a || b,
                               a == b,
                               a != b,
                               a<b, a <= b, a>
                                   b,
                               a >= b,
                               a / divisor,
                               a % divisor};
    return (int32_t)(uint32_t)results[which];
}

static int32_t expression(writer *to, int depth) {
    uint32_t choice = ls_rng_below(&to->rng, LS_COUNT(OPERATORS) + 7);
    if (depth == 0 || choice >= LS_COUNT(OPERATORS) + 5) {
        return leaf(to);
    }
    uint32_t special = choice - (uint32_t)LS_COUNT(OPERATORS);
    put(to, "(%s", special == 0 ? "-" : special == 1 ? "!" : special == 2 ? "~" : "");
    int32_t value = expression(to, depth - 1);
    if (choice < LS_COUNT(OPERATORS)) {
        bool divides = strchr("/%", OPERATORS[choice][0]) != NULL;
        put(to, " %s %s(", OPERATORS[choice], divides ? "nonzero" : "");
        value = apply(choice, value, expression(to, depth - 1));
        put(to, ")");
    } else if (special <= 2) {
        value = special == 0 ? apply(1, 0, value) : special == 1 ? !value : ~value;
    } else {
        put(to, " ? ");
        int32_t first = expression(to, depth - 1);
        put(to, " : ");
        int32_t second = expression(to, depth - 1);
        value = value != 0 ? first : second;
    }
    put(to, ")");
    return value;
}

static void write_prologue(writer *to) {
    put(to, "int gAll[11]; int gGrid[2][11]; int same(int n) { return n; }"
            "int nonzero(int n) { if (n) return n; return 1; }"
            "struct Box { int all[11]; int at(int i) { return this.all[i]; } }");
    for (size_t i = 0; i < LS_COUNT(VALUES); i++) {
        put(to, "int g%zu = %d;", i, VALUES[i]);
    }
    put(to, "actor A { int mAll[11]; short mShort; action main() {"
            "int zero; int lAll[11]; Box box; int r; char small;");
    for (size_t i = 0; i < LS_COUNT(VALUES); i++) {
        put(to, "int l%zu = g%zu; gAll[%zu] = l%zu;", i, i, i, i);
    }
    put(to, "lAll = gAll; mAll = lAll; box.all = mAll; gGrid[1] = box.all;");
}

static void check_program(uint64_t seed, writer *to) {
    static const char *const USES[][2] = {
        {"r = ", "; print(\"%d \", r);"},
        {"print(\"%d \", ", ");"},
        {"if (", ") print(\"1 \"); else print(\"0 \");"},
        {"small = ", "; print(\"%d \", small);"},
        {"mShort = ", "; print(\"%d \", mShort);"},
    };
    char expected[STATEMENTS * 16] = "";
    to->size = 0;
    ls_rng_seed(&to->rng, seed);
    write_prologue(to);
    for (int i = 0; i < STATEMENTS; i++) {
        uint32_t use = ls_rng_below(&to->rng, LS_COUNT(USES));
        put(to, "%s", USES[use][0]);
        int32_t value = expression(to, 1 + i % 4);
        put(to, "%s", USES[use][1]);
        const int32_t shown[] = {value, value, value != 0, (int8_t)value, (int16_t)value};
        ls_text_append(expected, sizeof expected, "%d ", shown[use]);
    }
    put(to, "} }");
    /* A small budget also suspends the actor in the middle of expressions. */
    rig test = {.source = to->text, .def.budget = seed % 2 == 0 ? 0 : 7};
    rig_open(&test);
    rig_finish(&test, false);
    if (strcmp(test.printed, expected) != 0) {
        fail_msg("Seed %d printed %s, not %s:\n%s", (int)seed, test.printed, expected, to->text);
    }
    rig_close(&test);
}

static void expressions_agree_with_c(void **state) {
    (void)state;
    writer to;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        check_program(seed, &to);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(expressions_agree_with_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
