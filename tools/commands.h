/* The subcommands of `foothold`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef FH_TOOLS_COMMANDS_H
#define FH_TOOLS_COMMANDS_H

#include <cJSON.h>
#include <foothold/base.h>

int fh_new_main(int argc, char **argv);
int fh_soak_main(int argc, char **argv);
int fh_run_main(int argc, char **argv);
int fh_lag_main(int argc, char **argv);
int fh_level_main(int argc, char **argv);
int fh_admin_main(int argc, char **argv);
int fh_replay_main(int argc, char **argv);
int fh_ping_main(int argc, char **argv);
int fh_key_main(int argc, char **argv);
int fh_token_main(int argc, char **argv);

/* Those of `foothold replay`. */
int fh_replay_trace_main(int argc, char **argv);
int fh_replay_game_main(int argc, char **argv);

/* A command line that a shell will read back as the same arguments. `ending` is added as it is. In
 * memory from malloc, or NULL. */
char *fh_command_line(const char *program, int count, char *const *arguments, const char *ending);

/* admin/call.c: one request to a server's admin socket, and its answer. */

/* `path` and `port` are as for fh_admin_address. Returns the result, for cJSON_Delete. If the
 * server says no, that is FH_ERROR_REFUSED. */
cJSON *fh_admin_request(const char *path, int port, const cJSON *request, fh_error *error);
/* A list becomes a table, or `when_empty`; an object becomes its message, or a line for each
 * member. */
void fh_admin_print(const cJSON *result, const char *when_empty);

#endif
