#include "tools/run/script.h"

#include "shared/base/limits.h"
#include "shared/level/read.h"
#include "shared/mover/rules.h"

#include <stdlib.h>
#include <string.h>

#define MOST_DEGREES 3600
#define DEFAULT_WITHIN 0.5

typedef struct timed_entry {
    int tick, place;
    fh_json value;
} timed_entry;

static int compare_entries(const void *first, const void *second) {
    const timed_entry *a = first;
    const timed_entry *b = second;
    return a->tick != b->tick ? a->tick - b->tick : a->place - b->place;
}

/* A list's entries by tick, then as they were written. */
static const timed_entry *read_timed(fh_json list, int most, const char *const *keys, int *count) {
    timed_entry *entries =
        fh_json_memory(list, (size_t)fh_json_count(fh_json_list(list, 0, most)), sizeof *entries);
    *count = 0;
    if (!entries) {
        return NULL;
    }
    fh_json_each (entry, list) {
        fh_json_keys(entry, keys);
        int tick = fh_json_int(fh_json_need(entry, "tick"), 0, FH_MAX_SCENARIO_TICKS, 0);
        entries[*count] = (timed_entry){tick, *count, entry};
        (*count)++;
    }
    qsort(entries, (size_t)*count, sizeof *entries, compare_entries);
    return entries;
}

static bool has(fh_json object, const char *key) {
    return fh_json_has(fh_json_get(object, key));
}

static void refuse_alone(fh_json object, const char *key, const char *partner) {
    if (has(object, key) && !has(object, partner)) {
        fh_json_fail(fh_json_get(object, key), "needs \"%s\" beside it", partner);
    }
}

static fh_point read_point(fh_json value) {
    double metres[3] = {0};
    fh_json_numbers(value, 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT, metres);
    return fh_point_at(metres[0], metres[1], metres[2]);
}

static float read_angle(fh_json value, double most, float fallback) {
    return (float)fh_json_number(value, -most, most, fallback);
}

static const fh_mode *read_mode(fh_json value, const fh_rules *rules) {
    const char *names[FH_MAX_MODES + 1] = {0};
    for (int i = 0; fh_rules_mode(rules, i); i++) {
        names[i] = fh_rules_mode(rules, i)->name;
    }
    int index = fh_json_choice(value, names, -1);
    return index < 0 ? NULL : fh_rules_mode(rules, index);
}

static const fh_expectation *read_expectation(fh_json value, const fh_rules *rules) {
    fh_expectation *expect = fh_json_has(value) ? fh_json_memory(value, 1, sizeof *expect) : NULL;
    if (!expect) {
        return NULL;
    }
    fh_json_keys(value, FH_JSON_NAMES("near", "within", "mode", "crouched"));
    if (fh_json_count(value) == 0) {
        fh_json_fail(value, "expects nothing; give \"near\", \"mode\" or \"crouched\"");
    }
    refuse_alone(value, "within", "near");
    *expect = (fh_expectation){
        .has_near = has(value, "near"),
        .within = fh_json_number(fh_json_get(value, "within"), 0, FH_WORLD_EXTENT, DEFAULT_WITHIN),
        .mode = read_mode(fh_json_get(value, "mode"), rules),
        .has_crouched = has(value, "crouched"),
        .crouched = fh_json_bool(fh_json_get(value, "crouched"), false)};
    fh_json_numbers(fh_json_get(value, "near"), 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT, expect->near);
    return expect;
}

static void add_order(fh_cue *cue, fh_order order, size_t data_size, bool surprise) {
    void *data = fh_json_memory(cue->source, 1, data_size);
    if (data) {
        order.data = memcpy(data, order.data, data_size);
        cue->orders[cue->order_count++] = (fh_cue_order){order, surprise};
    }
}

