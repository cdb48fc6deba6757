#include "script/compiler/parser.h"

typedef enum precedence {
    NOT_BINARY,
    LOGICAL,
    EQUALITY,
    ORDER,
    BIT_OR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    POWER
} precedence;

static const uint8_t PRECEDENCE[TOKEN_COUNT] = {
    [TOKEN_BOTH] = LOGICAL,      [TOKEN_EITHER] = LOGICAL,    [TOKEN_EQUAL] = EQUALITY,
    [TOKEN_UNEQUAL] = EQUALITY,  [TOKEN_LESS] = ORDER,        [TOKEN_AT_MOST] = ORDER,
    [TOKEN_GREATER] = ORDER,     [TOKEN_AT_LEAST] = ORDER,    [TOKEN_BAR] = BIT_OR,
    [TOKEN_CARET] = BIT_OR,      [TOKEN_AMPERSAND] = BIT_AND, [TOKEN_LEFT_SHIFT] = SHIFT,
    [TOKEN_RIGHT_SHIFT] = SHIFT, [TOKEN_PLUS] = SUM,          [TOKEN_MINUS] = SUM,
    [TOKEN_STAR] = PRODUCT,      [TOKEN_SLASH] = PRODUCT,     [TOKEN_PERCENT] = PRODUCT,
    [TOKEN_POWER] = POWER,
};

static void absorb(mana_node *node, const mana_node *child) {
    if (child != NULL) {
        node->height = child->height >= node->height ? (uint16_t)(child->height + 1) : node->height;
        node->has_call = node->has_call || child->has_call;
    }
}

/* A long chain such as a + b + c is flat for the parser, but deep for whatever walks the tree. */
static mana_node *seal(mana_parser *parser, mana_node *node) {
    absorb(node, node->a);
    absorb(node, node->b);
    absorb(node, node->c);
    for (const mana_node *item = node->list; item != NULL; item = item->next) {
        absorb(node, item);
    }
    if (node->height > MANA_MAX_NESTING) {
        ls_mana_give_up(parser->context, "this expression is nested more than %d deep",
                        MANA_MAX_NESTING);
    }
    return node;
}

/* A node for the current token, which is consumed. */
static mana_node *take(mana_parser *parser, mana_node_kind kind, mana_node *first) {
    mana_node *node = ls_mana_node(parser, kind);
    node->a = first;
    ls_mana_advance(parser);
    return node;
}

mana_node *ls_mana_parse_path(mana_parser *parser) {
    mana_node *path = NULL;
    do {
        mana_node *part = ls_mana_node(parser, NODE_NAME);
        part->name = ls_mana_expect_name(parser);
        part->a = path;
        path = seal(parser, part);
    } while (ls_mana_accept(parser, TOKEN_SCOPE));
    return path;
}

mana_node *ls_mana_parse_type(mana_parser *parser) {
    mana_token_kind kind = parser->token.kind;
    if (!parser->lost && kind >= TOKEN_VOID && kind <= TOKEN_ACTOR) {
        mana_node *type = take(parser, NODE_PLAIN_TYPE, NULL);
        type->type = (uint8_t)(kind - TOKEN_VOID);
        return type;
    }
    if (!mana_sees(parser, TOKEN_NAME)) {
        ls_mana_expected(parser, "a type");
    }
    return ls_mana_parse_path(parser);
}

mana_node *ls_mana_parse_arguments(mana_parser *parser) {
    mana_list arguments = {0};
    ls_mana_expect(parser, TOKEN_OPEN);
    if (!parser->lost && !mana_sees(parser, TOKEN_CLOSE)) {
        do {
            ls_mana_add(&arguments, ls_mana_parse_expression(parser));
        } while (ls_mana_accept(parser, TOKEN_COMMA));
    }
    ls_mana_expect(parser, TOKEN_CLOSE);
    return arguments.first;
}

mana_node *ls_mana_parse_request(mana_parser *parser, mana_token_kind keyword) {
    mana_node *request = take(parser, NODE_REQUEST, NULL);
    request->token = keyword;
    request->has_call = true;
    ls_mana_expect(parser, TOKEN_OPEN);
    request->a = ls_mana_parse_expression(parser);
    ls_mana_expect(parser, TOKEN_COMMA);
    request->b = ls_mana_parse_expression(parser);
    if (!ls_mana_accept(parser, TOKEN_ARROW)) {
        ls_mana_expected(parser, "'->' and an action, as in Guard->patrol()");
    }
    request->at = parser->token.at;
    request->name = ls_mana_expect_name(parser);
    request->list = mana_sees(parser, TOKEN_OPEN) ? ls_mana_parse_arguments(parser) : NULL;
    ls_mana_expect(parser, TOKEN_CLOSE);
    return seal(parser, request);
}

