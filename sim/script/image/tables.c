/* Facts that the compiler and the VM must agree on. */
#include "script/image/image.h"

#include "base/text.h"

#define OPERAND_KINDS(name, a, b, c, d) {OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d},
const uint8_t ls_mana_operand_kinds[OP_COUNT][MANA_OPERANDS] = {MANA_OPCODES(OPERAND_KINDS)};

const char *const ls_mana_plain_names[TYPE_PLAIN_COUNT] = {
    "void", "bool", "char", "short", "int", "float", "string", "pointer", "actor", "Nil"};

bool ls_mana_is_printable(const char *text, size_t size) {
    size_t start = 0;
    for (size_t at = 0; at <= size; at++) {
        if (at == size || text[at] == '\n' || text[at] == '\t') {
            if (!ls_text_is_clean(text + start, at - start)) {
                return false;
            }
            start = at + 1;
        }
    }
    return true;
}

char ls_mana_print_letter(uint32_t type) {
    static const char LETTERS[TYPE_PLAIN_COUNT] = "?ddddfsppp";
    return LETTERS[type < TYPE_PLAIN_COUNT ? type : TYPE_VOID];
}

bool ls_mana_is_conversion(char conversion) {
    return conversion != '\0' && strchr("dxfsp", conversion) != NULL;
}

bool ls_mana_conversion_takes(char conversion, char letter) {
    if (conversion == 'f' || conversion == 's') {
        return letter == conversion;
    }
    return letter == 'd' || letter == 'p' || (conversion == 'p' && letter == 's');
}
