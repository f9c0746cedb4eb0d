/* libFuzzer's entry points. FH_FUZZ_TARGET names the target, and without it the names are listed.
 * If FH_FUZZ_SEEDS names a folder, the target's seeds are written there first. A run ends in
 * good order at the soft limit on CPU time, which `ulimit -St` sets. */
#include "tests/fuzz/targets.h"

#include "platform/cli/files.h"
#include "tests/fuzz/main/recycle.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Each server and client would start with the same run of the simulation, so the linker sends their
 * calls here. */
bool simulation_hash(uint64_t *hash, fh_error *error) __asm__("__real_fh_simulation_hash");
bool remembered_hash(uint64_t *hash, fh_error *error) __asm__("__wrap_fh_simulation_hash");

bool remembered_hash(uint64_t *hash, fh_error *error) {
    static uint64_t known;
    bool is_known = known != 0 || simulation_hash(&known, error);
    *hash = known;
    return is_known;
}

static const fh_fuzz_target *target;
static volatile sig_atomic_t is_out_of_time;

static void note_cpu_limit(int number) {
    (void)number;
    is_out_of_time = true;
}

static void write_seed(const void *bytes, size_t size) {
    static int count;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%d", getenv("FH_FUZZ_SEEDS"), ++count);
    fh_fuzz_require(fh_write_file(path, bytes, size, NULL));
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    (void)argc;
    (void)argv;
    const char *name = getenv("FH_FUZZ_TARGET");
    for (const fh_fuzz_target *const *each = fh_fuzz_targets; *each; each++) {
        if (!name) {
            (void)puts((*each)->name);
        } else if (strcmp(name, (*each)->name) == 0) {
            target = *each;
        }
    }
    if (!target) {
        if (name) {
            (void)fprintf(stderr, "there is no target \"%s\"\n", name);
        }
        exit(name ? 2 : 0);
    }
    struct sigaction action = {.sa_handler = note_cpu_limit, .sa_flags = SA_RESTART};
    fh_fuzz_require(sigaction(SIGXCPU, &action, NULL) == 0);
    if (getenv("FH_FUZZ_SEEDS")) {
        target->seed(write_seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fh_recycle_begin();
    (void)target->run(bytes, size);
    fh_recycle_end();
    if (is_out_of_time) {
        /* On SIGUSR1 libFuzzer prints its figures and leaves, without running atexit(). */
        fh_fuzz_remove_scratch();
        (void)raise(SIGUSR1);
    }
    return 0;
}
