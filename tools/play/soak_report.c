#include "play/soak_report.h"

#include "cli/html.h"
#include "cli/plot.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_PLOTTED_PEERS = 12,
    MOST_POINTS = 600,
    TIMELINE_WIDTH = 760,
    TIMELINE_LEFT = 70,
    ROW_HEIGHT = 26
};

typedef enum measure {
    DELAY,
    STALLS,
    TRAFFIC
} measure;

typedef struct view {
    const ls_soak_sample *samples;
    size_t sample_count;
    const soak_traced_fault *faults;
    size_t fault_count;
    int32_t peers;
    double seconds;
} view;

static view view_of(const soak_trace *trace) {
    view seen = {.samples = (const void *)trace->samples.data,
                 .sample_count = trace->samples.size / sizeof(ls_soak_sample),
                 .faults = (const void *)trace->faults.data,
                 .fault_count = trace->faults.size / sizeof(soak_traced_fault),
                 .seconds = 1};
    for (size_t i = 0; i < seen.sample_count; i++) {
        seen.peers = seen.samples[i].peer < seen.peers ? seen.peers : seen.samples[i].peer + 1;
        seen.seconds = fmax(seen.seconds, (double)seen.samples[i].time_us / 1e6);
    }
    for (size_t i = 0; i < seen.fault_count; i++) {
        const ls_soak_fault *fault = &seen.faults[i].fault;
        seen.peers = fault->peer < seen.peers ? seen.peers : fault->peer + 1;
        seen.seconds = fmax(seen.seconds, (double)(fault->time_us + fault->duration_us) / 1e6);
    }
    return seen;
}

static double value_of(const ls_soak_sample *sample, measure what) {
    if (what == TRAFFIC) {
        return (double)sample->bytes_per_s / 1000;
    }
    if (sample->beats == 0) {
        return NAN;
    }
    return what == DELAY ? sample->input_delay
                         : 100.0 * (double)sample->stalls / (double)sample->beats;
}

typedef struct line {
    char name[24];
    double x[MOST_POINTS];
    double y[MOST_POINTS];
    int count[MOST_POINTS];
} line;

/* Means over equal spans, so that the page stays small however long the match. */
static void draw_line(const view *seen, int32_t peer, measure what, size_t points, line *drawn) {
    *drawn = (line){0};
    ls_text_format(drawn->name, sizeof drawn->name, "peer %d", peer);
    for (size_t i = 0; i < seen->sample_count; i++) {
        double value = value_of(&seen->samples[i], what);
        size_t at =
            (size_t)((double)seen->samples[i].time_us / 1e6 / seen->seconds * (double)(points - 1));
        if (seen->samples[i].peer == peer && !isnan(value)) {
            drawn->y[at] += value;
            drawn->count[at]++;
        }
    }
    for (size_t at = 0; at < points; at++) {
        drawn->x[at] = seen->seconds * (double)at / (double)(points - 1);
        drawn->y[at] = drawn->count[at] > 0 ? drawn->y[at] / drawn->count[at] : NAN;
    }
}

static void write_plot(FILE *file, const view *seen, measure what, const char *title,
                       const char *unit) {
    size_t points = (size_t)fmin(seen->seconds * 3 + 2, MOST_POINTS);
    size_t count = seen->peers < MOST_PLOTTED_PEERS ? (size_t)seen->peers : MOST_PLOTTED_PEERS;
    plot_series series[MOST_PLOTTED_PEERS];
    line *lines = calloc(MOST_PLOTTED_PEERS, sizeof(line));
    if (lines == NULL) {
        return;
    }
    for (size_t peer = 0; peer < count; peer++) {
        draw_line(seen, (int32_t)peer, what, points, &lines[peer]);
        series[peer] = (plot_series){lines[peer].name, lines[peer].x, lines[peer].y, points};
    }
    plot_write_svg(file, &(plot){title, "seconds", unit, series, count, false, false});
    free(lines);
}

static void write_fault_bar(FILE *file, const view *seen, const soak_traced_fault *traced,
                            size_t index) {
    const ls_soak_fault *fault = &traced->fault;
    double scale = (TIMELINE_WIDTH - TIMELINE_LEFT - 20) / seen->seconds / 1e6;
    double x = TIMELINE_LEFT + (double)fault->time_us * scale;
    int y = fault->peer * ROW_HEIGHT + 4;
    fprintf(file,
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"hsl(%d,65%%,55%%)\" "
            "opacity=\".6\"><title>",
            x, y, fmax((double)fault->duration_us * scale, 4), ROW_HEIGHT - 8,
            fault->index * 67 % 360);
    html_write_text(file, traced->text);
    fprintf(file, "</title></rect><text x=\"%.1f\" y=\"%d\">%zu</text>\n", x + 1, y + 13,
            index + 1);
}

