#include "script/compiler/lexer.h"

#define MAX_LINE_NUMBER 1000000000

#define SPELLING(name, text) text,
const char *const ls_mana_spellings[TOKEN_COUNT] = {"the end of the file",
                                                    "",
                                                    "a name",
                                                    "a whole number",
                                                    "a float",
                                                    "a string",
                                                    MANA_KEYWORDS(SPELLING)
                                                        MANA_PUNCTUATION(SPELLING)};

void ls_mana_reserve_keywords(mana_context *context) {
    for (int kind = TOKEN_VOID; kind < TOKEN_ASSIGN; kind++) {
        ls_mana_name(context, ls_mana_spellings[kind])->keyword = (uint8_t)kind;
    }
}

mana_lexer ls_mana_lexer_over(mana_context *context, const mana_source *source) {
    return (mana_lexer){context, {.source = source, .file = source->label, .line = 1}, false};
}

static const char *here(const mana_lexer *lexer) {
    return lexer->at.source->text + lexer->at.offset;
}

static bool at_end(const mana_lexer *lexer) {
    return lexer->at.offset >= lexer->at.source->size;
}

static void step(mana_lexer *lexer) {
    lexer->at.line += *here(lexer) == '\n';
    lexer->at.offset++;
}

static void skip_line(mana_lexer *lexer) {
    while (!at_end(lexer) && *here(lexer) != '\n') {
        step(lexer);
    }
}

static void complain(const mana_lexer *lexer, mana_position at, const char *text) {
    if (!lexer->quiet) {
        ls_mana_error(lexer->context, at, "%s", text);
    }
}

/* False if it never ends. */
static bool skip_comment(mana_lexer *lexer) {
    mana_position start = lexer->at;
    for (lexer->at.offset += 2; strncmp(here(lexer), "*/", 2) != 0; step(lexer)) {
        if (at_end(lexer)) {
            complain(lexer, start, "this comment is never closed");
            return false;
        }
        if (strncmp(here(lexer), "/*", 2) == 0) {
            complain(lexer, lexer->at, "'/*' inside a comment: comments do not nest");
        }
    }
    lexer->at.offset += 2;
    return true;
}

static char unescape(char letter) {
    const char *const letters = "nt\\\"";
    const char *found = letter == '\0' ? NULL : strchr(letters, letter);
    return "\n\t\\\""[found == NULL ? strlen(letters) : (size_t)(found - letters)];
}

static void scan_string(mana_lexer *lexer, mana_token *token) {
    const char *text = here(lexer) + 1;
    size_t size = 0;
    while (strchr("\"\r\n", text[size]) == NULL) {
        size += text[size] == '\\' && strchr("\r\n", text[size + 1]) == NULL ? 2 : 1;
    }
    bool closed = text[size] == '"';
    lexer->at.offset += (uint32_t)size + 1 + closed;
    token->kind = closed ? TOKEN_STRING_LITERAL : TOKEN_INVALID;
    if (!closed) {
        complain(lexer, token->at, "this string is not closed on its line");
        return;
    }
    char *value = ls_mana_allocate(lexer->context, &lexer->context->arena, size);
    size_t length = 0;
    for (size_t at = 0; at < size; at++) {
        if (text[at] != '\\') {
            value[length++] = text[at];
        } else if (unescape(text[++at]) != '\0') {
            value[length++] = unescape(text[at]);
        } else {
            mana_position escape = token->at;
            escape.offset += (uint32_t)at;
            complain(lexer, escape, "unknown escape: there are only \\n, \\t, \\\\ and \\\"");
        }
    }
    if (!ls_mana_is_printable(value, length)) {
        complain(lexer, token->at, "a string must be UTF-8, without control characters");
    } else if (length > MANA_MAX_STRING_SIZE) {
        complain(lexer, token->at, "a string can have at most 65535 bytes");
    }
    token->name = ls_mana_intern(lexer->context, value, length);
}

static void skip_blanks(mana_lexer *lexer) {
    lexer->at.offset += (uint32_t)strspn(here(lexer), " \t\r");
}

/* #line 12 "name": the next line is line 12 of that file. */
static void scan_line_directive(mana_lexer *lexer) {
    mana_position start = lexer->at;
    mana_token file = {.name = lexer->at.file};
    mana_number line = {.is_malformed = true};
    lexer->at.offset += (uint32_t)strlen("#line");
    skip_blanks(lexer);
    if (mana_is_digit(*here(lexer))) {
        line = ls_mana_read_number(here(lexer));
        lexer->at.offset += (uint32_t)line.size;
        skip_blanks(lexer);
    }
    if (*here(lexer) == '"') {
        file.at = lexer->at;
        scan_string(lexer, &file);
    }
    skip_line(lexer);
    if (line.is_malformed || line.is_float || line.value < 1 || line.value > MAX_LINE_NUMBER ||
        file.name->size > MANA_MAX_PATH) {
        complain(lexer, start, "expected #line NUMBER \"FILE\"");
        return;
    }
    lexer->at.line = (uint32_t)line.value - !at_end(lexer);
    lexer->at.file = file.name;
}

