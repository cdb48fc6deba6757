#include "rts/movement/journey.h"

#include "rts/movement/errand.h"
#include "rts/movement/march.h"

#include <string.h>

enum {
    /* Units with neighbouring slots are reviewed together, which suits the processor's cache. */
    REVIEW_TURNS = 4,
    REVIEW_BATCH = 16,
    LOOKOUT_TURNS = 16,
    RETURN_TURNS = 32,
    RETRY_TURNS = 256,

    /* What a unit does after stalling for so many reviews. */
    JOINS_MATE = 3,

    ENDS_RETRY = 5,
    PRESSES = 8,
    DETOURS = 12,
    FORGOES_PLACE = 24,
    GIVES_UP = 150,

    MOST_SWAPS = 12,

    AT_POINT = LS_FIX_ONE / 64,
    NEAR_GOAL = 3 * LS_FIX_ONE,
    LONGEST_MEND = 2 * LS_FIX_ONE
};

typedef struct {
    const ls_stage *stage;
    uint32_t slot;
    const ls_body_record *body;
    ls_gait *gait;
    ls_journey *journey;
    ls_vec2 at;
} unit;

static unit unit_in(const ls_stage *stage, uint32_t slot) {
    const ls_movement_state *state = &stage->state;
    return (unit){stage,
                  slot,
                  &state->bodies[slot],
                  &state->gaits[slot],
                  &state->journeys[slot],
                  stage->positions[slot]};
}

static bool is_due(const unit *self, uint32_t period) {
    return (self->stage->turn + self->slot / REVIEW_BATCH) % period == 0;
}

static void finish(const unit *self, ls_progress progress) {
    ls_gait *gait = self->gait;
    gait->progress = (uint8_t)progress;
    gait->flags = gait->want = gait->stall = gait->squeeze = gait->jostling = 0;
    gait->group = 0;
    gait->side = 0;
    self->journey->errand.barrier_count = 0;
    if (progress == LS_PROGRESS_STUCK) {
        self->journey->mark =
            gait->bumped < self->stage->capacity ? self->stage->positions[gait->bumped] : self->at;
    }
}

static void drop_path(const unit *self) {
    ls_journey *journey = self->journey;
    journey->next = journey->count = journey->more = journey->errand.falls_short = 0;
}

/* Straight for its goal, until a review finds that blocked. */
static void set_off(const unit *self) {
    self->gait->flags |= LS_WALKING;
    self->gait->pace = ls_speed_of(self->body);
    self->gait->aim = self->journey->place;
    self->journey->mark = self->at;
    drop_path(self);
}

static bool has_waypoint(const ls_journey *journey) {
    return journey->next < journey->count && journey->next < LS_WAYPOINTS;
}

static bool goes_straight(const unit *self) {
    const ls_journey *journey = self->journey;
    return self->gait->group == 0 && !has_waypoint(journey) && !journey->more &&
           !journey->errand.falls_short;
}

static bool has_own_place(const unit *self) {
    return self->gait->order == LS_ORDER_POINT &&
           !ls_same_point(self->journey->place, self->journey->errand.point);
}

/* ---- Goals with a range ---- */

static bool find_goal(const unit *self, ls_vec2 from, ls_goal *goal) {
    return ls_goal_of(self->stage, self->gait->order, &self->journey->errand, from,
                      ls_radius_of(self->body), goal);
}

/* The nearest point that is well within range. */
static ls_vec2 approach(const unit *self, const ls_goal *goal) {
    ls_fix short_by = goal->reach - ls_range_margin(&self->journey->errand) * 3 / 2;
    return ls_advance(
        goal->point, ls_bearing_to(self->stage->tables, goal->point, self->at).direction, short_by);
}

