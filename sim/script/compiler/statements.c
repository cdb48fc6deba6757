/* Generating code for statements and whole functions. */
#include "script/compiler/operands.h"

static void statement(mana_program *program, const mana_node *node);

static void jump(mana_program *program, int32_t label) {
    ls_mana_emit(program, OP_JUMP, 0, 0, label);
}

/* ---- Locals ---- */

static void show(mana_program *program, mana_symbol *local) {
    const mana_symbol *other = local->name->local;
    if (other != NULL) {
        MANA_ERROR(program, local->node,
                   "'%s' is already declared, at line %lu: a local cannot hide another",
                   local->name->text, (unsigned long)other->node->at.line);
        return;
    }
    local->name->local = local;
    ls_mana_push(program, &program->body.visible, local);
}

static void hide_from(mana_program *program, uint32_t count) {
    mana_symbols *visible = &program->body.visible;
    while (visible->count > count) {
        visible->items[--visible->count]->name->local = NULL;
    }
}

static void declare_local(mana_program *program, const mana_node *node) {
    bool is_constant = node->kind == NODE_CONSTANT;
    mana_symbol *local =
        ls_mana_symbol(program, is_constant ? SYMBOL_CONSTANT : SYMBOL_LOCAL, node, NULL);
    if (is_constant) {
        ls_mana_define_constant(program, local);
    } else {
        ls_mana_place_variable(program, local, &program->body.local_words);
        ls_mana_push(program, &program->body.locals, local);
        if (node->b != NULL) {
            ls_mana_evaluate_into(program, ls_mana_variable(local), node->b);
        }
        program->body.must_clear |= node->b == NULL;
    }
    show(program, local);
}

/* Statements with a scope of their own. */
static void block(mana_program *program, const mana_node *first) {
    uint32_t visible = program->body.visible.count;
    for (; first != NULL; first = first->next) {
        statement(program, first);
    }
    hide_from(program, visible);
}

/* ---- Control ---- */

static void if_chain(mana_program *program, const mana_node *node) {
    int32_t end = ls_mana_label(program);
    for (; node != NULL && node->kind == NODE_IF; node = node->c) {
        int32_t otherwise = ls_mana_label(program);
        ls_mana_branch(program, node->a, false, otherwise);
        block(program, node->b);
        if (node->c != NULL) {
            jump(program, end);
        }
        ls_mana_place_label(program, otherwise);
    }
    block(program, node);
    ls_mana_place_label(program, end);
}

/* The test is at the bottom, so a pass costs one jump. */
static void loop(mana_program *program, const mana_node *node) {
    mana_body *body = &program->body;
    uint32_t visible = body->visible.count;
    int32_t outer_break = body->break_label;
    int32_t outer_continue = body->continue_label;
    int32_t top = ls_mana_label(program);
    int32_t test = ls_mana_label(program);
    body->break_label = ls_mana_label(program);
    body->continue_label = ls_mana_label(program);
    if (node->a != NULL) {
        statement(program, node->a);
    }
    if (node->b != NULL && node->token != TOKEN_DO) {
        jump(program, test);
    }
    ls_mana_place_label(program, top);
    block(program, node->d);
    ls_mana_place_label(program, body->continue_label);
    block(program, node->c);
    ls_mana_place_label(program, test);
    if (node->b != NULL) {
        ls_mana_branch(program, node->b, true, top);
    } else {
        program->context->at = node->at;
        jump(program, top);
    }
    ls_mana_place_label(program, body->break_label);
    body->break_label = outer_break;
    body->continue_label = outer_continue;
    hide_from(program, visible);
}

static void test_case(mana_program *program, const mana_node *owner, mana_operand subject,
                      const mana_node *arm, int32_t label) {
    uint32_t mark = program->body.temporaries;
    mana_operand value = ls_mana_expression(program, arm->a);
    if (value.place == IN_CONSTANT && value.type != TYPE_VOID) {
        uint64_t key = (uint64_t)(value.type == TYPE_FLOAT) << 32 | (uint32_t)value.value;
        if (ls_mana_get(program->context, owner, key) != NULL) {
            ls_mana_warn(program->context, arm->at, "an earlier case has the same value");
        }
        ls_mana_put(program->context, owner, key, program);
    }
    ls_mana_branch_if_equal(program, subject, value, arm->a, label);
    program->body.temporaries = mark;
}

