#include "replay/spool.h"

#include "base/error.h"
#include "base/memory.h"
#include "replay/thread.h"

#include <errno.h>
#include <stdio.h>

struct ls_spool {
    const ls_allocator *allocator;
    FILE *file;
    char name[256];
    ls_thread thread;
    /* Under the thread's lock. `batch` is the thread's while it is not empty. */
    ls_buffer batch;
    ls_bytes rest;
    bool closing;
    int failure; /* errno */
};

static int write_through(FILE *file, ls_bytes bytes) {
    errno = 0;
    if (bytes.size > 0 && (fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fflush(file))) {
        return errno != 0 ? errno : EIO;
    }
    return 0;
}

static void write_batches(void *context) {
    ls_spool *spool = context;
    int failure = 0;
    for (bool closing = false; !closing && failure == 0;) {
        ls_thread_lock(&spool->thread);
        while (spool->batch.size == 0 && !spool->closing) {
            ls_thread_wait(&spool->thread);
        }
        closing = spool->batch.size == 0;
        ls_bytes bytes = closing ? spool->rest : ls_buffer_bytes(&spool->batch);
        ls_thread_unlock(&spool->thread);

        failure = write_through(spool->file, bytes);
        if ((closing || failure != 0) && fclose(spool->file) != 0 && failure == 0) {
            failure = errno;
        }

        ls_thread_lock(&spool->thread);
        spool->batch.size = 0;
        spool->failure = failure;
        ls_thread_unlock(&spool->thread);
    }
}

static ls_result report(const char *name, int failure, ls_error *error) {
    return LS_FAIL(error, LS_ERROR_FILE, "The replay %s cannot be written: %s.", name,
                   strerror(failure));
}

ls_result ls_spool_open(const char *path, const ls_allocator *allocator, ls_spool **spool,
                        ls_error *error) {
    ls_spool *made = ls_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    made->allocator = made->batch.allocator = allocator;
    ls_text_format(made->name, sizeof made->name, "%s", path);
    made->file = fopen(path, "wb");
    ls_result result = made->file != NULL ? LS_OK : report(made->name, errno, error);
    if (result == LS_OK && !ls_thread_start(&made->thread, write_batches, made)) {
        fclose(made->file);
        result = LS_FAIL(error, LS_ERROR_MEMORY, "No thread could be started to write the replay.");
    }
    if (result != LS_OK) {
        ls_release(allocator, made, sizeof *made);
        return result;
    }
    *spool = made;
    return LS_OK;
}

ls_result ls_spool_offer(ls_spool *spool, ls_buffer *pending, ls_error *error) {
    ls_thread_lock(&spool->thread);
    int failure = spool->failure;
    bool idle = spool->batch.size == 0;
    if (idle && failure == 0 && pending->size > 0) {
        ls_buffer empty = spool->batch;
        spool->batch = *pending;
        *pending = empty;
        ls_thread_wake(&spool->thread);
    }
    ls_thread_unlock(&spool->thread);
    if (failure != 0) {
        return report(spool->name, failure, error);
    }
    return idle ? LS_OK : LS_FULL;
}

ls_result ls_spool_close(ls_spool *spool, ls_bytes rest, ls_error *error) {
    ls_thread_lock(&spool->thread);
    spool->rest = rest;
    spool->closing = true;
    ls_thread_wake(&spool->thread);
    ls_thread_unlock(&spool->thread);
    ls_thread_join(&spool->thread);
    ls_result result = spool->failure != 0 ? report(spool->name, spool->failure, error) : LS_OK;
    ls_buffer_free(&spool->batch);
    ls_release(spool->allocator, spool, sizeof *spool);
    return result;
}
