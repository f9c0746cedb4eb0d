#ifndef FH_APP_HEADLESS_H
#define FH_APP_HEADLESS_H

#include "client/source/options.h"
#include "client/source/tally.h"

/* Plays with no window until the time is up, a signal arrives or the connection ends. */
bool fh_play_headless(const fh_client_options *options, fh_tally *tally, fh_error *error);

#endif
