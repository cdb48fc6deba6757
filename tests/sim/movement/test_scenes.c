#include "sim/movement/play.h"

static void an_army_passes_a_gap(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        arena field;
        open_scene(&field, &gap_march, seed);
        play_out(&field, 2000);
        settle(&field, 400);
        expect(&field, all_are(&field, field.squads[0], LS_PROGRESS_ARRIVED));
        expect(&field, all_are_near(&field, field.squads[0], SPOT(5000, 3200), CM(800)));
        arena_close(&field);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_army_passes_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
