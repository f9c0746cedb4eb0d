#include "tools/harness/harness.h"

#include "tools/audit/audit.h"

#include <inttypes.h>

/* At low tick rates, frames are drawn between the ticks too. */
#define LONGEST_FRAME_SECONDS 0.02

enum { LISTED_DESYNCS = 20 };

static bool needs_relay(const fh_harness_def *def) {
    const fh_link_spec *link = &def->link;
    return def->may_block || link->outage_count > 0 || link->rtt_ms > 0 || link->jitter_ms > 0 ||
           link->loss_percent > 0 || link->dup_percent > 0 || link->rate_kbps > 0 ||
           link->mtu_bytes > 0;
}

static const char *server_address(const fh_harness *harness) {
    return harness->server ? fh_server_address(harness->server) : harness->def.connect;
}

bool fh_test_client_link(fh_test_client *self, const fh_link_spec *link, fh_error *error) {
    const fh_harness *harness = self->harness;
    if (harness->network) {
        self->machine = fh_machine_create(harness->network, link, error);
    } else if (needs_relay(&harness->def)) {
        uint64_t seed = fh_hash_add(harness->def.seed, (uint64_t)self->index);
        self->relay =
            fh_relay_create(&(fh_relay_def){NULL, server_address(harness), *link, seed}, error);
    } else {
        return true;
    }
    return self->machine || self->relay;
}

void fh_test_client_block(fh_test_client *self, fh_way way, double seconds) {
    self->blocked_until = self->harness->now + seconds;
    if (self->machine) {
        fh_machine_block(self->machine, way, seconds);
    } else {
        fh_relay_block(self->relay, way, seconds);
    }
}

static void produce(void *user, fh_tick tick) {
    fh_test_client *self = user;
    const fh_harness_observer *observer = &self->harness->def.observer;
    if (observer->produce) {
        observer->produce(observer->user, self, tick);
    }
}

/* A snapshot must have room for the evidence of any link up to `mobile` that is never cut. */
static bool excuses_lost_evidence(const fh_harness_def *def) {
    const fh_link_spec *link = &def->link;
    fh_link_spec mobile = {0};
    (void)fh_link_parse("mobile", &mobile, NULL);
    return def->may_block || link->outage_count > 0 || link->rtt_ms > mobile.rtt_ms ||
           link->jitter_ms > mobile.jitter_ms || link->loss_percent > mobile.loss_percent ||
           link->burst > 1 || link->rate_kbps > 0;
}

static void report_failure(const fh_test_client *self, const fh_correction *correction,
                           const char *remark) {
    const fh_harness *harness = self->harness;
    fh_tick tick =
        correction->tick > harness->first_tick ? correction->tick - harness->first_tick : 0;
    cJSON *failure = fh_report_failure(
        harness->def.report, fh_cause_name(correction->cause),
        "client %d, tick %" PRIu64 ": %s was predicted as %.10g, but should be %.10g%s",
        self->index, tick, correction->field, correction->predicted, correction->actual, remark);
    fh_failure_locate(failure, self->index, tick, correction->field);
    fh_report_number(failure, "predicted", correction->predicted);
    fh_report_number(failure, "actual", correction->actual);
}

static void corrected(void *user, const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual) {
    const fh_test_client *self = user;
    fh_harness *harness = self->harness;
    const fh_harness_observer *observer = &harness->def.observer;
    if (correction->cause == FH_CAUSE_UNEXPLAINED && ++harness->unexplained <= LISTED_DESYNCS) {
        report_failure(self, correction, "");
    }
    if (correction->cause == FH_CAUSE_UNPROVED && ++harness->unproved <= LISTED_DESYNCS &&
        harness->def.needs_proof && !excuses_lost_evidence(&harness->def)) {
        report_failure(self, correction, ", and the evidence of why did not fit in a snapshot");
    }
    if (observer->corrected) {
        observer->corrected(observer->user, self, correction, predicted, actual);
    }
}

static fh_client *any_client(const fh_harness *harness) {
    for (int i = 0; i < harness->def.client_count; i++) {
        if (harness->clients[i].client) {
            return harness->clients[i].client;
        }
    }
    return NULL;
}

static bool start_client(fh_test_client *self, const fh_client_def *def, bool shares,
                         fh_error *error) {
    fh_test_client_leave(self);
    self->client = fh_client_create_beside(def, shares ? any_client(self->harness) : NULL, error);
    self->counted = (fh_client_stats){0};
    return self->client != NULL;
}

bool fh_test_client_connect(fh_test_client *self, const fh_client_def *def, fh_error *error) {
    return start_client(self, def, false, error);
}

bool fh_test_client_join(fh_test_client *self, fh_error *error) {
    fh_client_def def = self->harness->def.client;
    const fh_harness_observer *observer = &self->harness->def.observer;
    if (observer->joining) {
        observer->joining(observer->user, self, &def);
    }
    def.name = self->name;
    def.address = self->relay ? fh_relay_address(self->relay) : server_address(self->harness);
    def.transport = self->machine ? fh_machine_transport(self->machine) : NULL;
    def.hooks.user = self;
    fh_client_probe probe = {.produce = produce, .corrected = corrected, .user = self};
    const char *folder = self->harness->def.dump_folder;
    if (!start_client(self, &def, def.rules == self->harness->def.client.rules, error)) {
        return false;
    }
    fh_client_audit(self->client);
    if (folder) {
        self->saver =
            fh_desync_saver_create(self->client, folder, self->harness->def.server.logger, error);
    }
    return (self->saver || !folder) && fh_client_add_probe(self->client, &probe);
}

void fh_test_client_leave(fh_test_client *self) {
    if (self->client) {
        fh_client_finish_audit(self->client);
    }
    fh_test_client_destroy(self);
}

void fh_test_client_destroy(fh_test_client *self) {
    fh_client_destroy(self->client);
    fh_desync_saver_destroy(self->saver);
    self->client = NULL;
    self->saver = NULL;
    self->pawn = 0;
}

void fh_test_client_give_up(fh_test_client *self) {
    fh_harness *harness = self->harness;
    fh_client_status status = fh_client_state(self->client);
    const char *lead = status.phase == FH_CLIENT_CLOSED ? "" : "did not settle into play: ";
    cJSON *failure =
        fh_report_failure(harness->def.report, "disconnect", "client %d, after %.1f s: %s%s",
                          self->index, harness->now, lead, status.message);
    fh_report_number(failure, "client", self->index);
    fh_report_text(failure, "reason", fh_reason_name(status.reason));
    harness->disconnects++;
    fh_test_client_leave(self);
}

void fh_test_client_update(fh_test_client *self) {
    fh_harness *harness = self->harness;
    if (harness->def.observer.update) {
        harness->def.observer.update(harness->def.observer.user, self);
        return;
    }
    fh_client_update(self->client, harness->now);
    self->next_frame =
        fmin(fh_client_next_update(self->client), harness->now + LONGEST_FRAME_SECONDS);

    fh_client_stats stats = fh_client_statistics(self->client);
    fh_totals_add_client(&harness->client_totals, &self->counted, &stats);
    if (harness->counting && stats.rollbacks > self->counted.rollbacks) {
        int depth = (int)(stats.resimulated_ticks - self->counted.resimulated_ticks);
        harness->max_rollback_ticks =
            depth > harness->max_rollback_ticks ? depth : harness->max_rollback_ticks;
    }
    self->counted = stats;

    if (fh_client_state(self->client).phase == FH_CLIENT_CLOSED) {
        fh_test_client_give_up(self);
    } else if (harness->def.observer.frame) {
        harness->def.observer.frame(harness->def.observer.user, self);
    }
}
