#include "harness/run.h"
#include "support/test.h"

#include <math.h>

static void rows_are_judged_against_their_targets(void **state) {
    (void)state;
    char table[1024] = "", json[1024] = "";
    bench_run run = {.table = fmemopen(table, sizeof table, "w")};
    bench_report(&run, (bench_row){4, "ms", BENCH_AT_MOST, 4}, "row %d", 1);
    bench_report(&run, (bench_row){3.5, "x", BENCH_AT_LEAST, 4}, "low");
    bench_report(&run, (bench_row){NAN, "x", BENCH_AT_MOST, 4}, "unmeasured");
    bench_report(&run, (bench_row){.value = 9, .unit = "B"}, "plain");
    FILE *file = fmemopen(json, sizeof json, "w");
    bench_write_json(&run, file);
    fclose(file);
    fclose(run.table);
    ls_buffer_free(&run.results);

    assert_int_equal(run.targets, 3);
    assert_int_equal(run.missed, 2);
    assert_contains(table, "MISSED");
    assert_contains(json, "{\"results\": [{\"name\": \"row 1\", \"value\": 4, \"unit\": \"ms\", "
                          "\"target\": 4, \"met\": true}, {\"name\": \"low\", \"value\": 3.5, "
                          "\"unit\": \"x\", \"target\": 4, \"met\": false}");
    assert_contains(json, "\"target\": null, \"met\": true}]}\n");
}

static void assert_spread(bench_spread got, double median, double low, double high) {
    assert_true(got.median == median && got.low == low && got.high == high);
}

static void a_spread_ignores_outliers(void **state) {
    (void)state;
    bench_spread figure = bench_spread_of((double[]){1000, 2, 8, 0.001, 4}, 5);
    assert_spread(figure, 4, 2, 8);
    assert_spread(bench_scaled(figure, 3), 12, 6, 24);
    assert_spread(bench_rate(16, figure), 4, 2, 8);
    assert_spread(bench_quotient(figure, (bench_spread){2, 1, 4}), 2, 0.5, 8);
    assert_spread(bench_spread_of((double[]){8, 4}, 2), 6, 5, 7);
    assert_spread(bench_spread_of((double[]){3}, 1), 3, 3, 3);
    assert_true(isnan(bench_spread_of(NULL, 0).median));
}

static void a_target_within_the_spread_is_marked(void **state) {
    (void)state;
    char table[1024] = "", json[1024] = "";
    bench_run run = {.table = fmemopen(table, sizeof table, "w")};
    bench_spread figure = {4, 2, 8};
    bench_report_spread(&run, figure, (bench_row){0, "ms", BENCH_AT_MOST, 9}, "clear");
    bench_report_spread(&run, figure, (bench_row){0, "ms", BENCH_AT_MOST, 3}, "close");
    FILE *file = fmemopen(json, sizeof json, "w");
    bench_write_json(&run, file);
    fclose(file);
    fclose(run.table);
    ls_buffer_free(&run.results);

    assert_contains(table, "met (2.00 to 8.00)\n");
    assert_contains(table, "MISSED (2.00 to 8.00), within the noise\n");
    assert_contains(json, "\"value\": 4, \"unit\": \"ms\", \"target\": 9, \"met\": true, "
                          "\"low\": 2, \"high\": 8}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_judged_against_their_targets),
        cmocka_unit_test(a_spread_ignores_outliers),
        cmocka_unit_test(a_target_within_the_spread_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
