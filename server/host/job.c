#include "server/host/job.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct job_log {
    fh_thread *thread;
    fh_logger logger;
} job_log;

/* An abandoned job may outlive the log. */
static void log_unless_abandoned(void *user, fh_log_level level, const char *message) {
    const job_log *to = user;
    fh_thread_lock(to->thread);
    if (!fh_thread_is_stopping(to->thread)) {
        fh_log(to->logger, level, "%s", message);
    }
    fh_thread_unlock(to->thread);
}

static void run(fh_thread *thread, void *user) {
    fh_background_job *job = user;
    const fh_job_def *def = &job->def;
    if (def->kind == FH_JOB_BAN || def->kind == FH_JOB_UNBAN) {
        job->succeeded = fh_bans_edit(&job->bans, def->path, &def->ban, def->kind == FH_JOB_UNBAN,
                                      time(NULL), &job->error);
        return;
    }
    const char *path = def->path;
    if (def->kind == FH_JOB_RELOAD) {
        job->setup = fh_setup_load(&job->def.line, &job->error);
        job->succeeded = job->setup != NULL;
        if (!job->setup || fh_is_same_level(job->setup->config.level, path)) {
            return;
        }
        path = job->setup->config.level;
    }
    fh_logger logger = {log_unless_abandoned, &(job_log){thread, job->logger}};
    job->level = fh_level_files_load(&job->files, path, logger, &job->error);
    job->succeeded = job->level != NULL;
}

fh_background_job *fh_job_start(const fh_job_def *def, fh_logger logger, fh_error *error) {
    size_t path_bytes = def->path ? strlen(def->path) + 1 : 0;
    fh_background_job *job = calloc(1, sizeof *job + path_bytes);
    if (!job) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    job->def = *def;
    job->def.path = def->path ? memcpy(job + 1, def->path, path_bytes) : NULL;
    job->logger = logger;
    job->thread = fh_thread_start(run, job, error);
    if (!job->thread) {
        free(job);
        return NULL;
    }
    return job;
}

void fh_job_destroy(fh_background_job *job) {
    if (job && fh_thread_stop(job->thread, 1)) {
        fh_setup_destroy(job->setup);
        fh_level_destroy(job->level);
        fh_level_files_free(&job->files);
        fh_bans_free(&job->bans);
        free(job);
    }
}
