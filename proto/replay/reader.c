#include "proto/replay/reader.h"

#include "proto/replay/cache.h"
#include "shared/base/report.h"

#include <stdlib.h>

struct fh_replay {
    fh_block_file blocks;
    fh_replay_info info;
    fh_replay_cache cache;

    int block, next_block;
    uint8_t *content;
    fh_byte_reader unread;
    uint32_t ticks_left;
    fh_tick next_tick, wanted_tick;
    fh_replay_tick previous, present;
};

static bool load(fh_replay *replay, int index, fh_error *error) {
    free(replay->content);
    replay->content = fh_blocks_load(&replay->blocks, index, error);
    replay->unread = (fh_byte_reader){replay->content, replay->blocks.entries[index].size};
    replay->block = index;
    replay->ticks_left = 0;
    replay->present.count = 0;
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
    return load(replay, 0, error) && ((blocks->entries[0].label.kind == FH_BLOCK_SCHEMA &&
                                       fh_schema_read(&replay->info.schema, &replay->unread)) ||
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
    fh_replay *replay = calloc(1, sizeof *replay);
    if (!replay) {
        (void)fh_fail_memory(error);
    } else if (!fh_blocks_open(&replay->blocks, path, error) || !read_schema(replay, error) ||
               !survey(replay, error)) {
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
    fh_replay_cache_free(&replay->cache);
    free(replay->content);
    free(replay->previous.steps);
    free(replay->present.steps);
    free(replay);
}

const fh_replay_info *fh_replay_about(const fh_replay *replay) {
    return &replay->info;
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

const fh_level *fh_replay_level(fh_replay *replay, fh_error *error) {
    return fh_replay_cache_level(&replay->cache, &replay->blocks, replay->block, error);
}

fh_world *fh_replay_world(fh_replay *replay, const fh_rules *rules, fh_error *error) {
    return fh_replay_cache_world(&replay->cache, &replay->blocks, replay->block,
                                 replay->present.tick, &replay->info.schema, rules, error);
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
