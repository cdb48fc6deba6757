/* One spelling for each JSON value: JavaScript's, with an object's members in order of name. So a
 * game sees the same bytes however a file was saved. */
#ifndef TOOLS_JSON_SPELLING_H
#define TOOLS_JSON_SPELLING_H

#include "json/document.h"

static inline void spell(ls_buffer *to, const char *text) {
    ls_write_bytes(to, text, strlen(text));
}

void spell_integer(ls_buffer *to, int64_t value);
/* `value` is finite. */
void spell_number(ls_buffer *to, double value);
/* The reverse of json_to_text. Bytes that it could not have written become U+FFFD. */
void spell_string(ls_buffer *to, ls_bytes text);
void spell_value(ls_buffer *to, const json_document *document, const json_node *node);

#endif
