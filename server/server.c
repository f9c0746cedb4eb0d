#include "server/snapshot_builder.h"

#include "platform/platform.h"
#include "proto/session/fingerprint.h"
#include "server/game/hooks.h"
#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/schema/rules.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A pawn stays in view a little beyond the distance at which it came into view. */
static const float view_margin = 1.1F;
/* Keeps rounding from making an update at fh_server_next_update fall just short. */
static const double due_slack = 1e-5;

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

static bool copy_settings(fh_server *server, fh_error *error) {
    const fh_setting *given = server->def.settings;
    fh_setting *settings =
        fh_arena_take(&server->arena, (size_t)server->def.setting_count, sizeof *settings);
    for (int i = 0; settings && i < server->def.setting_count; i++) {
        settings[i].name = fh_arena_text(&server->arena, given[i].name);
        settings[i].value = fh_arena_text(&server->arena, given[i].value);
        if (!settings[i].name || !settings[i].value) {
            return fh_fail_memory(error);
        }
    }
    server->def.settings = settings;
    return settings || fh_fail_memory(error);
}

static void free_level(fh_hosted_level *hosted) {
    fh_world_destroy(hosted->world);
    free(hosted->bytes);
}

static bool host_level(const fh_server *server, const fh_level *level, fh_hosted_level *hosted,
                       fh_error *error) {
    fh_level *showcase = level ? NULL : fh_level_showcase(error);
    fh_world_def def = {.level = level ? level : showcase,
                        .rules = server->rules,
                        .tick_rate = server->def.tick_rate,
                        .settings = server->def.settings,
                        .setting_count = server->def.setting_count};
    fh_hosted_level made = {.world = def.level ? fh_world_create(&def, error) : NULL};
    made.bytes = made.world ? fh_level_encode(def.level, &made.size, error) : NULL;
    fh_level_destroy(showcase);
    if (!made.bytes || made.size > FH_MAX_LEVEL_DOWNLOAD_BYTES) {
        if (made.bytes) {
            fh_error_set(error, FH_ERROR_LIMIT, "the level is over %d MiB, too large to send",
                         FH_MAX_LEVEL_DOWNLOAD_BYTES >> 20);
        }
        free_level(&made);
        return false;
    }
    made.hash = fh_level_hash(made.bytes, made.size);
    fh_world_seek(made.world, server->tick);
    *hosted = made;
    return true;
}

static int at_most(int value, int limit) {
    return value < limit ? value : limit;
}

static bool allocate(fh_server *server, fh_error *error) {
    const fh_server_def *def = &server->def;
    server->slot_count = at_most(def->max_players + def->max_npcs, FH_MAX_PAWNS);
    server->connection_capacity = at_most(def->max_players + FH_SPARE_CONNECTIONS, FH_MAX_PAWNS);
    size_t slots = (size_t)server->slot_count;
    fh_arena *arena = &server->arena;
    fh_server_scratch *scratch = &server->scratch;
    server->connections =
        fh_arena_take(arena, (size_t)server->connection_capacity, sizeof(fh_connection));
    server->server_pawns = fh_arena_take(arena, slots, sizeof(fh_match_pawn *));
    server->slots = fh_arena_take(arena, slots, sizeof(fh_match_pawn *));
    server->slot_uses = fh_arena_take(arena, slots, sizeof(uint32_t));
    scratch->bodies = fh_arena_take(arena, slots, sizeof(fh_pawn_pose));
    scratch->outcomes = fh_arena_take(arena, slots, sizeof(fh_outcome));
    server->summaries = fh_arena_take(arena, slots, sizeof(fh_slot_summary));
    server->coarse = fh_arena_take(arena, slots * (size_t)server->baseline_window,
                                   fh_delta_bytes(&server->codecs.coarse));
    return (server->connections && server->server_pawns && server->slots && server->slot_uses &&
            scratch->bodies && scratch->outcomes && server->summaries && server->coarse &&
            fh_pawn_grid_init(&server->grid, server->slot_count,
                              def->view_distance * view_margin)) ||
           fh_fail_memory(error);
}

