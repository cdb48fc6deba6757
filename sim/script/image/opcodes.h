/* The instruction set: a register machine over 32-bit words. One table drives the compiler's
 * fix-ups, the image's encoding, the verifier and the interpreter's dispatch. */
#ifndef LS_SCRIPT_IMAGE_OPCODES_H
#define LS_SCRIPT_IMAGE_OPCODES_H

#include <stdint.h>

typedef enum mana_operand_kind {
    OPERAND_NONE, /* not stored; the loader may keep something there */
    OPERAND_OUT,  /* a register that is written last, and not read */
    OPERAND_REGISTER,
    OPERAND_VALUE,
    OPERAND_COUNT,  /* not negative */
    OPERAND_TARGET, /* an instruction of the same function */
    OPERAND_GLOBAL, /* a word of the globals */
    OPERAND_MEMBER, /* a word of the actor's variables */
    OPERAND_FUNCTION,
    OPERAND_NATIVE,
    OPERAND_SELECTOR,
    OPERAND_STRING
} mana_operand_kind;

/* a = b OP c. Each is followed by its _K form, in which c is a value. */
#define MANA_BINARY_OPCODES(EACH, X)                                                               \
    EACH(X, ADD)                                                                                   \
    EACH(X, SUB)                                                                                   \
    EACH(X, MUL)                                                                                   \
    EACH(X, DIV)                                                                                   \
    EACH(X, MOD)                                                                                   \
    EACH(X, POW)                                                                                   \
    EACH(X, AND)                                                                                   \
    EACH(X, OR)                                                                                    \
    EACH(X, XOR)                                                                                   \
    EACH(X, SHL)                                                                                   \
    EACH(X, SHR)                                                                                   \
    EACH(X, BOTH)                                                                                  \
    EACH(X, EITHER)                                                                                \
    EACH(X, FIX_ADD)                                                                               \
    EACH(X, FIX_SUB)                                                                               \
    EACH(X, FIX_MUL)                                                                               \
    EACH(X, FIX_DIV)                                                                               \
    EACH(X, FIX_POW)                                                                               \
    MANA_COMPARISONS(EACH, X)

/* In pairs of opposites. */
#define MANA_COMPARISONS(EACH, X)                                                                  \
    EACH(X, EQ) EACH(X, NE) EACH(X, LT) EACH(X, GE) EACH(X, GT) EACH(X, LE)

