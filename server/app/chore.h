/* Slow work with files, done beside the ticks. A chore shares nothing with the running server: it
 * is given copies, and its results are taken over once it has ended. */
#ifndef FH_APP_CHORE_H
#define FH_APP_CHORE_H

#include "server/app/admin.h"
#include "server/app/level_files.h"
#include "server/app/setup.h"
#include "server/app/worker.h"

typedef enum fh_chore_kind {
    FH_CHORE_LEVEL,  /* load the level at `path` */
    FH_CHORE_RELOAD, /* load the setup, and its level unless that is at `path` */
    FH_CHORE_BAN,    /* edit the ban file at `path` */
    FH_CHORE_UNBAN
} fh_chore_kind;

typedef struct fh_chore_def {
    fh_chore_kind kind;
    const char *path;
    fh_command_line line;
    fh_ban ban;
    fh_admin_call *call; /* that waits for it, or NULL */
} fh_chore_def;

typedef struct fh_chore {
    fh_chore_def def;
    fh_logger logger;
    fh_worker worker;

    bool succeeded;
    fh_error error;
    fh_setup *setup;
    fh_level *level;
    fh_level_files files;
    fh_bans bans;
} fh_chore;

fh_chore *fh_chore_start(const fh_chore_def *def, fh_logger logger, fh_error *error);
bool fh_chore_has_ended(fh_chore *chore);
/* Frees the results that are still in it. One that does not end within a second is abandoned. */
void fh_chore_destroy(fh_chore *chore);

#endif
