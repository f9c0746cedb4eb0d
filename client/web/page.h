/* Between the client and its web page. The page is one thread, and calls in for each event. */
#ifndef FH_WEB_PAGE_H
#define FH_WEB_PAGE_H

#include <foothold/base.h>

/* ---- What the page does, through imports.js ---- */

/* Replaces the connection, if that may help. The new one may open late, or never. */
void fh_page_dial(void);
void fh_page_send(const void *bytes, size_t size);
/* The size of the next datagram, or 0 if there is none. One that does not fit is dropped. */
size_t fh_page_receive(void *bytes, size_t capacity);

/* Makes the canvas's WebGL 2 context current. Returns whether the CPU does its drawing. */
bool fh_page_open_canvas(void);
/* Fits the canvas to its place, and stores its size in pixels. Returns the pixels to a point. */
float fh_page_measure_canvas(int *width, int *height);
void fh_page_toggle_fullscreen(void);

void fh_page_hold_mouse(bool holds);
bool fh_page_holds_mouse(void);
void fh_page_name_key(int key, char *name, size_t capacity);
/* A button for a touch screen. Keys are numbered as in shared/schema/bindings.h. */
void fh_page_offer_button(int key, const char *label);

/* ---- What the page calls, once main has returned 0 ---- */

/* Serves the input and the network. False once the session is over. */
bool fh_web_play(void);
void fh_web_draw(void);
/* The report so far as JSON, which lasts until the next call. */
const char *fh_web_report(void);
/* Leaves the server, and completes the report. Only fh_web_report may follow. */
void fh_web_finish(void);

/* `modifiers` are SDL's. Positions are in points, and a stick's tilt is from -1 to 1. */
void fh_web_key(int key, bool is_down, bool is_repeat, int modifiers);
void fh_web_mouse_button(int button, bool is_down, int x, int y);
void fh_web_mouse_move(int x, int y, int right, int down, int buttons);
void fh_web_wheel(int steps);
void fh_web_pad_button(int pad, int button, bool is_down);
void fh_web_pad_axis(int pad, int axis, float tilt);
void fh_web_pad_removed(int pad);
void fh_web_focus_lost(void);
void fh_web_use_touch(bool uses_touch);
/* A finger drags the view. */
void fh_web_drag(float right_degrees, float down_degrees);
/* Of fh_page_offer_button, as if on the gamepad `pad`. */
void fh_web_touch_button(int pad, int key, bool is_down);

#endif
