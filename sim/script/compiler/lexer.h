#ifndef LS_SCRIPT_COMPILER_LEXER_H
#define LS_SCRIPT_COMPILER_LEXER_H

#include "script/compiler/context.h"

/* clang-format off */
/* The first nine are in the order of mana_kind. */
#define MANA_KEYWORDS(X)                                                                           \
    X(VOID, "void") X(BOOL, "bool") X(CHAR, "char") X(SHORT, "short") X(INT, "int")                \
    X(FLOAT, "float") X(STRING, "string") X(POINTER, "pointer") X(ACTOR, "actor")                  \
    X(ACTION, "action") X(ALLOCATE, "allocate") X(AWAIT_COMPLETION, "awaitCompletion")             \
    X(AWAIT_START, "awaitStart") X(BREAK, "break") X(CASE, "case") X(COMPLY, "comply")             \
    X(CONST, "const") X(CONTINUE, "continue") X(DEFAULT, "default") X(DEFINE, "define")            \
    X(DO, "do") X(ELSE, "else") X(EXTEND, "extend") X(FALSE, "false") X(FOR, "for")                \
    X(GOTO, "goto") X(HALT, "halt") X(IF, "if") X(IMPORT, "import") X(INCLUDE, "include")          \
    X(JOIN, "join") X(LOCK, "lock") X(LOOP, "loop") X(MODULE, "module")                            \
    X(NAMESPACE, "namespace") X(NATIVE, "native") X(NIL, "Nil") X(PHANTOM, "phantom")              \
    X(PRINT, "print") X(PRIORITY, "priority") X(REFUSE, "refuse") X(REQUEST, "request")            \
    X(RETURN, "return") X(ROLLBACK, "rollback") X(SELF, "self") X(SENDER, "sender")                \
    X(SIZEOF, "sizeof") X(STATIC, "static") X(STRUCT, "struct") X(SWITCH, "switch")                \
    X(THIS, "this") X(TRUE, "true") X(UNDEF, "undef") X(USING, "using") X(WHILE, "while")          \
    X(YIELD, "yield")

/* The ten operators after ASSIGN have compound assignments, which follow in the same order. */
#define MANA_PUNCTUATION(X)                                                                        \
    X(ASSIGN, "=")                                                                                 \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%")                          \
    X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") X(LEFT_SHIFT, "<<") X(RIGHT_SHIFT, ">>")           \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=")          \
    X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=") X(BAR_ASSIGN, "|=") X(CARET_ASSIGN, "^=")    \
    X(LEFT_SHIFT_ASSIGN, "<<=") X(RIGHT_SHIFT_ASSIGN, ">>=")                                       \
    X(POWER, "**") X(BOTH, "&&") X(EITHER, "||") X(EQUAL, "==") X(UNEQUAL, "!=") X(LESS, "<")      \
    X(AT_LEAST, ">=") X(GREATER, ">") X(AT_MOST, "<=") X(NOT, "!") X(TILDE, "~")                   \
    X(INCREMENT, "++") X(DECREMENT, "--") X(QUESTION, "?") X(COLON, ":") X(SCOPE, "::")            \
    X(ARROW, "->") X(DOT, ".") X(COMMA, ",") X(SEMICOLON, ";") X(OPEN, "(") X(CLOSE, ")")          \
    X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}")

#define MANA_TOKEN_KIND(name, text) TOKEN_##name,
typedef enum mana_token_kind {
    TOKEN_END,
    TOKEN_INVALID, /* already reported */
    TOKEN_NAME,
    TOKEN_INT_LITERAL,
    TOKEN_FLOAT_LITERAL,
    TOKEN_STRING_LITERAL,
    MANA_KEYWORDS(MANA_TOKEN_KIND)
    MANA_PUNCTUATION(MANA_TOKEN_KIND)
    TOKEN_COUNT
} mana_token_kind;
/* clang-format on */

extern const char *const ls_mana_spellings[TOKEN_COUNT];

typedef struct mana_token {
    mana_token_kind kind;
    mana_position at;
    uint32_t size;
    mana_name *name; /* of an identifier or a string */
    int64_t value;   /* of a number; may be out of range, which depends on a sign before it */
} mana_token;

/* To look ahead, scan a copy with `quiet` set. */
typedef struct mana_lexer {
    mana_context *context;
    mana_position at;
    bool quiet;
} mana_lexer;

void ls_mana_reserve_keywords(mana_context *context);
mana_lexer ls_mana_lexer_over(mana_context *context, const mana_source *source);
mana_token ls_mana_scan(mana_lexer *lexer);

/* numbers.c. `text` is terminated and starts with a digit. */
typedef struct mana_number {
    size_t size;
    int64_t value;
    bool is_float, is_malformed;
    bool is_too_small; /* not zero, but rounds to it */
} mana_number;

mana_number ls_mana_read_number(const char *text);

static inline bool mana_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool mana_is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

#endif
