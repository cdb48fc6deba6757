/* Looking at actors and their slots. */
#include "script/vm/vm.h"

static const char *role_name(const mana_image *image, uint32_t role) {
    return role < image->role_count ? mana_string(image, image->roles[role].name) : "?";
}

static const char *function_name(const mana_image *image, uint32_t function) {
    return function < image->function_count ? mana_string(image, image->functions[function].name)
                                            : "?";
}

mana_label ls_mana_actor_name(const ls_script *script, const ls_world *world, uint32_t id) {
    mana_label name = {"Nil"};
    const mana_actor *actor = ls_mana_actor(script, world, id);
    if (actor != NULL && id <= script->declared_count) {
        ls_text_format(name.text, sizeof name.text, "%s",
                       role_name(&script->image, script->declared[id - 1]));
    } else if (actor != NULL) {
        ls_text_format(name.text, sizeof name.text, "%s#%lu",
                       role_name(&script->image, actor->role), (unsigned long)id);
    }
    return name;
}

ls_actor ls_script_find(const ls_script *script, const char *name) {
    for (uint32_t i = 0; name != NULL && i < script->declared_count; i++) {
        if (strcmp(role_name(&script->image, script->declared[i]), name) == 0) {
            return (ls_actor){i + 1};
        }
    }
    return (ls_actor){0};
}

const char *ls_script_string(const ls_script *script, int32_t value) {
    bool exists = (uint32_t)value < script->image.strings.count;
    return exists ? mana_string(&script->image, (uint32_t)value) : NULL;
}

bool ls_script_inspect(const ls_script *script, const ls_world *world, ls_actor actor,
                       ls_actor_info *info) {
    const mana_actor *state = ls_mana_actor(script, world, actor.id);
    if (state == NULL) {
        return false;
    }
    *info = (ls_actor_info){.kind = role_name(&script->image, state->role),
                            .slot_count = mana_slot_count(script, state),
                            .halted = (state->flags & MANA_HALTED) != 0,
                            .refusing = (state->flags & MANA_REFUSING) != 0};
    ls_text_format(info->name, sizeof info->name, "%s",
                   ls_mana_actor_name(script, world, actor.id).text);
    return true;
}

static void locate(const mana_image *image, const mana_slot *slot, ls_slot_info *info) {
    uint32_t at = slot->pc;
    if (slot->state == LS_SLOT_PENDING) {
        at =
            slot->action < image->function_count ? image->functions[slot->action].entry : MANA_NONE;
    } else if (at - 1 < image->code_count && image->code[at - 1].op >= OP_YIELD) {
        at--; /* it stands in the yield, wait or request that it has just run */
    }
    info->function = "?";
    info->file = "?";
    if (at < image->code_count) {
        info->function = function_name(image, image->function_at[at]);
        info->file = mana_text(&image->files, image->lines[at].file);
        info->line = (int32_t)image->lines[at].line;
    }
}

static void describe_state(const ls_script *script, const ls_world *world, ls_slot_info *info) {
    char *text = info->text;
    mana_label awaited = ls_mana_actor_name(script, world, info->awaited.id);
    long priority = info->awaited_priority;
    int64_t milliseconds =
        mana_later(info->sleep_left, LS_SCRIPT_SECOND / 2000) / (LS_SCRIPT_SECOND / 1000);
    switch (info->state) {
    case LS_SLOT_PENDING:
        ls_text_append(text, sizeof info->text, "not begun");
        break;
    case LS_SLOT_SLEEPING:
        ls_text_append(text, sizeof info->text, "sleeping for %lld.%03d s more",
                       (long long)(milliseconds / 1000), (int)(milliseconds % 1000));
        break;
    case LS_SLOT_AWAITING_START:
    case LS_SLOT_JOINING:
        ls_text_append(text, sizeof info->text, "waiting for %s to come down to %ld", awaited.text,
                       priority);
        break;
    case LS_SLOT_AWAITING_COMPLETION:
        ls_text_append(text, sizeof info->text, "waiting for %s to finish at %ld", awaited.text,
                       priority);
        break;
    default:
        ls_text_append(text, sizeof info->text, info->interrupted ? "ready" : "running");
        break;
    }
}

static void describe(const ls_script *script, const ls_world *world, ls_slot_info *info) {
    ls_text_format(info->text, sizeof info->text, "%ld %s: %s", (long)info->priority, info->action,
                   info->interrupted ? "interrupted, " : "");
    describe_state(script, world, info);
    if (info->function != info->action) {
        ls_text_append(info->text, sizeof info->text, ", in %s", info->function);
    }
    ls_text_append(info->text, sizeof info->text, ", at %s:%ld", info->file, (long)info->line);
    if (info->sender.id != 0) {
        ls_text_append(info->text, sizeof info->text, ", from %s",
                       ls_mana_actor_name(script, world, info->sender.id).text);
    }
}

bool ls_script_inspect_slot(const ls_script *script, const ls_world *world, ls_actor actor,
                            uint32_t slot, ls_slot_info *info) {
    const mana_actor *owner = ls_mana_actor(script, world, actor.id);
    if (owner == NULL || slot >= mana_slot_count(script, owner)) {
        return false;
    }
    const mana_slot *state = mana_slot_at(script, owner, owner->slot_count - 1 - slot);
    bool known = state->state >= LS_SLOT_PENDING && state->state <= LS_SLOT_JOINING;
    *info = (ls_slot_info){.action = function_name(&script->image, state->action),
                           .priority = state->priority,
                           .sender = {state->sender},
                           .state = known ? (ls_slot_state)state->state : LS_SLOT_RUNNING,
                           .interrupted = slot > 0 && state->state != LS_SLOT_PENDING};
    int64_t now = *ls_mana_clock(script, world);
    if (info->state == LS_SLOT_SLEEPING && now >= 0 && mana_deadline(state) > now) {
        info->sleep_left = mana_deadline(state) - now;
    } else if (info->state > LS_SLOT_SLEEPING) {
        info->awaited.id = state->wait[0];
        info->awaited_priority = (int32_t)state->wait[1];
    }
    locate(&script->image, state, info);
    describe(script, world, info);
    return true;
}
