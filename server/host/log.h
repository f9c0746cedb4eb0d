/* The server's log. A thread of its own writes it, so a reader that stalls costs lines, not ticks.
 */
#ifndef FH_HOST_LOG_H
#define FH_HOST_LOG_H

#include "shared/base/report.h"

typedef enum fh_log_format { FH_LOG_TEXT, FH_LOG_JSON } fh_log_format;

/* By their enums, and ending with NULL. */
extern const char *const fh_log_formats[];
extern const char *const fh_log_levels[];

typedef struct fh_host_log fh_host_log;

fh_host_log *fh_host_log_open(int descriptor, fh_error *error);
/* Waits a second at most for the rest to be read. Nothing may log after this. */
void fh_host_log_close(fh_host_log *self);
void fh_host_log_configure(fh_host_log *self, fh_log_format format, fh_log_level lowest);
/* For any thread. Lines of a kind, which is a level and a first word, share a limit on their rate,
 * so that a flood of one kind hides no other. The log says how many lines it left out. */
fh_logger fh_host_log_logger(fh_host_log *self);
/* A line of information that is written whatever the lowest level and the rate. */
FH_PRINTF(2, 3) void fh_host_log_always(fh_host_log *self, const char *format, ...);

#endif
