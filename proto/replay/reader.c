#include "proto/replay/reader.h"

#include "proto/replay/block.h"
#include "proto/replay/sequence.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"

#include <stdlib.h>

struct fh_replay {
    fh_block_file blocks;
    fh_replay_info info;

    int block, next_block;
    uint8_t *content;
    fh_byte_reader unread;
    uint32_t ticks_left;
    fh_tick next_tick, wanted_tick;
    fh_replay_tick previous, present;

    fh_level *level;
    int level_block, checked_block; /* no other level starts between these */
    fh_world *world;
    bool is_foreign;
    int next_changes_block;
    uint8_t *changes;
    fh_byte_reader unapplied;
};

/* ---- The level and the world, brought up to the tick read last when they are asked for ---- */

static void drop_world(fh_replay *replay) {
    fh_world_destroy(replay->world);
    free(replay->changes);
    replay->world = NULL;
    replay->changes = NULL;
    replay->unapplied = (fh_byte_reader){0};
}

static void drop_level(fh_replay *replay) {
    drop_world(replay);
    fh_level_destroy(replay->level);
    replay->level = NULL;
}

static int level_block_for(const fh_replay *replay) {
    int block = replay->block;
    for (; block >= 0; block--) {
        if (replay->level && block >= replay->level_block && block <= replay->checked_block) {
            return replay->level_block;
        }
        if (replay->blocks.entries[block].label.kind == FH_BLOCK_LEVEL) {
            break;
        }
    }
    return block;
}

const fh_level *fh_replay_level(fh_replay *replay, fh_error *error) {
    int found = level_block_for(replay);
    if (found < 0) {
        fh_error_set(error, FH_ERROR_INVALID, "it ends before its level does");
        return NULL;
    }
    if (!replay->level || found != replay->level_block) {
        drop_level(replay);
        uint8_t *bytes = fh_blocks_load(&replay->blocks, found, error);
        replay->level =
            bytes ? fh_level_decode(bytes, replay->blocks.entries[found].size, error) : NULL;
        replay->level_block = found;
        free(bytes);
    }
    replay->checked_block = replay->block;
    return replay->level;
}

static bool create_world(fh_replay *replay, const fh_rules *rules, fh_error *error) {
    drop_world(replay);
    replay->next_changes_block = replay->level_block + 1;
    const fh_schema *schema = &replay->info.schema;
    fh_rules *copy = fh_rules_copy(rules, error);
    if (copy && (replay->is_foreign || fh_schema_check(schema, copy, error))) {
        fh_world_def def = {replay->level, copy, schema->tick_rate, .replica = true,
                            .foreign = replay->is_foreign};
        replay->world = fh_world_create(&def, error);
    }
    fh_rules_destroy(copy);
    return replay->world;
}

static void move_to(fh_world *world, fh_tick tick) {
    if (tick > fh_world_tick(world)) {
        fh_world_seek(world, tick);
        fh_world_forget(world, tick - 1);
    }
}

/* Applies the loaded changes that were known at `tick`. */
static bool apply_changes(fh_replay *replay, uint64_t offset, fh_tick tick, fh_error *error) {
    while (replay->unapplied.left > 0) {
        fh_byte_reader reader = replay->unapplied;
        fh_tick known_at = fh_get_uint(&reader, UINT64_MAX);
        size_t size = (size_t)fh_get_count(&reader, INT32_MAX);
        if (reader.failed || size > reader.left) {
            return fh_blocks_fail(offset, error);
        }
        if (known_at > tick) {
            break;
        }
        move_to(replay->world, known_at);
        if (!fh_world_receive_change(replay->world, reader.at, size, error)) {
            return false;
        }
        replay->unapplied = (fh_byte_reader){reader.at + size, reader.left - size};
    }
    return true;
}

static bool catch_up(fh_replay *replay, fh_tick tick, fh_error *error) {
    while (apply_changes(replay, replay->blocks.entries[replay->next_changes_block - 1].offset,
                         tick, error)) {
        if (replay->unapplied.left > 0 || replay->next_changes_block > replay->block) {
            move_to(replay->world, tick);
            return true;
        }
        int index = replay->next_changes_block++;
        if (replay->blocks.entries[index].label.kind == FH_BLOCK_CHANGES) {
            free(replay->changes);
            replay->changes = fh_blocks_load(&replay->blocks, index, error);
            if (!replay->changes) {
                return false;
            }
            replay->unapplied =
                (fh_byte_reader){replay->changes, replay->blocks.entries[index].size};
        }
    }
    return false;
}

fh_world *fh_replay_world(fh_replay *replay, const fh_rules *rules, fh_error *error) {
    fh_tick tick = replay->present.tick;
    if (!fh_replay_level(replay, error)) {
        return NULL;
    }
    bool must_restart = !replay->world || tick < fh_world_tick(replay->world);
    if ((must_restart && !create_world(replay, rules, error)) || !catch_up(replay, tick, error)) {
        drop_world(replay);
    }
    return replay->world;
}

void fh_replay_accept_foreign(fh_replay *replay) {
    replay->is_foreign = true;
}

/* ---- Ticks ---- */

