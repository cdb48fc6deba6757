/* Unary and binary operators, and conditions. */
#include "script/compiler/operands.h"

#include "script/image/arithmetic.h"

/* OP_COUNT where floats are not allowed. A remainder is the same on raw values. */
static const struct {
    mana_opcode whole, fixed;
} OPERATORS[TOKEN_COUNT] = {
    [TOKEN_PLUS] = {OP_ADD, OP_FIX_ADD},      [TOKEN_MINUS] = {OP_SUB, OP_FIX_SUB},
    [TOKEN_STAR] = {OP_MUL, OP_FIX_MUL},      [TOKEN_SLASH] = {OP_DIV, OP_FIX_DIV},
    [TOKEN_PERCENT] = {OP_MOD, OP_MOD},       [TOKEN_POWER] = {OP_POW, OP_FIX_POW},
    [TOKEN_AMPERSAND] = {OP_AND, OP_COUNT},   [TOKEN_BAR] = {OP_OR, OP_COUNT},
    [TOKEN_CARET] = {OP_XOR, OP_COUNT},       [TOKEN_LEFT_SHIFT] = {OP_SHL, OP_COUNT},
    [TOKEN_RIGHT_SHIFT] = {OP_SHR, OP_COUNT}, [TOKEN_BOTH] = {OP_BOTH, OP_COUNT},
    [TOKEN_EITHER] = {OP_EITHER, OP_COUNT},   [TOKEN_EQUAL] = {OP_EQ, OP_EQ},
    [TOKEN_UNEQUAL] = {OP_NE, OP_NE},         [TOKEN_LESS] = {OP_LT, OP_LT},
    [TOKEN_AT_LEAST] = {OP_GE, OP_GE},        [TOKEN_GREATER] = {OP_GT, OP_GT},
    [TOKEN_AT_MOST] = {OP_LE, OP_LE},
};

/* A checked operation that has not been emitted yet. Its `type` is void after an error. */
typedef struct operation {
    mana_opcode op;
    uint32_t type;
    mana_operand left, right;
} operation;

static bool is_comparison(mana_opcode op) {
    return op >= OP_EQ && op <= OP_LE;
}

static bool are_references(uint32_t a, uint32_t b) {
    uint32_t type = a == TYPE_NIL ? b : a;
    return (type == TYPE_ACTOR || type == TYPE_POINTER || type == TYPE_NIL) &&
           (b == type || b == TYPE_NIL);
}

static operation check(mana_program *program, mana_token_kind token, mana_operand left,
                       mana_operand right, const mana_node *node) {
    mana_opcode op = OPERATORS[token].whole;
    bool truth = is_comparison(op) || op == OP_BOTH || op == OP_EITHER;
    if (left.type == TYPE_VOID || right.type == TYPE_VOID) {
        return (operation){0};
    }
    if ((mana_is_integer(left.type) && mana_is_integer(right.type)) ||
        ((op == OP_EQ || op == OP_NE) && are_references(left.type, right.type))) {
        return (operation){op, truth ? TYPE_BOOL : TYPE_INT, left, right};
    }
    if (!mana_is_number(left.type) || !mana_is_number(right.type) ||
        OPERATORS[token].fixed == OP_COUNT) {
        MANA_ERROR(program, node, "type mismatch: '%s' does not apply to %s and %s",
                   ls_mana_spellings[token], ls_mana_type_name(program, left.type).text,
                   ls_mana_type_name(program, right.type).text);
        return (operation){0};
    }
    if (program->in_constant && left.type != right.type) {
        MANA_ERROR(program, node, "a constant cannot mix int with float");
        return (operation){0};
    }
    left = ls_mana_convert(program, left, TYPE_FLOAT, node);
    right = ls_mana_convert(program, right, TYPE_FLOAT, node);
    return (operation){OPERATORS[token].fixed, truth ? TYPE_BOOL : TYPE_FLOAT, left, right};
}

static operation evaluate_operands(mana_program *program, const mana_node *node) {
    mana_operand left = ls_mana_expression(program, node->a);
    if (mana_is_plain(left.type) && left.place != IN_CONSTANT) {
        /* A method called on the right could change a local on the left. */
        left = node->b->has_call ? ls_mana_detach(program, left)
                                 : mana_register(left.type, ls_mana_load(program, left));
    }
    mana_operand right = ls_mana_expression(program, node->b);
    program->context->at = node->at;
    return check(program, node->token, left, right, node);
}

/* Only the right operand can be part of the instruction. */
static void put_constant_last(operation *work) {
    static const mana_opcode MIRRORS[][2] = {
        {OP_ADD, OP_ADD}, {OP_MUL, OP_MUL}, {OP_AND, OP_AND},         {OP_OR, OP_OR},
        {OP_XOR, OP_XOR}, {OP_EQ, OP_EQ},   {OP_FIX_ADD, OP_FIX_ADD}, {OP_FIX_MUL, OP_FIX_MUL},
        {OP_NE, OP_NE},   {OP_LT, OP_GT},   {OP_GT, OP_LT},           {OP_LE, OP_GE},
        {OP_GE, OP_LE}};
    for (size_t i = 0; i < sizeof MIRRORS / sizeof MIRRORS[0]; i++) {
        if (work->left.place == IN_CONSTANT && work->op == MIRRORS[i][0]) {
            *work = (operation){MIRRORS[i][1], work->type, work->right, work->left};
            return;
        }
    }
}

