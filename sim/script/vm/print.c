#include "script/vm/vm.h"

#define LINE_SIZE 1024
#define MILLION 1000000

typedef struct printer {
    mana_turn *turn;
    size_t size;
    char text[LINE_SIZE];
} printer;

static void deliver(const mana_turn *turn, const char *text, size_t size) {
    const ls_script_def *def = &turn->script->def;
    if (size > 0 && def->print != NULL) {
        def->print(def->context, turn->world, text, size);
    }
}

/* Pieces are never split, so neither are characters. */
static void put(printer *to, const char *text, size_t size) {
    to->turn->budget -= (int64_t)size;
    if (size > LINE_SIZE - to->size) {
        deliver(to->turn, to->text, to->size);
        to->size = 0;
    }
    if (size > LINE_SIZE) {
        deliver(to->turn, text, size);
    } else {
        memcpy(to->text + to->size, text, size);
        to->size += size;
    }
}

/* With six decimals. */
static void format_fix(char *text, size_t capacity, ls_fix value) {
    uint64_t scaled = (uint64_t)(value < 0 ? -(int64_t)value : value) * MILLION;
    /* Ties go to even, as they do in printf. */
    uint64_t millionths = (scaled + LS_FIX_HALF - 1 + (scaled >> 16 & 1)) >> 16;
    ls_text_format(text, capacity, "%s%lu.%06lu", value < 0 ? "-" : "",
                   (unsigned long)(millionths / MILLION), (unsigned long)(millionths % MILLION));
}

static bool put_value(printer *to, char conversion, int32_t value) {
    char number[16];
    const char *text = number;
    if (conversion == 's') {
        text = ls_script_string(to->turn->script, value);
    } else if (conversion == 'f') {
        format_fix(number, sizeof number, value);
    } else if (conversion == 'd') {
        ls_text_format(number, sizeof number, "%ld", (long)value);
    } else {
        ls_text_format(number, sizeof number, conversion == 'p' ? "0x%lx" : "%lx",
                       (unsigned long)(uint32_t)value);
    }
    if (text != NULL) {
        put(to, text, strlen(text));
    }
    return text != NULL;
}

void ls_mana_print(mana_turn *turn, const mana_instruction *instruction, const int32_t *values) {
    const char *letters = mana_string(&turn->script->image, (uint32_t)instruction->b);
    const char *format = ls_script_string(turn->script, *values++);
    printer to;
    to.turn = turn;
    to.size = 0;
    bool sound = format != NULL;
    char unmatched = '\0';
    while (sound && unmatched == '\0' && *format != '\0') {
        if (*format == '%' && ls_mana_is_conversion(format[1])) {
            if (ls_mana_conversion_takes(format[1], *letters)) {
                sound = put_value(&to, format[1], *values++);
                letters++;
            } else {
                unmatched = format[1];
            }
            format += 2;
            continue;
        }
        format += *format == '%';
        size_t size = *format == '\0' ? 0 : 1 + strcspn(format + 1, "%");
        put(&to, format, size);
        format += size;
    }
    deliver(turn, to.text, to.size);
    if (!sound) {
        ls_mana_fault(turn, "a string does not exist");
    } else if (unmatched != '\0') {
        ls_mana_stop(turn, instruction, "print has no suitable argument for %%%c", unmatched);
    }
}
