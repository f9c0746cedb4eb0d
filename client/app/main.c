#include "client/app/headless.h"
#include "client/window/window.h"

int main(int argc, char **argv) {
    fh_client_options options;
    int status = FH_EXIT_OK;
    if (!fh_client_options_parse(&options, argc, argv, &status)) {
        return status;
    }
    fh_catch_signals();
    fh_tally tally = {fh_console_logger(options.verbose ? FH_LOG_DEBUG : FH_LOG_INFO)};
    fh_tally_restart(&tally, options.seed);
    fh_error error;
    bool has_played =
        (options.headless ? fh_play_headless : fh_play_in_window)(&options, &tally, &error);
    status = has_played ? fh_tally_finish(&tally, options.report)
                        : fh_console_fail(FH_CLIENT_PROGRAM, &error);
    cJSON_Delete(tally.report);
    return fh_console_finish(FH_CLIENT_PROGRAM, status);
}
