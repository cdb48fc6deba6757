/* Inside the plotting area, x is in percent and y in pixels, so that the area can have any width.
 */
#include "cli/plot.h"

#include "cli/html.h"

#include <math.h>

enum {
    FILE_WIDTH = 840,
    FILE_LEFT = 76,
    FILE_RIGHT = 660,
    FILE_TOP = 40,
    FILE_FOOT = 50,
    FILE_AREA_HEIGHT = 230,
    PAGE_AREA_HEIGHT = 170,
    LANE_HEIGHT = 42,
    BAR_HEIGHT = 20,
    NARROWEST_BAR = 30, /* in hundredths of a percent */
    MOST_NAMED = 24,    /* entries in the legend */
    MOST_DOTTED = 40    /* points in a series that is drawn with dots */
};

static const char *const colours[PLOT_COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                  "#e69f00", "#56b4e9", "#808080", "#a6691e"};

const plot_kind PLOT_DESYNC = {"desync", "\xe2\x9c\x96", PLOT_RED};
const plot_kind PLOT_REPAIR = {"repair", "\xe2\x9c\x9a", PLOT_GREEN};

/* Limits and step are exponents of ten on a logarithmic axis. */
typedef struct axis {
    double low, high, step;
    double start, end;
    bool logarithmic;
} axis;

typedef struct layout {
    axis x, y;
    int height;
    plot_kind legend[MOST_NAMED];
    size_t legend_count;
} layout;

static double scaled(const axis *along, double value) {
    return along->logarithmic ? log10(value) : value;
}

static double place_of(const axis *along, double value) {
    double share = (scaled(along, value) - along->low) / (along->high - along->low);
    return along->start + share * (along->end - along->start);
}

static void widen(axis *along, double value) {
    double at = scaled(along, value);
    if (isfinite(at)) {
        along->low = fmin(along->low, at);
        along->high = fmax(along->high, at);
    }
}

static void choose_step(axis *along, bool keeps_limits) {
    if (along->low > along->high) {
        along->low = 0;
    }
    if (along->high <= along->low) {
        along->high = along->low + fmax(1, fabs(along->low));
    }
    double rough = (along->high - along->low) / (keeps_limits ? 8 : 6);
    double power = pow(10, floor(log10(rough)));
    double ratio = rough / power;
    along->step = power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
    if (along->logarithmic) {
        along->step = ceil(along->step);
    }
    if (!keeps_limits) {
        along->low = floor(along->low / along->step) * along->step;
        along->high = ceil(along->high / along->step) * along->step;
    }
}

static void add_to_legend(layout *laid, plot_kind entry) {
    for (size_t i = 0; i < laid->legend_count; i++) {
        if (laid->legend[i].name == entry.name) {
            return;
        }
    }
    if (entry.name != NULL && laid->legend_count < MOST_NAMED) {
        laid->legend[laid->legend_count++] = entry;
    }
}

static layout lay_out(const plot *chart, int height) {
    height = chart->lane_count > 0 ? (int)chart->lane_count * LANE_HEIGHT : height;
    layout laid = {.x = {INFINITY, -INFINITY, 0, 0, 100, chart->log_x},
                   .y = {INFINITY, -INFINITY, 0, height, 0, chart->log_y},
                   .height = height};
    widen(&laid.y, 0);
    for (size_t s = 0; s < chart->series_count; s++) {
        for (size_t i = 0; i < chart->series[s].count; i++) {
            widen(&laid.x, chart->series[s].x[i]);
            widen(&laid.y, chart->series[s].y[i]);
        }
        const char *line = s < PLOT_COLOURS ? "\xe2\x94\x81" : "\xe2\x95\x8d";
        add_to_legend(&laid,
                      (plot_kind){chart->series[s].name, line, (plot_colour)(s % PLOT_COLOURS)});
    }
    for (size_t i = 0; i < chart->mark_count; i++) {
        widen(&laid.x, chart->marks[i].x);
        widen(&laid.x, chart->marks[i].x + chart->marks[i].width);
        add_to_legend(&laid, *chart->marks[i].kind);
    }
    bool is_fixed = chart->x_to > chart->x_from;
    if (is_fixed) {
        laid.x.low = scaled(&laid.x, chart->x_from);
        laid.x.high = scaled(&laid.x, chart->x_to);
    }
    choose_step(&laid.x, is_fixed);
    choose_step(&laid.y, false);
    return laid;
}

