/* Geometry in lanes. Directions and other fractions are in 32768ths. Part of kernel.h. */
#ifndef LS_RTS_CONTACTS_VECTORS_H
#define LS_RTS_CONTACTS_VECTORS_H

#define PART(numerator, denominator) all_of(32767 * (numerator) / (denominator))
#define NONE all_of(0)
#define ENDLESS all_of(INT16_MAX)

typedef struct {
    lanes x, y;
} vectors;

static inline lanes above(lanes a, lanes b) {
    return below(b, a);
}

static inline lanes within(lanes a, lanes low, lanes high) {
    return larger(smaller(a, high), low);
}

static inline lanes negated_where(lanes mask, lanes a) {
    return choose(mask, minus(NONE, a), a);
}

static inline lanes has(lanes traits, int trait) {
    return equal(both(traits, all_of(trait)), all_of(trait));
}

static inline lanes along(vectors direction, vectors v) {
    return plus(times(direction.x, v.x), times(direction.y, v.y));
}

/* The part of `v` that lies a quarter turn on from the direction. */
static inline lanes across(vectors direction, vectors v) {
    return minus(times(direction.x, v.y), times(direction.y, v.x));
}

static inline vectors stretched(vectors direction, lanes length) {
    return (vectors){times(direction.x, length), times(direction.y, length)};
}

static inline vectors advanced(vectors v, vectors direction, lanes length) {
    return (vectors){plus(v.x, times(direction.x, length)), plus(v.y, times(direction.y, length))};
}

static inline vectors chosen(lanes mask, vectors yes, vectors no) {
    return (vectors){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y)};
}

/* Within 3% of the length. */
static inline lanes rough_length(vectors v) {
    lanes longer = larger(size_of(v.x), size_of(v.y));
    lanes shorter = smaller(size_of(v.x), size_of(v.y));
    return larger(longer, plus(times(longer, PART(7, 8)), shift_down(shorter, 1)));
}

enum {
    SHORTEST_BEARING = 96,
    /* Directions are this long, so that the product of two cannot overflow. */
    DIRECTION_ONE = 32700
};

typedef struct {
    vectors direction;
    lanes distance;
    lanes scale, inverse; /* see fraction_of */
} bearings;

/* A length of up to the distance, divided by it. */
static inline lanes fraction_of(lanes length, const bearings *to) {
    return shift_up(times(times_whole(length, to->scale), to->inverse), 2);
}

static inline void scale_up(lanes *length, lanes *scale, int bits) {
    lanes fits = below(*length, all_of(23170 >> bits));
    *length = choose(fits, shift_up(*length, bits), *length);
    *scale = choose(fits, shift_up(*scale, bits), *scale);
}

/* One step of Newton's method, which squares the error and never overshoots. */
static inline lanes refined(lanes inverse, vectors scaled) {
    vectors half = {shift_up(times(scaled.x, inverse), 1), shift_up(times(scaled.y, inverse), 1)};
    lanes error = minus(all_of(8192 - 20), along(half, half));
    return plus(inverse, times(inverse, shift_up(error, 1)));
}

/* For a rough length from SHORTEST_BEARING to 5.5 tiles. The vector is scaled to between 0.35 and
 * 0.71, where a straight line is a good first guess at a quarter of its inverse. */
static inline bearings bearings_of(vectors v, lanes length) {
    bearings to = {.scale = all_of(1)};
    scale_up(&length, &to.scale, 4);
    scale_up(&length, &to.scale, 2);
    scale_up(&length, &to.scale, 1);
    const vectors scaled = {times_whole(v.x, to.scale), times_whole(v.y, to.scale)};
    const lanes guess = minus(all_of(32713), times(length, all_of(30840)));
    to.inverse = refined(refined(guess, scaled), scaled);
    to.direction = (vectors){shift_up(times(scaled.x, to.inverse), 2),
                             shift_up(times(scaled.y, to.inverse), 2)};
    to.distance = along(to.direction, v);
    to.distance = plus(to.distance, times(to.distance, all_of(40)));
    return to;
}

/* Angles are 65536 to the circle. These are within a few degrees. */

static inline lanes arc_sine(lanes sine) {
    lanes power = times(sine, sine);
    power = times(power, power);
    return times(sine, plus(all_of(10800), times(times(power, power), all_of(5584))));
}

static inline lanes angle_of(lanes cosine, lanes sine) {
    lanes steep = above(size_of(sine), size_of(cosine));
    lanes angle = times(smaller(size_of(sine), size_of(cosine)), all_of(11300));
    angle = choose(steep, minus(all_of(LS_ANGLE_QUARTER), angle), angle);
    angle = choose(below(cosine, NONE), minus(ENDLESS, angle), angle);
    return negated_where(below(sine, NONE), angle);
}

static inline lanes sine_of(lanes angle) {
    lanes parabola = shift_up(times(angle, minus(all_of(32600), size_of(angle))), 2);
    return plus(parabola, times(minus(times(parabola, size_of(parabola)), parabola), PART(9, 40)));
}

static inline vectors rotated(vectors v, lanes angle) {
    vectors turn = {sine_of(plus(angle, all_of(LS_ANGLE_QUARTER))), sine_of(angle)};
    return (vectors){minus(times(v.x, turn.x), times(v.y, turn.y)),
                     plus(times(v.x, turn.y), times(v.y, turn.x))};
}

#endif
