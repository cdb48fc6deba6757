/* The meaning of a parsed program: its symbols and types, and the function being generated.
 *
 * Once a mistake has been reported, what depends on it has TYPE_VOID, which nothing complains of.
 */
#ifndef LS_SCRIPT_COMPILER_PROGRAM_H
#define LS_SCRIPT_COMPILER_PROGRAM_H

#include "script/compiler/syntax.h"

typedef enum mana_symbol_kind {
    SYMBOL_NAMESPACE,
    SYMBOL_STRUCT,
    SYMBOL_ACTOR,
    SYMBOL_PHANTOM,
    SYMBOL_MODULE,
    SYMBOL_CONSTANT,
    SYMBOL_GLOBAL,
    SYMBOL_MEMBER,
    SYMBOL_LOCAL,
    SYMBOL_FIELD,
    SYMBOL_FUNCTION,
    SYMBOL_NATIVE,
    SYMBOL_ACTION,
    SYMBOL_LABEL
} mana_symbol_kind;

typedef struct mana_symbols {
    mana_symbol **items;
    uint32_t count;
} mana_symbols;

/* A namespace block or an actor's body. */
typedef struct mana_scope {
    struct mana_scope *outer;
    mana_symbol *owner;
    mana_symbols usings;
} mana_scope;

struct mana_symbol {
    mana_symbol_kind kind;
    mana_name *name, *full_name;
    const mana_node *node;
    mana_scope *scope; /* in which its declaration is read */
    mana_symbol *owner;
    uint32_t type; /* of a variable, a constant or a result; a struct's own */
    /* A constant's value, a variable's word, an actor's id, or the number of a function, a native
     * or a label. */
    int32_t value;
    bool begun, ready;
    bool broken;          /* a function with a mistake in its signature */
    bool used;            /* an action that some actor or phantom has */
    mana_symbols members; /* or a function's parameters */
    uint32_t words;       /* of those */
};

typedef struct mana_type_facts {
    mana_symbol *symbol; /* a struct's */
    uint32_t depth;
    uint32_t bytes; /* what sizeof gives */
} mana_type_facts;

#define MANA_NO_LABEL (-1)

typedef struct mana_body {
    const mana_symbol *symbol; /* NULL for the global initialisers */
    uint32_t entry;
    mana_symbols locals;  /* every variable: none share a register */
    mana_symbols visible; /* variables and constants */
    mana_symbols named_labels;
    uint32_t local_words;
    uint32_t temporaries, most_temporaries;
    uint32_t *labels; /* where each stands */
    uint32_t label_count;
    uint32_t last_label; /* nothing before this instruction may be changed */
    int32_t break_label, continue_label;
    bool must_clear; /* some local could be read before it is written */
} mana_body;

typedef struct mana_program {
    mana_context *context;
    mana_image *image;
    mana_scope *scope;
    mana_symbols declared;  /* at file level, in source order */
    mana_symbols functions; /* and actions, by number */
    mana_type_facts *facts;
    uint32_t fact_count;
    uint32_t actor_count, module_words;
    bool in_constant;
    mana_body body;
} mana_program;

#define MANA_ERROR(program, node, ...) ls_mana_error((program)->context, (node)->at, __VA_ARGS__)

/* ---- symbols.c ---- */
void ls_mana_push(mana_program *program, mana_symbols *symbols, mana_symbol *symbol);
/* A symbol that nothing can find yet. */
mana_symbol *ls_mana_symbol(mana_program *program, mana_symbol_kind kind, const mana_node *node,
                            mana_symbol *owner);
/* Makes it a member of `owner`; a clash is reported at `node`, and gives false. */
bool ls_mana_enter(mana_program *program, mana_symbol *owner, mana_symbol *symbol,
                   const mana_node *node);
mana_symbol *ls_mana_member(const mana_program *program, const mana_symbol *owner,
                            const mana_name *name);
/* Actions have names of their own, apart from variables. */
mana_symbol *ls_mana_action(const mana_program *program, const mana_symbol *owner,
                            const mana_name *name);
/* Finds what a NODE_NAME or a call names. NULL after an error. */
mana_symbol *ls_mana_resolve(mana_program *program, const mana_node *node);
/* "a function", "an actor". */
const char *ls_mana_describe(const mana_symbol *symbol);

/* ---- types.c ---- */
typedef struct mana_type_name {
    char text[MANA_MAX_NAME + 1];
} mana_type_name;

static inline bool mana_is_integer(uint32_t type) {
    return type >= TYPE_BOOL && type <= TYPE_INT;
}

static inline bool mana_is_number(uint32_t type) {
    return type >= TYPE_BOOL && type <= TYPE_FLOAT;
}

static inline bool mana_is_plain(uint32_t type) {
    return type < TYPE_PLAIN_COUNT;
}

static inline uint32_t mana_words(const mana_program *program, uint32_t type) {
    return program->image->types[type].words;
}

void ls_mana_add_plain_types(mana_program *program);
/* A struct of those symbols that are variables. `symbol` is NULL unless the script declared it. */
uint32_t ls_mana_add_struct(mana_program *program, mana_symbol *symbol, mana_symbols variables,
                            uint32_t words);
/* False after an error. */
bool ls_mana_resolve_type(mana_program *program, const mana_node *node, uint32_t *type);
/* Gives a variable its type and the next words of a block of `*words`, which grows. */
void ls_mana_place_variable(mana_program *program, mana_symbol *variable, uint32_t *words);
mana_type_name ls_mana_type_name(const mana_program *program, uint32_t type);
/* NULL if the native passes more than it may. */
mana_name *ls_mana_signature(mana_program *program, const mana_symbol *native);

/* ---- declare.c ---- */
/* Makes `program->scope` a new scope, inside the present one, that holds these items. */
void ls_mana_collect(mana_program *program, const mana_node *items);
/* Works out every constant, layout and signature, and fills the image's tables. */
void ls_mana_declare(mana_program *program);
void ls_mana_define_constant(mana_program *program, mana_symbol *constant);
void ls_mana_declare_function(mana_program *program, mana_symbol *function);

/* ---- roles.c ---- */
void ls_mana_declare_role(mana_program *program, mana_symbol *role);
uint32_t ls_mana_selector(mana_program *program, mana_name *name);

/* ---- statements.c ---- */
/* Generates every function, and last the global initialisers. */
void ls_mana_generate(mana_program *program);

#endif
