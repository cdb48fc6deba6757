/* Giving actors work and taking it away, for scripts and for the host. */
#include "script/vm/vm.h"

#include "base/memory.h"

uint32_t ls_mana_find_selector(const mana_image *image, const char *name) {
    for (uint32_t i = 0; i < image->selector_count; i++) {
        if (strcmp(mana_string(image, image->selectors[i].name), name) == 0) {
            return i;
        }
    }
    return MANA_NONE;
}

static uint32_t find_action(const mana_image *image, uint32_t role, uint32_t selector) {
    if (role >= image->role_count) {
        return MANA_NONE;
    }
    const mana_action *actions = image->actions + image->roles[role].first_action;
    for (uint32_t low = 0, high = image->roles[role].action_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (actions[middle].selector == selector) {
            return actions[middle].function;
        }
        if (actions[middle].selector < selector) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return MANA_NONE;
}

int32_t ls_mana_level(const ls_script *script, const ls_world *world, uint32_t id) {
    const mana_actor *actor = ls_mana_actor(script, world, id);
    uint32_t count = actor == NULL ? 0 : mana_slot_count(script, actor);
    return count == 0 ? MANA_IDLE_LEVEL : mana_slot_at(script, actor, count - 1)->priority;
}

typedef struct verdict {
    ls_result result;
    const char *text;
    bool out_of_slots;
    uint32_t action, index;
} verdict;

static verdict judge(const ls_script *script, const mana_actor *actor, uint32_t selector,
                     int32_t priority) {
    if (actor == NULL) {
        return (verdict){.result = LS_ERROR_NOT_FOUND, .text = "dropped: there is no target"};
    }
    if (priority == MANA_IDLE_LEVEL) {
        return (verdict){.result = LS_ERROR_ARGUMENT, .text = "dropped: that is the idle level"};
    }
    uint32_t action = find_action(&script->image, actor->role, selector);
    if (action == MANA_NONE) {
        return (verdict){.result = LS_ERROR_NOT_FOUND, .text = "dropped: it has no such action"};
    }
    if (actor->flags != 0) {
        bool halted = (actor->flags & MANA_HALTED) != 0;
        return (verdict){.result = LS_ERROR_REFUSED,
                         .text = halted ? "dropped: it is halted" : "dropped: it is refusing"};
    }
    uint32_t count = mana_slot_count(script, actor);
    uint32_t index = 0;
    while (index < count && mana_slot_at(script, actor, index)->priority < priority) {
        index++;
    }
    if (index < count && mana_slot_at(script, actor, index)->priority == priority) {
        return (verdict){.result = LS_FULL, .text = "dropped: that priority is taken"};
    }
    if (count == (uint32_t)script->def.slots) {
        return (verdict){
            .result = LS_FULL, .text = "dropped: all its slots are in use", .out_of_slots = true};
    }
    return (verdict){.text = "accepted", .action = action, .index = index};
}

static mana_slot *insert_slot(const ls_script *script, mana_actor *actor, uint32_t index) {
    uint32_t count = mana_slot_count(script, actor);
    mana_slot *slot = mana_edit_slot(script, actor, index);
    memmove(mana_edit_slot(script, actor, index + 1), slot, (count - index) * script->slot_size);
    actor->slot_count = count + 1;
    return slot;
}

ls_result ls_mana_request(const ls_script *script, ls_world *world, uint32_t target,
                          uint32_t selector, int32_t priority, uint32_t sender,
                          const int32_t *arguments) {
    const mana_image *image = &script->image;
    verdict answer = judge(script, ls_mana_actor(script, world, target), selector, priority);
    if (answer.result == LS_OK) {
        mana_actor *actor = ls_mana_edit_actor(script, world, target);
        mana_slot *slot = insert_slot(script, actor, answer.index);
        *slot = (mana_slot){.priority = priority,
                            .sender = sender,
                            .action = answer.action,
                            .state = LS_SLOT_PENDING};
        ls_copy_sized(slot->arguments, image->argument_words * sizeof(int32_t), arguments,
                      image->selectors[selector].argument_words * sizeof(int32_t));
        if (answer.index + 1 == actor->slot_count) {
            ls_mana_schedule(script, world, target, MANA_READY);
        }
    }
    ls_log_level level = answer.out_of_slots ? LS_LOG_WARNING : LS_LOG_INFO;
    if (mana_traces(script, level)) {
        ls_log(&script->def.trace, level, "Request for %s->%s at %ld %s.",
               ls_mana_actor_name(script, world, target).text,
               mana_string(image, image->selectors[selector].name), (long)priority, answer.text);
    }
    return answer.result;
}

void ls_mana_renew(const ls_script *script, ls_world *world, uint32_t id, uint32_t role) {
    mana_actor *actor = ls_mana_edit_actor(script, world, id);
    memset(actor, 0, script->actor_size);
    actor->role = role;
    ls_mana_schedule(script, world, id, MANA_IDLE);
    if (find_action(&script->image, role, script->main_selector) != MANA_NONE) {
        ls_mana_request(script, world, id, script->main_selector, 0, 0, NULL);
    }
    if (find_action(&script->image, role, script->init_selector) != MANA_NONE) {
        ls_mana_request(script, world, id, script->init_selector, INT32_MAX, 0, NULL);
    }
}

void ls_mana_halt(mana_actor *actor) {
    actor->slot_count = 0;
    actor->flags = MANA_HALTED;
}

ls_result ls_script_request_sized(const ls_script *script, ls_world *world,
                                  const ls_script_request_def *def, size_t def_size) {
    ls_script_request_def given;
    ls_copy_sized(&given, sizeof given, def, def == NULL ? 0 : def_size);
    if (given.action == NULL || (given.arguments == NULL && given.argument_count > 0)) {
        return LS_ERROR_ARGUMENT;
    }
    uint32_t selector = ls_mana_find_selector(&script->image, given.action);
    if (selector == MANA_NONE) {
        return LS_ERROR_NOT_FOUND;
    }
    if (given.argument_count != script->image.selectors[selector].argument_words) {
        return LS_ERROR_ARGUMENT;
    }
    return ls_mana_request(script, world, given.target.id, selector, given.priority,
                           given.sender.id, given.arguments);
}

ls_result ls_script_spawn(const ls_script *script, ls_world *world, const char *name,
                          ls_actor *actor) {
    const mana_image *image = &script->image;
    if (actor != NULL) {
        *actor = (ls_actor){0};
    }
    uint32_t role = name == NULL ? image->role_count : 0;
    while (role < image->role_count &&
           strcmp(mana_string(image, image->roles[role].name), name) != 0) {
        role++;
    }
    if (role == image->role_count || ls_mana_clock(script, world) == NULL) {
        return LS_ERROR_NOT_FOUND;
    }
    uint32_t id = ls_script_actor_count(script, world) + 1;
    if (id > script->declared_count + (uint32_t)script->def.max_created ||
        ls_world_resize(world, &script->actors, id) != LS_OK) {
        return LS_ERROR_LIMIT;
    }
    ls_mana_renew(script, world, id, role);
    if (actor != NULL) {
        actor->id = id;
    }
    return LS_OK;
}

ls_result ls_script_halt(const ls_script *script, ls_world *world, ls_actor actor) {
    if (ls_mana_actor(script, world, actor.id) == NULL) {
        return LS_ERROR_NOT_FOUND;
    }
    ls_mana_halt(ls_mana_edit_actor(script, world, actor.id));
    ls_mana_schedule(script, world, actor.id, MANA_IDLE);
    return LS_OK;
}

ls_result ls_script_restart(const ls_script *script, ls_world *world, ls_actor actor) {
    const mana_actor *old = ls_mana_actor(script, world, actor.id);
    if (old == NULL) {
        return LS_ERROR_NOT_FOUND;
    }
    ls_mana_renew(script, world, actor.id, old->role);
    return LS_OK;
}
