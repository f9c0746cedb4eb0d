#include "platform/cli/tool.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#define TOOL "foothold"

enum { TITLE_BYTES = 64 };

/* Such as "foothold level import". */
static void name_command(const fh_tool_call *call, char title[TITLE_BYTES]) {
    (void)snprintf(title, TITLE_BYTES, TOOL " %s%s%s", call->command[0],
                   call->command[1] ? " " : "", call->command[1] ? call->command[1] : "");
}

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void find_tool(char *out, size_t capacity) {
    char self[PATH_MAX] = "";
    bool is_known = readlink("/proc/self/exe", self, sizeof self - 1) > 0;
    (void)snprintf(out, capacity, "%s/" TOOL, dirname(self));
    if (!is_known || access(out, X_OK) != 0) {
        (void)snprintf(out, capacity, TOOL);
    }
}

/* Returns 0 or an errno. The calling thread may have every signal blocked, but the tool must not.
 */
static int spawn(const char *const *arguments, int output, int messages, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault == 0) {
        fault = output < 0 ? posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null",
                                                              O_WRONLY, 0)
                           : posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        fault = fault ? fault : posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
        fault = fault ? fault : posix_spawnattr_init(&attributes);
        if (fault == 0) {
            sigset_t none;
            (void)sigemptyset(&none);
            (void)posix_spawnattr_setsigmask(&attributes, &none);
            (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
            fault = posix_spawnp(child, arguments[0], &actions, &attributes,
                                 (char *const *)arguments, environ);
            (void)posix_spawnattr_destroy(&attributes);
        }
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    return fault;
}

/* `output` may be -1. */
static bool start_tool(const fh_tool_call *call, int output, FILE *messages, pid_t *child,
                       fh_error *error) {
    char tool[PATH_MAX + sizeof TOOL];
    find_tool(tool, sizeof tool);
    char file[PATH_MAX + 2];
    (void)snprintf(file, sizeof file, "%s%s", *call->file == '-' ? "./" : "", call->file);
    const char *arguments[FH_COUNT(call->command) + FH_COUNT(call->flags) + 3] = {
        tool, call->command[0], call->command[1]};
    int count = call->command[1] ? 3 : 2;
    arguments[count++] = file;
    memcpy(arguments + count, call->flags, sizeof call->flags);
    int fault = spawn(arguments, output, fileno(messages), child);
    return fault == 0 ||
           fh_fail(error, FH_ERROR_IO,
                   "%s: cannot run `" TOOL "` to %s it: %s; put that beside this program or on "
                   "PATH, or %s the file beforehand",
                   call->file, call->verb, strerror(fault), call->verb);
}

static const char *after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    bool has_prefix = strncmp(text, prefix, length) == 0 && strncmp(text + length, ": ", 2) == 0;
    return has_prefix ? text + length + 2 : NULL;
}

/* The line in which the tool says why it failed replaces `failure`. Returns whether there is one.
 */
static bool relay_messages(const fh_tool_call *call, FILE *messages, fh_error *failure) {
    char title[TITLE_BYTES];
    name_command(call, title);
    bool has_reason = false;
    rewind(messages);
    for (char line[1024]; fgets(line, sizeof line, messages);) {
        line[strcspn(line, "\n")] = '\0';
        const char *reason = after_prefix(line, title), *remark = after_prefix(line, "warning");
        remark = remark ? remark : after_prefix(line, "error");
        if (reason) {
            fh_error_set(failure, FH_ERROR_INVALID, "%s", reason);
            has_reason = true;
        } else {
            fh_log(call->logger, FH_LOG_WARNING, "%s", remark ? remark : line);
        }
    }
    return has_reason;
}

static bool await_success(const fh_tool_call *call, pid_t child, FILE *messages, fh_error *error) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    fh_error failure;
    fh_error_set(&failure, FH_ERROR_INVALID, "%s: the %s tool failed%s%s", call->file,
                 call->command[call->command[1] != NULL], WIFSIGNALED(status) ? ": " : "",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    bool has_reason = relay_messages(call, messages, &failure);
    bool failed_checks = !has_reason && WIFEXITED(status) && WEXITSTATUS(status) == 1;
    return status == 0 || (failed_checks && call->may_fail_checks) ||
           fh_fail(error, failure.status, "%s", failure.message);
}

static char *run_for_output(const fh_tool_call *call, FILE *messages, size_t *size,
                            fh_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fh_error_set(error, FH_ERROR_IO, "%s: cannot make a pipe: %s", call->file, strerror(errno));
        return NULL;
    }
    pid_t child = 0;
    FILE *output = fdopen(ends[0], "rb");
    bool has_started =
        output ? start_tool(call, ends[1], messages, &child, error) : fh_fail_memory(error);
    (void)close(ends[1]);
    char *bytes = has_started
                      ? fh_read_stream(output, call->file, FH_MAX_TEXT_FILE_BYTES, size, error)
                      : NULL;
    (void)(output ? fclose(output) : close(ends[0]));
    if (has_started && !await_success(call, child, messages, bytes ? error : NULL)) {
        free(bytes);
        bytes = NULL;
    }
    return bytes;
}

bool fh_tool_run(const fh_tool_call *call, char **output, size_t *size, fh_error *error) {
    /* In memory, because a server may have no folder that it can write to. */
    FILE *messages = fdopen(memfd_create("remarks", MFD_CLOEXEC), "r");
    if (!messages) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot start to %s it: %s", call->file, call->verb,
                       strerror(errno));
    }
    pid_t child = 0;
    bool has_run = output ? (*output = run_for_output(call, messages, size, error)) != NULL
                          : start_tool(call, -1, messages, &child, error) &&
                                await_success(call, child, messages, error);
    (void)fclose(messages);
    return has_run;
}
#else
bool fh_tool_run(const fh_tool_call *call, char **output, size_t *size, fh_error *error) {
    (void)output;
    (void)size;
    char title[TITLE_BYTES];
    name_command(call, title);
    return fh_fail(error, FH_ERROR_INVALID, "%s: %s it first, with `%s` on Linux", call->file,
                   call->verb, title);
}
#endif
