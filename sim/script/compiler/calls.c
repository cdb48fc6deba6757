/* Calls, requests and print. Each fills a run of temporaries, from right to left. */
#include "script/compiler/operands.h"

typedef struct argument_list {
    const mana_node **nodes;
    uint32_t count;
} argument_list;

static argument_list list_arguments(mana_program *program, const mana_node *node) {
    argument_list list = {0};
    for (const mana_node *item = node->list; item != NULL; item = item->next) {
        list.count++;
    }
    list.nodes = ls_mana_allocate(program->context, &program->context->arena,
                                  list.count * sizeof(const mana_node *));
    uint32_t index = 0;
    for (const mana_node *item = node->list; item != NULL; item = item->next) {
        list.nodes[index++] = item;
    }
    return list;
}

/* `frame` is where the callee's register 0 would be. */
static void pass_arguments(mana_program *program, const mana_node *node, mana_symbols parameters,
                           int32_t frame) {
    argument_list arguments = list_arguments(program, node);
    if (arguments.count != parameters.count) {
        MANA_ERROR(program, node, "'%s' takes %lu argument%s, not %lu", node->name->text,
                   (unsigned long)parameters.count, parameters.count == 1 ? "" : "s",
                   (unsigned long)arguments.count);
        return;
    }
    for (uint32_t i = arguments.count; i-- > 0;) {
        const mana_symbol *parameter = parameters.items[i];
        ls_mana_evaluate_into(program, mana_register(parameter->type, frame + parameter->value),
                              arguments.nodes[i]);
    }
}

static const mana_symbol *find_callee(mana_program *program, const mana_node *node,
                                      mana_operand receiver) {
    const mana_symbol *callee = NULL;
    if (node->a == NULL) {
        callee = ls_mana_resolve(program, node);
    } else if (receiver.type != TYPE_VOID) {
        const mana_symbol *type = program->facts[receiver.type].symbol;
        callee = type == NULL ? NULL : ls_mana_member(program, type, node->name);
        if (callee == NULL) {
            MANA_ERROR(program, node, "%s has no method '%s'",
                       ls_mana_type_name(program, receiver.type).text, node->name->text);
        }
    }
    if (callee != NULL && callee->kind != SYMBOL_FUNCTION && callee->kind != SYMBOL_NATIVE) {
        MANA_ERROR(program, node, "'%s' is %s, not a function", node->name->text,
                   ls_mana_describe(callee));
        return NULL;
    }
    return callee;
}

mana_operand ls_mana_call(mana_program *program, const mana_node *node, bool needs_value) {
    mana_operand receiver =
        node->a == NULL ? MANA_NO_OPERAND : ls_mana_expression(program, node->a);
    const mana_symbol *callee = find_callee(program, node, receiver);
    if (callee == NULL) {
        return MANA_NO_OPERAND;
    }
    uint32_t result_words = mana_words(program, callee->type);
    int32_t frame =
        ls_mana_temporary(program, callee->words > result_words ? callee->words : result_words);
    pass_arguments(program, node, callee->members, frame);
    if (node->a != NULL) {
        ls_mana_store(program, mana_register(TYPE_INT, frame + 1),
                      mana_register(TYPE_INT, ls_mana_refer(program, receiver)));
    }
    bool is_native = callee->kind == SYMBOL_NATIVE;
    program->context->at = node->at;
    ls_mana_emit(program, is_native ? OP_NATIVE : OP_CALL, frame, callee->value, 0);
    ls_mana_keep(program, frame, result_words);
    if (callee->type == TYPE_VOID) {
        if (needs_value && !callee->broken) {
            MANA_ERROR(program, node, "'%s' is void, and has no value", node->name->text);
        }
        return MANA_NO_OPERAND;
    }
    /* The host returns a whole word, whatever was declared. */
    uint32_t type = is_native && mana_is_integer(callee->type) ? TYPE_INT : callee->type;
    return ls_mana_convert(program, mana_register(type, frame), callee->type, node);
}

/* What can be known of a target that is given by name. */
static void check_named_target(mana_program *program, const mana_node *node,
                               const mana_symbol *target) {
    const mana_symbol *caller = program->body.symbol;
    if (ls_mana_action(program, target, node->name) == NULL) {
        MANA_ERROR(program, node, "actor '%s' has no action '%s'", target->name->text,
                   node->name->text);
    } else if (node->token != TOKEN_REQUEST && caller != NULL && caller->owner == target) {
        MANA_ERROR(program, node->b, "an actor cannot await itself");
    }
}

