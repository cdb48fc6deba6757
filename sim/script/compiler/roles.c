/* Actors, phantoms and modules.
 *
 * A module's variables have the same words in every actor that extends it, so its actions are
 * compiled once. An actor's own variables come after those of its modules. */
#include "script/compiler/program.h"

#include <stdlib.h>

static void declare_members(mana_program *program, mana_symbol *role, int depth);

uint32_t ls_mana_selector(mana_program *program, mana_name *name) {
    mana_image *image = program->image;
    if (name->selector == 0) {
        mana_selector row = {.name = ls_mana_string(program->context, name)};
        row.argument_words = name->first_action == NULL ? 0 : name->first_action->words - 1;
        MANA_APPEND(program->context, image->selectors, image->selector_count, row);
        name->selector = image->selector_count;
    }
    return name->selector - 1;
}

static bool same_parameters(const mana_symbol *a, const mana_symbol *b) {
    bool same = a->members.count == b->members.count;
    for (uint32_t i = 0; same && i < a->members.count; i++) {
        same = a->members.items[i]->type == b->members.items[i]->type;
    }
    return same;
}

/* A request through a variable does not know its target, so the name must fix the parameters. */
static void declare_action(mana_program *program, mana_symbol *action) {
    mana_name *name = action->name;
    ls_mana_declare_function(program, action);
    if (name->first_action == NULL) {
        name->first_action = action;
    }
    const mana_node *first = name->first_action->node;
    bool starts = strcmp(name->text, "init") == 0 || strcmp(name->text, "main") == 0;
    if (starts && action->members.count > 0) {
        MANA_ERROR(program, action->node, "'%s' cannot have parameters", name->text);
    } else if (!same_parameters(action, name->first_action)) {
        MANA_ERROR(program, action->node,
                   "every action named '%s' must have the same parameters as the one at %s:%lu",
                   name->text, first->at.file->text, (unsigned long)first->at.line);
    } else if (action->words - 1 > MANA_MAX_ACTION_WORDS) {
        MANA_ERROR(program, action->node, "an action's parameters can hold at most %d values",
                   MANA_MAX_ACTION_WORDS);
    }
}

static void add_member(mana_program *program, mana_symbol *role, mana_symbol *member,
                       const mana_node *node) {
    if (ls_mana_enter(program, role, member, node)) {
        ls_mana_push(program, &role->members, member);
    }
}

/* The names of a role's own actions are filed under its node, before any module's are taken. */
static void note_own_actions(mana_program *program, mana_symbol *role) {
    for (const mana_node *node = role->node->list; node != NULL; node = node->next) {
        if (node->kind == NODE_ACTION) {
            ls_mana_put(program->context, role->node, (uintptr_t)node->name, role);
        }
    }
}

static bool is_replaced(mana_program *program, const mana_symbol *role, const mana_symbol *member) {
    return member->kind == SYMBOL_ACTION &&
           ls_mana_get(program->context, role->node, (uintptr_t)member->name) != NULL;
}

static void extend(mana_program *program, mana_symbol *role, const mana_node *node, int depth) {
    mana_symbol *module = ls_mana_resolve(program, node->a);
    if (module == NULL) {
        return;
    }
    if (module->kind != SYMBOL_MODULE) {
        MANA_ERROR(program, node->a, "'%s' is %s, not a module", module->name->text,
                   ls_mana_describe(module));
        return;
    }
    if (depth == MANA_MAX_TYPE_DEPTH || (module->begun && !module->ready)) {
        MANA_ERROR(program, node->a, "module '%s' extends itself, or modules are more than %d deep",
                   module->name->text, MANA_MAX_TYPE_DEPTH);
        return;
    }
    declare_members(program, module, depth + 1);
    ls_mana_spend(program->context, 16 * module->members.count);
    for (uint32_t i = 0; i < module->members.count; i++) {
        if (!is_replaced(program, role, module->members.items[i])) {
            add_member(program, role, module->members.items[i], node->a);
        }
    }
    role->words = module->words > role->words ? module->words : role->words;
}

static void declare_member(mana_program *program, mana_symbol *role, const mana_node *node) {
    mana_symbol_kind kind = node->kind == NODE_ACTION     ? SYMBOL_ACTION
                            : node->kind == NODE_CONSTANT ? SYMBOL_CONSTANT
                                                          : SYMBOL_MEMBER;
    mana_symbol *member = ls_mana_symbol(program, kind, node, role);
    if (kind == SYMBOL_ACTION) {
        declare_action(program, member);
    } else if (kind == SYMBOL_CONSTANT) {
        ls_mana_define_constant(program, member);
    } else if (role->kind == SYMBOL_MODULE) {
        ls_mana_place_variable(program, member, &program->module_words);
        role->words = program->module_words;
    } else {
        ls_mana_place_variable(program, member, &role->words);
    }
    if (kind == SYMBOL_MEMBER && node->b != NULL) {
        MANA_ERROR(program, node->b, "an actor's variable cannot have an initialiser: use 'init'");
    }
    add_member(program, role, member, node);
}

static void declare_members(mana_program *program, mana_symbol *role, int depth) {
    if (role->begun) {
        return;
    }
    role->begun = true;
    note_own_actions(program, role);
    mana_scope *outer = program->scope;
    program->scope = role->scope;
    for (const mana_node *node = role->node->list; node != NULL; node = node->next) {
        if (node->kind == NODE_EXTEND) {
            extend(program, role, node, depth);
        }
    }
    program->scope = MANA_NEW(program->context, mana_scope);
    *program->scope = (mana_scope){.outer = role->scope, .owner = role};
    for (const mana_node *node = role->node->list; node != NULL; node = node->next) {
        if (node->kind != NODE_EXTEND) {
            declare_member(program, role, node);
        }
    }
    program->scope = outer;
    role->ready = true;
}

static int by_selector(const void *a, const void *b) {
    uint32_t left = ((const mana_action *)a)->selector;
    uint32_t right = ((const mana_action *)b)->selector;
    return (left > right) - (left < right);
}

void ls_mana_declare_role(mana_program *program, mana_symbol *role) {
    mana_image *image = program->image;
    declare_members(program, role, 0);
    if (role->kind == SYMBOL_MODULE) {
        return;
    }
    mana_role row = {.name = ls_mana_string(program->context, role->full_name),
                     .is_phantom = role->kind == SYMBOL_PHANTOM,
                     .first_action = image->action_count};
    row.variables = ls_mana_add_struct(program, NULL, role->members, role->words);
    for (uint32_t i = 0; i < role->members.count; i++) {
        mana_symbol *member = role->members.items[i];
        if (member->kind == SYMBOL_ACTION) {
            mana_action action = {ls_mana_selector(program, member->name), (uint32_t)member->value};
            MANA_APPEND(program->context, image->actions, image->action_count, action);
            member->used = true;
            row.action_count++;
        }
    }
    if (row.action_count > 1) {
        qsort(image->actions + row.first_action, row.action_count, sizeof(mana_action),
              by_selector);
    }
    MANA_APPEND(program->context, image->roles, image->role_count, row);
}
