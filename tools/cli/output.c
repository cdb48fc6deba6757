#include "cli/output.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static ls_result abandon(cli_output *output, const char *path, ls_error *error) {
    ls_error_set(error, LS_ERROR_FILE, "%s cannot be written: %s.", path, strerror(errno));
    cli_output_discard(output);
    return LS_ERROR_FILE;
}

static FILE *open_beside(cli_output *output, mode_t mode) {
    size_t capacity = strlen(output->path) + 32;
    char *name = malloc(capacity);
    if (name == NULL) {
        return NULL;
    }
    snprintf(name, capacity, "%s.%ld.part", output->path, (long)getpid());
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
        free(name);
        return NULL;
    }
    output->temporary_path = name;
    FILE *file = fdopen(descriptor, "wb");
    if (file == NULL) {
        close(descriptor);
    }
    return file;
}

ls_result cli_output_open(cli_output *output, const char *path, ls_error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool regular = exists && S_ISREG(status.st_mode);
    /* A link keeps pointing at the file that it named. */
    *output = (cli_output){.path = regular ? realpath(path, NULL) : strdup(path)};
    if (output->path == NULL || (regular && access(path, W_OK) != 0)) {
        return abandon(output, path, error);
    }
    if (exists && !regular) {
        output->file = fopen(path, "wb");
    } else {
        output->file = open_beside(output, regular ? status.st_mode & 0777 : 0666);
    }
    return output->file != NULL ? LS_OK : abandon(output, path, error);
}

ls_result cli_output_commit(cli_output *output, ls_error *error) {
    if (fflush(output->file) != 0 || ferror(output->file)) {
        return abandon(output, output->path, error);
    }
    if (output->temporary_path != NULL) {
        if (fsync(fileno(output->file)) != 0 || rename(output->temporary_path, output->path) != 0) {
            return abandon(output, output->path, error);
        }
        free(output->temporary_path);
        output->temporary_path = NULL;
    }
    cli_output_discard(output);
    return LS_OK;
}

void cli_output_discard(cli_output *output) {
    if (output->file != NULL) {
        fclose(output->file);
    }
    if (output->temporary_path != NULL) {
        unlink(output->temporary_path);
    }
    free(output->temporary_path);
    free(output->path);
    *output = (cli_output){0};
}

bool cli_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