static void end_text(FILE *file, const char *text) {
    html_write_text(file, text != NULL ? text : "");
    fputs("</text>\n", file);
}

#define RULE "stroke=\"currentColor\" stroke-opacity=\".15\""

/* Ticks are whole multiples of the step, so each label is exact. */
static void write_grid(FILE *file, const axis *along, int height, bool is_x) {
    const double slack = 1e-9;
    double first = ceil(along->low / along->step - slack);
    int count = (int)(floor(along->high / along->step + slack) - first) + 1;
    for (int i = 0; i < count; i++) {
        double at = (first + i) * along->step;
        double value = along->logarithmic ? pow(10, at) : at;
        double place = place_of(along, value);
        if (is_x) {
            fprintf(file,
                    "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%d\" " RULE "/>"
                    "<text x=\"%.2f%%\" y=\"%d\" text-anchor=\"middle\"%s>",
                    place, place, height, place, height + 16,
                    count > 5 && i % 2 == 1 ? " class=\"minor\"" : "");
        } else {
            fprintf(file,
                    "<line x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\" " RULE "/>"
                    "<text x=\"-6\" y=\"%.1f\" text-anchor=\"end\">",
                    place, place, place + 4);
        }
        fprintf(file, "%.12g</text>\n", value);
    }
}

/* In hundredths of a percent and tenths of a pixel, since whole numbers are quick to write. A line
 * of no length has round ends, and so is a dot. */
static void write_path(FILE *file, const layout *laid, const plot_series *series, size_t index,
                       bool as_dots) {
    fprintf(file,
            "<path stroke=\"%s\" stroke-width=\"%s\"%s vector-effect=\"non-scaling-stroke\" d=\"",
            colours[index % PLOT_COLOURS], as_dots ? "5.5" : "1.6",
            index < PLOT_COLOURS || as_dots ? "" : " stroke-dasharray=\"5 4\"");
    bool joined = false;
    for (size_t i = 0; i < series->count; i++) {
        double across = place_of(&laid->x, series->x[i]);
        double down = place_of(&laid->y, series->y[i]);
        bool drawable = isfinite(across) && isfinite(down);
        if (drawable) {
            fprintf(file, "%c%ld %ld%s", joined ? 'L' : 'M', lround(across * 100),
                    lround(down * 10), joined ? "" : "h0");
        }
        joined = drawable && !as_dots;
    }
    fputs("\"/>\n", file);
}

static void write_mark(FILE *file, const layout *laid, const plot_mark *mark, bool in_lane) {
    const char *colour = colours[mark->kind->colour];
    double x = place_of(&laid->x, mark->x);
    int foot = in_lane ? ((int)mark->lane + 1) * LANE_HEIGHT : laid->height;
    fputs("<g>", file);
    if (mark->text != NULL) {
        html_write_element(file, "title", "%s", mark->text);
    }
    if (mark->kind->symbol == NULL) {
        long height = lround((in_lane ? BAR_HEIGHT : foot) * (mark->height > 0 ? mark->height : 1));
        long left = lround(x * 100),
             right = lround(place_of(&laid->x, mark->x + mark->width) * 100);
        fprintf(file,
                "<rect x=\"%lde-2%%\" y=\"%ld\" width=\"%lde-2%%\" height=\"%ld\" fill=\"%s\" "
                "opacity=\"%s\"/>",
                left, foot - height, right - left > NARROWEST_BAR ? right - left : NARROWEST_BAR,
                height, colour, in_lane ? ".55" : ".15");
    } else {
        if (!in_lane) {
            fprintf(file,
                    "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%d\" stroke=\"%s\" opacity=\".5\"/>", x,
                    x, foot, colour);
        }
        /* A repair comes so soon after its desync that it would cover it. */
        fprintf(file,
                "<text x=\"%.2f%%\" dx=\"%d\" y=\"%d\" text-anchor=\"middle\" font-size=\"16\" "
                "fill=\"%s\">",
                x, mark->kind == &PLOT_REPAIR ? 11 : 0, in_lane ? foot - 5 : 2, colour);
        end_text(file, mark->kind->symbol);
    }
    if (mark->label != NULL) {
        fprintf(file, "<text x=\"%.2f%%\" dx=\"2\" y=\"%d\">", x, foot - 6);
        end_text(file, mark->label);
    }
    fputs("</g>\n", file);
}

