#include "tests/client/window/desktop.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Starts a program from PATH, and returns the first line of its stdout. */
static const char *first_line_of(const char *const *arguments, pid_t *id) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    *id = fork();
    if (*id == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
        (void)dup2(ends[1], STDOUT_FILENO);
        /* Xvfb complains of each display number that is taken. */
        (void)dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    cr_assert_gt(*id, 0);
    (void)close(ends[1]);
    char line[128] = "";
    for (size_t i = 0; i + 1 < sizeof line && read(ends[0], &line[i], 1) == 1 && line[i] != '\n';) {
        i++;
    }
    (void)close(ends[0]);
    return fh_test_format("%.*s", (int)strcspn(line, "\n"), line);
}

static pid_t x_server;

void fh_desktop_open(void) {
    const char *number =
        first_line_of((const char *[]){"Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24",
                                       "-nolisten", "tcp", "-noreset", NULL},
                      &x_server);
    cr_assert_str_not_empty(number, "Xvfb did not start; is it installed?");
    (void)setenv("DISPLAY", fh_test_format(":%s", number), true);
    (void)setenv("SDL_VIDEODRIVER", "x11", true);
    (void)setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    /* Mesa never frees some of its memory, and is unloaded before it could be told from ours. The
     * suites that need no display check for leaks. */
    (void)setenv("ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0", true);
}

const char *fh_desktop_do_list(const char *const *arguments) {
    pid_t id = 0;
    int status = 0;
    const char *line = first_line_of(arguments, &id);
    cr_assert_eq(waitpid(id, &status, 0), id);
    cr_assert_eq(status, 0, "xdotool %s failed; is it installed?", arguments[1]);
    return line;
}

const char *fh_desktop_focus(fh_process client) {
    (void)fh_test_await(client, "drawing with");
    const char *window = fh_desktop_do("search", "--onlyvisible", "--name", "^Foothold$");
    (void)fh_desktop_do("mousemove", "0", "0", "windowfocus", "--sync", window);
    return window;
}

void fh_desktop_unfocus(void) {
    (void)fh_desktop_do("windowfocus", fh_desktop_do("search", "--maxdepth", "0", "--name", ""));
}

void fh_desktop_freeze(unsigned seconds) {
    cr_assert_eq(kill(x_server, SIGSTOP), 0);
    (void)sleep(seconds);
    cr_assert_eq(kill(x_server, SIGCONT), 0);
}
