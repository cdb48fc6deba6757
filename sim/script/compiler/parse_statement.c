#include "script/compiler/parser.h"

static mana_node *parse_statement(mana_parser *parser);

static mana_node *begin(mana_parser *parser, mana_node_kind kind) {
    mana_node *node = ls_mana_node(parser, kind);
    ls_mana_advance(parser);
    return node;
}

static mana_node *end(mana_parser *parser, mana_node *node) {
    ls_mana_expect(parser, TOKEN_SEMICOLON);
    return node;
}

mana_node *ls_mana_parse_declared(mana_parser *parser) {
    mana_node *type = ls_mana_parse_type(parser);
    mana_node *node = ls_mana_node(parser, NODE_VARIABLE);
    node->a = type;
    node->name = ls_mana_expect_name(parser);
    return node;
}

mana_node *ls_mana_finish_variable(mana_parser *parser, mana_node *variable) {
    mana_list sizes = {0};
    while (ls_mana_accept(parser, TOKEN_OPEN_BRACKET)) {
        ls_mana_add(&sizes, ls_mana_parse_expression(parser));
        ls_mana_expect(parser, TOKEN_CLOSE_BRACKET);
    }
    variable->list = sizes.first;
    variable->b = ls_mana_accept(parser, TOKEN_ASSIGN) ? ls_mana_parse_expression(parser) : NULL;
    return variable;
}

mana_node *ls_mana_parse_constant(mana_parser *parser) {
    ls_mana_advance(parser);
    mana_node *constant = ls_mana_parse_declared(parser);
    constant->kind = NODE_CONSTANT;
    ls_mana_expect(parser, TOKEN_ASSIGN);
    constant->b = ls_mana_parse_expression(parser);
    return end(parser, constant);
}

static bool sees_declaration(const mana_parser *parser) {
    mana_token_kind kind = parser->token.kind;
    if (kind != TOKEN_NAME) {
        return kind >= TOKEN_VOID && kind <= TOKEN_ACTOR;
    }
    mana_lexer ahead = ls_mana_look_ahead(parser);
    do {
        kind = ls_mana_scan(&ahead).kind;
    } while (kind == TOKEN_SCOPE && ls_mana_scan(&ahead).kind == TOKEN_NAME);
    return kind == TOKEN_NAME;
}

static mana_node *parse_variable_or_expression(mana_parser *parser) {
    return sees_declaration(parser)
               ? ls_mana_finish_variable(parser, ls_mana_parse_declared(parser))
               : ls_mana_parse_expression(parser);
}

/* `await` is not reserved: it is a wait only if a target follows. */
static bool sees_await(const mana_parser *parser) {
    mana_lexer ahead = ls_mana_look_ahead(parser);
    if (strcmp(parser->token.name->text, "await") != 0 || ls_mana_scan(&ahead).kind != TOKEN_OPEN) {
        return false;
    }
    for (int depth = 1; depth > 0;) {
        mana_token_kind kind = ls_mana_scan(&ahead).kind;
        if (kind == TOKEN_ARROW && depth == 1) {
            return true;
        }
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_END || kind == TOKEN_CLOSE_BRACE) {
            break;
        }
        depth += (kind == TOKEN_OPEN) - (kind == TOKEN_CLOSE);
    }
    return false;
}

static mana_node *parse_from_name(mana_parser *parser) {
    mana_lexer ahead = ls_mana_look_ahead(parser);
    if (ls_mana_scan(&ahead).kind == TOKEN_COLON) {
        mana_node *label = begin(parser, NODE_LABEL);
        label->name = parser->previous.name;
        ls_mana_advance(parser);
        return label;
    }
    return end(parser, sees_await(parser) ? ls_mana_parse_request(parser, TOKEN_AWAIT_COMPLETION)
                                          : parse_variable_or_expression(parser));
}

static mana_node *parse_condition(mana_parser *parser) {
    ls_mana_expect(parser, TOKEN_OPEN);
    mana_node *condition = ls_mana_parse_expression(parser);
    ls_mana_expect(parser, TOKEN_CLOSE);
    return condition;
}

/* A chain of `else if` is read in a loop, so that its length is not a depth. */
static mana_node *parse_if(mana_parser *parser) {
    mana_node *first = begin(parser, NODE_IF);
    for (mana_node *node = first;; node = node->c) {
        node->a = parse_condition(parser);
        node->b = parse_statement(parser);
        if (!ls_mana_accept(parser, TOKEN_ELSE)) {
            return first;
        }
        if (!mana_sees(parser, TOKEN_IF)) {
            node->c = parse_statement(parser);
            return first;
        }
        node->c = begin(parser, NODE_IF);
    }
}

