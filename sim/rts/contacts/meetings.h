/* What a neighbour does to a body. Each lane is one body and one of its neighbours. Part of
 * kernel.h. */
#ifndef LS_RTS_CONTACTS_MEETINGS_H
#define LS_RTS_CONTACTS_MEETINGS_H

#include "rts/contacts/neighbours.h"
#include "rts/contacts/vectors.h"

enum {
    /* A friend who is four times as heavy is not worth pushing, and does not wait behind one. */
    OUTWEIGHS = 8,
    WALKER_WEIGHT = 8 /* in a push, a walker counts for four at rest */
};

/* Silhouettes, a field to a member. */
typedef struct {
    vectors point, heading, stride;
    lanes radius, tag, traits, squeeze, weight, walks;
} outlines;

static inline outlines outlines_of(const ls_silhouette *all, const uint32_t *ranks, size_t stride) {
    lanes fields[8];
    gather((const void *)all, ranks, stride, fields);
    const lanes high = all_of(-256);
    return (outlines){
        .point = {fields[0], fields[1]},
        .radius = fields[2],
        .tag = fields[3],
        .traits = fields[4],
        .walks = has(fields[4], LS_TRAIT_WALKS),
        .heading = {shift_up(fields[5], 8), both(fields[5], high)},
        .stride = {shift_down(shift_up(fields[6], 8), 4), shift_down(both(fields[6], high), 4)},
        .squeeze = unless(fields[7], high),
        .weight = shift_down(fields[7], 8)};
}

/* The bodies whose steps are being worked out. */
typedef struct {
    outlines self;
    vectors heading, stride; /* exact */
    vectors shake;           /* stands for the way to a neighbour on the same point */
    lanes pace, limit, look_ahead, wing, stalled, walls, count;

    /* Gathered from the neighbours. */
    vectors push;
    lanes side;
    lanes meets_opposed, meets_firm;
    lanes beside_staying; /* some obstacle will not pass */
    lanes behind_circler;
    lanes first_gap, first, first_obstacle; /* of the nearest obstacle on the straight way */
    lanes
        mate; /* one with the same goal that it pushes, or who has turned back; negative if none */
} movers;

/* What is kept of a neighbour for the later stages. */
typedef struct {
    vectors direction;
    lanes soft_room;    /* how far the body's own drive may take it that way */
    lanes hard_room;    /* how far anything may */
    lanes cosine, sine; /* of its angle from the heading */
    lanes width;        /* the sine of half the arc that it closes; 0 if it is no obstacle */
    lanes stays;        /* it is no passing obstacle */
} meeting;

/* A neighbour as the rules below see it, and what they make of it. */
typedef struct {
    outlines other;
    bearings to;
    lanes cosine, same_goal;
    lanes touching; /* the distance at which they do */
    lanes soft_room, hard_room, in_the_way, obstacle;
    lanes share; /* of an overlap, that the body undoes in a turn */
} encounter;

static inline lanes gap_in(const encounter *met) {
    return minus(met->to.distance, met->touching);
}

/* By weight. Only half of an overlap is undone in a turn: with more, a packed crowd would ring. */
static inline lanes share_between(const outlines *self, const outlines *other) {
    lanes heavier = plus(minus(other->weight, self->weight),
                         times_whole(minus(self->walks, other->walks), all_of(WALKER_WEIGHT)));
    return plus(PART(1, 4), times_whole(within(heavier, all_of(-12), all_of(12)), all_of(600)));
}

/* Enemies, holders and friends at work. If both can move, each may take half of the gap between
 * them; one that walks away needs none. */
static inline void meet_firm(movers *all, encounter *met, lanes here, lanes is_friend) {
    const lanes fixed = has(met->other.traits, LS_TRAIT_FIXED);
    const lanes leaves = above(along(met->to.direction, met->other.heading), PART(1, 2));
    const lanes room = choose(either(fixed, leaves), gap_in(met), shift_down(gap_in(met), 1));
    const lanes rival = both(is_friend, has(met->other.traits, LS_TRAIT_FIRM));
    met->hard_room = choose(here, larger(room, NONE), met->hard_room);
    met->share = choose(here, choose(fixed, PART(1, 2), PART(1, 4)), met->share);
    met->in_the_way = either(met->in_the_way, here);
    met->obstacle = both(here, choose(rival, all_of(LS_OBSTACLE_RIVAL), all_of(LS_OBSTACLE_FIRM)));
    all->meets_firm = either(all->meets_firm, both(here, below(room, all->limit)));
}

/* One of two friends walks, and the other rests. That one steps out of the walker's line before it
 * arrives, unless it is much heavier or has the same goal; then the walker goes round. */
