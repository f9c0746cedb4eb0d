#include "tools/level/import/doors.h"

#include "shared/base/limits.h"
#include "tools/level/import/targets.h"

#include <string.h>

bool fh_check_mechanism_count(const fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    int moving = 0;
    int acting = 0;
    for (int i = 0; i < import->entities.count; i++) {
        moving += fh_entity_is_door(entities[i]);
        acting += entities[i]->pieces && entities[i]->does.action.kind != FH_ACTION_NONE;
        if (moving > FH_MAX_MOVING_SOLIDS || acting > FH_MAX_VOLUMES) {
            bool is_volume = acting > FH_MAX_VOLUMES;
            return fh_fail(error, FH_ERROR_LIMIT, "%s: past the limit of %d %s", entities[i]->place,
                           is_volume ? FH_MAX_VOLUMES : FH_MAX_MOVING_SOLIDS,
                           is_volume ? "volumes" : "moving solids");
        }
    }
    return true;
}

fh_level_entity *fh_first_linked(fh_level_entity *door) {
    fh_level_entity *first = door;
    while (first->does.linked) {
        first = first->does.linked;
    }
    door->does.linked = first == door ? NULL : first;
    return first;
}

/* A set is led by a door that has a name, if one has. */
void fh_link_doors(fh_level_entity *a, fh_level_entity *b) {
    a = fh_first_linked(a);
    b = fh_first_linked(b);
    if (a != b && (*a->name || !*b->name)) {
        b->does.linked = a;
    } else if (a != b) {
        a->does.linked = b;
    }
}

bool fh_set_opened(fh_import *import, fh_level_entity *entity, fh_level_entity *const *others,
                   int count, fh_error *error) {
    fh_level_entity *doors[FH_MAX_MOVING_SOLIDS];
    int found = 0;
    for (int i = 0; i < count && found < FH_MAX_MOVING_SOLIDS; i++) {
        if (fh_entity_is_door(others[i]) && others[i] != entity) {
            doors[found++] = others[i];
            others[i]->does.is_opened = true;
        }
    }
    entity->does.opens =
        fh_arena_copy(&import->arena, doors, (size_t)found, sizeof(fh_level_entity *));
    entity->does.open_count = found;
    return entity->does.opens || fh_fail_memory(error);
}

static void link_namesakes(fh_level_entity *const *doors, int count) {
    for (int i = 0; i < count; i++) {
        for (int k = 0; *doors[i]->name && k < i; k++) {
            if (doors[k]->parent == doors[i]->parent &&
                strcmp(doors[k]->name, doors[i]->name) == 0) {
                fh_link_doors(doors[k], doors[i]);
                break;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        fh_first_linked(doors[i])->does.is_opened |= doors[i]->does.is_opened;
    }
}

static bool name_sets(fh_import *import, fh_level_entity *const *doors, int count,
                      fh_error *error) {
    for (int i = 0; i < count; i++) {
        fh_level_entity *door = doors[i];
        bool is_free = *door->name != '\0';
        for (int k = 0; is_free && k < i; k++) {
            is_free = doors[k]->does.linked || strcmp(doors[k]->name, door->name) != 0;
        }
        if (!door->does.linked && !is_free) {
            const char *usual = door->kind == FH_IMPORT_BUTTON ? "button" : "door";
            usual = door->does.door.opens == FH_OPENS_STAND ? "lift" : usual;
            door->name = fh_unused_name(import, *door->name ? door->name : usual);
        }
        if (!door->name) {
            return fh_fail_memory(error);
        }
    }
    for (int i = 0; i < count; i++) {
        const fh_level_entity *first = fh_first_linked(doors[i]);
        fh_door_def *door = &doors[i]->does.door;
        doors[i]->name = first->name;
        if (door->opens == FH_OPENS_NEVER) {
            door->opens = first->does.is_opened ? FH_OPENS_TRIGGER : FH_OPENS_TOUCH;
        }
    }
    return true;
}

/* `visit` is one that no door has been given before. */
static void keep_one_of_each_set(fh_mechanism *does, int visit) {
    int kept = 0;
    for (int i = 0; i < does->open_count; i++) {
        fh_level_entity *first = fh_first_linked(does->opens[i]);
        if (first->does.visit != visit) {
            first->does.visit = visit;
            does->opens[kept++] = first;
        }
    }
    does->open_count = kept;
}

bool fh_name_doors(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    fh_level_entity *doors[FH_MAX_MOVING_SOLIDS];
    int count = 0;
    for (int i = 0; i < import->entities.count && count < FH_MAX_MOVING_SOLIDS; i++) {
        if (fh_entity_is_door(entities[i])) {
            entities[i]->does.visit = 0;
            doors[count++] = entities[i];
        }
    }
    link_namesakes(doors, count);
    for (int i = 0; i < import->entities.count; i++) {
        keep_one_of_each_set(&entities[i]->does, i + 1);
    }
    return name_sets(import, doors, count, error);
}
