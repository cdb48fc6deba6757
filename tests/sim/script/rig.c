#include "rig.h"

#include "support/files.h"
#include "timeline/driver.h"

#include <stdlib.h>

#define MOST_TICKS 10000

static void append(char *log, const char *text, size_t size) {
    size_t used = strlen(log);
    assert_true(used + size < RIG_TEXT_SIZE);
    memcpy(log + used, text, size);
    log[used + size] = '\0';
}

static void append_line(char *log, const char *text) {
    append(log, text, strlen(text));
    append(log, "\n", 1);
}

static void on_print(void *context, ls_world *world, const char *text, size_t size) {
    (void)world;
    append(((rig *)context)->printed, text, size);
}

static void on_error(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world;
    ((rig *)context)->last_stop = *stop;
    append_line(((rig *)context)->errors, stop->text);
}

static void on_fault(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world;
    append_line(((rig *)context)->faults, stop->text);
}

static void on_trace(void *context, ls_log_level level, const char *text) {
    (void)level;
    if (((rig *)context)->def.trace_level != 0) {
        append_line(((rig *)context)->trace, text);
    }
}

static bool on_read(void *context, const char *path, const void **text, size_t *size,
                    ls_error *why) {
    (void)why;
    rig *self = context;
    free(self->file);
    self->file = file_exists(path) ? read_file(path, size) : NULL;
    *text = self->file;
    return self->file != NULL;
}

static ls_script_source source_of(rig *self) {
    return (ls_script_source){.path = self->path != NULL ? self->path : "test.mn",
                              .text = self->source,
                              .size = self->source != NULL ? strlen(self->source) : 0,
                              .read = on_read,
                              .context = self};
}

static void forget_file(rig *self) {
    free(self->file);
    self->file = NULL;
}

ls_compilation *rig_compile(rig *self) {
    ls_script_source source = source_of(self);
    ls_compilation *compilation = ls_script_compile(&source, NULL);
    forget_file(self);
    assert_non_null(compilation);
    return compilation;
}

bool rig_try_open(rig *self) {
    ls_script_def def = self->def;
    def.context = self;
    def.print = on_print;
    def.error = def.error != NULL ? def.error : on_error;
    def.fault = on_fault;
    def.trace = (ls_logger){.write = on_trace, .context = self};
    ls_script_source source = source_of(self);
    self->stage = (script_stage){.step = LS_SCRIPT_SECOND / 60, .context = self};
    self->stage.script = def.image != NULL
                             ? ls_script_create(&def, &self->error)
                             : ls_script_create_from_source(&def, &source, &self->error);
    forget_file(self);
    self->timeline =
        self->stage.script == NULL ? NULL : script_stage_open(&self->stage, 1, &self->error);
    return self->timeline != NULL;
}

void rig_open(rig *self) {
    if (!rig_try_open(self)) {
        fail_msg("%s", self->error.text);
    }
}

void rig_close(rig *self) {
    ls_timeline_destroy(self->timeline);
    ls_script_destroy(self->stage.script);
    self->timeline = NULL;
    self->stage.script = NULL;
}

const ls_world *rig_world(const rig *self) {
    return ls_timeline_world(self->timeline);
}

/* Also proves that the VM declared every write to its tracked regions. */
ls_result rig_tick(rig *self) {
    assert_int_equal(ls_timeline_advance(self->timeline, NULL, 0, NULL), LS_OK);
    char text[LS_TEXT_SIZE];
    int64_t turn = 0;
    ls_timeline_sweep(self->timeline);
    if (ls_timeline_take_stray_write(self->timeline, &turn, text, sizeof text)) {
        fail_msg("%s", text);
    }
    return self->stage.result;
}

static void run_host(script_stage *stage, ls_world *world) {
    rig *self = stage->context;
    self->host(self, world);
}

void rig_act(rig *self, void (*host)(rig *self, ls_world *world)) {
    self->host = host;
    self->stage.direct = run_host;
    rig_tick(self);
    self->stage.direct = NULL;
}

void rig_move(rig *self) {
    ls_buffer snapshot = {0};
    int64_t turns = ls_timeline_turns(self->timeline);
    size_t printed = strlen(self->printed);
    assert_int_equal(ls_timeline_save(self->timeline, turns, false, &snapshot, NULL), LS_OK);
    rig_close(self);
    rig_open(self);
    self->printed[printed] = '\0'; /* the global initialisers have run again */
    assert_int_equal(ls_timeline_load(self->timeline, ls_buffer_bytes(&snapshot), NULL), LS_OK);
    ls_buffer_free(&snapshot);
}

int rig_finish(rig *self, bool move_after_every_tick) {
    int ticks = 1;
    for (; rig_tick(self) != LS_FINISHED; ticks++) {
        assert_true(ticks < MOST_TICKS);
        if (move_after_every_tick) {
            rig_move(self);
        }
    }
    assert_string_equal(self->faults, "");
    return ticks;
}

int32_t rig_read(const rig *self, const char *actor, const char *path) {
    const ls_script *script = self->stage.script;
    int32_t value = 0;
    assert_int_equal(
        ls_script_read(script, rig_world(self), ls_script_find(script, actor), path, &value),
        LS_OK);
    return value;
}

void assert_prints(const char *source, const char *expected) {
    for (int moving = 0; moving < 2; moving++) {
        rig test = {.source = source};
        rig_open(&test);
        rig_finish(&test, moving);
        assert_string_equal(test.errors, "");
        assert_string_equal(test.printed, expected);
        rig_close(&test);
    }
}
