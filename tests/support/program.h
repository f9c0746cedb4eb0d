/* Running the sanitised programs as a user would. A suite that includes this has them built. */
#ifndef FH_TESTS_PROGRAM_H
#define FH_TESTS_PROGRAM_H

#include "tests/support/scratch.h"

typedef struct fh_process {
    int id;
    const char *out_path, *err_path;
} fh_process;

typedef struct fh_outcome {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
} fh_outcome;

/* The shared object that is built from tests/games/NAME.c. */
#define FH_TEST_GAME(name) (FH_TEST_PROGRAMS "/../games/" name ".so")

/* fh_test_run("foothold", "level", "check", path) */
#define fh_test_start(...) fh_test_start_list((const char *[]){__VA_ARGS__, NULL})
#define fh_test_run(...) fh_test_finish(fh_test_start(__VA_ARGS__))

/* The process is killed if the test ends first. */
fh_process fh_test_start_list(const char *const *arguments);
/* Waits for it to end, for two minutes at most. */
fh_outcome fh_test_finish(fh_process process);
fh_outcome fh_test_stop(fh_process process, int signal_number);
/* Waits for `text` on its stderr, and returns the word that follows: after "listening on ", the
 * address. */
const char *fh_test_await(fh_process process, const char *text);

#define fh_assert_status(outcome, expected)                                                        \
    cr_assert_eq((outcome).status, expected, "status %d: %s", (outcome).status, (outcome).err)

#endif
