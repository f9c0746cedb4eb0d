/* What a player costs the server in CPU time, natively and by each of a browser's transports. Three
 * matches take turns in one thread, in real time, on the showcase. Real clients wander in each, and
 * only the servers' updates are timed. The system's work on loopback is counted with them. */
#include "platform/platform.h"
#include "server/web/gateway.h"
#include "shared/base/limits.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"
#include "tests/bench/support/wanderer.h"
#include "tests/support/mock_browser.h"

#include <foothold/client.h>
#include <foothold/server.h>

enum { PLAYERS = 24, SECONDS = 10, NATIVE = FH_WEB_TRANSPORTS, EMPTY, MATCHES };

typedef struct match {
    fh_gateway *gateway;
    fh_server *server;
    int players, arrived;
    fh_mock_browser *browsers[PLAYERS];
    fh_client *clients[PLAYERS];
    fh_wanderer wanderers[PLAYERS];
    double seconds;
} match;

static void open_match(match *self, int kind) {
    fh_error error;
    fh_server_def def = fh_server_defaults();
    def.port = 0;
    if (kind < NATIVE) {
        self->gateway =
            fh_gateway_create(&(fh_gateway_def){"0", .max_players = def.max_players}, &error);
        fh_must(self->gateway != NULL, error.message);
        def.transport = fh_gateway_transport(self->gateway);
    }
    self->server = fh_server_create(&def, &error);
    fh_must(self->server != NULL, error.message);
    self->players = kind == EMPTY ? 0 : PLAYERS;
    for (int i = 0; i < self->players; i++) {
        self->wanderers[i].random = fh_random_from(1, (uint64_t)i);
        fh_client_def client = fh_client_defaults();
        client.address = fh_server_address(self->server);
        client.connect_seconds = 60;
        if (self->gateway) {
            self->browsers[i] = fh_mock_browser_open(
                &(fh_mock_browser_def){(fh_web_transport)kind, fh_gateway_address(self->gateway)});
            fh_must(self->browsers[i] != NULL, "a browser was refused");
            client.address = fh_mock_browser_address(self->browsers[i]);
        }
        self->clients[i] = fh_client_create(&client, &error);
        fh_must(self->clients[i] != NULL, error.message);
    }
}

static void close_match(match *self) {
    for (int i = 0; i < self->players; i++) {
        fh_client_destroy(self->clients[i]);
        if (self->browsers[i]) {
            fh_mock_browser_close(self->browsers[i]);
        }
    }
    fh_server_destroy(self->server);
    fh_gateway_destroy(self->gateway);
}

/* Returns whether everybody plays. They arrive one a tick: of mock browsers that shake hands in the
 * same instant, the server takes a few, and the rest all try again together, ever more rarely. */
static bool play(match *self, double now) {
    self->arrived += self->arrived < self->players;
    bool are_playing = self->arrived == self->players;
    for (int i = 0; i < self->arrived; i++) {
        fh_input input = fh_wander(&self->wanderers[i]);
        (void)fh_client_input(self->clients[i], &input);
        fh_client_update(self->clients[i], now);
        if (self->browsers[i]) {
            fh_mock_browser_pump(self->browsers[i]);
        }
        fh_client_status status = fh_client_state(self->clients[i]);
        fh_must(status.phase != FH_CLIENT_CLOSED, status.message);
        are_playing &= status.phase == FH_CLIENT_PLAYING;
    }
    double before = fh_cpu_seconds();
    fh_server_update(self->server, now);
    self->seconds += fh_cpu_seconds() - before;
    return are_playing;
}

/* The matches' clock advances a tick each time, so that a busy machine changes no count. */
static bool play_all(match *matches, int tick) {
    double began = fh_clock_now();
    bool are_playing = true;
    for (int kind = 0; kind < MATCHES; kind++) {
        are_playing &= play(&matches[kind], (double)tick / FH_DEFAULT_TICK_RATE);
    }
    fh_sleep(began + 1.0 / FH_DEFAULT_TICK_RATE - fh_clock_now());
    return are_playing;
}

/* In microseconds a second, less what an empty server takes. */
static double cost_of(const match *matches, int kind) {
    return (matches[kind].seconds - matches[EMPTY].seconds) / PLAYERS / SECONDS * 1e6;
}

int main(int argc, char **argv) {
    (void)argc;
    static match matches[MATCHES];
    for (int kind = 0; kind < MATCHES; kind++) {
        open_match(&matches[kind], kind);
    }
    int tick = 0;
    for (int settled = 0; settled < FH_DEFAULT_TICK_RATE; tick++) {
        settled += play_all(matches, tick);
    }
    for (int kind = 0; kind < MATCHES; kind++) {
        matches[kind].seconds = 0;
    }
    for (int i = 0; i < SECONDS * FH_DEFAULT_TICK_RATE; i++) {
        fh_must(play_all(matches, tick++), "a player has dropped");
    }
    fh_results *results = fh_results_open(argv[0]);
    fh_results_heading(results, "A player's cost to the server, of %d in a match", PLAYERS);
    double native = cost_of(matches, NATIVE);
    fh_results_figure(results, "native", native, "us/s");
    fh_results_figure(results, "WebRTC", cost_of(matches, FH_WEBRTC), "us/s");
    fh_results_figure(results, "WebSocket", cost_of(matches, FH_WEBSOCKET), "us/s");
    fh_results_at_most(results, "WebRTC / native", cost_of(matches, FH_WEBRTC) / native, "x", 3);
    fh_results_at_most(results, "WebSocket / native", cost_of(matches, FH_WEBSOCKET) / native, "x",
                       3);
    for (int kind = 0; kind < MATCHES; kind++) {
        close_match(&matches[kind]);
    }
    return fh_results_close(results);
}