#define MANA_BINARY_FORMS(X, name)                                                                 \
    X(name, OUT, REGISTER, REGISTER, NONE) X(name##_K, OUT, REGISTER, VALUE, NONE)
/* Goes to c if a OP b. */
#define MANA_BRANCH_FORMS(X, name)                                                                 \
    X(IF_##name, REGISTER, REGISTER, TARGET, NONE) X(IF_##name##_K, REGISTER, VALUE, TARGET, NONE)

/* X(name, a, b, c, d). The order is part of the image format.
 *
 * A reference is the number of a word: of the globals, or with MANA_ACTOR_REFERENCE added, of the
 * actor's variables and stack. It is checked on every use. */
#define MANA_OPCODES(X)                                                                            \
    MANA_BINARY_OPCODES(MANA_BINARY_FORMS, X)                                                      \
    MANA_COMPARISONS(MANA_BRANCH_FORMS, X)                                                         \
    X(JUMP, NONE, NONE, TARGET, NONE)                                                              \
    X(MOVE, OUT, REGISTER, NONE, NONE)                                                             \
    X(CONSTANT, OUT, VALUE, NONE, NONE)                                                            \
    X(CLEAR, REGISTER, COUNT, NONE, NONE)                                                          \
    X(TO_FIX, OUT, REGISTER, NONE, NONE)                                                           \
    X(TO_INT, OUT, REGISTER, NONE, NONE)                                                           \
    X(TO_SHORT, OUT, REGISTER, NONE, NONE)                                                         \
    X(TO_CHAR, OUT, REGISTER, NONE, NONE)                                                          \
    X(GET_GLOBAL, OUT, GLOBAL, NONE, NONE)                                                         \
    X(SET_GLOBAL, REGISTER, GLOBAL, NONE, NONE)                                                    \
    X(GET_MEMBER, OUT, MEMBER, NONE, NONE)                                                         \
    X(SET_MEMBER, REGISTER, MEMBER, NONE, NONE)                                                    \
    /* Item c of the d words from b. */                                                            \
    X(GET_GLOBAL_AT, OUT, GLOBAL, REGISTER, COUNT)                                                 \
    X(SET_GLOBAL_AT, REGISTER, GLOBAL, REGISTER, COUNT)                                            \
    X(GET_MEMBER_AT, OUT, MEMBER, REGISTER, COUNT)                                                 \
    X(SET_MEMBER_AT, REGISTER, MEMBER, REGISTER, COUNT)                                            \
    X(GET_LOCAL_AT, OUT, REGISTER, REGISTER, COUNT)                                                \
    X(SET_LOCAL_AT, REGISTER, REGISTER, REGISTER, COUNT)                                           \
    X(REFER, OUT, REGISTER, NONE, NONE)                                                            \
    X(INDEX, REGISTER, COUNT, REGISTER, COUNT) /* reference a += b * item c of d */                \
    X(LOAD, OUT, REGISTER, COUNT, NONE)        /* a = the word c past reference b */               \
    X(STORE, REGISTER, REGISTER, COUNT, NONE)                                                      \
    X(COPY, REGISTER, REGISTER, COUNT, NONE) /* c words from reference b to reference a */         \
    /* The callee's frame starts at a: a link, then the arguments. The result replaces them. */    \
    X(CALL, REGISTER, FUNCTION, NONE, NONE)                                                        \
    X(RETURN, REGISTER, NONE, NONE, NONE)                                                          \
    X(RETURN_MANY, REGISTER, COUNT, NONE, NONE)                                                    \
    X(END, NONE, NONE, NONE, NONE)                                                                 \
    X(SELF, OUT, NONE, NONE, NONE)                                                                 \
    X(SENDER, OUT, NONE, NONE, NONE)                                                               \
    X(PRIORITY, OUT, NONE, NONE, NONE)                                                             \
    /* From here on, the slot may be left standing just past the instruction. */                   \
    X(YIELD, NONE, NONE, NONE, NONE)                                                               \
    X(NATIVE, REGISTER, NATIVE, NONE, NONE)                                                        \
    X(PRINT, REGISTER, STRING, NONE, NONE) /* from a: a format, and a word per letter of b */      \
    /* From a: a priority, a target and the arguments. REQUEST leaves its answer in a. */          \
    X(REQUEST, REGISTER, SELECTOR, NONE, NONE)                                                     \
    X(AWAIT_START, REGISTER, SELECTOR, NONE, NONE)                                                 \
    X(AWAIT_COMPLETION, REGISTER, SELECTOR, NONE, NONE)                                            \
    X(JOIN, REGISTER, REGISTER, NONE, NONE)                                                        \
    X(ROLLBACK, REGISTER, NONE, NONE, NONE)                                                        \
    X(HALT, NONE, NONE, NONE, NONE)                                                                \
    X(REFUSE, NONE, NONE, NONE, NONE)                                                              \
    X(COMPLY, NONE, NONE, NONE, NONE)

#define MANA_ACTOR_REFERENCE 0x40000000

#define MANA_ENUMERATE(name, a, b, c, d) OP_##name,
typedef enum mana_opcode {
    MANA_OPCODES(MANA_ENUMERATE) OP_COUNT
} mana_opcode;

#define MANA_OPERANDS 4

/* Each a mana_operand_kind. */
extern const uint8_t ls_mana_operand_kinds[OP_COUNT][MANA_OPERANDS];

typedef struct mana_instruction {
    uint16_t op;
    uint16_t a;
    int32_t b, c, d;
} mana_instruction;

static inline int32_t mana_get_operand(const mana_instruction *instruction, int which) {
    const int32_t operands[] = {instruction->a, instruction->b, instruction->c, instruction->d};
    return operands[which];
}

static inline void mana_set_operand(mana_instruction *instruction, int which, int32_t value) {
    if (which == 0) {
        instruction->a = (uint16_t)value;
    } else {
        *(which == 1 ? &instruction->b : which == 2 ? &instruction->c : &instruction->d) = value;
    }
}

#endif
