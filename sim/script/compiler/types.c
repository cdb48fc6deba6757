/* Types are rows of the image's table, and equal types are one row. */
#include "script/compiler/operands.h"

static uint32_t add_type(mana_program *program, mana_type type, mana_type_facts facts) {
    mana_image *image = program->image;
    MANA_APPEND(program->context, image->types, image->type_count, type);
    MANA_APPEND(program->context, program->facts, program->fact_count, facts);
    return image->type_count - 1;
}

void ls_mana_add_plain_types(mana_program *program) {
    static const uint8_t BYTES[TYPE_PLAIN_COUNT] = {0, 1, 1, 2, 4, 4, 4, 4, 4, 4};
    for (uint32_t kind = 0; kind < TYPE_PLAIN_COUNT; kind++) {
        add_type(program, (mana_type){.kind = kind, .words = kind != TYPE_VOID},
                 (mana_type_facts){.bytes = BYTES[kind]});
    }
}

static void check_depth(mana_program *program, uint32_t depth) {
    if (depth > MANA_MAX_TYPE_DEPTH) {
        ls_mana_give_up(program->context, "arrays and structs are nested more than %d deep",
                        MANA_MAX_TYPE_DEPTH);
    }
}

uint32_t ls_mana_add_struct(mana_program *program, mana_symbol *symbol, mana_symbols variables,
                            uint32_t words) {
    mana_image *image = program->image;
    mana_type type = {.kind = KIND_STRUCT, .words = words, .first = image->field_count};
    mana_type_facts facts = {.symbol = symbol, .depth = 1};
    for (uint32_t i = 0; i < variables.count; i++) {
        const mana_symbol *variable = variables.items[i];
        if (variable->kind >= SYMBOL_GLOBAL && variable->kind <= SYMBOL_FIELD) {
            mana_field field = {ls_mana_string(program->context, variable->full_name),
                                variable->type, (uint32_t)variable->value};
            MANA_APPEND(program->context, image->fields, image->field_count, field);
            const mana_type_facts *inner = &program->facts[variable->type];
            facts.depth = inner->depth >= facts.depth ? inner->depth + 1 : facts.depth;
            facts.bytes += inner->bytes;
            type.count++;
        }
    }
    if (symbol != NULL) {
        check_depth(program, facts.depth);
        type.name = ls_mana_string(program->context, symbol->full_name);
    }
    return add_type(program, type, facts);
}

static uint32_t array_of(mana_program *program, uint32_t item, uint32_t count) {
    uint64_t key = (uint64_t)item << 32 | count;
    uint32_t *known = ls_mana_get(program->context, program, key);
    if (known == NULL) {
        const mana_type_facts *inner = &program->facts[item];
        check_depth(program, inner->depth + 1);
        known = MANA_NEW(program->context, uint32_t);
        *known = add_type(
            program, (mana_type){KIND_ARRAY, 0, mana_words(program, item) * count, item, count},
            (mana_type_facts){NULL, inner->depth + 1, inner->bytes * count});
        ls_mana_put(program->context, program, key, known);
    }
    return *known;
}

bool ls_mana_resolve_type(mana_program *program, const mana_node *node, uint32_t *type) {
    *type = node->type;
    if (node->kind == NODE_PLAIN_TYPE) {
        return true;
    }
    const mana_symbol *symbol = ls_mana_resolve(program, node);
    if (symbol == NULL) {
        return false;
    }
    if (symbol->kind != SYMBOL_STRUCT) {
        MANA_ERROR(program, node, "'%s' is %s, not a type", node->name->text,
                   ls_mana_describe(symbol));
        return false;
    }
    if (!symbol->ready) {
        MANA_ERROR(program, node, "struct '%s' must be complete above this use", node->name->text);
        return false;
    }
    *type = symbol->type;
    return true;
}