static bool hire_workers(fh_server *server, fh_error *error) {
    for (fh_tick_worker *worker = server->workers; worker < server->workers + server->def.threads;
         worker++) {
        worker->builder = fh_arena_take(&server->arena, 1, sizeof *worker->builder);
        worker->workspace = fh_workspace_create(0, NULL);
        if (!worker->builder || !worker->workspace) {
            return fh_fail_memory(error);
        }
        worker->builder->server = server;
    }
    server->pool = fh_thread_pool_create(server->def.threads, error);
    return server->pool != NULL;
}

static bool open_host(fh_server *server, fh_error *error) {
    const fh_server_def *def = &server->def;
    server->transport = *(def->transport ? def->transport : fh_enet_transport());
    int per_address = def->max_players_per_address;
    fh_host_def host = {.address = def->address,
                        .port = def->port,
                        .max_peers = server->connection_capacity,
                        .max_peers_per_address =
                            per_address > 0 ? per_address + FH_SPARE_CONNECTIONS_AN_ADDRESS : 0,
                        .logger = def->logger};
    server->host = server->transport.listen(server->transport.user, &host, error);
    if (!server->host) {
        return false;
    }
    fh_host_info info = {0};
    server->transport.host_info(server->host, &info);
    server->port = info.port;
    (void)snprintf(server->address, sizeof server->address, "%s:%d", info.host, info.port);
    return true;
}

static bool open_auth(fh_server *server, fh_error *error) {
    fh_server_def *def = &server->def;
    bool is_open = fh_auth_init(&server->auth, &def->secret_key, fh_calendar_now(), error) &&
                   fh_auth_set_access(&server->auth, &def->access, error);
    sodium_memzero(&def->secret_key, sizeof def->secret_key);
    def->access = (fh_access){0};
    def->name = fh_arena_text(&server->arena, def->name);
    return is_open && (def->name || fh_fail_memory(error));
}

static bool prepare(fh_server *server, fh_error *error) {
    fh_server_def *def = &server->def;
    def->snapshot_rate = at_most(def->snapshot_rate, def->tick_rate);
    def->reveal_state |= !def->rules;
    server->tick = def->start_tick;
    server->sequence = def->start_tick;
    server->baseline_window = fh_baseline_window(def->snapshot_rate);
    server->event_queue.logger = def->logger;
    if (!open_auth(server, error)) {
        return false;
    }
    server->rules = fh_rules_copy(def->rules, error);
    if (!server->rules || !hire_workers(server, error)) {
        return false;
    }
    fh_codecs_init(&server->codecs, server->rules);
    return fh_fingerprint_take(&server->fingerprint, server->rules, def->game_version, error) &&
           copy_settings(server, error) && allocate(server, error) &&
           fh_game_create(server, error) && host_level(server, def->level, &server->level, error) &&
           open_host(server, error);
}

fh_server *fh_server_create(const fh_server_def *def, fh_error *error) {
    if (!check_def(def, error)) {
        return NULL;
    }
    fh_server *server = calloc(1, sizeof *server);
    if (!server) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    server->def = *def;
    if (!prepare(server, error)) {
        fh_server_destroy(server);
        return NULL;
    }
    return server;
}

void fh_server_destroy(fh_server *server) {
    if (!server) {
        return;
    }
    for (int i = 0; server->host && i < server->connection_capacity; i++) {
        if (server->connections[i].stage != FH_CONNECTION_VACANT) {
            fh_session_hang_up(&server->connections[i].session, FH_REASON_SHUTDOWN);
        }
    }
    if (server->host) {
        server->transport.close(server->host);
    }
    for (int i = 0; i < server->pawn_count; i++) {
        server->server_pawns[i]->removed = true;
    }
    server->player_count = server->npc_count = 0;
    fh_match_pawns_sweep(server);
    fh_game_destroy(server);
    fh_pawn_grid_free(&server->grid);
    free_level(&server->level);
    fh_thread_pool_destroy(server->pool);
    for (int i = 0; i < FH_MAX_THREADS; i++) {
        fh_workspace_destroy(server->workers[i].workspace);
    }
    fh_rules_destroy(server->rules);
    fh_auth_free(&server->auth);
    fh_arena_free(&server->arena);
    free(server);
}

