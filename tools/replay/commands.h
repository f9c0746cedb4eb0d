/* The subcommands of `foothold replay`. */
#ifndef FH_REPLAY_COMMANDS_H
#define FH_REPLAY_COMMANDS_H

int fh_replay_trace_main(int argc, char **argv);
int fh_replay_game_main(int argc, char **argv);

#endif
