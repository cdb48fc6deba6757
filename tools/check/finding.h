/* What any kind of check comes to. */
#ifndef CHECK_FINDING_H
#define CHECK_FINDING_H

#include "base/text.h"
#include "cli/fields.h"

#define CHECK_ERROR "error"

typedef struct check_finding {
    /* As in JSON. NULL if all is well, and CHECK_ERROR if the game could not be checked. */
    const char *cause;
    const char *advice; /* completes "Likely cause: ...", or is NULL */
    char game[LS_NAME_SIZE];
    int64_t turns; /* that were played */
    int64_t turn;  /* the bad one; -1 for `init` */
    char text[3 * LS_TEXT_SIZE];
    field_list fields; /* the text names the first */
} check_finding;

/* For an error that comes before any game has run. */
static inline void check_fail(check_finding *found, const ls_error *error) {
    *found = (check_finding){.cause = CHECK_ERROR, .turn = -1};
    ls_text_format(found->text, sizeof found->text, "%s", error->text);
}

#endif