static void write_area(FILE *file, const plot *chart, const layout *laid) {
    write_grid(file, &laid->x, laid->height, true);
    fprintf(file, "<text x=\"50%%\" y=\"%d\" text-anchor=\"middle\">", laid->height + 33);
    end_text(file, chart->x_label);
    if (chart->lane_count == 0) {
        write_grid(file, &laid->y, laid->height, false);
    }
    for (size_t lane = 0; lane < chart->lane_count; lane++) {
        int foot = ((int)lane + 1) * LANE_HEIGHT;
        /* Its own viewport cuts a long name off. */
        fprintf(file,
                "<line x2=\"100%%\" y1=\"%d\" y2=\"%d\" " RULE "/><svg><text x=\"3\" y=\"%d\">",
                foot, foot, foot - BAR_HEIGHT - 5);
        end_text(file, chart->lanes[lane]);
        fputs("</svg>", file);
    }
    fprintf(file,
            "<svg viewBox=\"0 0 10000 %d0\" preserveAspectRatio=\"none\" overflow=\"visible\" "
            "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
            laid->height);
    for (size_t s = 0; s < chart->series_count; s++) {
        write_path(file, laid, &chart->series[s], s, false);
        if (chart->series[s].count <= MOST_DOTTED) {
            write_path(file, laid, &chart->series[s], s, true);
        }
    }
    fputs("</svg>\n", file);
    for (size_t i = 0; i < chart->mark_count; i++) {
        write_mark(file, laid, &chart->marks[i], chart->lane_count > 0);
    }
}

static const char *symbol_of(const plot_kind *kind) {
    return kind->symbol != NULL ? kind->symbol : "\xe2\x96\xa0";
}

void plot_write_svg(FILE *file, const plot *chart) {
    layout laid = lay_out(chart, FILE_AREA_HEIGHT);
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" "
            "role=\"img\" font-family=\"sans-serif\" font-size=\"12\" color=\"#222\" "
            "fill=\"#222\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"24\" font-size=\"15\" font-weight=\"bold\">",
            FILE_WIDTH, FILE_TOP + laid.height + FILE_FOOT, FILE_WIDTH, FILE_LEFT);
    end_text(file, chart->title);
    fprintf(file, "<text x=\"%d\" y=\"16\" text-anchor=\"middle\" transform=\"rotate(-90)\">",
            -FILE_TOP - laid.height / 2);
    end_text(file, chart->y_label);
    fprintf(file, "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" overflow=\"visible\">\n",
            FILE_LEFT, FILE_TOP, FILE_RIGHT - FILE_LEFT, laid.height);
    write_area(file, chart, &laid);
    fputs("</svg>\n", file);
    for (size_t i = 0; i < laid.legend_count; i++) {
        fprintf(file, "<text x=\"%d\" y=\"%d\"><tspan fill=\"%s\">%s</tspan> ", FILE_RIGHT + 14,
                FILE_TOP + 12 + 18 * (int)i, colours[laid.legend[i].colour],
                symbol_of(&laid.legend[i]));
        end_text(file, laid.legend[i].name);
    }
    fputs("</svg>\n", file);
}

void plot_write_figure(FILE *file, const plot *chart) {
    layout laid = lay_out(chart, PAGE_AREA_HEIGHT);
    fputs("<figure><figcaption>", file);
    html_write_text(file, chart->title);
    if (chart->y_label != NULL) {
        html_write_element(file, "span", ", %s", chart->y_label);
    }
    fprintf(file,
            "</figcaption>\n<div class=\"area\"><svg width=\"100%%\" height=\"%d\" role=\"img\" "
            "fill=\"currentColor\" aria-label=\"",
            laid.height);
    html_write_text(file, chart->title);
    fputs("\">\n", file);
    write_area(file, chart, &laid);
    fputs("</svg></div>\n<div class=\"legend\">", file);
    for (size_t i = 0; i < laid.legend_count; i++) {
        fprintf(file, "<span><b style=\"color:%s\">%s</b> ", colours[laid.legend[i].colour],
                symbol_of(&laid.legend[i]));
        html_write_text(file, laid.legend[i].name);
        fputs("</span>\n", file);
    }
    fputs("</div></figure>\n", file);
}
