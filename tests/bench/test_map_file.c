#include "paths/map_file.h"
#include "support/test.h"

#include "base/memory.h"

#include <stdlib.h>

#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"
#define MAP HEADER ".@G\nS.T\n"

static ls_bytes bytes_of(const char *text) {
    return (ls_bytes){(const uint8_t *)text, strlen(text)};
}

static void a_map_reads_the_same_however_it_was_saved(void **state) {
    (void)state;
    const char *const files[] = {
        MAP,
        HEADER ".@G\nS.T",
        "\xef\xbb\xbftype octile\r\nwidth\t3 \r\nheight 2\r\nmap\r\n.OG \r\nS.W\r\n\r\n",
        "height 2\rwidth 3\rmap\r.@.\r..@\r",
    };
    const uint8_t tiles[] = {0, LS_TILE_WALL, 0, 0, 0, LS_TILE_WALL};
    for (size_t i = 0; i < LS_COUNT(files); i++) {
        tile_map map;
        assert_int_equal(map_file_read_map(bytes_of(files[i]), &map, NULL), LS_OK);
        assert_int_equal(map.width, 3);
        assert_int_equal(map.height, 2);
        assert_memory_equal(map.tiles, tiles, sizeof tiles);
        free(map.tiles);
    }
}

static void a_bad_map_is_refused_with_its_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "ends before"},
        {"\xff\xff", "not text"},
        {"version 1\n", "Line 1 is not"},
        {"height two\n", "Line 1 is not"},
        {"width -3\n", "Line 1 is not"},
        {"width 0\n", "1 to 1024"},
        {"type octile\r\nheight 99999999999999999999\r\n", "Line 2: a map is 1 to 1024"},
        {"width 3\nmap\n", "Line 2 comes before"},
        {HEADER "...\n", "after 1 of its 2 rows"},
        {HEADER "...\n..", "Line 6 has 2 tiles"},
        {HEADER "....\n...", "Line 5 has 4 tiles"},
        {HEADER ".x.\n...", "Line 5, column 2"},
        {MAP "...\n", "Line 7 is past"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        tile_map map;
        ls_error error;
        assert_true(map_file_read_map(bytes_of(cases[i][0]), &map, &error) < 0);
        assert_contains(error.text, cases[i][1]);
        assert_null(map.tiles);
    }
}

static ls_result read_queries(const char *text, ls_buffer *queries, ls_error *error) {
    tile_map map;
    assert_int_equal(map_file_read_map(bytes_of(MAP), &map, NULL), LS_OK);
    ls_result result = map_file_read_queries(bytes_of(text), &map, queries, error);
    free(map.tiles);
    return result;
}

static void queries_may_name_a_map_with_spaces(void **state) {
    (void)state;
    ls_buffer queries = {0};
    assert_int_equal(read_queries("version 1.0\r\n0\tmy maps/a 2.map\t3\t2\t0\t0\t1\t1\t2.00\r\n"
                                  "\r\n0 a.map 3 2 2 0 2 0 0",
                                  &queries, NULL),
                     LS_OK);
    const map_query expected[] = {{0, 0, 1, 1, 2}, {2, 0, 2, 0, 0}};
    assert_int_equal(queries.size, sizeof expected);
    assert_memory_equal(queries.data, expected, sizeof expected);
    ls_buffer_free(&queries);
}

static void bad_queries_are_refused_with_their_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"version 1\n", "no queries"},
        {"version 1\n0 a.map 3 2 0 0 1", "Line 2 does not end"},
        {"0 a.map 3 2 0 0 1 1 nan", "Line 1 does not end"},
        {"0 a.map 3 2 0 0.5 1 1 2", "Line 1 does not end"},
        {"0 a.map 512 512 0 0 1 1 2", "a map of 512 by 512, not 3 by 2"},
        {"0 a.map 3 2 0 0 1 0 1", "off the open tiles"},
        {"0 a.map 3 2 0 1e30 1 1 2", "off the open tiles"},
        {"0 a.map 3 2 0 0 1 1 1", "under the straight line"},
    };
    for (size_t i = 0; i < LS_COUNT(cases); i++) {
        ls_buffer queries = {0};
        ls_error error;
        assert_int_equal(read_queries(cases[i][0], &queries, &error), LS_ERROR_DAMAGED);
        assert_contains(error.text, cases[i][1]);
        ls_buffer_free(&queries);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_bad_map_is_refused_with_its_cause),
        cmocka_unit_test(queries_may_name_a_map_with_spaces),
        cmocka_unit_test(bad_queries_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
