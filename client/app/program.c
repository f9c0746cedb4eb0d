/* foothold-client, from its command line to its exit status. */
#include "client/source/source.h"
#include "client/window/window.h"
#include "platform/cli/game.h"
#include "platform/platform.h"

/* Until the time is up, a signal arrives or the connection ends. */
static bool play_headless(const fh_client_options *options, fh_client_report *report,
                          fh_error *error) {
    fh_session_source *source = fh_source_open(options, report, error);
    if (!source) {
        return false;
    }
    for (;;) {
        fh_source_update(source, &(fh_input){0}, fh_clock_now());
        if (fh_source_time_is_up(source) || source->has_ended || fh_stop_requested()) {
            break;
        }
        if (isfinite(options->duration) && source->pawn_count > 0) {
            fh_progress_show("playing", source->seconds_played / options->duration);
        }
        source->kind->wait(source);
    }
    fh_progress_clear();
    fh_source_close(source);
    return true;
}

int fh_client_main(const fh_game *game, int argc, char **argv) {
    fh_error error;
    if (!fh_program_link_game(game, argv[0], &error)) {
        return fh_console_fail(FH_CLIENT_PROGRAM, &error);
    }
    fh_client_options options;
    int status = FH_EXIT_OK;
    if (!fh_client_options_parse(&options, argc, argv, &status)) {
        return status;
    }
    fh_catch_signals();
    fh_client_report report = {fh_console_logger(options.verbose ? FH_LOG_DEBUG : FH_LOG_INFO)};
    fh_client_report_restart(&report, options.seed);
    bool has_played =
        (options.headless ? play_headless : fh_play_in_window)(&options, &report, &error);
    status = has_played ? fh_client_report_finish(&report, options.report)
                        : fh_console_fail(FH_CLIENT_PROGRAM, &error);
    cJSON_Delete(report.json);
    return fh_console_finish(FH_CLIENT_PROGRAM, status);
}
