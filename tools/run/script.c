/* Reading a pawn's script. */
#include "tools/run/read.h"

#include "shared/level/read.h"

#include <stdlib.h>
#include <string.h>

/* One pawn's script, as far as it has been read. */
typedef struct reader {
    const fh_scenario *scenario;
    fh_scenario_pawn script;
    fh_script_entry *entry;
    fh_script_order given[FH_MAX_ORDERS_A_TICK]; /* in the entry's tick */
    int given_count;
    fh_script_order named[FH_MAX_ORDER_NAMES]; /* the latest order of each name */
    int name_count;
} reader;

/* The index of a name, or `name_count` if no order has had it. */
static int find_name(const reader *in, const char *name) {
    int index = 0;
    while (index < in->name_count && strcmp(in->named[index].name, name) != 0) {
        index++;
    }
    return index;
}

static void add_order(reader *in, fh_script_order order) {
    if (in->given_count == FH_MAX_ORDERS_A_TICK) {
        fh_json_fail(in->entry->source, "a pawn takes at most %d orders in one tick",
                     FH_MAX_ORDERS_A_TICK);
        return;
    }
    in->given[in->given_count++] = order;
    in->entry->order_count++;
}

/* Copies the order's data. */
static void add_plain_order(reader *in, fh_order order, size_t data_size, bool surprise) {
    order.data = fh_keep_copy(in->entry->source, order.data, data_size);
    add_order(in, (fh_script_order){order, surprise});
}

static void read_order(reader *in, fh_json object) {
    fh_script_order read = {fh_read_order(object, in->scenario->rules, in->scenario->tick_rate)};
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
    add_order(in, (fh_script_order){{&fh_effect_cancel}, in->named[index].surprise, NULL, index});
}

static void read_orders(reader *in) {
    fh_json json = in->entry->source;
    if (fh_has_key(json, "teleport")) {
        fh_teleport teleport = {.position = fh_read_point(fh_json_get(json, "teleport"))};
        add_plain_order(in, (fh_order){&fh_effect_teleport, .data = &teleport}, sizeof teleport,
                        true);
    }
    if (fh_has_key(json, "launch")) {
        fh_impulse launch = {
            fh_read_vector(fh_json_get(json, "launch"), -FH_MAX_SPEED, FH_MAX_SPEED)};
        add_plain_order(in, (fh_order){&fh_effect_launch, .data = &launch}, sizeof launch, true);
    }
    if (fh_has_key(json, "mode")) {
        fh_mode_choice choice = {
            fh_read_part(fh_json_get(json, "mode"), in->scenario->rules, FH_KIND_MODE)};
        add_plain_order(in, (fh_order){&fh_effect_queue_mode, .data = &choice}, sizeof choice,
                        false);
    }
    if (fh_has_key(json, "cancel")) {
        read_cancel(in, fh_json_get(json, "cancel"));
    }
    if (fh_has_key(json, "order")) {
        read_order(in, fh_json_get(json, "order"));
    }
}

static fh_script_target read_target(const reader *in, fh_json value) {
    switch (fh_json_type_of(value)) {
    case FH_JSON_ABSENT:
        return fh_script_at(&in->script, in->entry->tick)->target;
    case FH_JSON_NULL:
        return (fh_script_target){FH_TARGET_NONE};
    case FH_JSON_OBJECT:
        fh_json_keys(value, FH_JSON_NAMES("pawn"));
        return (fh_script_target){FH_TARGET_PAWN,
                                  .pawn_index = fh_json_int(fh_json_need(value, "pawn"), 0,
                                                            in->scenario->pawn_count - 1, 0)};
    default:
        return (fh_script_target){FH_TARGET_POINT, fh_read_point(value)};
    }
}

static void read_direction(reader *in) {
    fh_script_entry *entry = in->entry;
    fh_json json = entry->source;
    int direction = fh_json_int(fh_json_get(json, "direction"), 0, 8, 0);
    bool measured = fh_has_key(json, "seconds") || fh_has_key(json, "distance");
    entry->input.move = fh_direction_vector(measured ? 0 : direction);
    if (!measured) {
        return;
    }
    if (direction == 0) {
        fh_json_fail(fh_json_get(json, "direction"), "must be 1 to 8 for a time or a distance");
    }
    fh_stride stride = {direction, (float)fh_json_number(fh_json_get(json, "distance"), 0.001,
                                                         FH_MAX_STRIDE_METRES, 0)};
    float seconds = (float)fh_json_number(fh_json_get(json, "seconds"), 0.001,
                                          FH_MAX_STRIDE_SECONDS, FH_UNTIL_CANCELLED);
    add_plain_order(in, (fh_order){.move = &fh_move_stride, .data = &stride, .duration = seconds},
                    sizeof stride, false);
}

static void read_move(reader *in) {
    fh_json json = in->entry->source;
    fh_input *input = &in->entry->input;
    fh_refuse_alone(json, "seconds", "direction");
    fh_refuse_alone(json, "distance", "direction");
    int given =
        fh_has_key(json, "direction") + fh_has_key(json, "stick") + fh_has_key(json, "velocity");
    if (given == 0) {
        return;
    }
    if (given > 1) {
        fh_json_fail(json, "give only one of \"direction\", \"stick\" and \"velocity\"");
    }
    input->gamepad = !fh_has_key(json, "direction");
    input->move_is_velocity = fh_has_key(json, "velocity");
    if (fh_has_key(json, "direction")) {
        read_direction(in);
    } else if (fh_has_key(json, "stick")) {
        double stick[2] = {0};
        fh_json_numbers(fh_json_get(json, "stick"), 2, -1, 1, stick);
        input->move = fh_limit(fh_vec((float)stick[0], 0, (float)-stick[1]), 1);
    } else {
        input->move = fh_read_vector(fh_json_get(json, "velocity"), -FH_MAX_SPEED, FH_MAX_SPEED);
    }
}