static void watch_goal(const unit *self) {
    ls_gait *gait = self->gait;
    ls_errand *errand = &self->journey->errand;
    ls_goal goal;
    if (!find_goal(self, self->at, &goal)) {
        finish(self, LS_PROGRESS_LOST);
        return;
    }
    if (gait->progress == LS_PROGRESS_ARRIVED) {
        if (ls_is_within(self->at, goal.point, goal.reach + goal.lead)) {
            return;
        }
        gait->progress = LS_PROGRESS_MOVING;
        gait->wing = 0;
        set_off(self);
    } else if (ls_is_within(self->at, goal.point,
                            goal.reach + goal.lead -
                                (gait->stall > 0 || !(gait->flags & LS_WALKING)
                                     ? 0
                                     : ls_range_margin(errand)))) {
        finish(self, LS_PROGRESS_ARRIVED);
        errand->detours = 0;
        return;
    }
    if ((gait->flags & LS_WALKING) && goes_straight(self)) {
        gait->aim = approach(self, &goal);
    }
}

/* ---- Following a path ---- */

/* A crowd cannot all touch a corner, so a unit passes one as soon as it sees the next. */
static void pass_waypoints(const unit *self) {
    ls_journey *journey = self->journey;
    const bool crowded = self->gait->stall > 0 || self->gait->side != 0;
    for (; has_waypoint(journey); journey->next++) {
        const ls_vec2 *point = &journey->waypoints[journey->next];
        bool is_last = journey->next + 1 >= journey->count || journey->next + 1 >= LS_WAYPOINTS;
        ls_fix near = crowded ? 4 * LS_FIX_ONE : LS_FIX_ONE + ls_radius_of(self->body);
        if (journey->errand.barrier_count > 0) { /* sight takes no account of barriers */
            near = crowded ? LS_FIX_ONE : LS_FIX_HALF;
        }
        if (!ls_is_within(self->at, *point, AT_POINT) &&
            (is_last || !ls_is_within(self->at, *point, near) ||
             !ls_way_is_clear(self->stage, self->slot, point[1]))) {
            return;
        }
        journey->mark = self->at;
    }
}

/* The end of a path to a goal with a range is only one of the places that would do. */
static void leave_path_early(const unit *self) {
    ls_journey *journey = self->journey;
    ls_goal goal;
    if (journey->next + 1 >= journey->count && !journey->more && !journey->errand.falls_short &&
        find_goal(self, self->at, &goal) &&
        ls_is_within(self->at, goal.point, goal.reach + 8 * LS_FIX_ONE) &&
        ls_way_is_clear(self->stage, self->slot, approach(self, &goal))) {
        journey->next = journey->count;
    }
}

static void end_of_path(const unit *self) {
    ls_gait *gait = self->gait;
    ls_journey *journey = self->journey;
    ls_goal goal;
    if (journey->more || gait->want >= LS_WANT_MEND) {
        ls_ask(&gait->want, LS_WANT_PATH);
    } else if (journey->errand.falls_short) {
        if (gait->want == LS_WANT_NOTHING) {
            finish(self, LS_PROGRESS_UNREACHABLE);
        }
    } else if (gait->order != LS_ORDER_POINT) {
        gait->aim = find_goal(self, self->at, &goal) ? approach(self, &goal) : self->at;
    } else if (ls_is_within(self->at, journey->place, AT_POINT)) {
        finish(self, journey->beyond_reach ? LS_PROGRESS_UNREACHABLE : LS_PROGRESS_ARRIVED);
    } else {
        gait->aim = journey->place;
    }
}

static void choose_aim(const unit *self) {
    const ls_stage *stage = self->stage;
    ls_gait *gait = self->gait;
    ls_journey *journey = self->journey;
    pass_waypoints(self);
    if (gait->group != 0 && ls_march_steer(stage, self->slot, has_waypoint(journey))) {
        return;
    }
    if (gait->group == 0 && gait->order != LS_ORDER_POINT && has_waypoint(journey)) {
        leave_path_early(self);
    }
    if (has_waypoint(journey)) {
        gait->aim = journey->waypoints[journey->next];
    } else {
        end_of_path(self);
    }
    if (!(gait->flags & LS_WALKING) || gait->want >= LS_WANT_MEND) {
        return;
    }
    if (!ls_way_is_clear(stage, self->slot, gait->aim)) {
        gait->want = has_waypoint(journey) ? LS_WANT_MEND : LS_WANT_PATH;
    } else if (gait->group == 0 && gait->want == LS_WANT_NOTHING &&
               !(goes_straight(self) && ls_is_within(self->at, gait->aim, 12 * LS_FIX_ONE)) &&
               ((journey->more && journey->next + 1 >= journey->count) ||
                ls_errand_is_stale(stage, gait->order, &journey->errand, self->at))) {
        gait->want = LS_WANT_REFRESH;
    }
}

