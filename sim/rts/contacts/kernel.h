/* The contact kernel, written once over the operations of lanes_portable.h. A file defines those
 * for its processor, names CONTACT_KERNEL, and includes this. Each lane is one body and no lane
 * affects another, so the number of lanes makes no difference to the result.
 *
 * A step has four stages. The body turns aside from what is in its way; it holds back behind
 * friends; it is pushed by those it overlaps; and the sum is cut so that it enters no wall, and no
 * body that will not make way. The last stage is what makes bodies solid under any pressure. */
#include "rts/contacts/walls.h"

enum {
    /* Bodies wait in one of these batches for others with about as many neighbours. */
    BATCHES = 3,
    LEAST_PUSH = 6, /* below this, a body at rest stays still */
    SQUEEZING = 6,  /* in a turn */
    RELAXING = 8
};

/* What a lane holds, for code that takes them one at a time. */
typedef union {
    lanes all;
    int16_t of[LANES];
} column;

typedef struct {
    column pace, walls, count, seed;
    uint32_t ranks[LANES];
    uint32_t used, longest;
    uint32_t neighbours[LANES][MOST_NEIGHBOURS];
} batch;

typedef struct {
    column x, y, side, meets_opposed, meets_firm, obstacle, bumped;
} verdicts;

static inline vectors slide(vectors step, vectors direction, lanes room) {
    return advanced(step, direction,
                    minus(smaller(along(direction, step), room), along(direction, step)));
}

static inline vectors at_most(vectors step, lanes limit) {
    const lanes length = rough_length(step);
    const bearings to = bearings_of(step, length);
    return chosen(both(above(length, all_of(SHORTEST_BEARING)), above(to.distance, limit)),
                  stretched(to.direction, limit), step);
}

static inline movers movers_in(const ls_contacts *contacts, const batch *waiting) {
    const lanes chance = times_whole(waiting->seed.all, all_of(40503));
    const outlines self = outlines_of(contacts->silhouettes, waiting->ranks, 1);
    lanes intent[8];
    gather((const void *)contacts->intents, waiting->ranks, 1, intent);
    return (movers){.self = self,
                    .heading = {intent[0], intent[1]},
                    .stride = {intent[2], intent[3]},
                    .shake = rotated((vectors){all_of(2 * SHORTEST_BEARING), NONE}, chance),
                    .pace = waiting->pace.all,
                    .limit = intent[5],
                    .look_ahead = smaller(plus(intent[5], all_of(ls_look_ahead(0))), intent[6]),
                    .wing = shift_down(intent[7], 8),
                    .stalled = has(self.traits, LS_TRAIT_STALLED),
                    .walls = waiting->walls.all,
                    .count = waiting->count.all,
                    .push = {NONE, NONE},
                    .side = shift_down(shift_up(intent[7], 8), 8),
                    .meets_opposed = NONE,
                    .meets_firm = NONE,
                    .beside_staying = NONE,
                    .behind_circler = NONE,
                    .first_gap = ENDLESS,
                    .first = all_of(-1),
                    .first_obstacle = NONE,
                    .mate = all_of(-1)};
}

/* A walker's own part of its step. A little inertia keeps it from twitching while it turns aside.
 */
static inline vectors drive(movers *all, const meeting *met, uint32_t count, lanes old_side) {
    const lanes blocked = above(all->first, all_of(-1));
    const lanes keeps_circling = both(both(all->stalled, all->beside_staying),
                                      equal(size_of(old_side), all_of(LS_CIRCLING)));
    vectors direction = all->heading;
    if (any(blocked)) {
        direction = turn_aside(all, met, count, blocked);
    }
    all->side = choose(blocked, all->side, both(keeps_circling, old_side));
    vectors step = stretched(direction, all->pace);
    const vectors mean = {shift_down(plus(step.x, all->stride.x), 1),
                          shift_down(plus(step.y, all->stride.y), 1)};
    step = chosen(unless(equal(old_side, NONE), blocked), step, mean);
    for (uint32_t i = 0; i < count; i++) {
        step = slide(step, met[i].direction, met[i].soft_room);
    }
    return step;
}

