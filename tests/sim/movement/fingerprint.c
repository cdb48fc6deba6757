#include "sim/movement/fingerprint.h"

#include "sim/movement/scenes.h"

uint64_t movement_fingerprint(ls_simd simd) {
    const struct {
        const scene *plot;
        uint64_t seed;
        int turns;
    } plays[] = {
        {&bedlam, 1, 200}, {&second_gap, 1, 400}, {&narrow_pass, 0, 700}, {&siege, 0, 500}};
    uint64_t hash = 1;
    for (size_t i = 0; i < sizeof plays / sizeof plays[0] && hash != 0; i++) {
        arena field = {.plot = plays[i].plot, .seed = plays[i].seed, .def.simd = simd};
        ls_error error;
        ls_result result = arena_open(&field, &error);
        for (int turn = 0; result == LS_OK && turn < plays[i].turns; turn++) {
            result = ls_timeline_advance(field.timeline, NULL, 0, NULL);
        }
        hash = result == LS_OK ? hash * 31 + ls_timeline_checksum(field.timeline) : 0;
        arena_close(&field);
    }
    return hash;
}
