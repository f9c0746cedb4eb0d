#include "tests/bench/crowd/hosted.h"

#include "platform/cli/files.h"
#include "tests/bench/support/must.h"

#include <cJSON.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECONDS "20"

enum { REPORT, KEY, BANS, FILES, MOST_REPORT_BYTES = 1 << 16 };

typedef char file_path[64];

static bool run_server(const char *level, int walkers, file_path paths[FILES]) {
    char count[16];
    (void)snprintf(count, sizeof count, "%d", walkers);
    const char *arguments[] = {"foothold-server",
                               "--npcs",
                               count,
                               "--duration",
                               SECONDS,
                               "--bind",
                               "127.0.0.1",
                               "--port",
                               "0",
                               "--admin-socket",
                               "off",
                               "--log-level",
                               "error",
                               "--report",
                               paths[REPORT],
                               "--key-file",
                               paths[KEY],
                               "--ban-file",
                               paths[BANS],
                               level ? "--level" : NULL,
                               level,
                               NULL};
    pid_t child = 0;
    int status = -1;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) == 0) {
        (void)waitpid(child, &status, 0);
    }
    return status == 0;
}

static double number_in(const cJSON *object, const char *name) {
    const cJSON *number = cJSON_GetObjectItemCaseSensitive(object, name);
    fh_must(cJSON_IsNumber(number), "the server's report lacks a figure");
    return number->valuedouble;
}

void measure_hosted(fh_results *results, const char *level, int walkers) {
    char folder[] = "/tmp/foothold-XXXXXX";
    fh_must(mkdtemp(folder) != NULL, "there is no room for the server's files");
    file_path paths[FILES];
    for (int i = 0; i < FILES; i++) {
        (void)snprintf(paths[i], sizeof paths[i], "%s/%d", folder, i);
    }
    size_t size = 0;
    char *text = run_server(level, walkers, paths)
                     ? fh_read_file(paths[REPORT], MOST_REPORT_BYTES, &size, NULL)
                     : NULL;
    for (int i = 0; i < FILES; i++) {
        (void)unlink(paths[i]);
    }
    (void)rmdir(folder);
    fh_must(text != NULL, "The server did not run. Is foothold-server on PATH?");
    cJSON *report = cJSON_Parse(text);
    const cJSON *times = cJSON_GetObjectItemCaseSensitive(report, "server_tick_us");
    fh_results_figure(results, "median tick", number_in(times, "p50") / 1000, "ms");
    fh_results_figure(results, "99th percentile", number_in(times, "p99") / 1000, "ms");
    fh_results_at_most(results, "ticks dropped", number_in(report, "ticks_dropped"), "", 0);
    cJSON_Delete(report);
    free(text);
}
