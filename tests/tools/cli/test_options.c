#include "cli/command.h"
#include "common/guess.h"
#include "support/process.h"
#include "support/test.h"

typedef struct values {
    const char *file;
    int64_t turns;
    double loss;
    cli_range seeds;
    bool json, turns_given;
} values;

/* Returns the exit status, or -1 if the command should go on. */
static int parse(values *to, const char *const *arguments) {
    static const cli_command command = {.name = "try", .summary = "try it"};
    cli_call call = {.command = &command, .path = "try", .arguments = (char **)arguments};
    while (arguments[call.count] != NULL) {
        call.count++;
    }
    *to = (values){.turns = 7};
    const cli_option shared[] = {{"--json", .flag = &to->json}, {0}};
    const cli_option options[] = {
        {"FILE", .text = &to->file, .required = true},
        {"--turns", "N", .integer = &to->turns, .least = 1, .given = &to->turns_given},
        {"--loss", "PERCENT", .decimal = &to->loss, .most = 100},
        {"--seeds", "A..B", .range = &to->seeds},
        {.more = shared},
        {0},
    };
    return cli_parse(&call, options) ? -1 : call.status;
}

static void reads_every_kind_in_any_order(void **state) {
    (void)state;
    values got;
    assert_int_equal(
        parse(&got, ARGUMENTS("--loss=2.5", "a.lsr", "--seeds", "3..9", "--json", "--turns", "12")),
        -1);
    assert_string_equal(got.file, "a.lsr");
    assert_true(got.loss == 2.5 && got.json && got.turns_given);
    assert_true(got.turns == 12 && got.seeds.first == 3 && got.seeds.last == 9);
}

static void absent_options_keep_their_defaults(void **state) {
    (void)state;
    values got;
    assert_int_equal(parse(&got, ARGUMENTS("--seeds", "4", "--", "--json")), -1);
    assert_string_equal(got.file, "--json");
    assert_true(got.turns == 7 && !got.turns_given && !got.json);
    assert_true(got.seeds.first == 4 && got.seeds.last == 4);
}

static void bad_values_are_wrong_usage(void **state) {
    (void)state;
    const char *const bad[] = {
        "--turns=0",
        "--turns=1x",
        "--turns=",
        "--turns= 1",
        "--turns=1.5",
        "--turns",
        "--loss=nan",
        "--loss=100.1",
        "--loss=-1",
        "--loss=0x1",
        "--seeds=5..",
        "--seeds=..5",
        "--seeds=5..4",
        "--seeds=1..2..3",
        "--json=yes",
        "--jsno",
        "-x",
        "second",
        "--turns=99999999999999999999",
    };
    values got;
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_int_equal(parse(&got, ARGUMENTS("file", bad[i])), CLI_USAGE);
    }
    assert_int_equal(parse(&got, ARGUMENTS("--json")), CLI_USAGE);
    assert_int_equal(parse(&got, ARGUMENTS("file", "--turns", "--json")), CLI_USAGE);
}

static void mistakes_are_named(void **state) {
    (void)state;
    int64_t turns = 0;
    bool json = false;
    const cli_option options[] = {{"--turns", .integer = &turns},
                                  {"--turn-rate", .integer = &turns},
                                  {"--json", .flag = &json},
                                  {0}};
    /* An abbreviation is refused even if it is unique today. */
    const char *const cases[][2] = {
        {"--jso", "There is no option --jso. Did you mean --json?"},
        {"--jso=1", "There is no option --jso=1. Did you mean --json?"},
        {"--turn-ra=5", "There is no option --turn-ra=5. Did you mean --turn-rate?"},
        {"--turn-ra", "There is no option --turn-ra. Did you mean --turn-rate?"},
        {"--turn", "There is no option --turn. Did you mean --turns?"},
        {"-json", "There is no option -json. Did you mean --json?"},
        {"--=1", "There is no option --=1."},
        {"-:", "There is no option -:."},
        {"--json=", "--json takes no value."},
        {"--turns", "--turns needs a value."},
        {"-", "\"-\" is one argument too many."},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        cli_parser parser;
        assert_int_equal(cli_read_arguments(&parser, options, 1, (char *const *)cases[i]),
                         CLI_MISTAKEN);
        assert_string_equal(parser.mistake, cases[i][1]);
    }
    assert_true(turns == 0 && !json);
}

static void a_value_may_look_like_an_option_only_after_an_equals_sign(void **state) {
    (void)state;
    const char *name = NULL;
    const cli_option options[] = {{"--name", .text = &name}, {0}};
    cli_parser parser;
    assert_int_equal(
        cli_read_arguments(&parser, options, 1, (char *const *)ARGUMENTS("--name=--x")),
        CLI_PARSED);
    assert_string_equal(name, "--x");
    assert_int_equal(
        cli_read_arguments(&parser, options, 2, (char *const *)ARGUMENTS("--name", "-x")),
        CLI_PARSED);
    assert_string_equal(name, "-x");
    assert_int_equal(
        cli_read_arguments(&parser, options, 2, (char *const *)ARGUMENTS("--name", "--x")),
        CLI_MISTAKEN);
    assert_string_equal(parser.mistake, "--name needs a value.");
}

static void help_wins_over_mistakes(void **state) {
    (void)state;
    values got;
    assert_int_equal(parse(&got, ARGUMENTS("--nonsense", "--help")), CLI_OK);
}

static const char *meaning_of(const char *typed) {
    cli_guess guess = {.typed = typed};
    cli_guess_consider(&guess, "--turn-rate");
    cli_guess_consider(&guess, "--turns");
    cli_guess_consider(&guess, "--passphrase-file");
    return guess.best != NULL ? guess.best : "nothing";
}

static void near_misses_get_a_suggestion(void **state) {
    (void)state;
    assert_string_equal(meaning_of("--trun"), "--turns");
    assert_string_equal(meaning_of("-turns=4"), "--turns");
    assert_string_equal(meaning_of("--turn_rate"), "--turn-rate");
    assert_string_equal(meaning_of("--passphrase"), "--passphrase-file");
    assert_string_equal(meaning_of("--colour"), "nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_kind_in_any_order),
        cmocka_unit_test(absent_options_keep_their_defaults),
        cmocka_unit_test(bad_values_are_wrong_usage),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_value_may_look_like_an_option_only_after_an_equals_sign),
        cmocka_unit_test(help_wins_over_mistakes),
        cmocka_unit_test(near_misses_get_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
