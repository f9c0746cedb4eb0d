/* The log of changes, and moving a world along it. */
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/world/change.h"

#include <stdlib.h>

/* A removal is kept this long, for the ends that have yet to hear of it. */
enum { REMOVAL_LIFE_SECONDS = 120 };

static void exchange(fh_world *world, fh_change *change) {
    if (fh_change_is_hidden(world, change)) {
        return;
    }
    world->in_force ^= change->digest;
    fh_change_key key = change->key;
    fh_guide_slot *guide = fh_guide_slot_of(world, key.target);
    const fh_change given = *change;
    switch (key.kind) {
    case FH_CHANGE_SETTING:
        fh_layer_swap(world, key.target, key.slot, &change->value.setting);
        break;
    case FH_CHANGE_GUIDE_FORM:
        change->value.form = guide->form;
        guide->form = given.value.form;
        if (guide->form) {
            fh_guide_strips_add(&world->guide_strips, key.target, guide->form->bounds);
        }
        break;
    case FH_CHANGE_GUIDE_SWITCH:
        change->value.enabled = guide->enabled;
        guide->enabled = given.value.enabled;
        break;
    case FH_CHANGE_SOLID_SWITCH:
        change->value.enabled = world->solids[key.target].enabled;
        world->solids[key.target].enabled = given.value.enabled;
        fh_solid_refresh(world, (fh_solid_id)key.target);
        break;
    case FH_CHANGE_SOLID_DRIVE:
        change->value.enabled = world->solids[key.target].is_platform;
        world->solids[key.target].is_platform = given.value.enabled;
        fh_solid_refresh(world, (fh_solid_id)key.target);
        break;
    case FH_CHANGE_BODY_FORM:
        change->value.life = world->bodies.slots[key.target].life;
        world->bodies.slots[key.target].life = given.value.life;
        world->bodies.joints_are_stale = true;
        fh_body_refresh(world, (fh_body_id)key.target);
        break;
    case FH_CHANGE_JOINT:
        change->value.joint = world->bodies.joints[key.target].joint;
        world->bodies.joints[key.target].joint = given.value.joint;
        world->bodies.joints_are_stale = true;
        break;
    case FH_CHANGE_SOLID_FORM:
    case FH_CHANGE_BODY_ACTION:
    case FH_CHANGE_DOOR:
        break;
    default:
        change->value.start_tick = world->start_tick;
        world->start_tick = given.value.start_tick;
    }
}

static void apply_first(fh_world *world, int count) {
    FH_ASSERT(count >= 0 && count <= world->changes.count);
    while (world->applied < count) {
        exchange(world, fh_change_at(world, world->applied++));
    }
    while (world->applied > count) {
        exchange(world, fh_change_at(world, --world->applied));
    }
}