static void read_effects(fh_cue *cue, const fh_rules *rules) {
    fh_json entry = cue->source;
    if (has(entry, "teleport")) {
        fh_teleport teleport = {.position = read_point(fh_json_get(entry, "teleport"))};
        add_order(cue, (fh_order){.effect = &fh_effect_teleport, .data = &teleport},
                  sizeof teleport, true);
    }
    if (has(entry, "launch")) {
        double speed[3] = {0};
        fh_json_numbers(fh_json_get(entry, "launch"), 3, -FH_MAX_SPEED, FH_MAX_SPEED, speed);
        fh_impulse launch = {fh_vec((float)speed[0], (float)speed[1], (float)speed[2])};
        add_order(cue, (fh_order){.effect = &fh_effect_launch, .data = &launch}, sizeof launch,
                  true);
    }
    if (has(entry, "mode")) {
        fh_mode_choice choice = {.mode = read_mode(fh_json_get(entry, "mode"), rules)};
        add_order(cue, (fh_order){.effect = &fh_effect_queue_mode, .data = &choice}, sizeof choice,
                  false);
    }
}

static void read_direction(fh_cue *cue) {
    fh_json entry = cue->source;
    int direction = fh_json_int(fh_json_get(entry, "direction"), 0, 8, 0);
    bool measured = has(entry, "seconds") || has(entry, "distance");
    cue->input.gamepad = false;
    cue->input.move = fh_direction_vector(measured ? 0 : direction);
    if (!measured) {
        return;
    }
    if (direction == 0) {
        fh_json_fail(fh_json_get(entry, "direction"), "must be 1 to 8 for a time or a distance");
    }
    fh_stride stride = {direction, (float)fh_json_number(fh_json_get(entry, "distance"), 0.001,
                                                         FH_MAX_STRIDE_METRES, 0)};
    float seconds = (float)fh_json_number(fh_json_get(entry, "seconds"), 0.001,
                                          FH_MAX_STRIDE_SECONDS, FH_UNTIL_CANCELLED);
    add_order(cue, (fh_order){.move = &fh_move_stride, .data = &stride, .duration = seconds},
              sizeof stride, false);
}

/* `cue->input` arrives holding what earlier entries left. */
static void read_input(fh_cue *cue) {
    fh_json entry = cue->source;
    fh_input *input = &cue->input;
    refuse_alone(entry, "seconds", "direction");
    refuse_alone(entry, "distance", "direction");
    if (has(entry, "direction") && has(entry, "stick")) {
        fh_json_fail(entry, "give \"direction\" or \"stick\", not both");
    } else if (has(entry, "direction")) {
        read_direction(cue);
    } else if (has(entry, "stick")) {
        double stick[2] = {0};
        fh_json_numbers(fh_json_get(entry, "stick"), 2, -1, 1, stick);
        input->move = fh_limit(fh_vec((float)stick[0], 0, (float)-stick[1]), 1);
        input->gamepad = true;
    }
    input->view_yaw = read_angle(fh_json_get(entry, "view_yaw"), MOST_DEGREES, input->view_yaw);
    input->view_pitch = read_angle(fh_json_get(entry, "view_pitch"), 90, input->view_pitch);
    input->crouch = fh_json_bool(fh_json_get(entry, "crouch"), input->crouch);
    input->jump = fh_json_bool(fh_json_get(entry, "jump"), false) || input->jump;
    input->dash = fh_json_bool(fh_json_get(entry, "dash"), false) || input->dash;
}

