/* Making a server, changing its level, and ending it. */
#include "server/server.h"

#include "platform/platform.h"
#include "proto/session/fingerprint.h"
#include "server/connection/download.h"
#include "server/inspect.h"
#include "server/prefetch.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

fh_server_def fh_server_defaults(void) {
    return (fh_server_def){.address = "127.0.0.1",
                           .port = FH_DEFAULT_PORT,
                           .max_players = 64,
                           .max_players_per_address = -1,
                           .max_npcs = 64,
                           .max_objects = 1024,
                           .max_rewind_seconds = 0.5,
                           .tick_rate = FH_DEFAULT_TICK_RATE,
                           .snapshot_rate = 30,
                           .threads = 1,
                           .view_distance = 150,
                           .near_distance = 40,
                           .max_bytes_a_second = 40000,
                           .grace_seconds = 30};
}

static bool check_def(const fh_server_def *def, fh_error *error) {
    const struct {
        const char *name;
        double value, min, max;
    } ranges[] = {
        {"port", def->port, 0, UINT16_MAX},
        {"max_players", def->max_players, 1, FH_MAX_PAWNS},
        {"max_players_per_address", def->max_players_per_address, -1, FH_MAX_PAWNS},
        {"max_npcs", def->max_npcs, 0, FH_MAX_PAWNS},
        {"max_objects", def->max_objects, 1, FH_MAX_OBJECTS},
        {"max_rewind_seconds", def->max_rewind_seconds, 0, FH_MAX_REWIND_MS / 1000.0},
        {"setting_count", def->setting_count, 0, def->settings ? FH_MAX_WORLD_CHANGES : 0},
        {"tick_rate", def->tick_rate, FH_MIN_TICK_RATE, FH_MAX_TICK_RATE},
        {"snapshot_rate", def->snapshot_rate, FH_MIN_SNAPSHOT_RATE, FH_MAX_TICK_RATE},
        {"threads", def->threads, 1, FH_MAX_THREADS},
        {"start_tick", (double)def->start_tick, 0, (double)FH_MAX_START_TICK / 2},
        {"view_distance", def->view_distance, 1, 4 * FH_WORLD_EXTENT},
        {"near_distance", def->near_distance, 0, 4 * FH_WORLD_EXTENT},
        {"max_bytes_a_second", def->max_bytes_a_second, 500, INT32_MAX},
        {"grace_seconds", def->grace_seconds, 0, 86400},
    };
    for (int i = 0; i < FH_COUNT(ranges); i++) {
        if (!(ranges[i].value >= ranges[i].min && ranges[i].value <= ranges[i].max)) {
            return fh_fail(error, FH_ERROR_INVALID, "%s is %.15g, but must be from %.15g to %.15g",
                           ranges[i].name, ranges[i].value, ranges[i].min, ranges[i].max);
        }
    }
    if (def->name && strlen(def->name) > FH_MAX_SERVER_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a server's name has %d bytes at most",
                       FH_MAX_SERVER_NAME_BYTES);
    }
    return def->address || fh_fail(error, FH_ERROR_INVALID, "the server has no address to bind");
}

static bool open_admission(fh_server *server, const fh_server_def *def, fh_error *error) {
    fh_admission *admission = &server->admission;
    admission->listener = &server->listener;
    return fh_auth_init(&admission->auth, &def->secret_key, fh_calendar_now(), error) &&
           fh_auth_set_access(&admission->auth, &def->access, error) &&
           fh_fingerprint_take(&admission->fingerprint, server->match.rules, def->game_version,
                               error);
}

static bool open_modules(fh_server *server, const fh_server_def *def, fh_error *error) {
    fh_match *match = &server->match;
    match->server = server;
    server->snapshots.capture_ahead = fh_prefetch_for_capture;
    server->snapshots.build_ahead = fh_prefetch_for_snapshots;
    server->pool = fh_thread_pool_create(def->threads, error);
    if (!server->pool || !fh_match_init(match, def, error) || !fh_tick_init(server, error) ||
        !open_admission(server, def, error)) {
        return false;
    }
    bool has_memory = fh_object_store_init(&server->objects, match) &&
                      fh_lag_compensation_init(&server->rewind, match) &&
                      fh_snapshots_init(&server->snapshots, match, server->pool) &&
                      fh_object_replication_init(&server->object_replication, &server->objects);
    return has_memory ? fh_listener_open(&server->listener, match, error) : fh_fail_memory(error);
}

fh_server *fh_server_create(const fh_server_def *def, fh_error *error) {
    fh_server *server = calloc(1, sizeof *server);
    if (server ? check_def(def, error) && open_modules(server, def, error)
               : fh_fail_memory(error)) {
        return server;
    }
    fh_server_destroy(server);
    return NULL;
}

void fh_server_destroy(fh_server *server) {
    if (server) {
        fh_listener_close(&server->listener);
        fh_auth_free(&server->admission.auth);
        fh_match_free(&server->match);
        fh_snapshots_free(&server->snapshots);
        fh_thread_pool_destroy(server->pool);
        free(server);
    }
}

const char *fh_server_address(const fh_server *server) {
    return server->listener.address;
}

int fh_server_port(const fh_server *server) {
    return server->listener.port;
}

fh_identity fh_server_identity(const fh_server *server) {
    return server->admission.auth.signer.identity;
}

bool fh_server_set_access(fh_server *server, const fh_access *access, fh_error *error) {
    return fh_auth_set_access(&server->admission.auth, access, error);
}

fh_world *fh_server_world(fh_server *server) {
    return server->match.level.world;
}

bool fh_server_change_level(fh_server *server, const fh_level *level, fh_error *error) {
    fh_match *match = &server->match;
    if (server->is_updating) {
        return fh_fail(error, FH_ERROR_INVALID, "the level cannot change during an update");
    }
    fh_hosted_level old = match->level;
    if (!fh_match_host_level(match, level, &match->level, error)) {
        return false;
    }
    match->epoch++;
    server->game_knows_level = false;
    match->spawns_used = 0;
    fh_event_queue_forget_details(&match->events);
    fh_object_store_leave_level(&server->objects);
    (void)fh_sim_load_bodies(&match->sim, match->level.world, NULL);
    FH_SERVER_PROBE(match, level_changed, match->level.world);
    for (int i = 0; i < match->sim.pawns.count; i++) {
        fh_match_pawn *pawn = fh_match_pawn_at(match, i);
        fh_match_restart(match, pawn, fh_match_next_spawn(match));
        if (pawn->player) {
            fh_input_buffer_clear(&pawn->player->inputs);
            pawn->player->inputs.held = pawn->sim.command;
        }
    }
    for (int i = 0; i < server->listener.capacity; i++) {
        fh_connection *connection = &server->listener.connections[i];
        if (connection->stage >= FH_CONNECTION_DOWNLOAD) {
            fh_download_begin(&server->listener, connection,
                              connection->stage == FH_CONNECTION_PLAYING ? old.hash : 0);
        }
    }
    fh_hosted_level_free(&old);
    return true;
}

bool fh_server_next_event(fh_server *server, fh_event *event) {
    return fh_event_queue_next(&server->match.events, event);
}

bool fh_server_add_probe(fh_server *server, const fh_server_probe *probe) {
    fh_match *match = &server->match;
    if (match->probe_count == FH_MAX_PROBES) {
        return false;
    }
    match->probes[match->probe_count++] = *probe;
    match->sim.keeps_previous = true;
    return true;
}

void fh_server_stop_rules(fh_server *server) {
    server->match.def.on_tick = NULL;
    server->match.game.server_event = NULL;
    server->match.game.server_tick = NULL;
}
