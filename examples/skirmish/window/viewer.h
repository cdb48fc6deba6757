/* Watches a replay, with the whole map in sight. */
#ifndef SKIRMISH_WINDOW_VIEWER_H
#define SKIRMISH_WINDOW_VIEWER_H

#include "options.h"
#include "window.h"

/* Until the window is closed. Returns the status to exit with, having printed any failure. */
int viewer_run(skirmish_window *window, const window_options *options);

#endif
