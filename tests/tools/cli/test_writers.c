#include "cli/html.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/plot.h"
#include "support/files.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

static void json_keeps_text_and_numbers_exact(void **state) {
    (void)state;
    char text[512] = "";
    json_writer json = {.file = fmemopen(text, sizeof text, "w")};
    json_begin_object(&json, NULL);
    json_text(&json, "a\"", "\\\n\x1b\xc3\xa9\xff");
    json_begin_array(&json, "list");
    json_number(&json, NULL, 0.1);
    json_number(&json, NULL, 0.1 + 0.2);
    json_number(&json, NULL, NAN);
    json_integer(&json, NULL, INT64_MIN);
    json_end_array(&json);
    json_checksum(&json, "sum", 0xab);
    json_end_object(&json);
    fclose(json.file);
    assert_string_equal(text, "{\"a\\\"\": \"\\\\\\u000a\\u001b\xc3\xa9\\ufffd\", \"list\": [0.1, "
                              "0.30000000000000004, null, -9223372036854775808], "
                              "\"sum\": \"00000000000000ab\"}\n");
}

static void json_can_be_spelled_as_javascript_does(void **state) {
    (void)state;
    char text[128] = "";
    ls_buffer buffer = ls_buffer_over((uint8_t *)text, sizeof text - 1);
    json_writer json = {.buffer = &buffer, .like_javascript = true};
    json_begin_object(&json, NULL);
    json_key_sized(&json, "a\0", 2);
    json_text(&json, NULL, "\n\x1b\x7f\xed\xa0\x80\xff");
    json_number(&json, "b", 1e-7);
    json_end_object(&json);
    assert_string_equal(text, "{\"a\\u0000\":\"\\n\\u001b\x7f\\ud800\xef\xbf\xbd\",\"b\":1e-7}");
}

static void html_text_stays_text(void **state) {
    (void)state;
    char text[128] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    html_write_text(file, "<b a='\"'>&\x01\xef\xbf\xbf");
    fclose(file);
    assert_string_equal(text, "&#60;b a=&#39;&#34;&#39;&#62;&#38;??");
}

static void plots_span_the_axes_and_leave_gaps(void **state) {
    (void)state;
    const double x[] = {0, 1, 2, 3}, y[] = {0, 30, NAN, 60};
    const plot_series series[] = {{"<one>", x, y, 4}};
    for (size_t count = 0; count < 2; count++) {
        char text[8192] = "";
        FILE *file = fmemopen(text, sizeof text, "w");
        plot_write_svg(file, &(plot){.title = "t", .series = series, .series_count = count});
        fclose(file);
        assert_null(strstr(text, "nan"));
        assert_contains(text, "</svg>");
        if (count > 0) {
            assert_contains(text, "d=\"M0 2300h0L3333 1150M10000 0h0\"");
            assert_contains(text, "&#60;one&#62;");
        }
    }
}

static void a_timeline_and_a_plot_share_an_axis_with_exact_labels(void **state) {
    (void)state;
    const double x[] = {1, 2}, y[] = {-0.3, 0.3};
    const plot_mark mark = {&PLOT_DESYNC, .x = 1.75, .text = "<why>"};
    const plot charts[] = {
        {"lines", .series = &(plot_series){"y", x, y, 2}, .series_count = 1},
        {"lanes", .lanes = (const char *const[]){"<Ada>"}, .lane_count = 1},
    };
    for (size_t i = 0; i < 2; i++) {
        char text[8192] = "";
        FILE *file = fmemopen(text, sizeof text, "w");
        plot chart = charts[i];
        chart.x_to = 3.5;
        chart.marks = &mark;
        chart.mark_count = 1;
        plot_write_figure(file, &chart);
        fclose(file);
        assert_contains(text, "<text x=\"14.29%\"");
        assert_contains(text, "\"minor\">0.5</text>");
        assert_contains(text, "<text x=\"50.00%\"");
        assert_contains(text, "<title>&#60;why&#62;</title>");
        assert_contains(text, i == 0 ? "\"end\">0</text>" : "&#60;Ada&#62;");
    }
}

static void assert_file_holds(const char *path, const char *expected) {
    char *contents = read_file(path, NULL);
    assert_string_equal(contents, expected);
    free(contents);
}

static void an_output_replaces_a_file_only_when_committed(void **state) {
    (void)state;
    const char *path = temporary_path("out");
    write_text_file(path, "old");
    cli_output output;
    assert_int_equal(cli_output_open(&output, path, NULL), LS_OK);
    fputs("half", output.file);
    cli_output_discard(&output);
    assert_file_holds(path, "old");

    assert_int_equal(cli_output_open(&output, path, NULL), LS_OK);
    fputs("new", output.file);
    assert_int_equal(cli_output_commit(&output, NULL), LS_OK);
    assert_file_holds(path, "new");

    ls_error error;
    assert_int_equal(cli_output_open(&output, temporary_path("no/out"), &error), LS_ERROR_FILE);
    assert_contains(error.text, "No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_keeps_text_and_numbers_exact),
        cmocka_unit_test(json_can_be_spelled_as_javascript_does),
        cmocka_unit_test(html_text_stays_text),
        cmocka_unit_test(plots_span_the_axes_and_leave_gaps),
        cmocka_unit_test(a_timeline_and_a_plot_share_an_axis_with_exact_labels),
        cmocka_unit_test(an_output_replaces_a_file_only_when_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
