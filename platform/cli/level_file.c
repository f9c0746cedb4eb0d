/* Levels from disk. An editor's file is read by running `foothold level import`. That keeps the
 * importer's libraries out of the server and the client, and a crash in them out of a running
 * match. */
#include "platform/cli/console.h"
#include "platform/cli/files.h"

#include "platform/cli/game.h"
#include "shared/base/limits.h"

#include <string.h>

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define TOOL "foothold"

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
static int start_tool(const char *path, bool cooked, int output, int messages, pid_t *child) {
    char tool[PATH_MAX + sizeof TOOL];
    find_tool(tool, sizeof tool);
    char file[PATH_MAX + 2];
    (void)snprintf(file, sizeof file, "%s%s", *path == '-' ? "./" : "", path);
    char *arguments[] = {tool,      "level", "import",      file,
                         "--quiet", "-o",    "/dev/stdout", cooked ? "--cooked" : NULL,
                         NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault == 0) {
        fault = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        fault = fault ? fault : posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
        fault = fault ? fault : posix_spawnattr_init(&attributes);
        if (fault == 0) {
            sigset_t none;
            (void)sigemptyset(&none);
            (void)posix_spawnattr_setsigmask(&attributes, &none);
            (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
            fault = posix_spawnp(child, tool, &actions, &attributes, arguments, environ);
            (void)posix_spawnattr_destroy(&attributes);
        }
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    return fault;
}

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The line in which the tool says why it failed replaces `failure`. */
static void relay_messages(FILE *messages, fh_logger logger, fh_error *failure) {
    rewind(messages);
    for (char line[1024]; fgets(line, sizeof line, messages);) {
        line[strcspn(line, "\n")] = '\0';
        const char *reason = after_prefix(line, TOOL " level import: ");
        const char *warning = after_prefix(line, "warning: ");
        if (reason) {
            fh_error_set(failure, FH_ERROR_INVALID, "%s", reason);
        } else {
            fh_log(logger, FH_LOG_WARNING, "%s", warning ? warning : line);
        }
    }
}

static bool await_success(pid_t child, const char *path, FILE *messages, fh_logger logger,
                          fh_error *error) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    fh_error failure;
    fh_error_set(&failure, FH_ERROR_INVALID, "%s: the import tool failed%s%s", path,
                 WIFSIGNALED(status) ? ": " : "",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    relay_messages(messages, logger, &failure);
    return status == 0 || fh_fail(error, failure.status, "%s", failure.message);
}

static char *import(const char *path, bool cooked, FILE *messages, fh_logger logger, size_t *size,
                    fh_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fh_error_set(error, FH_ERROR_IO, "%s: cannot make a pipe: %s", path, strerror(errno));
        return NULL;
    }
    pid_t child = 0;
    FILE *output = fdopen(ends[0], "rb");
    int fault = output ? start_tool(path, cooked, ends[1], fileno(messages), &child) : ENOMEM;
    (void)close(ends[1]);
    char *bytes = fault ? NULL : fh_read_stream(output, path, FH_MAX_TEXT_FILE_BYTES, size, error);
    (void)(output ? fclose(output) : close(ends[0]));
    if (fault) {
        fh_error_set(error, FH_ERROR_IO,
                     "%s: cannot run `" TOOL "` to import it: %s; put that beside this program or "
                     "on PATH, or import the file beforehand",
                     path, strerror(fault));
    } else if (!await_success(child, path, messages, logger, bytes ? error : NULL)) {
        free(bytes);
        bytes = NULL;
    }
    return bytes;
}

/* The level as JSON or cooked, in memory from malloc. The tool is the one beside this program, or
 * else on PATH. Its warnings are logged, and the reason that it gives for failing is the error. */
static char *run_importer(const char *path, bool cooked, fh_logger logger, size_t *size,
                          fh_error *error) {
    /* In memory, because a server may have no folder that it can write to. */
    FILE *messages = fdopen(memfd_create("remarks", MFD_CLOEXEC), "r");
    if (!messages) {
        fh_error_set(error, FH_ERROR_IO, "%s: cannot start the import: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = import(path, cooked, messages, logger, size, error);
    (void)fclose(messages);
    return bytes;
}
#else
static char *run_importer(const char *path, bool cooked, fh_logger logger, size_t *size,
                          fh_error *error) {
    (void)cooked;
    (void)logger;
    *size = 0;
    fh_error_set(error, FH_ERROR_INVALID,
                 "%s: import it first, with `foothold level import` on Linux", path);
    return NULL;
}
#endif

typedef struct loading {
    const char *own_path;
    fh_level_observer observer;
} loading;

/* An editor's file is taken cooked if it is the level's own, which is quicker; one that is included
 * must come as JSON, to be merged. */
static char *read_level(void *user, const char *path, size_t *size, fh_error *error) {
    loading self = user ? *(loading *)user : (loading){"", {fh_console_logger(FH_LOG_INFO)}};
    if (self.observer.reading) {
        self.observer.reading(self.observer.user, path);
    }
    if (fh_editor_format_of(path) == FH_FORMAT_NONE) {
        return fh_read_file(path, FH_MAX_TEXT_FILE_BYTES, size, error);
    }
    bool cooked = strcmp(self.own_path, path) == 0;
    return run_importer(path, cooked, self.observer.logger, size, error);
}

fh_level_source fh_disk_level_source(void) {
    return (fh_level_source){read_level, .rules = fh_program_rules()};
}

fh_level *fh_load_level_observed(const char *path, fh_level_observer observer, fh_error *error) {
    fh_level_source source = {read_level, &(loading){path, observer}, fh_program_rules()};
    return path ? fh_level_parse(path, &source, error) : fh_level_showcase(error);
}

fh_level *fh_load_level(const char *path, fh_error *error) {
    return fh_load_level_observed(path ? path : fh_program_game()->level,
                                  (fh_level_observer){fh_console_logger(FH_LOG_INFO)}, error);
}
