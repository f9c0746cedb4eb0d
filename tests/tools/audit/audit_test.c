#include "tools/audit/histogram.h"
#include "tools/audit/require.h"

#include <criterion/criterion.h>

Test(require, every_comparison_holds_exactly_when_it_should) {
    static const struct {
        const char *budget;
        bool holds;
    } cases[] = {{"a.b<5", false},  {"a.b<5.1", true},  {"a.b<=5", true},  {"a.b<=4", false},
                 {"a.b>5", false},  {"a.b>-1", true},   {"a.b>=5", true},  {"a.b>=6", false},
                 {"a.b==5", true},  {"a.b=4", false},   {"a.b!=5", false}, {"a.b!=4", true},
                 {"a.b<1e1", true}, {" a.b < 6 ", true}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        cJSON *report = fh_report_create();
        fh_report_number(report, "a.b", 5);
        const char *budgets[] = {cases[i].budget, NULL};
        cr_assert(fh_require_validate(budgets, report, NULL));
        fh_require_judge(budgets, report);
        cr_assert_eq(fh_report_ok(report), cases[i].holds, "%s", cases[i].budget);
        cJSON_Delete(report);
    }
}

Test(require, a_budget_that_could_never_be_judged_is_refused) {
    static const char *const cases[] = {"",      "a.b", "<5",    "a.b<",    "a.b<5x",
                                        "a.c<5", "a<5", "ok==1", "a.b<nan", "a.b<0,5"};
    cJSON *report = fh_report_create();
    fh_report_number(report, "a.b", 5);
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *budgets[] = {cases[i], NULL};
        cr_assert_not(fh_require_validate(budgets, report, NULL), "%s", cases[i]);
    }
    cJSON_Delete(report);
}

Test(histogram, percentiles_are_good_to_a_few_percent) {
    static fh_histogram histogram;
    cr_assert_eq(fh_histogram_percentile(&histogram, 0.5), 0);
    for (int value = 1; value <= 1000; value++) {
        fh_histogram_add(&histogram, value);
    }
    cr_assert_float_eq(fh_histogram_percentile(&histogram, 0.5), 505, 8);
    cr_assert_float_eq(fh_histogram_percentile(&histogram, 0.99), 995, 5);
    cr_assert_eq(fh_histogram_percentile(&histogram, 1), 1000);
}
