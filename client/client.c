#include "client/internal.h"

#include "client/game/hooks.h"
#include "proto/session/fingerprint.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

/* While there are no ticks to run, messages still have to be read. */
static const double idle_seconds = 0.01;

fh_client_def fh_client_defaults(void) {
    return (fh_client_def){.address = "127.0.0.1",
                           .name = "player",
                           .max_predicted_remotes = 8,
                           .connect_seconds = 6,
                           .reconnect_seconds = 30};
}

static bool check_def(const fh_client_def *def, fh_error *error) {
    if (!def->address) {
        return fh_fail(error, FH_ERROR_INVALID, "the client has no address to connect to");
    }
    if (def->name && strlen(def->name) > FH_MAX_PLAYER_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a player's name has %d bytes at most",
                       FH_MAX_PLAYER_NAME_BYTES);
    }
    if (def->max_predicted_remotes < 1 || def->max_predicted_remotes > FH_MAX_PREDICTED_REMOTES) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "max_predicted_remotes is %d, but must be from 1 to %d",
                       def->max_predicted_remotes, FH_MAX_PREDICTED_REMOTES);
    }
    return (def->connect_seconds > 0 && def->reconnect_seconds > 0) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "connect_seconds and reconnect_seconds must be above 0");
}

static bool take_secrets(fh_client *client, fh_error *error) {
    if (!fh_credentials_init(&client->secrets, &client->def.credentials, error)) {
        return false;
    }
    client->def.credentials = (fh_credentials){0};
    client->ticket = client->def.ticket;
    if (sodium_is_zero(client->ticket.secret, sizeof client->ticket)) {
        randombytes_buf(&client->ticket, sizeof client->ticket);
    }
    return true;
}

static bool prepare(fh_client *client, fh_error *error) {
    fh_client_def *def = &client->def;
    client->rules = fh_rules_copy(def->rules, error);
    client->workspace = client->rules ? fh_workspace_create(0, error) : NULL;
    if (!client->workspace ||
        !fh_fingerprint_take(&client->fingerprint, client->rules, def->game_version, error)) {
        return false;
    }
    fh_codecs_init(&client->codecs, client->rules);
    size_t words = (size_t)client->codecs.coarse.layout.count;
    int32_t *coarse = fh_arena_take(&client->arena, FH_MAX_REMOTE_UPDATES * words, sizeof *coarse);
    def->address = fh_arena_text(&client->arena, def->address);
    def->name = fh_arena_text(&client->arena, def->name);
    if (!coarse || !def->address || !def->name) {
        return fh_fail_memory(error);
    }
    for (size_t i = 0; i < FH_MAX_REMOTE_UPDATES; i++) {
        client->snapshot.updates[i].coarse = coarse + i * words;
    }
    client->switches = (fh_client_switches){true, true, def->predict_remotes};
    client->transport = *(def->transport ? def->transport : fh_enet_transport());
    client->event_queue.logger = def->logger;
    fh_status_describe(client);
    return take_secrets(client, error) && fh_client_game_create(client, error) &&
           fh_client_connection_dial(client, error);
}

fh_client *fh_client_create(const fh_client_def *def, fh_error *error) {
    fh_client *client = calloc(1, sizeof *client);
    if (client) {
        client->def = *def;
    }
    if (client ? check_def(def, error) && prepare(client, error) : fh_fail_memory(error)) {
        return client;
    }
    fh_client_destroy(client);
    return NULL;
}

void fh_client_destroy(fh_client *client) {
    if (!client) {
        return;
    }
    fh_client_connection_hang_up(client, FH_REASON_LEFT);
    fh_client_game_destroy(client);
    fh_match_destroy(client->match);
    fh_download_abandon(&client->download);
    fh_level_destroy(client->download.level);
    fh_workspace_destroy(client->workspace);
    fh_rules_destroy(client->rules);
    fh_credentials_wipe(&client->secrets);
    fh_arena_free(&client->arena);
    free(client);
}

bool fh_client_input_block(fh_client *client, const fh_block *block, const void *data) {
    uint64_t presses = client->accumulator.presses;
    fh_error error;
    if (!fh_accumulator_add(&client->accumulator, client->rules, block, data, &error)) {
        fh_log(client->def.logger, FH_LOG_WARNING, "%s", error.message);
        return false;
    }
    client->stats.presses += fh_is_running(client) ? client->accumulator.presses - presses : 0;
    return true;
}

bool fh_client_input(fh_client *client, const fh_input *input) {
    return fh_client_input_block(client, &fh_input_block, input);
}

void fh_client_update(fh_client *client, double now) {
    if (!isfinite(now)) {
        return;
    }
    double seconds = client->clock_started ? fmin(fmax(0, now - client->caller_time), 86400) : 0;
    client->clock_started = true;
    client->caller_time = now;
    if (client->stage == FH_CLIENT_STAGE_CLOSED) {
        return;
    }
    fh_client_game_before_update(client);
    client->now += seconds;
    fh_client_connection_receive(client, seconds);
    if (client->stage == FH_CLIENT_STAGE_PLAY) {
        fh_match_update(client, seconds);
    } else {
        fh_inputs_discard(client, seconds);
    }
    fh_client_game_after_update(client);
    fh_client_connection_send(client);
    fh_status_describe(client);
}

double fh_client_next_update(const fh_client *client) {
    double ticks = client->stage == FH_CLIENT_STAGE_PLAY && fh_is_running(client)
                       ? fh_clock_reading(client->match, client->match->head) - client->clock.local
                       : 0;
    if (ticks <= 0 || ticks > 1) {
        return client->caller_time + idle_seconds;
    }
    return client->caller_time + (ticks + 1e-4) / (client->clock.tick_rate * client->clock.speed);
}

bool fh_client_wait(fh_client *client, double seconds) {
    bool can = client->transport.wait && client->session.host;
    if (can) {
        client->transport.wait(client->session.host, seconds);
    }
    return can;
}

bool fh_client_next_event(fh_client *client, fh_event *event) {
    return fh_event_queue_next(&client->event_queue, event);
}

fh_ticket fh_client_ticket(const fh_client *client) {
    return client->ticket;
}

fh_identity fh_client_server_identity(const fh_client *client) {
    return client->secrets.server;
}

const fh_world *fh_client_world(const fh_client *client) {
    return client->match ? client->match->world : NULL;
}

bool fh_client_pawn(const fh_client *client, fh_pawn *pawn) {
    if (fh_is_running(client)) {
        *pawn = fh_predicted_pawn_view(client, &client->match->group[0]);
    }
    return fh_is_running(client);
}

bool fh_client_add_probe(fh_client *client, const fh_client_probe *probe) {
    if (client->probe_count == FH_MAX_PROBES) {
        return false;
    }
    client->probes[client->probe_count++] = *probe;
    return true;
}

void fh_client_disturb(fh_client *client) {
    if (fh_is_running(client)) {
        client->match->disturb_at = client->match->head + 1;
    }
}

bool fh_client_settled(const fh_client *client) {
    return fh_client_state(client).phase == FH_CLIENT_PLAYING && client->match->settled;
}

const fh_state *fh_client_server_state(const fh_client *client, fh_tick *tick) {
    if (!fh_is_running(client)) {
        return NULL;
    }
    if (tick) {
        *tick = client->match->confirmed_tick;
    }
    return &client->match->confirmed;
}

fh_client_switches fh_client_switched(const fh_client *client) {
    return client->switches;
}

void fh_client_switch(fh_client *client, fh_client_switches switches) {
    client->switches = switches;
}
