/* One script in a world, with everything that its hooks were told. */
#ifndef TESTS_SIM_SCRIPT_RIG_H
#define TESTS_SIM_SCRIPT_RIG_H

#include "script/stage.h"
#include "support/test.h"

#define RIG_TEXT_SIZE 8192

/* The statements of a lone actor's main. */
#define IN_MAIN(statements) "actor A { action main() { " statements " } }"

/* Set `source` or `path`, and what else the test needs of `def`. Must not move once open. */
typedef struct rig {
    const char *source;
    const char *path; /* of a real file */
    ls_script_def def;
    script_stage stage;
    ls_timeline *timeline;
    void (*host)(struct rig *self, ls_world *world);
    char *file;
    char printed[RIG_TEXT_SIZE], errors[RIG_TEXT_SIZE], faults[RIG_TEXT_SIZE], trace[RIG_TEXT_SIZE];
    ls_script_stop last_stop; /* its `text` is not kept */
    ls_error error;
} rig;

ls_compilation *rig_compile(rig *self);
/* False, with `error` set, if the script does not compile, load or start. Close it either way. */
bool rig_try_open(rig *self);
void rig_open(rig *self);
void rig_close(rig *self);

const ls_world *rig_world(const rig *self);
/* One turn, with a tick of 1/60 s. */
ls_result rig_tick(rig *self);
/* One turn in which only `host` runs. */
void rig_act(rig *self, void (*host)(struct rig *self, ls_world *world));
/* Moves the world, by a snapshot, to a newly compiled script in a new timeline. */
void rig_move(rig *self);
/* Runs to the end, and returns how many ticks that took. */
int rig_finish(rig *self, bool move_after_every_tick);
int32_t rig_read(const rig *self, const char *actor, const char *path);

/* The script prints this and meets no error, also when it is moved after every tick. */
void assert_prints(const char *source, const char *expected);

#endif