/* Gives the arms consecutive labels, and returns the first. */
static int32_t dispatch(mana_program *program, const mana_node *node, int32_t end) {
    int32_t first = (int32_t)program->body.label_count;
    for (const mana_node *arm = node->list; arm != NULL; arm = arm->next) {
        if (arm->kind == NODE_CASE) {
            ls_mana_label(program);
        }
    }
    mana_operand subject = ls_mana_detach(program, ls_mana_expression(program, node->a));
    int32_t fallback = end;
    int32_t label = first;
    for (const mana_node *arm = node->list; arm != NULL; arm = arm->next) {
        if (arm->kind == NODE_CASE && arm->a != NULL) {
            test_case(program, node, subject, arm, label++);
        } else if (arm->kind == NODE_CASE) {
            if (fallback != end) {
                MANA_ERROR(program, arm, "this switch already has a default");
            }
            fallback = label++;
        }
    }
    jump(program, fallback);
    program->body.temporaries = 0;
    return first;
}

static void switch_on(mana_program *program, const mana_node *node) {
    mana_body *body = &program->body;
    uint32_t visible = body->visible.count;
    int32_t outer_break = body->break_label;
    body->break_label = ls_mana_label(program);
    int32_t label = dispatch(program, node, body->break_label);
    for (const mana_node *item = node->list; item != NULL; item = item->next) {
        if (item->kind == NODE_CASE) {
            ls_mana_place_label(program, label++);
        } else {
            body->must_clear |= item->kind == NODE_VARIABLE; /* a later arm skips its initialiser */
            statement(program, item);
        }
    }
    ls_mana_place_label(program, body->break_label);
    body->break_label = outer_break;
    hide_from(program, visible);
}

static void label_or_goto(mana_program *program, const mana_node *node) {
    mana_body *body = &program->body;
    mana_symbol *label = ls_mana_member(program, body->symbol, node->name);
    if (label == NULL) {
        label = ls_mana_symbol(program, SYMBOL_LABEL, node, NULL);
        label->value = ls_mana_label(program);
        ls_mana_put(program->context, body->symbol, (uintptr_t)node->name, label);
        ls_mana_push(program, &body->named_labels, label);
    }
    body->must_clear = true;
    if (node->kind == NODE_GOTO) {
        jump(program, label->value);
        return;
    }
    if (label->ready) {
        MANA_ERROR(program, node, "the label '%s' is already declared", node->name->text);
    }
    label->ready = true;
    ls_mana_place_label(program, label->value);
}

static void control(mana_program *program, const mana_node *node) {
    if (node->token == TOKEN_BREAK || node->token == TOKEN_CONTINUE) {
        bool breaks = node->token == TOKEN_BREAK;
        int32_t label = breaks ? program->body.break_label : program->body.continue_label;
        if (label == MANA_NO_LABEL) {
            MANA_ERROR(program, node, "%s",
                       breaks ? "'break' outside a loop or switch" : "'continue' outside a loop");
        } else {
            jump(program, label);
        }
        return;
    }
    mana_opcode op = node->token == TOKEN_YIELD    ? OP_YIELD
                     : node->token == TOKEN_HALT   ? OP_HALT
                     : node->token == TOKEN_REFUSE ? OP_REFUSE
                                                   : OP_COMPLY;
    ls_mana_emit(program, op, 0, 0, 0);
}

/* With no value, a function that has a result gives zeros. */
static void leave(mana_program *program, mana_operand value) {
    const mana_symbol *function = program->body.symbol;
    if (function == NULL || function->kind == SYMBOL_ACTION) {
        ls_mana_emit(program, OP_END, 0, 0, 0);
        return;
    }
    uint32_t words = mana_words(program, function->type);
    if (value.type == TYPE_VOID) {
        value = mana_register(function->type, words == 0 ? 0 : ls_mana_temporary(program, words));
        if (words > 0) {
            ls_mana_emit(program, OP_CLEAR, value.value, (int32_t)words, 0);
        }
    }
    if (words <= 1) {
        ls_mana_emit(program, OP_RETURN, ls_mana_load(program, value), 0, 0);
        return;
    }
    value = value.place == IN_REGISTER ? value : ls_mana_detach(program, value);
    ls_mana_emit(program, OP_RETURN_MANY, value.value, (int32_t)words, 0);
}

