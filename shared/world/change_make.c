/* Making changes, on the end that has authority. change_read.c is the other half of each. */
#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/level/region.h"
#include "shared/schema/settings.h"
#include "shared/world/change.h"

#include <stdlib.h>
#include <string.h>

bool fh_changes_allow(const fh_world *world, int count, fh_error *error) {
    if (world->is_replica) {
        return fh_fail(error, FH_ERROR_INVALID, "only the server can change a client's world");
    }
    return count <= FH_MAX_WORLD_CHANGES - world->changes.count ||
           fh_fail(error, FH_ERROR_LIMIT, "more than %d changes to the world are in force",
                   FH_MAX_WORLD_CHANGES);
}

fh_byte_writer fh_change_begin(const fh_world *world, fh_tick tick, fh_change_kind kind,
                               uint32_t target) {
    fh_byte_writer writer = {{NULL}};
    fh_put_uint(&writer, world->revision + 1);
    fh_put_uint(&writer, tick > world->tick ? tick : world->tick);
    fh_put_uint(&writer, kind);
    fh_put_uint(&writer, target);
    return writer;
}

bool fh_change_commit(fh_world *world, fh_byte_writer *writer, fh_error *error) {
    bool is_made = writer->failed ? fh_fail_memory(error)
                                  : fh_changes_allow(world, 1, error) &&
                                        fh_world_receive_change(world, writer->bytes.items,
                                                                (size_t)writer->bytes.count, error);
    free(writer->bytes.items);
    return is_made;
}

bool fh_change_make_number(fh_world *world, fh_tick tick, fh_change_kind kind, uint32_t target,
                           uint64_t number, fh_error *error) {
    fh_byte_writer writer = fh_change_begin(world, tick, kind, target);
    fh_put_uint(&writer, number);
    return fh_change_commit(world, &writer, error);
}

bool fh_world_restart_motion(fh_world *world, fh_tick tick, fh_error *error) {
    return fh_change_make_number(world, world->tick, FH_CHANGE_START, 0, tick, error);
}

/* ---- Settings ---- */

static bool make_setting(fh_world *world, fh_tick tick, fh_pawn_id pawn, int slot,
                         fh_setting_word value, fh_error *error) {
    fh_byte_writer writer = fh_change_begin(world, tick, FH_CHANGE_SETTING, pawn);
    fh_put_uint(&writer, (uint64_t)slot);
    fh_put_uint(&writer, value.is_set);
    fh_put_int(&writer, value.word);
    return fh_change_commit(world, &writer, error);
}

/* What the world began with: the level's value, or else the default. */
static int32_t first_word(const fh_world *world, int slot) {
    int32_t word = world->rules->default_settings[slot];
    for (int i = 0; i < world->cooked->setting_count; i++) {
        fh_setting_value value;
        if (fh_setting_parse(world->rules, world->cooked->settings[i], &value, NULL) &&
            value.slot == slot) {
            word = value.word;
        }
    }
    return word;
}

bool fh_world_set(fh_world *world, fh_tick tick, fh_pawn_id pawn, fh_setting setting,
                  fh_error *error) {
    if (!setting.value) {
        int slot = fh_setting_slot_of(world->rules, setting.name, error);
        if (slot < 0) {
            return false;
        }
        fh_setting_word word = {pawn == 0, pawn == 0 ? first_word(world, slot) : 0};
        return make_setting(world, tick, pawn, slot, word, error);
    }
    fh_setting_value value;
    return fh_setting_parse(world->rules, setting, &value, error) &&
           make_setting(world, tick, pawn, value.slot, (fh_setting_word){true, value.word}, error);
}

void fh_world_forget_pawn(fh_world *world, fh_pawn_id pawn) {
    bool is_seen[FH_MAX_SETTINGS] = {false};
    for (int i = world->changes.count - 1; pawn != 0 && i >= 0; i--) {
        const fh_change *last = fh_change_at(world, i);
        int slot = last->key.slot;
        if (last->key.kind == FH_CHANGE_SETTING && last->key.target == pawn && !is_seen[slot]) {
            is_seen[slot] = true;
            /* It goes in after `last`, so the changes still to be looked at keep their places. */
            if (!last->is_removal) {
                make_setting(world, last->tick, pawn, slot, (fh_setting_word){false}, NULL);
            }
        }
    }
}