static mana_node *parse_number(mana_parser *parser, bool negated) {
    bool is_float = parser->token.kind == TOKEN_FLOAT_LITERAL;
    int64_t value = parser->token.value;
    value = negated && value != INT32_MIN ? -value : value;
    mana_node *literal = take(parser, NODE_LITERAL, NULL);
    literal->type = is_float ? TYPE_FLOAT : TYPE_INT;
    literal->token = negated ? TOKEN_MINUS : literal->token;
    literal->value = (int32_t)value;
    if (literal->value != value) {
        ls_mana_error(parser->context, literal->at, "this number is out of range: %s",
                      is_float ? "a float is fixed point, from -32768 to 32767.99998"
                               : "an int is from -2147483648 to 2147483647");
        literal->value = 1;
    }
    return literal;
}

static mana_node *parse_name_or_call(mana_parser *parser) {
    mana_node *node = ls_mana_parse_path(parser);
    if (!mana_sees(parser, TOKEN_OPEN)) {
        return node;
    }
    if (node->a != NULL) {
        ls_mana_syntax_error(parser, "a call cannot be qualified: open its namespace with 'using'");
    }
    node->kind = NODE_CALL;
    node->has_call = true;
    node->list = ls_mana_parse_arguments(parser);
    return seal(parser, node);
}

static mana_node *parse_primary(mana_parser *parser) {
    mana_node *node = NULL;
    switch (parser->lost ? TOKEN_INVALID : parser->token.kind) {
    case TOKEN_INT_LITERAL:
    case TOKEN_FLOAT_LITERAL:
        return parse_number(parser, false);
    case TOKEN_STRING_LITERAL:
        node = take(parser, NODE_LITERAL, NULL);
        node->type = TYPE_STRING;
        node->name = parser->previous.name;
        return node;
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NIL:
        node = take(parser, NODE_LITERAL, NULL);
        node->type = node->token == TOKEN_NIL ? TYPE_NIL : TYPE_BOOL;
        node->value = node->token == TOKEN_TRUE;
        return node;
    case TOKEN_THIS:
    case TOKEN_SELF:
    case TOKEN_SENDER:
    case TOKEN_PRIORITY:
        return take(parser, NODE_WORD, NULL);
    case TOKEN_SIZEOF:
        node = take(parser, NODE_SIZEOF, NULL);
        ls_mana_expect(parser, TOKEN_OPEN);
        node->a = ls_mana_parse_type(parser);
        ls_mana_expect(parser, TOKEN_CLOSE);
        return node;
    case TOKEN_REQUEST:
        return ls_mana_parse_request(parser, TOKEN_REQUEST);
    case TOKEN_NAME:
        return parse_name_or_call(parser);
    case TOKEN_OPEN:
        ls_mana_advance(parser);
        node = ls_mana_parse_expression(parser);
        node->parenthesised = true;
        ls_mana_expect(parser, TOKEN_CLOSE);
        return node;
    default:
        ls_mana_expected(parser, "a value");
        return ls_mana_node(parser, NODE_NOTHING);
    }
}

static bool sees_step(const mana_parser *parser) {
    return mana_sees(parser, TOKEN_INCREMENT) || mana_sees(parser, TOKEN_DECREMENT);
}

/* ++ and -- are += 1 and -= 1. */
static mana_node *take_step(mana_parser *parser, mana_node *place) {
    mana_node *one = ls_mana_node(parser, NODE_LITERAL);
    one->type = TYPE_INT;
    one->value = 1;
    mana_node *step = take(parser, NODE_ASSIGN, place);
    step->token = step->token == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS;
    step->b = one;
    return step;
}

static mana_node *parse_postfix(mana_parser *parser) {
    for (mana_node *node = parse_primary(parser);; node = seal(parser, node)) {
        if (mana_sees(parser, TOKEN_OPEN_BRACKET)) {
            node = take(parser, NODE_INDEX, node);
            node->b = ls_mana_parse_expression(parser);
            ls_mana_expect(parser, TOKEN_CLOSE_BRACKET);
        } else if (mana_sees(parser, TOKEN_DOT)) {
            node = take(parser, NODE_FIELD, node);
            node->at = parser->token.at;
            node->name = ls_mana_expect_name(parser);
            if (mana_sees(parser, TOKEN_OPEN)) {
                node->kind = NODE_CALL;
                node->has_call = true;
                node->list = ls_mana_parse_arguments(parser);
            }
        } else if (sees_step(parser)) {
            node = take_step(parser, node);
        } else {
            return node;
        }
    }
}

