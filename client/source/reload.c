#include "client/source/reload.h"

#include "client/source/offline.h"
#include "client/source/settings_file.h"
#include "client/source/tuning.h"
#include "platform/cli/game.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

static const double look_seconds = 0.2;

/* All but `thread` is that thread's until it has ended. */
typedef struct fh_level_load {
    fh_thread *thread;
    fh_settings_path path;
    fh_level_files files;
    fh_level *level;
    fh_error error;
    fh_list warnings; /* of fh_error */
} fh_level_load;

/* ---- The first load ---- */

static void mention_saved_settings(const char *level, fh_logger logger) {
    fh_settings_path saved = fh_settings_path_of(level);
    FILE *file = fh_is_same_level(level, saved.text) ? NULL : fopen(saved.text, "rb");
    if (file) {
        (void)fclose(file);
        fh_log(logger, FH_LOG_WARNING,
               "to have the settings that were saved for this level, give --level %s", saved.text);
    }
}

fh_level *fh_offline_load_level(fh_session_source *source, fh_error *error) {
    const char *path = source->options->level ? source->options->level : fh_program_game()->level;
    fh_logger logger = source->report->logger;
    source->reloader = fh_allocate(sizeof *source->reloader, error);
    fh_level *level = source->reloader
                          ? fh_level_files_load(&source->reloader->files, path, logger, error)
                          : NULL;
    if (level && path) {
        mention_saved_settings(path, logger);
    }
    return level;
}

/* ---- Later ones ---- */

static void keep_warning(void *user, fh_log_level level, const char *message) {
    fh_error warning;
    fh_error_set(&warning, FH_ERROR_INVALID, "%s", message);
    if (level >= FH_LOG_WARNING) {
        (void)fh_list_push(&((fh_level_load *)user)->warnings, &warning, NULL);
    }
}

static void run(fh_thread *thread, void *user) {
    (void)thread;
    fh_level_load *load = user;
    load->level = fh_level_files_load(&load->files, load->path.text,
                                      (fh_logger){keep_warning, load}, &load->error);
}

/* It waits for the thread if it must. */
static void drop_load(fh_reloader *reloader) {
    fh_level_load *load = reloader->load;
    if (load) {
        if (load->thread) {
            fh_thread_join(load->thread);
        }
        fh_level_files_free(&load->files);
        fh_level_destroy(load->level);
        free(load->warnings.items);
        free(load);
        reloader->load = NULL;
    }
}

static bool begin_load(fh_reloader *reloader, const char *path, fh_error *error) {
    drop_load(reloader);
    fh_level_load *load = reloader->load = fh_allocate(sizeof *load, error);
    if (load) {
        (void)snprintf(load->path.text, sizeof load->path.text, "%s", path);
        load->thread = fh_thread_start(run, load, error);
    }
    if (load && !load->thread) {
        drop_load(reloader);
    }
    return reloader->load;
}

static bool change_level(fh_session_source *source, const fh_level *level, fh_error *error) {
    fh_pawn before = source->pawns[0];
    bool is_in_play = source->pawn_count > 0 && !before.watching;
    if (!source->kind->change_level(source, level, error)) {
        return false;
    }
    bool is_tuned = !source->tuning || fh_tuning_carry_over(source, level, error);
    /* By then a pawn that crouches in a tunnel does so again, and fits there. */
    source->kind->settle(source);
    if (is_in_play) {
        fh_offline_resume(source, &before);
        source->kind->settle(source);
    }
    return is_tuned;
}

static void finish_load(fh_session_source *source) {
    fh_reloader *reloader = source->reloader;
    fh_level_load *load = reloader->load;
    fh_logger logger = source->report->logger;
    fh_thread_join(load->thread);
    load->thread = NULL;
    fh_level_files earlier = reloader->files;
    reloader->files = load->files;
    load->files = earlier;
    for (int i = 0; i < load->warnings.count; i++) {
        fh_log(logger, FH_LOG_WARNING, "%s", ((const fh_error *)load->warnings.items)[i].message);
    }
    if (load->level && change_level(source, load->level, &load->error)) {
        reloader->fault.status = FH_OK;
        reloader->reloads++;
        fh_log(logger, FH_LOG_INFO, "reloaded %s", load->path.text);
    } else {
        reloader->fault = load->error;
        fh_log(logger, FH_LOG_ERROR, "the level was not reloaded: %s", load->error.message);
    }
    drop_load(reloader);
}

void fh_reloader_update(fh_session_source *source) {
    fh_reloader *reloader = source->reloader;
    if (reloader->load) {
        if (fh_thread_has_ended(reloader->load->thread)) {
            finish_load(source);
        }
    } else if (source->options->watch && source->now >= reloader->look_due) {
        reloader->look_due = source->now + look_seconds;
        if (fh_level_files_saved(&reloader->files)) {
            (void)begin_load(reloader, reloader->files.path, &reloader->fault);
        }
    }
}

void fh_reloader_destroy(fh_reloader *reloader) {
    if (reloader) {
        drop_load(reloader);
        fh_level_files_free(&reloader->files);
        free(reloader);
    }
}

bool fh_offline_save_settings(fh_session_source *source, fh_error *error) {
    const char *level = source->reloader->files.path;
    if (!level) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "the built-in level has no file to save to; give a --level");
    }
    return fh_tuning_save(source->tuning, level, error) &&
           begin_load(source->reloader, fh_settings_path_of(level).text, error);
}
