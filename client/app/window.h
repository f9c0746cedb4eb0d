#ifndef FH_APP_WINDOW_H
#define FH_APP_WINDOW_H

#include "client/app/options.h"
#include "client/app/tally.h"

/* Plays in a window until it is closed, the time is up or a signal arrives. A build without the
 * graphics packages has no_window.c in place of the window/ folder. */
bool fh_play_in_window(const fh_client_options *options, fh_tally *tally, fh_error *error);

#endif
