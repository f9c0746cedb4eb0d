#include "tools/level/import/write.h"

#include "shared/base/bytes.h"
#include "shared/base/report.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Four decimals are finer than half a step of the grid, so a point comes back exactly. */
enum { DECIMALS = 4, PARTS = 10000 };

typedef struct writer {
    fh_byte_writer text;
    const char *separator; /* before the next key */
} writer;

static void put(writer *out, const char *text) {
    fh_put_bytes(&out->text, text, strlen(text));
}

/* By hand, because printf would take most of the time of a large import. */
static void put_number(writer *out, double value) {
    char digits[32];
    char *end = digits + sizeof digits;
    char *start = end;
    long long parts = llround(fabs(value) * PARTS);
    bool is_negative = value < 0 && parts > 0;
    for (int place = 0; parts > 0 || place <= DECIMALS; place++, parts /= 10) {
        if (place == DECIMALS && start < end) {
            *--start = '.';
        }
        if (parts % 10 != 0 || start < end || place >= DECIMALS) {
            *--start = (char)('0' + parts % 10);
        }
    }
    if (is_negative) {
        *--start = '-';
    }
    fh_put_bytes(&out->text, start, (size_t)(end - start));
}

static void put_numbers(writer *out, const double *values, int count, const char *separator) {
    put(out, "[");
    for (int i = 0; i < count; i++) {
        put(out, i > 0 ? separator : "");
        put_number(out, values[i]);
    }
    put(out, "]");
}

static void put_quoted(writer *out, const char *text) {
    cJSON *node = cJSON_CreateStringReference(text);
    char *quoted = cJSON_PrintUnformatted(node);
    out->text.failed = out->text.failed || !quoted;
    put(out, quoted ? quoted : "");
    cJSON_free(quoted);
    cJSON_Delete(node);
}

static void open_object(writer *out) {
    put(out, "{");
    out->separator = "";
}

static void close_object(writer *out) {
    put(out, "}");
    out->separator = ", ";
}

static writer *key(writer *out, const char *name) {
    put(out, out->separator);
    put(out, "\"");
    put(out, name);
    put(out, "\": ");
    out->separator = ", ";
    return out;
}

static void put_unless_zero(writer *out, const char *name, const double xyz[3]) {
    if (xyz[0] != 0 || xyz[1] != 0 || xyz[2] != 0) {
        put_numbers(key(out, name), xyz, 3, ", ");
    }
}

static void put_unless_true(writer *out, const char *name, bool value) {
    if (!value) {
        put(key(out, name), "false");
    }
}

static void put_label(writer *out, const fh_label *label) {
    if (label->name && *label->name) {
        put_quoted(key(out, "name"), label->name);
    }
    for (int i = 0; i < label->tag_count; i++) {
        put(i == 0 ? key(out, "tags") : out, i == 0 ? "[" : ", ");
        put_quoted(out, label->tags[i]);
    }
    put(out, label->tag_count > 0 ? "]" : "");
    if (label->properties && *label->properties) {
        put(key(out, "properties"), label->properties);
    }
}

static void put_unless_false(writer *out, const char *name, bool value) {
    if (value) {
        put(key(out, name), "true");
    }
}

static void put_name(writer *out, const char *name, const char *text) {
    if (text && *text) {
        put_quoted(key(out, name), text);
    }
}

static void put_points(writer *out, const char *name, const double *points, int count) {
    for (int i = 0; i < count; i++) {
        put(i == 0 ? key(out, name) : out, i == 0 ? "[" : ", ");
        put_numbers(out, &points[3 * i], 3, ", ");
    }
    put(out, count > 0 ? "]" : "");
}

/* Y is the default, and an editor's own is seldom exact. */
static bool is_other_axis(const double axis[3]) {
    return axis[1] < 0 || hypot(axis[0], axis[2]) > fabs(axis[1]) / PARTS;
}

static void put_turning(writer *out, bool has_pivot, const double pivot[3], const double axis[3]) {
    if (has_pivot) {
        put_numbers(key(out, "pivot"), pivot, 3, ", ");
    }
    if (is_other_axis(axis)) {
        put_numbers(key(out, "axis"), axis, 3, ", ");
    }
}

static void put_motion(writer *out, const fh_motion_def *motion) {
    bool turns = motion->spin != 0 || motion->swing != 0;
    if (motion->speed == 0 && !turns) {
        return;
    }
    open_object(key(out, "motion"));
    if (motion->speed > 0) {
        if (motion->path_count == 0) {
            put_numbers(key(out, "to"), motion->to, 3, ", ");
        }
        put_points(out, "path", motion->path, motion->path_count);
        put_unless_false(out, "loop", motion->loop);
        put_number(key(out, "speed"), motion->speed);
        if (motion->pauses) {
            put_numbers(key(out, "pauses"), motion->pauses, motion->path_count + 1, ", ");
        } else {
            put_number(key(out, "pause"), motion->pause);
        }
    }
    if (motion->spin != 0) {
        put_number(key(out, "spin"), motion->spin);
    }
    if (motion->swing != 0) {
        put_number(key(out, "swing"), motion->swing);
        put_number(key(out, "period"), motion->period);
    }
    if (turns) {
        put_turning(out, motion->has_pivot, motion->pivot, motion->axis);
    }
    close_object(out);
}