static void write_timeline(FILE *file, const view *seen) {
    int bottom = seen->peers * ROW_HEIGHT;
    fprintf(file, "<h3>Faults</h3>\n<svg viewBox=\"0 0 %d %d\" width=\"%d\" font-size=\"11\">\n",
            TIMELINE_WIDTH, bottom + 20, TIMELINE_WIDTH);
    for (int32_t peer = 0; peer < seen->peers; peer++) {
        fprintf(file,
                "<text x=\"0\" y=\"%d\">peer %d</text><path d=\"M%d %dH%d\" stroke=\"#ddd\"/>\n",
                peer * ROW_HEIGHT + 17, peer, TIMELINE_LEFT, peer * ROW_HEIGHT + 13,
                TIMELINE_WIDTH - 20);
    }
    for (int tick = 0; tick <= 6; tick++) {
        fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%.0f s</text>\n",
                TIMELINE_LEFT + tick * (TIMELINE_WIDTH - TIMELINE_LEFT - 20) / 6, bottom + 14,
                seen->seconds * tick / 6);
    }
    for (size_t i = 0; i < seen->fault_count; i++) {
        write_fault_bar(file, seen, &seen->faults[i], i);
    }
    fputs("</svg>\n<ol>\n", file);
    for (size_t i = 0; i < seen->fault_count; i++) {
        const ls_soak_fault *fault = &seen->faults[i].fault;
        fprintf(file, "<li>%.2f s, peer %d: ", (double)fault->time_us / 1e6, fault->peer);
        html_write_text(file, seen->faults[i].text);
        if (fault->duration_us > 0) {
            fprintf(file, ", for %.2f s", (double)fault->duration_us / 1e6);
        }
        fputs("</li>\n", file);
    }
    fputs("</ol>\n", file);
}

static void write_totals(FILE *file, const soak_totals *totals) {
    fprintf(file,
            "<table>\n<tr><td>Seeds<td>%" PRId64 "\n<tr><td>Failed<td>%" PRId64
            "\n<tr><td>Turns stalled<td>%.3f%%\n<tr><td>Sent per peer<td>%.1f kB/s\n"
            "<tr><td>Desyncs<td>%" PRId64 "\n<tr><td>Repairs<td>%" PRId64 " (%" PRId64
            " bytes)\n<tr><td>Mean input delay, in turns<td>",
            totals->seeds, totals->failure_count, 100 * soak_stall_share(totals),
            (double)totals->bytes_per_s / 1000 / (double)totals->seeds, totals->desyncs,
            totals->repairs, totals->repair_bytes);
    for (int32_t player = 0; player < totals->players; player++) {
        fprintf(file, "%s%.1f", player > 0 ? ", " : "", soak_input_delay(totals, player));
    }
    char list[SOAK_LIST_SIZE];
    soak_list_counts(ls_soak_fault_name, totals->faults, list, sizeof list);
    fprintf(file, "\n<tr><td>Seeds with each fault<td>%s", list);
    soak_list_left_out(totals, list, sizeof list);
    if (list[0] != '\0') {
        fprintf(file, "\n<tr><td>Faults that do not apply<td>%s", list);
    }
    soak_list_counts(ls_soak_excuse_name, totals->excused, list, sizeof list);
    fprintf(file, "\n<tr><td>Seeds with each excuse<td>%s\n</table>\n", list);
}

void soak_write_report(FILE *file, const char *command, const soak_totals *totals,
                       const soak_trace *trace) {
    fprintf(
        file,
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>lockstep soak</title>\n"
        "<style>body{font:15px/1.4 sans-serif;max-width:800px;margin:2em auto;padding:0 1em}"
        "td{padding:2px 2em 2px 0}svg{max-width:100%%;height:auto;display:block}"
        "code{background:#f3f3f3;overflow-wrap:anywhere}</style>\n<h1>Soak: %s</h1>\n",
        totals->failure_count == 0 ? "passed" : "failed");
    write_totals(file, totals);
    for (int64_t i = 0; i < totals->failure_count; i++) {
        fprintf(file, "<p><b>Seed %" PRId64 ".</b> ", totals->failures[i].seed);
        html_write_text(file, totals->failures[i].error.text);
        fputs("</p>\n", file);
    }
    fprintf(file, "<h2>Seed %" PRId64 "</h2>\n<p><code>", trace->seed);
    html_write_text(file, command);
    fprintf(file, " --seeds %" PRId64 "</code></p>\n", trace->seed);
    view seen = view_of(trace);
    write_timeline(file, &seen);
    write_plot(file, &seen, DELAY, "Input delay", "turns");
    write_plot(file, &seen, STALLS, "Stalls", "% of turns");
    write_plot(file, &seen, TRAFFIC, "Traffic sent", "kB/s");
    fputs("</html>\n", file);
}
