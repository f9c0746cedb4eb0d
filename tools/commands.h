/* The subcommands of `foothold`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef FH_TOOLS_COMMANDS_H
#define FH_TOOLS_COMMANDS_H

int fh_soak_main(int argc, char **argv);
int fh_run_main(int argc, char **argv);
int fh_lag_main(int argc, char **argv);
int fh_level_main(int argc, char **argv);
int fh_admin_main(int argc, char **argv);
int fh_replay_main(int argc, char **argv);
int fh_ping_main(int argc, char **argv);
int fh_key_main(int argc, char **argv);
int fh_token_main(int argc, char **argv);

#endif