/* ---- Being held up ---- */

/* Going round a goal gains no ground, though the aim goes round too. */
static ls_fix way_from(const unit *self, ls_vec2 point) {
    ls_goal goal;
    if (self->gait->order != LS_ORDER_POINT && goes_straight(self) &&
        find_goal(self, point, &goal)) {
        return ls_fix_sub(ls_vec2_distance(point, goal.point), goal.reach);
    }
    return ls_vec2_distance(point, self->gait->aim);
}

/* The reviews that it takes to walk all round the goal. */
static int32_t time_to_circle(const unit *self) {
    const ls_errand *errand = &self->journey->errand;
    ls_goal goal = {{0, 0}, 0, 0};
    find_goal(self, self->at, &goal);
    int64_t way = 6 * ((int64_t)goal.reach + 2 * ls_radius_of(self->body)) +
                  2 * ((int64_t)errand->extent.x + errand->extent.y);
    return ls_fix_clamp(ls_fix_saturate(3 * way / (2 * REVIEW_TURNS * (self->gait->pace + 1))),
                        DETOURS, UINT8_MAX);
}

static bool knows_of_blocker(const unit *self) {
    const ls_group *group = ls_group_of(self->stage, self->slot);
    return self->gait->bumped < self->stage->capacity &&
           ls_errand_goes_round(group != NULL ? &group->errand : &self->journey->errand,
                                self->stage->positions[self->gait->bumped]);
}

static void give_up_or_not(const unit *self, bool faces_firm) {
    ls_gait *gait = self->gait;
    const ls_journey *journey = self->journey;
    const ls_fix elbow_room = 2 * ls_radius_of(self->body) + LS_FIX_HALF;
    const bool to_point = gait->order == LS_ORDER_POINT;
    const bool near = goes_straight(self) && way_from(self, self->at) < NEAR_GOAL;
    if (gait->progress == LS_PROGRESS_STUCK) {
        if (gait->stall >= ENDS_RETRY && faces_firm && !near &&
            journey->errand.detours < LS_BARRIERS) {
            gait->want = LS_WANT_DETOUR;
        } else if (gait->stall >= ENDS_RETRY) {
            finish(self, LS_PROGRESS_STUCK);
        }
    } else if (journey->errand.falls_short && gait->stall >= DETOURS &&
               ls_is_within(self->at, journey->errand.end, elbow_room)) {
        finish(self, LS_PROGRESS_UNREACHABLE);
    } else if (near && !to_point) {
        if (gait->stall >= time_to_circle(self)) {
            finish(self, LS_PROGRESS_STUCK);
        }
    } else if (to_point && gait->stall >= DETOURS &&
               (gait->progress == LS_PROGRESS_ARRIVED ||
                ls_is_within(self->at, journey->place, elbow_room))) {
        self->journey->returns = 0; /* somebody stands on its place */
        finish(self, journey->beyond_reach ? LS_PROGRESS_UNREACHABLE : LS_PROGRESS_ARRIVED);
    } else if (faces_firm && gait->stall >= DETOURS && journey->errand.detours < LS_BARRIERS) {
        gait->want = LS_WANT_DETOUR;
    } else if (gait->stall >= (faces_firm ? DETOURS : GIVES_UP)) {
        finish(self, LS_PROGRESS_STUCK);
    }
}

