/* A recursive-descent parser. After a syntax error it is `lost`: nothing more is consumed or
 * reported until the nearest list skips to its next element. */
#ifndef LS_SCRIPT_COMPILER_PARSER_H
#define LS_SCRIPT_COMPILER_PARSER_H

#include "script/compiler/syntax.h"

typedef struct mana_parser {
    mana_context *context;
    mana_lexer lexer;
    mana_token token, previous;
    bool lost;
    bool lost_declaration;
    uint32_t mistakes, mistake_line;
    int braces, nesting, include_depth;
} mana_parser;

typedef struct mana_list {
    mana_node *first, *last;
} mana_list;

/* ---- parser.c ---- */
static inline bool mana_sees(const mana_parser *parser, mana_token_kind kind) {
    return !parser->lost && parser->token.kind == kind;
}

void ls_mana_advance(mana_parser *parser);
bool ls_mana_accept(mana_parser *parser, mana_token_kind kind);
void ls_mana_expect(mana_parser *parser, mana_token_kind kind);
/* NULL once lost. */
mana_name *ls_mana_expect_name(mana_parser *parser);
/* "expected WHAT, found ...". */
void ls_mana_expected(mana_parser *parser, const char *what);
void ls_mana_syntax_error(mana_parser *parser, const char *text);
/* A lexer that goes on from the current token without consuming anything. */
mana_lexer ls_mana_look_ahead(const mana_parser *parser);

void ls_mana_descend(mana_parser *parser);
mana_node *ls_mana_node(mana_parser *parser, mana_node_kind kind);
/* Adds a chain of nodes, which may be empty. */
void ls_mana_add(mana_list *list, mana_node *nodes);
/* Parses elements up to a '}' or the end of the file. Skips any with a syntax error, and then sets
 * `*recovered` unless that is NULL. */
mana_node *ls_mana_parse_list(mana_parser *parser, mana_node *(*element)(mana_parser *parser),
                              bool *recovered);

/* ---- parse_expression.c ---- */
mana_node *ls_mana_parse_expression(mana_parser *parser);
mana_node *ls_mana_parse_path(mana_parser *parser);
mana_node *ls_mana_parse_type(mana_parser *parser);
/* With their parentheses. */
mana_node *ls_mana_parse_arguments(mana_parser *parser);
mana_node *ls_mana_parse_request(mana_parser *parser, mana_token_kind keyword);

/* ---- parse_statement.c ---- */
mana_node *ls_mana_parse_block(mana_parser *parser);
/* A type and a name, which begin a variable or a function. */
mana_node *ls_mana_parse_declared(mana_parser *parser);
/* The sizes and the initialiser after that. */
mana_node *ls_mana_finish_variable(mana_parser *parser, mana_node *variable);
mana_node *ls_mana_parse_constant(mana_parser *parser);

#endif
