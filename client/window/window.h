#ifndef FH_WINDOW_WINDOW_H
#define FH_WINDOW_WINDOW_H

#include "client/source/options.h"
#include "client/source/report.h"

/* Plays in a window until it is closed, the time is up or a signal arrives. A build without the
 * graphics packages has no_window.c in place of the window/ folder. */
bool fh_play_in_window(const fh_client_options *options, fh_client_report *report, fh_error *error);

#endif