fh_role fh_read_role(fh_json pawn, const fh_scenario *scenario) {
    fh_json_keys(pawn, FH_JSON_NAMES("position", "yaw", "script"));
    fh_role role = {.position = read_point(fh_json_get(pawn, "position")),
                    .yaw = read_angle(fh_json_get(pawn, "yaw"), MOST_DEGREES, 0)};
    int count = 0;
    const timed_entry *entries = read_timed(
        fh_json_get(pawn, "script"), FH_MAX_SCRIPT_ENTRIES,
        FH_JSON_NAMES("tick", "direction", "seconds", "distance", "stick", "view_yaw", "view_pitch",
                      "crouch", "jump", "dash", "teleport", "launch", "mode", "expect"),
        &count);
    fh_cue *cues = fh_json_memory(pawn, (size_t)count, sizeof *cues);
    role.cues = cues;
    int orders_this_tick = 0;
    for (int i = 0; cues && i < count; i++) {
        fh_cue *cue = &cues[i];
        *cue = (fh_cue){entries[i].tick, entries[i].value, fh_role_input(&role, entries[i].tick)};
        read_input(cue);
        read_effects(cue, scenario->rules);
        cue->expect = read_expectation(fh_json_get(cue->source, "expect"), scenario->rules);
        if (cue->expect && cue->tick > scenario->ticks) {
            fh_json_fail(cue->source, "tick %d would never be checked: the run ends at %d",
                         cue->tick, scenario->ticks);
        }
        bool same_tick = i > 0 && cues[i - 1].tick == cue->tick;
        orders_this_tick = (same_tick ? orders_this_tick : 0) + cue->order_count;
        if (orders_this_tick > FH_MAX_ORDERS_A_TICK) {
            fh_json_fail(cue->source, "a pawn takes at most %d orders in one tick",
                         FH_MAX_ORDERS_A_TICK);
        }
        role.cue_count++;
    }
    return role;
}

static void read_guide_change(fh_world_cue *cue) {
    fh_json guide = fh_json_get(cue->source, "guide");
    if (fh_json_type_of(guide) == FH_JSON_OBJECT) {
        fh_json_keys(cue->source, FH_JSON_NAMES("tick", "surprise", "guide"));
        fh_guide_def *def = fh_json_memory(guide, 1, sizeof *def);
        if (def) {
            *def = fh_read_guide(guide);
        }
        cue->new_guide = def;
        return;
    }
    cue->guide = fh_json_text(guide, FH_MAX_LABEL_BYTES, "");
    cue->remove = fh_json_bool(fh_json_get(cue->source, "remove"), false);
    if (cue->remove) {
        fh_json_keys(cue->source, FH_JSON_NAMES("tick", "surprise", "guide", "remove"));
    } else {
        cue->enabled = fh_json_bool(fh_json_need(cue->source, "enabled"), false);
    }
}

static fh_world_cue read_world_cue(timed_entry timed, const fh_scenario *scenario) {
    fh_json entry = timed.value;
    fh_world_cue cue = {.tick = timed.tick, .source = entry};
    cue.surprise = fh_json_bool(fh_json_get(entry, "surprise"), false);
    cue.role = fh_json_int(fh_json_get(entry, "pawn"), 0, scenario->role_count - 1, -1);
    refuse_alone(entry, "pawn", "settings");
    refuse_alone(entry, "remove", "guide");
    if (has(entry, "guide") + has(entry, "solid") + has(entry, "settings") != 1) {
        fh_json_fail(entry, "give one of \"guide\", \"solid\" and \"settings\"");
    } else if (has(entry, "guide")) {
        read_guide_change(&cue);
    } else if (has(entry, "solid")) {
        cue.solid = fh_json_text(fh_json_get(entry, "solid"), FH_MAX_LABEL_BYTES, "");
        cue.enabled = fh_json_bool(fh_json_need(entry, "enabled"), false);
    } else {
        fh_json_keys(entry, FH_JSON_NAMES("tick", "surprise", "settings", "pawn"));
        cue.settings =
            fh_read_settings(fh_json_get(entry, "settings"), scenario->rules, &cue.setting_count);
    }
    return cue;
}

const fh_world_cue *fh_read_world_cues(fh_json list, const fh_scenario *scenario, int *count) {
    const timed_entry *entries = read_timed(list, FH_MAX_WORLD_ENTRIES,
                                            FH_JSON_NAMES("tick", "guide", "solid", "settings",
                                                          "enabled", "remove", "pawn", "surprise"),
                                            count);
    fh_world_cue *cues = fh_json_memory(list, (size_t)*count, sizeof *cues);
    *count = cues ? *count : 0;
    for (int i = 0; i < *count; i++) {
        cues[i] = read_world_cue(entries[i], scenario);
    }
    return cues;
}
