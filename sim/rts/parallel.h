#ifndef LS_RTS_PARALLEL_H
#define LS_RTS_PARALLEL_H

#include <lockstep/rts.h>

/* Runs the jobs on the game's thread pool, if it has one and there are several. */
static inline void ls_for_each_span(const ls_parallel *parallel,
                                    void (*job)(void *data, uint32_t span), void *data,
                                    uint32_t spans) {
    if (parallel->run != NULL && spans > 1) {
        parallel->run(parallel->context, job, data, spans);
        return;
    }
    for (uint32_t span = 0; span < spans; span++) {
        job(data, span);
    }
}

#endif
