#include "timeline/effects.h"

#include <string.h>

ls_effects ls_effects_empty(const ls_allocator *allocator) {
    ls_deque queue = {.allocator = allocator};
    return (ls_effects){.given = queue, .doubtful = queue, .waiting = queue};
}

void ls_effects_free(ls_effects *effects) {
    ls_deque_free(&effects->given);
    ls_deque_free(&effects->doubtful);
    ls_deque_free(&effects->waiting);
}

static void push(ls_effects *effects, ls_deque *queue, const ls_effect *effect) {
    ls_effect *copy = ls_deque_push(queue, sizeof *copy);
    if (copy == NULL) {
        effects->lost = true;
    } else {
        *copy = *effect;
    }
}

static void announce(ls_effects *effects, const ls_effect *effect) {
    if (ls_deque_size(&effects->waiting) == LS_MOST_EFFECTS * sizeof *effect) {
        ls_deque_pop_front(&effects->waiting, sizeof *effect);
    }
    push(effects, &effects->waiting, effect);
}

static ls_effect *last_of(const ls_deque *queue) {
    return ls_deque_size(queue) == 0 ? NULL : ls_deque_at(queue, queue->back - sizeof(ls_effect));
}

/* Takes a doubtful effect like this one out of doubt, and returns its id; or 0. */
static uint64_t confirm(ls_effects *effects, const ls_effect *effect) {
    ls_deque *doubtful = &effects->doubtful;
    for (uint64_t at = doubtful->back; at > doubtful->front; at -= sizeof *effect) {
        ls_effect *old = ls_deque_at(doubtful, at - sizeof *old);
        if (old->turn != effect->turn) {
            break;
        }
        if (old->kind == effect->kind && old->size == effect->size &&
            memcmp(old->data, effect->data, effect->size) == 0) {
            uint64_t id = old->id;
            memmove(old, ls_deque_pop_back(doubtful, sizeof *old), sizeof *old);
            return id;
        }
    }
    return 0;
}

void ls_effects_take(ls_effects *effects, ls_deque *emitted, bool skipping, int64_t decided) {
    /* Repeats first, so that cancellations come before the effects that replace them. */
    for (uint64_t at = emitted->front; at < emitted->back; at += sizeof(ls_effect)) {
        ls_effect *effect = ls_deque_at(emitted, at);
        effect->id = confirm(effects, effect);
    }
    for (ls_effect *old; (old = last_of(&effects->doubtful)) != NULL && old->turn <= decided;) {
        old->cancelled = true;
        announce(effects, ls_deque_pop_back(&effects->doubtful, sizeof *old));
    }
    while (ls_deque_size(emitted) > 0) {
        ls_effect *effect = ls_deque_pop_front(emitted, sizeof *effect);
        if (effect->id == 0 && !skipping) {
            effect->id = ++effects->last_id;
            announce(effects, effect);
        }
        if (effect->id != 0) {
            push(effects, &effects->given, effect);
        }
    }
    ls_deque_clear(emitted);
}

void ls_effects_retract(ls_effects *effects, int64_t turns) {
    for (ls_effect *last; (last = last_of(&effects->given)) != NULL && last->turn >= turns;) {
        push(effects, &effects->doubtful, ls_deque_pop_back(&effects->given, sizeof *last));
    }
}

void ls_effects_settle(ls_effects *effects, int64_t turns) {
    ls_deque *given = &effects->given;
    while (ls_deque_size(given) > 0 &&
           ((const ls_effect *)ls_deque_at(given, given->front))->turn < turns) {
        ls_deque_pop_front(given, sizeof(ls_effect));
    }
    for (ls_effect *old; (old = last_of(&effects->doubtful)) != NULL && old->turn < turns;) {
        ls_deque_pop_back(&effects->doubtful, sizeof *old);
    }
}

bool ls_effects_poll(ls_effects *effects, ls_effect *effect) {
    if (ls_deque_size(&effects->waiting) == 0) {
        return false;
    }
    *effect = *(const ls_effect *)ls_deque_pop_front(&effects->waiting, sizeof *effect);
    return true;
}
