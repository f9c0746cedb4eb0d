/* The metrics in Prometheus's text format. Dashboards rely on these names. */
#include "server/host/metrics_endpoint.h"

#include "platform/cli/game.h"
#include "shared/base/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct metric {
    const char *name, *help;
    double value;
} metric;

/* The bounds of the histogram are powers of two, in microseconds. */
enum { FIRST_DOUBLING = 4, LAST_DOUBLING = 20 };

static void write_head(FILE *out, const char *name, const char *type, const char *help) {
    (void)fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_plain(FILE *out, const char *type, const metric *metrics, int count) {
    for (const metric *each = metrics; each < metrics + count; each++) {
        write_head(out, each->name, type, each->help);
        (void)fprintf(out, "%s %.17g\n", each->name, each->value);
    }
}

static void write_info(FILE *out, const fh_metrics *metrics) {
    char level[sizeof metrics->level];
    memcpy(level, metrics->level, sizeof level);
    fh_make_printable(level);
    write_head(out, "foothold_info", "gauge", "The release, and the name of the level.");
    (void)fputs("foothold_info{version=\"" FH_VERSION "\",level=\"", out);
    for (const char *letter = level; *letter; letter++) {
        (void)fprintf(out, "%s%c", *letter == '"' || *letter == '\\' ? "\\" : "", *letter);
    }
    (void)fputs("\"} 1\n", out);
}

static void write_gauges(FILE *out, const fh_metrics *metrics) {
    const metric gauges[] = {
        {"foothold_players", "Players, with those that have dropped and may come back.",
         metrics->stats.players},
        {"foothold_max_players", "How many players fit.", metrics->max_players},
        {"foothold_pawns", "Pawns, with and without a player.", metrics->stats.pawns},
        {"foothold_bans", "Bans in force.", metrics->bans},
        {"foothold_draining", "1 once the server has been asked to stop.", metrics->is_draining},
        {"foothold_recording", "1 while a replay is being written.", metrics->is_recording},
        {"foothold_time_scale", "The speed of the match: below 1 while the server is overloaded.",
         metrics->stats.time_scale},
    };
    write_plain(out, "gauge", gauges, FH_COUNT(gauges));
}

#define COUNTER(name, help, count)                                                                 \
    { "foothold_" name "_total", help, (double)(count) }

static void write_counters(FILE *out, const fh_metrics *metrics) {
    const fh_server_stats *stats = &metrics->stats;
    const fh_player_counts *counts = &stats->counts;
    const metric counters[] = {
        COUNTER("ticks", "Ticks run.", stats->ticks),
        COUNTER("dropped_ticks", "Ticks given up after a hitch, or by slowing down.",
                stats->ticks_dropped),
        COUNTER("joins", "Players that have joined.", stats->joins),
        COUNTER("drops", "Players that lost their connection.", stats->drops),
        COUNTER("resumes", "Players that came back to their pawn.", stats->resumes),
        COUNTER("player_ticks", "Ticks played, added up over players.", counts->ticks),
        COUNTER("missed_inputs", "Player ticks whose input had not come.", counts->missed_inputs),
        COUNTER("late_inputs", "Inputs that came after their tick.", counts->late_inputs),
        COUNTER("early_inputs", "Inputs refused as too far ahead.", counts->early_inputs),
        COUNTER("snapshots", "Snapshots sent.", counts->snapshots),
        COUNTER("sent_bytes", "UDP payload sent to players.", counts->bytes_sent),
        COUNTER("received_bytes", "UDP payload received from players.", counts->bytes_received),
        COUNTER("queries", "Queries answered, such as those of foothold ping.", stats->queries),
        COUNTER("half_open_connections", "Connections begun and never completed.",
                stats->half_open),
        COUNTER("ignored_connections", "Requests to connect from an address that has too many.",
                stats->turned_away),
        COUNTER("malformed_messages", "Datagrams and messages that made no sense.",
                stats->malformed),
        COUNTER("forged_messages", "Messages that failed authentication.", stats->forged),
        COUNTER("duplicate_messages", "Messages seen before.", stats->duplicates),
        COUNTER("flooded_messages", "Messages dropped as too many from one client.",
                stats->flooded),
        COUNTER("reloads", "Configurations and levels loaded since the start.", metrics->reloads),
        COUNTER("failed_reloads", "Configurations and levels refused.", metrics->failed_reloads),
    };
    write_plain(out, "counter", counters, FH_COUNT(counters));
}

static void write_by_reason(FILE *out, const char *name, const char *help, const uint64_t *counts) {
    write_head(out, name, "counter", help);
    for (int reason = FH_REASON_NONE + 1; reason < FH_REASON_LIMIT; reason++) {
        const char *label = fh_reason_name((fh_reason)reason);
        if (strcmp(label, fh_reason_name(FH_REASON_NONE)) != 0) {
            (void)fprintf(out, "%s{reason=\"%s\"} %" PRIu64 "\n", name, label, counts[reason]);
        }
    }
}

static void write_by_transport(FILE *out, const char *name, const char *type, const char *help,
                               const uint64_t *counts) {
    write_head(out, name, type, help);
    (void)fprintf(out,
                  "%s{transport=\"webrtc\"} %" PRIu64 "\n%s{transport=\"websocket\"} %" PRIu64 "\n",
                  name, counts[FH_WEBRTC], name, counts[FH_WEBSOCKET]);
}

static void write_web(FILE *out, const fh_web_stats *web) {
    const metric requests =
        COUNTER("web_requests", "HTTP requests to the page's port.", web->requests);
    write_plain(out, "counter", &requests, 1);
    write_by_transport(out, "foothold_web_connections", "gauge", "Browsers that are connected.",
                       web->connections);
    write_by_transport(out, "foothold_web_opened_connections_total", "counter",
                       "Connections from browsers.", web->opened);
    write_by_transport(out, "foothold_web_refused_connections_total", "counter",
                       "Connections that a limit kept out or ended.", web->refused);
    write_by_transport(out, "foothold_web_malformed_messages_total", "counter",
                       "Checks, packets and frames that made no sense.", web->malformed);
    write_by_transport(out, "foothold_web_dropped_datagrams_total", "counter",
                       "Datagrams dropped as too many from a browser, or for its socket.",
                       web->dropped);
}

static void write_tick_times(FILE *out, const fh_tick_times *times) {
    static const char name[] = "foothold_tick_duration_seconds";
    write_head(out, name, "histogram", "How long a tick took, with its networking.");
    uint64_t within = 0;
    for (int i = 0; i <= LAST_DOUBLING * FH_BUCKETS_A_DOUBLING; i++) {
        within += times->buckets[i];
        int doubling = i / FH_BUCKETS_A_DOUBLING;
        if (i % FH_BUCKETS_A_DOUBLING == 0 && doubling >= FIRST_DOUBLING) {
            (void)fprintf(out, "%s_bucket{le=\"%.9g\"} %" PRIu64 "\n", name, ldexp(1e-6, doubling),
                          within);
        }
    }
    (void)fprintf(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum %.9g\n%s_count %" PRIu64 "\n",
                  name, times->count, name, times->seconds, name, times->count);
}

/* A game's help is its own text, in which a backslash or a line break would mean something. */
static void write_game(FILE *out, const fh_metrics *metrics) {
    const fh_game *game = fh_program_game();
    for (int i = 0; i < game->metric_count; i++) {
        const fh_game_metric *own = &game->metrics[i];
        char name[sizeof "foothold_game__total" + FH_MAX_NAME_BYTES], help[256];
        (void)snprintf(name, sizeof name, "foothold_game_%s%s", own->name,
                       own->is_counter ? "_total" : "");
        (void)snprintf(help, sizeof help, "%s", own->help ? own->help : own->name);
        fh_make_printable(help);
        for (char *slash; (slash = strchr(help, '\\'));) {
            *slash = '/';
        }
        write_plain(out, own->is_counter ? "counter" : "gauge",
                    &(metric){name, help, metrics->of_game[i]}, 1);
    }
}

static double resident_bytes(void) {
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    const char *second = strchr(text, ' ');
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

static void write_process(FILE *out, double started_at) {
    struct timespec used = {0};
    (void)clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    const metric counter = {"process_cpu_seconds_total", "User and system CPU time.",
                            (double)used.tv_sec + (double)used.tv_nsec * 1e-9};
    const metric gauges[] = {
        {"process_resident_memory_bytes", "Resident memory.", resident_bytes()},
        {"process_start_time_seconds", "When the server started, in Unix time.", started_at},
    };
    write_plain(out, "counter", &counter, 1);
    write_plain(out, "gauge", gauges, FH_COUNT(gauges));
}

void fh_metrics_endpoint_write(FILE *out, const fh_metrics *metrics, double started_at) {
    write_info(out, metrics);
    write_gauges(out, metrics);
    write_counters(out, metrics);
    write_by_reason(out, "foothold_refusals_total", "Connections that ended before they joined.",
                    metrics->stats.refusals_by_reason);
    write_by_reason(out, "foothold_departures_total", "Players that have left for good.",
                    metrics->departures);
    write_tick_times(out, &metrics->tick_times);
    if (metrics->has_web) {
        write_web(out, &metrics->web);
    }
    write_game(out, metrics);
    write_process(out, started_at);
}
