#include "proto/cli/importer.h"

#include "proto/cli/files.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TOOL "foothold"

fh_editor_format fh_editor_format_of(const char *path) {
    static const struct {
        const char *extension;
        fh_editor_format format;
    } formats[] = {{".obj", FH_FORMAT_OBJ},
                   {".gltf", FH_FORMAT_GLTF},
                   {".glb", FH_FORMAT_GLTF},
                   {".map", FH_FORMAT_MAP}};
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < FH_COUNT(formats); i++) {
        if (strcasecmp(extension, formats[i].extension) == 0) {
            return formats[i].format;
        }
    }
    return FH_FORMAT_NONE;
}

static void find_tool(char *out, size_t capacity) {
    char self[PATH_MAX] = "";
    bool is_known = readlink("/proc/self/exe", self, sizeof self - 1) > 0;
    (void)snprintf(out, capacity, "%s/" TOOL, dirname(self));
    if (!is_known || access(out, X_OK) != 0) {
        (void)snprintf(out, capacity, TOOL);
    }
}

/* Returns 0 or an errno. */
static int start_tool(const char *path, bool cooked, int output, pid_t *child) {
    char tool[PATH_MAX + sizeof TOOL];
    find_tool(tool, sizeof tool);
    char file[PATH_MAX + 2];
    (void)snprintf(file, sizeof file, "%s%s", *path == '-' ? "./" : "", path);
    char *arguments[] = {tool,      "level", "import",      file,
                         "--quiet", "-o",    "/dev/stdout", cooked ? "--cooked" : NULL,
                         NULL};
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault == 0) {
        fault = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        fault = fault ? fault : posix_spawnp(child, tool, &actions, NULL, arguments, environ);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    return fault;
}

static bool await_success(pid_t child, const char *path, fh_error *error) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: the import tool was stopped: %s", path,
                       strsignal(WTERMSIG(status)));
    }
    return WEXITSTATUS(status) == 0 ||
           fh_fail(error, FH_ERROR_INVALID, "%s: the import failed, for the reason above", path);
}

char *fh_run_importer(const char *path, bool cooked, size_t *size, fh_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fh_error_set(error, FH_ERROR_IO, "%s: cannot make a pipe: %s", path, strerror(errno));
        return NULL;
    }
    pid_t child = 0;
    FILE *output = fdopen(ends[0], "rb");
    int fault = output ? start_tool(path, cooked, ends[1], &child) : ENOMEM;
    (void)close(ends[1]);
    char *bytes = fault ? NULL : fh_read_stream(output, path, FH_MAX_TEXT_FILE_BYTES, size, error);
    (void)(output ? fclose(output) : close(ends[0]));
    if (fault) {
        fh_error_set(error, FH_ERROR_IO,
                     "%s: cannot run `" TOOL "` to import it: %s; put that beside this program or "
                     "on PATH, or import the file beforehand",
                     path, strerror(fault));
    } else if (!await_success(child, path, bytes ? error : NULL)) {
        free(bytes);
        bytes = NULL;
    }
    return bytes;
}
