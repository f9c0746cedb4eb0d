#include "proto/cli/common_flags.h"
#include "proto/cli/files.h"
#include "proto/platform/platform.h"

#include <foothold/recording.h>
#include <math.h>

#define PROGRAM "foothold-server"

typedef struct options {
    fh_server_def def;
    const char *level, *record;
    fh_setting_list settings;
    double duration;
} options;

static bool parse(options *chosen, int argc, char **argv, int *status) {
    fh_server_def *def = &chosen->def;
    const fh_flag flags[] = {
        fh_level_flag(&chosen->level),
        {"--bind", "ADDR", "The address to listen on (default 127.0.0.1).", .text = &def->address},
        {"--port", "N", "The UDP port (default 7777); 0 picks a free one.", .integer = &def->port,
         .max = UINT16_MAX},
        {"--max-players", "N", "How many may play at once (default 64).",
         .integer = &def->max_players, .min = 1, .max = FH_MAX_PAWNS},
        fh_tick_rate_flag(&def->tick_rate),
        {"--snapshot-rate", "HZ", "Snapshots a second (default 30).",
         .integer = &def->snapshot_rate, .min = FH_MIN_SNAPSHOT_RATE, .max = FH_MAX_TICK_RATE},
        fh_set_flag(&chosen->settings),
        fh_duration_flag(&chosen->duration, "Stop after this many seconds (default: never)."),
        {"--record", "FILE", "Record the match to a new file.", .text = &chosen->record},
    };
    const fh_usage usage = {PROGRAM, "Hosts a match.", flags, FH_COUNT(flags),
                            "foothold-server --bind 0.0.0.0 --level castle.json"};
    return fh_parse_flags(&usage, argc, argv, status);
}

int main(int argc, char **argv) {
    static options chosen = {.duration = INFINITY};
    chosen.def = fh_server_defaults();
    int status = FH_EXIT_OK;
    if (!parse(&chosen, argc, argv, &status)) {
        return status;
    }
    fh_catch_signals();
    fh_error error;
    fh_server_def *def = &chosen.def;
    fh_level *level = fh_load_level(chosen.level, &error);
    def->level = level;
    def->settings = chosen.settings.items;
    def->setting_count = chosen.settings.count;
    def->logger = fh_console_logger(FH_LOG_INFO);
    fh_server *server = level ? fh_server_create(def, &error) : NULL;
    fh_level_destroy(level);
    fh_recording *recording = server && chosen.record
                                  ? fh_recording_create(server, chosen.record, def->logger, &error)
                                  : NULL;
    if (!server || (chosen.record && !recording)) {
        fh_server_destroy(server);
        return fh_console_fail(PROGRAM, &error);
    }
    fh_log(def->logger, FH_LOG_INFO, "listening on %s", fh_server_address(server));
    while (!fh_stop_requested() &&
           (double)fh_server_statistics(server).ticks < chosen.duration * def->tick_rate) {
        fh_server_update(server, fh_clock_now());
        fh_sleep(fh_server_next_update(server) - fh_clock_now());
    }
    fh_server_destroy(server);
    fh_recording_destroy(recording);
    return FH_EXIT_OK;
}
