#include "script/compiler/operands.h"

mana_operand ls_mana_variable(const mana_symbol *variable) {
    if (variable->type == TYPE_VOID) {
        return MANA_NO_OPERAND;
    }
    mana_place place = variable->kind == SYMBOL_GLOBAL   ? IN_GLOBALS
                       : variable->kind == SYMBOL_MEMBER ? IN_MEMBERS
                                                         : IN_REGISTER;
    return (mana_operand){
        .type = variable->type, .place = place, .value = variable->value, .assignable = true};
}

static mana_operand name(mana_program *program, const mana_node *node) {
    const mana_symbol *symbol = ls_mana_resolve(program, node);
    const char *text = node->name->text;
    if (symbol == NULL) {
        return MANA_NO_OPERAND;
    }
    if (symbol->kind == SYMBOL_CONSTANT && !symbol->ready) {
        MANA_ERROR(program, node, "the constant '%s' must be defined above this use", text);
    } else if (symbol->kind != SYMBOL_CONSTANT && program->in_constant) {
        MANA_ERROR(program, node, "'%s' is %s, not a constant", text, ls_mana_describe(symbol));
    } else if (symbol->kind == SYMBOL_CONSTANT) {
        return mana_constant(symbol->type, symbol->value);
    } else if (symbol->kind == SYMBOL_ACTOR) {
        return mana_constant(TYPE_ACTOR, symbol->value);
    } else if (symbol->kind >= SYMBOL_GLOBAL && symbol->kind <= SYMBOL_LOCAL) {
        return ls_mana_variable(symbol);
    } else {
        MANA_ERROR(program, node, "'%s' is %s, not a value", text, ls_mana_describe(symbol));
    }
    return MANA_NO_OPERAND;
}

static mana_operand word(mana_program *program, const mana_node *node) {
    const mana_symbol *function = program->body.symbol;
    if (node->token != TOKEN_THIS) {
        mana_opcode op = node->token == TOKEN_SELF     ? OP_SELF
                         : node->token == TOKEN_SENDER ? OP_SENDER
                                                       : OP_PRIORITY;
        int32_t result = ls_mana_temporary(program, 1);
        ls_mana_emit(program, op, result, 0, 0);
        return mana_register(op == OP_PRIORITY ? TYPE_INT : TYPE_ACTOR, result);
    }
    if (function == NULL || function->owner->kind != SYMBOL_STRUCT) {
        MANA_ERROR(program, node, "'this' exists only in a struct's method");
        return MANA_NO_OPERAND;
    }
    return (mana_operand){
        .type = function->owner->type, .place = BY_REFERENCE, .base = 1, .assignable = true};
}

static mana_operand field(mana_program *program, const mana_node *node) {
    mana_operand owner = ls_mana_expression(program, node->a);
    const mana_symbol *type = program->facts[owner.type].symbol;
    const mana_symbol *member = type == NULL ? NULL : ls_mana_member(program, type, node->name);
    if (member != NULL && member->kind == SYMBOL_FIELD) {
        owner.type = member->type;
        owner.value += member->value;
        return member->type == TYPE_VOID ? MANA_NO_OPERAND : owner;
    }
    if (owner.type != TYPE_VOID) {
        MANA_ERROR(program, node, "%s has no field '%s'",
                   ls_mana_type_name(program, owner.type).text, node->name->text);
    }
    return MANA_NO_OPERAND;
}

static mana_operand item(mana_program *program, const mana_node *node) {
    mana_operand array = ls_mana_expression(program, node->a);
    mana_operand index = ls_mana_expression(program, node->b);
    mana_type type = program->image->types[array.type];
    program->context->at = node->at;
    if (array.type == TYPE_VOID || index.type == TYPE_VOID) {
        return MANA_NO_OPERAND;
    }
    if (type.kind != KIND_ARRAY) {
        MANA_ERROR(program, node, "%s is not an array",
                   ls_mana_type_name(program, array.type).text);
        return MANA_NO_OPERAND;
    }
    if (!mana_is_integer(index.type)) {
        MANA_ERROR(program, node->b, "type mismatch: an index must be a whole number, not %s",
                   ls_mana_type_name(program, index.type).text);
        return MANA_NO_OPERAND;
    }
    int32_t stride = (int32_t)mana_words(program, type.first);
    array.type = type.first;
    if (index.place == IN_CONSTANT) {
        if ((uint32_t)index.value >= type.count) {
            MANA_ERROR(program, node->b, "index %ld is out of range for an array of %lu",
                       (long)index.value, (unsigned long)type.count);
            return MANA_NO_OPERAND;
        }
        array.value += index.value * stride;
        return array;
    }
    int32_t number = ls_mana_load(program, index);
    if (mana_is_plain(array.type) && array.place != BY_REFERENCE) {
        array.base = number;
        array.items = (int32_t)type.count;
        return array;
    }
    array.base = ls_mana_refer(program, array);
    array.place = BY_REFERENCE;
    array.value = 0;
    ls_mana_emit_indexed(program, OP_INDEX, array.base, stride, number, (int32_t)type.count);
    return array;
}

static uint32_t common_type(uint32_t first, uint32_t second) {
    if (mana_is_number(first) && mana_is_number(second)) {
        return first > second ? first : second;
    }
    return first == TYPE_NIL ? second : first;
}

