#include "replay/thread.h"

#ifdef _WIN32

static DWORD WINAPI enter(void *context) {
    ls_thread *thread = context;
    thread->work(thread->context);
    return 0;
}

bool ls_thread_start(ls_thread *thread, void (*work)(void *context), void *context) {
    *thread = (ls_thread){.work = work, .context = context};
    InitializeSRWLock(&thread->lock);
    InitializeConditionVariable(&thread->condition);
    thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void ls_thread_join(ls_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void ls_thread_lock(ls_thread *thread) {
    AcquireSRWLockExclusive(&thread->lock);
}

void ls_thread_unlock(ls_thread *thread) {
    ReleaseSRWLockExclusive(&thread->lock);
}

void ls_thread_wait(ls_thread *thread) {
    SleepConditionVariableSRW(&thread->condition, &thread->lock, INFINITE, 0);
}

void ls_thread_wake(ls_thread *thread) {
    WakeConditionVariable(&thread->condition);
}

#else

#include <signal.h>

static void *enter(void *context) {
    ls_thread *thread = context;
    thread->work(thread->context);
    return NULL;
}

bool ls_thread_start(ls_thread *thread, void (*work)(void *context), void *context) {
    *thread = (ls_thread){
        .work = work,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .condition = PTHREAD_COND_INITIALIZER,
    };
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread->handle, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void ls_thread_join(ls_thread *thread) {
    pthread_join(thread->handle, NULL);
    pthread_cond_destroy(&thread->condition);
    pthread_mutex_destroy(&thread->lock);
}

void ls_thread_lock(ls_thread *thread) {
    pthread_mutex_lock(&thread->lock);
}

void ls_thread_unlock(ls_thread *thread) {
    pthread_mutex_unlock(&thread->lock);
}

void ls_thread_wait(ls_thread *thread) {
    pthread_cond_wait(&thread->condition, &thread->lock);
}

void ls_thread_wake(ls_thread *thread) {
    pthread_cond_signal(&thread->condition);
}

#endif
