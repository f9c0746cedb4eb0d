#include "tests/client/app/playing.h"

#include <criterion/criterion.h>

void fh_playing_start(fh_playing *play, fh_client_options options) {
    *play = (fh_playing){options};
    play->options.offline = true;
    play->options.name = "ada";
    play->options.duration = INFINITY;
    play->options.reconnect_seconds = 10;
    fh_error error;
    play->source = fh_source_open(&play->options, &play->report, &error);
    cr_assert_not_null(play->source, "%s", error.message);
    fh_source_update(play->source, &(fh_input){0}, 0);
}

void fh_playing_run(fh_playing *play, fh_input input, int frames, double seconds) {
    for (int i = 0; i < frames; i++) {
        fh_source_update(play->source, &input, play->now += seconds);
    }
}

void fh_playing_finish(fh_playing *play) {
    fh_source_close(play->source);
    cJSON_Delete(play->report.json);
}
