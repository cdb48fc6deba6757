#include "cli/command.h"
#include "harness/run.h"

typedef struct entry {
    const char *name; /* the benchmark's, then perhaps '_' and the name of a part */
    void (*measure)(bench_run *run);
} entry;

/* The build defines BENCH_ENTRIES as EACH(math) EACH(traffic) and so on. */
#define EACH(name) void name##_benchmark(bench_run *run);
BENCH_ENTRIES
#undef EACH

#define EACH(name) {#name, name##_benchmark},
static const entry entries[] = {BENCH_ENTRIES{0}};
#undef EACH

static int name_size(const entry *of) {
    return (int)strcspn(of->name, "_");
}

static bool belongs_to(const entry *part, const char *name, size_t size) {
    return (size_t)name_size(part) == size && strncmp(part->name, name, size) == 0;
}

static bool is_first_part(const entry *part) {
    const entry *first = entries;
    while (first != part && !belongs_to(first, part->name, (size_t)name_size(part))) {
        first++;
    }
    return first == part;
}

static void measure_all_parts(bench_run *run, const entry *first) {
    fprintf(run->table, "%.*s\n", name_size(first), first->name);
    fflush(run->table);
    for (const entry *part = first; part->name != NULL; part++) {
        if (belongs_to(part, first->name, (size_t)name_size(first))) {
            part->measure(run);
        }
    }
}

static int run_benchmarks(cli_call *call) {
    bench_run run = {.table = stdout};
    const char *name = NULL;
    bool json = false;
    char names[256] = "";
    for (const entry *each = entries; each->name != NULL; each++) {
        if (is_first_part(each)) {
            ls_text_append(names, sizeof names, "%s%.*s", each == entries ? "" : ", ",
                           name_size(each), each->name);
        }
    }
    const cli_option options[] = {
        {"NAME", .help = names, .text = &name},
        {"--game", "G", "measure this game, in the benchmarks that take any", .text = &run.game},
        {"--map", "FILE.map", "find paths on this Moving AI map, for the queries in FILE.map.scen",
         .text = &run.map},
        {"--plots", "FOLDER", "write plots there as SVG", .text = &run.plot_folder},
        {"--json", .help = "end with the results as one line of JSON", .flag = &json},
        {0},
    };
    if (!cli_parse(call, options)) {
        return call->status;
    }
    bool found = name == NULL;
    for (const entry *each = entries; each->name != NULL; each++) {
        if (is_first_part(each) && (name == NULL || belongs_to(each, name, strlen(name)))) {
            measure_all_parts(&run, each);
            found = true;
        }
    }
    if (!found) {
        return cli_misuse(call, "There is no benchmark \"%s\". There are: %s.", name, names);
    }
    bench_finish(&run, json);
    ls_buffer_free(&run.results);
    return run.failed ? CLI_FAILED : CLI_OK;
}

int main(int argc, char **argv) {
    static const cli_command command = {
        .name = "./run bench",
        .summary = "measure the library against its targets",
        .details = "A missed target is marked, but only a benchmark that cannot run is a failure.",
        .examples = "./run bench\n./run bench replay --json",
        .run = run_benchmarks,
    };
    return cli_dispatch(&command, argc, argv);
}
