/* The server's metrics as JSON, for `foothold admin` and --report. */
#include "server/host/service.h"

#include "platform/cli/report.h"
#include "platform/platform.h"
#include "server/host/game.h"
#include "server/inspect.h"

#include <math.h>
#include <stdlib.h>

static double ratio(double part, uint64_t whole) {
    return whole > 0 ? part / (double)whole : 0;
}

static double to_tenths(double value) {
    return round(value * 10) / 10;
}

static void add_tick_times(cJSON *object, const fh_tick_times *times) {
    fh_report_number(object, "server_tick_us.p50", round(fh_tick_times_quantile(times, 0.5) * 1e6));
    fh_report_number(object, "server_tick_us.p99",
                     round(fh_tick_times_quantile(times, 0.99) * 1e6));
    fh_report_number(object, "server_tick_us.max", round(times->longest * 1e6));
}

cJSON *fh_service_status(const fh_service *service) {
    const fh_metrics *metrics = &service->metrics;
    const fh_config *config = &service->first_setup->config;
    const char *level_file = service->level_files.path;
    cJSON *status = cJSON_CreateObject();
    fh_report_text(status, "name", config->name ? config->name : "");
    fh_report_text(status, "version", FH_VERSION);
    fh_report_text(status, "address", fh_server_address(service->server));
    fh_report_text(status, "identity", fh_identity_text(fh_server_identity(service->server)).text);
    fh_report_text(status, "access", fh_setup_access_name(service->setup));
    fh_report_text(status, "state", metrics->is_draining ? "draining" : "running");
    fh_report_number(status, "uptime_s", floor(fh_clock_now() - service->started_at));
    fh_report_text(status, "level", metrics->level);
    fh_report_text(status, "level_file", level_file ? level_file : "");
    fh_report_number(status, "players", metrics->stats.players);
    fh_report_number(status, "max_players", metrics->max_players);
    fh_report_number(status, "pawns", metrics->stats.pawns);
    fh_report_number(status, "bans", metrics->bans);
    fh_report_text(status, "recording", metrics->is_recording ? service->record_path : "");
    fh_report_number(status, "tick_rate", config->tick_rate);
    fh_report_number(status, "time_scale", metrics->stats.time_scale);
    fh_report_large(status, "ticks", metrics->stats.ticks);
    fh_report_large(status, "ticks_dropped", metrics->stats.ticks_dropped);
    add_tick_times(status, &metrics->tick_times);
    fh_settings_describe(&service->settings, cJSON_AddObjectToObject(status, "settings"));
    fh_game_describe(metrics->of_game, status);
    return status;
}

static cJSON *describe_player(const fh_listed_player *player) {
    const fh_player_stats *stats = &player->stats;
    char address[sizeof stats->origin.host + 16];
    (void)snprintf(address, sizeof address, "%s:%d", stats->origin.host, stats->origin.port);
    cJSON *row = cJSON_CreateObject();
    fh_report_number(row, "id", player->id);
    fh_report_text(row, "name", player->name);
    fh_report_text(row, "account", stats->origin.account);
    fh_report_text(row, "address", address);
    fh_report_text(row, "state", stats->connected ? "playing" : "dropped");
    fh_report_number(row, "rtt_ms", round(stats->rtt_ms));
    fh_report_number(row, "jitter_ms", round(stats->jitter_ms));
    fh_report_number(row, "loss_percent", to_tenths(100 * stats->loss));
    fh_report_number(
        row, "missed_percent",
        to_tenths(ratio(100 * (double)stats->counts.missed_inputs, stats->counts.ticks)));
    fh_report_number(row, "buffered", stats->buffered_inputs);
    return row;
}

cJSON *fh_service_describe_players(const fh_service *service) {
    fh_list list = fh_service_players(service);
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; rows && i < list.count; i++) {
        (void)cJSON_AddItemToArray(rows, describe_player((fh_listed_player *)list.items + i));
    }
    free(list.items);
    return rows;
}

cJSON *fh_service_report(const fh_service *service) {
    const fh_server_stats *stats = &service->metrics.stats;
    const fh_player_counts *counts = &stats->counts;
    double rate = service->first_setup->config.tick_rate;
    cJSON *report = fh_report_create();
    fh_report_text(report, "net", "udp");
    fh_report_large(report, "clients", stats->joins);
    fh_report_large(report, "ticks", stats->ticks);
    fh_report_large(report, "ticks_dropped", stats->ticks_dropped);
    fh_report_large(report, "client_ticks", counts->ticks);
    fh_report_large(report, "missed_inputs", counts->missed_inputs);
    fh_report_number(report, "input_wait_ticks_mean",
                     ratio(counts->input_wait_ticks, counts->inputs));
    fh_report_large(report, "presses.applied", counts->presses_applied);
    fh_report_large(report, "disconnects", stats->drops);
    fh_report_large(report, "refusals", stats->refusals);
    fh_report_number(report, "bytes_up_per_client_s",
                     ratio((double)counts->bytes_received * rate, counts->ticks));
    fh_report_number(report, "bytes_down_per_client_s",
                     ratio((double)counts->bytes_sent * rate, counts->ticks));
    fh_report_number(report, "bytes_per_remote_update",
                     ratio((double)counts->remote_update_bits / 8, counts->remote_updates));
    add_tick_times(report, &service->metrics.tick_times);
    fh_report_hash(report, "final_hash", fh_server_hash(service->server));
    fh_game_describe(service->metrics.of_game, report);
    if (stats->drops > 0) {
        (void)fh_report_failure(report, "disconnect", "%.0f connections dropped",
                                (double)stats->drops);
    }
    if (service->recording && !service->metrics.is_recording) {
        (void)fh_report_failure(report, "recording", "%s was cut short", service->record_path);
    }
    return report;
}
