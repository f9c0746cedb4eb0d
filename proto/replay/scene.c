#include "proto/replay/scene.h"

#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/mover/rules.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

static void drop_world(fh_replay_world *scene) {
    fh_world_destroy(scene->world);
    free(scene->changes);
    scene->world = NULL;
    scene->changes = NULL;
    scene->unapplied = (fh_byte_reader){0};
}

void fh_replay_world_free(fh_replay_world *scene) {
    drop_world(scene);
    fh_level_destroy(scene->level);
    scene->level = NULL;
}

static int level_block_for(const fh_replay_world *scene, const fh_block_file *blocks, int block) {
    for (; block >= 0; block--) {
        if (scene->level && block >= scene->level_block && block <= scene->checked_block) {
            return scene->level_block;
        }
        if (blocks->entries[block].label.kind == FH_BLOCK_LEVEL) {
            break;
        }
    }
    return block;
}

const fh_level *fh_replay_world_level(fh_replay_world *scene, const fh_block_file *blocks,
                                      int block, fh_error *error) {
    int found = level_block_for(scene, blocks, block);
    if (found < 0) {
        fh_error_set(error, FH_ERROR_INVALID, "it ends before its level does");
        return NULL;
    }
    if (!scene->level || found != scene->level_block) {
        fh_replay_world_free(scene);
        uint8_t *bytes = fh_blocks_load(blocks, found, error);
        scene->level = bytes ? fh_level_decode(bytes, blocks->entries[found].size, error) : NULL;
        scene->level_block = found;
        free(bytes);
    }
    scene->checked_block = block;
    return scene->level;
}

static bool create_world(fh_replay_world *scene, const fh_schema *schema, const fh_rules *rules,
                         fh_error *error) {
    drop_world(scene);
    scene->next_block = scene->level_block + 1;
    fh_rules *built_in = rules ? NULL : fh_rules_create(error);
    if ((rules || built_in) && fh_schema_check(schema, rules ? rules : built_in, error)) {
        fh_world_def def = {scene->level, rules, schema->tick_rate, .replica = true};
        scene->world = fh_world_create(&def, error);
    }
    fh_rules_destroy(built_in);
    return scene->world;
}

static void move_to(fh_world *world, fh_tick tick) {
    if (tick > fh_world_tick(world)) {
        fh_world_seek(world, tick);
        fh_world_forget(world, tick - 1);
    }
}

/* Applies the loaded changes that were known at `tick`. */
static bool apply_changes(fh_replay_world *scene, uint64_t offset, fh_tick tick, fh_error *error) {
    while (scene->unapplied.left > 0) {
        fh_byte_reader reader = scene->unapplied;
        fh_tick known_at = fh_get_uint(&reader, UINT64_MAX);
        size_t size = (size_t)fh_get_count(&reader, INT32_MAX);
        if (reader.failed || size > reader.left) {
            return fh_blocks_fail(offset, error);
        }
        if (known_at > tick) {
            break;
        }
        move_to(scene->world, known_at);
        if (!fh_world_receive_change(scene->world, reader.at, size, error)) {
            return false;
        }
        scene->unapplied = (fh_byte_reader){reader.at + size, reader.left - size};
    }
    return true;
}

static bool catch_up(fh_replay_world *scene, const fh_block_file *blocks, int block, fh_tick tick,
                     fh_error *error) {
    while (apply_changes(scene, blocks->entries[scene->next_block - 1].offset, tick, error)) {
        if (scene->unapplied.left > 0 || scene->next_block > block) {
            move_to(scene->world, tick);
            return true;
        }
        int index = scene->next_block++;
        if (blocks->entries[index].label.kind == FH_BLOCK_CHANGES) {
            free(scene->changes);
            scene->changes = fh_blocks_load(blocks, index, error);
            if (!scene->changes) {
                return false;
            }
            scene->unapplied = (fh_byte_reader){scene->changes, blocks->entries[index].size};
        }
    }
    return false;
}

fh_world *fh_replay_world_world(fh_replay_world *scene, const fh_block_file *blocks, int block,
                                fh_tick tick, const fh_schema *schema, const fh_rules *rules,
                                fh_error *error) {
    if (!fh_replay_world_level(scene, blocks, block, error)) {
        return NULL;
    }
    bool must_restart = !scene->world || tick < fh_world_tick(scene->world);
    if ((must_restart && !create_world(scene, schema, rules, error)) ||
        !catch_up(scene, blocks, block, tick, error)) {
        drop_world(scene);
    }
    return scene->world;
}
