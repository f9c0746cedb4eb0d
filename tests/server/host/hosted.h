/* A real foothold-server process on loopback, with players inside the test's own process. Whatever
 * waits here keeps those players playing. */
#ifndef FH_HOST_HOSTED_H
#define FH_HOST_HOSTED_H

#include "tests/support/program.h"
#include "tests/support/rig.h"

#include <cJSON.h>
#include <criterion/criterion.h>
#include <stdio.h>

typedef struct fh_hosted {
    fh_process process;
    const char *address, *port;
} fh_hosted;

/* On a free port, with FH_FLOOR in "floor.json" at hand. */
#define fh_hosted_start(...) fh_hosted_start_list((const char *[]){__VA_ARGS__, NULL})
fh_hosted fh_hosted_start_list(const char *const *flags);
const char *fh_hosted_floor(void);
const char *fh_hosted_log(fh_hosted server);
/* Until the log holds `text` that many times. */
void fh_hosted_await(fh_hosted server, const char *text, int times);
fh_outcome fh_hosted_finish(fh_process process);
/* Sends SIGTERM, asserts status 0 and destroys the players. */
fh_outcome fh_hosted_stop(fh_hosted server);

#define fh_hosted_admin(server, ...)                                                               \
    fh_hosted_finish(fh_test_start("foothold", "admin", __VA_ARGS__, "--port", (server).port))
/* Of a command that takes no argument. It lasts until the next call. */
const cJSON *fh_hosted_ask(fh_hosted server, const char *command);

/* Returns once it plays or has been refused. */
fh_client *fh_hosted_join(fh_hosted server, const char *name, fh_credentials credentials);
fh_client *fh_hosted_player(fh_hosted server, const char *name);
void fh_hosted_leave(fh_client *client);
void fh_hosted_leave_all(void);
/* Why it was closed; waits for that. */
fh_reason fh_hosted_reason(fh_client *client);

/* Lets the players play for a moment. Fails the test once `deadline` has passed. */
void fh_hosted_play(double deadline, const char *awaited);
double fh_hosted_deadline(void);
#define fh_client_game_until(condition)                                                            \
    for (double deadline = fh_hosted_deadline(); !(condition);)                                    \
    fh_hosted_play(deadline, #condition)

int fh_count_text(const char *text, const char *part);

#endif
