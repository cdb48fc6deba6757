/* A game's costs as rows and as a table, and the whole benchmark as a page. */
#include "bench/desync.h"

#include "cli/html.h"
#include "cli/plot.h"
#include "harness/run.h"

#include <inttypes.h>
#include <math.h>

enum {
    COLUMNS = 5,
    MOST_BARS = 12
};

static const struct {
    const char *heading, *unit, *row;
} columns[COLUMNS] = {
    {"size", "kB", "size"},
    {"changed", "kB", "bytes changed in a turn"},
    {"history", "kB", "history of a turn"},
    {"time", "us", "checksum and history"},
    {"at best", "us", "the same, tracked at best"},
};

static double cell(const region_cost *region, size_t column) {
    return (const double[COLUMNS]){region->kb, region->changed_kb, region->history_kb, region->us,
                                   region->least_us}[column];
}

static int decimals_for(double value) {
    return value >= 100 ? 0 : value >= 1 ? 1 : value >= 0.1 || value == 0 ? 2 : 3;
}

static const char *advice_for(const region_cost *region) {
    if (region->gains) {
        return region->tracked ? "declare fewer items" : "would gain from tracking";
    }
    return region->tracked ? "tracked" : "";
}

static void print_regions(FILE *to, const game_costs *costs) {
    int width = (int)strlen("in a turn");
    for (size_t i = 0; i < costs->region_count; i++) {
        int length = (int)strlen(costs->regions[i].name);
        width = length > width ? length : width;
    }
    fprintf(to, "\n  %-*s", width, "in a turn");
    for (size_t column = 0; column < COLUMNS; column++) {
        fprintf(to, " %7s %s", columns[column].heading, columns[column].unit);
    }
    for (size_t i = 0; i < costs->region_count; i++) {
        const region_cost *region = &costs->regions[i];
        fprintf(to, "\n  %-*s", width, region->name);
        for (size_t column = 0; column < COLUMNS; column++) {
            fprintf(to, " %10.*f", decimals_for(cell(region, column)), cell(region, column));
        }
        fprintf(to, "%s%s", advice_for(region)[0] != '\0' ? "  " : "", advice_for(region));
    }
    fputs("\n\n", to);
}

static void report(bench_run *run, const char *name, const char *what, double value,
                   const char *unit) {
    bench_report(run, (bench_row){.value = value, .unit = unit}, "%s: %s", name, what);
}

void report_costs(bench_run *run, const char *name, const game_costs *costs) {
    report(run, name, "turns timed", (double)costs->turns, "");
    report(run, name, "step", costs->step_us, "us");
    if (costs->objects_us > 0) {
        report(run, name, "its save and checksum", costs->objects_us, "us");
    }
    report(run, name, "checksum and history", costs->library_us, "us");
    report(run, name, "of that time, what tracking would spare", costs->gain_us, "us");
    report(run, name, "checksum and history, as a share of the turn",
           100 * costs->library_us / (costs->step_us + costs->objects_us + costs->library_us), "%");
    print_regions(run->table, costs);
    for (size_t i = 0; i < costs->region_count; i++) {
        const region_cost *region = &costs->regions[i];
        for (size_t column = 0; column < COLUMNS; column++) {
            bench_report_detail(run, cell(region, column), columns[column].unit, "region %s: %s",
                                region->name, columns[column].row);
        }
        bench_report_detail(run, region->gains, "", "region %s: would gain from tracking",
                            region->name);
    }
}

static void write_bars(FILE *file, const game_costs *costs) {
    static const plot_kind needed = {"for the pages that change", NULL, PLOT_BLUE};
    static const plot_kind spared = {"what tracking would spare", NULL, PLOT_ORANGE};
    const char *lanes[MOST_BARS];
    plot_mark marks[2 * MOST_BARS];
    size_t lane_count = 0, mark_count = 0;
    for (; lane_count < costs->region_count && lane_count < MOST_BARS; lane_count++) {
        const region_cost *region = &costs->regions[lane_count];
        double least = region->gains ? region->least_us : region->us;
        lanes[lane_count] = region->name;
        marks[mark_count++] = (plot_mark){.kind = &needed, .lane = lane_count, .width = least};
        if (region->gains) {
            marks[mark_count++] = (plot_mark){
                .kind = &spared, .lane = lane_count, .x = least, .width = region->us - least};
        }
    }
    plot_write_figure(file, &(plot){.title = "Checksum and history, by region",
                                    .x_label = "µs a turn",
                                    .lanes = lanes,
                                    .lane_count = lane_count,
                                    .marks = marks,
                                    .mark_count = mark_count});
}