/* The first size is the outermost. */
static uint32_t with_sizes(mana_program *program, uint32_t item, const mana_node *size,
                           uint32_t depth) {
    if (size == NULL) {
        return item;
    }
    check_depth(program, depth + 1);
    mana_operand count = ls_mana_constant_expression(program, size);
    item = with_sizes(program, item, size->next, depth + 1);
    if (item == TYPE_VOID || count.type == TYPE_VOID) {
        return TYPE_VOID;
    }
    if (!mana_is_integer(count.type) || count.value < 1) {
        MANA_ERROR(program, size, "an array's size must be a whole number above 0");
        return TYPE_VOID;
    }
    if ((uint64_t)count.value * mana_words(program, item) > MANA_MAX_DATA_WORDS) {
        MANA_ERROR(program, size, "this array is too large: the limit is %d values",
                   MANA_MAX_DATA_WORDS);
        return TYPE_VOID;
    }
    return array_of(program, item, (uint32_t)count.value);
}

void ls_mana_place_variable(mana_program *program, mana_symbol *variable, uint32_t *words) {
    const mana_node *node = variable->node;
    uint32_t type = TYPE_VOID;
    program->context->at = node->at;
    if (ls_mana_resolve_type(program, node->a, &type) && type == TYPE_VOID) {
        MANA_ERROR(program, node, "a variable cannot be void");
    }
    type = with_sizes(program, type, node->list, 0);
    if (mana_words(program, type) > MANA_MAX_DATA_WORDS - *words) {
        MANA_ERROR(program, node,
                   "with '%s', the variables here are too large: the limit is %d values",
                   node->name->text, MANA_MAX_DATA_WORDS);
        type = TYPE_VOID;
    }
    variable->type = type;
    variable->value = (int32_t)*words;
    variable->ready = true;
    *words += mana_words(program, type);
}

static void spell(const mana_program *program, uint32_t type, bool by_members, char *text,
                  size_t capacity) {
    const mana_type *types = program->image->types;
    uint32_t item = type;
    while (types[item].kind == KIND_ARRAY) {
        item = types[item].first;
    }
    if (mana_is_plain(item)) {
        ls_text_append(text, capacity, "%s", ls_mana_plain_names[item]);
    } else if (!by_members) {
        ls_text_append(text, capacity, "%s", program->facts[item].symbol->full_name->text);
    } else {
        ls_text_append(text, capacity, "{");
        for (uint32_t i = 0; i < types[item].count && strlen(text) + 1 < capacity; i++) {
            ls_text_append(text, capacity, "%s", i > 0 ? "," : "");
            spell(program, program->image->fields[types[item].first + i].type, true, text,
                  capacity);
        }
        ls_text_append(text, capacity, "}");
    }
    for (; type != item; type = types[type].first) {
        ls_text_append(text, capacity, "[%lu]", (unsigned long)types[type].count);
    }
}

mana_type_name ls_mana_type_name(const mana_program *program, uint32_t type) {
    mana_type_name name = {""};
    spell(program, type, false, name.text, sizeof name.text);
    return name;
}

mana_name *ls_mana_signature(mana_program *program, const mana_symbol *native) {
    char text[MANA_MAX_SIGNATURE_SIZE] = "";
    bool is_method = native->owner->kind == SYMBOL_STRUCT;
    spell(program, native->type, true, text, sizeof text);
    ls_text_append(text, sizeof text, "%s", is_method ? "(&" : "(");
    if (is_method) {
        spell(program, native->owner->type, true, text, sizeof text);
    }
    for (uint32_t i = 0; i < native->members.count && strlen(text) + 1 < sizeof text; i++) {
        ls_text_append(text, sizeof text, "%s", i > 0 || is_method ? "," : "");
        spell(program, native->members.items[i]->type, true, text, sizeof text);
    }
    ls_text_append(text, sizeof text, ")");
    ls_mana_spend(program->context, (uint32_t)strlen(text) * 8);
    mana_shape shape;
    return ls_mana_parse_signature(text, &shape) ? ls_mana_name(program->context, text) : NULL;
}
