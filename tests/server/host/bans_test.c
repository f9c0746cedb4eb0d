#include "server/host/bans.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool edit(const char *path, const char *target, bool lift, fh_error *error) {
    fh_ban ban = {.until = 0};
    fh_bans bans = {{0}};
    bool is_done =
        fh_ban_set_target(&ban, target, error) && fh_bans_edit(&bans, path, &ban, lift, 1, error);
    fh_bans_free(&bans);
    return is_done;
}

static int count_in(const char *path) {
    fh_bans bans = {{0}};
    fh_error error;
    cr_assert(fh_bans_load(&bans, path, &error), "%s", error.message);
    int count = fh_bans_count(&bans, 1);
    fh_bans_free(&bans);
    return count;
}

Test(bans, version_1_means_what_it_did) {
    fh_bans bans = {{0}};
    cr_assert(fh_bans_load(&bans, FH_TEST_SAMPLE("bans-v1.json"), NULL));
    cr_assert_str_eq(fh_bans_match(&bans, "203.0.113.5", "", INT64_MAX)->name, "Zoë");
    cr_assert_null(fh_bans_match(&bans, "203.0.113.50", "", 0));
    cr_assert(fh_bans_match(&bans, "198.51.100.0", "", 1999999999));
    cr_assert(fh_bans_match(&bans, "198.51.100.255", "anyone", 0));
    cr_assert_null(fh_bans_match(&bans, "198.51.101.0", "", 0));
    cr_assert_null(fh_bans_match(&bans, "198.51.100.7", "", 2000000000));
    cr_assert(fh_bans_match(&bans, "a relay", "user 42", 0));
    cr_assert_null(fh_bans_match(&bans, "192.0.2.1", "user 4", 0));
    cr_assert_eq(fh_bans_count(&bans, 2000000000), 2);
    fh_bans_free(&bans);
}

Test(bans, targets_have_one_spelling_or_are_refused) {
    fh_ban ban;
    cr_assert(fh_ban_set_target(&ban, "10.1.2.3/32", NULL));
    cr_assert_str_eq(ban.target, "10.1.2.3");
    cr_assert(fh_ban_set_target(&ban, "10.1.255.3/20", NULL));
    cr_assert_str_eq(ban.target, "10.1.240.0/20");
    static const char *const bad[] = {"",           "10.1.2",       "10.1.2.256",
                                      "10.1.2.3/",  "10.1.2.3/0",   "10.1.2.3/33",
                                      "10.1.2.3/-", "10.1.2.3:77",  "010.001.002.3",
                                      "account:",   "account:\xFF", "100.100.100.1001"};
    for (int i = 0; i < FH_COUNT(bad); i++) {
        cr_assert_not(fh_ban_set_target(&ban, bad[i], NULL), "%s", bad[i]);
    }
}

Test(bans, a_file_that_makes_no_sense_is_left_alone) {
    static const char *const cases[][2] = {
        {"{\"bans\": [{\"target\": \"10.1.2\"}]}", "bans[0].target: expected an address"},
        {"{\"bans\": [{\"taget\": \"10.1.2.3\"}]}", "did you mean \"target\"?"},
        {"{\"version\": 2}", "reads up to version 1"},
        {"{\"solids\": []}", "unknown key"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *path = fh_test_write("bans.json", cases[i][0]);
        fh_error error;
        cr_assert_not(edit(path, "10.0.0.1", false, &error));
        fh_assert_contains(error.message, cases[i][1]);
        cr_assert_str_eq(fh_test_read(path, NULL), cases[i][0]);
    }
}

Test(bans, are_added_once_and_lifted) {
    const char *path = fh_test_path("bans.json");
    /* What a killed server with the same process id would have left. */
    fh_test_write(fh_test_format("bans.json.%d.tmp", getpid()), "{\"bans\": [");
    cr_assert(edit(path, "10.0.0.1", false, NULL) && edit(path, "account:a\"b", false, NULL) &&
              edit(path, "10.0.0.1/32", false, NULL));
    cr_assert_eq(count_in(path), 2);
    cr_assert(edit(path, "account:a\"b", true, NULL));
    fh_error error;
    cr_assert_not(edit(path, "10.0.0.2", true, &error));
    fh_assert_contains(error.message, "there is no ban on 10.0.0.2");
    cr_assert_eq(count_in(path), 1);
}

static void die(int signal_number) {
    (void)signal_number;
    (void)raise(SIGKILL);
}

/* A limit on the size of files stops the write at a chosen byte. */
Test(bans, survive_a_kill_at_any_point_of_a_write) {
    const char *path = fh_test_path("bans.json");
    cr_assert(edit(path, "10.0.0.1", false, NULL) && edit(path, "10.0.0.2", false, NULL));
    size_t size = 0;
    fh_test_read(path, &size);
    for (rlim_t bytes = 0; bytes <= size; bytes += size / 4) {
        pid_t child = fork();
        if (child == 0) {
            (void)signal(SIGXFSZ, die);
            (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
            _exit(edit(path, "10.0.0.3", false, NULL));
        }
        int status = 0;
        cr_assert_eq(waitpid(child, &status, 0), child);
        cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        cr_assert_eq(count_in(path), 2);
    }
    cr_assert(edit(path, "10.0.0.3", false, NULL));
    cr_assert_eq(count_in(path), 3);
}

Test(bans, servers_that_share_the_file_lose_none) {
    enum { SERVERS = 3, EACH = 8 };
    const char *path = fh_test_path("bans.json");
    pid_t children[SERVERS];
    for (int i = 0; i < SERVERS; i++) {
        children[i] = fork();
        for (int j = 0; children[i] == 0; j++) {
            if (j == EACH || !edit(path, fh_test_format("10.0.%d.%d", i, j), false, NULL)) {
                _exit(0);
            }
        }
    }
    for (int i = 0; i < SERVERS; i++) {
        cr_assert_eq(waitpid(children[i], NULL, 0), children[i]);
    }
    cr_assert_eq(count_in(path), SERVERS * EACH);
}

Test(bans, a_player_is_told_of_the_ban_that_lasts_longest) {
    const char text[] = "{\"bans\": [{\"target\": \"203.0.113.5\", \"until\": 100},"
                        "{\"target\": \"203.0.113.0/24\", \"until\": 700000, \"reason\": \"%s%n\"},"
                        "{\"target\": \"203.0.0.0/8\", \"until\": 200},"
                        "{\"target\": \"account:ada\"}]}";
    fh_bans bans = {{0}};
    cr_assert(fh_bans_parse(&bans, "bans.json", text, strlen(text), NULL));
    char detail[FH_MAX_REASON_DETAIL_BYTES + 1];
    fh_ban_explain(fh_bans_match(&bans, "203.0.113.5", "ada", 0), 0, detail);
    cr_assert_str_eq(detail, "permanently");
    const struct {
        int64_t seconds;
        const char *words;
    } left[] = {{1, "1 more second"},      {119, "119 more seconds"}, {121, "3 more minutes"},
                {3600, "60 more minutes"}, {7199, "2 more hours"},    {43195, "12 more hours"},
                {604800, "7 more days"}};
    const fh_ban *ban = fh_bans_match(&bans, "203.0.113.5", "", 0);
    for (int i = 0; i < FH_COUNT(left); i++) {
        fh_ban_explain(ban, 700000 - left[i].seconds, detail);
        cr_assert_str_eq(detail, fh_test_format("for %s; reason: %%s%%n", left[i].words));
    }
    fh_bans_free(&bans);
}
