#include "tools/run/script.h"

#include "shared/level/read.h"
#include "tools/run/orders.h"
#include "tools/run/values.h"

#include <stdlib.h>
#include <string.h>

/* One role, as far as it has been read. */
typedef struct reader {
    const fh_scenario *scenario;
    fh_scenario_pawn role;
    fh_cue *cue;
    fh_cue_order given[FH_MAX_ORDERS_A_TICK]; /* in the cue's tick */
    int given_count;
    fh_cue_order named[FH_MAX_ORDER_NAMES]; /* the latest order of each name */
    int name_count;
} reader;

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

/* The index of a name, or `name_count` if no order has had it. */
static int find_name(const reader *in, const char *name) {
    int index = 0;
    while (index < in->name_count && strcmp(in->named[index].name, name) != 0) {
        index++;
    }
    return index;
}

static void add_order(reader *in, fh_cue_order order) {
    if (in->given_count == FH_MAX_ORDERS_A_TICK) {
        fh_json_fail(in->cue->source, "a pawn takes at most %d orders in one tick",
                     FH_MAX_ORDERS_A_TICK);
        return;
    }
    in->given[in->given_count++] = order;
    in->cue->order_count++;
}

/* Copies the order's data. */
static void add_plain_order(reader *in, fh_order order, size_t data_size, bool surprise) {
    void *data = fh_json_memory(in->cue->source, 1, data_size);
    if (data) {
        order.data = memcpy(data, order.data, data_size);
        add_order(in, (fh_cue_order){order, surprise});
    }
}

static void read_order(reader *in, fh_json object) {
    fh_cue_order read = {fh_read_order(object, in->scenario->rules, in->scenario->tick_rate)};
    read.surprise = fh_json_bool(fh_json_get(object, "surprise"), false);
    read.name = fh_json_text(fh_json_get(object, "name"), FH_MAX_LABEL_BYTES, NULL);
    if (read.name) {
        read.name_index = find_name(in, read.name);
        if (read.name_index == FH_MAX_ORDER_NAMES) {
            fh_json_fail(object, "a script has at most %d names for orders, but may reuse them",
                         FH_MAX_ORDER_NAMES);
            return;
        }
        in->named[read.name_index] = read;
        in->name_count += read.name_index == in->name_count;
    }
    add_order(in, read);
}

/* It is as much of a surprise as its order was, so that it cannot be given first. */
static void read_cancel(reader *in, fh_json value) {
    const char *name = fh_json_text(value, FH_MAX_LABEL_BYTES, "");
    int index = find_name(in, name);
    if (index == in->name_count) {
        fh_json_fail(value, "no earlier order of this pawn is named \"%s\"", name);
        return;
    }
    add_order(in, (fh_cue_order){{&fh_effect_cancel}, in->named[index].surprise, NULL, index});
}

static void read_orders(reader *in) {
    fh_json entry = in->cue->source;
    if (fh_has_key(entry, "teleport")) {
        fh_teleport teleport = {.position = fh_read_point(fh_json_get(entry, "teleport"))};
        add_plain_order(in, (fh_order){&fh_effect_teleport, .data = &teleport}, sizeof teleport,
                        true);
    }
    if (fh_has_key(entry, "launch")) {
        fh_impulse launch = {
            fh_read_vector(fh_json_get(entry, "launch"), -FH_MAX_SPEED, FH_MAX_SPEED)};
        add_plain_order(in, (fh_order){&fh_effect_launch, .data = &launch}, sizeof launch, true);
    }
    if (fh_has_key(entry, "mode")) {
        fh_mode_choice choice = {
            fh_read_part(fh_json_get(entry, "mode"), in->scenario->rules, FH_KIND_MODE)};
        add_plain_order(in, (fh_order){&fh_effect_queue_mode, .data = &choice}, sizeof choice,
                        false);
    }
    if (fh_has_key(entry, "cancel")) {
        read_cancel(in, fh_json_get(entry, "cancel"));
    }
    if (fh_has_key(entry, "order")) {
        read_order(in, fh_json_get(entry, "order"));
    }
}