static mana_node *parse_loop(mana_parser *parser) {
    mana_node *loop = begin(parser, NODE_LOOP);
    if (loop->token == TOKEN_WHILE) {
        loop->b = parse_condition(parser);
    } else if (loop->token == TOKEN_FOR) {
        ls_mana_expect(parser, TOKEN_OPEN);
        if (mana_sees(parser, TOKEN_SEMICOLON)) {
            ls_mana_syntax_error(parser, "'for' needs all three parts: use 'loop' or 'while'");
        }
        loop->a = end(parser, parse_variable_or_expression(parser));
        loop->b = end(parser, ls_mana_parse_expression(parser));
        loop->c = ls_mana_parse_expression(parser);
        ls_mana_expect(parser, TOKEN_CLOSE);
    }
    loop->d = parse_statement(parser);
    if (loop->token == TOKEN_DO) {
        ls_mana_expect(parser, TOKEN_WHILE);
        loop->b = end(parser, parse_condition(parser));
    }
    return loop;
}

static bool sees_case(const mana_parser *parser) {
    return mana_sees(parser, TOKEN_CASE) || mana_sees(parser, TOKEN_DEFAULT);
}

static mana_node *parse_case_or_statement(mana_parser *parser) {
    if (!sees_case(parser)) {
        return parse_statement(parser);
    }
    mana_node *arm = begin(parser, NODE_CASE);
    arm->a = arm->token == TOKEN_CASE ? ls_mana_parse_expression(parser) : NULL;
    ls_mana_expect(parser, TOKEN_COLON);
    return arm;
}

static mana_node *parse_switch(mana_parser *parser) {
    mana_node *node = begin(parser, NODE_SWITCH);
    node->a = parse_condition(parser);
    ls_mana_expect(parser, TOKEN_OPEN_BRACE);
    if (!sees_case(parser)) {
        ls_mana_expected(parser, "'case' or 'default'");
    }
    node->list = ls_mana_parse_list(parser, parse_case_or_statement, NULL);
    ls_mana_expect(parser, TOKEN_CLOSE_BRACE);
    return node;
}

mana_node *ls_mana_parse_block(mana_parser *parser) {
    mana_node *block = ls_mana_node(parser, NODE_BLOCK);
    uint32_t mistakes = parser->mistakes;
    ls_mana_expect(parser, TOKEN_OPEN_BRACE);
    block->list = ls_mana_parse_list(parser, parse_statement, NULL);
    ls_mana_expect(parser, TOKEN_CLOSE_BRACE);
    block->broken = parser->mistakes != mistakes;
    return block;
}

static mana_node *parse_simple_statement(mana_parser *parser) {
    mana_node *node = NULL;
    switch (parser->token.kind) {
    case TOKEN_SEMICOLON:
        return ls_mana_node(parser, NODE_NOTHING);
    case TOKEN_GOTO:
        node = begin(parser, NODE_GOTO);
        node->name = ls_mana_expect_name(parser);
        return node;
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
        return begin(parser, NODE_CONTROL);
    case TOKEN_YIELD:
    case TOKEN_HALT:
    case TOKEN_REFUSE:
    case TOKEN_COMPLY:
        node = begin(parser, NODE_CONTROL);
        ls_mana_expect(parser, TOKEN_OPEN);
        ls_mana_expect(parser, TOKEN_CLOSE);
        return node;
    case TOKEN_RETURN:
        node = begin(parser, NODE_RETURN);
        node->a = mana_sees(parser, TOKEN_SEMICOLON) ? NULL : ls_mana_parse_expression(parser);
        return node;
    case TOKEN_ROLLBACK:
        node = begin(parser, NODE_ROLLBACK);
        node->a = ls_mana_parse_expression(parser);
        return node;
    case TOKEN_PRINT:
        node = begin(parser, NODE_PRINT);
        node->list = ls_mana_parse_arguments(parser);
        return node;
    case TOKEN_JOIN:
        node = begin(parser, NODE_JOIN);
        ls_mana_expect(parser, TOKEN_OPEN);
        node->a = ls_mana_parse_expression(parser);
        ls_mana_expect(parser, TOKEN_COMMA);
        node->b = ls_mana_parse_expression(parser);
        ls_mana_expect(parser, TOKEN_CLOSE);
        return node;
    case TOKEN_AWAIT_START:
    case TOKEN_AWAIT_COMPLETION:
        return ls_mana_parse_request(parser, parser->token.kind);
    default:
        return parse_variable_or_expression(parser);
    }
}

static mana_node *parse_any_statement(mana_parser *parser) {
    switch (parser->token.kind) {
    case TOKEN_OPEN_BRACE:
        return ls_mana_parse_block(parser);
    case TOKEN_IF:
        return parse_if(parser);
    case TOKEN_LOOP:
    case TOKEN_WHILE:
    case TOKEN_DO:
    case TOKEN_FOR:
        return parse_loop(parser);
    case TOKEN_SWITCH:
        return parse_switch(parser);
    case TOKEN_LOCK: {
        mana_node *block = begin(parser, NODE_BLOCK);
        block->list = parse_statement(parser);
        return block;
    }
    case TOKEN_CONST:
        return ls_mana_parse_constant(parser);
    case TOKEN_NAME:
        return parse_from_name(parser);
    default:
        return end(parser, parse_simple_statement(parser));
    }
}

static mana_node *parse_statement(mana_parser *parser) {
    if (parser->lost) {
        return ls_mana_node(parser, NODE_NOTHING);
    }
    ls_mana_descend(parser);
    mana_node *statement = parse_any_statement(parser);
    parser->nesting--;
    return statement;
}
