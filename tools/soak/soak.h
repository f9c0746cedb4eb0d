/* The soak, with the options that only the command has. */
#ifndef FH_SOAK_SOAK_H
#define FH_SOAK_SOAK_H

#include <foothold/keys.h>
#include <foothold/test.h>

typedef struct fh_soak_plan {
    fh_test_def test;
    bool real_sockets;
    const char *connect;        /* somebody else's server; it needs real sockets */
    fh_credentials credentials; /* for that server */
    int threads;                /* of its own server; 0 leaves the default */
    bool inject_desync;
    const char *command; /* that repeats the run, or NULL */
    fh_logger summary;   /* gets its lines */
    /* May be NULL. It returns false to stop early. */
    bool (*progress)(const char *phase, double share);
} fh_soak_plan;

/* Whether every budget is well formed and names a field that this soak will report. */
bool fh_soak_validate_budgets(const fh_soak_plan *plan, fh_error *error);
/* Like fh_soak. */
bool fh_soak_run(const fh_soak_plan *plan, fh_error *error);

#endif
