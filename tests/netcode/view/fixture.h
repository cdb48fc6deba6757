/* The shooting range on a rig. */
#ifndef TESTS_NETCODE_VIEW_FIXTURE_H
#define TESTS_NETCODE_VIEW_FIXTURE_H

#include "range.h"
#include "rig.h"
#include "support/test.h"

static const ls_setup ONE_OF_TWO = {.players = 1, .max_players = 2, .turn_rate = RANGE_TURN_RATE};
static const ls_authority_def DEDICATED = {
    .rules = &RANGE_RULES, .game = &RANGE_GAME, .setup = &ONE_OF_TWO};
static const ls_viewer_def PLAYER = {.rules = &RANGE_RULES};
static const ls_conditions FAR = {.latency_us = 75000};
static const ls_conditions DEAD = {.loss_ppm = 1000000};

/* Returns viewer 0, playing. */
static inline ls_viewer *open_range(view_rig *rig, ls_authority_def def, ls_viewer_def own,
                                    const ls_conditions *link) {
    assert_true(rig_open(rig, def, link, 1));
    ls_viewer *viewer = rig_join(rig, 0, own);
    assert_non_null(viewer);
    rig_run(rig, 300);
    assert_int_equal(ls_viewer_status(viewer).phase, LS_PHASE_PLAYING);
    return viewer;
}

static inline const range_tally *tally_on(const view_rig *rig) {
    return range_tally_of(ls_authority_world(rig->authority));
}

#endif
