#include "sim/movement/play.h"

void open_scene(arena *field, const scene *plot, uint64_t seed) {
    *field = (arena){.plot = plot, .seed = seed};
    ls_error error;
    if (arena_open(field, &error) != LS_OK) {
        fail_msg("%s", error.text);
    }
}

void play(arena *field, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        const char *fault = arena_play(field);
        if (fault != NULL) {
            fail_msg("%s, seed %d, turn %d: %s", field->plot->name, (int)field->seed,
                     (int)field->turn, fault);
        }
    }
}

void act(arena *field, void (*deed)(arena *field)) {
    field->deed = deed;
    play(field, 1);
}

void play_out(arena *field, int most) {
    const squad everyone = {0, ls_units_read(field->world).slots};
    for (int turn = 0; arena_count(field, everyone, LS_PROGRESS_WAITING) +
                           arena_count(field, everyone, LS_PROGRESS_MOVING) >
                       0;
         turn += 4) {
        expect(field, turn < most);
        play(field, 4);
    }
}

void settle(arena *field, int most) {
    for (int turn = 0, still = 0; still < 36; turn++) {
        expect(field, turn < most);
        play(field, 1);
        still++;
        for (uint32_t slot = 0; slot < ls_units_read(field->world).slots; slot++) {
            ls_vec2 velocity = ls_body_read(field->world, slot).velocity;
            still = velocity.x == 0 && velocity.y == 0 ? still : 0;
        }
    }
    expect(field, arena_closest(field) >= 75);
}

bool all_are_near(const arena *field, squad units, ls_vec2 point, ls_fix distance) {
    for (uint32_t slot = units.first; slot < units.first + units.count; slot++) {
        if (!is_near(field, slot, point, distance)) {
            return false;
        }
    }
    return true;
}

void for_seeds(const scene *plot, uint64_t seeds, void (*check)(arena *field)) {

    for (uint64_t seed = 0; seed < seeds; seed++) {
        arena field;
        open_scene(&field, plot, seed);
        check(&field);
        arena_close(&field);
    }
}
