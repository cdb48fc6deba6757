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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_are_judged_against_their_targets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
