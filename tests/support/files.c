#include "support/files.h"

#include "support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct kept_path {
    struct kept_path *next;
    char text[];
} kept_path;

static kept_path *kept_paths;
static char folder[1024];
static pid_t folder_owner;

static const char *join(const char *parent, const char *name) {
    size_t capacity = strlen(parent) + strlen(name) + 2;
    kept_path *path = malloc(sizeof *path + capacity);
    if (path == NULL) {
        abort();
    }
    snprintf(path->text, capacity, "%s/%s", parent, name);
    path->next = kept_paths;
    kept_paths = path;
    return path->text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    if (getpid() == folder_owner) {
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

const char *temporary_path(const char *name) {
    if (folder_owner == 0) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/lockstep-test-XXXXXX",
                 parent != NULL && parent[0] != '\0' ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        folder_owner = getpid();
        atexit(remove_folder);
    }
    return join(folder, name);
}

const char *source_path(const char *name) {
    return join(SOURCE_ROOT, name);
}

const char *build_path(const char *name) {
    return join(BUILD_ROOT, name);
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        fail_msg("%s cannot be opened", path);
    }
    return file;
}

void write_file(const char *path, const void *data, size_t size) {
    FILE *file = open_file(path, "wb");
    assert_true(size == 0 || fwrite(data, 1, size, file) == size);
    assert_int_equal(fclose(file), 0);
}

void write_text_file(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size) {
    FILE *file = open_file(path, "rb");
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t length = (size_t)ftell(file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    char *contents = calloc(length + 1, 1);
    assert_non_null(contents);
    assert_int_equal(fread(contents, 1, length, file), length);
    fclose(file);
    if (size != NULL) {
        *size = length;
    }
    return contents;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}
