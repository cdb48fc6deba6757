/* A view as its difference from views that both ends hold. docs/views.md has the format. */
#ifndef LS_VIEW_DELTA_H
#define LS_VIEW_DELTA_H

#include "view/contents.h"

/* Either may be NULL. `older` lets a number be guessed from how it has been moving. */
typedef struct ls_view_bases {
    const ls_view *base;
    const ls_view *older;
} ls_view_bases;

/* `scratch` keeps its memory between calls. No memory sets `to->failed`. */
void ls_delta_write(ls_buffer *to, const ls_view *view, ls_view_bases bases, ls_buffer *scratch);
/* Fills `view`, whose `turns` must be set. LS_ERROR_DAMAGED or LS_ERROR_MEMORY. */
ls_result ls_delta_read(ls_reader *from, ls_view *view, ls_view_bases bases, ls_buffer *scratch);

#endif
