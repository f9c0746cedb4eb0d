#include "proto/replay/writer.h"

#include "proto/replay/block.h"
#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct fh_replay_writer {
    FILE *file;
    fh_error failure;
    fh_schema schema;
    uint32_t revision;
    uint64_t block_count;
    fh_replay_tick previous, present;
    /* The blocks that are being filled. */
    fh_byte_writer changes, journal, ticks;
    fh_tick first_tick;
    uint32_t tick_count;
};

const fh_error *fh_replay_writer_failure(const fh_replay_writer *writer) {
    return writer->failure.status == FH_OK ? NULL : &writer->failure;
}

const fh_schema *fh_replay_writer_schema(const fh_replay_writer *writer) {
    return &writer->schema;
}

fh_byte_writer *fh_replay_writer_journal(fh_replay_writer *writer) {
    return &writer->journal;
}

static void append(fh_replay_writer *writer, fh_block_label label, const fh_byte_writer *content) {
    if (!fh_replay_writer_failure(writer)) {
        (void)fh_blocks_append(writer->file, label, content, &writer->failure);
        writer->block_count += fh_block_is_counted(label.kind);
    }
}

static void flush(fh_replay_writer *writer) {
    if (writer->changes.bytes.count > 0 || writer->changes.failed) {
        append(writer, (fh_block_label){FH_BLOCK_CHANGES, writer->first_tick}, &writer->changes);
    }
    if (writer->journal.bytes.count > 0 || writer->journal.failed) {
        append(writer, (fh_block_label){FH_BLOCK_GAME, writer->first_tick}, &writer->journal);
    }
    if (writer->tick_count > 0) {
        append(writer, (fh_block_label){FH_BLOCK_TICKS, writer->first_tick, writer->tick_count},
               &writer->ticks);
    }
    writer->changes.bytes.count = 0;
    writer->journal.bytes.count = 0;
    writer->ticks.bytes.count = 0;
    writer->tick_count = 0;
    fh_replay_tick_clear(&writer->previous);
}

/* Each is stored with the first tick that was stepped knowing it. */
static void take_changes(fh_replay_writer *writer, const fh_world *world, fh_tick tick) {
    size_t size = 0;
    for (const uint8_t *bytes;
         (bytes = fh_world_next_change(world, writer->revision, &writer->revision, &size));) {
        fh_put_uint(&writer->changes, tick);
        fh_put_uint(&writer->changes, size);
        fh_put_bytes(&writer->changes, bytes, size);
    }
}

void fh_replay_write_level(fh_replay_writer *writer, const fh_world *world) {
    flush(writer);
    writer->revision = 0;
    size_t size = 0;
    uint8_t *bytes = fh_replay_writer_failure(writer)
                         ? NULL
                         : fh_level_encode(fh_world_level(world), &size, &writer->failure);
    if (bytes) {
        fh_byte_writer content = {.bytes = {bytes, (int)size, (int)size}};
        append(writer, (fh_block_label){FH_BLOCK_LEVEL, fh_world_tick(world)}, &content);
    }
    free(bytes);
}

fh_replay_writer *fh_replay_writer_create(const char *path, const fh_world *world,
                                          fh_error *error) {
    fh_replay_writer *writer = fh_allocate(sizeof *writer, error);
    if (!writer) {
        return NULL;
    }
    if (fh_schema_describe(&writer->schema, fh_world_rules(world), fh_world_tick_rate(world),
                           error)) {
        writer->file = fh_blocks_create(path, error);
    }
    if (!writer->file) {
        fh_error_prefix(error, "%s", path);
        fh_schema_free(&writer->schema);
        free(writer);
        return NULL;
    }
    fh_schema_write(&writer->schema, &writer->ticks);
    append(writer, (fh_block_label){FH_BLOCK_SCHEMA}, &writer->ticks);
    fh_replay_write_level(writer, world);
    return writer;
}