/* Some momentum lets pressure spread through a crowd at rest sooner. */
static inline vectors drift(const movers *all) {
    const lanes bound = all_of(127);
    const lanes low = minus(NONE, bound);
    lanes onwards =
        plus(times_whole(within(all->push.x, low, bound), within(all->stride.x, low, bound)),
             times_whole(within(all->push.y, low, bound), within(all->stride.y, low, bound)));
    return stretched(all->stride, both(above(onwards, NONE), PART(3, 4)));
}

static void decide(const ls_contacts *contacts, const batch *waiting, meeting *met, verdicts *out) {
    movers all = movers_in(contacts, waiting);
    const lanes old_side = all.side;
    const uint32_t count = waiting->longest;
    for (uint32_t i = 0; i < count; i++) {
        const outlines other =
            outlines_of(contacts->silhouettes, &waiting->neighbours[0][i], MOST_NEIGHBOURS);
        meet(&all, &other, all_of((int)i), &met[i]);
    }
    vectors step = chosen(all.self.walks, drive(&all, met, count, old_side), drift(&all));
    step = at_most((vectors){plus(step.x, all.push.x), plus(step.y, all.push.y)}, all.limit);
    for (uint32_t i = any(all.meets_firm) ? 0 : count; i < count; i++) {
        step = slide(step, met[i].direction, choose(all.meets_firm, met[i].hard_room, ENDLESS));
    }
    const lanes longest = all_of(LS_FINE_ONE / 2 - 1); /* sliding can add a little */
    step = (vectors){within(step.x, minus(NONE, longest), longest),
                     within(step.y, minus(NONE, longest), longest)};
    const lanes meets_mate = above(all.mate, all_of(-1));
    *out =
        (verdicts){.x = {step.x},
                   .y = {step.y},
                   .side = {all.side},
                   .meets_opposed = {all.meets_opposed},
                   .meets_firm = {all.meets_firm},
                   .obstacle = {choose(meets_mate, all_of(LS_OBSTACLE_MATE), all.first_obstacle)},
                   .bumped = {choose(meets_mate, all.mate, larger(all.first, NONE))}};
}

/* Sliding along one body, or a wall, can lead into another. Standing still passes them all, so
 * shortening the step always works. The allowance is for rounding. */
static ls_vec2 keep_clear(const ls_footing *self, ls_vec2 step, const meeting *met, int32_t count,
                          uint32_t lane) {
    bool shortened = false;
    for (int32_t i = 0; i < count; i++) {
        const int32_t room = ((column){met[i].hard_room}).of[lane] << LS_FINE_SHIFT;
        const int32_t depth =
            (int32_t)(((int64_t)((column){met[i].direction.x}).of[lane] * step.x +
                       (int64_t)((column){met[i].direction.y}).of[lane] * step.y) >>
                      15);
        if (depth > room + 48) {
            step = (ls_vec2){step.x * room / depth, step.y * room / depth};
            shortened = true;
        }
    }
    const ls_vec2 allowed = shortened ? slide_along_walls(self, step) : step;
    return allowed.x == step.x && allowed.y == step.y ? step : (ls_vec2){0, 0};
}

static inline ls_step_result result_of(const ls_contacts *all, uint32_t rank, int32_t pace,
                                       ls_vec2 step, bool meets_opposed) {
    const ls_stride heading = all->intents[rank].heading;
    const bool hindered = (heading.x * (step.x >> 1) + heading.y * (step.y >> 1)) >> 17 < pace;
    const int32_t change = meets_opposed ? hindered * SQUEEZING : -RELAXING;
    return (ls_step_result){
        .step = {(int16_t)step.x, (int16_t)step.y},
        .squeeze = (uint8_t)ls_fix_clamp(all->silhouettes[rank].squeeze + change, 0, UINT8_MAX),
        .hindered = hindered};
}

