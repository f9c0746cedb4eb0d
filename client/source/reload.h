/* The level of offline play, and loading it again when its files are saved. An import can take
 * seconds, so a thread loads while the old level is played. */
#ifndef FH_SOURCE_RELOAD_H
#define FH_SOURCE_RELOAD_H

#include "client/source/source.h"
#include "platform/cli/level_files.h"

typedef struct fh_reloader {
    fh_level_files files; /* of the last attempt */
    double look_due;
    struct fh_level_load *load; /* under way, or NULL */
    int reloads;                /* that succeeded */
    fh_error fault;             /* why the last one did not, or FH_OK */
} fh_reloader;

/* That of --level, or the game's own, or the showcase. It gives the source its reloader. */
fh_level *fh_offline_load_level(fh_session_source *source, fh_error *error);
/* Before each update of the source. A level that has loaded takes the old one's place, and the pawn
 * goes on where it was. */
void fh_reloader_update(fh_session_source *source);
void fh_reloader_destroy(fh_reloader *reloader);

/* For a source that has a tuning. It saves the changed settings, and then plays the file that took
 * them. */
bool fh_offline_save_settings(fh_session_source *source, fh_error *error);

#endif