bool fh_replay_writer_close(fh_replay_writer *writer, fh_error *error) {
    if (!writer) {
        return true;
    }
    flush(writer);
    fh_put_uint(&writer->ticks, writer->block_count);
    append(writer, (fh_block_label){FH_BLOCK_END}, &writer->ticks);
    if (fclose(writer->file) != 0 && !fh_replay_writer_failure(writer)) {
        fh_error_set(&writer->failure, FH_ERROR_IO, "cannot write: %s", strerror(errno));
    }
    bool is_whole = !fh_replay_writer_failure(writer);
    if (!is_whole && error) {
        *error = writer->failure;
    }
    fh_schema_free(&writer->schema);
    fh_replay_tick_free(&writer->previous);
    fh_replay_tick_free(&writer->present);
    free(writer->changes.bytes.items);
    free(writer->journal.bytes.items);
    free(writer->ticks.bytes.items);
    free(writer);
    return is_whole;
}

/* Before the first step, since a change that is made after the steps did not act on them. */
static void begin_tick(fh_replay_writer *writer, const fh_world *world) {
    fh_tick tick = fh_world_tick(world);
    if (tick != writer->first_tick + writer->tick_count) {
        flush(writer);
    }
    if (writer->tick_count == 0) {
        writer->first_tick = tick;
    }
    take_changes(writer, world, tick);
}

void fh_replay_write_step(fh_replay_writer *writer, const fh_world *world,
                          const fh_pawn_step *taken) {
    if (fh_replay_writer_failure(writer)) {
        return;
    }
    if (writer->present.count == 0) {
        begin_tick(writer, world);
    }
    fh_replay_step *step = fh_replay_tick_add(&writer->present);
    if (!step) {
        (void)fh_fail_memory(&writer->failure);
        return;
    }
    size_t state_bytes = (size_t)writer->schema.state.count * sizeof(int32_t);
    const fh_step_result *result = taken->result;
    step->pawn = taken->pawn;
    step->name[0] = '\0';
    strncat(step->name, taken->name ? taken->name : "", sizeof step->name - 1);
    memcpy(step->before.words, taken->before->words, state_bytes);
    memcpy(step->after.words, taken->after->words, state_bytes);
    step->command = *taken->command;
    step->external_words.external = taken->external ? *taken->external : (fh_external_input){0};
    step->event_count = result->event_count;
    for (int i = 0; i < result->event_count; i++) {
        fh_event event =
            fh_event_from_step(world, step->pawn, fh_world_tick(world), result->events[i]);
        step->events[i] = (fh_replay_event){result->events[i], event.detail};
    }
}

void fh_replay_write_entities(fh_replay_writer *writer, const fh_sim *sim) {
    fh_replay_tick *present = &writer->present;
    if (fh_replay_writer_failure(writer)) {
        return;
    }
    if ((sim->objects.count > 0 && !fh_list_add(&present->objects, sim->objects.items,
                                                sim->objects.count, sizeof(fh_sim_object), NULL)) ||
        !fh_saved_bodies_copy(&present->bodies_before, fh_saved_bodies_in(&sim->bodies.before)) ||
        !fh_body_set_save(&sim->bodies, &present->bodies_after)) {
        (void)fh_fail_memory(&writer->failure);
    }
}

void fh_replay_write_tick(fh_replay_writer *writer, const fh_world *world) {
    if (fh_replay_writer_failure(writer)) {
        return;
    }
    if (writer->present.count == 0) {
        begin_tick(writer, world);
    }
    fh_replay_tick_write(&writer->schema, &writer->previous, &writer->present, &writer->ticks);
    fh_replay_tick spare = writer->previous;
    writer->previous = writer->present;
    writer->present = spare;
    fh_replay_tick_clear(&writer->present);
    if (++writer->tick_count >= (uint32_t)writer->schema.tick_rate / 2 ||
        writer->ticks.bytes.count >= FH_REPLAY_BLOCK_TARGET_BYTES) {
        flush(writer);
    }
}

void fh_replay_write_block(fh_replay_writer *writer, const fh_world *world, uint32_t kind,
                           fh_tick tick, const fh_byte_writer *content) {
    take_changes(writer, world, tick);
    flush(writer);
    append(writer, (fh_block_label){kind, tick}, content);
}