/* False after a comment that never ends. */
static bool skip_space(mana_lexer *lexer) {
    for (;;) {
        const char *text = here(lexer);
        if (*text != '\0' && strchr(" \t\r\n\f\v", *text) != NULL) {
            step(lexer);
        } else if (text[0] == '/' && text[1] == '/') {
            skip_line(lexer);
        } else if (text[0] == '/' && text[1] == '*') {
            if (!skip_comment(lexer)) {
                return false;
            }
        } else if (strncmp(text, "#line", strlen("#line")) == 0) {
            scan_line_directive(lexer);
        } else {
            return true;
        }
    }
}

static void scan_word(mana_lexer *lexer, mana_token *token) {
    const char *text = here(lexer);
    uint32_t size = 0;
    while (mana_is_letter(text[size]) || mana_is_digit(text[size]) || text[size] == '?') {
        size++;
    }
    lexer->at.offset += size;
    if (size == 1 && *text == '?') {
        token->kind = TOKEN_QUESTION;
    } else if (size > MANA_MAX_NAME) {
        complain(lexer, token->at, "a name can have at most 255 characters");
    } else {
        token->name = ls_mana_intern(lexer->context, text, size);
        token->kind = token->name->keyword != 0 ? token->name->keyword : TOKEN_NAME;
    }
}

static void scan_number(mana_lexer *lexer, mana_token *token) {
    mana_number number = ls_mana_read_number(here(lexer));
    lexer->at.offset += (uint32_t)number.size;
    token->kind = number.is_float ? TOKEN_FLOAT_LITERAL : TOKEN_INT_LITERAL;
    token->value = number.is_malformed ? 1 : number.value;
    if (number.is_malformed) {
        complain(lexer, token->at, "malformed number: write them as 12, 0xff, 0b101, 1.5 or 1.e3");
    } else if (number.is_too_small && !lexer->quiet) {
        ls_mana_warn(lexer->context, token->at,
                     "this is too small for a float, whose step is 1/65536, and becomes 0");
    }
}

static void scan_stray(mana_lexer *lexer, const mana_token *token) {
    const uint8_t *bytes = (const uint8_t *)here(lexer);
    char text[128];
    uint32_t point = 0;
    size_t length = ls_utf8_decode(here(lexer), lexer->at.source->size - lexer->at.offset, &point);
    if (lexer->at.offset == 0 && bytes[0] >= 0xFE && bytes[1] >= 0xFE) {
        complain(lexer, token->at, "this file is UTF-16: save it as UTF-8");
        lexer->at.offset = lexer->at.source->size;
        return;
    }
    if (length == 0) {
        ls_text_format(text, sizeof text, "stray byte 0x%02X: sources are UTF-8", bytes[0]);
    } else if (point > ' ' && point < 0x7F) {
        ls_text_format(text, sizeof text, "stray character '%c'", bytes[0]);
    } else {
        ls_text_format(text, sizeof text, "stray character U+%04lX", (unsigned long)point);
    }
    complain(lexer, token->at, text);
    do {
        step(lexer);
    } while (bytes[0] >= 0x80 && (uint8_t)*here(lexer) >= 0x80);
}

static void scan_punctuation(mana_lexer *lexer, mana_token *token) {
    const char *text = here(lexer);
    size_t longest = 0;
    for (int kind = TOKEN_ASSIGN; kind < TOKEN_COUNT; kind++) {
        const char *spelling = ls_mana_spellings[kind];
        if (*spelling == *text && strlen(spelling) > longest &&
            strncmp(text, spelling, strlen(spelling)) == 0) {
            longest = strlen(spelling);
            token->kind = (mana_token_kind)kind;
        }
    }
    lexer->at.offset += (uint32_t)longest;
    if (longest == 0) {
        scan_stray(lexer, token);
    }
}

mana_token ls_mana_scan(mana_lexer *lexer) {
    lexer->at.order = lexer->quiet ? 0 : ++lexer->context->tokens;
    bool readable = skip_space(lexer);
    mana_token token = {.kind = TOKEN_INVALID, .at = lexer->at};
    char first = *here(lexer);
    if (at_end(lexer)) {
        token.kind = readable ? TOKEN_END : TOKEN_INVALID;
    } else if (mana_is_letter(first) || first == '?') {
        scan_word(lexer, &token);
    } else if (mana_is_digit(first)) {
        scan_number(lexer, &token);
    } else if (first == '"') {
        scan_string(lexer, &token);
    } else {
        scan_punctuation(lexer, &token);
    }
    token.size = lexer->at.offset - token.at.offset;
    return token;
}
