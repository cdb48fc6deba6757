/* Binding natives by name, and the standard ones. */
#include "script/vm/vm.h"

#include "base/memory.h"

#define CIRCLE (360 * LS_FIX_ONE)

/* Half a step short, which is the most that rounding added to the literal: delay(0.1) then takes 6
 * ticks of 1/60 s, not 7. */
static void native_delay(ls_script_call *call) {
    call->sleep = (2 * (int64_t)call->arguments[0] - 1) * LS_SCRIPT_SECOND / (2 * LS_FIX_ONE);
}

static void native_sqrt(ls_script_call *call) {
    call->result[0] = ls_fix_sqrt(call->arguments[0]);
}

/* Whole degrees fall between two binary angles, so this interpolates. */
static ls_fix sine_of(int64_t degrees) {
    int32_t turned = (int32_t)((degrees % CIRCLE + CIRCLE) % CIRCLE);
    ls_angle below = (ls_angle)(turned / 360);
    return ls_fix_lerp(ls_sin(below), ls_sin((ls_angle)(below + 1)),
                       ls_fix_ratio(turned % 360, 360));
}

static ls_fix cosine_of(int64_t degrees) {
    return sine_of(degrees + CIRCLE / 4);
}

static void native_sin(ls_script_call *call) {
    call->result[0] = sine_of(call->arguments[0]);
}

static void native_cos(ls_script_call *call) {
    call->result[0] = cosine_of(call->arguments[0]);
}

static void native_tan(ls_script_call *call) {
    call->result[0] = ls_fix_div(sine_of(call->arguments[0]), cosine_of(call->arguments[0]));
}

static void native_atan2(ls_script_call *call) {
    ls_fix degrees = ls_angle_to_degrees(ls_atan2(call->arguments[0], call->arguments[1]));
    call->result[0] = degrees > CIRCLE / 2 ? degrees - CIRCLE : degrees;
}

static void native_angle_mod(ls_script_call *call) {
    call->result[0] = (call->arguments[0] % CIRCLE + CIRCLE + CIRCLE / 2) % CIRCLE - CIRCLE / 2;
}

static void native_irand(ls_script_call *call) {
    int32_t low = call->arguments[0];
    int32_t high = call->arguments[1];
    call->result[0] = high > low ? ls_rng_between(ls_world_rng(call->world), low, high - 1) : low;
}

static void native_frand(ls_script_call *call) {
    call->result[0] = (ls_fix)ls_rng_below(ls_world_rng(call->world), LS_FIX_ONE);
}

static void native_debug(ls_script_call *call) {
    const ls_script *script = call->script;
    ls_slot_info slot;
    for (uint32_t i = 0; mana_traces(script, LS_LOG_WARNING) &&
                         ls_script_inspect_slot(script, call->world, call->self, i, &slot);
         i++) {
        ls_log(&script->def.trace, LS_LOG_WARNING, "%s: %s",
               ls_mana_actor_name(script, call->world, call->self.id).text, slot.text);
    }
}

static const ls_script_native STANDARD[] = {
    {.name = "delay", .signature = "void(float)", .function = native_delay},
    {.name = "sqrt", .signature = "float(float)", .function = native_sqrt},
    {.name = "sin", .signature = "float(float)", .function = native_sin},
    {.name = "cos", .signature = "float(float)", .function = native_cos},
    {.name = "tan", .signature = "float(float)", .function = native_tan},
    {.name = "atan2", .signature = "float(float, float)", .function = native_atan2},
    {.name = "angleMod", .signature = "float(float)", .function = native_angle_mod},
    {.name = "irand", .signature = "int(int, int)", .function = native_irand},
    {.name = "frand", .signature = "float()", .function = native_frand},
    {.name = "debug", .signature = "void(...)", .function = native_debug},
    {0},
};

static const ls_script_native *find(const ls_script_native *natives, const char *name) {
    for (; natives != NULL && natives->name != NULL; natives++) {
        if (strcmp(natives->name, name) == 0) {
            return natives;
        }
    }
    return NULL;
}

static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || *a == '\0') {
            return *a == *b;
        }
    }
}

static ls_result bind_one(ls_script *script, const ls_script_native *natives, uint32_t index,
                          ls_error *error) {
    const char *name = mana_string(&script->image, script->image.natives[index].name);
    const char *signature = mana_string(&script->image, script->image.natives[index].signature);
    const ls_script_native *native = find(natives, name);
    if (native == NULL && script->image.shapes[index].receiver_words == 0) {
        /* A standard native may be declared in any namespace. */
        const char *colon = strrchr(name, ':');
        native = find(STANDARD, colon == NULL ? name : colon + 1);
    }
    if (native == NULL) {
        if (script->def.require_natives) {
            return LS_FAIL(error, LS_ERROR_SCRIPT,
                           "The script declares the native '%s' as %s, and the host has none of "
                           "that name.",
                           name, signature);
        }
        return LS_OK;
    }
    if (native->signature == NULL || native->function == NULL) {
        return LS_FAIL(error, LS_ERROR_ARGUMENT,
                       "The native '%s' needs a signature and a function.", name);
    }
    /* Mana fixes no signature for `debug`, which reads no arguments and leaves its result zero. */
    if (native->function != native_debug && !same_but_for_spaces(native->signature, signature)) {
        return LS_FAIL(error, LS_ERROR_SCRIPT,
                       "The script declares the native '%s' as %s, but it is %s.", name, signature,
                       native->signature);
    }
    script->bindings[index] = native->function;
    return LS_OK;
}

ls_result ls_mana_bind(ls_script *script, const ls_script_native *natives, ls_error *error) {
    uint32_t count = script->image.native_count;
    script->bindings = ls_allocate_array(&script->def.allocator, count, sizeof(mana_binding));
    ls_result result = script->bindings == NULL ? LS_FAIL_MEMORY(error) : LS_OK;
    for (uint32_t i = 0; i < count && result == LS_OK; i++) {
        result = bind_one(script, natives, i, error);
    }
    return result;
}
