/* lockstep script run, and lockstep script inspect. */
#include "load.h"
#include "stage.h"

#include "cli/json.h"

#include <stdio.h>

/* The library's defaults keep actors small for a match. A script run alone gets more room, unless
 * it has very many actors. */
#define ROOMY_SLOTS 64
#define ROOMY_STACK_SIZE ((size_t)256 * 1024)
#define ALL_STACKS_SIZE ((size_t)16 * 1024 * 1024)
#define LEAST_STACK_SIZE 1024
#define FRAMES_PER_STACK 4

typedef struct script_run {
    const char *path;
    int64_t ticks, tick_rate, seed, budget, slots, stack_size, trace_level;
    bool strict, json;
    FILE *printed;
    int64_t ticks_run, errors, faults;
    script_stage stage;
} script_run;

static void on_print(void *context, ls_world *world, const char *text, size_t size) {
    (void)world;
    fwrite(text, 1, size, ((script_run *)context)->printed);
}

static void on_error(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world, (void)stop;
    ((script_run *)context)->errors++;
}

static void on_fault(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world, (void)stop;
    ((script_run *)context)->faults++;
}

static void on_trace(void *context, ls_log_level level, const char *text) {
    (void)level;
    const script_run *session = context;
    fflush(stdout);
    if (session->trace_level > LS_LOG_WARNING) {
        fprintf(stderr, "tick %lld: ", (long long)session->ticks_run);
    }
    fprintf(stderr, "%s\n", text);
}

static int32_t stack_size_for(const script_file *file) {
    size_t share = ALL_STACKS_SIZE / (file->actors + 1);
    size_t least = LEAST_STACK_SIZE + FRAMES_PER_STACK * file->frame_size;
    share = share < ROOMY_STACK_SIZE ? share : ROOMY_STACK_SIZE;
    return (int32_t)(share > least ? share : least);
}

static ls_script *create_script(script_run *session) {
    script_file file;
    ls_script *script = NULL;
    if (script_load(session->path, &file)) {
        ls_script_def def = {
            .image = file.image.data,
            .image_size = file.image.size,
            .slots = (int32_t)session->slots,
            .stack_size =
                session->stack_size != 0 ? (int32_t)session->stack_size : stack_size_for(&file),
            .budget = (int32_t)session->budget,
            .context = session,
            .print = on_print,
            .error = on_error,
            .fault = on_fault,
            .trace = {.write = on_trace, .context = session},
            .trace_level = (ls_log_level)session->trace_level,
        };
        ls_error error;
        script = ls_script_create(&def, &error);
        if (script == NULL) {
            cli_fail("%s: %s", session->path, error.text);
        }
    }
    ls_buffer_free(&file.image);
    return script;
}

/* Nothing here is ever rolled back, so the whole run is one turn. */
static void play(script_stage *stage, ls_world *world) {
    script_run *session = stage->context;
    while (stage->result == LS_OK && session->ticks_run < session->ticks &&
           !ferror(session->printed)) {
        stage->result = ls_script_tick(stage->script, world, stage->step);
        session->ticks_run++;
    }
}

static int run_script(script_run *session,
                      void (*afterwards)(const script_run *, const ls_world *)) {
    session->stage =
        (script_stage){.script = create_script(session),
                       .step = (LS_SCRIPT_SECOND + session->tick_rate - 1) / session->tick_rate,
                       .direct = play,
                       .context = session};
    if (session->stage.script == NULL) {
        return CLI_FAILED;
    }
    ls_error error;
    ls_timeline *timeline = script_stage_open(&session->stage, (uint64_t)session->seed, &error);
    int status = CLI_OK;
    if (timeline == NULL || ls_timeline_advance(timeline, NULL, 0, &error) < 0) {
        status = cli_fail("%s", error.text);
    } else {
        afterwards(session, ls_timeline_world(timeline));
    }
    ls_timeline_destroy(timeline);
    ls_script_destroy(session->stage.script);
    return session->faults > 0 || (session->strict && session->errors > 0) ? CLI_FAILED : status;
}

static bool parse(cli_call *call, script_run *session, const cli_option *more) {
    session->tick_rate = 60;
    session->slots = ROOMY_SLOTS;
    const cli_option options[] = {
        {.name = "FILE", .help = SCRIPT_FILE_HELP, .text = &session->path, .required = true},
        {.more = more},
        {"--tick-rate", "HZ", "ticks in a second of the script's time (default 60)",
         .integer = &session->tick_rate, .least = 1, .most = 1000000},
        {"--seed", "N", "for irand and frand (default 0)", .integer = &session->seed},
        {"--budget", "N", "instructions for an actor in one tick (default 100000)",
         .integer = &session->budget, .least = 1, .most = INT32_MAX},
        {"--slots", "N", "actions that an actor can hold at once (default 64)",
         .integer = &session->slots, .least = 2, .most = 1024},
        {"--stack", "BYTES", "each actor's stack (default 256 KiB, less for many actors)",
         .integer = &session->stack_size, .least = 4, .most = 16 * 1024 * 1024},
        {"--trace", "LEVEL", "1 errors, 2 warnings (the default), 3 requests, 4 every action",
         .integer = &session->trace_level, .least = LS_LOG_ERROR, .most = LS_LOG_DEBUG},
        {.name = "--strict", .help = "fail if an error stops an actor", .flag = &session->strict},
        {0},
    };
    return cli_parse(call, options);
}

