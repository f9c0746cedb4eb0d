#include "client/app/headless.h"

#include "client/source/source.h"
#include "platform/platform.h"

bool fh_play_headless(const fh_client_options *options, fh_tally *tally, fh_error *error) {
    fh_session_source *source = fh_source_open(options, tally, error);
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
