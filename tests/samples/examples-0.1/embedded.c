/* A server and a client inside a game's own loop. Neither sleeps or reads a clock, so a program can
 * run one of them, or both as a listen server.
 *
 *     embedded                  a listen server, with its host and a friend playing
 *     embedded serve            only a server, on port 7777
 *     embedded join HOST:PORT   only a client
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard way to ask for clock_gettime */

#include <foothold/client.h>
#include <foothold/parts.h>
#include <foothold/server.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_PAWNS = 64 };

typedef struct game {
    fh_server *server;
    fh_client *clients[2];
    int client_count;
    int jumps_confirmed, most_pawns_drawn;
} game;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool serve(game *play, int port, fh_error *error) {
    fh_server_def def = fh_server_defaults();
    def.port = port;
    def.game_version = "example 1";
    play->server = fh_server_create(&def, error);
    return play->server != NULL;
}

static bool join(game *play, const char *address, const char *name, fh_error *error) {
    fh_client_def def = fh_client_defaults();
    def.address = address;
    def.name = name;
    def.game_version = "example 1";
    fh_client *client = fh_client_create(&def, error);
    play->clients[play->client_count++] = client;
    return client != NULL;
}

/* One frame of one player. False once the connection has closed. */
static bool run_client(game *play, fh_client *client, int frame, double now) {
    const fh_input input = {.move = fh_direction_vector(1 + frame / 30 % 8),
                            .jump = frame % 40 == 0};
    fh_client_input(client, &input);
    fh_client_update(client, now);

    for (fh_event event; fh_client_next_event(client, &event);) {
        /* Play the sound when it is predicted. Count on it only once it is confirmed. */
        if (event.type == &fh_event_jump && event.certainty == FH_EVENT_CONFIRMED) {
            play->jumps_confirmed++;
        }
    }
    fh_pawn pawns[MOST_PAWNS];
    int count = fh_client_view(client, pawns, MOST_PAWNS);
    if (count > play->most_pawns_drawn) {
        play->most_pawns_drawn = count;
        printf("%s draws %d pawns\n", pawns[0].name, count);
    }

    fh_client_status status = fh_client_state(client);
    if (status.phase == FH_CLIENT_CLOSED) {
        (void)fprintf(stderr, "%s\n", status.message);
    }
    return status.phase != FH_CLIENT_CLOSED;
}

/* For a minute, or until every player here has jumped a few times. */
static bool run(game *play) {
    const struct timespec vsync = {0, 1000000000 / 120};
    double end = seconds_now() + 60;
    for (int frame = 0; seconds_now() < end && play->jumps_confirmed < 4; frame++) {
        double now = seconds_now();
        if (play->server) {
            fh_server_update(play->server, now);
        }
        for (int i = 0; i < play->client_count; i++) {
            if (!run_client(play, play->clients[i], frame, now)) {
                return false;
            }
        }
        nanosleep(&vsync, NULL);
    }
    return play->most_pawns_drawn >= play->client_count &&
           (play->client_count == 0 || play->jumps_confirmed > 0);
}

static bool start(game *play, int argc, char **argv, fh_error *error) {
    if (argc == 2 && strcmp(argv[1], "serve") == 0) {
        return serve(play, 7777, error);
    }
    if (argc == 3 && strcmp(argv[1], "join") == 0) {
        return join(play, argv[2], "guest", error);
    }
    return serve(play, 0, error) && join(play, fh_server_address(play->server), "host", error) &&
           join(play, fh_server_address(play->server), "friend", error);
}

int main(int argc, char **argv) {
    game play = {0};
    fh_error error;
    bool has_started = start(&play, argc, argv, &error);
    if (!has_started) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    bool has_played = has_started && run(&play);
    for (int i = 0; i < play.client_count; i++) {
        fh_client_destroy(play.clients[i]);
    }
    fh_server_destroy(play.server);
    return has_played ? 0 : 1;
}
