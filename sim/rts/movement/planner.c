#include "rts/movement/planner.h"

#include "base/bits.h"
#include "rts/movement/journey.h"
#include "rts/movement/march.h"
#include "rts/nav/nav.h"

#include <string.h>

enum {
    REFRESHES = LS_QUEUES - 1,
    KNOWN_LAYERS = 64,
    RESCUE_TURNS = 64
};

/* Slots in rising order. It is served from its cursor to its end, and then from its start, so
 * nobody waits for more than one round however many orders come. */
typedef struct {
    uint32_t count;
    uint32_t first, last;
    uint32_t next; /* the first at or past the cursor, or LS_NO_UNIT_SLOT */
} queue;

typedef struct {
    const ls_planner *planner;
    const ls_stage *stage;
    queue queues[LS_QUEUES];
    struct {
        uint32_t key;
        const ls_layer *layer;
    } known[KNOWN_LAYERS];
} session;

static const ls_layer *layer_for(session *plan, ls_mover mover) {
    uint32_t key = (uint32_t)ls_size_of_radius(mover.radius) << 16 |
                   (uint32_t)mover.move_class << 8 | mover.team;
    uint32_t index = (key * LS_SHAKE_1) >> 26;
    if (plan->known[index].key != key) {
        plan->known[index].key = key;
        plan->known[index].layer = ls_paths_layer(plan->stage->paths, mover);
    }
    return plan->known[index].layer;
}

/* Returns the body's layer if it fits where it is, or can be put where it does. */
static const ls_layer *stand_on_ground(session *plan, uint32_t slot) {
    const ls_stage *stage = plan->stage;
    const ls_mover mover = ls_mover_of(&stage->state.bodies[slot]);
    const ls_layer *layer = layer_for(plan, mover);
    ls_vec2 *position = &stage->positions[slot];
    if (layer == NULL || ls_layer_fits(layer, *position, mover.radius)) {
        return layer;
    }
    ls_gait *gait = &stage->state.gaits[slot];
    if ((gait->flags & LS_TRAPPED) && (stage->turn + slot) % RESCUE_TURNS != 0) {
        return NULL;
    }
    if (!ls_paths_find_room(stage->paths, mover, position) ||
        !ls_layer_fits(layer, *position, mover.radius)) {
        gait->flags |= LS_TRAPPED;
        if (gait->flags & LS_WALKING) {
            gait->flags = LS_TRAPPED;
            gait->group = 0;
            gait->progress = LS_PROGRESS_UNREACHABLE;
        }
        return NULL;
    }
    gait->flags &= (uint8_t)~LS_TRAPPED;
    return layer;
}

static void enqueue(session *plan, uint32_t slot, uint8_t want) {
    const ls_movement_state *state = &plan->stage->state;
    uint32_t index = want == LS_WANT_REFRESH ? REFRESHES : state->bodies[slot].team % LS_MAX_TEAMS;
    queue *line = &plan->queues[index];
    if (line->count++ == 0) {
        line->first = slot;
        line->next = LS_NO_UNIT_SLOT;
    } else {
        plan->planner->next_waiting[line->last] = slot;
    }
    line->last = slot;
    if (line->next == LS_NO_UNIT_SLOT && slot >= state->schedule->cursors[index]) {
        line->next = slot;
    }
}

static uint32_t dequeue(session *plan, uint32_t index) {
    queue *line = &plan->queues[index];
    uint32_t slot = line->next != LS_NO_UNIT_SLOT ? line->next : line->first;
    line->next = slot == line->last ? line->first : plan->planner->next_waiting[slot];
    line->count--;
    plan->stage->state.schedule->cursors[index] = slot + 1;
    return slot;
}

/* A group waits in the queue as its first member. */
static void call_walker(session *plan, uint32_t slot) {
    const ls_stage *stage = plan->stage;
    ls_gait *gait = &stage->state.gaits[slot];
    const ls_group *group = ls_group_of(stage, slot);
    uint8_t want = gait->want;
    if (group != NULL) {
        ls_muster *muster = &plan->planner->musters[gait->group - 1];
        if (muster->count++ == 0 && group->want > want) {
            want = group->want;
        }
        plan->planner->earlier_member[slot] = muster->last;
        muster->last = slot;
        muster->to_go += gait->to_go;
        muster->least_to_go =
            muster->count == 1 ? gait->to_go : ls_fix_min(muster->least_to_go, gait->to_go);
    }
    if (want != LS_WANT_NOTHING) {
        enqueue(plan, slot, want);
    }
}

