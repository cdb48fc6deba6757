#include "condition.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

condition condition_read(const char *text) {
    bool negates = strncmp(text, "!=", 2) == 0;
    condition test = {.if_less = negates || *text == '<', .if_greater = negates || *text == '>'};
    text += test.if_less || test.if_greater;
    test.if_equal = !negates && (*text == '=' || (!test.if_less && !test.if_greater));
    test.text = text += *text == '=';

    bool is_true = strcmp(text, "true") == 0, is_negative = *text == '-';
    const char *digits = is_true ? "1" : strcmp(text, "false") == 0 ? "0" : text + is_negative;
    if (*digits == '\0' || digits[strspn(digits, ".0123456789")] != '\0') {
        return test;
    }
    char *end;
    errno = 0;
    test.integer = (exact_number){is_negative, strtoull(digits, &end, 10)};
    test.is_integer = *end == '\0' && errno == 0;
    double fix = round(strtod(digits, &end) * LS_FIX_ONE);
    test.is_fix = *end == '\0' && fix < 0x1p63;
    test.fix = (exact_number){is_negative, test.is_fix ? (uint64_t)fix : 0};
    return test;
}

bool condition_suits(const condition *test, const part *single) {
    return single->kind == PART_TEXT ||
           (single->type == LS_TYPE_FIX ? test->is_fix : test->is_integer);
}

static exact_number number_in(const part *single, const uint8_t *bytes) {
    ls_type type = single->type;
    bool is_signed = type == LS_TYPE_I8 || type == LS_TYPE_I16 || type == LS_TYPE_I32 ||
                     type == LS_TYPE_I64 || type == LS_TYPE_FIX;
    bool is_negative = is_signed && bytes[single->size - 1] >= 0x80;
    uint64_t bits = is_negative ? UINT64_MAX : 0;
    memcpy(&bits, bytes, single->size);
    return (exact_number){is_negative, is_negative ? 0 - bits : bits};
}

static int compare_numbers(exact_number a, exact_number b) {
    if (a.is_negative != b.is_negative && (a.magnitude != 0 || b.magnitude != 0)) {
        return a.is_negative ? -1 : 1;
    }
    int order = (a.magnitude > b.magnitude) - (a.magnitude < b.magnitude);
    return a.is_negative ? -order : order;
}

bool condition_holds(const condition *test, const part *single, const uint8_t *bytes) {
    int order;
    if (single->kind == PART_TEXT) {
        order = strncmp((const char *)bytes, test->text, single->size);
        order = order == 0 && strlen(test->text) > single->size ? -1 : order;
    } else {
        order = compare_numbers(number_in(single, bytes),
                                single->type == LS_TYPE_FIX ? test->fix : test->integer);
    }
    return order < 0 ? test->if_less : order > 0 ? test->if_greater : test->if_equal;
}
