/* Starting and stopping the parts of the service. */
#include "server/host/service.h"

#include "platform/cli/admin_socket.h"
#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "platform/platform.h"
#include "proto/transport/address.h"
#include "shared/level/path.h"

#include <sodium.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void on_tick(void *user, fh_server *server, fh_tick tick) {
    (void)server;
    (void)tick;
    const fh_service *service = user;
    if (service->npcs) {
        fh_npcs_steer(service->npcs);
    }
}

static double read_clock(void *user) {
    (void)user;
    return fh_clock_now();
}

static fh_server_def def_of(fh_service *service) {
    const fh_config *config = &service->setup->config;
    fh_server_def def = fh_server_defaults();
    def.rules = fh_program_rules();
    def.name = config->name;
    def.address = config->bind;
    def.port = config->port;
    def.max_players = config->max_players;
    def.max_players_per_address = config->max_players_per_address;
    def.max_npcs = config->npcs;
    def.tick_rate = config->tick_rate;
    def.snapshot_rate = config->snapshot_rate;
    def.threads = config->threads;
    def.view_distance = (float)config->view_distance;
    def.max_bytes_a_second = config->max_bytes_a_second;
    def.grace_seconds = config->grace;
    def.access = service->setup->access;
    def.admit = fh_service_admit;
    def.on_player = fh_service_on_player;
    def.on_tick = on_tick;
    def.clock = read_clock;
    def.user = service;
    def.logger = service->logger;
    def.transport = service->gateway ? fh_gateway_transport(service->gateway) : NULL;
    return def;
}

static bool make_gateway(fh_service *service, fh_error *error) {
    const fh_config *config = &service->setup->config;
    if (!config->web) {
        if (config->web_root || config->web_proxy || config->web_public_udp) {
            fh_log(service->logger, FH_LOG_WARNING,
                   "web_root, web_proxy and web_public_udp do nothing without web");
        }
        return true;
    }
    fh_gateway_def def = {.address = config->web,
                          .root = config->web_root,
                          .proxies = config->web_proxy,
                          .public_udp = config->web_public_udp,
                          .max_players = config->max_players,
                          .max_players_per_address = config->max_players_per_address,
                          .logger = service->logger};
    service->gateway = fh_gateway_create(&def, error);
    return service->gateway != NULL;
}

static bool start_server(fh_service *service, fh_error *error) {
    const fh_config *config = &service->setup->config;
    fh_server_def def = def_of(service);
    fh_level *level =
        fh_level_files_load(&service->level_files, config->level, service->logger, error);
    if (level && fh_load_server_key(config->key_file, &def.secret_key, service->logger, error)) {
        def.level = level;
        service->server = fh_server_create(&def, error);
    }
    sodium_memzero(&def.secret_key, sizeof def.secret_key);
    fh_level_destroy(level);
    return service->server && fh_service_adopt_settings(service, &config->settings, error);
}

static bool check_npcs(const fh_config *config, fh_error *error) {
    return config->npcs + config->max_players <= FH_MAX_PAWNS ||
           fh_fail(error, FH_ERROR_LIMIT, "%d npcs and %d players are past the limit of %d pawns",
                   config->npcs, config->max_players, FH_MAX_PAWNS);
}

static bool start_npcs(fh_service *service, fh_error *error) {
    int count = service->setup->config.npcs;
    service->npcs =
        count > 0 ? fh_npcs_create(service->server, count, service->logger, error) : NULL;
    return count == 0 || service->npcs;
}

static bool wants_admin(const fh_config *config) {
    return !config->admin_socket || strcmp(config->admin_socket, FH_ADMIN_OFF) != 0;
}