static const char *unit_in_page(const char *unit) {
    return strcmp(unit, "us") == 0 ? "µs" : unit;
}

static void write_regions(FILE *file, const game_costs *costs) {
    const plot_series series[] = {
        {"step", costs->block_turn, costs->block_step_us, costs->block_count},
        {"checksum and history", costs->block_turn, costs->block_library_us, costs->block_count}};
    html_write_element(file, "h2", "Where a turn goes");
    plot_write_figure(file, &(plot){.title = "Over the match",
                                    .x_label = "turn",
                                    .y_label = "µs a turn",
                                    .series = series,
                                    .series_count = 2});
    write_bars(file, costs);
    html_write_element(file, "p class=quiet",
                       "Means for one turn. \"At best\" is measured with the region tracked, and "
                       "just the pages that change declared.");
    fputs("<div class=wide><table class=dense><tr><th>region</th>", file);
    for (size_t column = 0; column < COLUMNS; column++) {
        fprintf(file, "<th class=number>%s<br>%s</th>", columns[column].heading,
                unit_in_page(columns[column].unit));
    }
    fputs("</tr>\n", file);
    for (const region_cost *each = costs->regions; each < costs->regions + costs->region_count;
         each++) {
        fputs("<tr><td>", file);
        html_write_text(file, each->name);
        if (advice_for(each)[0] != '\0') {
            html_write_element(file, each->gains ? "small" : "small class=quiet", "%s",
                               advice_for(each));
        }
        fputs("</td>", file);
        for (size_t column = 0; column < COLUMNS; column++) {
            html_write_element(file, "td class=number", "%.*f", decimals_for(cell(each, column)),
                               cell(each, column));
        }
        fputs("</tr>\n", file);
    }
    fputs("</table></div>\n", file);
}

static void write_rows(FILE *file, const bench_run *run, const char *name) {
    html_write_element(file, "h2", "All figures");
    fputs("<table><tr><th></th><th class=number>measured</th><th class=number>at most</th></tr>\n",
          file);
    const bench_result *rows = (const void *)run->results.data;
    for (const bench_result *row = rows; row < rows + run->results.size / sizeof *row; row++) {
        if (row->is_detail) {
            continue;
        }
        /* Each name starts with the game's, and ": " or ", ". */
        const char *what = row->name + strlen(name) + 2;
        fputs("<tr>", file);
        html_write_element(file, "td", "%s", what);
        html_write_element(file, "td class=number", "%.*f %s",
                           row->value == floor(row->value) ? 0 : decimals_for(row->value),
                           row->value, unit_in_page(row->unit));
        if (isnan(row->target)) {
            fputs("<td></td>", file);
        } else {
            html_write_element(file, row->met ? "td class='good number'" : "td class='bad number'",
                               "%.*f, %s",
                               row->target == floor(row->target) ? 0 : decimals_for(row->target),
                               row->target, row->met ? "met" : "missed");
        }
        fputs("</tr>\n", file);
    }
    fputs("</table>\n", file);
}

void write_desync_page(FILE *file, const bench_run *run, const ls_game *game, const ls_setup *setup,
                       const game_costs *costs) {
    html_begin_page(file, "Desync benchmark of %s", game->name);
    fputs("<dl>\n", file);
    html_write_fact(file, "Game", "%s, version %" PRIu32 ", %s", game->name, game->version,
                    ls_build_name(game->build).text);
    html_write_fact(file, "Match", "%" PRId32 " bots, seed %" PRIu64 ", %" PRId64 " turns",
                    setup->players, setup->seed, costs->turns);
    html_write_fact(file, "Library", "lockstep %s", ls_version());
    html_write_fact(file, "Targets", "%zu of %zu met", run->targets - run->missed, run->targets);
    fputs("</dl>\n", file);
    if (run->failed) {
        html_write_element(file, "p class=bad", "A part could not be measured. %s", run->failure);
    }
    if (costs->turns > 0) {
        write_regions(file, costs);
    }
    write_rows(file, run, game->name);
    html_end_page(file);
}
