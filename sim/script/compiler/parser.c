/* Tokens, errors and recovery, for the three parts of the parser. */
#include "script/compiler/parser.h"

#define LONGEST_QUOTE 40

void ls_mana_advance(mana_parser *parser) {
    parser->braces += parser->token.kind == TOKEN_OPEN_BRACE;
    parser->braces -= parser->token.kind == TOKEN_CLOSE_BRACE;
    parser->previous = parser->token;
    parser->token = ls_mana_scan(&parser->lexer);
    parser->context->at = parser->token.at;
}

bool ls_mana_accept(mana_parser *parser, mana_token_kind kind) {
    bool seen = mana_sees(parser, kind);
    if (seen) {
        ls_mana_advance(parser);
    }
    return seen;
}

/* One for each line: a second is usually the echo of the first. */
static void report(mana_parser *parser, mana_position at, const char *text) {
    bool is_echo = parser->mistakes > 0 && at.line == parser->mistake_line;
    if (!parser->lost && !is_echo && parser->token.kind != TOKEN_INVALID) {
        ls_mana_error(parser->context, at, "%s", text);
    }
    parser->mistakes++;
    parser->mistake_line = at.line;
}

void ls_mana_syntax_error(mana_parser *parser, const char *text) {
    report(parser, parser->token.at, text);
    parser->lost = true;
}

static bool has_question_mark(const mana_token *token) {
    return token->kind == TOKEN_NAME && strchr(token->name->text, '?') != NULL;
}

void ls_mana_expected(mana_parser *parser, const char *what) {
    const mana_token *token = &parser->token;
    char text[256];
    ls_text_format(text, sizeof text, "expected %s, found ", what);
    if (token->kind == TOKEN_END || token->kind == TOKEN_STRING_LITERAL) {
        ls_text_append(text, sizeof text, "%s", ls_mana_spellings[token->kind]);
    } else {
        bool reserved = token->kind >= TOKEN_VOID && token->kind < TOKEN_ASSIGN;
        ls_text_append(text, sizeof text, "%s'%.*s'", reserved ? "the keyword " : "",
                       token->size < LONGEST_QUOTE ? (int)token->size : LONGEST_QUOTE,
                       token->at.source->text + token->at.offset);
    }
    if (has_question_mark(token) || has_question_mark(&parser->previous)) {
        ls_text_append(text, sizeof text, " ('?' is a letter, so a conditional needs spaces)");
    }
    ls_mana_syntax_error(parser, text);
}

void ls_mana_expect(mana_parser *parser, mana_token_kind kind) {
    if (parser->lost || ls_mana_accept(parser, kind)) {
        return;
    }
    if (kind == TOKEN_SEMICOLON && parser->token.at.line != parser->previous.at.line) {
        /* Nearly always just forgotten, so carry on as if it were there. */
        mana_position end = parser->previous.at;
        end.offset += parser->previous.size;
        report(parser, end, "expected ';' at the end of this line");
        return;
    }
    char what[32];
    ls_text_format(what, sizeof what, kind < TOKEN_VOID ? "%s" : "'%s'", ls_mana_spellings[kind]);
    ls_mana_expected(parser, what);
}

mana_name *ls_mana_expect_name(mana_parser *parser) {
    ls_mana_expect(parser, TOKEN_NAME);
    return parser->lost ? NULL : parser->previous.name;
}

mana_lexer ls_mana_look_ahead(const mana_parser *parser) {
    mana_lexer copy = parser->lexer;
    copy.quiet = true;
    return copy;
}

void ls_mana_descend(mana_parser *parser) {
    if (++parser->nesting > MANA_MAX_NESTING) {
        ls_mana_give_up(parser->context, "this is nested more than %d deep", MANA_MAX_NESTING);
    }
}

mana_node *ls_mana_node(mana_parser *parser, mana_node_kind kind) {
    mana_node *node = MANA_NEW(parser->context, mana_node);
    node->kind = kind;
    node->token = parser->token.kind;
    node->at = parser->token.at;
    return node;
}

void ls_mana_add(mana_list *list, mana_node *nodes) {
    *(list->last == NULL ? &list->first : &list->last->next) = nodes;
    for (; nodes != NULL; nodes = nodes->next) {
        list->last = nodes;
    }
}

/* Skips past the ';' or '}' that ends the element, or up to the '}' that ends the list. */
static void recover(mana_parser *parser, int braces) {
    while (parser->token.kind != TOKEN_END) {
        mana_token_kind kind = parser->token.kind;
        if (kind == TOKEN_CLOSE_BRACE && parser->braces <= braces) {
            parser->lost = false;
            return;
        }
        ls_mana_advance(parser);
        if (parser->braces <= braces && (kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE) &&
            parser->token.kind != TOKEN_ELSE) {
            parser->lost = false;
            return;
        }
    }
}

mana_node *ls_mana_parse_list(mana_parser *parser, mana_node *(*element)(mana_parser *parser),
                              bool *recovered) {
    mana_list list = {0};
    int braces = parser->braces;
    while (!parser->lost && !mana_sees(parser, TOKEN_CLOSE_BRACE) &&
           !mana_sees(parser, TOKEN_END)) {
        mana_node *nodes = element(parser);
        if (!parser->lost) {
            ls_mana_add(&list, nodes);
            continue;
        }
        if (recovered != NULL) {
            *recovered = true;
        }
        recover(parser, braces);
    }
    return list.first;
}