static void return_from(mana_program *program, const mana_node *node) {
    const mana_symbol *function = program->body.symbol;
    mana_operand value = node->a == NULL ? MANA_NO_OPERAND : ls_mana_expression(program, node->a);
    if (!function->broken && (node->a == NULL) != (function->type == TYPE_VOID)) {
        MANA_ERROR(program, node, "'%s' %s", function->name->text,
                   node->a == NULL ? "must return a value" : "cannot return a value");
    }
    leave(program, ls_mana_convert(program, value, function->type, node->a));
}

static void rollback_or_join(mana_program *program, const mana_node *node) {
    int32_t area = ls_mana_temporary(program, 2);
    ls_mana_evaluate_into(program, mana_register(TYPE_INT, area), node->a);
    if (node->kind == NODE_JOIN) {
        ls_mana_evaluate_into(program, mana_register(TYPE_ACTOR, area + 1), node->b);
        ls_mana_emit(program, OP_JOIN, area, area + 1, 0);
    } else {
        ls_mana_emit(program, OP_ROLLBACK, area, 0, 0);
    }
}

static void statement(mana_program *program, const mana_node *node) {
    program->context->at = node->at;
    switch (node->kind) {
    case NODE_NOTHING:
        break;
    case NODE_BLOCK:
        block(program, node->list);
        break;
    case NODE_VARIABLE:
    case NODE_CONSTANT:
        declare_local(program, node);
        break;
    case NODE_IF:
        if_chain(program, node);
        break;
    case NODE_LOOP:
        loop(program, node);
        break;
    case NODE_SWITCH:
        switch_on(program, node);
        break;
    case NODE_LABEL:
    case NODE_GOTO:
        label_or_goto(program, node);
        break;
    case NODE_CONTROL:
        control(program, node);
        break;
    case NODE_RETURN:
        return_from(program, node);
        break;
    case NODE_ROLLBACK:
    case NODE_JOIN:
        rollback_or_join(program, node);
        break;
    case NODE_PRINT:
        ls_mana_generate_print(program, node);
        break;
    default:
        ls_mana_effect(program, node);
        break;
    }
    program->body.temporaries = 0;
}

/* ---- Functions ---- */

static bool can_run_off_the_end(const mana_program *program) {
    const mana_image *image = program->image;
    uint16_t last = image->code[image->code_count - 1].op;
    return program->body.last_label == image->code_count ||
           (last != OP_RETURN && last != OP_RETURN_MANY && last != OP_END);
}

static void generate_function(mana_program *program, const mana_symbol *function) {
    mana_body *body = &program->body;
    program->scope = function->scope;
    program->context->at = function->node->at;
    ls_mana_begin_body(program, function);
    for (uint32_t i = 0; i < function->members.count; i++) {
        ls_mana_push(program, &body->locals, function->members.items[i]);
        show(program, function->members.items[i]);
    }
    if (!function->node->b->broken) {
        block(program, function->node->b->list);
    }
    hide_from(program, 0);
    for (uint32_t i = 0; i < body->named_labels.count; i++) {
        const mana_symbol *label = body->named_labels.items[i];
        if (!label->ready) {
            MANA_ERROR(program, label->node, "there is no label '%s'", label->name->text);
        }
    }
    if (can_run_off_the_end(program)) {
        leave(program, MANA_NO_OPERAND);
    }
    ls_mana_end_body(program);
}

void ls_mana_generate(mana_program *program) {
    for (uint32_t i = 0; i < program->functions.count; i++) {
        generate_function(program, program->functions.items[i]);
    }
    ls_mana_begin_body(program, NULL);
    for (uint32_t i = 0; i < program->declared.count; i++) {
        const mana_symbol *symbol = program->declared.items[i];
        if (symbol->kind == SYMBOL_GLOBAL && symbol->node->b != NULL) {
            program->scope = symbol->scope;
            ls_mana_evaluate_into(program, ls_mana_variable(symbol), symbol->node->b);
        }
    }
    leave(program, MANA_NO_OPERAND);
    ls_mana_end_body(program);
}
