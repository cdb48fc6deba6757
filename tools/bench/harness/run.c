#include "harness/run.h"

#include "cli/games.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/plot.h"

#include <math.h>

void bench_progress(bench_run *run, const char *what, double share) {
    if (run->progress == NULL) {
        return;
    }
    /* A log gets one line for each part. */
    char text[sizeof run->shown];
    ls_text_format(text, sizeof text, "%s...", what);
    if (run->on_terminal) {
        ls_text_append(text, sizeof text, " %.0f%%", 100 * fmin(share, 1));
    }
    if (strcmp(text, run->shown) != 0) {
        fprintf(run->progress, run->on_terminal ? "\r%s\x1b[K" : "%s\n", text);
        memcpy(run->shown, text, sizeof text);
    }
}

void bench_end_progress(bench_run *run) {
    if (run->on_terminal && run->shown[0] != '\0') {
        fputs("\r\x1b[K", run->progress);
        run->shown[0] = '\0';
    }
}

static void print_row(FILE *table, const bench_result *row, bench_goal goal) {
    double size = fabs(row->value);
    bool whole = size == floor(size) && isnan(row->low);
    int decimals = size >= 100 || size == 0 || whole ? 0 : size >= 1 ? 2 : size >= 0.01 ? 4 : 6;
    char spread[64] = "";
    if (!isnan(row->low)) {
        ls_text_format(spread, sizeof spread, " (%.*f to %.*f)", decimals, row->low, decimals,
                       row->high);
    }
    fprintf(table, "  %-60s %11.*f ", row->name, decimals, row->value);
    if (goal == BENCH_NO_TARGET) {
        fprintf(table, "%s%s\n", row->unit, spread);
    } else {
        bool unsure = row->low < row->high && row->low <= row->target && row->target <= row->high;
        double target = row->target >= 1 ? round(row->target * 100) / 100 : row->target;
        fprintf(table, "%-10s %s %-9.*g %s%s%s\n", row->unit,
                goal == BENCH_AT_MOST ? "<=" : ">=", target >= 1 ? 9 : 3, target,
                row->met ? "met" : "MISSED", spread, unsure ? ", within the noise" : "");
    }
    fflush(table);
}

LS_PRINTF(5, 0)
static void add_row(bench_run *run, bench_spread figure, bench_row row, bool is_detail,
                    const char *format, va_list arguments) {
    bench_result kept = {.value = figure.median,
                         .target = NAN,
                         .low = figure.low,
                         .high = figure.high,
                         .met = true,
                         .is_detail = is_detail};
    ls_text_vformat(kept.name, sizeof kept.name, format, arguments);
    ls_text_format(kept.unit, sizeof kept.unit, "%s", row.unit != NULL ? row.unit : "");
    if (row.goal != BENCH_NO_TARGET) {
        kept.target = row.target;
        kept.met = row.goal == BENCH_AT_MOST ? kept.value <= row.target : kept.value >= row.target;
        run->targets++;
        run->missed += !kept.met;
    }
    if (!is_detail) {
        bench_end_progress(run);
        print_row(run->table, &kept, row.goal);
    }
    ls_write_bytes(&run->results, &kept, sizeof kept);
    if (run->results.failed) {
        bench_fail(run, "Out of memory.");
    }
}

void bench_report(bench_run *run, bench_row row, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_row(run, (bench_spread){row.value, NAN, NAN}, row, false, format, arguments);
    va_end(arguments);
}

void bench_report_spread(bench_run *run, bench_spread figure, bench_row row, const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    add_row(run, figure, row, false, format, arguments);
    va_end(arguments);
}

void bench_report_detail(bench_run *run, double value, const char *unit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_row(run, (bench_spread){value, NAN, NAN}, (bench_row){.unit = unit}, true, format,
            arguments);
    va_end(arguments);
}

void bench_fail(bench_run *run, const char *format, ...) {
    char text[2 * LS_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ls_text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    bench_end_progress(run);
    cli_fail("%s", text);
    if (!run->failed) {
        ls_text_format(run->failure, sizeof run->failure, "%s", text);
    }
    run->failed = true;
}

const struct ls_game *bench_game(bench_run *run, const char *example) {
    ls_error error;
    const struct ls_game *game = cli_load_game(run->game != NULL ? run->game : example, &error);
    if (game == NULL) {
        bench_fail(run, "%s", error.text);
    }
    return game;
}

const char *bench_map(const bench_run *run) {
    return run->map;
}

void bench_plot(bench_run *run, const char *name, const plot *chart) {
    if (run->plot_folder == NULL) {
        return;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.svg", run->plot_folder, name);
    cli_output output;
    ls_error error;
    if (cli_output_open(&output, path, &error) == LS_OK) {
        plot_write_svg(output.file, chart);
        if (cli_output_commit(&output, &error) == LS_OK) {
            return;
        }
    }
    bench_fail(run, "%s", error.text);
}

void bench_write_json(const bench_run *run, FILE *file) {
    json_writer json = {.file = file};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "results");
    for (ls_reader reader = ls_reader_over(ls_buffer_bytes(&run->results)); reader.left > 0;) {
        bench_result row;
        ls_read_bytes(&reader, &row, sizeof row);
        json_begin_object(&json, NULL);
        json_text(&json, "name", row.name);
        json_number(&json, "value", row.value);
        json_text(&json, "unit", row.unit);
        json_number(&json, "target", row.target);
        json_bool(&json, "met", row.met);
        if (!isnan(row.low)) {
            json_number(&json, "low", row.low);
            json_number(&json, "high", row.high);
        }
        json_end_object(&json);
    }
    json_end_array(&json);
    if (run->failed) {
        json_text(&json, "text", run->failure);
    }
    json_end_object(&json);
}

void bench_finish(bench_run *run, bool as_json) {
    bench_end_progress(run);
    fprintf(run->table, "%zu of %zu targets met\n", run->targets - run->missed, run->targets);
    if (as_json) {
        bench_write_json(run, cli_json_file());
    }
}
