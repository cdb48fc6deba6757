/* One background thread, with the lock and the condition that it shares with its owner. */
#ifndef LS_REPLAY_THREAD_H
#define LS_REPLAY_THREAD_H

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#endif

typedef struct ls_thread {
    void (*work)(void *context);
    void *context;
#ifdef _WIN32
    HANDLE handle;
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
#else
    pthread_t handle;
    pthread_mutex_t lock;
    pthread_cond_t condition;
#endif
} ls_thread;

/* The thread takes no signals, so a write past a size limit or into a closed pipe fails there
 * instead of ending the process. */
bool ls_thread_start(ls_thread *thread, void (*work)(void *context), void *context);
void ls_thread_join(ls_thread *thread);

void ls_thread_lock(ls_thread *thread);
void ls_thread_unlock(ls_thread *thread);
/* With the lock held. */
void ls_thread_wait(ls_thread *thread);
void ls_thread_wake(ls_thread *thread);

#endif
