#include "server/app/chore.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* An abandoned chore may outlive the log. */
static void log_unless_abandoned(void *user, fh_log_level level, const char *message) {
    fh_chore *chore = user;
    fh_worker_lock(&chore->worker);
    if (!chore->worker.is_stopping) {
        fh_log(chore->logger, level, "%s", message);
    }
    fh_worker_unlock(&chore->worker);
}

static bool load_level(fh_chore *chore, const char *path) {
    fh_logger logger = {log_unless_abandoned, chore};
    chore->level = fh_level_files_load(&chore->files, path, logger, &chore->error);
    return chore->level != NULL;
}

static bool reload(fh_chore *chore) {
    chore->setup = fh_setup_load(&chore->def.line, &chore->error);
    return chore->setup && (fh_is_same_level(chore->setup->config.level, chore->def.path) ||
                            load_level(chore, chore->setup->config.level));
}

static void run(void *user) {
    fh_chore *chore = user;
    const fh_chore_def *def = &chore->def;
    if (def->kind == FH_CHORE_LEVEL) {
        chore->succeeded = load_level(chore, def->path);
    } else if (def->kind == FH_CHORE_RELOAD) {
        chore->succeeded = reload(chore);
    } else {
        chore->succeeded = fh_bans_edit(&chore->bans, def->path, &def->ban,
                                        def->kind == FH_CHORE_UNBAN, time(NULL), &chore->error);
    }
}

fh_chore *fh_chore_start(const fh_chore_def *def, fh_logger logger, fh_error *error) {
    size_t path_bytes = def->path ? strlen(def->path) + 1 : 0;
    fh_chore *chore = calloc(1, sizeof *chore + path_bytes);
    if (!chore) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    chore->def = *def;
    chore->def.path = def->path ? memcpy(chore + 1, def->path, path_bytes) : NULL;
    chore->logger = logger;
    if (!fh_worker_start(&chore->worker, run, chore, error)) {
        free(chore);
        return NULL;
    }
    return chore;
}

bool fh_chore_has_ended(fh_chore *chore) {
    fh_worker_lock(&chore->worker);
    bool has_ended = chore->worker.has_ended;
    fh_worker_unlock(&chore->worker);
    return has_ended;
}

void fh_chore_destroy(fh_chore *chore) {
    if (chore && fh_worker_stop(&chore->worker, 1)) {
        fh_setup_destroy(chore->setup);
        fh_level_destroy(chore->level);
        fh_level_files_free(&chore->files);
        fh_bans_free(&chore->bans);
        free(chore);
    }
}
