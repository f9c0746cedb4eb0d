/* The description of the arena, which every program loads with --game. */
#include "arena.h"

#include <stdio.h>
#include <string.h>

static const fh_binding bindings[] = {
    {"MouseLeft", "shoot", "shoot"},
    {"PadRT", "shoot"},
    {"MouseRight", "fire_rocket", "fire a rocket"},
    {"PadLT", "fire_rocket"},
};

static bool say(void *state, fh_server *server, const char *const *words, int word_count,
                char *reply, size_t reply_size) {
    (void)state;
    if (word_count != 1) {
        (void)snprintf(reply, reply_size, "give one text, in quotes");
        return false;
    }
    fh_error error;
    bool is_sent =
        fh_server_send(server, 0, &(fh_message){&news, NULL, *words, strlen(*words)}, &error);
    (void)snprintf(reply, reply_size, "%s", is_sent ? "sent" : error.message);
    return is_sent;
}

static double read_kills(void *state, fh_server *server) {
    (void)server;
    return ((const referee *)state)->kills;
}

static const fh_game_command commands[] = {{"say", "Shows TEXT to every player.", say}};
static const fh_game_metric metrics[] = {
    {"kills", "Pawns that were killed.", read_kills, .is_counter = true}};

/* The soak has already checked that every client holds the server's objects. */
static bool judge(void *state, fh_server *server, fh_client *const *clients, int count,
                  fh_error *error) {
    (void)server, (void)clients, (void)count;
    const referee *game = state;
    if (game->trouble.status != FH_OK) {
        *error = game->trouble;
        return false;
    }
    (void)snprintf(error->message, sizeof error->message, "%d medkits were placed, and %d taken",
                   game->medkits_placed, game->medkits_taken);
    return game->medkits_placed == game->medkits_taken + (game->medkit != 0);
}

const fh_game foothold_game = {
    FH_GAME("arena", "1.0"),
    .add_types = add_types,
    .level = "level.json",

    .server_size = sizeof(referee),
    .share_view_pitch = true,
    .server_level = start_level,
    .server_player = on_player,
    .server_message = on_chat,
    .server_event = on_event,
    .server_tick = on_tick,
    .commands = commands,
    .command_count = FH_COUNT(commands),
    .metrics = metrics,
    .metric_count = FH_COUNT(metrics),

    .client_size = sizeof(screen),
    .client_event = show_event,
    .client_message = show_message,

    .bot = play,
    .judge = judge,

    .bindings = bindings,
    .binding_count = FH_COUNT(bindings),
    .camera = FH_CAMERA_FIRST,
    .eye_height = EYE_HEIGHT,
    .draw = draw,
};