/* How many changes take effect at `tick` or before. */
static int count_through(const fh_world *world, fh_tick tick) {
    int low = 0;
    int high = world->changes.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (fh_change_at(world, middle)->tick <= tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

int fh_changes_before(const fh_world *world, fh_tick tick) {
    return tick > 0 ? count_through(world, tick - 1) : 0;
}

static int count_in_force(const fh_world *world, fh_tick tick) {
    return count_through(world, tick > world->forgotten_tick ? tick : world->forgotten_tick);
}

static void note_changes_now(fh_world *world) {
    bool has_solid = false, has_setting = false;
    for (int i = world->applied - 1; i >= 0 && fh_change_at(world, i)->tick == world->tick; i--) {
        const fh_change *change = fh_change_at(world, i);
        fh_change_kind kind = change->key.kind;
        if (!fh_change_is_hidden(world, change)) {
            has_solid |= kind == FH_CHANGE_SOLID_SWITCH || kind == FH_CHANGE_SOLID_DRIVE;
            has_setting |= kind == FH_CHANGE_SETTING && change->key.target == 0;
        }
    }
    world->solids_just_changed = has_solid;
    world->ground_just_changed = has_solid || has_setting;
}

/* How many changes come before the first whose revision is later than `revision`. */
static int count_until_later(const fh_world *world, uint32_t revision) {
    int count = 0;
    while (count < world->changes.count && fh_change_at(world, count)->revision <= revision) {
        count++;
    }
    return count;
}

/* Takes back all that is in force from the first change that this hides or shows. */
static void set_as_of(fh_world *world, uint32_t revision) {
    int first = count_until_later(world, revision < world->as_of ? revision : world->as_of);
    apply_first(world, first < world->applied ? first : world->applied);
    /* An added solid exists at every tick. The newest is the last solid, and the last platform. */
    for (int i = first; i < world->changes.count; i++) {
        const fh_change *change = fh_change_at(world, i);
        if (change->key.kind == FH_CHANGE_SOLID_FORM) {
            int gained = (change->revision <= revision) - (change->revision <= world->as_of);
            world->solid_count += gained;
            world->scene.platform_count += gained;
        }
    }
    world->as_of = revision;
}

void fh_world_seek_as_of(fh_world *world, fh_tick tick, uint32_t revision) {
    FH_ASSERT(revision <= world->revision);
    if (revision != world->as_of) {
        set_as_of(world, revision);
    }
    world->tick = tick;
    apply_first(world, count_in_force(world, tick));
    note_changes_now(world);
    fh_solids_place(world);
    fh_spawns_refresh(world);
    if (world->bodies.joints_are_stale) {
        fh_joints_refresh(world);
    }
}

void fh_world_seek(fh_world *world, fh_tick tick) {
    fh_world_seek_as_of(world, tick, world->revision);
}

uint64_t fh_world_stamp(const fh_world *world, fh_tick tick) {
    uint32_t ever_in_force = world->dropped_count + (uint32_t)count_in_force(world, tick);
    return (uint64_t)world->as_of << 32 | ever_in_force;
}

/* An added solid is listed before its change is in force. */
uint64_t fh_world_version(const fh_world *world) {
    return world->in_force + (uint64_t)world->solid_count;
}

/* The log takes the change's arena, also on failure. */
static bool insert_change(fh_world *world, fh_change *change, fh_error *error) {
    FH_ASSERT(change->revision > world->revision && world->as_of == world->revision);
    int place = count_through(world, change->tick);
    apply_first(world, place < world->applied ? place : world->applied);
    if (!fh_list_insert(&world->changes, place, change, sizeof *change, error)) {
        fh_arena_free(&change->arena);
        fh_world_seek(world, world->tick);
        return false;
    }
    if (change->drive) {
        fh_drives_add(&world->solids[change->key.target].drives, change->drive);
    }
    world->revision = world->as_of = change->revision;
    fh_world_seek(world, world->tick);
    return true;
}

void fh_changes_destroy(fh_world *world) {
    for (int i = 0; i < world->changes.count; i++) {
        fh_arena_free(&fh_change_at(world, i)->arena);
    }
    free(world->changes.items);
}

/* ---- Forgetting ---- */

static bool same_key(fh_change_key a, fh_change_key b) {
    return a.kind == b.kind && a.target == b.target && a.slot == b.slot;
}

static bool is_mentioned(const fh_world *world, fh_change_kind kind, uint32_t target) {
    for (int i = 0; i < world->changes.count; i++) {
        fh_change_key key = fh_change_at(world, i)->key;
        if (key.kind == kind && key.target == target) {
            return true;
        }
    }
    return false;
}

/* Only for a change that is in force for good. */
static void drop(fh_world *world, int index) {
    fh_change *change = fh_change_at(world, index);
    FH_ASSERT(index < world->applied && change->tick <= world->forgotten_tick);
    fh_change_key key = change->key;
    world->dropped_count++;
    if (change->drive) {
        fh_drives_remove(&world->solids[key.target].drives, change->drive);
    }
    fh_arena_free(&change->arena);
    fh_list_remove(&world->changes, index, sizeof *change);
    world->applied--;
    if (key.kind == FH_CHANGE_SETTING && key.target != 0 &&
        !is_mentioned(world, key.kind, key.target)) {
        fh_layer_remove(world, key.target);
    }
}

/* The newest revision stays, so that an end can always catch up to it. */
static bool is_spent(const fh_world *world, int index, int old_count) {
    const fh_change *change = fh_change_at(world, index);
    if (change->revision == world->revision) {
        return false;
    }
    if (change->key.kind == FH_CHANGE_BODY_ACTION) {
        return change->tick < world->forgotten_tick;
    }
    for (int i = index + 1; i < old_count; i++) {
        if (same_key(fh_change_at(world, i)->key, change->key)) {
            /* A client draws other pawns, and so their platforms, before its oldest tick. */
            fh_tick wait = change->drive ? (fh_tick)world->tick_rate * FH_HISTORY_SECONDS : 0;
            /* The tick that removes a body still reads its form. */
            wait += change->action != NULL;
            return fh_change_at(world, i)->tick + wait <= world->forgotten_tick;
        }
    }
    fh_tick life = (fh_tick)world->tick_rate * REMOVAL_LIFE_SECONDS;
    return change->is_removal && change->tick + life <= world->forgotten_tick;
}

void fh_world_forget(fh_world *world, fh_tick tick) {
    fh_world_forget_as_of(world, tick, world->revision);
}

void fh_world_forget_as_of(fh_world *world, fh_tick tick, uint32_t revision) {
    tick = tick < world->tick ? tick : world->tick;
    world->forgotten_tick = tick > world->forgotten_tick ? tick : world->forgotten_tick;
    int old_count = count_through(world, world->forgotten_tick);
    if (revision < world->revision) {
        /* Hiding a change brings back what it overwrote, so the sweep stops short of any such. */
        int known_count = count_until_later(world, revision);
        old_count = known_count < old_count ? known_count : old_count;
    }
    /* Sweeping the whole log is quadratic, so it waits for enough new old changes to pay for it. */
    if (old_count < world->swept_count + world->swept_count / 4 + 1) {
        return;
    }
    for (int i = 0; i < old_count;) {
        if (is_spent(world, i, old_count)) {
            drop(world, i);
            old_count--;
        } else {
            i++;
        }
    }
    world->swept_count = old_count;
}

/* ---- Copying changes to other ends ---- */

uint32_t fh_world_revision(const fh_world *world) {
    return world->revision;
}

const uint8_t *fh_world_next_change(const fh_world *world, uint32_t after, uint32_t *revision,
                                    size_t *size) {
    const fh_change *next = NULL;
    for (int i = 0; after < world->as_of && i < world->changes.count; i++) {
        const fh_change *change = fh_change_at(world, i);
        if (change->revision > after && !fh_change_is_hidden(world, change) &&
            (!next || change->revision < next->revision)) {
            next = change;
        }
    }
    if (!next) {
        return NULL;
    }
    *revision = next->revision;
    *size = next->size;
    return next->bytes;
}

bool fh_world_receive_change(fh_world *world, const uint8_t *bytes, size_t size, fh_error *error) {
    /* An end that forgets later than the authority holds more than it does. */
    if (world->changes.count >= 2 * FH_MAX_WORLD_CHANGES) {
        return fh_fail(error, FH_ERROR_LIMIT, "more than %d changes to the world are in force",
                       FH_MAX_WORLD_CHANGES);
    }
    fh_change change = {0};
    if (!fh_change_read(world, bytes, size, &change, error)) {
        fh_arena_free(&change.arena);
        return false;
    }
    return fh_change_is_foreign(world, &change) || insert_change(world, &change, error);
}
