#include "play/passphrase.h"

#include "base/error.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

/* Returns the new size, or the capacity if the text is not valid or does not fit. */
static size_t from_utf16(char *bytes, size_t size, char text[PASSPHRASE_CAPACITY]) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    size_t room = PASSPHRASE_CAPACITY;
    if ((intptr_t)converter == -1) {
        return PASSPHRASE_CAPACITY;
    }
    bool converted = iconv(converter, &bytes, &size, &text, &room) != (size_t)-1;
    iconv_close(converter);
    return converted ? PASSPHRASE_CAPACITY - room : PASSPHRASE_CAPACITY;
}

static size_t to_utf8(char *bytes, size_t size, char text[PASSPHRASE_CAPACITY]) {
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
        return from_utf16(bytes, size, text);
    }
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    memcpy(text, bytes + mark, size - mark);
    return size - mark;
}

ls_result read_passphrase(const char *path, char text[PASSPHRASE_CAPACITY], ls_error *error) {
    char bytes[PASSPHRASE_CAPACITY];
    FILE *file = fopen(path, "rb");
    size_t size = file != NULL ? fread(bytes, 1, sizeof bytes, file) : 0;
    bool unreadable = file == NULL || ferror(file) != 0;
    int cause = errno;
    if (file != NULL) {
        fclose(file);
    }
    if (unreadable) {
        return LS_FAIL(error, LS_ERROR_FILE, "The passphrase file %s cannot be read: %s.", path,
                       strerror(cause));
    }
    size = size < sizeof bytes ? to_utf8(bytes, size, text) : PASSPHRASE_CAPACITY;
    if (size == PASSPHRASE_CAPACITY) {
        return LS_FAIL(error, LS_ERROR_LIMIT,
                       "The passphrase file %s is not text of under %d bytes.", path,
                       PASSPHRASE_CAPACITY);
    }
    while (size > 0 && (text[size - 1] == '\n' || text[size - 1] == '\r')) {
        size--;
    }
    text[size] = '\0';
    if (size == 0 || !ls_text_is_clean(text, size)) {
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "The passphrase file %s must hold one line of UTF-8 text.", path);
    }
    return LS_OK;
}
