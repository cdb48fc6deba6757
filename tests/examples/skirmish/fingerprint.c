/* Prints what must be the same on every platform; see .ci/platforms. Each line is a subject, a way
 * of computing it, and the result. */
#include "bot_match.h"

#include "sim/movement/fingerprint.h"
#include "sim/nav/fingerprint.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    TURNS = 2400
};

static uint64_t mix(uint64_t hash, int64_t value) {
    hash = (hash ^ (uint64_t)value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

static uint64_t mix_results(uint64_t hash, ls_fix a, ls_fix b, ls_fix c) {
    ls_vec2 p = {a, b};
    ls_vec2 q = {b, c};
    ls_vec3 u = {a, b, c};
    ls_vec3 v = {c, a, a};
    const int64_t results[] = {ls_fix_add(a, b),
                               ls_fix_sub(a, b),
                               ls_fix_mul(a, b),
                               ls_fix_div(a, b),
                               ls_fix_abs(a),
                               ls_fix_lerp(a, b, c),
                               ls_fix_floor(a),
                               ls_fix_ceil(a),
                               ls_fix_round(a),
                               ls_fix_from_int(a),
                               ls_fix_sqrt(a),
                               ls_fix_exp(a),
                               ls_fix_log(a),
                               ls_sin((ls_angle)a),
                               ls_cos((ls_angle)a),
                               ls_atan2(a, b),
                               ls_asin(a),
                               ls_acos(a),
                               ls_angle_from_degrees(a),
                               ls_angle_from_radians(a),
                               ls_angle_to_radians((ls_angle)a),
                               ls_vec2_dot(p, q).raw,
                               ls_vec2_cross(p, q).raw,
                               ls_vec2_distance(p, q),
                               ls_vec2_normalize(p).x,
                               ls_vec2_rotate(p, (ls_angle)c).y,
                               ls_vec3_dot(u, v).raw,
                               ls_vec3_cross(u, v).x.raw,
                               ls_vec3_distance(u, v),
                               ls_vec3_normalize(u).z};
    for (size_t i = 0; i < sizeof results / sizeof results[0]; i++) {
        hash = mix(hash, results[i]);
    }
    return hash;
}

static uint64_t maths_fingerprint(void) {
    const ls_fix edges[] = {0,
                            1,
                            -1,
                            -2,
                            LS_FIX_ONE,
                            -LS_FIX_ONE,
                            1000 * LS_FIX_ONE,
                            30000 * LS_FIX_ONE,
                            LS_FIX_MIN,
                            LS_FIX_MAX};
    uint64_t hash = 0;
    for (int i = 0; i < 1000; i++) {
        hash = mix_results(hash, edges[i % 10], edges[i / 10 % 10], edges[i / 100]);
    }
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int i = 0; i < 50000; i++) {
        ls_fix inputs[3];
        for (int j = 0; j < 3; j++) {
            inputs[j] = ls_rng_between(&rng, LS_FIX_MIN, LS_FIX_MAX);
            inputs[j] >>= ls_rng_between(&rng, 0, 31);
        }
        hash = mix_results(hash, inputs[0], inputs[1], inputs[2]);
    }
    return hash;
}

static bool play(const char *subject, const char *settings, ls_simd simd, const char *name) {
    skirmish_options options = {.simd = simd};
    ls_error error;
    ls_timeline *timeline = bot_match_create(2, 1, settings, &options, &error);
    if (timeline == NULL) {
        fprintf(stderr, "%s\n", error.text);
        return false;
    }
    ls_result result = LS_OK;
    while (result == LS_OK && ls_timeline_turns(timeline) < TURNS) {
        result = bot_match_advance(timeline);
    }
    printf("%s %s %016" PRIx64 "@%" PRId64 "\n", subject, name, ls_timeline_checksum(timeline),
           ls_timeline_turns(timeline));
    ls_timeline_destroy(timeline);
    return result >= LS_OK;
}

static bool move(ls_simd simd, const char *name) {
    uint64_t movement = movement_fingerprint(simd);
    printf("movement %s %016" PRIx64 "\n", name, movement);
    return movement == MOVEMENT_FINGERPRINT;
}

int main(void) {
    /* Recorded games depend on these results, so they can never change. */
    const uint64_t pinned = UINT64_C(0x39a64693593853a6);
    uint64_t maths = maths_fingerprint();
    printf("maths scalar %016" PRIx64 "\n", maths);
    const uint64_t pinned_paths = UINT64_C(0xfb932e92816ad147);
    uint64_t paths = paths_fingerprint();
    printf("paths scalar %016" PRIx64 "\n", paths);
    bool good = maths == pinned && paths == pinned_paths;
    const char *names[] = {"best", "reference", "portable", "avx2", "neon"};
    for (ls_simd simd = LS_SIMD_REFERENCE; simd <= LS_SIMD_NEON; simd++) {
        if (ls_simd_available(simd)) {
            good = good && (simd == LS_SIMD_REFERENCE || move(simd, names[simd])) &&
                   play("skirmish", "units=150 computers=1 shield=300", simd, names[simd]) &&
                   play("economy", "economy=1 computers=1 units=12 stock=2000", simd, names[simd]);
        }
    }
    return good ? 0 : 1;
}
