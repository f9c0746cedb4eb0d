#include "client/window/window.h"

bool fh_play_in_window(const fh_client_options *options, fh_client_report *report,
                       fh_error *error) {
    (void)options;
    (void)report;
    return fh_fail(error, FH_ERROR_REFUSED,
                   "this build has no window. Use --headless, or install the development files of "
                   "SDL2, fontconfig and libpng and run make");
}
