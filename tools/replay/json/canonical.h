/* One spelling for each JSON value: JavaScript's, with an object's members in order of name. So a
 * game sees the same bytes however a file was saved. */
#ifndef TOOLS_JSON_CANONICAL_H
#define TOOLS_JSON_CANONICAL_H

#include "cli/json.h"
#include "json/document.h"

void json_write_canonical(ls_buffer *to, const json_document *document, const json_node *node);

#endif
