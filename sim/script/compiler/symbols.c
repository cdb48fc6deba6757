#include "script/compiler/program.h"

void ls_mana_push(mana_program *program, mana_symbols *symbols, mana_symbol *symbol) {
    symbols->items =
        ls_mana_grow(program->context, symbols->items, symbols->count, sizeof(mana_symbol *));
    symbols->items[symbols->count++] = symbol;
}

static mana_name *qualify(mana_program *program, const mana_symbol *owner, const mana_node *node) {
    if (owner == NULL || owner->full_name == NULL) {
        return node->name;
    }
    char text[2 * MANA_MAX_NAME + 3];
    ls_text_format(text, sizeof text, "%s::%s", owner->full_name->text, node->name->text);
    if (strlen(text) > MANA_MAX_NAME) {
        program->context->at = node->at;
        ls_mana_give_up(program->context,
                        "with its namespaces, a name can have at most %d characters",
                        MANA_MAX_NAME);
    }
    return ls_mana_name(program->context, text);
}

mana_symbol *ls_mana_symbol(mana_program *program, mana_symbol_kind kind, const mana_node *node,
                            mana_symbol *owner) {
    bool is_inner = kind == SYMBOL_MEMBER || kind == SYMBOL_FIELD || kind == SYMBOL_ACTION;
    mana_symbol *symbol = MANA_NEW(program->context, mana_symbol);
    *symbol = (mana_symbol){.kind = kind,
                            .name = node->name,
                            .full_name = is_inner ? node->name : qualify(program, owner, node),
                            .node = node,
                            .scope = program->scope,
                            .owner = owner};
    return symbol;
}

mana_symbol *ls_mana_member(const mana_program *program, const mana_symbol *owner,
                            const mana_name *name) {
    return ls_mana_get(program->context, owner, (uintptr_t)name);
}

mana_symbol *ls_mana_action(const mana_program *program, const mana_symbol *owner,
                            const mana_name *name) {
    return ls_mana_get(program->context, &owner->members, (uintptr_t)name);
}

bool ls_mana_enter(mana_program *program, mana_symbol *owner, mana_symbol *symbol,
                   const mana_node *node) {
    const void *table = symbol->kind == SYMBOL_ACTION ? (const void *)&owner->members : owner;
    const mana_symbol *other = ls_mana_get(program->context, table, (uintptr_t)symbol->name);
    if (other == NULL) {
        ls_mana_put(program->context, table, (uintptr_t)symbol->name, symbol);
    } else if (other != symbol) {
        MANA_ERROR(program, node, "'%s' is already declared, as %s at %s:%lu", symbol->name->text,
                   ls_mana_describe(other), other->node->at.file->text,
                   (unsigned long)other->node->at.line);
    }
    return other == NULL;
}

static mana_symbol *find_through_usings(mana_program *program, const mana_scope *scope,
                                        const mana_node *node) {
    mana_symbol *found = NULL;
    for (uint32_t i = 0; i < scope->usings.count; i++) {
        mana_symbol *candidate = scope->usings.items[i];
        if (candidate->kind == SYMBOL_NAMESPACE) {
            candidate = ls_mana_member(program, candidate, node->name);
        } else if (candidate->name != node->name) {
            candidate = NULL;
        }
        if (found == NULL) {
            found = candidate;
        } else if (candidate != NULL && candidate != found) {
            MANA_ERROR(program, node, "'%s' is ambiguous: it could be '%s' or '%s'",
                       node->name->text, found->full_name->text, candidate->full_name->text);
            break;
        }
    }
    return found;
}

static void report_undeclared(mana_program *program, const mana_node *node) {
    const mana_symbol *function = program->body.symbol;
    const char *hint = "";
    if (function != NULL && function->owner->kind == SYMBOL_STRUCT &&
        ls_mana_member(program, function->owner, node->name) != NULL) {
        hint = ": a method reaches its struct's members through 'this.'";
    } else if (strchr(node->name->text, '?') != NULL) {
        hint = " ('?' is a letter, so a conditional needs spaces)";
    }
    MANA_ERROR(program, node, "'%s' is not declared%s", node->name->text, hint);
}

static mana_symbol *resolve_qualified(mana_program *program, const mana_node *node) {
    const mana_symbol *owner = ls_mana_resolve(program, node->a);
    if (owner == NULL) {
        return NULL;
    }
    if (owner->kind != SYMBOL_NAMESPACE) {
        MANA_ERROR(program, node->a, "'%s' is %s, not a namespace", owner->name->text,
                   ls_mana_describe(owner));
        return NULL;
    }
    mana_symbol *symbol = ls_mana_member(program, owner, node->name);
    if (symbol == NULL) {
        MANA_ERROR(program, node, "'%s' is not declared in '%s'", node->name->text,
                   owner->full_name->text);
    }
    return symbol;
}

mana_symbol *ls_mana_resolve(mana_program *program, const mana_node *node) {
    if (node->a != NULL) {
        return resolve_qualified(program, node);
    }
    mana_symbol *symbol = node->name->local;
    for (const mana_scope *scope = program->scope; scope != NULL && symbol == NULL;
         scope = scope->outer) {
        ls_mana_spend(program->context, 1 + scope->usings.count);
        symbol = ls_mana_member(program, scope->owner, node->name);
        symbol = symbol != NULL ? symbol : find_through_usings(program, scope, node);
    }
    if (symbol == NULL) {
        report_undeclared(program, node);
    }
    return symbol;
}

const char *ls_mana_describe(const mana_symbol *symbol) {
    static const char *const DESCRIPTIONS[] = {
        [SYMBOL_NAMESPACE] = "a namespace", [SYMBOL_STRUCT] = "a struct",
        [SYMBOL_ACTOR] = "an actor",        [SYMBOL_PHANTOM] = "a phantom",
        [SYMBOL_MODULE] = "a module",       [SYMBOL_CONSTANT] = "a constant",
        [SYMBOL_GLOBAL] = "a global",       [SYMBOL_MEMBER] = "a variable",
        [SYMBOL_LOCAL] = "a local",         [SYMBOL_FIELD] = "a field",
        [SYMBOL_FUNCTION] = "a function",   [SYMBOL_NATIVE] = "a native",
        [SYMBOL_ACTION] = "an action",      [SYMBOL_LABEL] = "a label",
    };
    return DESCRIPTIONS[symbol->kind];
}
