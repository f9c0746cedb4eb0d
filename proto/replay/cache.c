#include "proto/replay/cache.h"

#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

static void drop_world(fh_replay_cache *cache) {
    fh_world_destroy(cache->world);
    free(cache->changes);
    cache->world = NULL;
    cache->changes = NULL;
    cache->unapplied = (fh_byte_reader){0};
}

void fh_replay_cache_free(fh_replay_cache *cache) {
    drop_world(cache);
    fh_level_destroy(cache->level);
    cache->level = NULL;
}

static int level_block_for(const fh_replay_cache *cache, const fh_block_file *blocks, int block) {
    for (; block >= 0; block--) {
        if (cache->level && block >= cache->level_block && block <= cache->checked_block) {
            return cache->level_block;
        }
        if (blocks->entries[block].label.kind == FH_BLOCK_LEVEL) {
            break;
        }
    }
    return block;
}

const fh_level *fh_replay_cache_level(fh_replay_cache *cache, const fh_block_file *blocks,
                                      int block, fh_error *error) {
    int found = level_block_for(cache, blocks, block);
    if (found < 0) {
        fh_error_set(error, FH_ERROR_INVALID, "it ends before its level does");
        return NULL;
    }
    if (!cache->level || found != cache->level_block) {
        fh_replay_cache_free(cache);
        uint8_t *bytes = fh_blocks_load(blocks, found, error);
        cache->level = bytes ? fh_level_decode(bytes, blocks->entries[found].size, error) : NULL;
        cache->level_block = found;
        free(bytes);
    }
    cache->checked_block = block;
    return cache->level;
}

static bool create_world(fh_replay_cache *cache, const fh_schema *schema, const fh_rules *rules,
                         fh_error *error) {
    drop_world(cache);
    cache->next_block = cache->level_block + 1;
    fh_rules *built_in = rules ? NULL : fh_rules_create(error);
    if ((rules || built_in) && fh_schema_check(schema, rules ? rules : built_in, error)) {
        fh_world_def def = {cache->level, rules, schema->tick_rate, .replica = true};
        cache->world = fh_world_create(&def, error);
    }
    fh_rules_destroy(built_in);
    return cache->world;
}

static void move_to(fh_world *world, fh_tick tick) {
    if (tick > fh_world_tick(world)) {
        fh_world_seek(world, tick);
        fh_world_forget(world, tick - 1);
    }
}

/* Applies the loaded changes that were known at `tick`. */
static bool apply_changes(fh_replay_cache *cache, uint64_t offset, fh_tick tick, fh_error *error) {
    while (cache->unapplied.left > 0) {
        fh_byte_reader reader = cache->unapplied;
        fh_tick known_at = fh_get_uint(&reader, UINT64_MAX);
        size_t size = (size_t)fh_get_count(&reader, INT32_MAX);
        if (reader.failed || size > reader.left) {
            return fh_blocks_fail(offset, error);
        }
        if (known_at > tick) {
            break;
        }
        move_to(cache->world, known_at);
        if (!fh_world_receive_change(cache->world, reader.at, size, error)) {
            return false;
        }
        cache->unapplied = (fh_byte_reader){reader.at + size, reader.left - size};
    }
    return true;
}

static bool catch_up(fh_replay_cache *cache, const fh_block_file *blocks, int block, fh_tick tick,
                     fh_error *error) {
    while (apply_changes(cache, blocks->entries[cache->next_block - 1].offset, tick, error)) {
        if (cache->unapplied.left > 0 || cache->next_block > block) {
            move_to(cache->world, tick);
            return true;
        }
        int index = cache->next_block++;
        if (blocks->entries[index].label.kind == FH_BLOCK_CHANGES) {
            free(cache->changes);
            cache->changes = fh_blocks_load(blocks, index, error);
            if (!cache->changes) {
                return false;
            }
            cache->unapplied = (fh_byte_reader){cache->changes, blocks->entries[index].size};
        }
    }
    return false;
}

fh_world *fh_replay_cache_world(fh_replay_cache *cache, const fh_block_file *blocks, int block,
                                fh_tick tick, const fh_schema *schema, const fh_rules *rules,
                                fh_error *error) {
    if (!fh_replay_cache_level(cache, blocks, block, error)) {
        return NULL;
    }
    bool must_restart = !cache->world || tick < fh_world_tick(cache->world);
    if ((must_restart && !create_world(cache, schema, rules, error)) ||
        !catch_up(cache, blocks, block, tick, error)) {
        drop_world(cache);
    }
    return cache->world;
}
