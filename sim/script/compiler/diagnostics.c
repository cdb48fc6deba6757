#include "script/compiler/context.h"

#define SHOWN_BEFORE 120 /* bytes of a long line, around the column */
#define SHOWN_AFTER 80

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* Near enough to put a caret under the right place after Japanese text. */
static bool is_wide(uint32_t point) {
    return (point >= 0x2E80 && point <= 0xD7A3) || (point >= 0xF900 && point <= 0xFAFF) ||
           (point >= 0xFF00 && point <= 0xFF60) || point >= 0x1F300;
}

static char *keep(mana_context *context, const char *text, size_t size) {
    return ls_mana_copy_text(context, &context->result->arena, text, size);
}

/* Keeps the length, so that the caret still fits. */
static void make_printable(char *text, size_t size) {
    for (size_t at = 0; at < size; at++) {
        if (text[at] == '\t') {
            text[at] = ' ';
        } else if (text[at] == '\0') {
            text[at] = '?';
        }
    }
    ls_text_clean(text);
}

static const char *caret_for(mana_context *context, const char *line, size_t size) {
    char caret[SHOWN_BEFORE + 1];
    size_t width = 0;
    for (size_t at = 0; at < size;) {
        uint32_t point = 0;
        size_t length = ls_utf8_decode(line + at, size - at, &point);
        width += length > 1 && is_wide(point) ? 2 : 1;
        at += length > 0 ? length : 1;
    }
    memset(caret, ' ', width);
    caret[width] = '^';
    return keep(context, caret, width + 1);
}

static void quote_line(mana_context *context, mana_position at, ls_diagnostic *diagnostic) {
    const char *text = at.source->text;
    size_t start = at.offset;
    size_t end = at.offset;
    for (; start > 0 && text[start - 1] != '\n'; start--) {
        diagnostic->column += !continues_character(text[start - 1]);
    }
    while (at.offset - start > SHOWN_BEFORE ||
           (start < at.offset && continues_character(text[start]))) {
        start++;
    }
    while (end < at.source->size && text[end] != '\n' && text[end] != '\r' &&
           end - at.offset < SHOWN_AFTER + (continues_character(text[end]) ? 3U : 0U)) {
        end++;
    }
    char *line = keep(context, text + start, end - start);
    make_printable(line, end - start);
    diagnostic->source_line = line;
    diagnostic->caret = caret_for(context, line, at.offset - start);
}

LS_PRINTF(4, 0)
static void add(mana_context *context, mana_position at, bool is_error, const char *format,
                va_list arguments) {
    ls_compilation *result = context->result;
    char text[LS_TEXT_SIZE];
    ls_text_vformat(text, sizeof text, format, arguments);
    size_t count = result->errors + result->warnings;
    size_t place = count;
    while (place > 0 && result->notes[place - 1].order > at.order) {
        place--;
    }
    /* The destination of `a += b` is compiled twice. */
    for (size_t i = place; i > 0 && result->notes[i - 1].order == at.order; i--) {
        if (strcmp(result->notes[i - 1].diagnostic.text, text) == 0) {
            return;
        }
    }
    char *file = keep(context, at.file->text, at.file->size);
    ls_text_clean(file);
    mana_note note = {
        {is_error, file, (int32_t)at.line, 1, keep(context, text, strlen(text)), "", ""}, at.order};
    quote_line(context, at, &note.diagnostic);
    memmove(&result->notes[place + 1], &result->notes[place], (count - place) * sizeof note);
    result->notes[place] = note;
    *(is_error ? &result->errors : &result->warnings) += 1;
}

void ls_mana_error(mana_context *context, mana_position at, const char *format, ...) {
    if (context->result->errors == MANA_MAX_DIAGNOSTICS) {
        context->at = at;
        ls_mana_give_up(context, "too many errors; the rest are not shown");
    }
    va_list arguments;
    va_start(arguments, format);
    add(context, at, true, format, arguments);
    va_end(arguments);
}

void ls_mana_warn(mana_context *context, mana_position at, const char *format, ...) {
    if (context->result->warnings < MANA_MAX_DIAGNOSTICS) {
        va_list arguments;
        va_start(arguments, format);
        add(context, at, false, format, arguments);
        va_end(arguments);
    }
}

void ls_mana_give_up(mana_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(context, context->at, true, format, arguments);
    va_end(arguments);
    longjmp(context->escape, 1);
}
