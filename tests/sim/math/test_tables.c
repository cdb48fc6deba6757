/* Derives every entry of sim/math/tables.c and lockstep/sine_table.h. A failure prints the value
 * that belongs there. */
#include "base/memory.h"
#include "math/tables.h"
#include "support/test.h"

#include <lockstep/sine_table.h>
#include <mpfr.h>

static long sine_sample(size_t index) {
    mpfr_t x;
    mpfr_init2(x, 128);
    mpfr_set_ui(x, index, MPFR_RNDN);
    mpfr_sinu(x, x, LS_COUNT(ls_sine_pieces_), MPFR_RNDN);
    mpfr_mul_2ui(x, x, 24, MPFR_RNDN);
    long sample = mpfr_get_si(x, MPFR_RNDN);
    mpfr_clear(x);
    return sample;
}

/* In the negative half, one less is added, so that ties still round away from zero. */
static void check_sine_pieces(void) {
    for (size_t i = 0; i < LS_COUNT(ls_sine_pieces_); i++) {
        long start = sine_sample(i) * 64 + (1 << 13) - (i >= LS_COUNT(ls_sine_pieces_) / 2);
        long slope = sine_sample(i + 1) - sine_sample(i);
        if (ls_sine_pieces_[i][0] != start || ls_sine_pieces_[i][1] != slope) {
            fail_msg("piece %zu should be {%ld, %ld}", i, start, slope);
        }
    }
}

static void arctangent(mpfr_t x) {
    mpfr_div_ui(x, x, 256, MPFR_RNDN);
    mpfr_atanu(x, x, 1UL << 24, MPFR_RNDN);
}

static void root(mpfr_t x) {
    mpfr_add_ui(x, x, 128, MPFR_RNDN);
    mpfr_mul_2ui(x, x, 60 - 7, MPFR_RNDN);
    mpfr_sqrt(x, x, MPFR_RNDN);
}

static void check_table(const uint32_t *table, size_t count, void (*derive)(mpfr_t)) {
    mpfr_t x;
    mpfr_init2(x, 128);
    for (size_t i = 0; i < count; i++) {
        mpfr_set_ui(x, i, MPFR_RNDN);
        derive(x);
        if (table[i] != mpfr_get_ui(x, MPFR_RNDN)) {
            fail_msg("entry %zu should be %lu", i, mpfr_get_ui(x, MPFR_RNDN));
        }
    }
    mpfr_clear(x);
}

static void every_entry_is_correctly_rounded(void **state) {
    (void)state;
    check_sine_pieces();
    check_table(ls_arctangent_table, LS_COUNT(ls_arctangent_table), arctangent);
    check_table(ls_root_table, LS_COUNT(ls_root_table), root);
    mpfr_free_cache();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_entry_is_correctly_rounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
