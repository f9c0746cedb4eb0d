#include "client/cli/connect_flags.h"
#include "platform/cli/common_flags.h"
#include "platform/platform.h"
#include "proto/link/relay.h"
#include "tools/commands.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define PROGRAM "foothold lag"

static void print_totals(const char *title, fh_link_counters counters) {
    (void)printf("%s %" PRIu64 " datagrams, %" PRIu64 " bytes, %" PRIu64 " dropped\n", title,
                 counters.datagrams, counters.bytes, counters.dropped);
}

int fh_lag_main(int argc, char **argv) {
    int port = 0;
    const char *bind = "127.0.0.1", *to = NULL;
    fh_link_option link = {0};
    uint64_t seed = 1;
    double duration = INFINITY;
    fh_flag link_flag = fh_link_flag(&link);
    link_flag.required = true;
    const fh_flag flags[] = {
        {"--listen", "PORT", "The port that clients send to; 0 picks a free one.", .required = true,
         .integer = &port, .max = UINT16_MAX},
        {"--to", "HOST:PORT", "The server.", .required = true, .text = &to},
        link_flag,
        {"--bind", "ADDR", "The address to listen on (default 127.0.0.1).", .text = &bind},
        {"--seed", "N", "Decides which datagrams suffer (default 1).", .large = &seed},
        fh_duration_flag(&duration, "Stop after this many seconds (default: never)."),
    };
    const fh_usage usage = {
        PROGRAM,
        "Forwards UDP to a server through a link with delay and loss. Each client gets a link of "
        "its own.",
        flags, FH_COUNT(flags),
        "foothold lag --listen 7778 --to 127.0.0.1:7777 --link wifi\n"
        "foothold lag --listen 7778 --to 127.0.0.1:7777 --link rtt=150,jitter=20,loss=5"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_catch_signals();
    char listen[300];
    (void)snprintf(listen, sizeof listen, "%.280s:%d", bind, port);
    fh_error error;
    fh_relay *relay = fh_relay_create(&(fh_relay_def){listen, to, link.spec, seed}, &error);
    if (!relay) {
        return fh_console_fail(PROGRAM, &error);
    }
    fh_log(fh_console_logger(FH_LOG_INFO), FH_LOG_INFO, "listening on %s, forwarding to %s with %s",
           fh_relay_address(relay), to, fh_link_describe(&link.spec).text);
    double end = fh_clock_now() + duration;
    while (!fh_stop_requested() && fh_clock_now() < end) {
        fh_sleep(fmin(end - fh_clock_now(), 0.5));
    }
    print_totals("to the server:  ", fh_relay_counters(relay, FH_UP));
    print_totals("from the server:", fh_relay_counters(relay, FH_DOWN));
    fh_relay_destroy(relay);
    return FH_EXIT_OK;
}
