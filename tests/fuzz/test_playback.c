#include "support/test.h"
#include "targets/playback.h"

enum {
    CHANGES = 150
};

static void a_recording_leads_its_listener_through_the_same_match(void **state) {
    (void)state;
    for (int32_t listener = 0; listener < 2; listener++) {
        ls_buffer recording = {0};
        ls_status real = playback_record(listener, &recording);
        ls_status again = playback_play(ls_buffer_bytes(&recording));
        assert_true(real.repair_bytes > 0);
        assert_int_equal(again.repair_bytes, real.repair_bytes);
        assert_in_range(again.agreed_turn, real.agreed_turn, real.agreed_turn + 2);
        ls_buffer_free(&recording);
    }
}

static void changed_bytes_harm_no_listener(void **state) {
    (void)state;
    ls_rng rng;
    ls_rng_seed(&rng, 1);
    for (int32_t listener = 0; listener < 2; listener++) {
        ls_buffer recording = {0};
        int64_t agreed = playback_record(listener, &recording).agreed_turn;
        int held_up = 0;
        for (int change = 0; change < CHANGES; change++) {
            uint8_t *byte = &recording.data[ls_rng_below(&rng, (uint32_t)recording.size)];
            uint8_t bit = (uint8_t)(1U << ls_rng_below(&rng, 8));
            *byte ^= bit;
            held_up += playback_play(ls_buffer_bytes(&recording)).agreed_turn < agreed;
            *byte ^= bit;
        }
        assert_in_range(held_up, 1, CHANGES - 1);
        ls_buffer_free(&recording);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_leads_its_listener_through_the_same_match),
        cmocka_unit_test(changed_bytes_harm_no_listener),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
