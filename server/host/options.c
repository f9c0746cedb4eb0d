#include "server/host/config.h"

#include "platform/cli/admin_socket.h"
#include "server/host/log.h"

#include <foothold/server.h>
#include <string.h>

#define OPTION(member, type) #member, offsetof(fh_config, member), FH_OPTION_##type
#define SECONDS .min = 0.01, .max = 1e8

static bool is_off(const char *text) {
    return strcmp(text, FH_ADMIN_OFF) == 0;
}

bool fh_is_key_text(const char *text) {
    return strncmp(text, "fhpub1.", 7) == 0 || strncmp(text, "fhsec1.", 7) == 0;
}

const fh_option fh_options[] = {
    {OPTION(name, TEXT), "NAME", "What \"foothold ping\" shows."},
    {OPTION(game, PATH), "FILE", "A game of your own, as a shared object: see \"foothold new\"."},
    {OPTION(level, PATH), "FILE",
     "The level: JSON, cooked, .obj, .gltf, .glb, .fbx or .map (default: the game's own, or the "
     "built-in "
     "showcase).",
     .is_live = true},
    {OPTION(watch, SWITCH), NULL, "Load the level again whenever one of its files is saved.",
     .is_live = true},
    {OPTION(bind, TEXT), "ADDR", "The address to listen on (default 127.0.0.1; 0.0.0.0 is all)."},
    {OPTION(port, INTEGER), "N", "The UDP port (default 7777); 0 picks a free one.",
     .max = UINT16_MAX},
    {OPTION(max_players, INTEGER), "N", "How many may play at once (default 64).", .min = 1,
     .max = FH_MAX_PAWNS},
    {OPTION(max_players_per_address, INTEGER), "N",
     "How many may play from one address (default -1: 16, but any number from a loopback or "
     "private address). 0 means no limit.",
     .min = -1, .max = FH_MAX_PAWNS},
    {OPTION(tick_rate, INTEGER), "HZ", "Ticks a second, from 20 to 128 (default 60).",
     .min = FH_MIN_TICK_RATE, .max = FH_MAX_TICK_RATE},
    {OPTION(snapshot_rate, INTEGER), "HZ", "Snapshots a second (default 30).",
     .min = FH_MIN_SNAPSHOT_RATE, .max = FH_MAX_TICK_RATE},
    {OPTION(npcs, INTEGER), "N", "Walkers that wander over the level (default 0).",
     .max = FH_MAX_PAWNS - 1},
    {OPTION(threads, INTEGER), "N", "Threads that step pawns and write snapshots (default 1).",
     .min = 1, .max = FH_MAX_THREADS},
    {OPTION(view_distance, NUMBER), "METRES", "How far players see each other (default 150).",
     .min = 1, .max = 4 * FH_WORLD_EXTENT},
    {OPTION(max_bytes_a_second, INTEGER), "N", "The most to send one player (default 40000).",
     .min = 500, .max = INT32_MAX},
    {OPTION(grace, NUMBER), "S", "How long a dropped player's pawn waits for it (default 30).",
     .max = 86400},
    {OPTION(duration, NUMBER), "S", "Stop after this much game time (default: never).", SECONDS},
    {OPTION(stop_when_empty, NUMBER), "S", "Stop this long after the last player has left.",
     SECONDS, .is_live = true},
    {OPTION(drain, NUMBER), "S", "After SIGTERM, let the players go on for this long (default 0).",
     .max = 1e8, .is_live = true},
    {OPTION(record, PATH), "FILE",
     "Record the match. In a folder, or if FILE exists, the new file is named by the time."},
    {OPTION(report, PATH), "FILE", "Write the match's metrics as JSON when it ends."},
    {OPTION(password, SECRET), .is_live = true},
    {OPTION(password_file, PATH), "FILE", "Let in only those who know the password in this file.",
     .is_live = true},
    {OPTION(token_issuer, PATH), "IDENTITY",
     "Let in only those with a join token from this identity, or from the one in this file.",
     .is_literal = fh_is_key_text, .is_live = true},
    {OPTION(accept_earlier_tokens, SWITCH), NULL,
     "Take tokens from before the start too, though they may have been used.", .is_live = true},
    {OPTION(key_file, PATH), "FILE",
     "The server's secret key, made if missing (default: foothold/server.key in $XDG_STATE_HOME).",
     .is_literal = fh_is_key_text},
    {OPTION(ban_file, PATH), "FILE",
     "Where bans are kept (default: foothold/bans.json in $XDG_STATE_HOME).", .is_live = true},
    {OPTION(admin_socket, PATH), "PATH",
     "The socket for \"foothold admin\", or off (default: foothold/PORT.sock in $XDG_RUNTIME_DIR).",
     .is_literal = is_off},
    {OPTION(metrics, TEXT), "ADDR:PORT", "Serve /metrics and /healthz over HTTP (default: off)."},
    {OPTION(web, TEXT), "ADDR:PORT",
     "Serve the browser client over HTTP, and let browsers join (default: off)."},
    {OPTION(web_root, PATH), "FOLDER",
     "The page to serve, such as a game's own (default: the one that \"make web\" builds)."},
    {OPTION(web_proxy, TEXT), "ADDR,...",
     "The addresses or ranges of reverse proxies, whose X-Forwarded-For is believed."},
    {OPTION(web_public_udp, TEXT), "HOST[:PORT]",
     "Where browsers reach the UDP port (default: the page's host, and the same port)."},
    {OPTION(log_format, CHOICE), "FORMAT", "text (default) or json.", .choices = fh_log_formats,
     .is_live = true},
    {OPTION(log_level, CHOICE), "LEVEL", "debug, info (default), warning or error.",
     .choices = fh_log_levels, .is_live = true},
    {NULL},
};

_Static_assert(FH_COUNT(fh_options) <= FH_MOST_OPTIONS, "arrays with a row for each must fit them");

void fh_config_init(fh_config *config) {
    fh_server_def def = fh_server_defaults();
    *config = (fh_config){.bind = def.address,
                          .port = def.port,
                          .max_players = def.max_players,
                          .max_players_per_address = def.max_players_per_address,
                          .tick_rate = def.tick_rate,
                          .snapshot_rate = def.snapshot_rate,
                          .max_bytes_a_second = def.max_bytes_a_second,
                          .view_distance = def.view_distance,
                          .threads = def.threads,
                          .grace = def.grace_seconds,
                          .log_level = FH_LOG_INFO};
}

void fh_config_free(fh_config *config) {
    fh_arena_free(&config->memory);
}

fh_flag fh_option_flag(const fh_option *option, fh_config *config) {
    fh_flag flag = {.value = option->value,
                    .help = option->help,
                    .min = option->min,
                    .max = option->max,
                    .choices = option->choices};
    void *target = fh_option_in(config, option);
    switch (option->kind) {
    case FH_OPTION_INTEGER:
        flag.integer = target;
        break;
    case FH_OPTION_NUMBER:
        flag.number = target;
        break;
    case FH_OPTION_SWITCH:
        flag.given = target;
        break;
    case FH_OPTION_CHOICE:
        flag.choice = target;
        break;
    default:
        flag.text = target;
    }
    return flag;
}
