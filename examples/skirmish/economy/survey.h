/* What a computer player can find out: only what its team sees, has seen, or owns. */
#ifndef SKIRMISH_ECONOMY_SURVEY_H
#define SKIRMISH_ECONOMY_SURVEY_H

#include "realm.h"

typedef struct {
    const ls_world *world;
    skirmish_view view;
    const town_job *jobs;
    int32_t army;
    ls_vec2 home;

    int32_t owned[KIND_COUNT];  /* with sites and trainees */
    int32_t sites[KIND_COUNT];  /* of those */
    int32_t unbusy[KIND_COUNT]; /* buildings that have room for a trainee at once */
    int32_t trainees, fighters, idle_fighters;
    int32_t gatherers[RESOURCES];
    int32_t enemies[KIND_BASE]; /* in sight */
    int32_t builders;
    /* One of each, or LS_NO_UNIT_SLOT. */
    uint32_t idle_worker, gatherer[RESOURCES], site, unrallied;
    uint32_t far_carrier; /* has a load and a long way to take it */
} town_survey;

town_survey town_look_round(const ls_world *world, int32_t army);

static inline bool town_is_idle(const town_survey *found, uint32_t slot) {
    return found->jobs[slot].tasks.count == 0 && !found->view.units[slot].fighting;
}

/* The explored deposit nearest to home, or LS_NO_UNIT_SLOT. */
uint32_t town_find_deposit(const town_survey *found, skirmish_resource resource, ls_rng *rng);
/* Somewhere near `place` with a lane all round, wide enough for a catapult. */
bool town_find_plot(const town_survey *found, uint8_t kind, ls_vec2 *place, ls_rng *rng);
/* The nearest enemy building that it knows of, bases included; false if there is none. */
bool town_find_target(const town_survey *found, ls_vec2 *place);

#endif
