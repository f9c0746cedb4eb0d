/* Reading a scenario's orders, and the curves and presets that they name. */
#include "tools/run/read.h"

#include "shared/level/read.h"
#include "shared/schema/table.h"

#include <string.h>

enum { MOST_CURVE_SAMPLES = 4096, MOST_CURVE_METRES = 1000 };

static fh_curve read_curve(fh_json object) {
    fh_json_keys(object, FH_JSON_NAMES("samples", "yaws"));
    fh_json sample_list = fh_json_list(fh_json_need(object, "samples"), 2, MOST_CURVE_SAMPLES);
    int count = fh_json_count(sample_list);
    fh_json yaw_list = fh_json_list(fh_json_get(object, "yaws"), count, count);
    fh_vec3 *samples = fh_json_memory(object, (size_t)count, sizeof *samples);
    float *yaws = fh_json_memory(object, (size_t)count, sizeof *yaws);
    fh_curve curve = {fh_json_key(object), samples, fh_json_has(yaw_list) ? yaws : NULL, count};
    fh_json_each (sample, sample_list) {
        *samples++ = fh_read_vector(sample, -MOST_CURVE_METRES, MOST_CURVE_METRES);
    }
    fh_json_each (yaw, yaw_list) {
        *yaws++ = fh_read_angle(yaw, FH_MOST_DEGREES, 0);
    }
    return curve;
}

void fh_read_curves(fh_json object, fh_rules *rules) {
    fh_json_each (value, fh_json_object(object)) {
        fh_curve read = read_curve(value);
        fh_curve *curve = fh_keep_copy(value, &read, sizeof read);
        fh_error error;
        if (curve && fh_json_has(value) && !fh_rules_add_curve(rules, curve, &error)) {
            fh_json_blame(value, &error);
        }
    }
}

void fh_read_presets(fh_json object, fh_rules *rules) {
    fh_json_each (value, fh_json_object(object)) {
        fh_preset read = {fh_json_key(value)};
        read.settings = fh_read_settings(value, rules, &read.setting_count);
        fh_preset *preset = fh_keep_copy(value, &read, sizeof read);
        fh_error error;
        if (preset && fh_json_has(value) && !fh_rules_add_preset(rules, preset, &error)) {
            fh_json_blame(value, &error);
        }
    }
}

static const void *read_data(fh_json order, const fh_rules *rules, const fh_part *type) {
    fh_json object = fh_json_get(order, "data");
    const fh_table *table = type->table;
    if (table->field_count == 0 && fh_json_count(fh_json_object(object)) > 0) {
        fh_json_fail(object, "%s takes no data", type->name);
    }
    const char *names[FH_MAX_DATA_WORDS + 1] = {0};
    for (int i = 0; i < table->field_count; i++) {
        names[i] = table->fields[i].name;
    }
    fh_json_keys(object, names);
    char *data = fh_json_memory(order, 1, sizeof(fh_data_memory));
    for (int i = 0; data && i < table->field_count; i++) {
        const fh_field *field = &table->fields[i];
        if (fh_field_target(field) != FH_KIND_NONE && !fh_has_key(object, field->name)) {
            fh_json_fail(order, "%s needs \"%s\" in its \"data\"", type->name, field->name);
        }
        fh_read_field(fh_json_get(object, field->name), rules, field, data);
    }
    return data;
}

static void read_mixing(fh_json object, fh_order *order) {
    static const char *const mixes[] = {[FH_MIX_DEFAULT] = "default",
                                        [FH_MIX_ADD] = "add",
                                        [FH_MIX_OVERRIDE_VELOCITY] = "override_velocity",
                                        [FH_MIX_OVERRIDE_ALL] = "override_all",
                                        [FH_MIX_OVERRIDE_HORIZONTAL] = "override_horizontal",
                                        NULL};
    static const char *const keys[] = {"mix", "priority", "finish_velocity", "finish_speed"};
    for (int i = 0; i < FH_COUNT(keys); i++) {
        fh_refuse_alone(object, keys[i], "move");
    }
    order->mix = (fh_mix)fh_json_choice(fh_json_get(object, "mix"), mixes, FH_MIX_DEFAULT);
    order->priority = fh_json_int(fh_json_get(object, "priority"), INT8_MIN, INT8_MAX, 0);
    fh_json velocity = fh_json_get(object, "finish_velocity");
    fh_json speed = fh_json_get(object, "finish_speed");
    if (fh_json_has(velocity) && fh_json_has(speed)) {
        fh_json_fail(object, "give \"finish_velocity\" or \"finish_speed\", not both");
    } else if (fh_json_has(velocity)) {
        order->finish = FH_FINISH_SET;
        order->finish_velocity = fh_read_vector(velocity, -FH_MAX_SPEED, FH_MAX_SPEED);
    } else if (fh_json_has(speed)) {
        order->finish = FH_FINISH_CLAMP;
        order->finish_speed = (float)fh_json_number(speed, 0, FH_MAX_SPEED, 0);
    }
}

static void read_timing(fh_json object, int tick_rate, fh_order *order) {
    double longest = floor((double)FH_MAX_ORDER_TICKS / tick_rate);
    fh_json duration = fh_json_get(object, "duration");
    order->delay = (float)fh_json_number(fh_json_get(object, "delay"), 0, longest, 0);
    if (order->effect && fh_json_has(duration)) {
        fh_json_fail(duration, "an effect takes no time");
    } else if (fh_json_type_of(duration) == FH_JSON_TEXT) {
        (void)fh_json_choice(duration, FH_JSON_NAMES("until_cancelled"), 0);
        order->duration = FH_UNTIL_CANCELLED;
    } else {
        order->duration = (float)fh_json_number(duration, 0, longest, 0);
    }
}

fh_order fh_read_order(fh_json object, const fh_rules *rules, int tick_rate) {
    fh_json_keys(object,
                 FH_JSON_NAMES("effect", "move", "modifier", "data", "delay", "duration", "mix",
                               "priority", "finish_velocity", "finish_speed", "name", "surprise"));
    fh_order order = {fh_read_part(fh_json_get(object, "effect"), rules, FH_KIND_EFFECT),
                      fh_read_part(fh_json_get(object, "move"), rules, FH_KIND_MOVE),
                      fh_read_part(fh_json_get(object, "modifier"), rules, FH_KIND_MODIFIER)};
    if ((order.effect != NULL) + (order.move != NULL) + (order.modifier != NULL) != 1) {
        fh_json_fail(object, "give one of \"effect\", \"move\" and \"modifier\"");
        return (fh_order){0};
    }
    if (order.effect == &fh_effect_cancel) {
        fh_json_fail(object, "give the order a \"name\", and a later entry \"cancel\": NAME");
    }
    const void *type = order.move ? (const void *)order.move : order.modifier;
    order.data = read_data(object, rules, fh_part_of(rules, order.effect ? order.effect : type));
    read_timing(object, tick_rate, &order);
    read_mixing(object, &order);
    return order;
}
