#include "client/app/options.h"

#include "proto/platform/platform.h"

#include <math.h>

bool fh_client_options_parse(fh_client_options *options, int argc, char **argv, int *status) {
    *options = (fh_client_options){
        .name = "player",
        .seed = (uint64_t)(fmod(fh_clock_now(), 1000) * 1e6),
        .duration = INFINITY,
        .reconnect_seconds = 10,
    };
    const fh_flag flags[] = {
        {"HOST[:PORT]", NULL, "The server (the port defaults to 7777).", .text = &options->address},
        {"--name", "NAME", "What other players call you.", .text = &options->name},
        fh_link_flag(&options->link),
        fh_predict_remotes_flag(&options->predict_remotes),
        {"--reconnect", "S", "How long to wait for a server that falls silent (default 10).",
         .number = &options->reconnect_seconds, .min = 1, .max = 3600},
        {"--headless", NULL, "Play with no window.", .given = &options->headless},
        {"--bot", NULL, "Let a bot play.", .given = &options->bot},
        {"--seed", "N", "Decides what the bot and the link do (default: another each time).",
         .large = &options->seed},
        fh_duration_flag(&options->duration, "Leave after this many seconds of play."),
        fh_report_flag(&options->report),
        fh_dumps_flag(&options->dumps),
    };
    const fh_usage usage = {
        FH_CLIENT_PROGRAM, "Plays on a Foothold server.", flags, FH_COUNT(flags),
        "foothold-client 127.0.0.1:7777 --headless --bot --duration 10 --link wifi"};
    return fh_parse_flags(&usage, argc, argv, status);
}
