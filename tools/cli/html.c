#include "cli/html.h"

#include "base/text.h"

#include <string.h>

void html_write_text(FILE *file, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        uint32_t code_point;
        size_t length = ls_utf8_decode(text, left, &code_point);
        if (length == 0 || (*text != '\n' && !ls_text_is_clean(text, length))) {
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
