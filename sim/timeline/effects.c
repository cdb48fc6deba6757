#include "timeline/effects.h"

#include <string.h>

ls_effects ls_effects_empty(const ls_allocator *allocator) {
    ls_fifo queue = {.allocator = allocator};
    return (ls_effects){.given = queue, .doubtful = queue, .waiting = queue};
}

void ls_effects_free(ls_effects *effects) {
    ls_fifo_free(&effects->given);
    ls_fifo_free(&effects->doubtful);
    ls_fifo_free(&effects->waiting);
}

static void push(ls_effects *effects, ls_fifo *queue, const ls_effect *effect) {
    ls_effect *copy = ls_fifo_push(queue, sizeof *copy);
    if (copy == NULL) {
        effects->lost = true;
    } else {
        *copy = *effect;
    }
}

static void announce(ls_effects *effects, const ls_effect *effect) {
    if (ls_fifo_size(&effects->waiting) == LS_MOST_EFFECTS * sizeof *effect) {
        ls_fifo_pop_front(&effects->waiting, sizeof *effect);
    }
    push(effects, &effects->waiting, effect);
}

static ls_effect *last_of(const ls_fifo *queue) {
    return ls_fifo_size(queue) == 0 ? NULL : ls_fifo_at(queue, queue->end - sizeof(ls_effect));
}

/* Takes a doubtful effect like this one out of doubt, and returns its id; or 0. */
static uint64_t confirm(ls_effects *effects, const ls_effect *effect) {
    ls_fifo *doubtful = &effects->doubtful;
    for (uint64_t at = doubtful->end; at > doubtful->start; at -= sizeof *effect) {
        ls_effect *old = ls_fifo_at(doubtful, at - sizeof *old);
        if (old->turn != effect->turn) {
            break;
        }
        if (old->kind == effect->kind && old->size == effect->size &&
            memcmp(old->data, effect->data, effect->size) == 0) {
            uint64_t id = old->id;
            memmove(old, ls_fifo_pop_back(doubtful, sizeof *old), sizeof *old);
            return id;
        }
    }
    return 0;
}

void ls_effects_take(ls_effects *effects, ls_fifo *emitted, bool skipping, int64_t decided) {
    /* Repeats first, so that cancellations come before the effects that replace them. */
    for (uint64_t at = emitted->start; at < emitted->end; at += sizeof(ls_effect)) {
        ls_effect *effect = ls_fifo_at(emitted, at);
        effect->id = confirm(effects, effect);
    }
    for (ls_effect *old; (old = last_of(&effects->doubtful)) != NULL && old->turn <= decided;) {
        old->cancelled = true;
        announce(effects, ls_fifo_pop_back(&effects->doubtful, sizeof *old));
    }
    while (ls_fifo_size(emitted) > 0) {
        ls_effect *effect = ls_fifo_pop_front(emitted, sizeof *effect);
        if (effect->id == 0 && !skipping) {
            effect->id = ++effects->last_id;
            announce(effects, effect);
        }
        if (effect->id != 0) {
            push(effects, &effects->given, effect);
        }
    }
    ls_fifo_clear(emitted);
}

void ls_effects_retract(ls_effects *effects, int64_t turns) {
    for (ls_effect *last; (last = last_of(&effects->given)) != NULL && last->turn >= turns;) {
        push(effects, &effects->doubtful, ls_fifo_pop_back(&effects->given, sizeof *last));
    }
}

void ls_effects_settle(ls_effects *effects, int64_t turns) {
    ls_fifo *given = &effects->given;
    while (ls_fifo_size(given) > 0 &&
           ((const ls_effect *)ls_fifo_at(given, given->start))->turn < turns) {
        ls_fifo_pop_front(given, sizeof(ls_effect));
    }
    for (ls_effect *old; (old = last_of(&effects->doubtful)) != NULL && old->turn < turns;) {
        ls_fifo_pop_back(&effects->doubtful, sizeof *old);
    }
}

bool ls_effects_poll(ls_effects *effects, ls_effect *effect) {
    if (ls_fifo_size(&effects->waiting) == 0) {
        return false;
    }
    *effect = *(const ls_effect *)ls_fifo_pop_front(&effects->waiting, sizeof *effect);
    return true;
}
