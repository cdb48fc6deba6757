/* The instructions that reach other actors or the host. Any of them may move or remove the slot. */
#include "script/vm/vm.h"

/* About what each costs, in plain instructions. */
#define PERFORM_COST 16

static void wait_for(mana_slot *slot, ls_slot_state state, int32_t target, int32_t priority) {
    slot->state = state;
    slot->wait[0] = (uint32_t)target;
    slot->wait[1] = (uint32_t)priority;
}

static bool request(mana_turn *turn, const mana_instruction *instruction, const int32_t *values) {
    return ls_mana_request(turn->script, turn->world, (uint32_t)values[1], (uint32_t)instruction->b,
                           values[0], turn->id, values + 2) == LS_OK;
}

static void await(mana_turn *turn, mana_slot *slot, const mana_instruction *instruction,
                  const int32_t *values) {
    if (turn->id != 0 && (uint32_t)values[1] == turn->id) {
        ls_mana_stop(turn, instruction, "an actor cannot await itself");
    } else if (request(turn, instruction, values)) {
        bool start = instruction->op == OP_AWAIT_START;
        wait_for(slot, start ? LS_SLOT_AWAITING_START : LS_SLOT_AWAITING_COMPLETION, values[1],
                 values[0]);
    }
}

static void roll_back(mana_turn *turn, int32_t level) {
    mana_actor *actor = turn->actor;
    do {
        actor->slot_count--;
    } while (actor->slot_count > 0 &&
             mana_slot_at(turn->script, actor, actor->slot_count - 1)->priority > level);
}

/* The native may have made requests of this actor, or restarted it. */
static void put_to_sleep(mana_turn *turn, int32_t priority, int64_t duration) {
    for (uint32_t index = 0; index < turn->actor->slot_count; index++) {
        mana_slot *slot = mana_edit_slot(turn->script, turn->actor, index);
        if (slot->priority == priority && slot->state == LS_SLOT_RUNNING) {
            int64_t deadline = mana_later(turn->now, duration);
            slot->state = LS_SLOT_SLEEPING;
            memcpy(slot->wait, &deadline, sizeof deadline);
        }
    }
}

static void call_native(mana_turn *turn, const mana_slot *slot, const mana_instruction *instruction,
                        int32_t *values) {
    const ls_script *script = turn->script;
    mana_binding function = script->bindings[instruction->b];
    const mana_shape *shape = &script->image.shapes[instruction->b];
    const char *name = mana_string(&script->image, script->image.natives[instruction->b].name);
    if (function == NULL) {
        ls_mana_stop(turn, instruction, "the host has no native '%s'", name);
        return;
    }
    int32_t result[MANA_MAX_NATIVE_WORDS];
    size_t result_size = shape->result_words * sizeof(int32_t);
    memset(result, 0, result_size);
    ls_script_call call = {.script = script,
                           .world = turn->world,
                           .context = script->def.context,
                           .self = {turn->id},
                           .sender = {slot->sender},
                           .arguments = values + 1,
                           .result = result};
    if (shape->receiver_words > 0) {
        call.receiver = mana_follow(turn, *call.arguments++, 0, shape->receiver_words);
        if (call.receiver == NULL) {
            ls_mana_fault(turn, "a reference leads nowhere");
            return;
        }
    }
    int32_t priority = slot->priority;
    function(&call);
    memcpy(values, result, result_size);
    if (call.failure != NULL) {
        ls_mana_stop(turn, instruction, "%s: %s", name, call.failure);
    } else if (call.sleep > 0) {
        put_to_sleep(turn, priority, call.sleep);
    }
}

void ls_mana_perform(mana_turn *turn, mana_slot *slot, const mana_instruction *instruction) {
    const ls_script *script = turn->script;
    int32_t *registers = mana_turn_memory(turn) + slot->frame;
    int32_t *values = registers + instruction->a;
    turn->budget -= PERFORM_COST;
    switch (instruction->op) {
    case OP_NATIVE:
        call_native(turn, slot, instruction, values);
        break;
    case OP_PRINT:
        ls_mana_print(turn, instruction, values);
        break;
    case OP_REQUEST:
        values[0] = request(turn, instruction, values);
        break;
    case OP_AWAIT_START:
    case OP_AWAIT_COMPLETION:
        await(turn, slot, instruction, values);
        break;
    case OP_JOIN:
        wait_for(slot, LS_SLOT_JOINING, registers[instruction->b], values[0]);
        break;
    case OP_ROLLBACK:
        roll_back(turn, values[0]);
        break;
    case OP_HALT:
        ls_mana_halt(turn->actor);
        if (mana_traces(script, LS_LOG_INFO)) {
            ls_log(&script->def.trace, LS_LOG_INFO, "%s halts.",
                   ls_mana_actor_name(script, turn->world, turn->id).text);
        }
        break;
    case OP_REFUSE:
        turn->actor->flags |= MANA_REFUSING;
        break;
    default:
        turn->actor->flags &= ~(uint32_t)MANA_REFUSING;
        break;
    }
}
