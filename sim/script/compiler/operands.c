/* Moving and converting values. */
#include "script/compiler/operands.h"

#include "script/image/arithmetic.h"

/* Up to this size, a struct is moved word by word rather than through references. */
#define SMALL_STRUCT_WORDS 4

static const struct {
    mana_opcode get, set, get_item, set_item;
} ACCESS[] = {
    [IN_REGISTER] = {OP_MOVE, OP_MOVE, OP_GET_LOCAL_AT, OP_SET_LOCAL_AT},
    [IN_GLOBALS] = {OP_GET_GLOBAL, OP_SET_GLOBAL, OP_GET_GLOBAL_AT, OP_SET_GLOBAL_AT},
    [IN_MEMBERS] = {OP_GET_MEMBER, OP_SET_MEMBER, OP_GET_MEMBER_AT, OP_SET_MEMBER_AT},
};

static bool is_register(mana_operand operand) {
    return operand.place == IN_REGISTER && operand.items == 0;
}

static void fetch(mana_program *program, int32_t to, mana_operand from) {
    if (from.place == IN_CONSTANT) {
        ls_mana_emit(program, OP_CONSTANT, to, from.value, 0);
    } else if (from.place == BY_REFERENCE) {
        ls_mana_emit(program, OP_LOAD, to, from.base, from.value);
    } else if (from.items != 0) {
        ls_mana_emit_indexed(program, ACCESS[from.place].get_item, to, from.value, from.base,
                             from.items);
    } else {
        ls_mana_emit(program, ACCESS[from.place].get, to, from.value, 0);
    }
}

int32_t ls_mana_load(mana_program *program, mana_operand operand) {
    if (is_register(operand)) {
        return operand.value;
    }
    int32_t temporary = ls_mana_temporary(program, 1);
    fetch(program, temporary, operand);
    return temporary;
}

int32_t ls_mana_refer(mana_program *program, mana_operand operand) {
    int32_t reference = ls_mana_temporary(program, 1);
    if (operand.place == IN_REGISTER) {
        ls_mana_emit(program, OP_REFER, reference, operand.value, 0);
    } else if (operand.place == BY_REFERENCE) {
        ls_mana_emit(program, OP_ADD_K, reference, operand.base, operand.value);
    } else {
        int32_t area = operand.place == IN_MEMBERS ? MANA_ACTOR_REFERENCE : 0;
        ls_mana_emit(program, OP_CONSTANT, reference, area + operand.value, 0);
    }
    return reference;
}

static void store_word(mana_program *program, mana_operand to, mana_operand from) {
    if (is_register(to)) {
        fetch(program, to.value, from);
        return;
    }
    int32_t source = ls_mana_load(program, from);
    if (to.place == BY_REFERENCE) {
        ls_mana_emit(program, OP_STORE, source, to.base, to.value);
    } else if (to.items != 0) {
        ls_mana_emit_indexed(program, ACCESS[to.place].set_item, source, to.value, to.base,
                             to.items);
    } else {
        ls_mana_emit(program, ACCESS[to.place].set, source, to.value, 0);
    }
}

void ls_mana_store(mana_program *program, mana_operand to, mana_operand from) {
    if (to.type == TYPE_VOID || from.type == TYPE_VOID) {
        return;
    }
    if (mana_is_plain(to.type) && is_register(to) && is_register(from) &&
        ls_mana_redirect(program, from.value, to.value)) {
        return;
    }
    uint32_t words = mana_words(program, to.type);
    uint32_t mark = program->body.temporaries;
    if (words <= SMALL_STRUCT_WORDS) {
        for (uint32_t i = 0; i < words; i++) {
            to.value += i > 0;
            from.value += i > 0;
            store_word(program, to, from);
            program->body.temporaries = mark;
        }
        return;
    }
    int32_t source = ls_mana_refer(program, from);
    ls_mana_emit(program, OP_COPY, ls_mana_refer(program, to), source, (int32_t)words);
    program->body.temporaries = mark;
}

mana_operand ls_mana_detach(mana_program *program, mana_operand operand) {
    if (operand.place == IN_CONSTANT ||
        (is_register(operand) && operand.value >= MANA_FIRST_TEMPORARY)) {
        return operand;
    }
    mana_operand copy =
        mana_register(operand.type, ls_mana_temporary(program, mana_words(program, operand.type)));
    ls_mana_store(program, copy, operand);
    return copy;
}

static mana_operand apply(mana_program *program, mana_opcode op, mana_operand operand) {
    if (operand.place == IN_CONSTANT) {
        return mana_constant(operand.type, mana_convert(op, operand.value));
    }
    uint32_t mark = program->body.temporaries;
    int32_t source = ls_mana_load(program, operand);
    program->body.temporaries = mark;
    int32_t result = ls_mana_temporary(program, 1);
    ls_mana_emit(program, op, result, source, 0);
    return mana_register(operand.type, result);
}

static mana_operand convert_number(mana_program *program, mana_operand operand, uint32_t type,
                                   const mana_node *node) {
    uint32_t from = operand.type;
    if (type == TYPE_FLOAT) {
        if (operand.place == IN_CONSTANT &&
            (operand.value < INT16_MIN || operand.value > INT16_MAX)) {
            MANA_ERROR(program, node,
                       "%ld is out of range for a float, which is fixed point, from -32768 to "
                       "32767.99998",
                       (long)operand.value);
        }
        return apply(program, OP_TO_FIX, operand);
    }
    if (from == TYPE_FLOAT) {
        operand = apply(program, OP_TO_INT, operand);
    }
    if (type <= TYPE_CHAR && from > TYPE_CHAR) {
        return apply(program, OP_TO_CHAR, operand);
    }
    return type == TYPE_SHORT && from == TYPE_INT ? apply(program, OP_TO_SHORT, operand) : operand;
}

mana_operand ls_mana_convert(mana_program *program, mana_operand operand, uint32_t type,
                             const mana_node *node) {
    if (operand.type == TYPE_VOID || type == TYPE_VOID) {
        return MANA_NO_OPERAND;
    }
    if (operand.type == type) {
        return operand;
    }
    if (mana_is_number(operand.type) && mana_is_number(type)) {
        operand = convert_number(program, operand, type, node);
    } else if (operand.type != TYPE_NIL || (type != TYPE_ACTOR && type != TYPE_POINTER)) {
        MANA_ERROR(program, node, "type mismatch: expected %s, found %s",
                   ls_mana_type_name(program, type).text,
                   ls_mana_type_name(program, operand.type).text);
        return MANA_NO_OPERAND;
    }
    operand.type = type;
    return operand;
}