static mana_node *parse_unary(mana_parser *parser) {
    mana_node *node = NULL;
    if (sees_step(parser)) {
        node = take_step(parser, NULL);
    } else if (mana_sees(parser, TOKEN_MINUS) || mana_sees(parser, TOKEN_PLUS) ||
               mana_sees(parser, TOKEN_NOT) || mana_sees(parser, TOKEN_TILDE)) {
        node = take(parser, NODE_UNARY, NULL);
    } else {
        return parse_postfix(parser);
    }
    if (node->kind == NODE_UNARY && node->token == TOKEN_MINUS &&
        (mana_sees(parser, TOKEN_INT_LITERAL) || mana_sees(parser, TOKEN_FLOAT_LITERAL))) {
        return parse_number(parser, true);
    }
    ls_mana_descend(parser);
    node->a = parse_unary(parser);
    parser->nesting--;
    return seal(parser, node);
}

/* The operator at the top of an operand, unless it has parentheses. */
static mana_token_kind bare_operator(const mana_node *operand) {
    return operand->kind == NODE_BINARY && !operand->parenthesised ? operand->token : TOKEN_END;
}

static bool is_bitwise(mana_token_kind kind) {
    return PRECEDENCE[kind] == BIT_OR || PRECEDENCE[kind] == BIT_AND;
}

static void warn_of_surprise(mana_parser *parser, const mana_node *node) {
    mana_token_kind left = bare_operator(node->a);
    mana_token_kind right = bare_operator(node->b);
    bool compares = PRECEDENCE[node->token] == EQUALITY || PRECEDENCE[node->token] == ORDER;
    mana_token_kind first = TOKEN_END;
    if ((node->token == TOKEN_BOTH && left == TOKEN_EITHER) ||
        (node->token == TOKEN_CARET && left == TOKEN_BAR) || (compares && is_bitwise(left))) {
        first = left;
    } else if (compares && is_bitwise(right)) {
        first = right;
    }
    if (first != TOKEN_END) {
        ls_mana_warn(parser->context, node->at,
                     "'%s' is applied before '%s' here, unlike in C's precedence; add parentheses",
                     ls_mana_spellings[first], ls_mana_spellings[node->token]);
    }
    if (node->token == TOKEN_POWER && node->a->kind != NODE_BINARY &&
        node->a->token == TOKEN_MINUS && !node->a->parenthesised) {
        ls_mana_warn(parser->context, node->at,
                     "'-' has precedence over '**', so -a ** b is (-a) ** b; add parentheses");
    }
}

static mana_node *parse_binary(mana_parser *parser, int loosest) {
    mana_node *left = parse_unary(parser);
    while (!parser->lost && PRECEDENCE[parser->token.kind] >= loosest) {
        int level = PRECEDENCE[parser->token.kind];
        if ((level == EQUALITY || level == ORDER) && PRECEDENCE[bare_operator(left)] == level) {
            ls_mana_syntax_error(parser, "comparisons cannot be chained: join them with '&&'");
            break;
        }
        left = take(parser, NODE_BINARY, left);
        ls_mana_descend(parser);
        left->b = parse_binary(parser, level == POWER ? level : level + 1);
        parser->nesting--;
        warn_of_surprise(parser, seal(parser, left));
    }
    return left;
}

static mana_node *parse_conditional(mana_parser *parser) {
    ls_mana_descend(parser);
    mana_node *node = parse_binary(parser, LOGICAL);
    if (mana_sees(parser, TOKEN_QUESTION)) {
        node = take(parser, NODE_CONDITIONAL, node);
        node->b = ls_mana_parse_expression(parser);
        ls_mana_expect(parser, TOKEN_COLON);
        node->c = parse_conditional(parser);
        seal(parser, node);
    }
    parser->nesting--;
    return node;
}

/* Assignments are parsed wherever C allows them, so that a misplaced one gets a clear message. */
mana_node *ls_mana_parse_expression(mana_parser *parser) {
    mana_node *node = parse_conditional(parser);
    mana_token_kind kind = parser->token.kind;
    bool compound = kind >= TOKEN_PLUS_ASSIGN && kind <= TOKEN_RIGHT_SHIFT_ASSIGN;
    if (parser->lost || (kind != TOKEN_ASSIGN && !compound)) {
        return node;
    }
    node = take(parser, NODE_ASSIGN, node);
    node->token = compound ? kind - TOKEN_PLUS_ASSIGN + TOKEN_PLUS : kind;
    ls_mana_descend(parser);
    node->b = ls_mana_parse_expression(parser);
    parser->nesting--;
    return seal(parser, node);
}
