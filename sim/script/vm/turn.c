/* One actor's turn: its highest slot runs, and then the next, until one has to wait. */
#include "script/vm/vm.h"

static void report(mana_turn *turn, ls_script_stop *stop, bool is_fault) {
    const ls_script_def *def = &turn->script->def;
    ls_mana_halt(turn->actor);
    stop->actor.id = turn->id;
    if (turn->start_error != NULL) {
        ls_error_set(turn->start_error, LS_ERROR_SCRIPT, "%s", stop->text);
        return;
    }
    ls_log(&def->trace, LS_LOG_ERROR, "%s", stop->text);
    void (*hook)(void *, ls_world *, const ls_script_stop *) = is_fault ? def->fault : def->error;
    if (hook != NULL) {
        hook(def->context, turn->world, stop);
    }
    turn->budget = 0; /* if the hook has restarted the actor, it begins in the next tick */
}

static mana_label subject(const mana_turn *turn) {
    return turn->id == 0 ? (mana_label){"A global initialiser"}
                         : ls_mana_actor_name(turn->script, turn->world, turn->id);
}

void ls_mana_stop(mana_turn *turn, const mana_instruction *at, const char *format, ...) {
    const mana_image *image = &turn->script->image;
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(reason, sizeof reason, format, arguments);
    va_end(arguments);

    mana_line place = image->lines[at - image->code];
    char text[LS_TEXT_SIZE];
    ls_script_stop stop = {
        .file = mana_text(&image->files, place.file), .line = (int32_t)place.line, .text = text};
    ls_text_format(text, sizeof text, "%s:%ld: %s stopped: %s.", stop.file, (long)stop.line,
                   subject(turn).text, reason);
    report(turn, &stop, false);
}

void ls_mana_fault(mana_turn *turn, const char *what) {
    char text[LS_TEXT_SIZE];
    ls_text_format(text, sizeof text, "%s met an internal fault: %s.", subject(turn).text, what);
    report(turn, &(ls_script_stop){.file = "", .text = text}, true);
}

bool ls_mana_is_blocked(const mana_turn *turn, const mana_slot *slot, int64_t *when) {
    if (slot->state == LS_SLOT_SLEEPING) {
        *when = mana_deadline(slot);
        return *when > turn->now;
    }
    *when = MANA_READY;
    int32_t level = ls_mana_level(turn->script, turn->world, slot->wait[0]);
    int32_t priority = (int32_t)slot->wait[1];
    if (slot->state == LS_SLOT_AWAITING_COMPLETION) {
        return level >= priority;
    }
    return (slot->state == LS_SLOT_AWAITING_START || slot->state == LS_SLOT_JOINING) &&
           level > priority;
}

/* Where the stack is free: above the highest slot that has begun. */
static uint32_t stack_top(const mana_turn *turn) {
    const ls_script *script = turn->script;
    for (uint32_t index = turn->actor->slot_count; index-- > 0;) {
        const mana_slot *slot = mana_slot_at(script, turn->actor, index);
        if (slot->state != LS_SLOT_PENDING) {
            return mana_frame_end(&script->image, slot->pc, slot->frame, turn->memory_words);
        }
    }
    return script->image.member_words;
}

static void trace_action(const mana_turn *turn, const mana_slot *slot, const char *verb) {
    const ls_script *script = turn->script;
    const mana_image *image = &script->image;
    if (mana_traces(script, LS_LOG_DEBUG) && turn->id != 0 &&
        slot->action < image->function_count) {
        ls_log(&script->def.trace, LS_LOG_DEBUG, "%s %s %s at %ld.", subject(turn).text, verb,
               mana_string(image, image->functions[slot->action].name), (long)slot->priority);
    }
}

static void begin(mana_turn *turn, mana_slot *slot) {
    const mana_image *image = &turn->script->image;
    uint32_t frame = stack_top(turn);
    if (frame == MANA_NONE || slot->action >= image->function_count) {
        ls_mana_fault(turn, "an action cannot begin where it should");
        return;
    }
    const mana_function *action = &image->functions[slot->action];
    if (frame + action->frame_words > turn->memory_words) {
        ls_mana_stop(turn, &image->code[action->entry], "stack overflow");
        return;
    }
    int32_t *registers = mana_turn_memory(turn) + frame;
    registers[0] = 0;
    for (uint32_t i = 0; i < image->argument_words && i + 1 < action->frame_words; i++) {
        registers[i + 1] = slot->arguments[i];
    }
    slot->state = LS_SLOT_RUNNING;
    slot->pc = action->entry;
    slot->frame = frame;
    trace_action(turn, slot, "begins");
}

/* False if the slot has yielded. */
static bool run(mana_turn *turn, mana_slot *slot) {
    const mana_image *image = &turn->script->image;
    if (mana_frame_end(image, slot->pc, slot->frame, turn->memory_words) == MANA_NONE) {
        ls_mana_fault(turn, "an action stands outside its code or its stack");
        return true;
    }
    const mana_instruction *instruction = ls_mana_interpret(turn, slot);
    if (instruction == NULL) {
        return true;
    }
    if (instruction->op == OP_YIELD) {
        return false;
    }
    if (instruction->op == OP_END) {
        trace_action(turn, slot, "ends");
        turn->actor->slot_count--;
    } else {
        ls_mana_perform(turn, slot, instruction);
    }
    return true;
}

int64_t ls_mana_take_turn(mana_turn *turn) {
    const ls_script *script = turn->script;
    mana_actor *actor = turn->actor;
    turn->budget = script->def.budget;
    if (actor->slot_count > (uint32_t)script->def.slots) {
        ls_mana_fault(turn, "it has more slots than there is room for");
    }
    while (actor->slot_count > 0) {
        mana_slot *slot = mana_edit_slot(script, actor, actor->slot_count - 1);
        int64_t when = MANA_READY;
        if (turn->budget <= 0) {
            if (mana_traces(script, LS_LOG_INFO)) {
                ls_log(&script->def.trace, LS_LOG_INFO, "%s has spent its budget for this tick.",
                       subject(turn).text);
            }
            return MANA_READY;
        }
        if (slot->state == LS_SLOT_RUNNING) {
            if (!run(turn, slot)) {
                return MANA_READY;
            }
        } else if (slot->state == LS_SLOT_PENDING) {
            begin(turn, slot);
        } else if (slot->state < LS_SLOT_PENDING || slot->state > LS_SLOT_JOINING) {
            ls_mana_fault(turn, "a slot is in no known state");
        } else if (ls_mana_is_blocked(turn, slot, &when)) {
            return when;
        } else {
            slot->state = LS_SLOT_RUNNING;
        }
    }
    actor->flags &= MANA_HALTED;
    return MANA_IDLE;
}
