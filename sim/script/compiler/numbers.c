/* Number literals, read exactly and without floating point. */
#include "script/compiler/lexer.h"

#define TOO_LARGE (INT64_C(1) << 40)
#define LARGEST_EXPONENT 100000000

static int digit_value(char character) {
    if (mana_is_digit(character)) {
        return character - '0';
    }
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

static const char *read_digits(const char *at, int base, int64_t *value, bool *found) {
    *value = 0;
    *found = false;
    for (; digit_value(*at) < base || (base == 2 && *at == '_'); at++) {
        if (*at != '_') {
            *value = *value < TOO_LARGE ? *value * base + digit_value(*at) : TOO_LARGE;
            *found = true;
        }
    }
    return at;
}

typedef struct decimal {
    const char *text;
    int64_t whole_digits, all_digits, exponent;
} decimal;

/* The digit worth 10^power. */
static int digit_at(const decimal *number, int64_t power) {
    int64_t index = number->whole_digits + number->exponent - 1 - power;
    if (index < 0 || index >= number->all_digits) {
        return 0;
    }
    return number->text[index + (index >= number->whole_digits)] - '0';
}

static void to_fix(const decimal *number, mana_number *result) {
    int64_t first = 0;
    while (first < number->all_digits &&
           number->text[first + (first >= number->whole_digits)] == '0') {
        first++;
    }
    if (first == number->all_digits) {
        return;
    }
    if (number->whole_digits + number->exponent - first > 5) {
        result->value = TOO_LARGE;
        return;
    }
    /* Ties are multiples of 2^-17, which end within 17 decimals; later digits change nothing. */
    int64_t doubled = 0;
    for (int power = -17; power < 0; power++) {
        doubled = (doubled + digit_at(number, power) * 2 * LS_FIX_ONE) / 10;
    }
    int64_t whole = 0;
    for (int power = 4; power >= 0; power--) {
        whole = whole * 10 + digit_at(number, power);
    }
    result->value = whole * LS_FIX_ONE + (doubled + 1) / 2;
    result->is_too_small = result->value == 0;
}

static const char *read_float(const char *text, const char *point, mana_number *result) {
    int64_t ignored = 0;
    bool found = false;
    const char *at = read_digits(point + 1, 10, &ignored, &found);
    decimal number = {text, point - text, at - text - 1, 0};
    if (*at == 'e' || *at == 'E') {
        bool negative = at[1] == '-';
        at = read_digits(at + 1 + (negative || at[1] == '+'), 10, &number.exponent, &found);
        result->is_malformed = !found;
        number.exponent = number.exponent < LARGEST_EXPONENT ? number.exponent : LARGEST_EXPONENT;
        number.exponent = negative ? -number.exponent : number.exponent;
    }
    result->is_float = true;
    result->value = 0;
    to_fix(&number, result);
    return at;
}

mana_number ls_mana_read_number(const char *text) {
    mana_number result = {0};
    int prefix = text[0] == '0' ? text[1] | 0x20 : 0;
    int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 10;
    bool found = false;
    const char *at = read_digits(base == 10 ? text : text + 2, base, &result.value, &found);
    result.is_malformed = !found;
    if (base == 10 && *at == '.') {
        at = read_float(text, at, &result);
    } else if (base != 10 && result.value <= UINT32_MAX) {
        result.value = (int32_t)(uint32_t)result.value; /* these spell all 32 bits */
    }
    for (; mana_is_letter(*at) || mana_is_digit(*at); at++) {
        result.is_malformed = true;
    }
    result.size = (size_t)(at - text);
    return result;
}
