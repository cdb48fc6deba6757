/* Declarations at the level of a file, an actor or a struct. */
#include "script/compiler/parser.h"

static mana_node *parse_file(mana_parser *parser, const mana_source *source);

static mana_node *parse_members(mana_parser *parser, mana_node *(*member)(mana_parser *parser)) {
    ls_mana_expect(parser, TOKEN_OPEN_BRACE);
    ls_mana_descend(parser);
    mana_node *members = ls_mana_parse_list(parser, member, &parser->lost_declaration);
    parser->nesting--;
    ls_mana_expect(parser, TOKEN_CLOSE_BRACE);
    return members;
}

static mana_node *parse_parameters(mana_parser *parser) {
    mana_list parameters = {0};
    ls_mana_expect(parser, TOKEN_OPEN);
    if (!parser->lost && !mana_sees(parser, TOKEN_CLOSE)) {
        do {
            ls_mana_add(&parameters,
                        ls_mana_finish_variable(parser, ls_mana_parse_declared(parser)));
        } while (ls_mana_accept(parser, TOKEN_COMMA));
    }
    ls_mana_expect(parser, TOKEN_CLOSE);
    return parameters.first;
}

static mana_node *finish_variable(mana_parser *parser, mana_node *variable) {
    ls_mana_finish_variable(parser, variable);
    ls_mana_expect(parser, TOKEN_SEMICOLON);
    return variable;
}

static mana_node *parse_variable(mana_parser *parser) {
    return finish_variable(parser, ls_mana_parse_declared(parser));
}

static mana_node *parse_variable_or_function(mana_parser *parser) {
    bool is_native = ls_mana_accept(parser, TOKEN_NATIVE);
    mana_node *node = ls_mana_parse_declared(parser);
    if (!is_native && !mana_sees(parser, TOKEN_OPEN)) {
        return finish_variable(parser, node);
    }
    node->kind = NODE_FUNCTION;
    node->list = parse_parameters(parser);
    if (is_native) {
        ls_mana_expect(parser, TOKEN_SEMICOLON);
    } else {
        node->b = ls_mana_parse_block(parser);
    }
    return node;
}

static mana_node *parse_named(mana_parser *parser, mana_node_kind kind) {
    mana_node *node = ls_mana_node(parser, kind);
    ls_mana_advance(parser);
    node->at = parser->token.at;
    node->name = ls_mana_expect_name(parser);
    return node;
}

/* Mana 1.0 refuses parameters between the action's own parentheses, so they follow `with`. */
static mana_node *parse_action(mana_parser *parser) {
    mana_node *action = parse_named(parser, NODE_ACTION);
    if (ls_mana_accept(parser, TOKEN_OPEN) && !ls_mana_accept(parser, TOKEN_CLOSE)) {
        ls_mana_syntax_error(parser, "an action's parameters follow 'with', as in: "
                                     "action walk with (int steps)");
    }
    if (mana_sees(parser, TOKEN_NAME) && strcmp(parser->token.name->text, "with") == 0) {
        ls_mana_advance(parser);
        action->list = parse_parameters(parser);
    }
    action->b = ls_mana_parse_block(parser);
    return action;
}

static mana_node *parse_with_path(mana_parser *parser, mana_node_kind kind) {
    mana_node *node = ls_mana_node(parser, kind);
    ls_mana_advance(parser);
    node->a = ls_mana_parse_path(parser);
    if (kind != NODE_NAMESPACE) {
        ls_mana_expect(parser, TOKEN_SEMICOLON);
    }
    return node;
}

static mana_node *parse_role_member(mana_parser *parser) {
    switch (parser->token.kind) {
    case TOKEN_ACTION:
        return parse_action(parser);
    case TOKEN_EXTEND:
        return parse_with_path(parser, NODE_EXTEND);
    case TOKEN_CONST:
        return ls_mana_parse_constant(parser);
    default:
        return parse_variable(parser);
    }
}