/* ---- Guides ---- */

static uint32_t id_of_guide(const fh_world *world, const char *name) {
    for (int id = 1; name && *name && id <= world->guides.count; id++) {
        if (strcmp(fh_guide_slot_of(world, id)->name, name) == 0) {
            return (uint32_t)id;
        }
    }
    return 0;
}

/* Whether the guide will be there at `tick`, as far as the changes made so far go. */
static bool exists_at(fh_world *world, uint32_t id, fh_tick tick) {
    fh_tick present = world->tick;
    fh_world_seek(world, tick > present ? tick : present);
    bool exists = fh_guide_slot_of(world, id)->form != NULL;
    fh_world_seek(world, present);
    return exists;
}

static uint32_t find_guide(fh_world *world, const char *name, fh_tick tick, fh_error *error) {
    uint32_t id = id_of_guide(world, name);
    if (id && exists_at(world, id, tick)) {
        return id;
    }
    fh_suggestion nearest = fh_suggest_for(name ? name : "");
    for (int other = 1; !id && other <= world->guides.count; other++) {
        fh_suggest(&nearest, fh_guide_slot_of(world, other)->name);
    }
    fh_error_set(error, FH_ERROR_NOT_FOUND, "no guide is named \"%.130s\"%s", nearest.typed,
                 id ? " at that tick" : nearest.hint);
    return 0;
}

/* The slot of a guide that was removed so long ago that nothing recalls it, or else a new one. */
static uint32_t unused_guide_id(const fh_world *world) {
    bool is_recalled[FH_MAX_GUIDES + 1] = {false};
    for (int i = 0; i < world->changes.count; i++) {
        fh_change_key key = fh_change_at(world, i)->key;
        is_recalled[key.kind == FH_CHANGE_GUIDE_FORM ? key.target : 0] = true;
    }
    int id = world->cooked->guide_count + 1;
    while (id <= world->guides.count && is_recalled[id]) {
        id++;
    }
    return (uint32_t)id;
}

static bool put_cooked_guide(fh_world *world, fh_tick tick, const fh_guide *guide,
                             fh_error *error) {
    uint32_t id = id_of_guide(world, guide->name);
    id = id ? id : unused_guide_id(world);
    if (id > FH_MAX_GUIDES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a world holds %d guides at most", FH_MAX_GUIDES);
    }
    const fh_guide_slot *slot = fh_guide_slot_of(world, id);
    fh_byte_writer writer = fh_change_begin(world, tick, FH_CHANGE_GUIDE_FORM, id);
    fh_put_uint(&writer, 1);
    fh_put_uint(&writer, slot ? (uint8_t)(slot->last_generation + 1) : 0);
    fh_guide_write(&writer, guide);
    return fh_change_commit(world, &writer, error) &&
           fh_change_make_number(world, tick, FH_CHANGE_GUIDE_SWITCH, id, guide->enabled, error);
}

bool fh_world_put_guide(fh_world *world, fh_tick tick, const fh_guide_def *guide, fh_error *error) {
    fh_arena arena = {NULL};
    fh_guide cooked;
    bool is_made = fh_changes_allow(world, 2, error) &&
                   fh_guide_cook(guide, &arena, &cooked, error) &&
                   put_cooked_guide(world, tick, &cooked, error);
    fh_arena_free(&arena);
    return is_made;
}

bool fh_world_switch_guide(fh_world *world, fh_tick tick, const char *name, bool enabled,
                           fh_error *error) {
    uint32_t id = find_guide(world, name, tick, error);
    return id && fh_change_make_number(world, tick, FH_CHANGE_GUIDE_SWITCH, id, enabled, error);
}

bool fh_world_remove_guide(fh_world *world, fh_tick tick, const char *name, fh_error *error) {
    uint32_t id = find_guide(world, name, tick, error);
    return id && fh_change_make_number(world, tick, FH_CHANGE_GUIDE_FORM, id, 0, error);
}
