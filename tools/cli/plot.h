/* Line plots as SVG, for a file of their own or inside an HTML page. */
#ifndef CLI_PLOT_H
#define CLI_PLOT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct plot_series {
    const char *name;
    const double *x;
    const double *y; /* NAN leaves a gap */
    size_t count;
} plot_series;

typedef struct plot {
    const char *title;
    const char *x_label;
    const char *y_label;
    const plot_series *series;
    size_t series_count;
    bool log_x, log_y; /* otherwise the y axis includes zero */
} plot;

void plot_write_svg(FILE *file, const plot *chart);

#endif