static inline void meet_resting(movers *all, encounter *met, lanes here, lanes index) {
    const outlines *self = &all->self;
    const outlines *other = &met->other;
    const lanes walker = choose(self->walks, self->traits, other->traits);
    const lanes resting = choose(self->walks, other->traits, self->traits);
    const lanes heavier = negated_where(self->walks, minus(self->weight, other->weight));
    const lanes presses = has(walker, LS_TRAIT_PRESSES);
    const lanes makes_way =
        choose(met->same_goal,
               choose(has(resting, LS_TRAIT_STUCK), has(walker, LS_TRAIT_TURNED_BACK), presses),
               either(presses, below(heavier, all_of(OUTWEIGHS))));

    const lanes walks = both(here, self->walks);
    const lanes room = plus(gap_in(met), both(makes_way, times(met->touching, PART(1, 5))));
    met->soft_room = choose(walks, room, met->soft_room);
    met->in_the_way = either(met->in_the_way, unless(walks, makes_way));
    met->obstacle =
        either(met->obstacle, both(both(walks, met->same_goal), all_of(LS_OBSTACLE_MATE)));

    const lanes pushes_mate =
        both(both(walks, met->same_goal), both(makes_way, below(gap_in(met), NONE)));
    all->mate = choose(both(pushes_mate, above(met->cosine, PART(1, 2))), index, all->mate);

    const lanes off_line = times(across(other->heading, met->to.direction), met->to.distance);
    const lanes ahead = below(along(other->heading, met->to.direction), NONE);
    const lanes steps = both(unless(here, self->walks), both(makes_way, ahead));
    lanes length = both(steps, within(minus(met->touching, size_of(off_line)), NONE,
                                      times(all->limit, PART(7, 8))));
    length = negated_where(below(off_line, NONE), length);
    all->push =
        advanced(all->push, (vectors){other->heading.y, minus(NONE, other->heading.x)}, length);
}

/* Attackers file round their target together. Those behind follow on their own side. */
static inline lanes follow_round(movers *all, encounter *met, lanes files) {
    const lanes behind = both(files, above(met->cosine, PART(3, 4)));
    const lanes circling = all_of(LS_CIRCLING);
    const lanes theirs = negated_where(has(met->other.traits, LS_TRAIT_CIRCLES_BACK), circling);
    const lanes nearer =
        negated_where(above(across(all->heading, met->to.direction), NONE), circling);
    const lanes side =
        choose(equal(all->wing, NONE), choose(equal(all->side, NONE), nearer, theirs), all->wing);
    all->side = choose(behind, side, all->side);
    all->behind_circler = either(all->behind_circler, behind);
    return behind;
}

/* Opposed friends shrink as far as they must to pass. Of two who go the same way only the one
 * behind waits, so they cannot wait for each other. */
static inline void meet_walking(movers *all, encounter *met, lanes here, lanes index) {
    const outlines *self = &all->self;
    const outlines *other = &met->other;
    const lanes alike = along(all->heading, other->heading);
    const lanes mates = both(here, met->same_goal);
    const lanes circles = both(other->traits, all_of(LS_TRAIT_CIRCLES_ON | LS_TRAIT_CIRCLES_BACK));
    const lanes clash =
        has(either(self->traits, circles), LS_TRAIT_CIRCLES_ON | LS_TRAIT_CIRCLES_BACK);
    const lanes files =
        unless(both(both(mates, above(alike, PART(1, 2))), above(circles, NONE)), clash);
    const lanes heeds = below(minus(self->weight, other->weight), all_of(OUTWEIGHS));
    const lanes jammed = both(here, has(both(self->traits, other->traits), LS_TRAIT_PRESSES));
    const lanes square =
        unless(PART(-1, 3), unless(jammed, mates)); /* the cosine below which they are opposed */
    const lanes forced =
        either(both(mates, clash),
               both(here, has(either(self->traits, other->traits), LS_TRAIT_DESPERATE)));
    const lanes opposed = either(
        forced, unless(both(here, below(alike, square)), either(files, unless(mates, jammed))));
    const lanes behind = above(met->cosine, minus(NONE, along(met->to.direction, other->heading)));
    const lanes follows = unless(both(both(here, heeds), behind), either(files, opposed));

    /* A queue that has stood for long closes up, which lets more through a gap. */
    met->touching =
        minus(met->touching, both(unless(jammed, files), times(met->touching, PART(1, 6))));
    const lanes room = plus(gap_in(met), larger(along(met->to.direction, other->stride), NONE));
    met->soft_room = choose(either(files, follows), room, met->soft_room);
    lanes in_the_way = both(unless(follows, has(self->traits, LS_TRAIT_PRESSES)),
                            below(along(all->heading, other->stride), shift_down(all->pace, 1)));
    if (any(files)) {
        in_the_way = either(in_the_way, follow_round(all, met, files));
    }
    if (any(opposed)) {
        all->meets_opposed =
            either(all->meets_opposed, both(opposed, below(gap_in(met), all->pace)));
        lanes squeeze = both(opposed, shift_up(larger(self->squeeze, other->squeeze), 7));

        met->touching = minus(met->touching, times(met->touching, squeeze));
        lanes half = shift_down(plus(gap_in(met), shift_down(met->touching, 3)), 1);
        met->soft_room = choose(opposed, half, met->soft_room);
        in_the_way = either(in_the_way, both(opposed, heeds));
    }
    met->in_the_way = either(met->in_the_way, in_the_way);
    const lanes tells = both(mates, has(unless(other->traits, self->traits), LS_TRAIT_TURNED_BACK));
    all->mate = choose(both(tells, below(alike, PART(1, 2))), index, all->mate);
}

