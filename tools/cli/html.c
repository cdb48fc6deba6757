#include "cli/html.h"

#include "embedded.h"

#include <string.h>

enum {
    TEXT_SIZE = 8192
};

void html_write_text(FILE *file, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        uint32_t point = 0;
        size_t length = ls_utf8_decode(text, left, &point);
        bool breaks_xml = point == 0xFFFE || point == 0xFFFF;
        if (length == 0 || breaks_xml || (*text != '\n' && !ls_text_is_clean(text, length))) {
            fputc('?', file);
            length = length > 0 ? length : 1;
        } else if (strchr("&<>\"'", *text) != NULL) {
            fprintf(file, "&#%d;", *text);
        } else {
            fwrite(text, 1, length, file);
        }
        text += length;
        left -= length;
    }
}

LS_PRINTF(3, 0)
static void write_element(FILE *file, const char *tag, const char *format, va_list arguments) {
    char text[TEXT_SIZE];
    ls_text_vformat(text, sizeof text, format, arguments);
    fprintf(file, "<%s>", tag);
    html_write_text(file, text);
    fprintf(file, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void html_write_element(FILE *file, const char *tag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_element(file, tag, format, arguments);
    va_end(arguments);
}

void html_write_fact(FILE *file, const char *name, const char *format, ...) {
    html_write_element(file, "dt", "%s", name);
    va_list arguments;
    va_start(arguments, format);
    write_element(file, "dd", format, arguments);
    va_end(arguments);
}

void html_write_source(FILE *file, const char *tag, const char *const *lines) {
    fprintf(file, "<%s>\n", tag);
    for (; *lines != NULL; lines++) {
        fprintf(file, "%s\n", *lines);
    }
    fprintf(file, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void html_begin_page(FILE *file, const char *format, ...) {
    char title[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(title, sizeof title, format, arguments);
    va_end(arguments);
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n",
          file);
    html_write_element(file, "title", "%s", title);
    html_write_source(file, "style", (const char *const[]){PAGE_CSS, NULL});
    html_write_element(file, "h1", "%s", title);
}

void html_end_page(FILE *file) {
    fputs("</html>\n", file);
}