static void review_progress(const unit *self) {
    ls_gait *gait = self->gait;
    ls_journey *journey = self->journey;
    const uint8_t flags = gait->flags;
    const bool retries = gait->progress == LS_PROGRESS_STUCK;
    gait->flags &= (uint8_t) ~(LS_HINDERED | LS_FACES_ANY | LS_PRESSING);
    if (gait->stall == 0 && !retries) {
        if (flags & LS_HINDERED) {
            journey->mark = self->at;
            gait->stall = 1;
        }
        return;
    }
    ls_fix enough = retries ? LS_FIX_ONE : ls_fix_min(ls_radius_of(self->body), 4 * gait->pace);
    if (ls_fix_sub(way_from(self, journey->mark), way_from(self, self->at)) >= enough) {
        journey->mark = self->at;
        const int32_t left = gait->stall < PRESSES ? 1 : PRESSES;
        gait->stall = (uint8_t)(flags & LS_HINDERED ? left : 0);
        if (retries) {
            gait->progress = LS_PROGRESS_MOVING;
            journey->errand.detours = 0;
        }
    } else if (!(flags & LS_HINDERED)) {
        gait->stall = (uint8_t)ls_fix_max(gait->stall - 1, 0);
    } else if (gait->want < LS_WANT_DETOUR) {
        gait->stall = (uint8_t)ls_fix_min(gait->stall + 1, UINT8_MAX);
        give_up_or_not(self, (flags & LS_FACES_FIRM) && !knows_of_blocker(self));
    }
    if (gait->stall >= PRESSES && (gait->flags & LS_WALKING)) {
        gait->flags |= LS_PRESSING;
    }
}

/* One without a place of its own pushes in among those who have arrived, for longer the further out
 * it is. That keeps the gathering round, and about the goal. */
static void jostle(const unit *self, bool hindered) {
    ls_gait *gait = self->gait;
    const ls_errand *errand = &self->journey->errand;
    const int32_t reviews_away =
        ls_vec2_distance(self->at, errand->end) / (REVIEW_TURNS * (gait->pace + 1));
    gait->jostling = (uint8_t)(gait->jostling + (hindered ? 1 : -1));
    gait->flags |= LS_PRESSING;
    if (gait->jostling > JOINS_MATE + ls_fix_min(reviews_away, 2 * FORGOES_PLACE)) {
        finish(self, errand->falls_short ? LS_PROGRESS_UNREACHABLE : LS_PROGRESS_ARRIVED);
    }
}

static void review_rest(const unit *self) {
    ls_gait *gait = self->gait;
    ls_journey *journey = self->journey;
    if (gait->progress == LS_PROGRESS_UNREACHABLE && gait->order == LS_ORDER_UNIT) {
        if (ls_errand_is_stale(self->stage, gait->order, &journey->errand, self->at)) {
            gait->flags |= LS_WALKING;
            gait->aim = self->at;
            gait->want = LS_WANT_PATH;
        }
    } else if (gait->order == LS_ORDER_POINT && gait->progress != LS_PROGRESS_STUCK &&
               journey->returns > 0 && gait->stride.x == 0 && gait->stride.y == 0 &&
               !ls_is_within(self->at, journey->place, ls_radius_of(self->body) / 2)) {
        journey->returns--;
        if (ls_way_is_clear(self->stage, self->slot, journey->place)) {
            set_off(self);
        }
    }
}

static void advance(const ls_stage *stage, uint32_t slot) {
    const unit self = unit_in(stage, slot);
    ls_gait *gait = self.gait;
    const bool reviewed = is_due(&self, REVIEW_TURNS);
    if (gait->order > LS_ORDER_POINT && gait->progress != LS_PROGRESS_LOST &&
        (reviewed || (gait->flags & LS_WALKING) || gait->order == LS_ORDER_UNIT)) {
        watch_goal(&self);
    }
    if (!(gait->flags & LS_WALKING)) {
        if (gait->order >= LS_ORDER_POINT && is_due(&self, RETURN_TURNS)) {
            review_rest(&self);
        }
        return;
    }
    /* One that walks freely towards a far point has little to decide. */
    bool decides = ls_is_within(self.at, gait->aim, reviewed ? 4 * LS_FIX_ONE : AT_POINT);
    if (reviewed) {
        const bool hindered = (gait->flags & LS_HINDERED) != 0;
        decides |= hindered || gait->group != 0 || is_due(&self, LOOKOUT_TURNS);
        review_progress(&self);
        if (gait->jostling > 0) {
            jostle(&self, hindered);
        }
    }
    if (decides && (gait->flags & LS_WALKING)) {
        choose_aim(&self);
    }
}

