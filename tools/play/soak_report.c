#include "play/soak_report.h"

#include "cli/html.h"
#include "cli/plot.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_PLOTTED_PEERS = 16,
    MOST_POINTS = 600,
    MOST_PEERS = 256,
    LABEL_SIZE = 24
};

typedef enum measure {
    DELAY,
    STALLS,
    TRAFFIC
} measure;

static const plot_kind FAULT = {"fault, by its number in the table", NULL, PLOT_SKY};
static const plot_kind FAILURE = {"invariant broken", "\xe2\x97\x86", PLOT_PINK};

typedef struct view {
    const ls_soak_sample *samples;
    size_t sample_count;
    /* The faults first, and then what is marked on the plots too. A mark's lane is its peer. */
    plot_mark *marks;
    size_t mark_count, fault_count;
    char (*numbers)[LABEL_SIZE];
    int32_t peers;
    double seconds;
} view;

static void add_mark(view *seen, const plot_kind *kind, int32_t peer, int64_t time_us,
                     int64_t duration_us, const char *text) {
    peer = peer > 0 ? peer : 0;
    plot_mark mark = {kind, (size_t)peer, (double)time_us / 1e6, (double)duration_us / 1e6,
                      .text = text};
    seen->marks[seen->mark_count++] = mark;
    seen->peers = peer < seen->peers ? seen->peers : peer + 1;
    seen->seconds = fmax(seen->seconds, mark.x + mark.width);
}

/* A desync is told only with its repair, when the fields are known. It was found that much earlier.
 * A notice has the repair's length only in its text. */
static int64_t found_at(const soak_traced_notice *desync, const soak_traced_notice *end) {
    const soak_traced_notice *next = desync + 1;
    if (next == end || !next->is_repair || next->peer != desync->peer ||
        next->time_us != desync->time_us) {
        return desync->time_us;
    }
    return desync->time_us -
           1000 * strtoll(next->text + strcspn(next->text, "0123456789"), NULL, 10);
}

/* False without memory. */
static bool look_at(const soak_trace *trace, const soak_failure *failure, view *seen) {
    const soak_traced_fault *faults = (const void *)trace->faults.data;
    const soak_traced_notice *notices = (const void *)trace->notices.data;
    size_t notice_count = trace->notices.size / sizeof *notices;
    *seen = (view){.samples = (const void *)trace->samples.data,
                   .sample_count = trace->samples.size / sizeof(ls_soak_sample),
                   .fault_count = trace->faults.size / sizeof *faults,
                   .peers = 1,
                   .seconds = 1};
    seen->marks = calloc(seen->fault_count + notice_count + 1, sizeof *seen->marks);
    seen->numbers = calloc(seen->fault_count + 1, sizeof *seen->numbers);
    if (seen->marks == NULL || seen->numbers == NULL) {
        return false;
    }
    for (size_t i = 0; i < seen->sample_count; i++) {
        seen->peers = seen->samples[i].peer < seen->peers ? seen->peers : seen->samples[i].peer + 1;
        seen->seconds = fmax(seen->seconds, (double)seen->samples[i].time_us / 1e6);
    }
    for (size_t i = 0; i < seen->fault_count; i++) {
        const ls_soak_fault *fault = &faults[i].fault;
        add_mark(seen, &FAULT, fault->peer, fault->time_us, fault->duration_us, faults[i].text);
        ls_text_format(seen->numbers[i], LABEL_SIZE, "%zu", i + 1);
        seen->marks[i].label = seen->numbers[i];
    }
    for (size_t i = 0; i < notice_count; i++) {
        const soak_traced_notice *told = &notices[i];
        add_mark(seen, told->is_repair ? &PLOT_REPAIR : &PLOT_DESYNC, told->peer,
                 told->is_repair ? told->time_us : found_at(told, notices + notice_count), 0,
                 told->text);
    }
    if (failure != NULL && failure->invariant > 0) {
        add_mark(seen, &FAILURE, failure->peer, failure->time_us, 0, failure->error.text);
    }
    return true;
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
    char name[LABEL_SIZE];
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
    plot_write_figure(file, &(plot){title, "seconds", unit, series, count, .x_to = seen->seconds,
                                    .marks = seen->marks + seen->fault_count,
                                    .mark_count = seen->mark_count - seen->fault_count});
    free(lines);
}

static void write_plots(FILE *file, const view *seen) {
    if (seen->sample_count == 0) {
        fputs("<p>No turn was played, so there is nothing to plot.</p>\n", file);
        return;
    }
    if (seen->peers > MOST_PLOTTED_PEERS) {
        fprintf(file, "<p>The plots show the first %d peers.</p>\n", MOST_PLOTTED_PEERS);
    }
    write_plot(file, seen, DELAY, "Input delay", "turns");
    write_plot(file, seen, STALLS, "Stalls", "% of turns");
    write_plot(file, seen, TRAFFIC, "Traffic sent", "kB/s");
}

static void write_timeline(FILE *file, const view *seen) {
    char names[MOST_PEERS][LABEL_SIZE];
    const char *lanes[MOST_PEERS];
    size_t count = seen->peers < MOST_PEERS ? (size_t)seen->peers : MOST_PEERS;
    for (size_t peer = 0; peer < count; peer++) {
        ls_text_format(names[peer], LABEL_SIZE, "peer %zu", peer);
        lanes[peer] = names[peer];
    }
    plot_write_figure(file, &(plot){"Faults, desyncs and repairs", "seconds", .x_to = seen->seconds,
                                    .lanes = lanes, .lane_count = count, .marks = seen->marks,
                                    .mark_count = seen->mark_count});
}