static void put_door(writer *out, const fh_door_def *door) {
    static const char *const ways[] = {[FH_OPENS_TOUCH] = "touch",
                                       [FH_OPENS_USE] = "use",
                                       [FH_OPENS_TRIGGER] = "trigger",
                                       [FH_OPENS_STAND] = "stand"};
    if (door->opens == FH_OPENS_NEVER) {
        return;
    }
    open_object(key(out, "door"));
    if (door->angle != 0) {
        put_number(key(out, "angle"), door->angle);
        put_turning(out, door->has_pivot, door->pivot, door->axis);
    } else {
        put_numbers(key(out, "to"), door->to, 3, ", ");
    }
    put_number(key(out, "speed"), door->speed);
    if (!door->stays_open) {
        put_number(key(out, "wait"), door->wait);
    }
    put_unless_false(out, "stays_open", door->stays_open);
    put_name(out, "opens", ways[door->opens]);
    put_name(out, "target", door->target);
    close_object(out);
}

static void put_color_and_layers(writer *out, uint32_t color, uint32_t layers) {
    char text[16];
    (void)snprintf(text, sizeof text, "#%06x", (unsigned)color);
    put_quoted(key(out, "color"), text);
    if (layers != FH_ALL_LAYERS) {
        put_number(key(out, "layers"), layers);
    }
}

static void put_solid(writer *out, const void *item) {
    const fh_solid_def *solid = item;
    put_quoted(key(out, "shape"), "mesh");
    put_label(out, &solid->label);
    put_color_and_layers(out, solid->color, solid->layers);
    put_unless_true(out, "enabled", solid->enabled);
    put_unless_true(out, "mantle", solid->mantle);
    put_unless_true(out, "visible", solid->visible);
    put_unless_false(out, "filled", solid->filled);
    put_unless_zero(out, "position", solid->shape.position);
    put_unless_zero(out, "rotation", solid->shape.rotation);
    put_motion(out, &solid->motion);
    put_door(out, &solid->door);
    put_numbers(key(out, "vertices"), solid->shape.vertices, 3 * solid->shape.vertex_count, ",");
    put(key(out, "triangles"), "[");
    for (int i = 0; i < 3 * solid->shape.triangle_count; i++) {
        put(out, i > 0 ? "," : "");
        put_number(out, solid->shape.triangles[i]);
    }
    put(out, "]");
}

static void put_shape(writer *out, const void *item) {
    const fh_shape_def *shape = item;
    if (shape->kind == FH_SHAPE_BOX) {
        put_name(out, "shape", "box");
        put_numbers(key(out, "size"), shape->size, 3, ", ");
    } else {
        put_name(out, "shape", shape->kind == FH_SHAPE_SPHERE ? "sphere" : "capsule");
        put_number(key(out, "radius"), shape->radius);
    }
    if (shape->kind == FH_SHAPE_CAPSULE) {
        put_number(key(out, "height"), shape->height);
    }
    put_unless_zero(out, "position", shape->position);
    put_unless_zero(out, "rotation", shape->rotation);
}

static void put_guide(writer *out, const void *item) {
    const fh_guide_def *guide = item;
    put_label(out, &(fh_label){.name = guide->name});
    put_unless_zero(out, "position", guide->position);
    put_unless_zero(out, "rotation", guide->rotation);
    put_number(key(out, "snap_angle"), guide->snap_angle);
    put_unless_true(out, "enabled", guide->enabled);
    put_numbers(key(out, "arrow"), guide->arrow, 3, ", ");
    put_points(out, "spline", guide->spline, guide->spline_count);
    put(key(out, "shapes"), "[");
    for (int i = 0; i < guide->shape_count; i++) {
        put(out, i > 0 ? ", " : "");
        open_object(out);
        put_shape(out, &guide->shapes[i]);
        close_object(out);
    }
    put(out, "]");
}

static void put_action(writer *out, const fh_action_def *action) {
    static const char *const types[] = {
        [FH_ACTION_LADDER] = "ladder",         [FH_ACTION_LAUNCH] = "launch",
        [FH_ACTION_TELEPORT] = "teleport",     [FH_ACTION_OPEN] = "open",
        [FH_ACTION_CHECKPOINT] = "checkpoint", [FH_ACTION_RESPAWN] = "respawn"};
    if (action->kind == FH_ACTION_NONE) {
        return;
    }
    open_object(key(out, "action"));
    put_name(out, "type", types[action->kind]);
    if (action->kind == FH_ACTION_LAUNCH) {
        put_numbers(key(out, "velocity"), action->velocity, 3, ", ");
    }
    put_name(out, action->kind == FH_ACTION_OPEN ? "solid" : "to", action->target);
    close_object(out);
}

