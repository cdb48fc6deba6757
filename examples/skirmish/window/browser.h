/* The list of matches on the local network. */
#ifndef SKIRMISH_WINDOW_BROWSER_H
#define SKIRMISH_WINDOW_BROWSER_H

#include "window.h"

typedef enum {
    BROWSER_LOOKING,
    BROWSER_JOINS,
    BROWSER_HOSTS,
    BROWSER_CLOSED,
    BROWSER_FAILED /* it has said why */
} browser_outcome;

typedef struct {
    browser_outcome outcome;
    char address[64];
    window_typing passphrase; /* empty for none */
} browser_choice;

browser_choice browser_run(skirmish_window *window);

#endif