static int by_time(const void *a, const void *b) {
    const plot_mark *first = a, *second = b;
    if (first->x != second->x) {
        return first->x < second->x ? -1 : 1;
    }
    /* Texts lie in the trace in the order in which they were told. */
    uintptr_t one = (uintptr_t)first->text, other = (uintptr_t)second->text;
    return (one > other) - (one < other);
}

/* Sorts the marks, so it comes last. */
static void write_events(FILE *file, view *seen) {
    if (seen->mark_count == 0) {
        fputs("<p>No fault came and went in this seed.</p>\n", file);
        return;
    }
    qsort(seen->marks, seen->mark_count, sizeof *seen->marks, by_time);
    fputs("<p class=quiet>A peer is a machine. Its number as a player is that of the seat that it "
          "got.</p>\n",
          file);
    fputs("<table>\n<tr><th class=number>Second<th class=number>Peer<th>Event<th>Details\n", file);
    for (size_t i = 0; i < seen->mark_count; i++) {
        const plot_mark *mark = &seen->marks[i];
        fprintf(file, "<tr><td class=number>%.2f<td class=number>%zu", mark->x, mark->lane);
        if (mark->label != NULL) {
            fprintf(file, "<th>fault&nbsp;%s<td>", mark->label);
        } else {
            fprintf(file, "<th>%s<td>", mark->kind->name);
        }
        html_write_text(file, mark->text);
        if (mark->width > 0) {
            fprintf(file, ", for %.2f s", mark->width);
        }
        fputc('\n', file);
    }
    fputs("</table>\n", file);
}

static void write_totals(FILE *file, const soak_plan *plan, const soak_totals *totals) {
    const ls_game *game = plan->def.match->game;
    fputs("<dl>\n", file);
    html_write_fact(file, "Game", "%s, version %" PRIu32, game->name, game->version);
    html_write_fact(file, "Seeds", "%" PRId64 " to %" PRId64 ", of which %" PRId64 " failed",
                    plan->seeds.first, plan->seeds.first + (totals->seeds - 1),
                    totals->failure_count);
    html_write_fact(file, "Turns stalled", "%.3f%%", 100 * soak_stall_share(totals));
    html_write_fact(file, "Sent by a peer", "%.1f kB/s",
                    (double)totals->bytes_per_s / 1000 / (double)totals->seeds);
    html_write_fact(file, "Desyncs", "%" PRId64, totals->desyncs);
    html_write_fact(file, "Repairs", "%" PRId64 ", which sent %" PRId64 " bytes", totals->repairs,
                    totals->repair_bytes);
    char list[SOAK_LIST_SIZE] = "";
    for (int32_t player = 0; player < totals->players; player++) {
        ls_text_append(list, sizeof list, "%s%.1f%s for player %" PRId32, player > 0 ? ", " : "",
                       soak_input_delay(totals, player), player == 0 ? " turns" : "", player);
    }
    if (list[0] != '\0') {
        html_write_fact(file, "Mean input delay", "%s", list);
    }
    soak_list_counts(ls_soak_fault_name, totals->faults, list, sizeof list);
    html_write_fact(file, "Seeds with each fault", "%s", list);
    soak_list_left_out(totals, list, sizeof list);
    if (list[0] != '\0') {
        html_write_fact(file, "Faults that do not apply", "%s", list);
    }
    soak_list_counts(ls_soak_excuse_name, totals->excused, list, sizeof list);
    html_write_fact(file, "Seeds with each excuse", "%s", list);
    fputs("</dl>\n<p class=quiet>An excuse is an outcome that no protocol could have prevented, "
          "such as "
          "a match that ends because most of its players were killed. A seed that needs one still "
          "passes. The manual's soak.md lists them.</p>\n",
          file);
}

static void write_failures(FILE *file, const soak_totals *totals) {
    fputs("<h2>Failures</h2>\n<dl>\n", file);
    uint32_t broken = 0;
    for (int64_t i = 0; i < totals->failure_count; i++) {
        const soak_failure *failure = &totals->failures[i];
        html_write_element(file, "dt", "Seed %" PRId64, failure->seed);
        html_write_element(file, "dd class=bad", "%s", failure->error.text);
        uint32_t bit = UINT32_C(1) << failure->invariant % 32;
        if (failure->invariant > 0 && (broken & bit) == 0) {
            html_write_element(file, "dt", "%s", "");
            html_write_element(file, "dd", "%s", soak_invariant_text(failure->invariant));
        }
        broken |= bit;
    }
    fputs("</dl>\n", file);
}

void soak_write_report(FILE *file, const soak_plan *plan, const soak_totals *totals,
                       const soak_trace *trace) {
    bool failed = totals->failure_count > 0;
    html_begin_page(file, "Soak of %s: %s", plan->def.match->game->name,
                    failed ? "failed" : "passed");
    write_totals(file, plan, totals);
    if (failed) {
        write_failures(file, totals);
    }
    html_write_element(file, "h2", "Seed %" PRId64, trace->seed);
    html_write_element(file, "code", "%s --seeds %" PRId64, plan->command, trace->seed);
    view seen;
    if (look_at(trace, failed ? &totals->failures[0] : NULL, &seen)) {
        write_timeline(file, &seen);
        write_plots(file, &seen);
        write_events(file, &seen);
    } else {
        fputs("<p class=bad>There was no memory for this seed's plots.</p>\n", file);
    }
    free(seen.marks);
    free(seen.numbers);
    html_end_page(file);
}
