/* Pages that stand alone, in one look. Their policy forbids the browser to fetch anything.
 * page.css styles plain markup, `dl` as a list of facts, and the classes good, bad, quiet, number
 * (a right-aligned cell), wide (a box that scrolls sideways) and dense (a table that must fit a
 * phone). */
#ifndef CLI_HTML_H
#define CLI_HTML_H

#include "base/text.h"

#include <stdio.h>

/* Writes text so that it stays text, in an element or a quoted attribute of HTML, SVG or XML. */
void html_write_text(FILE *file, const char *text);

/* Each format gives text, never markup, of up to 8 KiB. */

/* The head of the page, and its title as a heading. */
void html_begin_page(FILE *file, const char *format, ...) LS_PRINTF(2, 3);
void html_end_page(FILE *file);
/* A whole element. `tag` may have attributes: "td class=number". */
void html_write_element(FILE *file, const char *tag, const char *format, ...) LS_PRINTF(3, 4);
/* One row of a `dl`. */
void html_write_fact(FILE *file, const char *name, const char *format, ...) LS_PRINTF(3, 4);

/* Lines of our own CSS or JavaScript, up to a NULL, as meson.build embeds them. */
void html_write_source(FILE *file, const char *tag, const char *const *lines);

#endif