static void run_batch(const ls_contacts *all, batch *waiting, ls_step_result *results,
                      uint32_t first) {
    meeting met[MOST_NEIGHBOURS];
    verdicts verdict;
    decide(all, waiting, met, &verdict);
    for (uint32_t lane = 0; lane < waiting->used; lane++) {
        const uint32_t rank = waiting->ranks[lane];
        ls_vec2 step = {verdict.x.of[lane] * (1 << LS_FINE_SHIFT),
                        verdict.y.of[lane] * (1 << LS_FINE_SHIFT)};
        if (waiting->walls.of[lane] != 0) {
            step = slide_along_walls(&all->footings[rank], step);
        }
        if (verdict.meets_firm.of[lane]) {
            step = keep_clear(&all->footings[rank], step, met, waiting->count.of[lane], lane);
        }
        if (waiting->pace.of[lane] == 0 &&
            ls_fix_abs(step.x) + ls_fix_abs(step.y) < LEAST_PUSH << LS_FINE_SHIFT) {
            step = (ls_vec2){0, 0};
        }
        ls_step_result *result = &results[rank - first];
        *result =
            result_of(all, rank, waiting->pace.of[lane], step, verdict.meets_opposed.of[lane]);
        result->side = (int8_t)verdict.side.of[lane];
        result->obstacle = (uint8_t)verdict.obstacle.of[lane];
        result->bumped = waiting->neighbours[lane][verdict.bumped.of[lane]];
    }
    waiting->used = waiting->longest = 0;
}

static inline ls_step_result walk_alone(const ls_contacts *all, uint32_t rank, ground under) {
    const ls_stride heading = all->intents[rank].heading;
    const int shift = 15 - LS_FINE_SHIFT;
    const ls_vec2 step = {heading.x * under.pace >> shift, heading.y * under.pace >> shift};
    return result_of(all, rank, under.pace,
                     under.near_walls ? slide_along_walls(&all->footings[rank], step) : step,
                     false);
}

static inline void join_batch(const ls_contacts *all, batch *waiting, uint32_t rank, ground under,
                              const uint32_t *found, uint32_t count) {
    const uint32_t lane = waiting->used++;
    waiting->ranks[lane] = rank;
    waiting->pace.of[lane] = (int16_t)under.pace;
    waiting->walls.of[lane] = (int16_t)(under.near_walls ? walls_touched(&all->footings[rank]) : 0);
    waiting->count.of[lane] = (int16_t)count;
    waiting->seed.of[lane] = (int16_t)(rank + all->salt);
    waiting->longest = count > waiting->longest ? count : waiting->longest;
    /* What is copied past the count is never used, but it can always be read as a rank. */
    memcpy(waiting->neighbours[lane], found, 16 * sizeof *found);
    if (count > 16) {
        memcpy(waiting->neighbours[lane], found, count * sizeof *found);
    }
}

void CONTACT_KERNEL(const ls_contacts *all, uint32_t first, uint32_t end, ls_step_result *results) {
    batch batches[BATCHES] = {0};
    uint32_t found[NEIGHBOUR_ROOM] = {0};
    for (uint32_t rank = first; rank < end; rank++) {
        const ls_silhouette *seen = &all->silhouettes[rank];
        const bool walks = (seen->traits & LS_TRAIT_WALKS) != 0;
        const bool solid = (seen->traits & LS_TRAIT_FIXED) == 0 && all->reaches[rank].layer >= 0;
        if (!walks &&
            (!solid || find_neighbours(all, rank, all->reaches[rank].length, found) == 0)) {
            results[rank - first] = (ls_step_result){.hindered = false};
            continue;
        }
        const int16_t reach = (int16_t)(seen->radius + ls_look_ahead(all->intents[rank].limit));
        const uint32_t count = solid ? find_neighbours(all, rank, reach, found) : 0;
        const ground under = ground_under(&all->footings[rank], all->intents[rank].pace);
        if (count == 0) {
            results[rank - first] = walk_alone(all, rank, under);
            continue;
        }
        batch *waiting = &batches[(count > 4) + (count > 8)];
        join_batch(all, waiting, rank, under, found, count);
        if (waiting->used == LANES) {
            run_batch(all, waiting, results, first);
        }
    }
    for (batch *waiting = batches; waiting < batches + BATCHES; waiting++) {
        if (waiting->used > 0) {
            run_batch(all, waiting, results, first);
        }
    }
}
