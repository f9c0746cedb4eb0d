#include "client/app/headless.h"

int main(int argc, char **argv) {
    fh_client_options options;
    int status = FH_EXIT_OK;
    if (!fh_client_options_parse(&options, argc, argv, &status)) {
        return status;
    }
    if (!options.headless) {
        return fh_usage_error(FH_CLIENT_PROGRAM, "this build has no window; use --headless");
    }
    fh_catch_signals();
    fh_tally tally = {.report = fh_report_create()};
    fh_report_large(tally.report, "seed", options.seed);
    fh_error error;
    status = fh_play_headless(&options, &tally, &error)
                 ? fh_tally_finish(&tally, options.report)
                 : fh_console_fail(FH_CLIENT_PROGRAM, &error);
    cJSON_Delete(tally.report);
    return fh_console_finish(FH_CLIENT_PROGRAM, status);
}
