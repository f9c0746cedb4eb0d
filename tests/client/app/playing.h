/* Offline play, on a clock of the test's own. */
#ifndef FH_TESTS_PLAYING_H
#define FH_TESTS_PLAYING_H

#include "client/source/source.h"

typedef struct fh_playing {
    fh_client_options options;
    fh_client_report report;
    fh_session_source *source;
    double now;
} fh_playing;

void fh_playing_start(fh_playing *play, fh_client_options options);
void fh_playing_run(fh_playing *play, fh_input input, int frames, double seconds);
void fh_playing_finish(fh_playing *play);

#endif
