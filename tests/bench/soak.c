/* The memory that each simulated client of a soak takes on the showcase, as the slope between two
 * numbers of clients. Each soak has a process of its own, so that none finds pages already in use.
 */
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"
#include "tools/soak/heap.h"

#include <foothold/client.h>
#include <foothold/test.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS = 20, GOAL_KB = 1000 };

typedef struct memory {
    double resident, allocated;
} memory;

typedef struct soak_memory {
    memory all, without_clients;
} soak_memory;

static memory memory_in_use(void) {
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    fh_must(file && fgets(line, sizeof line, file), "/proc/self/statm cannot be read");
    (void)fclose(file);
    const double pages = strtod(line + strcspn(line, " "), NULL);
    return (memory){pages * (double)sysconf(_SC_PAGESIZE), fh_heap_in_use()};
}

/* At the end of play. It ends the process, since the soak cannot go on without its clients. */
static bool measure(void *user, fh_server *server, fh_client *const *clients, int count,
                    fh_error *error) {
    (void)server;
    (void)error;
    soak_memory used = {memory_in_use()};
    for (int i = 0; i < count; i++) {
        fh_client_destroy(clients[i]);
    }
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
    used.without_clients = memory_in_use();
    _exit(write(*(const int *)user, &used, sizeof used) != sizeof used);
}

static soak_memory soak(int clients) {
    int ends[2];
    fh_must(pipe(ends) == 0, "there is no pipe");
    const pid_t child = fork();
    if (child == 0) {
        fh_test_def def = fh_test_defaults();
        def.players = clients;
        def.duration = SECONDS;
        def.link = "wifi";
        def.logger = (fh_logger){0};
        def.judge = measure;
        def.user = &ends[1];
        (void)fh_soak(&def, NULL);
        _exit(1);
    }
    (void)close(ends[1]);
    soak_memory used = {0};
    fh_must(read(ends[0], &used, sizeof used) == sizeof used, "the soak did not finish");
    (void)close(ends[0]);
    (void)waitpid(child, NULL, 0);
    return used;
}

int main(int argc, char **argv) {
    (void)argc;
    static const int counts[] = {8, 32, 128};
    fh_results *results = fh_results_open(argv[0]);
    soak_memory fewer = soak(counts[0]);
    for (int i = 1; i < FH_COUNT(counts); i++) {
        const soak_memory more = soak(counts[i]);
        const double scale = 1e-3 / (counts[i] - counts[i - 1]);
        const memory both = {(more.all.resident - fewer.all.resident) * scale,
                             (more.all.allocated - fewer.all.allocated) * scale};
        const memory server = {
            (more.without_clients.resident - fewer.without_clients.resident) * scale,
            (more.without_clients.allocated - fewer.without_clients.allocated) * scale};
        fh_results_heading(results, "Each client of a soak, from %d to %d", counts[i - 1],
                           counts[i]);
        fh_results_at_most(results, "resident", both.resident - server.resident, "kB", GOAL_KB);
        fh_results_at_most(results, "allocated", both.allocated - server.allocated, "kB", GOAL_KB);
        fh_results_figure(results, "resident, with the server's share", both.resident, "kB");
        fh_results_figure(results, "allocated, with the server's share", both.allocated, "kB");
        fewer = more;
    }
    return fh_results_close(results);
}