static mana_node *parse_included(mana_parser *parser, mana_position at, mana_name *path) {
    mana_context *context = parser->context;
    context->at = at;
    if (parser->include_depth == MANA_MAX_INCLUDE_DEPTH) {
        ls_mana_give_up(context, "files are included more than %d deep; does one include itself?",
                        MANA_MAX_INCLUDE_DEPTH);
    }
    ls_error why;
    const mana_source *source = ls_mana_open(context, path, NULL, 0, &why);
    if (source == NULL) {
        ls_mana_error(context, at, "cannot read \"%s\": %s", path->text, why.text);
        parser->lost_declaration = true;
        return NULL;
    }
    mana_parser inner = {
        .context = context, .nesting = parser->nesting, .include_depth = parser->include_depth + 1};
    mana_node *items = parse_file(&inner, source);
    parser->lost_declaration |= inner.lost_declaration;
    return items;
}

static mana_node *parse_include(mana_parser *parser) {
    bool once = parser->token.kind == TOKEN_IMPORT;
    ls_mana_advance(parser);
    mana_token file = parser->token;
    ls_mana_expect(parser, TOKEN_STRING_LITERAL);
    if (parser->lost) {
        return NULL;
    }
    mana_name *path = ls_mana_resolve_path(parser->context, file.at.source->path, file.name->text);
    if (path == NULL) {
        ls_mana_syntax_error(parser, "this path is longer than 1024 bytes");
        return NULL;
    }
    mana_node *items = once && path->was_read ? NULL : parse_included(parser, file.at, path);
    ls_mana_expect(parser, TOKEN_SEMICOLON);
    return items;
}

/* `static` and `allocate` once chose a memory area. Here there is only one. */
static mana_node *parse_storage(mana_parser *parser) {
    ls_mana_accept(parser, TOKEN_STATIC);
    if (ls_mana_accept(parser, TOKEN_ALLOCATE)) {
        ls_mana_expect(parser, TOKEN_INT_LITERAL);
    }
    return parse_members(parser, parse_variable);
}

/* `actor` also begins a variable or a function of that type. */
static bool sees_role(const mana_parser *parser) {
    if (parser->token.kind != TOKEN_ACTOR) {
        return parser->token.kind == TOKEN_PHANTOM || parser->token.kind == TOKEN_MODULE;
    }
    mana_lexer ahead = ls_mana_look_ahead(parser);
    ls_mana_scan(&ahead);
    return ls_mana_scan(&ahead).kind == TOKEN_OPEN_BRACE;
}

static mana_node *parse_item(mana_parser *parser) {
    mana_node *node = NULL;
    if (sees_role(parser)) {
        node = parse_named(parser, NODE_ROLE);
        node->list = parse_members(parser, parse_role_member);
        return node;
    }
    switch (parser->token.kind) {
    case TOKEN_STRUCT:
        node = parse_named(parser, NODE_STRUCT);
        node->list = parse_members(parser, parse_variable_or_function);
        return node;
    case TOKEN_NAMESPACE:
        node = parse_with_path(parser, NODE_NAMESPACE);
        node->list = parse_members(parser, parse_item);
        return node;
    case TOKEN_USING:
        return parse_with_path(parser, NODE_USING);
    case TOKEN_IMPORT:
    case TOKEN_INCLUDE:
        return parse_include(parser);
    case TOKEN_STATIC:
    case TOKEN_ALLOCATE:
        return parse_storage(parser);
    case TOKEN_CONST:
        return ls_mana_parse_constant(parser);
    case TOKEN_SEMICOLON:
        ls_mana_syntax_error(parser, "stray ';': none follows the '}' of a declaration");
        return NULL;
    default:
        return parse_variable_or_function(parser);
    }
}

static mana_node *parse_file(mana_parser *parser, const mana_source *source) {
    mana_list items = {0};
    parser->lexer = ls_mana_lexer_over(parser->context, source);
    ls_mana_advance(parser);
    for (;;) {
        ls_mana_add(&items, ls_mana_parse_list(parser, parse_item, &parser->lost_declaration));
        if (!mana_sees(parser, TOKEN_CLOSE_BRACE)) {
            return items.first;
        }
        ls_mana_syntax_error(parser, "this '}' closes nothing");
        ls_mana_advance(parser);
        parser->lost = false;
        parser->lost_declaration = true;
    }
}

bool ls_mana_parse(mana_context *context, const mana_source *source, mana_node **items) {
    mana_parser parser = {.context = context};
    *items = parse_file(&parser, source);
    return !parser.lost_declaration;
}
