/* Skirmish under a fog that the host enforces: see skirmish/views.h. Both return the exit status.
 */
#ifndef SKIRMISH_WINDOW_FOG_H
#define SKIRMISH_WINDOW_FOG_H

#include "options.h"
#include "window.h"

/* A host with no seat and no window, until the game ends or it is interrupted. */
int fog_serve(const window_options *options);
/* One of its clients, until the window is closed. */
int fog_play(skirmish_window *window, const window_options *options);

#endif
