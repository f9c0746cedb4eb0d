#include "platform/platform.h"
#include "server/host/log.h"
#include "tests/server/host/hosted.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char hostile[] = "a\"b\\c\n2030-01-01T00:00:00.000Z error   forged\033[2J\xFF";

static int open_log(void) {
    return open(fh_test_write("log", ""), O_WRONLY | O_CLOEXEC);
}

static const char *close_log(fh_host_log *self) {
    fh_host_log_close(self);
    const char *path = fh_test_path("log");
    return fh_test_read(path, NULL);
}

Test(log, a_message_stays_one_line_in_either_format) {
    fh_host_log *self = fh_host_log_open(open_log(), NULL);
    fh_logger logger = fh_host_log_logger(self);
    logger.write(logger.user, FH_LOG_INFO, hostile);
    fh_host_log_configure(self, FH_LOG_JSON, FH_LOG_WARNING);
    logger.write(logger.user, FH_LOG_INFO, "too small a matter");
    logger.write(logger.user, FH_LOG_ERROR, hostile);
    const char *log = close_log(self);
    cr_assert_eq(fh_count_text(log, "\n"), 2, "%s", log);
    fh_assert_contains(log, "Z info    a\"b\\c?2030-01-01T00:00:00.000Z error   forged?[2J?\n");
    cJSON *line = cJSON_ParseWithOpts(strchr(log, '\n'), NULL, true);
    cr_assert_str_eq(cJSON_GetStringValue(cJSON_GetObjectItem(line, "level")), "error");
    cr_assert_str_eq(cJSON_GetStringValue(cJSON_GetObjectItem(line, "message")),
                     "a\"b\\c?2030-01-01T00:00:00.000Z error   forged?[2J?");
    cr_assert_eq(strlen(cJSON_GetStringValue(cJSON_GetObjectItem(line, "time"))), 24);
    cJSON_Delete(line);
}

Test(log, the_journal_gets_a_priority_in_place_of_the_time) {
    int descriptor = open_log();
    struct stat info;
    cr_assert_eq(fstat(descriptor, &info), 0);
    setenv("JOURNAL_STREAM",
           fh_test_format("%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino), true);
    fh_host_log *self = fh_host_log_open(descriptor, NULL);
    fh_log(fh_host_log_logger(self), FH_LOG_WARNING, "careful");
    const char *log = close_log(self);
    cr_assert_str_eq(log, "<4>careful\n");
}

static int left_out_of(const char *log) {
    int sum = 0;
    for (const char *at = log; (at = strstr(at, "left out ")); at++) {
        sum += (int)strtol(at + strlen("left out "), NULL, 10);
    }
    return sum;
}

Test(log, a_flood_is_cut_and_counted_and_hides_nothing_else) {
    fh_host_log *self = fh_host_log_open(open_log(), NULL);
    double start = fh_clock_now();
    for (int i = 0; i < 5000; i++) {
        fh_log(fh_host_log_logger(self), FH_LOG_INFO, "refused number %d", i);
    }
    double seconds = fh_clock_now() - start;
    fh_log(fh_host_log_logger(self), FH_LOG_INFO, "player 1 joined");
    fh_log(fh_host_log_logger(self), FH_LOG_INFO, "admin: kicked");
    const char *log = close_log(self);
    int written = fh_count_text(log, "refused number");
    cr_assert(written >= FH_LOG_BURST_LINES &&
              written <= FH_LOG_BURST_LINES + seconds * FH_LOG_LINES_A_SECOND);
    cr_assert_eq(written + left_out_of(log), 5000);
    fh_assert_contains(log, "more lines starting \"refused\"");
    fh_assert_contains(log, "player 1 joined");
    fh_assert_contains(log, "admin: kicked");
}

/* If logging waited for the reader, this would never end. */
Test(log, a_reader_that_stalls_costs_lines_which_are_counted) {
    enum { LINES = 1500, MOST_BYTES = 2 << 20 };
    int ends[2];
    cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
    fh_host_log *self = fh_host_log_open(ends[1], NULL);
    for (int i = 0; i < LINES; i++) {
        fh_log(fh_host_log_logger(self), FH_LOG_INFO, "kind%d %700s", i, "padded");
    }
    cr_assert_eq(fcntl(ends[0], F_SETFL, O_NONBLOCK), 0);
    char *log = fh_test_keep(calloc(MOST_BYTES, 1));
    size_t size = 0;
    for (double deadline = fh_hosted_deadline(); !strstr(log, "while the log was not read\n");) {
        ssize_t got = read(ends[0], log + size, MOST_BYTES - 1 - size);
        size += got > 0 ? (size_t)got : 0;
        fh_hosted_play(deadline, "a summary");
    }
    fh_host_log_close(self);
    cr_assert_eq(fh_count_text(log, "padded\n") + left_out_of(log), LINES);
}

Test(log, the_manual_lists_every_reason) {
    const char *manual = fh_test_read(FH_TEST_CHECKOUT "/docs/hosting.md", NULL);
    for (int reason = FH_REASON_NONE + 1; reason < FH_REASON_LIMIT; reason++) {
        const char *name = fh_test_format("`%s`", fh_reason_name((fh_reason)reason));
        cr_assert(strcmp(name, "`none`") == 0 || strstr(manual, name), "the manual lacks %s", name);
    }
}
