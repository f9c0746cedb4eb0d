#include "platform/cli/console.h"
#include "platform/cli/files.h"
#include "platform/cli/report.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

Test(files, reading_stops_at_the_limit) {
    const char *path = fh_test_write("ten", "0123456789");
    size_t size = 0;
    fh_error error;
    cr_assert_str_eq((char *)fh_test_keep(fh_read_file(path, 10, &size, &error)), "0123456789");
    cr_assert_eq(size, 10);
    const char *const cases[][2] = {{path, "limit of 9 bytes"},
                                    {"/dev/zero", "limit of 9 bytes"},
                                    {fh_test_path("absent"), "No such file"},
                                    {fh_test_path(""), "directory"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        cr_assert_null(fh_read_file(cases[i][0], 9, &size, &error));
        fh_assert_contains(error.message, cases[i][0]);
        fh_assert_contains(error.message, cases[i][1]);
    }
}

Test(files, a_failed_write_leaves_the_old_file_and_no_draft) {
    const char *path = fh_test_write("kept", "old");
    fh_catch_signals();
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, RLIM_INFINITY}), 0);
    bool is_written = fh_write_file(path, "far too long", 12, NULL);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}), 0);
    cr_assert_not(is_written);
    cr_assert_str_eq(fh_test_read(path, NULL), "old");
    glob_t found;
    cr_assert_eq(glob(fh_test_path("*.tmp"), 0, NULL, &found), GLOB_NOMATCH);
}

Test(files, writing_keeps_links_and_permissions) {
    const char *path = fh_test_write("private", "old"), *link = fh_test_path("link");
    cr_assert(chmod(path, 0600) == 0 && symlink(path, link) == 0);
    cr_assert(fh_write_file(link, "new", 3, NULL));
    struct stat info;
    cr_assert(stat(path, &info) == 0 && (info.st_mode & 0777) == 0600);
    cr_assert_str_eq(fh_test_read(path, NULL), "new");
}

Test(files, a_hopeless_output_is_known_beforehand) {
    cr_assert(fh_check_writable(fh_test_path("new"), NULL));
    cr_assert_not(fh_check_writable(fh_test_path("absent/new"), NULL));
    cr_assert_not(fh_check_writable(fh_test_path(""), NULL));
    cr_assert_not(fh_check_writable(fh_test_format("%s/new", fh_test_write("plain", "")), NULL));
}

Test(report, nests_sums_and_keeps_every_digit) {
    cJSON *report = fh_report_create();
    fh_report_add(report, "corrections.total", 2);
    fh_report_add(report, "corrections.total", 3);
    fh_report_number(report, "deepest", 4);
    fh_report_number(report, "deepest", 9);
    fh_report_number(report, "mean", 1.0 / 3);
    fh_report_large(report, "seed", UINT64_MAX);
    fh_report_hash(report, "hash", 0xAB);
    cr_assert(fh_report_ok(report));
    fh_report_number(fh_report_failure(report, "test", "a \"%s\"", "name\n"), "tick", 7);
    cr_assert(fh_report_write(report, fh_test_path("report.json"), NULL));
    cJSON_Delete(report);
    char *text = fh_test_read(fh_test_path("report.json"), NULL);
    cJSON_Minify(text);
    cr_assert_str_eq(text, "{\"ok\":false,\"failures\":[{\"kind\":\"test\",\"message\":\"a "
                           "\\\"name?\\\"\",\"tick\":7}],\"corrections\":{\"total\":5},\"deepest\":"
                           "9,\"mean\":0.333333,\"seed\":18446744073709551615,\"hash\":"
                           "\"00000000000000ab\"}");
}