/* Only a socket that was asked for is worth not starting over. */
static bool start_admin(fh_service *service, fh_error *error) {
    const fh_config *config = &service->setup->config;
    if (!wants_admin(config)) {
        return true;
    }
    service->admin = fh_admin_open(config->admin_socket, fh_server_port(service->server), error);
    if (!service->admin && !config->admin_socket) {
        fh_log(service->logger, FH_LOG_WARNING, "there is no admin socket: %s", error->message);
    }
    return service->admin || !config->admin_socket;
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool is_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* The random part keeps apart the servers that share a folder. */
static void make_unique_stamp(char *stamp, size_t size) {
    struct tm parts = {0};
    (void)gmtime_r(&(time_t){time(NULL)}, &parts);
    size_t length = strftime(stamp, size, "%Y%m%dT%H%M%SZ", &parts);
    (void)snprintf(stamp + length, size - length, "-%08x", randombytes_random());
}

/* A file that exists is most likely the last run's, and must stop no restart. */
static void name_recording(fh_service *service) {
    const char *given = service->setup->config.record;
    char stamp[32], *path = service->record_path;
    size_t size = sizeof service->record_path;
    make_unique_stamp(stamp, sizeof stamp);
    if (is_folder(given)) {
        bool has_slash = given[strlen(given) - 1] == '/';
        (void)snprintf(path, size, "%s%s%s.replay", given, has_slash ? "" : "/", stamp);
    } else if (is_file(given)) {
        const char *dot = strrchr(fh_path_base(given), '.');
        int stem = (int)(dot ? (size_t)(dot - given) : strlen(given));
        (void)snprintf(path, size, "%.*s-%s%s", stem, given, stamp, given + stem);
        fh_log(service->logger, FH_LOG_WARNING, "%s exists and is kept; this match goes to %s",
               given, path);
    } else {
        (void)snprintf(path, size, "%s", given);
    }
}

static bool start_recording(fh_service *service, fh_error *error) {
    name_recording(service);
    service->recording =
        fh_recording_create(service->server, service->record_path, service->logger, error);
    return service->recording != NULL;
}

static bool is_loopback(const char *address) {
    return strncmp(address, "127.", 4) == 0;
}

static void announce_reach(const fh_service *service) {
    const char *web = service->gateway ? fh_gateway_address(service->gateway) : NULL;
    if (web) {
        bool is_wildcard = strncmp(web, "0.0.0.0:", 8) == 0;
        fh_log(service->logger, FH_LOG_INFO, "browsers can play at http://%s%s/%s",
               is_wildcard ? "127.0.0.1" : "", is_wildcard ? strchr(web, ':') : web,
               is_wildcard ? " and at this machine's other addresses" : "");
    }
    if (is_loopback(fh_server_address(service->server))) {
        bool is_page_public = web && (!is_loopback(web) || service->setup->config.web_proxy);
        fh_log(service->logger, FH_LOG_INFO, "%s, use --bind 0.0.0.0 and open UDP port %d",
               is_page_public ? "other machines can join only by WebSocket; for WebRTC and for "
                                "native clients"
                              : "only this machine can join; to let others in",
               fh_server_port(service->server));
    }
}

static void announce(const fh_service *service) {
    fh_logger logger = service->logger;
    const fh_config *config = &service->setup->config;
    fh_log(logger, FH_LOG_INFO, "Foothold %s: level \"%s\", %d ticks a second, up to %d players",
           FH_VERSION, fh_level_name(fh_world_level(fh_server_world(service->server))),
           config->tick_rate, config->max_players);
    const fh_game *game = fh_program_game();
    if (game->name) {
        fh_log(logger, FH_LOG_INFO, "game \"%s\", version %s", game->name, game->version);
    }
    fh_log(logger, FH_LOG_INFO, "identity %s; access: %s",
           fh_identity_text(fh_server_identity(service->server)).text,
           fh_setup_access_name(service->setup));
    if (service->admin) {
        fh_log(logger, FH_LOG_INFO, "admin socket at %s", fh_admin_path(service->admin));
    }
    if (service->endpoint) {
        fh_log(logger, FH_LOG_INFO, "metrics at http://%s/metrics",
               fh_metrics_endpoint_address(service->endpoint));
    }
    if (service->recording) {
        fh_log(logger, FH_LOG_INFO, "recording to %s", service->record_path);
    }
    if (config->watch && !config->level) {
        fh_log(logger, FH_LOG_WARNING, "the built-in level has no file to watch; give a --level");
    }
    announce_reach(service);
    /* Scripts wait for this line, so it must be there whatever the level of the log. */
    fh_host_log_always(service->log, "listening on %s", fh_server_address(service->server));
}

/* The recording comes after all that is likely to fail, so that a failed start leaves no file. */
bool fh_service_start(fh_service *service, fh_error *error) {
    const fh_config *config = &service->setup->config;
    service->systemd = fh_systemd_open();
    service->started_at = fh_clock_now();
    service->metrics.max_players = config->max_players;
    fh_metrics_publish(&service->shared_metrics, &service->metrics);
    int agones_port = 0;
    if (!fh_agones_port(&agones_port, error) ||
        (config->report && !fh_check_writable(config->report, error)) ||
        !check_npcs(config, error) || !make_gateway(service, error) ||
        !start_server(service, error) || !start_npcs(service, error) ||
        !start_admin(service, error)) {
        return false;
    }
    if (config->metrics) {
        service->endpoint =
            fh_metrics_endpoint_start(config->metrics, &service->shared_metrics, error);
    }
    if ((config->metrics && !service->endpoint) ||
        (config->record && !start_recording(service, error))) {
        return false;
    }
    if (agones_port) {
        service->agones =
            fh_agones_start(agones_port, &service->shared_metrics, service->logger, error);
        if (!service->agones) {
            return false;
        }
    }
    announce(service);
    return true;
}

void fh_service_stop(fh_service *service) {
    fh_npcs_destroy(service->npcs);
    fh_server_destroy(service->server);
    fh_gateway_destroy(service->gateway);
    fh_recording_destroy(service->recording);
    fh_job_destroy(service->job);
    fh_admin_close(service->admin);
    fh_metrics_endpoint_stop(service->endpoint);
    fh_agones_stop(service->agones);
    fh_systemd_close(&service->systemd);
    fh_level_files_free(&service->level_files);
    cJSON_Delete(service->report);
}

static bool check_record(const char *path, fh_error *error) {
    char inside[FH_MAX_PATH_BYTES + 16];
    (void)snprintf(inside, sizeof inside, "%s/new.replay", path);
    if (is_folder(path)) {
        return fh_check_writable(inside, error);
    }
    return access(path, F_OK) == 0 && !is_file(path)
               ? fh_fail(error, FH_ERROR_IO, "%s: it exists, and a replay never overwrites a file",
                         path)
               : fh_check_writable(path, error);
}

static bool check_key(const char *path, fh_logger logger, fh_error *error) {
    fh_secret_key key;
    bool is_to_be_made = access(path, F_OK) != 0 && !fh_is_key_text(path);
    bool is_good = is_to_be_made ? fh_check_writable(path, error)
                                 : fh_read_secret_key(path, &key, logger, error);
    sodium_memzero(&key, sizeof key);
    return is_good;
}

static bool check_admin(const char *path, fh_error *error) {
    struct sockaddr_un address;
    return fh_admin_address(path, 0, &address, error) && fh_check_writable(path, error);
}

static bool check_gateway(fh_service *service, fh_error *error) {
    bool is_made = make_gateway(service, error);
    fh_gateway_destroy(service->gateway);
    service->gateway = NULL;
    return is_made;
}

bool fh_service_check(fh_service *service, fh_error *error) {
    const fh_config *config = &service->setup->config;
    fh_level *level =
        fh_level_files_load(&service->level_files, config->level, service->logger, error);
    bool has_level = level != NULL;
    fh_level_destroy(level);
    fh_level_files_free(&service->level_files);
    ENetAddress address;
    int agones_port = 0;
    return has_level && check_npcs(config, error) &&
           fh_address_parse(config->bind, config->port, &address, error) &&
           fh_agones_port(&agones_port, error) && check_gateway(service, error) &&
           (!config->key_file || check_key(config->key_file, service->logger, error)) &&
           (!config->record || check_record(config->record, error)) &&
           (!config->report || fh_check_writable(config->report, error)) &&
           (!config->metrics || fh_metrics_endpoint_check_address(config->metrics, error)) &&
           (!config->admin_socket || !wants_admin(config) ||
            check_admin(config->admin_socket, error));
}