void ls_journeys_advance(const ls_stage *stage, uint32_t first, uint32_t end) {
    for (uint32_t slot = first; slot < end; slot++) {
        const ls_gait *gait = &stage->state.gaits[slot];
        const bool reviewed = (stage->turn + slot / REVIEW_BATCH) % REVIEW_TURNS == 0;
        if (stage->layers[slot] != NULL &&
            (reviewed || gait->order > LS_ORDER_POINT ||
             ls_is_within(stage->positions[slot], gait->aim, AT_POINT))) {
            advance(stage, slot);
        }
    }
}

/* ---- On the calling thread ---- */

/* Puts a short way to its waypoint before the rest of the path, which spares a long search each
 * time that a crowd pushes it round a corner. */
static bool mend_path(const unit *self, uint32_t *work) {
    ls_journey *journey = self->journey;
    if (!has_waypoint(journey)) {
        return false;
    }
    ls_vec2 points[LS_WAYPOINTS];
    ls_errand errand = {0};
    ls_path_info path = ls_errand_search(self->stage, LS_ORDER_POINT, &errand, self->body, self->at,
                                         journey->waypoints[journey->next], points, LS_WAYPOINTS);
    *work += path.work;
    if (errand.falls_short || errand.excess > LONGEST_MEND || path.count == 0 ||
        path.count > LS_WAYPOINTS) {
        return false;
    }
    uint32_t count = path.count;
    for (journey->next++; has_waypoint(journey) && count < LS_WAYPOINTS; journey->next++) {
        points[count++] = journey->waypoints[journey->next];
    }
    journey->more = journey->more || has_waypoint(journey);
    memcpy(journey->waypoints, points, count * sizeof *points);
    journey->next = 0;
    journey->count = (uint8_t)count;
    self->gait->aim = points[0];
    self->gait->want = LS_WANT_NOTHING;
    return true;
}

uint32_t ls_journey_search(const ls_stage *stage, uint32_t slot) {
    const unit self = unit_in(stage, slot);
    ls_gait *gait = self.gait;
    ls_journey *journey = self.journey;
    ls_errand *errand = &journey->errand;
    uint32_t work = 0;
    if (gait->want == LS_WANT_MEND && mend_path(&self, &work)) {
        return work;
    }
    if (gait->want >= LS_WANT_DETOUR) {
        gait->want = LS_WANT_NOTHING;
        if (!ls_errand_add_barrier(stage, slot, errand, &work)) {
            errand->detours = LS_BARRIERS;
            return work;
        }
        errand->detours++;
        gait->stall = 0;
        journey->mark = self.at;
    }
    ls_path_info path = ls_errand_search(stage, gait->order, errand, self.body, self.at,
                                         journey->place, journey->waypoints, LS_WAYPOINTS);
    journey->next = 0;
    gait->flags = (uint8_t)((gait->flags & ~LS_TURNED_BACK) |
                            (errand->barrier_count > 0 ? LS_TURNED_BACK : 0));
    journey->more = path.count > LS_WAYPOINTS;
    journey->count = (uint8_t)(journey->more ? LS_WAYPOINTS : path.count);
    gait->want = LS_WANT_NOTHING;
    gait->aim = path.count > 0 ? journey->waypoints[0] : self.at;
    if (gait->progress == LS_PROGRESS_WAITING || (gait->progress == LS_PROGRESS_UNREACHABLE &&
                                                  gait->order == LS_ORDER_UNIT && path.count > 0)) {
        gait->progress = LS_PROGRESS_MOVING;
    }
    return work + path.work;
}

/* It goes on as soon as the body at the head of the jam has gone. It also tries now and then, as a
 * way may have opened elsewhere. */