static mana_operand conditional(mana_program *program, const mana_node *node) {
    int32_t otherwise = ls_mana_label(program);
    int32_t after_first = ls_mana_label(program);
    ls_mana_branch(program, node->a, false, otherwise);
    mana_operand first = ls_mana_expression(program, node->b);
    uint32_t words = mana_words(program, first.type);
    mana_operand result = mana_register(first.type, ls_mana_temporary(program, words));
    ls_mana_store(program, result, first);
    ls_mana_emit(program, OP_JUMP, 0, 0, after_first);

    ls_mana_place_label(program, otherwise);
    mana_operand second = ls_mana_expression(program, node->c);
    result.type = common_type(first.type, second.type);
    if (first.type == TYPE_NIL) {
        result.type = ls_mana_convert(program, first, result.type, node->b).type;
    }
    ls_mana_store(program, result, ls_mana_convert(program, second, result.type, node->c));
    /* Only now is it known that the first value has to be converted too. */
    int32_t end = after_first;
    if (result.type == TYPE_FLOAT && first.type != TYPE_FLOAT) {
        end = ls_mana_label(program);
        ls_mana_emit(program, OP_JUMP, 0, 0, end);
        ls_mana_place_label(program, after_first);
        first = first.place == IN_CONSTANT ? first : mana_register(first.type, result.value);
        ls_mana_store(program, result, ls_mana_convert(program, first, TYPE_FLOAT, node->b));
    }
    ls_mana_place_label(program, end);
    ls_mana_keep(program, result.value, words);
    return result.type == TYPE_VOID || second.type == TYPE_VOID ? MANA_NO_OPERAND : result;
}

static mana_operand size_of(mana_program *program, const mana_node *node) {
    uint32_t type = TYPE_VOID;
    return ls_mana_resolve_type(program, node->a, &type)
               ? mana_constant(TYPE_INT, (int32_t)program->facts[type].bytes)
               : MANA_NO_OPERAND;
}

static bool suits_a_constant(const mana_node *node) {
    if (node->kind == NODE_UNARY || node->kind == NODE_BINARY) {
        return node->token >= TOKEN_PLUS && node->token <= TOKEN_PERCENT;
    }
    return node->kind == NODE_LITERAL || node->kind == NODE_NAME || node->kind == NODE_SIZEOF;
}

mana_operand ls_mana_expression(mana_program *program, const mana_node *node) {
    program->context->at = node->at;
    if (program->in_constant && !suits_a_constant(node)) {
        MANA_ERROR(program, node, "a constant can use only literals, constants and + - * / %%");
        return MANA_NO_OPERAND;
    }
    switch (node->kind) {
    case NODE_LITERAL:
        return mana_constant(node->type, node->type == TYPE_STRING
                                             ? (int32_t)ls_mana_string(program->context, node->name)
                                             : node->value);
    case NODE_NAME:
        return name(program, node);
    case NODE_WORD:
        return word(program, node);
    case NODE_SIZEOF:
        return size_of(program, node);
    case NODE_UNARY:
        return ls_mana_unary(program, node);
    case NODE_BINARY:
        return ls_mana_binary(program, node);
    case NODE_CONDITIONAL:
        return conditional(program, node);
    case NODE_INDEX:
        return item(program, node);
    case NODE_FIELD:
        return field(program, node);
    case NODE_CALL:
        return ls_mana_call(program, node, true);
    case NODE_REQUEST:
        return ls_mana_request_action(program, node);
    default:
        MANA_ERROR(program, node, "an assignment, '++' or '--' is a statement, and has no value");
        return MANA_NO_OPERAND;
    }
}

mana_operand ls_mana_constant_expression(mana_program *program, const mana_node *node) {
    program->in_constant = true;
    mana_operand value = ls_mana_expression(program, node);
    program->in_constant = false;
    return value;
}

void ls_mana_evaluate_into(mana_program *program, mana_operand to, const mana_node *node) {
    uint32_t mark = program->body.temporaries;
    mana_operand value = ls_mana_expression(program, node);
    ls_mana_store(program, to, ls_mana_convert(program, value, to.type, node));
    program->body.temporaries = mark;
}

static void assign(mana_program *program, const mana_node *node) {
    mana_operand value = node->token == TOKEN_ASSIGN ? ls_mana_expression(program, node->b)
                                                     : ls_mana_binary(program, node);
    if (node->a->has_call) {
        value = ls_mana_detach(program, value);
    }
    mana_operand place = ls_mana_expression(program, node->a);
    if (place.type != TYPE_VOID && !place.assignable) {
        MANA_ERROR(program, node, "cannot assign to %s",
                   place.place == IN_CONSTANT ? "a constant" : "this: it is not a variable");
        return;
    }
    program->context->at = node->at;
    ls_mana_store(program, place, ls_mana_convert(program, value, place.type, node->b));
}

void ls_mana_effect(mana_program *program, const mana_node *node) {
    uint32_t mark = program->body.temporaries;
    if (node->kind == NODE_ASSIGN) {
        assign(program, node);
    } else if (node->kind == NODE_CALL) {
        ls_mana_call(program, node, false);
    } else {
        mana_operand value = ls_mana_expression(program, node);
        if (value.items != 0) {
            ls_mana_load(program, value); /* for the check of its index */
        }
    }
    program->body.temporaries = mark;
}
