/* A file that a background thread writes, in such a way that its owner can abandon the thread on a
 * stuck disk. It lives on that thread's stack. After a failure the calls do nothing. */
#ifndef LS_REPLAY_THREAD_FILE_H
#define LS_REPLAY_THREAD_FILE_H

#include "base/file.h"
#include "replay/thread.h"

/* Starts as zero, but for the thread. */
typedef struct ls_thread_file {
    ls_thread *thread;
    ls_new_file file;
    ls_error error;
    bool is_abandoned; /* the thread must close the file and return, touching nothing else */
} ls_thread_file;

static inline bool ls_thread_file_is_well(const ls_thread_file *file) {
    return file->error.code == LS_OK && !file->is_abandoned;
}

/* These are the calls of base/file.h, and are made without the thread's lock. */
void ls_thread_file_open(ls_thread_file *file, const char *path, ls_file_options options);
void ls_thread_file_write(ls_thread_file *file, ls_bytes bytes);
void ls_thread_file_publish(ls_thread_file *file);
void ls_thread_file_close(ls_thread_file *file);

/* What the owner reports of a thread that it has abandoned. */
ls_result ls_fail_stuck_disk(const char *path, ls_error *error);

#endif
