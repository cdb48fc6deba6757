/* Derives every entry of sim/math/tables.c. A failure prints the value that belongs there. */
#include "base/memory.h"
#include "math/tables.h"
#include "support/test.h"

#include <mpfr.h>

static void sine(mpfr_t x) {
    mpfr_sinu(x, x, 1024, MPFR_RNDN);
    mpfr_mul_2ui(x, x, 24, MPFR_RNDN);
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
    check_table(ls_sine_table, LS_COUNT(ls_sine_table), sine);
    check_table(ls_arctangent_table, LS_COUNT(ls_arctangent_table), arctangent);
    check_table(ls_root_table, LS_COUNT(ls_root_table), root);
    mpfr_free_cache();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_entry_is_correctly_rounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
