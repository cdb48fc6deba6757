/* One build against itself: runs the trials, each in a child process, up to the first that fails.
 */
#ifndef CHECK_RUNNER_H
#define CHECK_RUNNER_H

#include "check/builds.h"
#include "cli/command.h"

/* Starts this program anew with the call's arguments, first in place of this process and then for
 * some trials, so call it before anything is printed or written. */
void check_run_trials(const cli_call *call, const check_builds *build, check_finding *found);

#endif
