#include "cli/content.h"

#include "base/error.h"
#include "base/file.h"
#include "cli/input.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct gathering {
    const char *sought; /* if set, nothing is read, and this file gives LS_FINISHED */
    ls_content items[LS_MAX_CONTENT_ITEMS];
    ls_buffer bytes[LS_MAX_CONTENT_ITEMS];
    size_t count;
    size_t size;
} gathering;

void cli_content_init(cli_content *content) {
    *content = (cli_content){.table = {
                                 {"--content", "[NAME=]PATH",
                                  "a map or mod: a file, or each file of a folder, under its own "
                                  "name or NAME; repeatable",
                                  .list = &content->paths},
                                 {"--cache", "FOLDER", "where matches keep content, by its hash",
                                  .text = &content->sources.cache},
                             }};
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static ls_result add_file(gathering *all, const char *name, size_t name_size, const char *path,
                          ls_error *error) {
    if (all->sought != NULL) {
        return ls_same_file(path, all->sought) ? LS_FINISHED : LS_OK;
    }
    if (is_folder(path)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "%s is a folder, and an item of content is one file. Pack it into one, or "
                       "keep it apart and give it a --content of its own, without a name.",
                       path);
    }
    if (all->count == LS_MAX_CONTENT_ITEMS) {
        return LS_FAIL(error, LS_ERROR_LIMIT, "With %s there are over %d items of content.", path,
                       LS_MAX_CONTENT_ITEMS);
    }
    if (name_size == 0 || name_size >= LS_NAME_SIZE || !ls_text_is_clean(name, name_size)) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "The content in %s needs a name of 1 to %d bytes of UTF-8.", path,
                       LS_NAME_SIZE - 1);
    }
    ls_content *item = &all->items[all->count];
    ls_buffer *bytes = &all->bytes[all->count++];
    ls_error why;
    if (cli_read_file(path, LS_MAX_CONTENT_SIZE >> 20, NULL, bytes, &why) != LS_OK) {
        return LS_FAIL(error, why.code, "Cannot read %s: %s.", path, why.text);
    }
    *item = (ls_content){.data = bytes->data, .size = bytes->size};
    memcpy(item->name, name, name_size);
    all->size += item->size;
    return all->size <= (size_t)LS_MAX_CONTENT_SIZE
               ? LS_OK
               : LS_FAIL(error, LS_ERROR_LIMIT, "With %s the content is over %d MiB.", path,
                         LS_MAX_CONTENT_SIZE >> 20);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* By bytes and not by the locale, so that every machine lists a folder alike. */
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static ls_result add_folder(gathering *all, const char *folder, ls_error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_name);
    ls_result result =
        count >= 0 ? LS_OK
                   : LS_FAIL(error, LS_ERROR_FILE, "Cannot read %s: %s.", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[4352];
        snprintf(path, sizeof path, "%s/%s", folder, name);
        result = result == LS_OK ? add_file(all, name, strlen(name), path, error) : result;
        free(entries[i]);
    }
    free((void *)entries);
    return result;
}

static ls_result add(gathering *all, const char *given, ls_error *error) {
    if (is_folder(given)) {
        return add_folder(all, given, error);
    }
    struct stat status;
    const char *equals = stat(given, &status) == 0 ? NULL : strchr(given, '=');
    if (equals != NULL) {
        return add_file(all, given, (size_t)(equals - given), equals + 1, error);
    }
    const char *slash = strrchr(given, '/');
    const char *name = slash != NULL ? slash + 1 : given;
    return add_file(all, name, strlen(name), given, error);
}

static ls_result add_each(gathering *all, const cli_list *paths, ls_error *error) {
    ls_result result = LS_OK;
    for (size_t i = 0; i < paths->count && result == LS_OK; i++) {
        result = add(all, paths->values[i], error);
    }
    return result;
}

bool cli_content_includes(const cli_list *paths, const char *file) {
    return add_each(&(gathering){.sought = file}, paths, NULL) == LS_FINISHED;
}

ls_result cli_content_read(cli_content *content, ls_error *error) {
    gathering all = {0};
    ls_result result = add_each(&all, &content->paths, error);
    if (result == LS_OK) {
        result = ls_content_copy(all.items, all.count, NULL, &content->list, error);
    }
    for (size_t i = 0; i < all.count; i++) {
        ls_buffer_free(&all.bytes[i]);
    }
    content->sources.items = content->list.items;
    content->sources.count = content->list.count;
    return result;
}

void cli_content_free(cli_content *content) {
    ls_content_free(NULL, &content->list);
}
