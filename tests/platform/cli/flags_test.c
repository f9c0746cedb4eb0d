#include "platform/cli/flags.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdio.h>

static struct {
    const char *file, *out;
    int count, net;
    double scale;
    uint64_t seed;
    bool quick;
    fh_text_list rules;
    int status;
    const char *printed, *complaint;
} got;

/* Splits `line` at spaces. */
static bool parse(const char *line) {
    static const char *const nets[] = {"virtual", "udp", NULL};
    const fh_flag flags[] = {
        {"FILE", NULL, "The input.", .required = true, .text = &got.file},
        {"--output", "OUT", "The output.", .alias = "-o", .text = &got.out},
        {"--count", "N", "How many.", .integer = &got.count, .min = -5, .max = 5},
        {"--scale", "X", "How large.", .number = &got.scale, .max = 10},
        {"--seed", "N", "The seed.", .large = &got.seed},
        {"--net", "NET", "Which.", .choice = &got.net, .choices = nets},
        {"--quick", NULL, "Hurry.", .given = &got.quick},
        {"--require", "RULE", "A budget.", .texts = &got.rules},
    };
    const fh_usage usage = {"tool sub", "Does things.", flags, FH_COUNT(flags), "tool sub a.json"};
    char *argv[32] = {"sub"};
    int argc = 1;
    for (char *word = strtok((char *)fh_test_format("%s", line), " "); word;
         word = strtok(NULL, " ")) {
        argv[argc++] = word;
    }
    FILE *out = freopen(fh_test_path("out"), "w", stdout);
    FILE *err = freopen(fh_test_path("err"), "w", stderr);
    cr_assert(out && err);
    bool goes_on = fh_parse_flags(&usage, argc, argv, &got.status);
    (void)fflush(NULL);
    got.printed = fh_test_read(fh_test_path("out"), NULL);
    got.complaint = fh_test_read(fh_test_path("err"), NULL);
    return goes_on;
}

Test(flags, fill_their_targets) {
    cr_assert(parse("--count 1 --count -3 --scale=0.5 -o b --seed 18446744073709551615 --net udp "
                    "--quick --require a<1 --require=b=2 -- -a"));
    cr_assert(got.count == -3 && got.scale == 0.5 && got.seed == UINT64_MAX);
    cr_assert(got.net == 1 && got.quick && got.rules.count == 2);
    cr_assert_str_eq(got.rules.items[1], "b=2");
    cr_assert_str_eq(got.file, "-a");
    cr_assert_str_eq(got.out, "b");
}

Test(flags, mistakes_name_the_flag_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "FILE is missing"},
        {"a b", "unexpected argument \"b\""},
        {"a --cuont 1", "unknown flag --cuont; did you mean \"--count\"?"},
        {"a -quick", "did you mean \"--quick\"?"},
        {"a --count", "--count needs a value"},
        {"a --count --quick", "--count needs a value"},
        {"a --count=", "--count: the value is empty"},
        {"a --count 1.5", "--count: expected a whole number from -5 to 5, not \"1.5\""},
        {"a --count 6", "from -5 to 5"},
        {"a --scale nan", "--scale: expected a number"},
        {"a --scale 2x", "not \"2x\""},
        {"a --seed -1", "--seed: expected"},
        {"a --seed 18446744073709551616", "--seed: expected"},
        {"a --net upd", "expected virtual or udp, not \"upd\"; did you mean \"udp\"?"},
        {"a --quick=no", "--quick takes no value"},
        {"a --\033[2J", "unknown flag --?[2J"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        cr_assert_not(parse(cases[i][0]), "%s", cases[i][0]);
        cr_assert(got.status == FH_EXIT_BAD_INPUT && !*got.printed);
        fh_assert_contains(got.complaint, cases[i][1]);
    }
}

Test(flags, help_wins_over_mistakes) {
    cr_assert_not(parse("--nonsense --help"));
    cr_assert(got.status == FH_EXIT_OK && !*got.complaint);
    fh_assert_contains(got.printed, "Usage: tool sub FILE [OPTION]...");
    fh_assert_contains(got.printed, "  -o, --output OUT        The output.\n");
    cr_assert_not(parse("--version"));
    cr_assert_str_eq(got.printed, "tool " FH_VERSION "\n");
}

Test(console, logs_by_level_and_draws_no_bar_in_a_file) {
    cr_assert_not_null(freopen(fh_test_path("err"), "w", stderr));
    fh_progress_show("working", 0.5);
    fh_log(fh_console_logger(FH_LOG_WARNING), FH_LOG_INFO, "hidden");
    fh_log(fh_console_logger(FH_LOG_WARNING), FH_LOG_WARNING, "one\nline");
    (void)fflush(stderr);
    cr_assert_str_eq(fh_test_read(fh_test_path("err"), NULL), "warning: one?line\n");
}
