/* What a migration could not carry over. Any that `upgrade` does not waive refuses the save. */
#ifndef LS_SAVE_LOSSES_H
#define LS_SAVE_LOSSES_H

#include "base/bytes.h"
#include "base/text.h"

#define LS_LOSS_NAME_SIZE 256

/* Starts as {.list.allocator = allocator}. */
typedef struct ls_losses {
    ls_buffer list;
} ls_losses;

/* Only the first reason for a name is kept. */
void ls_losses_add(ls_losses *losses, const char *name, const char *reason, ...) LS_PRINTF(3, 4);
void ls_losses_waive(ls_losses *losses, const char *name);
/* LS_ERROR_OTHER_GAME with the first that stands, or LS_ERROR_MEMORY. */
ls_result ls_losses_check(const ls_losses *losses, ls_error *error);
void ls_losses_free(ls_losses *losses);

/* Whether `name` is `prefix`, or goes on from it with a dot. */
bool ls_name_is_under(const char *name, const char *prefix);

#endif
