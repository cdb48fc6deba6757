/* Interpolation, dead reckoning and easing. */
#include "smooth/instant.h"

#include <string.h>

enum {
    LOG_OF_TWO = 45426
};

ls_instant ls_instant_to_draw(int64_t turns, ls_fix fraction) {
    return turns > 0 ? ls_instant_of(turns - 1) + ls_fix_clamp(fraction, 0, LS_FIX_ONE) : 0;
}

ls_pose ls_pose_lerp(ls_pose from, ls_pose to, ls_fix t) {
    int32_t turned = ls_fix_mul(ls_angle_between(from.angle, to.angle), t);
    return (ls_pose){.position = ls_vec3_lerp(from.position, to.position, t),
                     .angle = (ls_angle)(from.angle + (uint32_t)turned)};
}

static ls_pose sum_of(ls_pose a, ls_pose b) {
    return (ls_pose){.position = ls_vec3_add(a.position, b.position),
                     .angle = (ls_angle)(a.angle + b.angle)};
}

static ls_pose difference_of(ls_pose a, ls_pose b) {
    return (ls_pose){.position = ls_vec3_sub(a.position, b.position),
                     .angle = (ls_angle)(a.angle - b.angle)};
}

static int64_t turns_in(const ls_track *track) {
    return (ls_instant_of(track->after_turns) - ls_instant_of(track->before_turns)) / LS_FIX_ONE;
}

static bool is_jump(ls_fix distance, const ls_smoothing *smoothing) {
    return smoothing->snap_distance > 0 && distance > smoothing->snap_distance;
}

static bool glides(const ls_track *track, const ls_smoothing *smoothing) {
    ls_fix distance = ls_vec3_distance(track->before.position, track->after.position);
    return turns_in(track) > 0 && !is_jump((ls_fix)(distance / turns_in(track)), smoothing);
}

/* Along the track's line, without a limit. */
static ls_pose along(const ls_track *track, ls_instant instant) {
    int64_t share = (instant - ls_instant_of(track->before_turns)) / turns_in(track);
    return ls_pose_lerp(track->before, track->after, ls_fix_saturate(share));
}

ls_pose ls_track_at(const ls_track *track, ls_instant instant, const ls_smoothing *smoothing) {
    ls_instant end = ls_instant_of(track->after_turns);
    if (!glides(track, smoothing)) {
        return turns_in(track) > 0 && instant < end ? track->before : track->after;
    }
    return along(track, ls_instant_within(instant, ls_instant_of(track->before_turns),
                                          end + ls_fix_max(smoothing->reckon_turns, 0)));
}

/* The two tracks are compared at the first instant that the new one covers and that has not been
 * drawn. Where one simply follows the other, that is their common pose, and nothing is left. */
static ls_pose correction_for(const ls_smoother *smoother, const ls_track *track,
                              const ls_smoothing *smoothing) {
    const ls_track *old = &smoother->track;
    ls_instant drawn = smoother->instant;
    ls_instant meeting =
        ls_instant_within(drawn, ls_instant_of(track->before_turns), LS_LAST_INSTANT);
    ls_pose expected = ls_track_at(old, drawn, smoothing);
    if (glides(old, smoothing)) {
        expected = sum_of(expected, difference_of(along(old, meeting), along(old, drawn)));
    } else {
        expected = old->after;
    }
    return difference_of(expected, ls_track_at(track, meeting, smoothing));
}

static ls_pose faded(ls_pose offset, ls_instant elapsed, ls_fix half_life) {
    ls_fix halvings = ls_fix_div(ls_fix_saturate(elapsed), half_life);
    int64_t kept = ls_fix_exp(-ls_fix_mul(halvings, LOG_OF_TWO));
    /* Rounded towards zero, so that it gets there. */
    return (ls_pose){.position = {(ls_fix)(offset.position.x * kept / LS_FIX_ONE),
                                  (ls_fix)(offset.position.y * kept / LS_FIX_ONE),
                                  (ls_fix)(offset.position.z * kept / LS_FIX_ONE)},
                     .angle = (ls_angle)(ls_angle_between(0, offset.angle) * kept / LS_FIX_ONE)};
}

ls_pose ls_smoother_follow(ls_smoother *smoother, const ls_track *track, ls_instant instant,
                           const ls_smoothing *smoothing) {
    instant = ls_instant_within(instant, 0, LS_LAST_INSTANT);
    ls_pose offset = {0};
    if (smoother->started && smoothing->half_life_turns > 0) {
        offset = smoother->offset;
        if (memcmp(&smoother->track, track, sizeof *track) != 0) {
            offset = sum_of(offset, correction_for(smoother, track, smoothing));
        }
        if (is_jump(ls_vec3_length(offset.position), smoothing)) {
            offset = (ls_pose){0};
        } else if (instant > smoother->instant) {
            offset = faded(offset, instant - smoother->instant, smoothing->half_life_turns);
        }
    }
    *smoother =
        (ls_smoother){.track = *track, .instant = instant, .offset = offset, .started = true};
    return sum_of(ls_track_at(track, instant, smoothing), offset);
}
