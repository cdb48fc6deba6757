#include "rts/arguments.h"

#include "base/error.h"
#include "world/state.h"

ls_result ls_rts_fail(ls_world *world, ls_result code, const char *message) {
    if (world->phase == LS_PHASE_INIT) {
        ls_error error;
        ls_error_set(&error, code, "%s", message);
        ls_world_refuse(world, &error);
    }
    return code;
}

ls_result ls_rts_out_of_memory(ls_world *world) {
    ls_error error;
    world->out_of_memory = world->phase == LS_PHASE_STEP;
    return ls_rts_fail(world, LS_FAIL_MEMORY(&error), error.text);
}

int ls_exponent_of(int32_t value, int least, int most) {
    for (int n = least; n <= most; n++) {
        if (value == 1 << n) {
            return n;
        }
    }
    return -1;
}
