#include <foothold/desync.h>

#include "client/inspect.h"
#include "proto/replay/dump.h"
#include "shared/base/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_NAME_BYTES = 64 };

struct fh_desync_saver {
    fh_logger logger;
    int attempts;
    size_t folder_length;
    char path[];
};

static void save(void *user, const fh_desync *desync) {
    fh_desync_saver *saver = user;
    if (saver->attempts == FH_MAX_DUMPS_A_CLIENT) {
        return;
    }
    saver->attempts++;
    (void)snprintf(saver->path + saver->folder_length, FILE_NAME_BYTES,
                   "/desync-%" PRIu32 "-%" PRIu64 ".replay", desync->pawn,
                   desync->correction->tick);
    fh_dump dump = {desync->pawn,      desync->first_tick, desync->tick_count,
                    desync->confirmed, desync->commands,   desync->externals,
                    desync->predicted, desync->actual,     desync->is_own_replay,
                    desync->objects,   desync->bodies,     desync->doors};
    fh_error error;
    if (fh_dump_save(saver->path, desync->world, &dump, &error)) {
        fh_log(saver->logger, FH_LOG_WARNING, "saved a desync dump: foothold replay verify %s",
               saver->path);
    } else {
        fh_log(saver->logger, FH_LOG_ERROR, "could not save a desync dump: %s", error.message);
    }
}

fh_desync_saver *fh_desync_saver_create(fh_client *client, const char *folder, fh_logger logger,
                                        fh_error *error) {
    folder = *folder ? folder : ".";
    size_t length = strlen(folder);
    fh_desync_saver *saver = malloc(sizeof *saver + length + FILE_NAME_BYTES);
    if (!saver) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *saver = (fh_desync_saver){.logger = logger, .folder_length = length};
    memcpy(saver->path, folder, length + 1);
    if (!fh_client_add_probe(client, &(fh_client_probe){.desynced = save, .user = saver})) {
        fh_error_set(error, FH_ERROR_LIMIT, "a client has at most %d savers", FH_MAX_PROBES);
        free(saver);
        return NULL;
    }
    return saver;
}

void fh_desync_saver_destroy(fh_desync_saver *saver) {
    free(saver);
}