mana_operand ls_mana_request_action(mana_program *program, const mana_node *node) {
    const mana_symbol *action = node->name->first_action;
    int32_t area = ls_mana_temporary(program, action == NULL ? 2 : 1 + action->words);
    ls_mana_evaluate_into(program, mana_register(TYPE_INT, area), node->a);
    ls_mana_evaluate_into(program, mana_register(TYPE_ACTOR, area + 1), node->b);
    const mana_symbol *target =
        node->b->kind == NODE_NAME ? ls_mana_resolve(program, node->b) : NULL;
    if (target != NULL && target->kind == SYMBOL_ACTOR) {
        check_named_target(program, node, target);
    } else if (action == NULL && node->list != NULL) {
        MANA_ERROR(program, node, "no actor has an action '%s'", node->name->text);
    } else if (action == NULL) {
        ls_mana_warn(program->context, node->at,
                     "no actor has an action '%s', so this request is always dropped",
                     node->name->text);
    }
    if (action != NULL) {
        pass_arguments(program, node, action->members, area + 1);
    }
    mana_opcode op = node->token == TOKEN_REQUEST       ? OP_REQUEST
                     : node->token == TOKEN_AWAIT_START ? OP_AWAIT_START
                                                        : OP_AWAIT_COMPLETION;
    program->context->at = node->at;
    ls_mana_emit(program, op, area, (int32_t)ls_mana_selector(program, node->name), 0);
    ls_mana_keep(program, area, 1);
    return mana_register(TYPE_BOOL, area);
}

static void check_format(mana_program *program, argument_list arguments, const uint32_t *types) {
    const mana_node *format = arguments.nodes[0];
    uint32_t next = 1;
    for (const char *at = strchr(format->name->text, '%'); at != NULL && at[1] != '\0';
         at = strchr(at + 2, '%')) {
        if (!ls_mana_is_conversion(at[1])) {
            continue;
        }
        if (next == arguments.count) {
            MANA_ERROR(program, format, "the format has no argument for its %%%c", at[1]);
            return;
        }
        if (types[next] != TYPE_VOID &&
            !ls_mana_conversion_takes(at[1], ls_mana_print_letter(types[next]))) {
            MANA_ERROR(program, arguments.nodes[next],
                       "type mismatch: the format's %%%c cannot print %s", at[1],
                       ls_mana_type_name(program, types[next]).text);
        }
        next++;
    }
    if (next < arguments.count) {
        ls_mana_warn(program->context, arguments.nodes[next]->at,
                     "the format does not use this argument");
    }
}

static uint32_t pass_printed(mana_program *program, const mana_node *node, int32_t to) {
    uint32_t mark = program->body.temporaries;
    mana_operand value = ls_mana_expression(program, node);
    if (!mana_is_plain(value.type)) {
        MANA_ERROR(program, node, "cannot print a whole %s",
                   ls_mana_type_name(program, value.type).text);
        value = MANA_NO_OPERAND;
    }
    ls_mana_store(program, mana_register(value.type, to), value);
    program->body.temporaries = mark;
    return value.type;
}

void ls_mana_generate_print(mana_program *program, const mana_node *node) {
    argument_list arguments = list_arguments(program, node);
    if (arguments.count > 1 + MANA_MAX_PRINT_ARGUMENTS) {
        MANA_ERROR(program, node, "print takes at most %d values", MANA_MAX_PRINT_ARGUMENTS);
        return;
    }
    if (arguments.count == 0) {
        return;
    }
    uint32_t types[1 + MANA_MAX_PRINT_ARGUMENTS] = {0};
    char letters[MANA_MAX_PRINT_ARGUMENTS] = "";
    int32_t area = ls_mana_temporary(program, arguments.count);
    for (uint32_t i = arguments.count - 1; i > 0; i--) {
        types[i] = pass_printed(program, arguments.nodes[i], area + (int32_t)i);
        letters[i - 1] = ls_mana_print_letter(types[i]);
    }
    const mana_node *format = arguments.nodes[0];
    ls_mana_evaluate_into(program, mana_register(TYPE_STRING, area), format);
    if (format->kind == NODE_LITERAL && format->type == TYPE_STRING) {
        check_format(program, arguments, types);
    }
    mana_name *list = ls_mana_intern(program->context, letters, arguments.count - 1);
    program->context->at = node->at;
    ls_mana_emit(program, OP_PRINT, area, (int32_t)ls_mana_string(program->context, list), 0);
}
