#include <foothold/recording.h>

#include "proto/replay/block.h"
#include "proto/replay/journal.h"
#include "proto/replay/writer.h"
#include "server/inspect.h"
#include "server/server.h"
#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>

struct fh_recording {
    fh_replay_writer *writer; /* NULL once it has ended */
    const fh_match *match;
    fh_logger logger;
    char path[256]; /* for messages */
};

static void finish(fh_recording *recording) {
    fh_error error;
    if (!fh_replay_writer_close(recording->writer, &error)) {
        fh_log(recording->logger, FH_LOG_ERROR, "%s: %s; the recording ends here", recording->path,
               error.message);
    }
    recording->writer = NULL;
}

static void record_step(void *user, const fh_world *world, const fh_pawn_step *step) {
    fh_recording *recording = user;
    if (recording->writer) {
        fh_replay_write_step(recording->writer, world, step);
    }
}

static void record_tick(void *user, const fh_world *world, fh_tick tick) {
    (void)tick;
    fh_recording *recording = user;
    if (recording->writer) {
        fh_replay_write_entities(recording->writer, &recording->match->sim);
        fh_replay_write_tick(recording->writer, world);
        if (fh_replay_writer_failure(recording->writer)) {
            finish(recording);
        }
    }
}

static void record_level(void *user, const fh_world *world) {
    fh_recording *recording = user;
    if (recording->writer) {
        fh_replay_write_level(recording->writer, world);
    }
}

static void record_object(void *user, const fh_object *object, bool removed) {
    fh_recording *recording = user;
    if (recording->writer) {
        fh_journal_write_object(fh_replay_writer_journal(recording->writer),
                                &recording->match->catalog, recording->match->tick, object,
                                removed);
    }
}

static void record_message(void *user, const fh_message *message, fh_pawn_id to) {
    fh_recording *recording = user;
    if (recording->writer) {
        fh_journal_write_message(fh_replay_writer_journal(recording->writer),
                                 &recording->match->catalog, recording->match->tick, message, to);
    }
}

/* The game's types, and the objects that it has already. */
static void record_game(fh_recording *recording, const fh_object_store *store) {
    const fh_match *match = recording->match;
    if (match->catalog.objects.count + match->catalog.messages.count == 0) {
        return;
    }
    fh_byte_writer types = {0};
    fh_journal_write_types(&types, &match->catalog);
    fh_replay_write_block(recording->writer, match->level.world, FH_BLOCK_GAME_TYPES, match->tick,
                          &types);
    free(types.bytes.items);
    for (int i = 0; i < store->listed_count; i++) {
        const fh_stored_object *stored = &store->slots[store->listed[i]];
        if (!stored->removed) {
            record_object(recording, &stored->object, false);
        }
    }
}

fh_recording *fh_recording_create(fh_server *server, const char *path, fh_logger logger,
                                  fh_error *error) {
    fh_recording *recording = fh_allocate(sizeof *recording, error);
    if (!recording) {
        return NULL;
    }
    recording->match = &server->match;
    recording->logger = logger;
    (void)snprintf(recording->path, sizeof recording->path, "%s", path);
    recording->writer = fh_replay_writer_create(path, fh_server_world(server), error);
    fh_server_probe probe = {.stepped = record_step,
                             .after_tick = record_tick,
                             .level_changed = record_level,
                             .object_changed = record_object,
                             .message = record_message,
                             .user = recording};
    if (recording->writer && fh_server_add_probe(server, &probe)) {
        record_game(recording, &server->objects);
        return recording;
    }
    if (recording->writer) {
        fh_error_set(error, FH_ERROR_LIMIT, "a server has at most %d recordings", FH_MAX_PROBES);
        finish(recording);
        (void)remove(path);
    }
    free(recording);
    return NULL;
}

void fh_recording_stop(fh_recording *recording) {
    finish(recording);
}

bool fh_recording_is_running(const fh_recording *recording) {
    return recording->writer != NULL;
}

void fh_recording_destroy(fh_recording *recording) {
    if (recording) {
        finish(recording);
        free(recording);
    }
}