static fh_cue_target read_aim(const reader *in, fh_json value) {
    switch (fh_json_type_of(value)) {
    case FH_JSON_ABSENT:
        return fh_role_aim(&in->role, in->cue->tick);
    case FH_JSON_NULL:
        return (fh_cue_target){FH_AIM_NOWHERE};
    case FH_JSON_OBJECT:
        fh_json_keys(value, FH_JSON_NAMES("pawn"));
        return (fh_cue_target){FH_AIM_PAWN, .role = fh_json_int(fh_json_need(value, "pawn"), 0,
                                                                in->scenario->role_count - 1, 0)};
    default:
        return (fh_cue_target){FH_AIM_POINT, fh_read_point(value)};
    }
}

static void read_direction(reader *in) {
    fh_cue *cue = in->cue;
    fh_json entry = cue->source;
    int direction = fh_json_int(fh_json_get(entry, "direction"), 0, 8, 0);
    bool measured = fh_has_key(entry, "seconds") || fh_has_key(entry, "distance");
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
    add_plain_order(in, (fh_order){.move = &fh_move_stride, .data = &stride, .duration = seconds},
                    sizeof stride, false);
}

static void read_move(reader *in) {
    fh_json entry = in->cue->source;
    fh_input *input = &in->cue->input;
    fh_refuse_alone(entry, "seconds", "direction");
    fh_refuse_alone(entry, "distance", "direction");
    int given =
        fh_has_key(entry, "direction") + fh_has_key(entry, "stick") + fh_has_key(entry, "velocity");
    if (given == 0) {
        return;
    }
    if (given > 1) {
        fh_json_fail(entry, "give only one of \"direction\", \"stick\" and \"velocity\"");
    }
    input->gamepad = !fh_has_key(entry, "direction");
    input->move_is_velocity = fh_has_key(entry, "velocity");
    if (fh_has_key(entry, "direction")) {
        read_direction(in);
    } else if (fh_has_key(entry, "stick")) {
        double stick[2] = {0};
        fh_json_numbers(fh_json_get(entry, "stick"), 2, -1, 1, stick);
        input->move = fh_limit(fh_vec((float)stick[0], 0, (float)-stick[1]), 1);
    } else {
        input->move = fh_read_vector(fh_json_get(entry, "velocity"), -FH_MAX_SPEED, FH_MAX_SPEED);
    }
}

/* The cue's input arrives holding what earlier entries left. */
static void read_input(reader *in) {
    fh_json entry = in->cue->source;
    fh_input *input = &in->cue->input;
    read_move(in);
    fh_json face = fh_json_get(entry, "face_yaw");
    if (fh_json_has(face)) {
        input->face = fh_json_type_of(face) != FH_JSON_NULL;
        input->face_yaw = input->face ? fh_read_angle(face, FH_MOST_DEGREES, 0) : 0;
    }
    input->move_on_platform =
        fh_json_bool(fh_json_get(entry, "on_platform"), input->move_on_platform);
    input->view_yaw =
        fh_read_angle(fh_json_get(entry, "view_yaw"), FH_MOST_DEGREES, input->view_yaw);
    input->view_pitch = fh_read_angle(fh_json_get(entry, "view_pitch"), 90, input->view_pitch);
    input->crouch = fh_json_bool(fh_json_get(entry, "crouch"), input->crouch);
    input->jump = fh_json_bool(fh_json_get(entry, "jump"), false) || input->jump;
    input->dash = fh_json_bool(fh_json_get(entry, "dash"), false) || input->dash;
}

