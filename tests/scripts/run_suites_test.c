/* scripts/make/run-suites, on a shell script that plays a suite whose first try hangs. */
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* A subshell has its parent's command line, as a worker has before its exec. */
static const char suite_format[] = "#!/usr/bin/env bash\n"
                                   "if [[ ! -e $0.tried ]]; then\n"
                                   "    : >\"$0.tried\"\n"
                                   "    echo '%s' >&2\n"
                                   "    (kill -STOP $BASHPID) &\n"
                                   "    wait -f $!\n"
                                   "    echo '[FAIL] suite::hung: CRASH!' >&2\n"
                                   "fi\n"
                                   "echo '%s' >&2\n";

#define ALL_PASS "[====] Synthesis: Tested: 3 | Passing: 3 | Failing: 0 | Crashing: 0"
#define ONE_FAILS "[FAIL] suite::one: (0.01s)"

static void assert_verdict(const char *first_try, const char *second_try, int status,
                           const char *totals) {
    cr_assert(mkdir(fh_test_path("suites"), 0700) == 0 &&
              mkdir(fh_test_path("suites/a"), 0700) == 0);
    const char *suite =
        fh_test_write("suites/a/run", fh_test_format(suite_format, first_try, second_try));
    cr_assert_eq(chmod(suite, 0700), 0);
    cr_assert(setenv("SUITE", suite, true) == 0 && setenv("OUT", fh_test_path("out"), true) == 0 &&
              setenv("CHECKOUT", FH_TEST_CHECKOUT, true) == 0);
    /* NOLINTNEXTLINE(cert-env33-c): what is tested is a shell script. */
    int outcome = system("WATCH_SECONDS=0.1 \"$CHECKOUT/scripts/make/run-suites\" \"$SUITE\" "
                         ">\"$OUT\" 2>&1");
    const char *out = fh_test_read(fh_test_path("out"), NULL);
    fh_assert_contains(out, "Running the suite again");
    fh_assert_contains(out, totals);
    cr_assert_eq(WEXITSTATUS(outcome), status, "%s", out);
}

Test(run_suites, a_hung_worker_alone_fails_nothing) {
    assert_verdict("", ALL_PASS, 0, "\n3 passed, 0 failed\n");
}

Test(run_suites, a_rerun_keeps_a_failure_of_the_first_try) {
    assert_verdict(ONE_FAILS, ALL_PASS, 1, "Failures in: tests/a\n2 passed, 1 failed\n");
}

Test(run_suites, a_rerun_keeps_a_crash_in_a_teardown) {
    assert_verdict("[----] Warning! The test `suite::one` crashed during its setup or teardown.",
                   ALL_PASS, 1, "\n2 passed, 1 failed\n");
}

Test(run_suites, a_test_that_fails_in_both_tries_counts_once) {
    assert_verdict(ONE_FAILS,
                   ONE_FAILS
                   "\n[====] Synthesis: Tested: 3 | Passing: 2 | Failing: 1 | Crashing: 0",
                   1, "\n2 passed, 1 failed\n");
}