static int32_t right_operand(mana_program *program, const operation *work, mana_opcode *op) {
    bool constant = work->right.place == IN_CONSTANT;
    *op += constant; /* the _K form */
    return constant ? work->right.value : ls_mana_load(program, work->right);
}

static mana_operand compute(mana_program *program, operation work, const mana_node *node,
                            uint32_t mark) {
    if (work.type == TYPE_VOID) {
        return MANA_NO_OPERAND;
    }
    if (work.left.place == IN_CONSTANT && work.right.place == IN_CONSTANT) {
        int32_t value = 0;
        const char *failure = mana_binary(work.op, work.left.value, work.right.value, &value);
        if (failure == NULL) {
            return mana_constant(work.type, value);
        }
        if (program->in_constant) {
            MANA_ERROR(program, node, "%s", failure);
            return MANA_NO_OPERAND;
        }
        ls_mana_warn(program->context, node->at, "%s: this will stop the actor", failure);
    }
    put_constant_last(&work);
    int32_t left = ls_mana_load(program, work.left);
    int32_t right = right_operand(program, &work, &work.op);
    program->body.temporaries = mark;
    int32_t result = ls_mana_temporary(program, 1);
    ls_mana_emit(program, work.op, result, left, right);
    return mana_register(work.type, result);
}

mana_operand ls_mana_binary(mana_program *program, const mana_node *node) {
    uint32_t mark = program->body.temporaries;
    return compute(program, evaluate_operands(program, node), node, mark);
}

static mana_operand unary_operand(mana_program *program, const mana_node *node) {
    mana_operand operand = ls_mana_expression(program, node->a);
    bool is_sign = node->token == TOKEN_PLUS || node->token == TOKEN_MINUS;
    if (operand.type == TYPE_VOID ||
        (is_sign ? mana_is_number(operand.type) : mana_is_integer(operand.type))) {
        return operand;
    }
    MANA_ERROR(program, node, "type mismatch: '%s' does not apply to %s",
               ls_mana_spellings[node->token], ls_mana_type_name(program, operand.type).text);
    return MANA_NO_OPERAND;
}

/* Each is a binary operation with a constant. */
mana_operand ls_mana_unary(mana_program *program, const mana_node *node) {
    uint32_t mark = program->body.temporaries;
    mana_operand operand = unary_operand(program, node);
    mana_token_kind token = node->token == TOKEN_NOT     ? TOKEN_EQUAL
                            : node->token == TOKEN_TILDE ? TOKEN_CARET
                                                         : TOKEN_STAR;
    int32_t other = node->token == TOKEN_NOT ? 0 : node->token == TOKEN_PLUS ? 1 : -1;
    mana_operand right = operand.type == TYPE_FLOAT ? mana_constant(TYPE_FLOAT, other * LS_FIX_ONE)
                                                    : mana_constant(TYPE_INT, other);
    return compute(program, check(program, token, operand, right, node), node, mark);
}

static void jump_if(mana_program *program, operation work, bool sense, int32_t label) {
    if (work.type == TYPE_VOID) {
        return;
    }
    if (work.left.place == IN_CONSTANT && work.right.place == IN_CONSTANT) {
        if ((mana_total_binary(work.op, work.left.value, work.right.value) != 0) == sense) {
            ls_mana_emit(program, OP_JUMP, 0, 0, label);
        }
        return;
    }
    put_constant_last(&work);
    /* Comparisons come in pairs of opposites, and each has two forms. */
    mana_opcode op = OP_IF_EQ + ((work.op - OP_EQ) ^ (sense ? 0U : 2U));
    int32_t left = ls_mana_load(program, work.left);
    int32_t right = right_operand(program, &work, &op);
    ls_mana_emit(program, op, left, right, label);
}

void ls_mana_branch(mana_program *program, const mana_node *condition, bool sense, int32_t label) {
    uint32_t mark = program->body.temporaries;
    mana_operand zero = mana_constant(TYPE_INT, 0);
    if (condition->kind == NODE_BINARY && is_comparison(OPERATORS[condition->token].whole)) {
        jump_if(program, evaluate_operands(program, condition), sense, label);
    } else if (condition->kind == NODE_UNARY && condition->token == TOKEN_NOT) {
        mana_operand value = unary_operand(program, condition);
        jump_if(program, (operation){OP_EQ, value.type, value, zero}, sense, label);
    } else {
        mana_operand value = ls_mana_expression(program, condition);
        if (value.type != TYPE_VOID && !mana_is_number(value.type)) {
            MANA_ERROR(program, condition, "type mismatch: a condition must be a number, not %s",
                       ls_mana_type_name(program, value.type).text);
        }
        jump_if(program, (operation){OP_NE, value.type, value, zero}, sense, label);
    }
    program->body.temporaries = mark;
}

void ls_mana_branch_if_equal(mana_program *program, mana_operand left, mana_operand right,
                             const mana_node *node, int32_t label) {
    jump_if(program, check(program, TOKEN_EQUAL, left, right, node), true, label);
}
