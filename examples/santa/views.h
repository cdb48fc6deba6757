/* Santa Shooter for view clients. Items have their player's number as their id. */
#ifndef SANTA_VIEWS_H
#define SANTA_VIEWS_H

#include "santa.h"

#include <lockstep/view.h>

enum {
    SANTA_KIND_BODY,
    SANTA_KIND_SCORE
};

extern const ls_view_rules SANTA_VIEW_RULES;

#endif
