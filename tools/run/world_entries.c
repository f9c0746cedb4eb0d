/* A scenario's changes to the world: reading them, and making them. */
#include "tools/run/read.h"

#include "shared/base/report.h"
#include "shared/level/read.h"

#include <stdlib.h>
#include <string.h>

static void read_guide_change(fh_world_entry *entry) {
    fh_json guide = fh_json_get(entry->source, "guide");
    if (fh_json_type_of(guide) == FH_JSON_OBJECT) {
        fh_json_keys(entry->source, FH_JSON_NAMES("tick", "surprise", "guide"));
        fh_guide_def def = fh_read_guide(guide);
        entry->new_guide = fh_keep_copy(guide, &def, sizeof def);
        return;
    }
    entry->guide = fh_json_text(guide, FH_MAX_LABEL_BYTES, "");
    entry->remove = fh_json_bool(fh_json_get(entry->source, "remove"), false);
    if (entry->remove) {
        fh_json_keys(entry->source, FH_JSON_NAMES("tick", "surprise", "guide", "remove"));
    } else {
        fh_json_keys(entry->source,
                     FH_JSON_NAMES("tick", "surprise", "guide", "remove", "enabled"));
        entry->enabled = fh_json_bool(fh_json_need(entry->source, "enabled"), false);
    }
}

static void read_solid_change(fh_world_entry *entry) {
    static const double origin[3];
    fh_json json = entry->source;
    fh_json solid = fh_json_get(json, "solid");
    if (fh_json_type_of(solid) == FH_JSON_OBJECT) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "solid"));
        fh_solid_def def = fh_read_solid(solid);
        entry->new_solid = fh_keep_copy(solid, &def, sizeof def);
        return;
    }
    entry->solid = fh_json_text(solid, FH_MAX_LABEL_BYTES, "");
    if (fh_has_key(json, "motion")) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "solid", "motion"));
        fh_refuse_alone(fh_json_get(json, "motion"), "speed", "to");
        entry->solid_change = FH_SOLID_MOVE;
        entry->motion = fh_read_motion(fh_json_get(json, "motion"), origin);
    } else if (fh_has_key(json, "to")) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "solid", "to", "speed"));
        entry->solid_change = FH_SOLID_SEND;
        fh_json_numbers(fh_json_get(json, "to"), 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT,
                        entry->motion.to);
        entry->motion.speed = fh_json_number(fh_json_get(json, "speed"), 0, FH_MAX_SPEED, 0);
    } else {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "solid", "enabled"));
        entry->enabled = fh_json_bool(fh_json_need(json, "enabled"), false);
    }
}

static void read_body_change(fh_world_entry *entry) {
    fh_json json = entry->source;
    fh_json body = fh_json_get(json, "body");
    if (fh_json_type_of(body) == FH_JSON_OBJECT) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "body"));
        fh_body_def def = fh_read_body(body);
        entry->new_body = fh_keep_copy(body, &def, sizeof def);
        return;
    }
    entry->body = fh_json_text(body, FH_MAX_LABEL_BYTES, "");
    entry->remove = fh_json_bool(fh_json_get(json, "remove"), false);
    entry->is_pushed = fh_has_key(json, "impulse");
    if (entry->remove) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "body", "remove"));
    } else if (entry->is_pushed) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "body", "impulse", "at"));
        const double most = (double)FH_MAX_BODY_KILOGRAMS * FH_MAX_BODY_SPEED;
        entry->vector = fh_read_vector(fh_json_get(json, "impulse"), -most, most);
        entry->has_point = fh_has_key(json, "at");
        entry->point = fh_read_point(fh_json_get(json, "at"));
    } else if (fh_has_key(json, "to")) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "body", "to", "velocity"));
        entry->point = fh_read_point(fh_json_get(json, "to"));
        entry->vector =
            fh_read_vector(fh_json_get(json, "velocity"), -FH_MAX_BODY_SPEED, FH_MAX_BODY_SPEED);
    } else {
        fh_json_fail(json, "give the body one of \"impulse\", \"to\" and \"remove\"");
    }
}

static fh_world_entry read_world_entry(fh_timed_entry timed, const fh_scenario *scenario) {
    fh_json json = timed.value;
    fh_world_entry entry = {.tick = timed.tick, .source = json};
    entry.made_at = fh_json_bool(fh_json_get(json, "surprise"), false) ? entry.tick : -1;
    entry.pawn_index = fh_json_int(fh_json_get(json, "pawn"), 0, scenario->pawn_count - 1, -1);
    fh_refuse_alone(json, "pawn", "settings");
    fh_refuse_alone(json, "motion", "solid");
    fh_refuse_alone(json, "speed", "to");
    int subjects = fh_has_key(json, "guide") + fh_has_key(json, "solid") +
                   fh_has_key(json, "door") + fh_has_key(json, "body") +
                   fh_has_key(json, "settings");
    if (subjects != 1) {
        fh_json_fail(json, "give one of \"guide\", \"solid\", \"door\", \"body\" and \"settings\"");
    } else if (fh_has_key(json, "guide")) {
        read_guide_change(&entry);
    } else if (fh_has_key(json, "solid")) {
        read_solid_change(&entry);
    } else if (fh_has_key(json, "body")) {
        read_body_change(&entry);
    } else if (fh_has_key(json, "door")) {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "door"));
        entry.door = fh_json_text(fh_json_get(json, "door"), FH_MAX_LABEL_BYTES, "");
    } else {
        fh_json_keys(json, FH_JSON_NAMES("tick", "surprise", "settings", "pawn"));
        entry.settings =
            fh_read_settings(fh_json_get(json, "settings"), scenario->rules, &entry.setting_count);
    }
    return entry;
}

