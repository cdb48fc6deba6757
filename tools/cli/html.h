#ifndef CLI_HTML_H
#define CLI_HTML_H

#include <stdio.h>

/* Writes text so that it stays text, in an element or a quoted attribute of HTML or SVG. */
void html_write_text(FILE *file, const char *text);

#endif
