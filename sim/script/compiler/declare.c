/* Declarations at file level. All names are collected first, so most can be used above their
 * definition. Constants and structs' layouts are then worked out in source order. */
#include "script/compiler/operands.h"

static void collect_items(mana_program *program, const mana_node *items);

static void open_scope(mana_program *program, mana_symbol *owner) {
    mana_scope *scope = MANA_NEW(program->context, mana_scope);
    *scope = (mana_scope){.outer = program->scope, .owner = owner};
    program->scope = scope;
}

static void open_namespace(mana_program *program, const mana_node *path) {
    if (path->a != NULL) {
        open_namespace(program, path->a);
    }
    mana_symbol *outer = program->scope->owner;
    mana_symbol *symbol = ls_mana_member(program, outer, path->name);
    if (symbol == NULL || symbol->kind != SYMBOL_NAMESPACE) {
        symbol = ls_mana_symbol(program, SYMBOL_NAMESPACE, path, outer);
        ls_mana_enter(program, outer, symbol, path);
    }
    open_scope(program, symbol);
}

static mana_symbol_kind kind_of(const mana_node *item) {
    switch (item->kind) {
    case NODE_STRUCT:
        return SYMBOL_STRUCT;
    case NODE_CONSTANT:
        return SYMBOL_CONSTANT;
    case NODE_FUNCTION:
        return item->b == NULL ? SYMBOL_NATIVE : SYMBOL_FUNCTION;
    case NODE_ROLE:
        return item->token == TOKEN_ACTOR     ? SYMBOL_ACTOR
               : item->token == TOKEN_PHANTOM ? SYMBOL_PHANTOM
                                              : SYMBOL_MODULE;
    default:
        return SYMBOL_GLOBAL;
    }
}

static void collect_item(mana_program *program, const mana_node *item) {
    mana_scope *scope = program->scope;
    program->context->at = item->at;
    if (item->kind == NODE_NAMESPACE) {
        open_namespace(program, item->a);
        collect_items(program, item->list);
        program->scope = scope;
    } else if (item->kind == NODE_USING) {
        /* Stands in the list until every name is known. */
        ls_mana_push(program, &program->declared,
                     ls_mana_symbol(program, SYMBOL_NAMESPACE, item->a, NULL));
    } else {
        mana_symbol *symbol = ls_mana_symbol(program, kind_of(item), item, scope->owner);
        ls_mana_enter(program, scope->owner, symbol, item);
        ls_mana_push(program, &program->declared, symbol);
        if (symbol->kind == SYMBOL_ACTOR) {
            symbol->value = (int32_t)++program->actor_count;
        }
    }
}

static void collect_items(mana_program *program, const mana_node *items) {
    for (; items != NULL; items = items->next) {
        collect_item(program, items);
    }
}

void ls_mana_collect(mana_program *program, const mana_node *items) {
    open_scope(program, MANA_NEW(program->context, mana_symbol));
    collect_items(program, items);
}

static void apply_using(mana_program *program, mana_symbol *pending) {
    mana_symbol *target = ls_mana_resolve(program, pending->node);
    if (target != NULL && target->kind != SYMBOL_NAMESPACE && target->kind != SYMBOL_ACTOR) {
        MANA_ERROR(program, pending->node, "'using' takes a namespace or an actor, but '%s' is %s",
                   target->name->text, ls_mana_describe(target));
    }
    if (target != NULL) {
        ls_mana_push(program, &pending->scope->usings, target);
    }
}

void ls_mana_define_constant(mana_program *program, mana_symbol *constant) {
    const mana_node *node = constant->node;
    uint32_t type = TYPE_VOID;
    if (ls_mana_resolve_type(program, node->a, &type) && !mana_is_number(type) &&
        type != TYPE_STRING) {
        MANA_ERROR(program, node, "a constant must be a number, a bool or a string");
        type = TYPE_VOID;
    }
    mana_operand value = ls_mana_constant_expression(program, node->b);
    value = ls_mana_convert(program, value, type, node->b);
    constant->type = value.type;
    constant->value = value.value;
    constant->ready = true;
}

