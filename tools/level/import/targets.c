#include "tools/level/import/targets.h"

#include "shared/base/limits.h"
#include "shared/base/suggest.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Depth first, so that each group's members are one range of numbers. */
static void give_number(fh_level_entity *entity, int *numbered) {
    if (entity->number > 0) {
        return;
    }
    int first = 1;
    if (entity->parent) {
        give_number(entity->parent, numbered);
        first += entity->parent->number;
        numbered = &entity->parent->numbered;
    }
    entity->number = first + *numbered;
    *numbered += 1 + entity->descendants;
}

static int compare(const fh_target *target, const char *name, int number) {
    int order = strcmp(target->name, name);
    return order ? order : (target->entity->number > number) - (target->entity->number < number);
}

static int by_name_and_number(const void *left, const void *right) {
    const fh_target *other = right;
    return compare(left, other->name, other->entity->number);
}

static bool add_names(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_target target = {entity->name, entity};
    if (*entity->name && !fh_list_push(&import->by_name, &target, error)) {
        return false;
    }
    const char *dot = strrchr(entity->name, '.');
    if (!entity->parent || !dot || !dot[1] || dot[1 + strspn(dot + 1, "0123456789")]) {
        return true;
    }
    target.name = fh_import_text(import, entity->name, (size_t)(dot - entity->name), SIZE_MAX);
    return target.name ? fh_list_push(&import->by_stem, &target, error) : fh_fail_memory(error);
}

static void sort(fh_list *index) {
    if (index->count > 0) {
        qsort(index->items, (size_t)index->count, sizeof(fh_target), by_name_and_number);
    }
}

bool fh_index_targets(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        for (fh_level_entity *group = entities[i]->parent; group; group = group->parent) {
            group->descendants++;
        }
    }
    int numbered = 0;
    for (int i = 0; i < import->entities.count; i++) {
        give_number(entities[i], &numbered);
        if (!add_names(import, entities[i], error)) {
            return false;
        }
    }
    sort(&import->by_name);
    sort(&import->by_stem);
    return true;
}

static int count_up_to(const fh_list *index, const char *name, int number) {
    const fh_target *targets = index->items;
    int low = 0;
    for (int high = index->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (compare(&targets[middle], name, number) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* With no group, in the whole level. */
static fh_targets search(const fh_list *index, const fh_level_entity *group, const char *name) {
    int first = count_up_to(index, name, group ? group->number : 0);
    int end = count_up_to(index, name, group ? group->number + group->descendants : INT_MAX);
    return end > first ? (fh_targets){(const fh_target *)index->items + first, end - first}
                       : (fh_targets){0};
}

fh_targets fh_targets_named(const fh_import *import, const fh_level_entity *from,
                            const char *name) {
    for (const fh_level_entity *group = from; group; group = group->parent) {
        fh_targets found = search(&import->by_name, group, name);
        found = found.count > 0 ? found : search(&import->by_stem, group, name);
        if (found.count > 0) {
            return found;
        }
    }
    return search(&import->by_name, NULL, name);
}

bool fh_find_targets(const fh_import *import, fh_level_entity *from, const char *key,
                     fh_targets *out, fh_error *error) {
    const char *name = fh_property_text(from, key);
    *out = name ? fh_targets_named(import, from, name) : (fh_targets){0};
    if (!name || out->count > 0) {
        return true;
    }
    fh_suggestion nearest = fh_suggest_for(name);
    const fh_target *all = import->by_name.items;
    for (int i = 0; i < import->by_name.count; i++) {
        fh_suggest(&nearest, all[i].name);
    }
    return fh_fail(error, FH_ERROR_INVALID, "nothing is named \"%.60s\", its %s%s", name, key,
                   nearest.hint);
}

bool fh_find_target(fh_import *import, fh_level_entity *from, const char *key,
                    fh_level_entity **out, fh_error *error) {
    fh_targets found;
    if (!fh_find_targets(import, from, key, &found, error)) {
        return false;
    }
    *out = found.count > 0 ? found.items[0].entity : NULL;
    if (found.count > 1) {
        fh_import_warn(import, from->place,
                       "%d things are named \"%.60s\", its %s, so the first is taken; rename them, "
                       "or group each with what aims at it",
                       found.count, found.items[0].name, key);
    }
    return true;
}

/* Returns how many it wrote, or -1. */
static int follow_chain(fh_import *import, fh_level_entity *first, fh_level_entity **stops,
                        fh_error *error) {
    int count = 0;
    for (fh_level_entity *stop = first; stop;) {
        if (count == FH_MAX_SPLINE_POINTS) {
            fh_error_set(error, FH_ERROR_LIMIT, "its targets loop, or pass the limit of %d points",
                         FH_MAX_SPLINE_POINTS);
            return -1;
        }
        stops[count++] = stop;
        if (stop == first && count > 1) {
            break;
        }
        if (!fh_find_target(import, stop, "target", &stop, error)) {
            return -1;
        }
    }
    return count;
}

bool fh_follow_targets(fh_import *import, fh_level_entity *from, fh_target_chain *out,
                       fh_error *error) {
    fh_level_entity *first = NULL;
    *out = (fh_target_chain){0};
    if (!fh_find_target(import, from, "target", &first, error)) {
        return false;
    }
    if (first && first->curves) {
        out->line = (fh_polyline){NULL, first->curves->points, first->curves->count};
        return true;
    }
    if (first && first->may_be_lost_curve && fh_dlength(first->position) == 0) {
        fh_import_warn(import, from->place,
                       "its target \"%.60s\" is an empty at the origin. " FH_LOST_CURVE_HINT,
                       first->name);
    }
    fh_level_entity *stops[FH_MAX_SPLINE_POINTS];
    int count = follow_chain(import, first, stops, error);
    if (count <= 0) {
        return count == 0;
    }
    fh_dvec *points = fh_arena_take(&import->arena, (size_t)count, sizeof *points);
    for (int i = 0; points && i < count; i++) {
        points[i] = fh_entity_position(stops[i]);
    }
    out->line = (fh_polyline){NULL, points, count};
    out->stops = fh_arena_copy(&import->arena, stops, (size_t)count, sizeof(fh_level_entity *));
    return (points && out->stops) || fh_fail_memory(error);
}

const char *fh_unused_name(fh_import *import, const char *stem) {
    enum { ROOM_FOR_A_NUMBER = 16 };
    const char *start =
        fh_import_text(import, stem, strlen(stem), FH_MAX_LABEL_BYTES - ROOM_FOR_A_NUMBER);
    char name[FH_MAX_LABEL_BYTES + 1];
    do {
        (void)snprintf(name, sizeof name, "%s %d", start ? start : "", ++import->names_made);
    } while (search(&import->by_name, NULL, name).count > 0);
    return start ? fh_arena_text(&import->arena, name) : NULL;
}
