#ifndef PLAY_PASSPHRASE_H
#define PLAY_PASSPHRASE_H

#include <lockstep/base.h>

#define PASSPHRASE_CAPACITY 1024

/* Reads a file of one line as UTF-8, however an editor saved it: with any line end, and in any
 * encoding of cli/encoding.h. */
ls_result read_passphrase(const char *path, char text[PASSPHRASE_CAPACITY], ls_error *error);

#endif
