/* Things in a level name each other in any order, and across its files. So names are looked up once
 * the draft is whole. */
#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/level/draft.h"

#include <stdlib.h>
#include <string.h>

/* Things of one kind, each of which starts with its label. */
typedef struct labelled {
    const char *kind;
    const char *items;
    int count;
    size_t size;
} labelled;

static const char *name_at(const labelled *list, int index) {
    return ((const fh_label *)(const void *)(list->items + (size_t)index * list->size))->name;
}

/* The first from `index` on that has the name, or -1. */
static int next_named(const labelled *list, const char *name, int index) {
    for (; *name && index < list->count; index++) {
        if (strcmp(name_at(list, index), name) == 0) {
            return index;
        }
    }
    return -1;
}

static int need_named(const labelled *list, const char *name, fh_error *error) {
    int index = next_named(list, name, 0);
    if (index < 0) {
        fh_suggestion nearest = fh_suggest_for(name);
        for (int i = 0; i < list->count; i++) {
            if (*name_at(list, i)) {
                fh_suggest(&nearest, name_at(list, i));
            }
        }
        fh_error_set(error, FH_ERROR_NOT_FOUND, "no %s is named \"%s\"%s", list->kind, name,
                     nearest.hint);
    }
    return index;
}

/* ---- Doors ---- */

typedef struct door_entry {
    fh_label label;
    fh_solid_id solid;
    fh_door *door;
    int first;  /* the index of the first door of its name */
    int next;   /* of the next, or -1 */
    int target; /* of the first that its target names, or -1 */
    bool is_reached;
} door_entry;

static bool list_doors(const fh_draft *draft, fh_list *doors, fh_error *error) {
    const fh_solid *solids = draft->solids.items;
    for (int i = 0; i < draft->solids.count; i++) {
        /* The draft made the door, in its own arena. */
        door_entry entry = {solids[i].label, i + 1, (fh_door *)solids[i].door};
        if (entry.door && !fh_list_push(doors, &entry, error)) {
            return false;
        }
    }
    return true;
}

/* Marks the doors that open with those of one name, and returns how many they are. */
static int reach_doors(door_entry *doors, int count, int first) {
    int waiting[FH_MAX_MOVING_SOLIDS];
    int waiting_count = 0;
    int reached = 0;
    for (int i = 0; i < count; i++) {
        doors[i].is_reached = i == first;
    }
    waiting[waiting_count++] = first;
    while (waiting_count > 0) {
        for (int i = waiting[--waiting_count]; i >= 0; i = doors[i].next) {
            int target = doors[i].target;
            doors[i].is_reached = true;
            reached++;
            if (target >= 0 && !doors[target].is_reached) {
                doors[target].is_reached = true;
                waiting[waiting_count++] = target;
            }
        }
    }
    return reached;
}

static bool gather_linked(fh_draft *draft, door_entry *doors, int count, int first,
                          fh_error *error) {
    fh_door *door = doors[first].door;
    fh_solid_id *linked =
        fh_arena_take(&draft->arena, (size_t)reach_doors(doors, count, first), sizeof *linked);
    if (!linked) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < count; i++) {
        if (doors[i].is_reached) {
            linked[door->linked_count++] = doors[i].solid;
        }
    }
    for (int i = first; i >= 0; i = doors[i].next) {
        doors[i].door->linked = linked;
        doors[i].door->linked_count = door->linked_count;
    }
    return true;
}

static bool link_doors(fh_draft *draft, door_entry *doors, const labelled *names,
                       fh_draft_item *faulty, fh_error *error) {
    for (int i = 0; i < names->count; i++) {
        const char *name = doors[i].label.name;
        const char *target = doors[i].door->target;
        *faulty = (fh_draft_item){"solids", doors[i].solid - 1};
        doors[i].first = *name ? next_named(names, name, 0) : i;
        doors[i].next = next_named(names, name, i + 1);
        doors[i].target = *target ? need_named(names, target, error) : -1;
        if (*target && doors[i].target < 0) {
            return false;
        }
    }
    for (int i = 0; i < names->count; i++) {
        if (doors[i].first == i && !gather_linked(draft, doors, names->count, i, error)) {
            return false;
        }
    }
    return true;
}

/* ---- Actions and joints ---- */

static bool link_action(const fh_draft *draft, const door_entry *doors, const labelled *door_names,
                        fh_volume_action *action, fh_error *error) {
    if (action->kind == FH_ACTION_OPEN) {
        int index = need_named(door_names, action->target, error);
        action->door = index >= 0 && doors ? doors[index].solid : 0;
        return index >= 0;
    }
    if (action->kind == FH_ACTION_TELEPORT ||
        (action->kind == FH_ACTION_CHECKPOINT && *action->target)) {
        const fh_place *markers = draft->markers.items;
        labelled names = {"marker", draft->markers.items, draft->markers.count, sizeof *markers};
        int index = need_named(&names, action->target, error);
        if (index < 0) {
            return false;
        }
        action->position = markers[index].position;
        action->yaw = markers[index].yaw;
    }
    return true;
}

static bool link_joint(const fh_draft *draft, const char *const names[2], fh_joint_form *joint,
                       fh_error *error) {
    labelled bodies = {"body", draft->bodies.items, draft->bodies.count, sizeof(fh_body_form)};
    for (int i = 0; i < (*names[1] ? 2 : 1); i++) {
        int index = need_named(&bodies, names[i], error);
        if (index < 0) {
            return false;
        }
        if (next_named(&bodies, names[i], index + 1) >= 0) {
            return fh_fail(error, FH_ERROR_INVALID, "more than one body is named \"%s\"", names[i]);
        }
        joint->bodies[i] = index + 1;
    }
    return joint->bodies[0] != joint->bodies[1] ||
           fh_fail(error, FH_ERROR_INVALID, "it joins \"%s\" to itself", names[0]);
}

bool fh_draft_link(fh_draft *draft, fh_draft_item *faulty, fh_error *error) {
    *faulty = (fh_draft_item){"solids", 0};
    if (draft->is_linked) {
        return true;
    }
    fh_list doors = {0};
    bool ok = list_doors(draft, &doors, error);
    labelled door_names = {"door", doors.items, doors.count, sizeof(door_entry)};
    ok = ok && link_doors(draft, doors.items, &door_names, faulty, error);
    fh_volume *volumes = draft->volumes.items;
    for (int i = 0; ok && i < draft->volumes.count; i++) {
        *faulty = (fh_draft_item){"volumes", i};
        ok = link_action(draft, doors.items, &door_names, &volumes[i].action, error) &&
             (volumes[i].action.kind == FH_ACTION_NONE ||
              fh_list_push(&draft->action_volumes, &i, error));
    }
    free(doors.items);
    fh_joint_form *joints = draft->joints.items;
    const char *const *names = draft->joint_names.items;
    for (int i = 0; ok && 2 * i < draft->joint_names.count; i++) {
        *faulty = (fh_draft_item){"joints", i};
        ok = link_joint(draft, &names[2 * (size_t)i], &joints[i], error);
    }
    draft->is_linked = ok;
    return ok;
}