/* The entry's input arrives holding what earlier entries left. */
static void read_input(reader *in) {
    fh_json json = in->entry->source;
    fh_input *input = &in->entry->input;
    read_move(in);
    fh_json face = fh_json_get(json, "face_yaw");
    if (fh_json_has(face)) {
        input->face = fh_json_type_of(face) != FH_JSON_NULL;
        input->face_yaw = input->face ? fh_read_angle(face, FH_MOST_DEGREES, 0) : 0;
    }
    input->move_on_platform =
        fh_json_bool(fh_json_get(json, "on_platform"), input->move_on_platform);
    input->view_yaw =
        fh_read_angle(fh_json_get(json, "view_yaw"), FH_MOST_DEGREES, input->view_yaw);
    input->view_pitch = fh_read_angle(fh_json_get(json, "view_pitch"), 90, input->view_pitch);
    input->crouch = fh_json_bool(fh_json_get(json, "crouch"), input->crouch);
    input->jump = fh_json_bool(fh_json_get(json, "jump"), false) || input->jump;
    input->dash = fh_json_bool(fh_json_get(json, "dash"), false) || input->dash;
    input->use = fh_json_bool(fh_json_get(json, "use"), false) || input->use;
}

static fh_game_input read_game_input(const reader *in) {
    const fh_rules *rules = in->scenario->rules;
    fh_json object = fh_json_object(fh_json_get(in->entry->source, "input"));
    int tick = in->entry->tick;
    if (!fh_json_has(object)) {
        return fh_script_at(&in->script, tick)->game_input;
    }
    fh_block_memory blocks = {0};
    (void)fh_script_game_input(&in->script, rules, tick, blocks.bytes);
    fh_json_each (value, object) {
        fh_named_field named = fh_read_field_key(value, rules, FH_KIND_INPUT);
        if (named.field) {
            fh_read_field(value, rules, named.field, blocks.bytes + named.block->offset);
        }
    }
    size_t size = (size_t)rules->block_bytes[FH_KIND_INPUT];
    return (fh_game_input){fh_keep_copy(object, blocks.bytes, size), tick};
}

/* It holds until the script moves the pawn in another way. */
static const fh_destination *read_destination(reader *in) {
    fh_json json = in->entry->source;
    fh_json goal = fh_json_get(json, "navigate_to");
    bool steers =
        fh_has_key(json, "direction") || fh_has_key(json, "stick") || fh_has_key(json, "velocity");
    fh_refuse_alone(json, "eight_way", "navigate_to");
    if (!fh_json_has(goal)) {
        return steers ? NULL : fh_script_at(&in->script, in->entry->tick)->destination;
    }
    if (steers) {
        fh_json_fail(goal, "cannot stand beside \"direction\", \"stick\" or \"velocity\"");
    }
    fh_destination destination = {fh_read_point(goal),
                                  fh_json_bool(fh_json_get(json, "eight_way"), false)};
    return fh_keep_copy(goal, &destination, sizeof destination);
}

static void read_entry(reader *in, fh_timed_entry timed, fh_script_entry *entry) {
    const fh_scenario *scenario = in->scenario;
    if (!in->entry || in->entry->tick != timed.tick) {
        in->given_count = 0;
    }
    *entry = (fh_script_entry){timed.tick, timed.value, fh_script_input(&in->script, timed.tick)};
    in->entry = entry;
    read_input(in);
    entry->game_input = read_game_input(in);
    entry->target = read_target(in, fh_json_get(timed.value, "target"));
    entry->destination = read_destination(in);
    read_orders(in);
    size_t count = (size_t)entry->order_count;
    entry->orders = count > 0 ? fh_keep_copy(timed.value, in->given + in->given_count - count,
                                             count * sizeof *entry->orders)
                              : NULL;
    entry->expect = fh_read_expectation(fh_json_get(timed.value, "expect"), scenario->rules);
    if (entry->expect && entry->tick > scenario->ticks) {
        fh_json_fail(timed.value, "tick %d would never be checked: the run ends at %d", entry->tick,
                     scenario->ticks);
    }
    in->script.entry_count++;
}

fh_scenario_pawn fh_read_script(fh_json pawn, const fh_scenario *scenario) {
    fh_json_keys(pawn, FH_JSON_NAMES("position", "yaw", "settings", "script"));
    reader in = {scenario};
    in.script.position = fh_read_point(fh_json_get(pawn, "position"));
    in.script.yaw = fh_read_angle(fh_json_get(pawn, "yaw"), FH_MOST_DEGREES, 0);
    in.script.settings =
        fh_read_settings(fh_json_get(pawn, "settings"), scenario->rules, &in.script.setting_count);
    int count = 0;
    const fh_timed_entry *sorted = fh_read_timed(
        fh_json_get(pawn, "script"), FH_MAX_SCRIPT_ENTRIES,
        FH_JSON_NAMES("tick", "direction", "seconds", "distance", "stick", "velocity",
                      "on_platform", "view_yaw", "view_pitch", "face_yaw", "crouch", "jump", "dash",
                      "use", "teleport", "launch", "mode", "order", "cancel", "target",
                      "navigate_to", "eight_way", "input", "expect"),
        &count);
    fh_script_entry *entries = fh_json_memory(pawn, (size_t)count, sizeof *entries);
    in.script.entries = entries;
    for (int i = 0; entries && i < count; i++) {
        read_entry(&in, sorted[i], &entries[i]);
    }
    return in.script;
}
