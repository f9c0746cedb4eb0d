#include "client/source/online.h"

#include "platform/cli/game.h"
#include "platform/platform.h"

#include <foothold/game_client.h>
#include <stdio.h>

static void announce(fh_online *online, const fh_client_status *status) {
    /* The library has its own words for a silent server, and the report for the end. */
    bool is_news = status->phase == FH_CLIENT_CONNECTING || status->phase == FH_CLIENT_PLAYING;
    if (status->phase != online->announced && is_news) {
        fh_log(online->source.report->logger, FH_LOG_INFO, "%s", status->message);
    }
    online->announced = status->phase;
}

void fh_online_read_view(fh_online *online, double now) {
    fh_session_source *source = &online->source;
    fh_client *client = online->client;
    fh_net_graph_update(online->graph, now);
    fh_client_status status = fh_client_state(client);
    source->has_ended = status.phase == FH_CLIENT_CLOSED;
    source->world = fh_client_world(client);
    source->level = source->world ? fh_world_level(source->world) : NULL;
    source->pawn_count = fh_client_view(client, source->pawns, source->pawn_capacity);
    if (source->world) {
        fh_client_stats stats = fh_client_statistics(client);
        source->seconds_played += (double)(stats.ticks - online->ticks_counted) /
                                  fh_world_tick_rate(source->world) / stats.time_scale;
        online->ticks_counted = stats.ticks;
    }
    for (fh_event event; fh_client_next_event(client, &event);) {
        if (event.pawn == status.pawn && source->pawn_count > 0) {
            fh_source_take_event(source, &event);
        }
    }
}

static void update(fh_session_source *source, double now) {
    fh_online *online = (fh_online *)source;
    (void)fh_client_input(online->client, &source->input);
    fh_client_update(online->client, now);
    fh_client_status status = fh_client_state(online->client);
    announce(online, &status);
    fh_online_read_view(online, now);
}

bool fh_online_solid(const fh_session_source *source, fh_solid_id id, fh_solid_info *info) {
    return fh_client_solid(((const fh_online *)source)->client, id, info);
}

int fh_online_objects(const fh_session_source *source, fh_object *objects, int capacity) {
    return fh_client_objects(((const fh_online *)source)->client, NULL, objects, capacity);
}

static void wait_for_traffic(fh_session_source *source) {
    fh_client *client = ((fh_online *)source)->client;
    double seconds = fmax(fh_client_next_update(client) - fh_clock_now(), 0);
    if (!fh_client_wait(client, seconds)) {
        fh_sleep(seconds);
    }
}

void fh_online_close(fh_session_source *source) {
    fh_online *online = (fh_online *)source;
    if (online->client) {
        fh_client_stats stats = fh_client_statistics(online->client);
        fh_client_status status = fh_client_state(online->client);
        fh_client_report_network(source->report, &stats, source->seconds_played);
        if (status.phase == FH_CLIENT_CLOSED || status.phase == FH_CLIENT_RECONNECTING) {
            fh_client_report_disconnect(source->report, &status);
        }
    }
    fh_client_destroy(online->client);
    fh_net_graph_destroy(online->graph);
    fh_desync_saver_destroy(online->saver);
    fh_relay_destroy(online->relay);
}

static void *connect_through_relay(void *user, const fh_host_def *def, fh_error *error) {
    const fh_transport *enet = fh_enet_transport();
    fh_host_def relayed = *def;
    relayed.address = fh_relay_address(user);
    return enet->connect(enet->user, &relayed, error);
}

static void corrected(void *user, const fh_correction *correction) {
    fh_client_report_correction(user, correction);
}

static bool log_in(fh_online *online, fh_client_def *def, fh_error *error) {
    const fh_client_options *options = online->source.options;
    fh_login *login = &online->login;
    *login = options->login;
    if (!fh_login_prepare(login, def->address, def->logger, &def->credentials, error)) {
        return false;
    }
    if (options->password && *options->password) {
        (void)snprintf(login->password, sizeof login->password, "%s", options->password);
        def->credentials.password = login->password;
    }
    return true;
}

fh_client_def fh_online_def(const fh_online *online) {
    const fh_session_source *source = &online->source;
    const fh_client_options *options = source->options;
    fh_client_def def = fh_client_defaults();
    def.rules = fh_program_rules();
    def.name = options->name;
    def.predict_remotes =
        options->predict_remotes || !(options->headless || options->no_predict_remotes);
    def.input_delay_ticks = options->input_delay_ticks;
    def.reconnect_seconds = options->reconnect_seconds;
    def.logger = source->report->logger;
    def.hooks = source->hooks;
    def.on_correction = corrected;
    def.user = source->report;
    return def;
}

bool fh_online_connect(fh_online *online, const fh_client_def *def, fh_error *error) {
    fh_session_source *source = &online->source;
    source->bot.client = online->client = fh_client_create(def, error);
    if (!online->client) {
        return false;
    }
    source->game = fh_program_rules() ? fh_program_game() : NULL;
    source->game_state = fh_client_game_state(online->client);
    online->graph = fh_net_graph_create(online->client, error);
    if (online->graph && source->options->dumps) {
        online->saver =
            fh_desync_saver_create(online->client, source->options->dumps, def->logger, error);
        return online->saver;
    }
    return online->graph;
}

static bool join(fh_session_source *source, fh_error *error) {
    fh_online *online = (fh_online *)source;
    const fh_client_options *options = source->options;
    online->announced = FH_CLIENT_CLOSED;
    fh_client_def def = fh_online_def(online);
    def.address = options->address ? options->address : def.address;
    if (!log_in(online, &def, error)) {
        return false;
    }

    /* A window always has a relay, since a key can spoil the link at any time. */
    fh_transport transport = *fh_enet_transport();
    if (options->link.text || !options->headless) {
        fh_relay_def relay = {.to = def.address, .spec = options->link.spec, .seed = options->seed};
        online->relay = fh_relay_create(&relay, error);
        if (!online->relay) {
            return false;
        }
        transport.connect = connect_through_relay;
        transport.user = online->relay;
        def.transport = &transport;
    }
    return fh_online_connect(online, &def, error);
}

const fh_source_kind fh_online_kind = {sizeof(fh_online),
                                       join,
                                       update,
                                       fh_online_solid,
                                       wait_for_traffic,
                                       fh_online_close,
                                       fh_online_objects,
                                       .has_client = true};

fh_online *fh_source_online(fh_session_source *source) {
    return source && source->kind->has_client ? (fh_online *)source : NULL;
}

fh_link_spec fh_online_cycle_link(fh_online *online, int step) {
    int choices = 1;
    while (fh_link_preset(choices - 1)) {
        choices++;
    }
    online->link_preset = (online->link_preset + step + choices) % choices;
    fh_link_spec spec = online->source.options->link.spec;
    if (online->link_preset > 0) {
        (void)fh_link_parse(fh_online_link_name(online), &spec, NULL);
    }
    if (online->local_link) {
        online->local_link->spec = spec;
    } else {
        fh_relay_set_spec(online->relay, &spec);
    }
    return spec;
}

const char *fh_online_link_name(const fh_online *online) {
    return online->link_preset > 0 ? fh_link_preset(online->link_preset - 1)
                                   : online->source.options->link.text;
}