/* A walker tries gaps that are slightly too narrow, as it can slide, until it has stalled in one.
 */
static inline void note_obstacle(movers *all, const encounter *met, lanes index, meeting *kept) {
    const lanes counts =
        both(both(met->in_the_way, all->self.walks), below(gap_in(met), all->look_ahead));
    const lanes clearance =
        minus(met->touching, unless(shift_down(met->touching, 4), all->stalled));
    kept->cosine = met->cosine;
    kept->sine = across(all->heading, met->to.direction);
    kept->width = both(
        counts, fraction_of(smaller(clearance, times(met->to.distance, PART(99, 100))), &met->to));
    kept->stays = above(met->obstacle, NONE);
    all->beside_staying = either(all->beside_staying, kept->stays);
    const lanes first =
        both(both(below(size_of(kept->sine), kept->width), above(met->cosine, PART(1, 8))),
             below(gap_in(met), all->first_gap));
    all->first_gap = choose(first, gap_in(met), all->first_gap);
    all->first = choose(first, index, all->first);
    all->first_obstacle = choose(first, met->obstacle, all->first_obstacle);
}

static inline void meet(movers *all, const outlines *other, lanes index, meeting *kept) {
    const outlines *self = &all->self;
    const lanes present = below(index, all->count);
    vectors apart = {minus(other->point.x, self->point.x), minus(other->point.y, self->point.y)};
    apart = (vectors){both(apart.x, present), both(apart.y, present)};
    apart = chosen(below(rough_length(apart), all_of(SHORTEST_BEARING)), all->shake, apart);
    encounter met = {.other = *other,
                     .to = bearings_of(apart, rough_length(apart)),
                     .same_goal = equal(self->tag, other->tag),
                     .touching = plus(self->radius, other->radius),
                     .soft_room = ENDLESS,
                     .hard_room = ENDLESS,
                     .in_the_way = NONE,
                     .obstacle = NONE,
                     .share = both(present, share_between(self, other))};
    met.cosine = along(all->heading, met.to.direction);

    const lanes team = all_of(LS_TRAIT_TEAM);
    const lanes is_friend = equal(both(self->traits, team), both(other->traits, team));
    const lanes walking = both(both(present, is_friend), both(self->walks, other->walks));
    const lanes rest = unless(present, walking);
    if (any(rest)) {
        /* A friend at work moves only for its like, or for a walker who presses on another errand.
         */
        const lanes self_firm = has(self->traits, LS_TRAIT_FIRM);
        const lanes other_firm = has(other->traits, LS_TRAIT_FIRM);
        const lanes dislodged =
            unless(has(either(self->traits, other->traits), LS_TRAIT_PRESSES), met.same_goal);
        const lanes yields = either(both(self_firm, other_firm), dislodged);
        const lanes firm =
            either(unless(rest, unless(is_friend, has(other->traits, LS_TRAIT_FIXED))),
                   both(rest, unless(other_firm, yields)));
        const lanes unmoved = unless(self_firm, yields);
        met.share = unless(met.share, unmoved);
        meet_firm(all, &met, firm, is_friend);
        meet_resting(all, &met,
                     unless(both(rest, either(self->walks, other->walks)), either(firm, unmoved)),
                     index);
    }
    if (any(walking)) {
        meet_walking(all, &met, walking, index);
    }
    const lanes overlap =
        larger(minus(NONE, plus(gap_in(&met), shift_down(met.touching, 5))), NONE);
    all->push = advanced(all->push, met.to.direction, minus(NONE, times(overlap, met.share)));
    const lanes bound = all_of(2 * LS_FINE_ONE);
    all->push = (vectors){within(all->push.x, minus(NONE, bound), bound),
                          within(all->push.y, minus(NONE, bound), bound)};
    kept->direction = met.to.direction;
    kept->soft_room = larger(met.soft_room, NONE);
    kept->hard_room = met.hard_room;
    note_obstacle(all, &met, index, kept);
}

#endif