const char *fh_server_address(const fh_server *server) {
    return server->address;
}

int fh_server_port(const fh_server *server) {
    return server->port;
}

fh_world *fh_server_world(fh_server *server) {
    return server->level.world;
}

/* The clock never runs backward, and gives up the time that it cannot catch up. */
static void read_clock(fh_server *server, double now) {
    int rate = server->def.tick_rate;
    double wanted = server->clock_started ? (now - server->origin) * rate : 0;
    double latest =
        (double)(server->tick - server->def.start_tick) + fh_ticks_in_ms(rate, FH_MAX_CATCH_UP_MS);
    double clock = fmax(server->clock, fmin(wanted, latest));
    if (clock != wanted || !server->clock_started) {
        server->stats.ticks_dropped += (uint64_t)fmin(fmax(wanted - clock, 0), UINT32_MAX);
        server->origin = now - clock / rate;
    }
    server->clock = clock;
    server->clock_started = true;
}

/* Returns whether a snapshot has fallen due. */
static bool run_ticks(fh_server *server) {
    bool snapshot_due = false;
    while (fh_server_now(server).overdue >= -due_slack) {
        fh_server_step(server);
        server->snapshot_credit += server->def.snapshot_rate;
        snapshot_due |= server->snapshot_credit >= server->def.tick_rate;
        server->snapshot_credit %= server->def.tick_rate;
    }
    for (int i = 0; server->def.hooks.frame_final && i < server->pawn_count; i++) {
        if (!server->server_pawns[i]->removed) {
            fh_pawn pawn = fh_match_pawn_view(server, server->server_pawns[i]);
            server->def.hooks.frame_final(server->def.hooks.user, &pawn,
                                          (fh_tick_info){.tick = server->tick});
        }
    }
    return snapshot_due;
}

void fh_server_update(fh_server *server, double now) {
    if (server->updating || !isfinite(now)) {
        return;
    }
    server->updating = true;
    read_clock(server, now);
    fh_connections_receive(server, now);
    fh_players_expire(server);
    fh_match_pawns_sweep(server);
    bool snapshot_due = run_ticks(server);
    fh_connections_tend(server);
    fh_match_pawns_sweep(server);
    if (snapshot_due) {
        fh_snapshots_send(server);
    }
    fh_game_send(server, snapshot_due);
    server->transport.flush(server->host);
    server->updating = false;
}

double fh_server_next_update(const fh_server *server) {
    return server->origin + (double)(server->tick - server->def.start_tick) / server->def.tick_rate;
}

bool fh_server_wait(fh_server *server, double seconds) {
    if (server->transport.wait) {
        server->transport.wait(server->host, seconds);
    }
    return server->transport.wait != NULL;
}

bool fh_server_change_level(fh_server *server, const fh_level *level, fh_error *error) {
    if (server->updating) {
        return fh_fail(error, FH_ERROR_INVALID, "the level cannot change during an update");
    }
    fh_hosted_level old = server->level;
    if (!host_level(server, level, &server->level, error)) {
        return false;
    }
    server->epoch++;
    server->spawns_used = 0;
    fh_event_queue_forget_details(&server->event_queue);
    fh_game_change_level(server);
    FH_PROBE(server, level_changed, server->level.world);
    for (int i = 0; i < server->pawn_count; i++) {
        fh_match_pawn_restart(server, server->server_pawns[i], fh_next_spawn(server));
    }
    for (int i = 0; i < server->connection_capacity; i++) {
        fh_connection *connection = &server->connections[i];
        if (connection->stage >= FH_CONNECTION_DOWNLOAD) {
            fh_connection_offer_level(server, connection,
                                      connection->stage == FH_CONNECTION_PLAYING ? old.hash : 0);
        }
    }
    free_level(&old);
    return true;
}

bool fh_server_next_event(fh_server *server, fh_event *event) {
    return fh_event_queue_next(&server->event_queue, event);
}

bool fh_server_add_probe(fh_server *server, const fh_server_probe *probe) {
    if (server->probe_count == FH_MAX_PROBES) {
        return false;
    }
    server->probes[server->probe_count++] = *probe;
    return true;
}
