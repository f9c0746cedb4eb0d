/* What a server does when it cannot keep up. It measures what its ticks cost, and if that stays
 * above the time that they stand for, it dilates time: every tick is given longer, and the clients
 * are told so that they slow down alike. It also says in the log that it is behind. */
#ifndef FH_SERVER_OVERLOAD_H
#define FH_SERVER_OVERLOAD_H

#include <foothold/base.h>

/* Start from zero, but for the first two. Times are seconds on the caller's clock. */
typedef struct fh_overload {
    int tick_rate;
    fh_logger logger;
    int dilation; /* that the load calls for */

    double loads[3]; /* of the last periods, newest first; 1 leaves no time to spare */
    double period_began, busy_seconds;
    int period_ticks;

    double overload_quiet_until, drop_quiet_until;
    uint64_t drops_logged;
    bool is_logged; /* the log's last word is that the server is overloaded */
} fh_overload;

/* When the parts of one update began and ended. */
typedef struct fh_update_times {
    double began, received, ended;
} fh_update_times;

void fh_overload_measure(fh_overload *overload, fh_update_times times, int ticks);
/* For each update. `seconds` are the match's, and `ticks_dropped` counts from its start. */
void fh_overload_log(fh_overload *overload, double seconds, uint64_t ticks_dropped);

#endif
