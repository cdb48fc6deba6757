/* Generating code for expressions.
 *
 * An operand says where a value is, without having fetched it, so one path serves reading and
 * writing. Use it before generating anything else that could change that place. Temporaries are a
 * stack: a consumer notes `body.temporaries`, and puts it back when it is done. */
#ifndef LS_SCRIPT_COMPILER_OPERANDS_H
#define LS_SCRIPT_COMPILER_OPERANDS_H

#include "script/compiler/program.h"

/* Temporaries are numbered from here until the function's locals have all been counted. */
#define MANA_FIRST_TEMPORARY 0x8000

typedef enum mana_place {
    IN_CONSTANT,
    IN_REGISTER,
    IN_GLOBALS,
    IN_MEMBERS,
    BY_REFERENCE
} mana_place;

typedef struct mana_operand {
    uint32_t type;
    mana_place place;
    int32_t value; /* the constant, or the word within the place */
    int32_t base;  /* the register that holds the reference, or the index */
    int32_t items; /* if not 0, the value is item `base` of this many from `value` */
    bool assignable;
} mana_operand;

#define MANA_NO_OPERAND ((mana_operand){0})

static inline mana_operand mana_constant(uint32_t type, int32_t value) {
    return (mana_operand){.type = type, .place = IN_CONSTANT, .value = value};
}

static inline mana_operand mana_register(uint32_t type, int32_t number) {
    return (mana_operand){.type = type, .place = IN_REGISTER, .value = number};
}

/* ---- emit.c ---- */
void ls_mana_begin_body(mana_program *program, const mana_symbol *function);
void ls_mana_end_body(mana_program *program);
void ls_mana_emit(mana_program *program, mana_opcode op, int32_t a, int32_t b, int32_t c);
void ls_mana_emit_indexed(mana_program *program, mana_opcode op, int32_t a, int32_t b,
                          int32_t index, int32_t items);
/* If the last instruction has just computed this temporary, makes it write to `to` instead. */
bool ls_mana_redirect(mana_program *program, int32_t temporary, int32_t to);
int32_t ls_mana_temporary(mana_program *program, uint32_t words);
/* Frees every temporary after these words. */
void ls_mana_keep(mana_program *program, int32_t first, uint32_t words);
int32_t ls_mana_label(mana_program *program);
void ls_mana_place_label(mana_program *program, int32_t label);

/* ---- operands.c ---- */
/* A register that holds a plain value: its own if it has one. */
int32_t ls_mana_load(mana_program *program, mana_operand operand);
/* The same value, in temporaries unless it is a constant. */
mana_operand ls_mana_detach(mana_program *program, mana_operand operand);
/* A new temporary that holds a reference to it. */
int32_t ls_mana_refer(mana_program *program, mana_operand operand);
/* `from` has been converted to the type of `to`. */
void ls_mana_store(mana_program *program, mana_operand to, mana_operand from);
/* As an assignment does; a mismatch is reported at `node`. */
mana_operand ls_mana_convert(mana_program *program, mana_operand operand, uint32_t type,
                             const mana_node *node);

/* ---- operators.c ---- */
mana_operand ls_mana_unary(mana_program *program, const mana_node *node);
/* For a NODE_BINARY or a compound assignment. */
mana_operand ls_mana_binary(mana_program *program, const mana_node *node);
/* Goes to `label` if the condition's truth is `sense`. */
void ls_mana_branch(mana_program *program, const mana_node *condition, bool sense, int32_t label);
void ls_mana_branch_if_equal(mana_program *program, mana_operand left, mana_operand right,
                             const mana_node *node, int32_t label);

/* ---- expressions.c ---- */
mana_operand ls_mana_expression(mana_program *program, const mana_node *node);
mana_operand ls_mana_constant_expression(mana_program *program, const mana_node *node);
mana_operand ls_mana_variable(const mana_symbol *variable);
/* Evaluates `node` into `to`, converting it, and frees the temporaries that it took. */
void ls_mana_evaluate_into(mana_program *program, mana_operand to, const mana_node *node);
/* An expression used as a statement. */
void ls_mana_effect(mana_program *program, const mana_node *node);

/* ---- calls.c ---- */
mana_operand ls_mana_call(mana_program *program, const mana_node *node, bool needs_value);
mana_operand ls_mana_request_action(mana_program *program, const mana_node *node);
void ls_mana_generate_print(mana_program *program, const mana_node *node);

#endif
