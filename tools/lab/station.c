#include "tools/lab/station.h"

#include "tools/audit/audit.h"

#include <inttypes.h>
#include <stdio.h>

/* At low tick rates, frames are drawn between the ticks too. */
#define LONGEST_FRAME_SECONDS 0.02

enum { LISTED_DESYNCS = 20 };

static bool needs_relay(const fh_lab_def *def) {
    const fh_link_spec *link = &def->link;
    return def->may_block || link->outage_count > 0 || link->rtt_ms > 0 || link->jitter_ms > 0 ||
           link->loss_percent > 0 || link->dup_percent > 0 || link->rate_kbps > 0;
}

static const char *server_address(const fh_lab *lab) {
    return lab->server ? fh_server_address(lab->server) : lab->def.connect;
}

bool fh_station_open(fh_station *station, fh_lab *lab, int index, fh_error *error) {
    *station = (fh_station){.lab = lab, .index = index};
    (void)snprintf(station->name, sizeof station->name, "bot %d", index);
    fh_link_spec link = lab->def.link;
    link.outage_count = 0;
    if (lab->network) {
        station->machine = fh_machine_create(lab->network, &link, error);
        return station->machine && fh_station_join(station, error);
    }
    if (needs_relay(&lab->def)) {
        uint64_t seed = fh_hash_add(lab->def.seed, (uint64_t)index);
        station->relay =
            fh_relay_create(&(fh_relay_def){NULL, server_address(lab), link, seed}, error);
        return station->relay && fh_station_join(station, error);
    }
    return fh_station_join(station, error);
}

void fh_station_close(fh_station *station) {
    fh_station_leave(station);
    fh_relay_destroy(station->relay);
    station->relay = NULL;
}

void fh_station_arm_outages(fh_station *station) {
    fh_link_spec link = station->lab->def.link;
    for (int i = 0; i < link.outage_count; i++) {
        link.outages[i].start += station->lab->now;
    }
    if (station->machine) {
        fh_machine_link(station->machine)->spec = link;
    } else if (station->relay) {
        fh_relay_set_spec(station->relay, &link);
    }
}

void fh_station_block(fh_station *station, fh_way way, double seconds) {
    station->blocked_until = station->lab->now + seconds;
    if (station->machine) {
        fh_machine_block(station->machine, way, seconds);
    } else {
        fh_relay_block(station->relay, way, seconds);
    }
}

static void produce(void *user, fh_tick tick) {
    fh_station *station = user;
    const fh_lab_observer *observer = &station->lab->def.observer;
    if (observer->produce) {
        observer->produce(observer->user, station, tick);
    }
}

static void report_desync(const fh_station *station, const fh_correction *correction) {
    const fh_lab *lab = station->lab;
    fh_tick tick = correction->tick > lab->first_tick ? correction->tick - lab->first_tick : 0;
    cJSON *failure = fh_report_failure(
        lab->def.report, "unexplained",
        "client %d, tick %" PRIu64 ": %s was predicted as %.10g, but the server has %.10g",
        station->index, tick, correction->field, correction->predicted, correction->actual);
    fh_failure_locate(failure, station->index, tick, correction->field);
    fh_report_number(failure, "predicted", correction->predicted);
    fh_report_number(failure, "actual", correction->actual);
}

static void corrected(void *user, const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual) {
    const fh_station *station = user;
    const fh_lab_observer *observer = &station->lab->def.observer;
    if (correction->cause == FH_CAUSE_UNEXPLAINED &&
        ++station->lab->unexplained <= LISTED_DESYNCS) {
        report_desync(station, correction);
    }
    if (observer->corrected) {
        observer->corrected(observer->user, station, correction, predicted, actual);
    }
}

bool fh_station_join(fh_station *station, fh_error *error) {
    fh_client_def def = station->lab->def.client;
    const fh_lab_observer *observer = &station->lab->def.observer;
    if (observer->joining) {
        observer->joining(observer->user, station, &def);
    }
    def.name = station->name;
    def.address = station->relay ? fh_relay_address(station->relay) : server_address(station->lab);
    def.transport = station->machine ? fh_machine_transport(station->machine) : NULL;
    def.hooks.user = station;
    station->client = fh_client_create(&def, error);
    station->counted = (fh_client_stats){0};
    fh_client_probe probe = {.produce = produce, .corrected = corrected, .user = station};
    const char *folder = station->lab->def.dump_folder;
    if (station->client && folder) {
        station->saver =
            fh_desync_saver_create(station->client, folder, station->lab->def.server.logger, error);
    }
    return station->client && (station->saver || !folder) &&
           fh_client_add_probe(station->client, &probe);
}

void fh_station_leave(fh_station *station) {
    fh_client_destroy(station->client);
    fh_desync_saver_destroy(station->saver);
    station->client = NULL;
    station->saver = NULL;
    station->pawn = 0;
}

void fh_station_give_up(fh_station *station) {
    fh_lab *lab = station->lab;
    fh_client_status status = fh_client_state(station->client);
    const char *lead = status.phase == FH_CLIENT_CLOSED ? "" : "did not settle into play: ";
    cJSON *failure =
        fh_report_failure(lab->def.report, "disconnect", "client %d, after %.1f s: %s%s",
                          station->index, lab->now, lead, status.message);
    fh_report_number(failure, "client", station->index);
    fh_report_text(failure, "reason", fh_reason_name(status.reason));
    lab->disconnects++;
    fh_station_leave(station);
}

void fh_station_update(fh_station *station) {
    fh_lab *lab = station->lab;
    fh_client_update(station->client, lab->now);
    station->next_frame =
        fmin(fh_client_next_update(station->client), lab->now + LONGEST_FRAME_SECONDS);

    fh_client_stats stats = fh_client_statistics(station->client);
    fh_totals_add_client(&lab->clients, &station->counted, &stats);
    if (lab->counting && stats.rollbacks > station->counted.rollbacks) {
        int depth = (int)(stats.resimulated_ticks - station->counted.resimulated_ticks);
        lab->max_rollback_ticks = depth > lab->max_rollback_ticks ? depth : lab->max_rollback_ticks;
    }
    station->counted = stats;

    if (fh_client_state(station->client).phase == FH_CLIENT_CLOSED) {
        fh_station_give_up(station);
    } else if (lab->def.observer.frame) {
        lab->def.observer.frame(lab->def.observer.user, station);
    }
}
