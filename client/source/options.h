/* The command line of foothold-client. */
#ifndef FH_SOURCE_OPTIONS_H
#define FH_SOURCE_OPTIONS_H

#include "client/cli/connect_flags.h"
#include "platform/cli/common_flags.h"

#include <foothold/window.h>

#define FH_CLIENT_PROGRAM "foothold-client"

typedef enum fh_overlay {
    FH_OVERLAY_NET,
    FH_OVERLAY_GHOST,
    FH_OVERLAY_MOVER,
    FH_OVERLAY_GUIDES,
    FH_OVERLAY_MANTLE,
    FH_OVERLAY_NAV,
    FH_OVERLAY_VOLUMES,
    FH_OVERLAY_BODIES,
    /* Those above have a panel of facts. */
    FH_OVERLAY_PLAYERS,
    FH_OVERLAY_SETTINGS,
    FH_OVERLAY_HELP,
    FH_OVERLAY_COUNT
} fh_overlay;

typedef struct fh_window_options {
    int size[2];
    bool fullscreen;
    int camera; /* an fh_camera_kind */
    bool has_free_camera;
    bool shown[FH_OVERLAY_COUNT];
    double fps; /* 0 follows the display */
    const char *screenshot;
} fh_window_options;

typedef struct fh_client_options {
    const char *address; /* NULL if none was given */
    const char *name;
    fh_login login;
    const char *password; /* one that was typed, which replaces --password-file */
    fh_link_option link;
    bool predict_remotes, no_predict_remotes;
    int input_delay_ticks;
    double reconnect_seconds;
    const char *dumps;

    bool offline, watch;
    int bots;
    const char *level, *start_at;
    fh_setting_list settings;
    const char *replay;
    bool is_scenario; /* `replay` is a scenario, to be recorded first */
    bool has_seek;
    double seek_seconds;

    bool headless, bot, verbose;
    uint64_t seed;
    double duration; /* INFINITY if none was given */
    const char *report;
    fh_window_options window;
} fh_client_options;

/* False means exit now with `status`. */
bool fh_client_options_parse(fh_client_options *options, int argc, char **argv, int *status);

#endif
