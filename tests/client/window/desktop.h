/* An X server of the test's own, and a hand on its keyboard and mouse. */
#ifndef FH_TESTS_DESKTOP_H
#define FH_TESTS_DESKTOP_H

#include "tests/support/program.h"

/* Sets DISPLAY. The server ends with the test. */
void fh_desktop_open(void);
/* fh_desktop_do("keydown", "d") runs xdotool, and returns the first line that it prints. */
#define fh_desktop_do(...) fh_desktop_do_list((const char *[]){"xdotool", __VA_ARGS__, NULL})
const char *fh_desktop_do_list(const char *const *arguments);
/* Waits until the client's window is ready, gives it the keyboard, and returns its id. */
const char *fh_desktop_focus(fh_process client);
void fh_desktop_unfocus(void);
/* Stops the X server for a while, which blocks a window in its next swap. */
void fh_desktop_freeze(unsigned seconds);

#endif