static bool load(fh_replay *replay, int index, fh_error *error) {
    free(replay->content);
    replay->content = fh_blocks_load(&replay->blocks, index, error);
    replay->unread = (fh_byte_reader){replay->content, replay->blocks.entries[index].size};
    replay->block = index;
    replay->ticks_left = 0;
    fh_replay_tick_clear(&replay->present);
    replay->present.tick = replay->blocks.entries[index].label.first_tick;
    return replay->content;
}

static bool read_schema(fh_replay *replay, fh_error *error) {
    const fh_block_file *blocks = &replay->blocks;
    if (blocks->count == 0) {
        return blocks->damaged_at
                   ? fh_blocks_fail(blocks->damaged_at, error)
                   : fh_fail(error, FH_ERROR_INVALID, "it ends before anything was recorded");
    }
    return load(replay, 0, error) &&
           ((blocks->entries[0].label.kind == FH_BLOCK_SCHEMA &&
             fh_schema_read(&replay->info.schema, blocks->version, &replay->unread)) ||
            fh_blocks_fail(blocks->entries[0].offset, error));
}

static bool survey(fh_replay *replay, fh_error *error) {
    fh_replay_info *info = &replay->info;
    for (int i = 0; i < replay->blocks.count; i++) {
        fh_block_label label = replay->blocks.entries[i].label;
        if (label.first_tick > INT64_MAX) {
            return fh_blocks_fail(replay->blocks.entries[i].offset, error);
        }
        if (label.kind == FH_BLOCK_LEVEL && info->level_count++ == 0) {
            replay->block = i;
        }
        if (label.kind == FH_BLOCK_TICKS) {
            info->first_tick = info->end_tick == 0 ? label.first_tick : info->first_tick;
            info->end_tick = label.first_tick + label.tick_count;
        }
        info->is_desync |= label.kind == FH_BLOCK_DESYNC;
        info->is_finished = label.kind == FH_BLOCK_END;
    }
    replay->present.tick = info->first_tick;
    return true;
}

fh_replay *fh_replay_open(const char *path, fh_error *error) {
    fh_replay *replay = fh_allocate(sizeof *replay, error);
    if (replay && (!fh_blocks_open(&replay->blocks, path, error) || !read_schema(replay, error) ||
                   !survey(replay, error))) {
        fh_replay_close(replay);
        return NULL;
    }
    return replay;
}

void fh_replay_close(fh_replay *replay) {
    if (!replay) {
        return;
    }
    fh_blocks_close(&replay->blocks);
    fh_schema_free(&replay->info.schema);
    drop_level(replay);
    free(replay->content);
    fh_replay_tick_free(&replay->previous);
    fh_replay_tick_free(&replay->present);
    free(replay);
}

const fh_replay_info *fh_replay_about(const fh_replay *replay) {
    return &replay->info;
}

const fh_block_file *fh_replay_blocks(const fh_replay *replay) {
    return &replay->blocks;
}

bool fh_replay_check_sequence(const fh_replay *replay, fh_error *error) {
    return fh_blocks_check_sequence(&replay->blocks, error);
}

void fh_replay_seek(fh_replay *replay, fh_tick tick) {
    replay->wanted_tick = tick;
    replay->next_block = 0;
    replay->ticks_left = 0;
}

static bool start_next_ticks(fh_replay *replay, fh_error *error) {
    while (replay->next_block < replay->blocks.count) {
        int index = replay->next_block++;
        fh_block_label label = replay->blocks.entries[index].label;
        if (label.kind != FH_BLOCK_TICKS || label.tick_count == 0 ||
            label.first_tick + label.tick_count <= replay->wanted_tick) {
            continue;
        }
        if (!load(replay, index, error)) {
            return false;
        }
        replay->ticks_left = label.tick_count;
        replay->next_tick = label.first_tick;
        return true;
    }
    if (replay->blocks.damaged_at) {
        return fh_blocks_fail(replay->blocks.damaged_at, error);
    }
    return fh_fail(error, FH_OK, "the replay has ended");
}

const fh_replay_tick *fh_replay_next(fh_replay *replay, fh_error *error) {
    do {
        if (replay->ticks_left == 0 && !start_next_ticks(replay, error)) {
            return NULL;
        }
        fh_replay_tick spare = replay->previous;
        replay->previous = replay->present;
        replay->present = spare;
        replay->present.tick = replay->next_tick++;
        replay->ticks_left--;
        if (!fh_replay_tick_read(&replay->info.schema, &replay->previous, &replay->present,
                                 &replay->unread)) {
            replay->ticks_left = 0;
            (void)fh_blocks_fail(replay->blocks.entries[replay->block].offset, error);
            return NULL;
        }
    } while (replay->present.tick < replay->wanted_tick);
    return &replay->present;
}

bool fh_replay_read_block(fh_replay *replay, uint32_t kind, fh_byte_reader *content, fh_tick *tick,
                          fh_error *error) {
    for (int i = 0; i < replay->blocks.count; i++) {
        if (replay->blocks.entries[i].label.kind == kind) {
            bool is_loaded = load(replay, i, error);
            *content = replay->unread;
            *tick = replay->present.tick;
            return is_loaded;
        }
    }
    return fh_fail(error, FH_ERROR_NOT_FOUND, "it has no block of kind '%c'", (char)kind);
}