void ls_journey_review_stuck(const ls_stage *stage, uint32_t slot) {
    const unit self = unit_in(stage, slot);
    if (!is_due(&self, 2 * REVIEW_TURNS)) {
        return;
    }
    const uint32_t blocker = self.gait->bumped;
    const ls_vec2 was = self.journey->mark;
    const bool gone =
        blocker != LS_NO_UNIT_SLOT && (!ls_has_body(stage, blocker) ||
                                       !ls_is_within(stage->positions[blocker], was, LS_FIX_HALF));
    const uint32_t period = blocker == LS_NO_UNIT_SLOT              ? RETURN_TURNS
                            : ls_is_within(self.at, was, NEAR_GOAL) ? RETRY_TURNS
                                                                    : 2 * RETRY_TURNS;
    if (gone || is_due(&self, period)) {
        set_off(&self);
        self.gait->aim = self.at;
        self.gait->want = LS_WANT_PATH;
        self.gait->bumped = gone ? LS_NO_UNIT_SLOT : blocker;
        self.journey->errand.detours = LS_BARRIERS - 1;
    }
}

/* Rather than pass the mate, it takes that place and the mate walks on. */
static bool swap_places(const unit *self, const unit *mate) {
    ls_vec2 own = self->journey->place;
    ls_vec2 theirs = mate->journey->place;
    if (self->gait->group != 0 || self->gait->order != LS_ORDER_POINT ||
        mate->body->radius != self->body->radius || mate->journey->swaps >= MOST_SWAPS ||
        mate->gait->progress == LS_PROGRESS_STUCK ||
        ls_vec2_dot(ls_vec2_sub(mate->at, self->at), ls_vec2_sub(own, theirs)).raw <= 0 ||
        !ls_is_within(mate->at, theirs, 2 * ls_radius_of(mate->body))) {
        return false;
    }
    self->journey->place = theirs;
    mate->journey->place = own;
    mate->journey->swaps++;
    set_off(self);
    set_off(mate);
    self->gait->stall = 0;
    return true;
}

/* News of a barrier spreads back through a queue, so not all need walk up to it. */
static void learn_of_barriers(const unit *self, const unit *mate) {
    ls_errand *own = &self->journey->errand;
    const ls_errand *theirs = &mate->journey->errand;
    if (self->gait->group == 0 && own->barrier_count == 0 && own->detours < LS_BARRIERS) {
        memcpy(own->barriers, theirs->barriers, sizeof own->barriers);
        own->barrier_count = theirs->barrier_count;
        own->detours++;
        self->gait->want = LS_WANT_PATH;
        self->gait->stall = 0;
        self->journey->mark = self->at;
    }
}

void ls_journey_meet_mate(const ls_stage *stage, uint32_t slot) {
    const unit self = unit_in(stage, slot);
    if (!ls_has_body(stage, self.gait->bumped)) {
        return;
    }
    const unit mate = unit_in(stage, self.gait->bumped);
    const bool same = mate.gait->tag == self.gait->tag && mate.gait->order == self.gait->order;
    if (same && (mate.gait->flags & LS_TURNED_BACK)) {
        learn_of_barriers(&self, &mate);
    }
    if (!same || (mate.gait->flags & LS_WALKING) || swap_places(&self, &mate)) {
        self.gait->flags &= (uint8_t)~LS_FACES_MATE;
        return;
    }
    const ls_progress outcome = mate.gait->progress;
    if (outcome != LS_PROGRESS_STUCK && self.gait->order == LS_ORDER_POINT &&
        !has_own_place(&self) && self.gait->jostling == 0) {
        self.gait->jostling = 1;
        self.gait->flags |= LS_PRESSING;
    }
    if (self.gait->stall >= (self.gait->order == LS_ORDER_POINT && outcome != LS_PROGRESS_STUCK
                                 ? FORGOES_PLACE
                                 : JOINS_MATE)) {
        self.journey->returns = 0;
        finish(&self, outcome);
        self.gait->bumped = mate.gait->bumped;
        self.journey->mark = mate.journey->mark;
    }
}