static void lay_out_struct(mana_program *program, mana_symbol *symbol) {
    for (const mana_node *node = symbol->node->list; node != NULL; node = node->next) {
        bool is_field = node->kind == NODE_VARIABLE;
        mana_symbol *member =
            ls_mana_symbol(program, is_field ? SYMBOL_FIELD : kind_of(node), node, symbol);
        ls_mana_enter(program, symbol, member, node);
        ls_mana_push(program, &symbol->members, member);
        if (is_field) {
            ls_mana_place_variable(program, member, &symbol->words);
        }
        if (is_field && node->b != NULL) {
            MANA_ERROR(program, node->b, "a field cannot have an initialiser");
        }
    }
    symbol->words += symbol->words == 0;
    symbol->type = ls_mana_add_struct(program, symbol, symbol->members, symbol->words);
    symbol->ready = true;
}

static void add_native(mana_program *program, mana_symbol *native) {
    mana_name *signature = ls_mana_signature(program, native);
    if (signature == NULL) {
        /* After an earlier error, the signature may just hold the void that it left. */
        if (program->context->result->errors == 0) {
            MANA_ERROR(program, native->node,
                       "a native's arguments, receiver and result can each hold at most %d values",
                       MANA_MAX_NATIVE_WORDS);
        }
        return;
    }
    mana_image *image = program->image;
    if (image->native_count == MANA_MAX_NATIVES) {
        ls_mana_give_up(program->context, "a program can have at most %d natives",
                        MANA_MAX_NATIVES);
    }
    mana_native row = {.name = ls_mana_string(program->context, native->full_name)};
    row.signature = ls_mana_string(program->context, signature);
    native->value = (int32_t)image->native_count;
    MANA_APPEND(program->context, image->natives, image->native_count, row);
}

void ls_mana_declare_function(mana_program *program, mana_symbol *function) {
    const mana_node *node = function->node;
    function->broken = node->a != NULL && !ls_mana_resolve_type(program, node->a, &function->type);
    function->words = function->owner->kind == SYMBOL_STRUCT ? 2 : 1; /* the link, and `this` */
    for (const mana_node *item = node->list; item != NULL; item = item->next) {
        mana_symbol *parameter = ls_mana_symbol(program, SYMBOL_LOCAL, item, NULL);
        ls_mana_place_variable(program, parameter, &function->words);
        ls_mana_push(program, &function->members, parameter);
        if (item->b != NULL) {
            MANA_ERROR(program, item->b, "a parameter cannot have a default value");
        }
    }
    if (function->kind == SYMBOL_NATIVE) {
        add_native(program, function);
    } else {
        function->value = (int32_t)program->functions.count;
        ls_mana_push(program, &program->functions, function);
    }
}

static bool is_callable(const mana_symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_NATIVE;
}

static mana_symbol *focus(mana_program *program, uint32_t index) {
    mana_symbol *symbol = program->declared.items[index];
    program->scope = symbol->scope;
    program->context->at = symbol->node->at;
    return symbol;
}

static void declare_methods(mana_program *program, const mana_symbol *owner) {
    for (uint32_t i = 0; i < owner->members.count; i++) {
        if (is_callable(owner->members.items[i])) {
            ls_mana_declare_function(program, owner->members.items[i]);
        }
    }
}

void ls_mana_declare(mana_program *program) {
    uint32_t count = program->declared.count;
    for (uint32_t i = 0; i < count; i++) {
        if (focus(program, i)->kind == SYMBOL_NAMESPACE) {
            apply_using(program, program->declared.items[i]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        mana_symbol *symbol = focus(program, i);
        if (symbol->kind == SYMBOL_CONSTANT) {
            ls_mana_define_constant(program, symbol);
        } else if (symbol->kind == SYMBOL_STRUCT) {
            lay_out_struct(program, symbol);
        }
    }
    uint32_t global_words = 0;
    for (uint32_t i = 0; i < count; i++) {
        mana_symbol *symbol = focus(program, i);
        if (symbol->kind == SYMBOL_GLOBAL) {
            ls_mana_place_variable(program, symbol, &global_words);
        } else if (symbol->kind == SYMBOL_STRUCT) {
            declare_methods(program, symbol);
        } else if (is_callable(symbol)) {
            ls_mana_declare_function(program, symbol);
        } else if (symbol->node->kind == NODE_ROLE) {
            ls_mana_declare_role(program, symbol);
        }
    }
    program->image->globals = ls_mana_add_struct(program, NULL, program->declared, global_words);
}