/* It holds until the script moves the pawn in another way. */
static const fh_destination *read_destination(reader *in) {
    fh_json entry = in->cue->source;
    fh_json goal = fh_json_get(entry, "navigate_to");
    bool steers = fh_has_key(entry, "direction") || fh_has_key(entry, "stick") ||
                  fh_has_key(entry, "velocity");
    fh_refuse_alone(entry, "eight_way", "navigate_to");
    if (!fh_json_has(goal)) {
        return steers ? NULL : fh_role_destination(&in->role, in->cue->tick);
    }
    if (steers) {
        fh_json_fail(goal, "cannot stand beside \"direction\", \"stick\" or \"velocity\"");
    }
    fh_destination *destination = fh_json_memory(goal, 1, sizeof *destination);
    if (destination) {
        *destination = (fh_destination){fh_read_point(goal),
                                        fh_json_bool(fh_json_get(entry, "eight_way"), false)};
    }
    return destination;
}

static void read_cue(reader *in, timed_entry entry, fh_cue *cue) {
    const fh_scenario *scenario = in->scenario;
    if (!in->cue || in->cue->tick != entry.tick) {
        in->given_count = 0;
    }
    *cue = (fh_cue){entry.tick, entry.value, fh_role_input(&in->role, entry.tick)};
    in->cue = cue;
    read_input(in);
    cue->aim = read_aim(in, fh_json_get(entry.value, "target"));
    cue->destination = read_destination(in);
    read_orders(in);
    size_t count = (size_t)cue->order_count;
    cue->orders = count > 0 ? fh_json_memory(entry.value, count, sizeof *cue->orders) : NULL;
    if (cue->orders) {
        memcpy(cue->orders, in->given + in->given_count - count, count * sizeof *cue->orders);
    }
    cue->expect = fh_read_expectation(fh_json_get(entry.value, "expect"), scenario->rules);
    if (cue->expect && cue->tick > scenario->ticks) {
        fh_json_fail(entry.value, "tick %d would never be checked: the run ends at %d", cue->tick,
                     scenario->ticks);
    }
    in->role.cue_count++;
}

