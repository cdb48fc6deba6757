/* A fog of war that no client can lift: an authority sends each player only what its team sees. */
#ifndef SKIRMISH_VIEWS_H
#define SKIRMISH_VIEWS_H

#include "economy/economy.h"

#include <lockstep/view.h>

enum {
    SKIRMISH_SHOWN_UNIT,    /* a skirmish_shown_unit, by slot */
    SKIRMISH_SHOWN_ARMY,    /* a skirmish_army, by number */
    SKIRMISH_SHOWN_JOB,     /* these only with an economy: an town_job without tasks, by slot */
    SKIRMISH_SHOWN_TASK,    /* by slot times TOWN_MOST_TASKS, plus its place in the queue */
    SKIRMISH_SHOWN_STOCK,   /* by army */
    SKIRMISH_SHOWN_MISSILE, /* by id */
    SKIRMISH_SHOWN_LANDMARK /* by its building's id */
};

typedef struct {
    ls_unit_id id;
    ls_vec2 position;
    skirmish_unit unit;
} skirmish_shown_unit;

/* A greeting is this, and then the terrain's tiles without the walls of buildings. */
typedef struct {
    int32_t seats, units, computers, shield, economy;
} skirmish_greeting;

extern const ls_view_rules SKIRMISH_VIEW_RULES;

/* A client's stand-in world. It holds what the last view showed and nothing else, so the code that
 * draws a world and writes orders works on it unchanged. NULL on failure. Destroy it as a timeline.
 */
ls_timeline *skirmish_mirror_create(const void *greeting, size_t size, ls_error *error);
ls_result skirmish_mirror_show(ls_timeline *mirror, const ls_view *view, ls_error *error);

#endif
