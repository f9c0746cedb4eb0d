#include "server/host/job.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* An abandoned job may outlive the log. */
static void log_unless_abandoned(void *user, fh_log_level level, const char *message) {
    fh_background_job *job = user;
    fh_worker_lock(&job->worker);
    if (!job->worker.is_stopping) {
        fh_log(job->logger, level, "%s", message);
    }
    fh_worker_unlock(&job->worker);
}

static bool load_level(fh_background_job *job, const char *path) {
    fh_logger logger = {log_unless_abandoned, job};
    job->level = fh_level_files_load(&job->files, path, logger, &job->error);
    return job->level != NULL;
}

static bool reload(fh_background_job *job) {
    job->setup = fh_setup_load(&job->def.line, &job->error);
    return job->setup && (fh_is_same_level(job->setup->config.level, job->def.path) ||
                          load_level(job, job->setup->config.level));
}

static void run(void *user) {
    fh_background_job *job = user;
    const fh_job_def *def = &job->def;
    if (def->kind == FH_JOB_LEVEL) {
        job->succeeded = load_level(job, def->path);
    } else if (def->kind == FH_JOB_RELOAD) {
        job->succeeded = reload(job);
    } else {
        job->succeeded = fh_bans_edit(&job->bans, def->path, &def->ban, def->kind == FH_JOB_UNBAN,
                                      time(NULL), &job->error);
    }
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
    if (!fh_worker_start(&job->worker, run, job, error)) {
        free(job);
        return NULL;
    }
    return job;
}

bool fh_job_has_ended(fh_background_job *job) {
    fh_worker_lock(&job->worker);
    bool has_ended = job->worker.has_ended;
    fh_worker_unlock(&job->worker);
    return has_ended;
}

void fh_job_destroy(fh_background_job *job) {
    if (job && fh_worker_stop(&job->worker, 1)) {
        fh_setup_destroy(job->setup);
        fh_level_destroy(job->level);
        fh_level_files_free(&job->files);
        fh_bans_free(&job->bans);
        free(job);
    }
}