/* The name of the guide, solid or body that it changes, or "". */
static const char *subject_of(const fh_world_entry *entry) {
    const char *names[] = {entry->guide,
                           entry->solid,
                           entry->door,
                           entry->body,
                           entry->new_body ? entry->new_body->label.name : NULL,
                           entry->new_guide ? entry->new_guide->name : NULL,
                           entry->new_solid ? entry->new_solid->label.name : NULL};
    for (int i = 0; i < FH_COUNT(names); i++) {
        if (names[i]) {
            return names[i];
        }
    }
    return "";
}

static int compare_world_entries(const void *first, const void *second) {
    const fh_world_entry *a = first;
    const fh_world_entry *b = second;
    return a->made_at != b->made_at ? a->made_at - b->made_at : a->place - b->place;
}

/* A change waits for any earlier surprise to the same thing, which it may build on. */
static void put_in_order_made(fh_world_entry *entries, int count) {
    for (int i = 0; i < count; i++) {
        const char *subject = subject_of(&entries[i]);
        entries[i].place = i;
        for (int k = 0; *subject && k < i; k++) {
            if (entries[k].made_at > entries[i].made_at &&
                strcmp(subject_of(&entries[k]), subject) == 0) {
                entries[i].made_at = entries[k].made_at;
            }
        }
    }
    if (count > 0) {
        qsort(entries, (size_t)count, sizeof *entries, compare_world_entries);
    }
}

const fh_world_entry *fh_read_world_entries(fh_json list, const fh_scenario *scenario, int *count) {
    const fh_timed_entry *sorted = fh_read_timed(
        list, FH_MAX_WORLD_ENTRIES,
        FH_JSON_NAMES("tick", "guide", "solid", "settings", "enabled", "remove", "motion", "to",
                      "speed", "pawn", "surprise", "door", "body", "impulse", "at", "velocity"),
        count);
    fh_world_entry *entries = fh_json_memory(list, (size_t)*count, sizeof *entries);
    *count = entries ? *count : 0;
    for (int i = 0; i < *count; i++) {
        entries[i] = read_world_entry(sorted[i], scenario);
    }
    put_in_order_made(entries, *count);
    return entries;
}

/* ---- Making them ---- */

static bool change_body(const fh_world_entry *entry, fh_world *world, fh_tick tick,
                        fh_error *error) {
    fh_body_id body = fh_world_find_body(world, entry->body);
    if (!body) {
        return fh_fail(error, FH_ERROR_NOT_FOUND, "no body is named \"%s\"", entry->body);
    }
    if (entry->remove) {
        return fh_world_remove_body(world, tick, body, error);
    }
    if (entry->is_pushed) {
        return fh_world_push_body(world, tick, body, entry->vector,
                                  entry->has_point ? &entry->point : NULL, error);
    }
    return fh_world_place_body(world, tick, body, entry->point, (fh_quat){.w = 1}, entry->vector,
                               fh_vec(0, 0, 0), error);
}

bool fh_world_entry_apply(const fh_world_entry *entry, fh_world *world, fh_tick tick,
                          fh_pawn_id pawn, fh_error *error) {
    if (entry->new_guide) {
        return fh_world_put_guide(world, tick, entry->new_guide, error);
    }
    if (entry->guide) {
        return entry->remove
                   ? fh_world_remove_guide(world, tick, entry->guide, error)
                   : fh_world_switch_guide(world, tick, entry->guide, entry->enabled, error);
    }
    if (entry->new_solid) {
        return fh_world_add_solid(world, tick, entry->new_solid, error);
    }
    if (entry->solid_change == FH_SOLID_MOVE) {
        return fh_world_move_solid(world, tick, entry->solid, &entry->motion, error);
    }
    if (entry->solid_change == FH_SOLID_SEND) {
        const double *to = entry->motion.to;
        return fh_world_send_solid(world, tick, entry->solid, fh_point_at(to[0], to[1], to[2]),
                                   entry->motion.speed, error);
    }
    if (entry->solid) {
        return fh_world_switch_solid(world, tick, entry->solid, entry->enabled, error);
    }
    if (entry->door) {
        return fh_world_open_door(world, tick, entry->door, error);
    }
    if (entry->new_body) {
        return fh_world_add_body(world, tick, entry->new_body, error);
    }
    if (entry->body) {
        return change_body(entry, world, tick, error);
    }
    bool applied = true;
    for (int i = 0; applied && i < entry->setting_count; i++) {
        applied = fh_world_set(world, tick, pawn, entry->settings[i], error);
    }
    return applied;
}
