/* Line plots and timelines as SVG, for a file of their own or inside a page from cli/html.h. */
#ifndef CLI_PLOT_H
#define CLI_PLOT_H

#include <stdbool.h>
#include <stdio.h>

typedef enum plot_colour {
    PLOT_BLUE,
    PLOT_RED,
    PLOT_GREEN,
    PLOT_PINK,
    PLOT_ORANGE,
    PLOT_SKY,
    PLOT_GREY,
    PLOT_BROWN,
    PLOT_COLOURS
} plot_colour;

/* Series take the colours in turn, and are dashed after those run out. */
typedef struct plot_series {
    const char *name;
    const double *x;
    const double *y; /* NAN leaves a gap */
    size_t count;
} plot_series;

/* How some marks are drawn. The legend names each kind that is used. */
typedef struct plot_kind {
    const char *name;
    const char *symbol; /* one character, or NULL for a bar */
    plot_colour colour;
} plot_kind;

/* So that these look alike on every page. */
extern const plot_kind PLOT_DESYNC, PLOT_REPAIR;

typedef struct plot_mark {
    const plot_kind *kind;
    size_t lane;
    double x;
    double width;      /* of a bar */
    double height;     /* of a bar, as a share of its lane; 0: all of it */
    const char *label; /* optional, at the start of a bar */
    const char *text;  /* optional, shown under the pointer */
} plot_mark;

typedef struct plot {
    const char *title;
    const char *x_label;
    const char *y_label;
    const plot_series *series;
    size_t series_count;
    bool log_x, log_y;   /* otherwise the y axis includes zero */
    double x_from, x_to; /* to give several plots one axis; if equal, it fits the data */
    /* With lanes there is no y axis and no series: it is a timeline, or a chart of bars. */
    const char *const *lanes;
    size_t lane_count;
    const plot_mark *marks; /* without lanes, each is a line across the plot */
    size_t mark_count;
} plot;

/* Of a fixed size, as a file of its own. */
void plot_write_svg(FILE *file, const plot *chart);
/* For a page. It takes the window's width, and its text keeps its size. */
void plot_write_figure(FILE *file, const plot *chart);

#endif
