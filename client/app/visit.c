#include "client/app/visit.h"

#include "client/inspect.h"

#include <stdlib.h>

/* The client goes on knowing the server by its own address, for what it tells the player. */
static void *connect_through_relay(void *user, const fh_host_def *def, fh_error *error) {
    const fh_transport *enet = fh_enet_transport();
    fh_host_def relayed = *def;
    relayed.address = fh_relay_address(user);
    return enet->connect(enet->user, &relayed, error);
}

static void corrected(void *user, const fh_correction *correction) {
    fh_tally_correction(user, correction);
}

static bool join(fh_visit *visit, const fh_client_options *options, fh_error *error) {
    fh_client_def def = fh_client_defaults();
    def.address = options->address ? options->address : def.address;
    def.name = options->name;
    def.predict_remotes = options->predict_remotes;
    def.reconnect_seconds = options->reconnect_seconds;
    def.logger = fh_console_logger(FH_LOG_INFO);
    def.on_correction = corrected;
    def.user = visit->tally;

    fh_transport transport = *fh_enet_transport();
    if (options->link.text || !options->headless) {
        fh_relay_def relay = {.to = def.address, .spec = options->link.spec, .seed = options->seed};
        visit->relay = fh_relay_create(&relay, error);
        if (!visit->relay) {
            return false;
        }
        transport.connect = connect_through_relay;
        transport.user = visit->relay;
        def.transport = &transport;
    }
    visit->client = fh_client_create(&def, error);
    if (visit->client && options->dumps) {
        visit->saver = fh_desync_saver_create(visit->client, options->dumps, def.logger, error);
        return visit->saver;
    }
    return visit->client;
}

fh_visit *fh_visit_create(const fh_client_options *options, fh_tally *tally, fh_error *error) {
    fh_visit *visit = calloc(1, sizeof *visit);
    if (!visit) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    visit->tally = tally;
    visit->announced = FH_CLIENT_CLOSED;
    if (!join(visit, options, error)) {
        fh_visit_destroy(visit);
        return NULL;
    }
    return visit;
}

void fh_visit_destroy(fh_visit *visit) {
    if (visit) {
        fh_client_destroy(visit->client);
        fh_desync_saver_destroy(visit->saver);
        fh_relay_destroy(visit->relay);
        free(visit);
    }
}

void fh_visit_update(fh_visit *visit, double now) {
    fh_client_update(visit->client, now);
    fh_client_status status = fh_client_state(visit->client);
    /* The library has its own words for a silent server, and the tally for the end. */
    bool worth_a_line = status.phase == FH_CLIENT_CONNECTING || status.phase == FH_CLIENT_PLAYING;
    if (status.phase != visit->announced && worth_a_line) {
        fh_log(fh_console_logger(FH_LOG_INFO), FH_LOG_INFO, "%s", status.message);
    }
    visit->announced = status.phase;
}

void fh_visit_report(const fh_visit *visit) {
    const fh_world *world = fh_client_world(visit->client);
    fh_client_stats stats = fh_client_statistics(visit->client);
    fh_tally_network(visit->tally, &stats, world ? fh_world_tick_rate(world) : 1);
    fh_client_status status = fh_client_state(visit->client);
    if (status.phase == FH_CLIENT_CLOSED || status.phase == FH_CLIENT_RECONNECTING) {
        fh_tally_disconnect(visit->tally, &status);
    }
}
