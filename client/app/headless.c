#include "client/app/headless.h"

#include "client/app/venue/venue.h"
#include "proto/platform/platform.h"

bool fh_play_headless(const fh_client_options *options, fh_tally *tally, fh_error *error) {
    fh_venue *venue = fh_venue_open(options, tally, error);
    if (!venue) {
        return false;
    }
    for (;;) {
        fh_venue_update(venue, &(fh_input){0}, fh_clock_now());
        if (fh_venue_time_is_up(venue) || venue->has_ended || fh_stop_requested()) {
            break;
        }
        if (isfinite(options->duration) && venue->pawn_count > 0) {
            fh_progress_show("playing", venue->seconds_played / options->duration);
        }
        venue->kind->wait(venue);
    }
    fh_progress_clear();
    fh_venue_close(venue);
    return true;
}