static void call_roll(session *plan, uint32_t slots) {
    const ls_stage *stage = plan->stage;
    const ls_movement_state *state = &stage->state;
    memset(plan->planner->musters, 0, state->group_count * sizeof(ls_muster));
    for (uint32_t slot = 0; slot < slots; slot++) {
        const ls_body_record *body = &state->bodies[slot];
        bool moves = ls_is_body_of(body, stage->ids[slot]) && body->speed != 0 &&
                     stage->positions[slot].x != LS_NOWHERE;
        stage->layers[slot] = moves ? stand_on_ground(plan, slot) : NULL;
        if (stage->layers[slot] == NULL) {
            continue;
        }
        if (state->gaits[slot].flags & LS_FACES_MATE) {
            ls_journey_meet_mate(stage, slot);
        } else if (state->gaits[slot].progress == LS_PROGRESS_STUCK &&
                   !(state->gaits[slot].flags & LS_WALKING)) {
            ls_journey_review_stuck(stage, slot);
        }
        if (state->gaits[slot].flags & LS_WALKING) {
            call_walker(plan, slot);
        }
    }
    for (uint32_t index = 0; index < state->group_count; index++) {
        const ls_muster *muster = &plan->planner->musters[index];
        ls_group *group = &state->groups[index];
        if (muster->count > 0) {
            group->mean_to_go = (ls_fix)(muster->to_go / muster->count);
            ls_march_review(stage, group, muster->least_to_go);
        } else {
            group->order = LS_ORDER_STOP;
        }
    }
}

/* Those who have left since the roll was called are left out. */
static ls_members members_of(const session *plan, uint16_t group) {
    const ls_planner *planner = plan->planner;
    const ls_muster *muster = &planner->musters[group - 1];
    ls_members members = {planner->items, planner->scratch, 0};
    for (uint32_t i = 0, slot = muster->last; i < muster->count; i++) {
        if (plan->stage->state.gaits[slot].group == group) {
            members.items[members.count++].value = slot;
        }
        slot = planner->earlier_member[slot];
    }
    return members;
}

static uint32_t serve(const session *plan, uint32_t slot) {
    const ls_stage *stage = plan->stage;
    const ls_gait *gait = &stage->state.gaits[slot];
    ls_group *group = ls_group_of(stage, slot);
    uint32_t work = 1;
    if (group != NULL && (gait->want >= LS_WANT_DETOUR || group->want != LS_WANT_NOTHING)) {
        ls_members members = members_of(plan, gait->group);
        work += gait->want >= LS_WANT_DETOUR && group->gate_count > 0
                    ? ls_march_detour(stage, slot, &members)
                : group->want == LS_WANT_REGROUP ? ls_march_regroup(stage, group, &members)
                                                 : ls_march_search(stage, group, &members);
    } else if (group != NULL && gait->want != LS_WANT_NOTHING) {
        work += ls_march_rejoin(stage, slot);
    }
    if (ls_group_of(stage, slot) == NULL && gait->want != LS_WANT_NOTHING) {
        work += ls_journey_search(stage, slot);
    }
    return work;
}

/* Each of these returns what is left of the work. */

static int64_t serve_refreshes(session *plan, int64_t work) {
    while (work > 0 && plan->queues[REFRESHES].count > 0) {
        work -= serve(plan, dequeue(plan, REFRESHES));
    }
    return work;
}

/* Teams take turns, so that one's flood of orders does not hold up the others. */
static int64_t serve_teams(session *plan, int64_t work) {
    uint64_t waiting = 0;
    for (uint32_t team = 0; team < LS_MAX_TEAMS; team++) {
        waiting |= (uint64_t)(plan->queues[team].count > 0) << team;
    }
    uint32_t *next_team = &plan->stage->state.schedule->next_team;
    while (work > 0 && waiting != 0) {
        uint64_t later = waiting & UINT64_MAX << (*next_team % LS_MAX_TEAMS);
        uint32_t team = (uint32_t)ls_lowest_bit(later != 0 ? later : waiting);
        work -= serve(plan, dequeue(plan, team));
        waiting &= ~((uint64_t)(plan->queues[team].count == 0) << team);
        *next_team = team + 1;
    }
    return work;
}

void ls_plan(const ls_planner *planner, const ls_stage *stage, uint32_t slots) {
    session plan = {.planner = planner, .stage = stage};
    call_roll(&plan, slots);
    /* Refreshes are sure of a quarter of the work, and get no more, as they can wait. */
    const int64_t quarter = planner->work / 4 + 1;
    int64_t used = quarter - serve_refreshes(&plan, quarter);
    serve_teams(&plan, planner->work - (used < quarter ? used : quarter - 1));
}
