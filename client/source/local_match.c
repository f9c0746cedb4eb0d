/* The server and its clients share a clock of their own, which moves by a tick at most between
 * their updates. So a slow frame makes no input late, and a blocked window pauses the match where
 * on a real clock each end would think that the other had gone. */
#include "client/source/local_match.h"

#include "client/source/offline.h"
#include "client/source/online.h"
#include "client/source/reload.h"
#include "platform/cli/game.h"
#include "platform/platform.h"
#include "proto/link/link_transport.h"

#include <foothold/game_server.h>
#include <stdio.h>

/* The most of a pause that is caught up; and more than any level takes to reach a client. */
static const double longest_hitch_seconds = 0.25, longest_join_seconds = 600;

/* A client, as its bot's calls reach it. */
typedef struct seat {
    fh_server *server;
    fh_client *client;
} seat;

typedef struct local_bot {
    seat seat;
    fh_test_player player;
    double chose_at;
} local_bot;

typedef struct local_match {
    fh_online online;
    fh_transport *transport;
    fh_link_transport linked; /* the player's; the bots have a perfect link */
    fh_server *server;
    double now, tick_seconds;
    fh_tick last_change_tick;
    seat own;
    local_bot bots[FH_MAX_OFFLINE_BOTS];
    int bot_count;
} local_match;

/* ---- Bots ---- */

static bool hand_in(void *user, int player, const fh_block *block, const void *data) {
    (void)player;
    return fh_client_input_block(((const seat *)user)->client, block, data);
}

static fh_handle order_at(void *user, int player, fh_tick tick, const fh_order *order,
                          fh_error *error) {
    (void)player;
    const seat *at = user;
    return fh_server_order(at->server, fh_client_state(at->client).pawn, tick, order, error);
}

static fh_tick safe_tick(void *user, int player) {
    (void)player;
    const seat *at = user;
    return fh_server_safe_tick(at->server, fh_client_state(at->client).pawn);
}

static fh_test_backend backend_of(seat *at) {
    return (fh_test_backend){hand_in, order_at, .safe_tick = safe_tick, .user = at};
}

static bool add_bot(local_match *match, fh_error *error) {
    const fh_client_options *options = match->online.source.options;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    (void)snprintf(name, sizeof name, "bot %d", match->bot_count + 1);
    fh_client_def def = fh_client_defaults();
    def.name = name;
    def.rules = fh_program_rules();
    def.transport = match->transport;
    local_bot *bot = &match->bots[match->bot_count];
    bot->seat = (seat){match->server, fh_client_create(&def, error)};
    /* With --bot, the first is the player's own. */
    bot->player = fh_test_player_from(options->seed, match->bot_count++ + options->bot,
                                      backend_of(&bot->seat));
    bot->player.client = bot->seat.client;
    bot->chose_at = match->now;
    return bot->seat.client;
}

static void run_bot(const local_match *match, local_bot *bot) {
    fh_client *client = bot->seat.client;
    if (match->now < fh_client_next_update(client)) {
        return;
    }
    fh_pawn pawn;
    if (fh_client_pawn(client, &pawn)) {
        bot->player.bot.may_press = fh_source_bots_may_press(&match->online.source);
        fh_input input =
            fh_test_player_choose(&bot->player, &pawn, (float)(match->now - bot->chose_at));
        (void)fh_client_input(client, &input);
    }
    bot->chose_at = match->now;
    fh_client_update(client, match->now);
    for (fh_event unused; fh_client_next_event(client, &unused);) {
    }
}

/* ---- Playing ---- */

static void run_for(local_match *match, double seconds) {
    int steps = (int)ceil(seconds / match->tick_seconds);
    for (int step = 0; step < steps; step++) {
        match->now += seconds / steps;
        fh_client_update(match->own.client, match->now);
        for (int i = 0; i < match->bot_count; i++) {
            run_bot(match, &match->bots[i]);
        }
        fh_server_update(match->server, match->now);
        for (fh_event unused; fh_server_next_event(match->server, &unused);) {
        }
    }
}

static void update(fh_session_source *source, double now) {
    (void)now;
    local_match *match = (local_match *)source;
    (void)fh_client_input(match->own.client, &source->input);
    run_for(match, fmin(source->elapsed, longest_hitch_seconds));
    fh_online_read_view(&match->online, match->now);
}

static void wait_for_tick(fh_session_source *source) {
    fh_sleep(((local_match *)source)->tick_seconds / 2);
}

static fh_handle give_order(fh_session_source *source, const fh_order *order, fh_error *error) {
    seat *own = &((local_match *)source)->own;
    return order_at(own, 0, safe_tick(own, 0), order, error);
}

/* A safe tick can fall as the link improves, and a later change must not overtake an earlier. */
static fh_tick change_tick(local_match *match) {
    fh_tick safe = fh_server_safe_tick(match->server, 0);
    return match->last_change_tick =
               safe > match->last_change_tick ? safe : match->last_change_tick;
}

static bool set(fh_session_source *source, fh_setting setting, fh_error *error) {
    local_match *match = (local_match *)source;
    return fh_world_set(fh_server_world(match->server), change_tick(match), 0, setting, error);
}

