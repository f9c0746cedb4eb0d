#include "server/overload.h"

#include "proto/message/protocol.h"
#include "shared/base/report.h"

#include <inttypes.h>
#include <math.h>

static const double period_seconds = 0.25;
/* The share of its time that a slowed server works. The rest lets it make up a late tick. */
static const double target_load = 0.9;
static const double warning_seconds = 10;

/* The median, so that a lone hitch slows nothing. */
static double sustained_load(const fh_overload *overload) {
    const double *loads = overload->loads;
    return fmax(fmin(loads[0], loads[1]), fmin(fmax(loads[0], loads[1]), loads[2]));
}

static void end_period(fh_overload *overload) {
    double *loads = overload->loads;
    loads[2] = loads[1];
    loads[1] = loads[0];
    loads[0] = overload->busy_seconds * overload->tick_rate / overload->period_ticks;
    overload->busy_seconds = 0;
    overload->period_ticks = 0;

    double load = sustained_load(overload);
    if (load > 1 || overload->dilation > 0) {
        double steps = ceil((load / target_load - 1) * FH_DILATION_STEPS);
        overload->dilation = (int)fmin(fmax(steps, 0), FH_MAX_DILATION);
    }
}

void fh_overload_measure(fh_overload *overload, fh_update_times times, int ticks) {
    if (ticks == 0) {
        return;
    }
    if (overload->period_ticks == 0) {
        overload->period_began = times.began;
    }
    /* A flood does not ease when the match slows, so it must not be able to slow it without end. */
    double worked = fmax(0, times.ended - times.received);
    overload->busy_seconds += worked + fmin(fmax(0, times.received - times.began), worked);
    overload->period_ticks += ticks;
    if (times.ended - overload->period_began >= period_seconds) {
        end_period(overload);
    }
}

void fh_overload_log(fh_overload *overload, double seconds, uint64_t ticks_dropped) {
    if (overload->dilation > 0 && seconds >= overload->overload_quiet_until) {
        double tick_ms = 1000.0 / overload->tick_rate;
        fh_log(overload->logger, FH_LOG_WARNING,
               "overloaded: the server is behind, since a tick takes %.1f ms and has %.1f; the "
               "match runs at %.0f%% of its speed",
               sustained_load(overload) * tick_ms, tick_ms,
               100 * fh_time_scale(overload->dilation));
        overload->overload_quiet_until = seconds + warning_seconds;
        overload->is_logged = true;
    } else if (overload->dilation == 0 && overload->is_logged) {
        fh_log(overload->logger, FH_LOG_INFO, "recovered: the match runs at full speed again");
        overload->is_logged = false;
    }
    if (overload->dilation > 0) {
        overload->drops_logged = ticks_dropped;
    } else if (ticks_dropped > overload->drops_logged && seconds >= overload->drop_quiet_until) {
        fh_log(overload->logger, FH_LOG_WARNING,
               "behind: the server could not catch up, and dropped %" PRIu64 " of its ticks",
               ticks_dropped - overload->drops_logged);
        overload->drops_logged = ticks_dropped;
        overload->drop_quiet_until = seconds + warning_seconds;
    }
}
