/* Finding and taking in source files. */
#include "script/compiler/context.h"

#define UTF8_BOM "\xEF\xBB\xBF"
#define SEPARATORS "/\\"

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

/* The length of "/" or "C:/" at the start, or 0 for a relative path. */
static size_t root_size(const char *path) {
    if (is_separator(path[0])) {
        return 1;
    }
    return path[0] != '\0' && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

static size_t folder_size(const char *path, size_t size) {
    while (size > 0 && !is_separator(path[size - 1])) {
        size--;
    }
    return size;
}

mana_name *ls_mana_resolve_path(mana_context *context, const mana_name *from, const char *path) {
    char joined[MANA_MAX_PATH + 2];
    size_t size = from == NULL || root_size(path) > 0 ? 0 : folder_size(from->text, from->size);
    if (size + strlen(path) > MANA_MAX_PATH) {
        return NULL;
    }
    size_t root = root_size(size > 0 ? from->text : path);
    if (size > 0) {
        memcpy(joined, from->text, size);
    } else {
        memcpy(joined, path, root);
        size = root;
        path += root;
    }
    while (*path != '\0') {
        size_t length = strcspn(path, SEPARATORS);
        size_t parent = size > root ? folder_size(joined, size - 1) : size;
        bool can_go_up =
            size > root && !(size - parent == 3 && memcmp(joined + parent, "..", 2) == 0);
        if (length == 2 && memcmp(path, "..", 2) == 0 && can_go_up) {
            size = parent;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            memcpy(joined + size, path, length);
            size += length;
            joined[size++] = '/';
        }
        path += length + (path[length] != '\0');
    }
    return ls_mana_intern(context, joined, size > root ? size - 1 : size);
}

/* A CR ends a line too, unless it only leads up to an LF. */
static void convert_line_ends(char *text, size_t size) {
    bool before_lf = false;
    for (size_t at = size; at-- > 0;) {
        if (text[at] != '\r') {
            before_lf = text[at] == '\n';
        } else if (!before_lf) {
            text[at] = '\n';
        }
    }
}

mana_source *ls_mana_open(mana_context *context, mana_name *path, const void *text, size_t size,
                          ls_error *why) {
    const ls_script_source *host = &context->source;
    if (text == NULL && host->read == NULL) {
        ls_error_set(why, LS_ERROR_FILE, "The host gives this script no files to read.");
        return NULL;
    }
    ls_error_set(why, LS_ERROR_FILE, "The host could not supply it.");
    if (text == NULL && !host->read(host->context, path->text, &text, &size, why)) {
        why->text[sizeof why->text - 1] = '\0';
        return NULL;
    }
    if (++context->files_read > MANA_MAX_FILES) {
        ls_mana_give_up(context, "the program reads more than %d files", MANA_MAX_FILES);
    }
    if (size > MANA_MAX_SOURCE_SIZE - context->bytes_read) {
        ls_mana_give_up(context, "the program's sources are larger than 4 MiB");
    }
    context->bytes_read += (uint32_t)size;
    char *copy = ls_mana_copy_text(context, &context->arena, text, size);
    convert_line_ends(copy, size);
    size_t skipped = strncmp(copy, UTF8_BOM, strlen(UTF8_BOM)) == 0 ? strlen(UTF8_BOM) : 0;
    mana_source *source = MANA_NEW(context, mana_source);
    *source = (mana_source){path, copy + skipped, (uint32_t)(size - skipped), path};
    path->was_read = true;
    return source;
}
