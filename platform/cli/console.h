/* A program's dealings with the person who runs it: logs, progress, signals and exit status. */
#ifndef FH_CLI_CONSOLE_H
#define FH_CLI_CONSOLE_H

#include "shared/base/limits.h"
#include "shared/base/report.h"

enum { FH_EXIT_OK, FH_EXIT_FAILED, FH_EXIT_BAD_INPUT };

/* Writes to stderr whatever is at least as serious as `lowest`. */
fh_logger fh_console_logger(fh_log_level lowest);
/* 1 if the network or memory or a check failed or the other end refused, and otherwise 2. */
int fh_exit_status_of(const fh_error *error);
/* Prints "program: message", and returns the exit status for it. */
int fh_console_fail(const char *program, const fh_error *error);
/* Flushes stdout. Returns `status`, or 1 with a message if the results could not be written. */
int fh_console_finish(const char *program, int status);

/* Draws a bar, only on a terminal and at most ten times a second. Logging clears it first. */
void fh_progress_show(const char *label, double share);
/* The same, but a log, which gets no bar, gets a line every ten seconds. */
void fh_progress_show_or_log(const char *label, double share);
void fh_progress_clear(void);

/* From now on SIGINT and SIGTERM only ask the program to stop, though a second one ends it, and a
 * closed pipe or a file at its size limit only fails the write. */
void fh_catch_signals(void);
bool fh_stop_requested(void);

#endif
