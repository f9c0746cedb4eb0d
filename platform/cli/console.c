#include "platform/cli/console.h"

#include "platform/cli/system.h"
#include "platform/platform.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_BETWEEN_PROGRESS_LINES 10

/* There is one terminal and one set of signals for each process. */
static bool bar_is_shown;
static double bar_due, line_due;
static volatile sig_atomic_t stop_requested;

void fh_progress_show(const char *label, double share) {
    double now = fh_clock_now();
    if (now < bar_due) {
        return;
    }
    bar_due = now + 0.1;
    const char *terminal = getenv("TERM");
    if (!fh_system_stderr_is_terminal() || (terminal && strcmp(terminal, "dumb") == 0)) {
        return;
    }
    static const char full[] = "########################";
    int width = (int)strlen(full);
    share = fmin(fmax(share, 0), 1);
    (void)fprintf(stderr, "\r[%-*.*s] %3.0f%% %.47s\033[K", width, (int)(share * width), full,
                  floor(share * 100), label);
    bar_is_shown = true;
}

void fh_progress_show_or_log(const char *label, double share) {
    double now = fh_clock_now();
    if (now >= line_due) {
        if (line_due > 0 && !fh_system_stderr_is_terminal()) {
            fh_log(fh_console_logger(FH_LOG_INFO), FH_LOG_INFO, "%s: %.0f%%", label, 100 * share);
        }
        line_due = now + SECONDS_BETWEEN_PROGRESS_LINES;
    }
    fh_progress_show(label, share);
}

void fh_progress_clear(void) {
    if (bar_is_shown) {
        (void)fputs("\r\033[K", stderr);
        bar_is_shown = false;
    }
}

static void write_line(void *user, fh_log_level level, const char *message) {
    static const char *const prefixes[] = {"debug: ", "", "warning: ", "error: "};
    if (level >= *(const fh_log_level *)user) {
        fh_progress_clear();
        (void)fprintf(stderr, "%s%s\n", prefixes[level], message);
    }
}

fh_logger fh_console_logger(fh_log_level lowest) {
    static const fh_log_level levels[] = {FH_LOG_DEBUG, FH_LOG_INFO, FH_LOG_WARNING, FH_LOG_ERROR};
    return (fh_logger){write_line, (void *)&levels[lowest]};
}

int fh_exit_status_of(const fh_error *error) {
    bool run_failed = error->status == FH_ERROR_NETWORK || error->status == FH_ERROR_REFUSED ||
                      error->status == FH_ERROR_MEMORY || error->status == FH_ERROR_CHECK;
    return run_failed ? FH_EXIT_FAILED : FH_EXIT_BAD_INPUT;
}

int fh_console_fail(const char *program, const fh_error *error) {
    fh_progress_clear();
    (void)fprintf(stderr, "%s: %s\n", program, error->message);
    return fh_exit_status_of(error);
}

int fh_console_finish(const char *program, int status) {
    fh_progress_clear();
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE) {
        return status;
    }
    (void)fprintf(stderr, "%s: cannot write to standard output: %s\n", program, strerror(errno));
    return status == FH_EXIT_OK ? FH_EXIT_FAILED : status;
}

static void request_stop(int signal_number) {
    (void)signal_number;
    stop_requested = 1;
}

void fh_catch_signals(void) {
    fh_system_catch_signals(request_stop);
}

bool fh_stop_requested(void) {
    return stop_requested;
}
