/* Time between turns: drawing smoothly, and judging a shot by what its sender saw.
 *
 * The drawing functions take no world and so cannot touch one. Everything here is in fixed point,
 * so `step` can work out exactly where a player's screen showed something. */
#ifndef LOCKSTEP_LATENCY_H
#define LOCKSTEP_LATENCY_H

#include <lockstep/world.h>

LS_BEGIN_DECLS

/* A count of turns with a fraction: turns * LS_FIX_ONE + fraction. The functions here treat a value
 * outside 0 to 2^60 as the nearer of the two. */
typedef int64_t ls_instant;

/* The instant to draw when `turns` have been run and the clock is `fraction` of the way to the
 * next: it lies between the last two worlds. */
LS_API ls_instant ls_instant_to_draw(int64_t turns, ls_fix fraction);

/* ---- Smooth drawing ---- */

/* Where something is and which way it faces. A flat game leaves z at 0. Has a fixed size. */
typedef struct ls_pose {
    ls_vec3 position;
    ls_angle angle;
    uint16_t reserved;
} ls_pose;

/* `from` at 0 and `to` at LS_FIX_ONE, turning the shorter way; other values extrapolate. */
LS_API ls_pose ls_pose_lerp(ls_pose from, ls_pose to, ls_fix t);

/* One thing in two worlds. With equal counts of turns it stands at `after`. Has a fixed size. */
typedef struct ls_track {
    int64_t before_turns, after_turns;
    ls_pose before, after;
} ls_track;

/* Zero turns a technique off. Has a fixed size. */
typedef struct ls_smoothing {
    ls_fix reckon_turns;    /* how long a thing moves on past its newest pose */
    ls_fix half_life_turns; /* a correction halves in this time */
    ls_fix snap_distance;   /* a longer correction, or a longer move in one turn, is a jump */
    int32_t reserved[5];
} ls_smoothing;

/* The pose at an instant: interpolated inside the track, and dead reckoned beyond it. */
LS_API ls_pose ls_track_at(const ls_track *track, ls_instant instant,
                           const ls_smoothing *smoothing);

/* What one thing on screen remembers between frames. Starts zeroed, and has a fixed size. */
typedef struct ls_smoother {
    ls_track track;
    ls_instant instant;
    ls_pose offset; /* what is left of the corrections */
    bool started;
    uint8_t reserved[15];
} ls_smoother;

/* ls_track_at, once a frame. Where the track contradicts the last one, as after a rollback or a
 * wrong reckoning, the thing carries on from where it was drawn and eases onto the new track. */
LS_API ls_pose ls_smoother_follow(ls_smoother *smoother, const ls_track *track, ls_instant instant,
                                  const ls_smoothing *smoothing);

/* ---- Lag compensation ----
 * For `step`, in a game that keeps a past (past.h). That is state, so late joiners, repaired peers
 * and replays judge each shot alike. */

/* Brings the instant that a command claims to have seen within `limit_turns` before this turn, and
 * within the past that is kept. If it was outside, adds 1 to `*clamps`, which may be NULL and is
 * best kept in the world. */
LS_API ls_instant ls_lag_clamp(const ls_world *world, ls_instant claimed, int32_t limit_turns,
                               uint32_t *clamps);

/* Copies an item from the worlds on either side of an instant, and gives the fraction between
 * them. LS_ERROR_TOO_OLD if the past does not hold both; LS_ERROR_NOT_FOUND if either lacks the
 * item; LS_ERROR_ARGUMENT if `region` has another item size than the world's. */
LS_API ls_result ls_lag_read(const ls_world *world, ls_instant instant, const ls_region *region,
                             size_t item, void *before, void *after, ls_fix *fraction);

LS_END_DECLS

#endif
