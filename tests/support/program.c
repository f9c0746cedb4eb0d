#include "tests/support/program.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_US = 5000, PAUSES_TO_FINISH = 24000, PAUSES_TO_LOG = 6000 };

static void redirect(int stream, const char *path, int mode) {
    if (dup2(open(path, mode | O_CLOEXEC), stream) < 0) {
        _exit(126);
    }
}

fh_process fh_test_start_list(const char *const *arguments) {
    static int started;
    started++;
    const char *path = fh_test_format("%s/%s", FH_TEST_PROGRAMS, arguments[0]);
    fh_process process = {.out_path = fh_test_write(fh_test_format("%d.out", started), ""),
                          .err_path = fh_test_write(fh_test_format("%d.err", started), "")};
    /* Keys, known servers, bans and sockets stay out of the user's own folders. */
    (void)setenv("XDG_RUNTIME_DIR", fh_test_path(""), true);
    (void)setenv("XDG_STATE_HOME", fh_test_path("state"), true);
    process.id = fork();
    if (process.id == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
        redirect(STDOUT_FILENO, process.out_path, O_WRONLY);
        redirect(STDERR_FILENO, process.err_path, O_WRONLY);
        execv(path, (char *const *)arguments);
        _exit(127);
    }
    cr_assert_gt(process.id, 0, "cannot start %s", path);
    return process;
}

fh_outcome fh_test_finish(fh_process process) {
    int status = 0;
    for (int pauses = 0; waitpid(process.id, &status, WNOHANG) == 0; pauses++) {
        if (pauses == PAUSES_TO_FINISH) {
            (void)kill(process.id, SIGKILL);
        }
        (void)usleep(PAUSE_US);
    }
    return (fh_outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        fh_test_read(process.out_path, NULL), fh_test_read(process.err_path, NULL)};
}

fh_outcome fh_test_stop(fh_process process, int signal_number) {
    cr_assert_eq(kill(process.id, signal_number), 0);
    return fh_test_finish(process);
}

const char *fh_test_await(fh_process process, const char *text) {
    const char *log = "";
    for (int pauses = 0; pauses < PAUSES_TO_LOG; pauses++) {
        log = fh_test_read(process.err_path, NULL);
        const char *found = strstr(log, text);
        if (found && strchr(found, '\n')) {
            found += strlen(text);
            return fh_test_format("%.*s", (int)strcspn(found, " ,;\n"), found);
        }
        (void)usleep(PAUSE_US);
    }
    cr_assert_fail("\"%s\" never came; the log is: %s", text, log);
    return "";
}
