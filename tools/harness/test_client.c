#include "tools/harness/harness.h"

#include "tools/audit/audit.h"

#include <inttypes.h>

/* At low tick rates, frames are drawn between the ticks too. */
#define LONGEST_FRAME_SECONDS 0.02

enum { LISTED_DESYNCS = 20 };

static bool needs_relay(const fh_harness_def *def) {
    const fh_link_spec *link = &def->link;
    return def->may_block || link->outage_count > 0 || link->rtt_ms > 0 || link->jitter_ms > 0 ||
           link->loss_percent > 0 || link->dup_percent > 0 || link->rate_kbps > 0;
}

static const char *server_address(const fh_harness *harness) {
    return harness->server ? fh_server_address(harness->server) : harness->def.connect;
}

bool fh_test_client_link(fh_test_client *test_client, const fh_link_spec *link, fh_error *error) {
    const fh_harness *harness = test_client->harness;
    if (harness->network) {
        test_client->machine = fh_machine_create(harness->network, link, error);
    } else if (needs_relay(&harness->def)) {
        uint64_t seed = fh_hash_add(harness->def.seed, (uint64_t)test_client->index);
        test_client->relay =
            fh_relay_create(&(fh_relay_def){NULL, server_address(harness), *link, seed}, error);
    } else {
        return true;
    }
    return test_client->machine || test_client->relay;
}

void fh_test_client_block(fh_test_client *test_client, fh_way way, double seconds) {
    test_client->blocked_until = test_client->harness->now + seconds;
    if (test_client->machine) {
        fh_machine_block(test_client->machine, way, seconds);
    } else {
        fh_relay_block(test_client->relay, way, seconds);
    }
}

static void produce(void *user, fh_tick tick) {
    fh_test_client *test_client = user;
    const fh_harness_observer *observer = &test_client->harness->def.observer;
    if (observer->produce) {
        observer->produce(observer->user, test_client, tick);
    }
}

static void report_desync(const fh_test_client *test_client, const fh_correction *correction) {
    const fh_harness *harness = test_client->harness;
    fh_tick tick =
        correction->tick > harness->first_tick ? correction->tick - harness->first_tick : 0;
    cJSON *failure = fh_report_failure(
        harness->def.report, "unexplained",
        "client %d, tick %" PRIu64 ": %s was predicted as %.10g, but the server has %.10g",
        test_client->index, tick, correction->field, correction->predicted, correction->actual);
    fh_failure_locate(failure, test_client->index, tick, correction->field);
    fh_report_number(failure, "predicted", correction->predicted);
    fh_report_number(failure, "actual", correction->actual);
}

static void corrected(void *user, const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual) {
    const fh_test_client *test_client = user;
    const fh_harness_observer *observer = &test_client->harness->def.observer;
    if (correction->cause == FH_CAUSE_UNEXPLAINED &&
        ++test_client->harness->unexplained <= LISTED_DESYNCS) {
        report_desync(test_client, correction);
    }
    if (observer->corrected) {
        observer->corrected(observer->user, test_client, correction, predicted, actual);
    }
}

bool fh_test_client_connect(fh_test_client *test_client, const fh_client_def *def,
                            fh_error *error) {
    fh_test_client_leave(test_client);
    test_client->client = fh_client_create(def, error);
    test_client->counted = (fh_client_stats){0};
    return test_client->client != NULL;
}

bool fh_test_client_join(fh_test_client *test_client, fh_error *error) {
    fh_client_def def = test_client->harness->def.client;
    const fh_harness_observer *observer = &test_client->harness->def.observer;
    if (observer->joining) {
        observer->joining(observer->user, test_client, &def);
    }
    def.name = test_client->name;
    def.address = test_client->relay ? fh_relay_address(test_client->relay)
                                     : server_address(test_client->harness);
    def.transport = test_client->machine ? fh_machine_transport(test_client->machine) : NULL;
    def.hooks.user = test_client;
    fh_client_probe probe = {.produce = produce, .corrected = corrected, .user = test_client};
    const char *folder = test_client->harness->def.dump_folder;
    if (fh_test_client_connect(test_client, &def, error) && folder) {
        test_client->saver = fh_desync_saver_create(test_client->client, folder,
                                                    test_client->harness->def.server.logger, error);
    }
    return test_client->client && (test_client->saver || !folder) &&
           fh_client_add_probe(test_client->client, &probe);
}

void fh_test_client_leave(fh_test_client *test_client) {
    fh_client_destroy(test_client->client);
    fh_desync_saver_destroy(test_client->saver);
    test_client->client = NULL;
    test_client->saver = NULL;
    test_client->pawn = 0;
}

void fh_test_client_give_up(fh_test_client *test_client) {
    fh_harness *harness = test_client->harness;
    fh_client_status status = fh_client_state(test_client->client);
    const char *lead = status.phase == FH_CLIENT_CLOSED ? "" : "did not settle into play: ";
    cJSON *failure =
        fh_report_failure(harness->def.report, "disconnect", "client %d, after %.1f s: %s%s",
                          test_client->index, harness->now, lead, status.message);
    fh_report_number(failure, "client", test_client->index);
    fh_report_text(failure, "reason", fh_reason_name(status.reason));
    harness->disconnects++;
    fh_test_client_leave(test_client);
}

void fh_test_client_update(fh_test_client *test_client) {
    fh_harness *harness = test_client->harness;
    if (harness->def.observer.update) {
        harness->def.observer.update(harness->def.observer.user, test_client);
        return;
    }
    fh_client_update(test_client->client, harness->now);
    test_client->next_frame =
        fmin(fh_client_next_update(test_client->client), harness->now + LONGEST_FRAME_SECONDS);

    fh_client_stats stats = fh_client_statistics(test_client->client);
    fh_totals_add_client(&harness->client_totals, &test_client->counted, &stats);
    if (harness->counting && stats.rollbacks > test_client->counted.rollbacks) {
        int depth = (int)(stats.resimulated_ticks - test_client->counted.resimulated_ticks);
        harness->max_rollback_ticks =
            depth > harness->max_rollback_ticks ? depth : harness->max_rollback_ticks;
    }
    test_client->counted = stats;

    if (fh_client_state(test_client->client).phase == FH_CLIENT_CLOSED) {
        fh_test_client_give_up(test_client);
    } else if (harness->def.observer.frame) {
        harness->def.observer.frame(harness->def.observer.user, test_client);
    }
}
