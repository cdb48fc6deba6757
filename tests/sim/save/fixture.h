/* Saving and loading in one line each. A failure to save fails the test. */
#ifndef TESTS_SIM_SAVE_FIXTURE_H
#define TESTS_SIM_SAVE_FIXTURE_H

#include "base/bytes.h"

#include <lockstep/sim.h>

ls_timeline *start_game(const ls_game *game, void *context, int turns);
void run_turns(ls_timeline *timeline, int turns);
/* Destroys the timeline. The caller frees the bytes. */
ls_buffer save_and_destroy(ls_timeline *timeline);
/* NULL if it is refused. */
ls_timeline *load_bytes(const ls_buffer *save, const ls_game *game, void *context, ls_error *error);
/* These two fail the test unless it loads, or is refused with this code and text. */
ls_timeline *must_load(const ls_buffer *save, const ls_game *game, void *context);
void assert_refused(const ls_buffer *save, const ls_game *game, void *context, ls_result code,
                    const char *text);

/* The groups of tests in this folder. Each returns how many failed. */
int test_saving(void);
int test_replacing_files(void);
int test_patches(void);
int test_library_parts(void);

#endif
