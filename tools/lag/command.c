#include "client/cli/connect_flags.h"
#include "platform/cli/common_flags.h"
#include "platform/platform.h"
#include "proto/link/relay.h"
#include "tools/commands.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define PROGRAM "foothold lag"

typedef struct options {
    int port;
    const char *bind, *to;
    fh_link_option link;
    uint64_t seed;
    double duration;
} options;

static bool parse(options *chosen, int argc, char **argv, int *status) {
    fh_flag link = fh_link_flag(&chosen->link);
    link.required = true;
    const fh_flag flags[] = {
        {"--listen", "PORT", "The port that clients send to; 0 picks a free one.", .required = true,
         .integer = &chosen->port, .max = UINT16_MAX},
        {"--to", "HOST:PORT", "The server.", .required = true, .text = &chosen->to},
        link,
        {"--bind", "ADDR", "The address to listen on (default 127.0.0.1).", .text = &chosen->bind},
        {"--seed", "N", "Decides which datagrams suffer (default 1).", .large = &chosen->seed},
        fh_duration_flag(&chosen->duration, "Stop after this many seconds (default: never)."),
    };
    const fh_usage usage = {
        PROGRAM,
        "Forwards UDP to a server through a link with delay and loss. Each client gets a link of "
        "its own.",
        flags, FH_COUNT(flags),
        "foothold lag --listen 7778 --to 127.0.0.1:7777 --link wifi\n"
        "foothold lag --listen 7778 --to 127.0.0.1:7777 --link rtt=150,jitter=20,loss=5"};
    return fh_parse_flags(&usage, argc, argv, status);
}

static void print_totals(const char *title, fh_link_counters counters) {
    (void)printf("%s %" PRIu64 " datagrams, %" PRIu64 " bytes, %" PRIu64 " dropped\n", title,
                 counters.datagrams, counters.bytes, counters.dropped);
}

int fh_lag_main(int argc, char **argv) {
    options chosen = {.bind = "127.0.0.1", .seed = 1, .duration = INFINITY};
    int status = FH_EXIT_OK;
    if (!parse(&chosen, argc, argv, &status)) {
        return status;
    }
    fh_catch_signals();
    char listen[300];
    (void)snprintf(listen, sizeof listen, "%.280s:%d", chosen.bind, chosen.port);
    fh_error error;
    fh_relay *relay =
        fh_relay_create(&(fh_relay_def){listen, chosen.to, chosen.link.spec, chosen.seed}, &error);
    if (!relay) {
        return fh_console_fail(PROGRAM, &error);
    }
    fh_log(fh_console_logger(FH_LOG_INFO), FH_LOG_INFO, "listening on %s, forwarding to %s with %s",
           fh_relay_address(relay), chosen.to, fh_link_describe(&chosen.link.spec).text);
    double end = fh_clock_now() + chosen.duration;
    while (!fh_stop_requested() && fh_clock_now() < end) {
        fh_sleep(fmin(end - fh_clock_now(), 0.5));
    }
    print_totals("to the server:  ", fh_relay_counters(relay, FH_UP));
    print_totals("from the server:", fh_relay_counters(relay, FH_DOWN));
    fh_relay_destroy(relay);
    return FH_EXIT_OK;
}
