#include "shared/world/doors.h"

#include "shared/base/report.h"
#include "shared/world/change.h"

#include <string.h>

/* The doors that open when one does. One that was added has only itself. */
typedef struct linked_doors {
    const fh_solid_id *ids;
    int count;
} linked_doors;

static linked_doors linked_to(const fh_world *world, const fh_solid_id *solid) {
    const fh_solid *form = fh_world_form(world, *solid, NULL);
    if (!form || !form->door) {
        return (linked_doors){NULL, 0};
    }
    return *solid > world->cooked->solid_count
               ? (linked_doors){solid, 1}
               : (linked_doors){form->door->linked, form->door->linked_count};
}

static fh_drive asked(fh_drive drive, int tick_rate, fh_tick tick) {
    drive.opening = fh_door_opening(&drive, tick_rate, tick);
    drive.tick = tick;
    drive.is_asked = true;
    return drive;
}

/* As the asks before `limit` leave it. */
static bool needs_asking(const fh_world *world, fh_solid_id door, fh_tick limit, fh_tick tick) {
    fh_drive drive = fh_solid_drive_before(world, door, limit);
    return drive.door && fh_door_needs_asking(&drive, world->tick_rate, tick);
}

static bool any_needs_asking(const fh_world *world, fh_solid_id door, fh_tick limit) {
    linked_doors doors = linked_to(world, &door);
    for (int i = 0; i < doors.count; i++) {
        if (needs_asking(world, doors.ids[i], limit, world->tick + 1)) {
            return true;
        }
    }
    return false;
}

bool fh_world_door_needs_asking(const fh_world *world, fh_solid_id door) {
    return any_needs_asking(world, door, world->tick + 1);
}

/* ---- Guesses ---- */

static fh_tick tick_of(const fh_door_guess *guess) {
    return guess->tick[0] | (fh_tick)guess->tick[1] << 32;
}

static bool opens(const fh_world *world, const fh_door_guess *guess, fh_solid_id door) {
    linked_doors doors = linked_to(world, &guess->door);
    for (int i = 0; i < doors.count; i++) {
        if (doors.ids[i] == door) {
            return true;
        }
    }
    return false;
}

void fh_apply_door_guesses(const fh_world *world, fh_solid_id door, fh_tick limit,
                           fh_drive *drive) {
    for (int i = 0; i < world->door_guesses.count; i++) {
        const fh_door_guess *guess = &world->door_guesses.guesses[i];
        fh_tick tick = tick_of(guess);
        if (tick < limit && (!drive->is_asked || tick > drive->tick) && opens(world, guess, door) &&
            fh_door_needs_asking(drive, world->tick_rate, tick)) {
            *drive = asked(*drive, world->tick_rate, tick);
        }
    }
}

/* With no room for it, the door opens when the change comes. */
static void guess(fh_door_guesses *all, fh_solid_id door, fh_tick tick) {
    if (all->count == FH_MOST_DOOR_GUESSES) {
        return;
    }
    int place = all->count++;
    for (; place > 0 && tick_of(&all->guesses[place - 1]) > tick; place--) {
        all->guesses[place] = all->guesses[place - 1];
    }
    all->guesses[place] = (fh_door_guess){door, {(uint32_t)tick, (uint32_t)(tick >> 32)}};
}

const fh_door_guesses *fh_world_door_guesses(const fh_world *world) {
    return &world->door_guesses;
}

void fh_world_set_door_guesses(fh_world *world, const fh_door_guesses *guesses) {
    static const fh_door_guesses none;
    guesses = guesses ? guesses : &none;
    if ((guesses->count != 0 || world->door_guesses.count != 0) &&
        memcmp(guesses, &world->door_guesses, sizeof *guesses) != 0) {
        world->door_guesses = *guesses;
        world->door_guesses.count = fh_clamp_int(guesses->count, 0, FH_MOST_DOOR_GUESSES);
        fh_solids_place(world);
    }
}

void fh_world_settle_door_guesses(fh_world *world, fh_tick confirmed) {
    fh_door_guesses kept = {0};
    for (int i = 0; i < world->door_guesses.count; i++) {
        if (tick_of(&world->door_guesses.guesses[i]) > confirmed) {
            kept.guesses[kept.count++] = world->door_guesses.guesses[i];
        }
    }
    fh_world_set_door_guesses(world, &kept);
}

/* ---- Changes ---- */

/* How far open it is is part of the change, since an end that joins later never hears what led to
 * that. So asks that were announced for later are made again. */
static bool open_one(fh_world *world, fh_solid_id door, fh_tick tick, fh_error *error) {
    if (!needs_asking(world, door, tick + 1, tick)) {
        return true;
    }
    for (;;) {
        fh_drive before = fh_solid_drive_before(world, door, tick);
        int32_t opening = before.door ? fh_door_opening(&before, world->tick_rate, tick) : 0;
        if (!fh_change_make_number(world, tick, FH_CHANGE_DOOR, (uint32_t)door, (uint64_t)opening,
                                   error)) {
            return false;
        }
        const fh_drive *later = fh_solid_drive_after(world, door, tick, true);
        if (!later) {
            return true;
        }
        tick = later->tick;
    }
}

static bool open_linked(fh_world *world, fh_solid_id door, fh_tick tick, fh_error *error) {
    linked_doors doors = linked_to(world, &door);
    bool is_made = fh_changes_allow(world, doors.count, error);
    for (int i = 0; is_made && i < doors.count; i++) {
        is_made = open_one(world, doors.ids[i], tick, error);
    }
    return is_made;
}

void fh_world_ask_door(fh_world *world, fh_solid_id door) {
    if (!world->is_replica) {
        (void)open_linked(world, door, world->tick + 1, NULL);
    } else if (any_needs_asking(world, door, world->tick + 2)) {
        guess(&world->door_guesses, door, world->tick + 1);
    }
}

bool fh_world_open_door(fh_world *world, fh_tick tick, const char *name, fh_error *error) {
    if (!fh_require_solid(world, name, error)) {
        return false;
    }
    fh_solid_id id = fh_world_find_solid(world, name);
    while (id && !fh_world_form(world, id, NULL)->door) {
        id = fh_next_solid_named(world, name, id);
    }
    if (!id) {
        return fh_fail(error, FH_ERROR_INVALID, "the solid \"%s\" is not a door", name);
    }
    return open_linked(world, id, tick > world->tick ? tick : world->tick, error);
}

bool fh_read_door_change(fh_world *world, fh_byte_reader *reader, fh_change *change,
                         fh_error *error) {
    const fh_solid *form = change->key.target <= FH_MAX_SOLIDS
                               ? fh_world_form(world, (fh_solid_id)change->key.target, NULL)
                               : NULL;
    if (!form || !form->door) {
        return fh_change_malformed(error);
    }
    fh_drive drive = {change->tick,
                      {form->position},
                      .revision = change->revision,
                      .door = form->door,
                      .is_asked = true};
    drive.opening =
        (int32_t)fh_get_uint(reader, (uint64_t)fh_door_travel_ticks(&drive, world->tick_rate));
    if (!fh_change_is_whole(reader, error)) {
        return false;
    }
    change->drive = fh_arena_copy(&change->arena, &drive, 1, sizeof drive);
    return change->drive || fh_fail_memory(error);
}