static void note_if_unfinished(const script_run *session, const ls_world *world) {
    (void)world;
    if (session->stage.result == LS_OK && session->ticks_run == session->ticks) {
        fflush(stdout);
        fprintf(stderr, "Stopped after %lld ticks, with actors still at work.\n",
                (long long)session->ticks_run);
    }
}

static int run(cli_call *call) {
    script_run session = {.ticks = INT64_MAX, .printed = stdout};
    const cli_option options[] = {
        {"--ticks", "N", "stop after this many, if it has not ended", .integer = &session.ticks},
        {0},
    };
    return parse(call, &session, options) ? run_script(&session, note_if_unfinished) : call->status;
}

const cli_command script_run_command = {
    .name = "run",
    .summary = "run a script until every actor is idle or halted",
    .details = "What the script prints goes to stdout. Its time is simulated, so a delay takes no\n"
               "real time. The standard natives are there; calling any other stops that actor.",
    .examples = "lockstep script run guard.mn\n"
                "lockstep script run guard.mn --ticks 600 --trace 3",
    .run = run,
};

static void show_as_text(const script_run *session, const ls_world *world) {
    const ls_script *script = session->stage.script;
    ls_actor_info info;
    ls_slot_info slot;
    printf("After %lld tick%s:\n", (long long)session->ticks_run,
           session->ticks_run == 1 ? "" : "s");
    for (ls_actor actor = {1}; ls_script_inspect(script, world, actor, &info); actor.id++) {
        printf("%s%s\n", info.name,
               info.halted            ? ": halted"
               : info.slot_count == 0 ? ": idle"
               : info.refusing        ? ": refusing"
                                      : "");
        for (uint32_t i = 0; ls_script_inspect_slot(script, world, actor, i, &slot); i++) {
            printf("  %s\n", slot.text);
        }
    }
}

static void write_slot(json_writer *json, const ls_slot_info *slot) {
    static const char *const STATES[] = {
        "", "pending", "running", "sleeping", "awaiting_start", "awaiting_completion", "joining"};
    json_begin_object(json, NULL);
    json_integer(json, "priority", slot->priority);
    json_text(json, "action", slot->action);
    json_text(json, "state", STATES[slot->state]);
    json_bool(json, "interrupted", slot->interrupted);
    json_text(json, "function", slot->function);
    json_text(json, "file", slot->file);
    json_integer(json, "line", slot->line);
    json_integer(json, "sender", slot->sender.id);
    json_integer(json, "awaited", slot->awaited.id);
    json_integer(json, "awaited_priority", slot->awaited_priority);
    json_number(json, "sleep_left_s", (double)slot->sleep_left / (double)LS_SCRIPT_SECOND);
    json_end_object(json);
}

static void show_as_json(const script_run *session, const ls_world *world) {
    const ls_script *script = session->stage.script;
    json_writer json = {.file = stdout};
    ls_actor_info info;
    ls_slot_info slot;
    json_begin_object(&json, NULL);
    json_integer(&json, "ticks", session->ticks_run);
    json_begin_array(&json, "actors");
    for (ls_actor actor = {1}; ls_script_inspect(script, world, actor, &info); actor.id++) {
        json_begin_object(&json, NULL);
        json_integer(&json, "id", actor.id);
        json_text(&json, "name", info.name);
        json_bool(&json, "halted", info.halted);
        json_bool(&json, "refusing", info.refusing);
        json_begin_array(&json, "slots");
        for (uint32_t i = 0; ls_script_inspect_slot(script, world, actor, i, &slot); i++) {
            write_slot(&json, &slot);
        }
        json_end_array(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

static int inspect(cli_call *call) {
    script_run session = {.ticks = 1, .printed = stderr};
    const cli_option options[] = {
        {"--ticks", "N", "how many to run first (default 1)", .integer = &session.ticks},
        {.name = "--json", .help = "print one JSON object", .flag = &session.json},
        {0},
    };
    if (!parse(call, &session, options)) {
        return call->status;
    }
    return run_script(&session, session.json ? show_as_json : show_as_text);
}

const cli_command script_inspect_command = {
    .name = "inspect",
    .summary = "run a script for some ticks, then show what each actor is doing",
    .details =
        "Each actor's slots are listed from the highest. What the script prints goes to stderr.",
    .examples = "lockstep script inspect guard.mn --ticks 90",
    .run = inspect,
};
