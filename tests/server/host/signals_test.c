/* Ending a server that is stuck, as any process and as the first of a container. */
#include "tests/server/host/hosted.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Like fork, but the child is PID 1 of a namespace. Only root can do without a user namespace. */
static int fork_as_init(void) {
    long id = syscall(SYS_clone, CLONE_NEWPID | SIGCHLD, 0, 0, 0, 0);
    return (int)(id >= 0 ? id
                         : syscall(SYS_clone, CLONE_NEWUSER | CLONE_NEWPID | SIGCHLD, 0, 0, 0, 0));
}

static bool has_signal_pending(fh_process process) {
    char text[4096] = "";
    int file = open(fh_test_format("/proc/%d/status", process.id), O_RDONLY | O_CLOEXEC);
    cr_assert_gt(read(file, text, sizeof text - 1), 0);
    (void)close(file);
    return strtoull(strstr(text, "ShdPnd:") + strlen("ShdPnd:"), NULL, 16) != 0;
}

/* The file that `flag` names is a pipe that never ends. Returns the server's status. */
static int signal_stuck_server(bool is_init, const char *flag, int signals) {
    const char *path = fh_test_path("endless.json");
    cr_assert_eq(mkfifo(path, 0600), 0);
    setenv("XDG_STATE_HOME", fh_test_path("state"), true);
    fh_process process = {is_init ? fork_as_init() : fork(), "/dev/null", "/dev/null"};
    if (process.id < 0) {
        cr_skip_test("this system allows no PID namespace");
    }
    if (process.id == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl(FH_TEST_PROGRAMS "/foothold-server", "foothold-server", "--port", "0",
              "--admin-socket", "off", flag, path, (char *)NULL);
        _exit(127);
    }
    int writer = -1;
    fh_client_game_until((writer = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
    for (int i = 0; i < signals; i++) {
        fh_client_game_until(!has_signal_pending(process)); /* or two would count as one */
        cr_assert_eq(kill(process.id, SIGTERM), 0);
    }
    int status = fh_hosted_finish(process).status;
    (void)close(writer);
    return status;
}

Test(signals, the_third_ends_a_stuck_server) {
    cr_assert_eq(signal_stuck_server(false, "--level", 3), 128 + SIGTERM);
}

Test(signals, the_third_ends_pid_1_too) {
    cr_assert_eq(signal_stuck_server(true, "--level", 3), 128 + SIGTERM);
}

Test(signals, the_first_ends_pid_1_while_it_reads_its_settings) {
    cr_assert_eq(signal_stuck_server(true, "--config", 1), 128 + SIGTERM);
}
