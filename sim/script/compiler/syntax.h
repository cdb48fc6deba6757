/* The syntax tree. Lists are chained through `next`. */
#ifndef LS_SCRIPT_COMPILER_SYNTAX_H
#define LS_SCRIPT_COMPILER_SYNTAX_H

#include "script/compiler/lexer.h"

typedef enum mana_node_kind {
    NODE_NOTHING, /* an empty statement, or what a syntax error left */

    NODE_LITERAL,     /* `type` and `value`, or a string in `name`; `token` is MINUS after one */
    NODE_NAME,        /* `name`, qualified by a */
    NODE_PLAIN_TYPE,  /* `type` */
    NODE_WORD,        /* `token`: this, self, sender or priority */
    NODE_SIZEOF,      /* a: a type */
    NODE_UNARY,       /* `token` a */
    NODE_BINARY,      /* a `token` b */
    NODE_CONDITIONAL, /* a ? b : c */
    NODE_ASSIGN,      /* a = b, or with `token` as an operator, a = a `token` b */
    NODE_INDEX,       /* a[b] */
    NODE_FIELD,       /* a.name */
    NODE_CALL,        /* name(list), or a.name(list) */
    NODE_REQUEST,     /* `token`(a, b->name(list)), also for the two awaits */

    NODE_BLOCK,    /* list */
    NODE_IF,       /* if (a) b else c */
    NODE_LOOP,     /* for (a; b; c) d, any of the first three missing; `token` DO tests last */
    NODE_SWITCH,   /* switch (a) { list } */
    NODE_CASE,     /* case a: among a switch's list; without a, the default */
    NODE_LABEL,    /* name: */
    NODE_GOTO,     /* goto name */
    NODE_CONTROL,  /* `token`: break, continue, yield, halt, refuse or comply */
    NODE_RETURN,   /* return a */
    NODE_ROLLBACK, /* rollback a */
    NODE_JOIN,     /* join(a, b) */
    NODE_PRINT,    /* print(list) */

    NODE_VARIABLE,  /* a name[list] = b */
    NODE_CONSTANT,  /* const a name = b */
    NODE_FUNCTION,  /* a name(list) b; without b, a native */
    NODE_ACTION,    /* action name with (list) b */
    NODE_EXTEND,    /* extend a */
    NODE_STRUCT,    /* struct name { list } */
    NODE_ROLE,      /* `token` name { list }: an actor, a phantom or a module */
    NODE_NAMESPACE, /* namespace a { list } */
    NODE_USING      /* using a */
} mana_node_kind;

typedef struct mana_node {
    mana_node_kind kind;
    mana_token_kind token;
    mana_position at;
    mana_name *name;
    struct mana_node *a, *b, *c, *d, *list, *next;
    int32_t value;
    uint16_t height;
    uint8_t type;
    bool parenthesised : 1;
    bool has_call : 1;
    bool broken : 1; /* a body with a syntax error in it */
} mana_node;

/* Gives the file's items. False if a declaration may have been lost to a syntax error,
 * in which case checking names would only add noise. */
bool ls_mana_parse(mana_context *context, const mana_source *source, mana_node **items);

#endif
