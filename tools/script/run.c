/* lockstep script run, and lockstep script inspect. */
#include "load.h"
#include "stage.h"

#include "cli/json.h"

#include <stdio.h>

/* A game keeps its actors small. Here there is no reason to, until there are very many. */
#define ROOMY_SLOTS 64
#define ROOMY_STACK_SIZE ((size_t)256 * 1024)
#define ALL_STACKS_SIZE ((size_t)16 * 1024 * 1024)
#define LEAST_STACK_SIZE 1024
#define FRAMES_PER_STACK 4

typedef struct performance {
    const char *path;
    int64_t ticks, tick_rate, seed, budget, slots, stack_size, trace_level;
    bool strict, json;
    FILE *printed;
    int64_t ticks_run, errors, faults;
    script_stage stage;
} performance;

static void on_print(void *context, ls_world *world, const char *text, size_t size) {
    (void)world;
    fwrite(text, 1, size, ((performance *)context)->printed);
}

static void on_error(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world, (void)stop;
    ((performance *)context)->errors++;
}

static void on_fault(void *context, ls_world *world, const ls_script_stop *stop) {
    (void)world, (void)stop;
    ((performance *)context)->faults++;
}

static void on_trace(void *context, ls_log_level level, const char *text) {
    (void)level;
    const performance *show = context;
    fflush(stdout);
    if (show->trace_level > LS_LOG_WARNING) {
        fprintf(stderr, "tick %lld: ", (long long)show->ticks_run);
    }
    fprintf(stderr, "%s\n", text);
}

static int32_t stack_size_for(const script_file *file) {
    size_t share = ALL_STACKS_SIZE / (file->actors + 1);
    size_t least = LEAST_STACK_SIZE + FRAMES_PER_STACK * file->frame_size;
    share = share < ROOMY_STACK_SIZE ? share : ROOMY_STACK_SIZE;
    return (int32_t)(share > least ? share : least);
}

static ls_script *create_script(performance *show) {
    script_file file;
    ls_script *script = NULL;
    if (script_load(show->path, &file)) {
        ls_script_def def = {
            .image = file.image.data,
            .image_size = file.image.size,
            .slots = (int32_t)show->slots,
            .stack_size = show->stack_size != 0 ? (int32_t)show->stack_size : stack_size_for(&file),
            .budget = (int32_t)show->budget,
            .context = show,
            .print = on_print,
            .error = on_error,
            .fault = on_fault,
            .trace = {.write = on_trace, .context = show},
            .trace_level = (ls_log_level)show->trace_level,
        };
        ls_error error;
        script = ls_script_create(&def, &error);
        if (script == NULL) {
            cli_fail("%s: %s", show->path, error.text);
        }
    }
    ls_buffer_free(&file.image);
    return script;
}

/* Nothing here is ever rolled back, so the whole run is one turn. */
static void play(script_stage *stage, ls_world *world) {
    performance *show = stage->context;
    while (stage->result == LS_OK && show->ticks_run < show->ticks && !ferror(show->printed)) {
        stage->result = ls_script_tick(stage->script, world, stage->step);
        show->ticks_run++;
    }
}

static int perform(performance *show, void (*afterwards)(const performance *, const ls_world *)) {
    show->stage = (script_stage){.script = create_script(show),
                                 .step = (LS_SCRIPT_SECOND + show->tick_rate - 1) / show->tick_rate,
                                 .direct = play,
                                 .context = show};
    if (show->stage.script == NULL) {
        return CLI_FAILED;
    }
    ls_error error;
    ls_timeline *timeline = script_stage_open(&show->stage, (uint64_t)show->seed, &error);
    int status = CLI_OK;
    if (timeline == NULL || ls_timeline_advance(timeline, NULL, 0, &error) < 0) {
        status = cli_fail("%s", error.text);
    } else {
        afterwards(show, ls_timeline_world(timeline));
    }
    ls_timeline_destroy(timeline);
    ls_script_destroy(show->stage.script);
    return show->faults > 0 || (show->strict && show->errors > 0) ? CLI_FAILED : status;
}

static bool parse(cli_call *call, performance *show, const cli_option *more) {
    show->tick_rate = 60;
    show->slots = ROOMY_SLOTS;
    const cli_option options[] = {
        {.name = "FILE", .help = SCRIPT_FILE_HELP, .text = &show->path, .required = true},
        {.more = more},
        {"--tick-rate", "HZ", "ticks in a second of the script's time (default 60)",
         .integer = &show->tick_rate, .least = 1, .most = 1000000},
        {"--seed", "N", "for irand and frand (default 0)", .integer = &show->seed},
        {"--budget", "N", "instructions for an actor in one tick (default 100000)",
         .integer = &show->budget, .least = 1, .most = INT32_MAX},
        {"--slots", "N", "actions that an actor can hold at once (default 64)",
         .integer = &show->slots, .least = 2, .most = 1024},
        {"--stack", "BYTES", "each actor's stack (default 256 KiB, less for many actors)",
         .integer = &show->stack_size, .least = 4, .most = 16 * 1024 * 1024},
        {"--trace", "LEVEL", "1 errors, 2 warnings (the default), 3 requests, 4 every action",
         .integer = &show->trace_level, .least = LS_LOG_ERROR, .most = LS_LOG_DEBUG},
        {.name = "--strict", .help = "fail if an error stops an actor", .flag = &show->strict},
        {0},
    };
    return cli_parse(call, options);
}

static void note_if_unfinished(const performance *show, const ls_world *world) {
    (void)world;
    if (show->stage.result == LS_OK && show->ticks_run == show->ticks) {
        fflush(stdout);
        fprintf(stderr, "Stopped after %lld ticks, with actors still at work.\n",
                (long long)show->ticks_run);
    }
}

static int run(cli_call *call) {
    performance show = {.ticks = INT64_MAX, .printed = stdout};
    const cli_option options[] = {
        {"--ticks", "N", "stop after this many, if it has not ended", .integer = &show.ticks},
        {0},
    };
    return parse(call, &show, options) ? perform(&show, note_if_unfinished) : call->status;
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

static void show_as_text(const performance *show, const ls_world *world) {
    const ls_script *script = show->stage.script;
    ls_actor_info info;
    ls_slot_info slot;
    printf("After %lld tick%s:\n", (long long)show->ticks_run, show->ticks_run == 1 ? "" : "s");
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

static void show_as_json(const performance *show, const ls_world *world) {
    const ls_script *script = show->stage.script;
    json_writer json = {.file = stdout};
    ls_actor_info info;
    ls_slot_info slot;
    json_begin_object(&json, NULL);
    json_integer(&json, "ticks", show->ticks_run);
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
    performance show = {.ticks = 1, .printed = stderr};
    const cli_option options[] = {
        {"--ticks", "N", "how many to run first (default 1)", .integer = &show.ticks},
        {.name = "--json", .help = "print one JSON object", .flag = &show.json},
        {0},
    };
    if (!parse(call, &show, options)) {
        return call->status;
    }
    return perform(&show, show.json ? show_as_json : show_as_text);
}

const cli_command script_inspect_command = {
    .name = "inspect",
    .summary = "run a script for some ticks, then show what each actor is doing",
    .details =
        "Each actor's slots are listed from the highest. What the script prints goes to stderr.",
    .examples = "lockstep script inspect guard.mn --ticks 90",
    .run = inspect,
};