static void settle(fh_session_source *source) {
    local_match *match = (local_match *)source;
    fh_tick tick = change_tick(match);
    while (fh_world_tick(fh_server_world(match->server)) <= tick) {
        run_for(match, match->tick_seconds);
    }
}

/* It takes no real time to speak of. `levels` is how many the player's client had loaded before. */
static bool await_play(local_match *match, int levels, fh_error *error) {
    fh_client_status status = fh_client_state(match->own.client);
    for (double end = match->now + longest_join_seconds;
         status.phase != FH_CLIENT_PLAYING || status.levels_loaded == levels;
         status = fh_client_state(match->own.client)) {
        if (status.phase == FH_CLIENT_CLOSED || match->now >= end) {
            return fh_fail(error, FH_ERROR_REFUSED, "cannot join the offline game: %s",
                           status.message);
        }
        run_for(match, match->tick_seconds);
    }
    return true;
}

static bool change_level(fh_session_source *source, const fh_level *level, fh_error *error) {
    local_match *match = (local_match *)source;
    int levels = fh_client_state(match->own.client).levels_loaded;
    return fh_server_change_level(match->server, level, error) && await_play(match, levels, error);
}

/* ---- Starting and stopping ---- */

/* Who comes and goes is no news to the only person there. */
static void log_for_server(void *user, fh_log_level level, const char *message) {
    fh_log(((const fh_client_report *)user)->logger, level == FH_LOG_INFO ? FH_LOG_DEBUG : level,
           "server: %s", message);
}

static bool serve(local_match *match, const fh_level *level, fh_error *error) {
    const fh_client_options *options = match->online.source.options;
    match->transport = fh_local_transport_create(error);
    fh_server_def def = fh_server_defaults();
    def.transport = match->transport;
    def.rules = fh_program_rules();
    def.level = level;
    def.settings = options->settings.items;
    def.setting_count = options->settings.count;
    def.seed = options->seed;
    def.max_players = 1 + options->bots;
    def.logger = (fh_logger){log_for_server, match->online.source.report};
    match->tick_seconds = 1.0 / def.tick_rate;
    match->server = match->transport ? fh_server_create(&def, error) : NULL;
    return match->server;
}

/* Play begins with the first frame. */
static bool join(local_match *match, fh_error *error) {
    const fh_client_options *options = match->online.source.options;
    fh_link_transport_init(&match->linked, match->transport, &options->link.spec, options->seed);
    match->online.local_link = &match->linked.link;
    fh_client_def def = fh_online_def(&match->online);
    def.transport = &match->linked.transport;
    if (!fh_online_connect(&match->online, &def, error)) {
        return false;
    }
    match->own = (seat){match->server, match->online.client};
    match->online.source.bot.backend = backend_of(&match->own);
    return await_play(match, 0, error);
}

static bool start(fh_session_source *source, fh_error *error) {
    local_match *match = (local_match *)source;
    const char *start_at = source->options->start_at;
    fh_level *level = fh_offline_load_level(source, error);
    fh_place place = {0};
    bool has_started = level &&
                       (!start_at || fh_offline_find_start(level, start_at, &place, error)) &&
                       serve(match, level, error) && join(match, error);
    /* After the join, since a game may choose the first place of a player as it joins. */
    if (has_started && start_at) {
        fh_offline_teleport(source, place);
        settle(source);
    }
    fh_level_destroy(level);
    while (has_started && match->bot_count < source->options->bots) {
        has_started = add_bot(match, error);
    }
    if (has_started) {
        match->online.ticks_counted = fh_client_statistics(match->own.client).ticks;
    }
    return has_started;
}

static void report_metrics(const local_match *match) {
    const fh_game *game = fh_program_game();
    for (int i = 0; i < game->metric_count; i++) {
        char path[FH_MAX_NAME_BYTES + sizeof "game_metrics."];
        (void)snprintf(path, sizeof path, "game_metrics.%s", game->metrics[i].name);
        fh_report_number(match->online.source.report->json, path,
                         game->metrics[i].read(fh_server_game_state(match->server), match->server));
    }
}

static void stop(fh_session_source *source) {
    local_match *match = (local_match *)source;
    fh_online_close(source);
    if (match->own.client) {
        fh_report_text(source->report->json, "net", "local");
        fh_report_number(source->report->json, "bots", match->bot_count);
        report_metrics(match);
    }
    for (int i = 0; i < match->bot_count; i++) {
        fh_client_destroy(match->bots[i].seat.client);
    }
    fh_server_destroy(match->server);
    fh_local_transport_destroy(match->transport);
}

const fh_source_kind fh_local_match_kind = {.size = sizeof(local_match),
                                            .open = start,
                                            .update = update,
                                            .solid = fh_online_solid,
                                            .wait = wait_for_tick,
                                            .close = stop,
                                            .objects = fh_online_objects,
                                            .order = give_order,
                                            .has_client = true,
                                            .set = set,
                                            .change_level = change_level,
                                            .settle = settle};
