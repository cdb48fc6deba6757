/* What each operator computes. The compiler folds constants with the code that the VM runs. */
#ifndef LS_SCRIPT_IMAGE_ARITHMETIC_H
#define LS_SCRIPT_IMAGE_ARITHMETIC_H

#include "script/image/opcodes.h"

#include <lockstep/math.h>

#define MANA_DIVISION_BY_ZERO "division by zero"

/* These return NULL, or why there is no result. */
const char *ls_mana_power(int32_t base, int32_t exponent, int32_t *result);
const char *ls_mana_fix_power(ls_fix base, ls_fix exponent, ls_fix *result);

static inline int32_t mana_total_binary(mana_opcode op, int32_t x, int32_t y) {
    switch (op) {
    case OP_ADD:
        return (int32_t)((uint32_t)x + (uint32_t)y);
    case OP_SUB:
        return (int32_t)((uint32_t)x - (uint32_t)y);
    case OP_MUL:
        return (int32_t)((uint32_t)x * (uint32_t)y);
    case OP_DIV:
        return y == -1 ? (int32_t)(0U - (uint32_t)x) : x / y;
    case OP_MOD:
        return y == -1 ? 0 : x % y;
    case OP_AND:
        return x & y;
    case OP_OR:
        return x | y;
    case OP_XOR:
        return x ^ y;
    case OP_SHL:
        return (int32_t)((uint32_t)x << (y & 31));
    case OP_SHR:
        return x >> (y & 31);
    case OP_BOTH:
        return x != 0 && y != 0;
    case OP_EITHER:
        return x != 0 || y != 0;
    case OP_FIX_ADD:
        return ls_fix_add(x, y);
    case OP_FIX_SUB:
        return ls_fix_sub(x, y);
    case OP_FIX_MUL:
        return ls_fix_mul(x, y);
    case OP_FIX_DIV:
        return ls_fix_div(x, y);
    case OP_EQ:
        return x == y;
    case OP_NE:
        return x != y;
    case OP_LT:
        return x < y;
    case OP_GE:
        return x >= y;
    case OP_GT:
        return x > y;
    default:
        return x <= y;
    }
}

/* Returns NULL, or why there is no result. */
static inline const char *mana_binary(mana_opcode op, int32_t x, int32_t y, int32_t *result) {
    if (op == OP_POW) {
        return ls_mana_power(x, y, result);
    }
    if (op == OP_FIX_POW) {
        return ls_mana_fix_power(x, y, result);
    }
    if ((op == OP_DIV || op == OP_MOD || op == OP_FIX_DIV) && y == 0) {
        return MANA_DIVISION_BY_ZERO;
    }
    *result = mana_total_binary(op, x, y);
    return NULL;
}

static inline int32_t mana_convert(mana_opcode op, int32_t x) {
    switch (op) {
    case OP_TO_FIX:
        return ls_fix_from_int(x);
    case OP_TO_INT:
        return x / LS_FIX_ONE;
    case OP_TO_SHORT:
        return ((x & 0xffff) ^ 0x8000) - 0x8000;
    default:
        return ((x & 0xff) ^ 0x80) - 0x80;
    }
}

#endif
