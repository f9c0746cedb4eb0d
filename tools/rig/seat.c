#include "tools/rig/seat.h"

#include "tools/audit/audit.h"

#include <inttypes.h>
#include <stdio.h>

/* At low tick rates, frames are drawn between the ticks too. */
#define LONGEST_FRAME_SECONDS 0.02

enum { LISTED_DESYNCS = 20 };

static bool needs_relay(const fh_rig_def *def) {
    const fh_link_spec *link = &def->link;
    return def->may_block || link->outage_count > 0 || link->rtt_ms > 0 || link->jitter_ms > 0 ||
           link->loss_percent > 0 || link->dup_percent > 0 || link->rate_kbps > 0;
}

static const char *server_address(const fh_rig *rig) {
    return rig->server ? fh_server_address(rig->server) : rig->def.connect;
}

bool fh_seat_open(fh_seat *seat, fh_rig *rig, int index, fh_error *error) {
    *seat = (fh_seat){.rig = rig, .index = index};
    (void)snprintf(seat->name, sizeof seat->name, "bot %d", index);
    fh_link_spec link = rig->def.link;
    link.outage_count = 0;
    if (rig->network) {
        seat->machine = fh_machine_create(rig->network, &link, error);
        return seat->machine && fh_seat_join(seat, error);
    }
    if (needs_relay(&rig->def)) {
        uint64_t seed = fh_hash_add(rig->def.seed, (uint64_t)index);
        seat->relay =
            fh_relay_create(&(fh_relay_def){NULL, server_address(rig), link, seed}, error);
        return seat->relay && fh_seat_join(seat, error);
    }
    return fh_seat_join(seat, error);
}

void fh_seat_close(fh_seat *seat) {
    fh_seat_leave(seat);
    fh_relay_destroy(seat->relay);
    seat->relay = NULL;
}

void fh_seat_arm_outages(fh_seat *seat) {
    fh_link_spec link = seat->rig->def.link;
    for (int i = 0; i < link.outage_count; i++) {
        link.outages[i].start += seat->rig->now;
    }
    if (seat->machine) {
        fh_machine_link(seat->machine)->spec = link;
    } else if (seat->relay) {
        fh_relay_set_spec(seat->relay, &link);
    }
}

void fh_seat_block(fh_seat *seat, fh_way way, double seconds) {
    if (seat->machine) {
        fh_machine_block(seat->machine, way, seconds);
    } else {
        fh_relay_block(seat->relay, way, seconds);
    }
}

static void produce(void *user, fh_tick tick) {
    fh_seat *seat = user;
    const fh_rig_observer *observer = &seat->rig->def.observer;
    if (observer->produce) {
        observer->produce(observer->user, seat, tick);
    }
}

static void report_desync(const fh_seat *seat, const fh_correction *correction) {
    const fh_rig *rig = seat->rig;
    fh_tick tick = correction->tick > rig->first_tick ? correction->tick - rig->first_tick : 0;
    cJSON *failure = fh_report_failure(
        rig->def.report, "unexplained",
        "client %d, tick %" PRIu64 ": %s was predicted as %.9g, but the server has %.9g",
        seat->index, tick, correction->field, correction->predicted, correction->actual);
    fh_failure_locate(failure, seat->index, tick, correction->field);
    fh_report_number(failure, "predicted", correction->predicted);
    fh_report_number(failure, "actual", correction->actual);
}

static void corrected(void *user, const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual) {
    (void)predicted;
    const fh_seat *seat = user;
    const fh_rig_observer *observer = &seat->rig->def.observer;
    if (correction->cause == FH_CAUSE_UNEXPLAINED && ++seat->rig->unexplained <= LISTED_DESYNCS) {
        report_desync(seat, correction);
    }
    if (observer->corrected) {
        observer->corrected(observer->user, seat, correction, actual);
    }
}

bool fh_seat_join(fh_seat *seat, fh_error *error) {
    fh_client_def def = seat->rig->def.client;
    def.name = seat->name;
    def.address = seat->relay ? fh_relay_address(seat->relay) : server_address(seat->rig);
    def.transport = seat->machine ? fh_machine_transport(seat->machine) : NULL;
    def.hooks.user = seat;
    seat->client = fh_client_create(&def, error);
    seat->counted = (fh_client_stats){0};
    fh_client_probe probe = {.produce = produce, .corrected = corrected, .user = seat};
    const char *folder = seat->rig->def.dump_folder;
    if (seat->client && folder) {
        seat->saver =
            fh_desync_saver_create(seat->client, folder, seat->rig->def.server.logger, error);
    }
    return seat->client && (seat->saver || !folder) && fh_client_add_probe(seat->client, &probe);
}

void fh_seat_leave(fh_seat *seat) {
    fh_client_destroy(seat->client);
    fh_desync_saver_destroy(seat->saver);
    seat->client = NULL;
    seat->saver = NULL;
    seat->pawn = 0;
}

void fh_seat_give_up(fh_seat *seat) {
    fh_rig *rig = seat->rig;
    fh_client_status status = fh_client_state(seat->client);
    const char *lead = status.phase == FH_CLIENT_CLOSED ? "" : "did not settle into play: ";
    cJSON *failure =
        fh_report_failure(rig->def.report, "disconnect", "client %d, after %.1f s: %s%s",
                          seat->index, rig->now, lead, status.message);
    fh_report_number(failure, "client", seat->index);
    fh_report_text(failure, "reason", fh_reason_name(status.reason));
    rig->disconnects++;
    fh_seat_leave(seat);
}

void fh_seat_update(fh_seat *seat) {
    fh_rig *rig = seat->rig;
    fh_client_update(seat->client, rig->now);
    seat->next_frame = fmin(fh_client_next_update(seat->client), rig->now + LONGEST_FRAME_SECONDS);

    fh_client_stats stats = fh_client_statistics(seat->client);
    fh_totals_add_client(&rig->clients, &seat->counted, &stats);
    if (rig->counting && stats.rollbacks > seat->counted.rollbacks) {
        int depth = (int)(stats.resimulated_ticks - seat->counted.resimulated_ticks);
        rig->max_rollback_ticks = depth > rig->max_rollback_ticks ? depth : rig->max_rollback_ticks;
    }
    seat->counted = stats;

    if (fh_client_state(seat->client).phase == FH_CLIENT_CLOSED) {
        fh_seat_give_up(seat);
    } else if (rig->def.observer.frame) {
        rig->def.observer.frame(rig->def.observer.user, seat);
    }
}
