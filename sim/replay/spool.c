#include "replay/spool.h"

#include "base/error.h"
#include "base/memory.h"
#include "replay/thread_file.h"

struct ls_spool {
    const ls_allocator *allocator;
    ls_new_file file; /* as it was opened; the thread takes a copy */
    ls_thread thread;
    /* Under the thread's lock. `batch` is the thread's while it is not empty. */
    ls_buffer batch;
    ls_bytes rest;
    bool ending;
    ls_error failure;
};

static void write_batches(void *context) {
    ls_spool *spool = context;
    ls_thread_file out = {.thread = &spool->thread, .file = spool->file};
    for (bool is_last = false; !is_last;) {
        ls_thread_lock(&spool->thread);
        while (spool->batch.size == 0 && !spool->ending) {
            ls_thread_wait(&spool->thread);
        }
        is_last = spool->batch.size == 0;
        ls_bytes bytes = is_last ? spool->rest : ls_buffer_bytes(&spool->batch);
        ls_thread_unlock(&spool->thread);

        ls_thread_file_write(&out, bytes);
        /* The first batch is a replay already, and so may replace the file that was there. */
        if (is_last || out.file.temporary[0] != '\0') {
            ls_thread_file_publish(&out);
        }
        is_last |= !ls_thread_file_is_well(&out);
        if (is_last) {
            ls_thread_file_close(&out);
        }
        if (!out.is_abandoned) {
            ls_thread_lock(&spool->thread);
            spool->batch.size = 0;
            spool->failure = out.error;
            ls_thread_unlock(&spool->thread);
        }
    }
}

static ls_result report(const ls_error *failure, ls_error *error) {
    return LS_FAIL(error, failure->code, "The replay %s", failure->text);
}

ls_result ls_spool_open(const char *path, const ls_allocator *allocator, ls_spool **spool,
                        ls_error *error) {
    ls_spool *made = ls_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return LS_FAIL_MEMORY(error);
    }
    made->allocator = made->batch.allocator = allocator;
    ls_result result = LS_OK;
    if (ls_new_file_open(&made->file, path, (ls_file_options){.grows = true}, &made->failure) !=
        LS_OK) {
        result = report(&made->failure, error);
    } else if (!ls_thread_start(&made->thread, write_batches, made)) {
        result = LS_FAIL(error, LS_ERROR_MEMORY, "No thread could be started to write the replay.");
    }
    if (result != LS_OK) {
        ls_new_file_close(&made->file);
        ls_release(allocator, made, sizeof *made);
        return result;
    }
    *spool = made;
    return LS_OK;
}

ls_result ls_spool_offer(ls_spool *spool, ls_buffer *pending, ls_error *error) {
    ls_thread_lock(&spool->thread);
    ls_result result = spool->batch.size == 0 ? LS_OK : LS_FULL;
    if (spool->failure.code != LS_OK) {
        result = report(&spool->failure, error);
    } else if (result == LS_OK && pending->size > 0) {
        ls_buffer empty = spool->batch;
        spool->batch = *pending;
        *pending = empty;
        ls_thread_wake(&spool->thread);
    }
    ls_thread_unlock(&spool->thread);
    return result;
}

bool ls_spool_end(ls_spool *spool, ls_bytes rest, int32_t wait_ms) {
    ls_thread_lock(&spool->thread);
    spool->rest = rest;
    spool->ending = true;
    ls_thread_wake(&spool->thread);
    ls_thread_unlock(&spool->thread);
    return ls_thread_await_end(&spool->thread, wait_ms);
}

ls_result ls_spool_close(ls_spool *spool, ls_error *error) {
    if (!ls_thread_join_within(&spool->thread, 0)) {
        ls_fail_stuck_disk(spool->file.path, &spool->failure);
    }
    ls_result result = spool->failure.code != LS_OK ? report(&spool->failure, error) : LS_OK;
    ls_buffer_free(&spool->batch);
    ls_release(spool->allocator, spool, sizeof *spool);
    return result;
}