fh_scenario_pawn fh_read_role(fh_json pawn, const fh_scenario *scenario) {
    fh_json_keys(pawn, FH_JSON_NAMES("position", "yaw", "settings", "script"));
    reader in = {scenario};
    in.role.position = fh_read_point(fh_json_get(pawn, "position"));
    in.role.yaw = fh_read_angle(fh_json_get(pawn, "yaw"), FH_MOST_DEGREES, 0);
    in.role.settings =
        fh_read_settings(fh_json_get(pawn, "settings"), scenario->rules, &in.role.setting_count);
    int count = 0;
    const timed_entry *entries =
        read_timed(fh_json_get(pawn, "script"), FH_MAX_SCRIPT_ENTRIES,
                   FH_JSON_NAMES("tick", "direction", "seconds", "distance", "stick", "velocity",
                                 "on_platform", "view_yaw", "view_pitch", "face_yaw", "crouch",
                                 "jump", "dash", "teleport", "launch", "mode", "order", "cancel",
                                 "target", "navigate_to", "eight_way", "expect"),
                   &count);
    fh_cue *cues = fh_json_memory(pawn, (size_t)count, sizeof *cues);
    in.role.cues = cues;
    for (int i = 0; cues && i < count; i++) {
        read_cue(&in, entries[i], &cues[i]);
    }
    return in.role;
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

static void read_solid_change(fh_world_cue *cue) {
    static const double origin[3];
    fh_json entry = cue->source;
    fh_json solid = fh_json_get(entry, "solid");
    if (fh_json_type_of(solid) == FH_JSON_OBJECT) {
        fh_json_keys(entry, FH_JSON_NAMES("tick", "surprise", "solid"));
        fh_solid_def *def = fh_json_memory(solid, 1, sizeof *def);
        if (def) {
            *def = fh_read_solid(solid);
        }
        cue->new_solid = def;
        return;
    }
    cue->solid = fh_json_text(solid, FH_MAX_LABEL_BYTES, "");
    if (fh_has_key(entry, "motion")) {
        fh_json_keys(entry, FH_JSON_NAMES("tick", "surprise", "solid", "motion"));
        fh_refuse_alone(fh_json_get(entry, "motion"), "speed", "to");
        cue->solid_deed = FH_SOLID_MOVE;
        cue->motion = fh_read_motion(fh_json_get(entry, "motion"), origin);
    } else if (fh_has_key(entry, "to")) {
        fh_json_keys(entry, FH_JSON_NAMES("tick", "surprise", "solid", "to", "speed"));
        cue->solid_deed = FH_SOLID_SEND;
        fh_json_numbers(fh_json_get(entry, "to"), 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT,
                        cue->motion.to);
        cue->motion.speed = fh_json_number(fh_json_get(entry, "speed"), 0, FH_MAX_SPEED, 0);
    } else {
        cue->enabled = fh_json_bool(fh_json_need(entry, "enabled"), false);
    }
}

static fh_world_cue read_world_cue(timed_entry timed, const fh_scenario *scenario) {
    fh_json entry = timed.value;
    fh_world_cue cue = {.tick = timed.tick, .source = entry};
    cue.made_at = fh_json_bool(fh_json_get(entry, "surprise"), false) ? cue.tick : -1;
    cue.role = fh_json_int(fh_json_get(entry, "pawn"), 0, scenario->role_count - 1, -1);
    fh_refuse_alone(entry, "pawn", "settings");
    fh_refuse_alone(entry, "remove", "guide");
    fh_refuse_alone(entry, "motion", "solid");
    fh_refuse_alone(entry, "to", "solid");
    fh_refuse_alone(entry, "speed", "to");
    if (fh_has_key(entry, "guide") + fh_has_key(entry, "solid") + fh_has_key(entry, "settings") !=
        1) {
        fh_json_fail(entry, "give one of \"guide\", \"solid\" and \"settings\"");
    } else if (fh_has_key(entry, "guide")) {
        read_guide_change(&cue);
    } else if (fh_has_key(entry, "solid")) {
        read_solid_change(&cue);
    } else {
        fh_json_keys(entry, FH_JSON_NAMES("tick", "surprise", "settings", "pawn"));
        cue.settings =
            fh_read_settings(fh_json_get(entry, "settings"), scenario->rules, &cue.setting_count);
    }
    return cue;
}

/* The name of the guide or solid that it changes, or "". */
static const char *subject_of(const fh_world_cue *cue) {
    const char *names[] = {cue->guide, cue->solid, cue->new_guide ? cue->new_guide->name : NULL,
                           cue->new_solid ? cue->new_solid->label.name : NULL};
    for (int i = 0; i < FH_COUNT(names); i++) {
        if (names[i]) {
            return names[i];
        }
    }
    return "";
}

static int compare_world_cues(const void *first, const void *second) {
    const fh_world_cue *a = first;
    const fh_world_cue *b = second;
    return a->made_at != b->made_at ? a->made_at - b->made_at : a->place - b->place;
}

/* A change waits for any earlier surprise to the same thing, which it may build on. */
static void put_in_order_made(fh_world_cue *cues, int count) {
    for (int i = 0; i < count; i++) {
        const char *subject = subject_of(&cues[i]);
        cues[i].place = i;
        for (int k = 0; *subject && k < i; k++) {
            if (cues[k].made_at > cues[i].made_at && strcmp(subject_of(&cues[k]), subject) == 0) {
                cues[i].made_at = cues[k].made_at;
            }
        }
    }
    if (count > 0) {
        qsort(cues, (size_t)count, sizeof *cues, compare_world_cues);
    }
}

const fh_world_cue *fh_read_world_cues(fh_json list, const fh_scenario *scenario, int *count) {
    const timed_entry *entries =
        read_timed(list, FH_MAX_WORLD_ENTRIES,
                   FH_JSON_NAMES("tick", "guide", "solid", "settings", "enabled", "remove",
                                 "motion", "to", "speed", "pawn", "surprise"),
                   count);
    fh_world_cue *cues = fh_json_memory(list, (size_t)*count, sizeof *cues);
    *count = cues ? *count : 0;
    for (int i = 0; i < *count; i++) {
        cues[i] = read_world_cue(entries[i], scenario);
    }
    put_in_order_made(cues, *count);
    return cues;
}
