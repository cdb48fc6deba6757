#include "cli/plot.h"

#include "base/memory.h"
#include "cli/html.h"

#include <math.h>

enum {
    WIDTH = 840,
    HEIGHT = 320,
    LEFT = 76,
    RIGHT = 660,
    TOP = 40,
    BOTTOM = 270,
    MOST_NAMED = 12, /* series in the legend */
    MOST_DOTTED = 40 /* points in a series that is drawn with dots */
};

static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#555555", "#8c510a"};

/* Limits and step are exponents of ten on a logarithmic axis. */
typedef struct axis {
    double low, high, step;
    double start, end; /* in pixels */
    bool logarithmic;
} axis;

static double scaled(const axis *along, double value) {
    return along->logarithmic ? log10(value) : value;
}

static double pixel(const axis *along, double at) {
    double share = (at - along->low) / (along->high - along->low);
    return along->start + share * (along->end - along->start);
}

static void widen(axis *along, double value) {
    double at = scaled(along, value);
    if (isfinite(at)) {
        along->low = fmin(along->low, at);
        along->high = fmax(along->high, at);
    }
}

static void round_off(axis *along) {
    if (along->low > along->high) {
        along->low = 0;
    }
    if (along->high <= along->low) {
        along->high = along->low + fmax(1, fabs(along->low));
    }
    double rough = (along->high - along->low) / 6;
    double power = pow(10, floor(log10(rough)));
    double ratio = rough / power;
    along->step = power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
    if (along->logarithmic) {
        along->step = ceil(along->step);
    }
    along->low = floor(along->low / along->step) * along->step;
    along->high = ceil(along->high / along->step) * along->step;
}

static void write_label(FILE *file, double x, double y, const char *attributes, const char *text) {
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    html_write_text(file, text != NULL ? text : "");
    fputs("</text>\n", file);
}

static void write_grid(FILE *file, const axis *along, bool horizontal) {
    long steps = lround((along->high - along->low) / along->step);
    for (long i = 0; i <= steps; i++) {
        double at = along->low + (double)i * along->step;
        double place = pixel(along, at);
        char text[32];
        snprintf(text, sizeof text, "%.9g", along->logarithmic ? pow(10, at) : at);
        if (horizontal) {
            fprintf(file, "<path d=\"M%.1f %dV%d\" stroke=\"#ddd\"/>", place, TOP, BOTTOM);
            write_label(file, place, BOTTOM + 16, "text-anchor=\"middle\"", text);
        } else {
            fprintf(file, "<path d=\"M%d %.1fH%d\" stroke=\"#ddd\"/>", LEFT, place, RIGHT);
            write_label(file, LEFT - 6, place + 4, "text-anchor=\"end\"", text);
        }
    }
}

static void write_series(FILE *file, const plot_series *series, const axis *x, const axis *y,
                         const char *colour) {
    fprintf(file, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.6\" d=\"", colour);
    bool joined = false;
    for (size_t i = 0; i < series->count; i++) {
        double across = pixel(x, scaled(x, series->x[i]));
        double down = pixel(y, scaled(y, series->y[i]));
        bool drawable = isfinite(across) && isfinite(down);
        if (drawable) {
            fprintf(file, "%c%.1f %.1f", joined ? 'L' : 'M', across, down);
        }
        if (drawable && series->count <= MOST_DOTTED) {
            fputs("m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0m2 0", file);
        }
        joined = drawable;
    }
    fputs("\"/>\n", file);
}

void plot_write_svg(FILE *file, const plot *chart) {
    axis x = {INFINITY, -INFINITY, 0, LEFT, RIGHT, chart->log_x};
    axis y = {INFINITY, -INFINITY, 0, BOTTOM, TOP, chart->log_y};
    widen(&y, 0);
    for (size_t s = 0; s < chart->series_count; s++) {
        for (size_t i = 0; i < chart->series[s].count; i++) {
            widen(&x, chart->series[s].x[i]);
            widen(&y, chart->series[s].y[i]);
        }
    }
    round_off(&x);
    round_off(&y);

    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" "
            "role=\"img\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, HEIGHT, WIDTH);
    write_label(file, LEFT, 24, "font-size=\"15\" font-weight=\"bold\"", chart->title);
    write_grid(file, &x, true);
    write_grid(file, &y, false);
    write_label(file, (LEFT + RIGHT) / 2.0, HEIGHT - 12, "text-anchor=\"middle\"", chart->x_label);
    write_label(file, -(TOP + BOTTOM) / 2.0, 16, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
                chart->y_label);
    for (size_t s = 0; s < chart->series_count; s++) {
        const char *colour = colours[s % LS_COUNT(colours)];
        write_series(file, &chart->series[s], &x, &y, colour);
        if (s < MOST_NAMED && chart->series[s].name != NULL) {
            int down = TOP + 8 + 18 * (int)s;
            fprintf(file, "<path d=\"M%d %dh16\" stroke=\"%s\" stroke-width=\"3\"/>", RIGHT + 14,
                    down, colour);
            write_label(file, RIGHT + 36, down + 4, "", chart->series[s].name);
        }
    }
    fputs("</svg>\n", file);
}
