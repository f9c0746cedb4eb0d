#include "tools/level/explore/doors.h"

#include "shared/world/world.h"

#include <string.h>

bool fh_doors_init(fh_runner_doors *doors, fh_world *world, fh_error *error) {
    *doors = (fh_runner_doors){
        fh_allocate(((size_t)world->scene.platform_count + 1) * sizeof *doors->items, error)};
    for (fh_solid_id solid = 1; doors->items && solid <= world->solid_count; solid++) {
        if (fh_world_form(world, solid, NULL)->door && fh_moving_platform(world, solid)) {
            fh_runner_door *door = &doors->items[doors->count++];
            *door = (fh_runner_door){solid, fh_solid_drive_before(world, solid, 1)};
            world->solids[solid].drives = &door->drive;
        }
    }
    return doors->items != NULL;
}

static void set(fh_runner_door *door, fh_tick asked_at, int32_t opening) {
    door->drive.tick = asked_at;
    door->drive.opening = opening;
    door->drive.is_asked = asked_at > 0;
}

void fh_doors_shut(fh_runner_doors *doors) {
    for (int i = 0; i < doors->count; i++) {
        set(&doors->items[i], 0, 0);
    }
}

void fh_doors_ask(fh_runner_doors *doors, const fh_world *world, fh_solid_id solid) {
    const fh_solid *form = fh_world_form(world, solid, NULL);
    const fh_door *asked = form ? form->door : NULL;
    const fh_tick tick = world->tick + 1;
    for (int i = 0, k = 0; asked && i < doors->count; i++) {
        fh_runner_door *door = &doors->items[i];
        while (k + 1 < asked->linked_count && asked->linked[k] < door->solid) {
            k++;
        }
        if (asked->linked[k] == door->solid &&
            fh_door_needs_asking(&door->drive, world->tick_rate, tick)) {
            set(door, tick, fh_door_opening(&door->drive, world->tick_rate, tick));
        }
    }
}

void fh_doors_save(const fh_runner_doors *doors, unsigned char *saved) {
    for (int i = 0; i < doors->count; i++, saved += FH_SAVED_DOOR_BYTES) {
        const int32_t words[] = {(int32_t)doors->items[i].drive.tick,
                                 doors->items[i].drive.opening};
        memcpy(saved, words, sizeof words);
    }
}

void fh_doors_restore(fh_runner_doors *doors, const unsigned char *saved) {
    for (int i = 0; i < doors->count; i++, saved += FH_SAVED_DOOR_BYTES) {
        int32_t words[2];
        memcpy(words, saved, sizeof words);
        set(&doors->items[i], (fh_tick)words[0], words[1]);
    }
}

static bool is_triggered(const fh_runner_door *door, const fh_world *world, int ticks_ahead) {
    return door->drive.door->opens == FH_OPENS_TRIGGER &&
           fh_door_opening(&door->drive, world->tick_rate, world->tick + (fh_tick)ticks_ahead) > 0;
}

uint64_t fh_doors_triggered(const fh_runner_doors *doors, const fh_world *world) {
    uint64_t mask = 0;
    for (int i = 0; i < doors->count; i++) {
        mask |= (uint64_t)is_triggered(&doors->items[i], world, 1) << i % 64;
    }
    return mask;
}

int fh_doors_ticks_to_shut(const fh_runner_doors *doors, const fh_world *world, int most) {
    int ticks = 0;
    for (int i = 0; i < doors->count; i++) {
        while (!doors->items[i].drive.door->stays_open && ticks + world->tick_rate <= most &&
               is_triggered(&doors->items[i], world, ticks + 1)) {
            ticks += world->tick_rate;
        }
    }
    return ticks;
}

bool fh_doors_open_near(const fh_runner_doors *doors, const fh_world *world, fh_box box) {
    for (int i = 0; i < doors->count; i++) {
        const fh_runner_door *door = &doors->items[i];
        if (fh_door_opening(&door->drive, world->tick_rate, world->tick + 1) >
                fh_door_opening(&door->drive, world->tick_rate, world->tick) &&
            fh_boxes_touch(fh_moving_platform(world, door->solid)->bounds[FH_TICK_START], box)) {
            return true;
        }
    }
    return false;
}