static void put_volume(writer *out, const void *item) {
    const fh_volume_def *volume = item;
    put_label(out, &volume->label);
    put_shape(out, &volume->shape);
    put_action(out, &volume->action);
}

static void put_body(writer *out, const void *item) {
    const fh_body_def *body = item;
    const fh_body_def usual = fh_body_defaults(body->shape.kind);
    put_label(out, &body->label);
    put_shape(out, &body->shape);
    put_color_and_layers(out, body->color, body->layers);
    put_number(key(out, "mass"), body->mass);
    const struct {
        const char *key;
        double value, usual;
    } numbers[] = {{"friction", body->friction, usual.friction},
                   {"rolling_friction", body->rolling_friction, usual.rolling_friction},
                   {"restitution", body->restitution, usual.restitution}};
    for (int i = 0; i < FH_COUNT(numbers); i++) {
        if (numbers[i].value != numbers[i].usual) {
            put_number(key(out, numbers[i].key), numbers[i].value);
        }
    }
    put_unless_zero(out, "velocity", body->velocity);
    put_name(out, "drive", body->drive);
    put_name(out, "fallen", body->respawns ? NULL : "remove");
}

static void put_joint(writer *out, const void *item) {
    const fh_joint_def *joint = item;
    put_name(out, "type", joint->kind == FH_JOINT_HINGE ? "hinge" : "ball");
    put_name(out, "body", joint->body);
    put_name(out, "to", joint->to);
    put_numbers(key(out, "position"), joint->position, 3, ", ");
    if (joint->kind == FH_JOINT_HINGE) {
        put_unless_zero(out, "axis", joint->axis);
    }
    if (joint->has_limits) {
        put_numbers(key(out, "limits"), joint->limits, 2, ", ");
    }
}

static void put_place(writer *out, const void *item) {
    const fh_place_def *place = item;
    put_label(out, &place->label);
    put_numbers(key(out, "position"), place->position, 3, ", ");
    put_number(key(out, "yaw"), place->yaw);
}

static writer *top_key(writer *out, const char *name) {
    out->separator = ",\n  ";
    return key(out, name);
}

static void put_list(writer *out, const char *name, const void *items, int count, size_t size,
                     void (*put_members)(writer *out, const void *item)) {
    put(top_key(out, name), "[");
    for (int i = 0; i < count; i++) {
        put(out, i > 0 ? ",\n    " : "\n    ");
        open_object(out);
        put_members(out, (const char *)items + (size_t)i * size);
        close_object(out);
    }
    put(out, count > 0 ? "\n  ]" : "]");
}

/* The oldest that holds the level, so that as many releases as possible can read it. */
static int version_for(const fh_level_def *def) {
    bool is_later = def->body_count > 0 || def->joint_count > 0;
    for (int i = 0; i < def->solid_count; i++) {
        const fh_motion_def *motion = &def->solids[i].motion;
        is_later = is_later || def->solids[i].door.opens != FH_OPENS_NEVER ||
                   motion->path_count > 0 || motion->swing != 0 ||
                   (motion->spin != 0 && (motion->has_pivot || is_other_axis(motion->axis)));
    }
    for (int i = 0; i < def->volume_count; i++) {
        is_later = is_later || def->volumes[i].action.kind != FH_ACTION_NONE;
    }
    return is_later ? 2 : 1;
}

char *fh_level_text(const fh_level_def *def, const char *include, size_t *size, fh_error *error) {
    writer out = {.separator = "{\n  "};
    put_number(key(&out, "version"), version_for(def));
    if (def->name) {
        put_quoted(top_key(&out, "name"), def->name);
    }
    if (include) {
        put(top_key(&out, "include"), "[");
        put_quoted(&out, include);
        put(&out, "]");
    }
    put_list(&out, "spawns", def->spawns, def->spawn_count, sizeof *def->spawns, put_place);
    put_list(&out, "guides", def->guides, def->guide_count, sizeof *def->guides, put_guide);
    put_list(&out, "water", def->water, def->water_count, sizeof *def->water, put_shape);
    put_list(&out, "volumes", def->volumes, def->volume_count, sizeof *def->volumes, put_volume);
    put_list(&out, "markers", def->markers, def->marker_count, sizeof *def->markers, put_place);
    if (def->body_count > 0) {
        put_list(&out, "bodies", def->bodies, def->body_count, sizeof *def->bodies, put_body);
        put_list(&out, "joints", def->joints, def->joint_count, sizeof *def->joints, put_joint);
    }
    put_list(&out, "solids", def->solids, def->solid_count, sizeof *def->solids, put_solid);
    put(&out, "\n}\n");
    if (out.text.failed) {
        free(out.text.bytes.items);
        (void)fh_fail_memory(error);
        return NULL;
    }
    *size = (size_t)out.text.bytes.count;
    return out.text.bytes.items;
}
