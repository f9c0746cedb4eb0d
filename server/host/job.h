/* Slow work with files, done beside the ticks. A job shares nothing with the running server: it
 * is given copies, and its results are taken over once it has ended. */
#ifndef FH_HOST_JOB_H
#define FH_HOST_JOB_H

#include "platform/cli/level_files.h"
#include "platform/platform.h"
#include "server/host/admin.h"
#include "server/host/setup.h"

typedef enum fh_job_kind {
    FH_JOB_LEVEL,  /* load the level at `path` */
    FH_JOB_RELOAD, /* load the setup, and its level unless that is at `path` */
    FH_JOB_BAN,    /* edit the ban file at `path` */
    FH_JOB_UNBAN
} fh_job_kind;

typedef struct fh_job_def {
    fh_job_kind kind;
    const char *path;
    fh_command_line line;
    fh_ban ban;
    fh_admin_call *call; /* that waits for it, or NULL */
} fh_job_def;

typedef struct fh_background_job {
    fh_job_def def;
    fh_logger logger;
    fh_thread *thread;

    bool succeeded;
    fh_error error;
    fh_setup *setup;
    fh_level *level;
    fh_level_files files;
    fh_bans bans;
} fh_background_job;

fh_background_job *fh_job_start(const fh_job_def *def, fh_logger logger, fh_error *error);
/* Frees the results that are still in it. One that does not end within a second is abandoned. */
void fh_job_destroy(fh_background_job *job);

#endif
