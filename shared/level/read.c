#include "shared/level/read.h"

#include "shared/base/limits.h"
#include "shared/level/body.h"
#include "shared/level/shape.h"
#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 24, LAYER_COUNT = 16 };

#define LABEL_KEYS "name", "tags", "properties"
#define SOLID_KEYS "layers", "color", "enabled", "mantle", "visible", "motion", "door"
#define BODY_KEYS                                                                                  \
    "layers", "color", "velocity", "mass", "friction", "rolling_friction", "restitution", "drive", \
        "fallen"

static void read_vector(fh_json list, double out[3]) {
    fh_json_numbers(list, 3, -FH_WORLD_EXTENT, FH_WORLD_EXTENT, out);
}

static void read_axis(fh_json list, double out[3]) {
    read_vector(list, out);
    if (fh_json_has(list) && out[0] == 0 && out[1] == 0 && out[2] == 0) {
        fh_json_fail(list, "an axis needs a direction, such as [0, 1, 0]");
    }
}

static bool has_key(fh_json object, const char *key) {
    return fh_json_has(fh_json_get(object, key));
}

/* Faults at `key` if it is there and nothing would read it. */
static void refuse_unless(bool is_read, fh_json object, const char *key, const char *cause) {
    if (!is_read && has_key(object, key)) {
        fh_json_fail(fh_json_get(object, key), "%s", cause);
    }
}

/* NULL if the list is absent. */
static const double *read_points(fh_json list, int *count) {
    double *points = fh_json_memory(list, (size_t)fh_json_count(list), 3 * sizeof *points);
    fh_json_each (point, list) {
        read_vector(point, &points[3 * (size_t)(*count)++]);
    }
    return fh_json_has(list) ? points : NULL;
}

static void read_placement(fh_json object, double position[3], double rotation[3]) {
    read_vector(fh_json_get(object, "position"), position);
    fh_json_numbers(fh_json_get(object, "rotation"), 3, -FH_MAX_LEVEL_DEGREES, FH_MAX_LEVEL_DEGREES,
                    rotation);
}

static fh_label read_label(fh_json object) {
    fh_label label = {.name = fh_json_text(fh_json_get(object, "name"), FH_MAX_LABEL_BYTES, "")};
    fh_json list = fh_json_list(fh_json_get(object, "tags"), 0, FH_MAX_LABEL_TAGS);
    if (fh_json_has(list)) {
        const char **tags = fh_json_memory(list, (size_t)fh_json_count(list), sizeof *tags);
        fh_json_each (tag, list) {
            tags[label.tag_count++] = fh_json_text(tag, FH_MAX_LABEL_BYTES, "");
        }
        label.tags = tags;
    }
    label.properties = fh_json_print(fh_json_object(fh_json_get(object, "properties")));
    return label;
}

static double read_extent(fh_json value, double fallback) {
    double extent = fh_json_number(value, -INFINITY, INFINITY, fallback);
    fh_error error;
    if (!fh_check_extent("the value", extent, &error)) {
        fh_json_blame(value, &error);
    }
    return extent;
}

static int count_triples(fh_json list, int limit) {
    int count = fh_json_count(fh_json_list(list, 0, 3 * limit));
    if (count % 3 != 0 && fh_json_type_of(fh_json_first(list)) == FH_JSON_NUMBER) {
        fh_json_fail(list, "%d numbers, which is not a multiple of 3", count);
    }
    if (fh_json_type_of(fh_json_first(list)) == FH_JSON_LIST) {
        fh_json_fail(list, "expected one flat list of numbers, not a list of lists");
    }
    return count;
}

static void read_mesh(fh_json object, fh_shape_def *shape) {
    fh_json list = fh_json_need(object, "vertices");
    int count = count_triples(list, 3 * FH_MAX_TRIANGLES);
    double *vertices = fh_json_memory(list, (size_t)count, sizeof *vertices);
    fh_json_numbers(list, count, -FH_LARGEST_SIZE, FH_LARGEST_SIZE, vertices);
    shape->vertices = vertices;
    shape->vertex_count = count / 3;

    list = fh_json_need(object, "triangles");
    count = count_triples(list, FH_MAX_TRIANGLES);
    uint32_t *indices = fh_json_memory(list, (size_t)count, sizeof *indices);
    shape->triangles = indices;
    shape->triangle_count = count / 3;
    fh_json_each (item, list) {
        int index = fh_json_int(item, 0, INT32_MAX, 0);
        if (index >= shape->vertex_count) {
            fh_json_fail(item, "there is no vertex %d: the mesh has %d, counted from 0", index,
                         shape->vertex_count);
        }
        *indices++ = (uint32_t)index;
    }
}

static void check_shape_keys(fh_json object, fh_shape_kind kind, const char *const *more) {
    static const char *const own[][4] = {
        [FH_SHAPE_BOX] = {"size"},      [FH_SHAPE_STAIRS] = {"size", "steps"},
        [FH_SHAPE_RAMP] = {"size"},     [FH_SHAPE_MESH] = {"vertices", "triangles", "filled"},
        [FH_SHAPE_SPHERE] = {"radius"}, [FH_SHAPE_CAPSULE] = {"radius", "height"}};
    const char *keys[MOST_KEYS] = {"shape", "position", "rotation"};
    int count = 3;
    for (const char *const *key = own[kind]; *key; key++) {
        keys[count++] = *key;
    }
    for (; *more; more++) {
        keys[count++] = *more;
    }
    fh_json_keys(object, keys);
}

/* With no "shape", a misspelling of it is the likelier fault, and the more useful message. */
static fh_json need_shape(fh_json object) {
    if (!fh_json_has(fh_json_get(object, "shape"))) {
        fh_json_keys(object, FH_JSON_NAMES("shape", "position", "rotation", "size", "steps",
                                           "radius", "height", "vertices", "triangles", "filled",
                                           LABEL_KEYS, SOLID_KEYS, BODY_KEYS, "action"));
    }
    return fh_json_need(object, "shape");
}

static fh_shape_def read_shape(fh_json object, fh_shape_kind kind, const char *const *more_keys) {
    fh_shape_def shape = fh_shape_defaults(kind);
    check_shape_keys(object, kind, more_keys);
    read_placement(object, shape.position, shape.rotation);
    double *size = shape.size;
    fh_json_each (item, fh_json_list(fh_json_get(object, "size"), 3, 3)) {
        *size++ = read_extent(item, 1);
    }
    shape.radius = read_extent(fh_json_get(object, "radius"), shape.radius);
    shape.height = read_extent(fh_json_get(object, "height"), shape.height);
    shape.steps = fh_json_int(fh_json_get(object, "steps"), 1, FH_MAX_STAIR_STEPS, 0);
    return shape;
}

static fh_shape_def read_region_with(fh_json object, const char *const *more_keys) {
    static const fh_shape_kind kinds[] = {FH_SHAPE_BOX, FH_SHAPE_SPHERE, FH_SHAPE_CAPSULE};
    int choice = fh_json_choice(need_shape(object), FH_JSON_NAMES("box", "sphere", "capsule"), 0);
    return read_shape(object, kinds[choice], more_keys);
}

fh_shape_def fh_read_region(fh_json object) {
    return read_region_with(object, (const char *const[]){NULL});
}

static fh_action_def read_action(fh_json object) {
    /* The key that each kind has beside its type. */
    static const char *const keys[] = {[FH_ACTION_LAUNCH] = "velocity",
                                       [FH_ACTION_TELEPORT] = "to",
                                       [FH_ACTION_OPEN] = "solid",
                                       [FH_ACTION_CHECKPOINT] = "to",
                                       [FH_ACTION_RESPAWN] = NULL};
    fh_json_keys(object, FH_JSON_NAMES("type", "velocity", "to", "solid"));
    int choice = fh_json_choice(
        fh_json_need(object, "type"),
        FH_JSON_NAMES("ladder", "launch", "teleport", "open", "checkpoint", "respawn"), -1);
    fh_action_def action = {.kind = (fh_action_kind)(choice + 1)};
    const char *key = keys[action.kind];
    fh_json_keys(object, FH_JSON_NAMES("type", key));
    if (action.kind == FH_ACTION_LAUNCH) {
        fh_json_numbers(fh_json_need(object, key), 3, -FH_MAX_SPEED, FH_MAX_SPEED, action.velocity);
    } else if (key && (action.kind != FH_ACTION_CHECKPOINT || has_key(object, key))) {
        action.target = fh_json_text(fh_json_need(object, key), FH_MAX_LABEL_BYTES, "");
    }
    return action;
}

fh_volume_def fh_read_volume(fh_json object) {
    fh_volume_def volume = {.shape = read_region_with(object, FH_JSON_NAMES(LABEL_KEYS, "action"))};
    volume.label = read_label(object);
    volume.action = read_action(fh_json_get(object, "action"));
    return volume;
}

fh_place_def fh_read_place(fh_json object) {
    fh_json_keys(object, FH_JSON_NAMES("position", "yaw", LABEL_KEYS));
    fh_place_def place = {.label = read_label(object)};
    read_vector(fh_json_get(object, "position"), place.position);
    place.yaw =
        fh_json_number(fh_json_get(object, "yaw"), -FH_MAX_LEVEL_DEGREES, FH_MAX_LEVEL_DEGREES, 0);
    return place;
}

static void read_path(fh_json object, fh_motion_def *motion) {
    bool has_path = has_key(object, "path");
    refuse_unless(!has_path, object, "to", "a motion has \"to\" or \"path\", but not both");
    refuse_unless(has_path, object, "loop", "only a \"path\" loops");
    refuse_unless(has_path, object, "pauses", "these are for the points of a \"path\"");
    motion->path = read_points(fh_json_list(fh_json_get(object, "path"), 1, FH_MAX_SPLINE_POINTS),
                               &motion->path_count);
    motion->loop = fh_json_bool(fh_json_get(object, "loop"), false);
    fh_json list = fh_json_get(object, "pauses");
    if (fh_json_has(list)) {
        double *pauses = fh_json_memory(list, (size_t)motion->path_count + 1, sizeof *pauses);
        fh_json_numbers(list, motion->path_count + 1, 0, FH_MAX_PAUSE, pauses);
        motion->pauses = pauses;
    }
}

static void read_turning(fh_json object, fh_motion_def *motion) {
    bool swings = has_key(object, "swing");
    bool turns = swings || has_key(object, "spin");
    refuse_unless(swings, object, "period", "this is the period of a \"swing\"");
    refuse_unless(turns, object, "pivot", "it needs a \"spin\" or a \"swing\"");
    refuse_unless(turns, object, "axis", "it needs a \"spin\" or a \"swing\"");
    motion->spin = fh_json_number(fh_json_get(object, "spin"), -FH_MAX_SPIN, FH_MAX_SPIN, 0);
    if (swings) {
        motion->swing = fh_json_number(fh_json_get(object, "swing"), -180, 180, 0);
        motion->period = fh_json_number(fh_json_need(object, "period"), 0, FH_MAX_PAUSE, 0);
    }
    motion->has_pivot = has_key(object, "pivot");
    read_vector(fh_json_get(object, "pivot"), motion->pivot);
    read_axis(fh_json_get(object, "axis"), motion->axis);
}

fh_motion_def fh_read_motion(fh_json object, const double position[3]) {
    fh_motion_def motion = {.to = {position[0], position[1], position[2]}};
    fh_json_keys(object, FH_JSON_NAMES("to", "speed", "pause", "spin", "path", "loop", "pauses",
                                       "pivot", "axis", "swing", "period"));
    if (has_key(object, "to") || has_key(object, "path")) {
        (void)fh_json_need(object, "speed");
    }
    read_vector(fh_json_get(object, "to"), motion.to);
    motion.speed = fh_json_number(fh_json_get(object, "speed"), 0, FH_MAX_SPEED, 0);
    motion.pause = fh_json_number(fh_json_get(object, "pause"), 0, FH_MAX_PAUSE, 0);
    read_path(object, &motion);
    read_turning(object, &motion);
    return motion;
}

static fh_door_def read_door(fh_json object, const double position[3]) {
    fh_door_def door = {.to = {position[0], position[1], position[2]}};
    fh_json_keys(object, FH_JSON_NAMES("to", "angle", "pivot", "axis", "speed", "wait",
                                       "stays_open", "opens", "target"));
    if (!fh_json_has(object)) {
        return door;
    }
    bool turns = has_key(object, "angle");
    refuse_unless(!turns, object, "to", "a door has \"to\" or \"angle\", but not both");
    refuse_unless(turns, object, "pivot", "only a door with an \"angle\" turns");
    refuse_unless(turns, object, "axis", "only a door with an \"angle\" turns");
    door.opens =
        (fh_door_opens)(FH_OPENS_TOUCH +
                        fh_json_choice(fh_json_get(object, "opens"),
                                       FH_JSON_NAMES("touch", "use", "trigger", "stand"), 0));
    read_vector(fh_json_get(object, "to"), door.to);
    door.angle = fh_json_number(fh_json_get(object, "angle"), -360, 360, 0);
    door.has_pivot = has_key(object, "pivot");
    read_vector(fh_json_get(object, "pivot"), door.pivot);
    read_axis(fh_json_get(object, "axis"), door.axis);
    door.speed = fh_json_number(fh_json_get(object, "speed"), 0, turns ? FH_MAX_SPIN : FH_MAX_SPEED,
                                turns ? 120 : 3);
    door.wait = fh_json_number(fh_json_get(object, "wait"), 0, FH_MAX_PAUSE, 3);
    door.stays_open = fh_json_bool(fh_json_get(object, "stays_open"), false);
    door.target = fh_json_text(fh_json_get(object, "target"), FH_MAX_LABEL_BYTES, "");
    return door;
}

static uint32_t read_layers(fh_json value, uint32_t fallback) {
    if (fh_json_type_of(value) == FH_JSON_NUMBER || !fh_json_has(value)) {
        return (uint32_t)fh_json_int(value, 0, FH_ALL_LAYERS, (int)fallback);
    }
    uint32_t mask = 0;
    fh_json_each (layer, fh_json_list(value, 0, LAYER_COUNT)) {
        mask |= 1U << fh_json_int(layer, 0, LAYER_COUNT - 1, 0);
    }
    return mask;
}

static uint32_t read_color(fh_json value, uint32_t fallback) {
    uint32_t color = 0;
    if (fh_json_type_of(value) == FH_JSON_LIST) {
        fh_json_each (part, fh_json_list(value, 3, 3)) {
            color = color << 8 | (uint32_t)round(255 * fh_json_number(part, 0, 1, 0));
        }
        return color;
    }
    const char *text = fh_json_type_of(value) == FH_JSON_TEXT ? fh_json_text(value, 64, "") : "";
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[1 + digits]) {
        if (fh_json_has(value)) {
            fh_json_fail(value, "expected a colour such as \"#c08040\" or [0.75, 0.5, 0.25]");
        }
        return fallback;
    }
    color = (uint32_t)strtoul(text + 1, NULL, 16);
    return digits == 6 ? color
                       : ((color & 0xF00) << 8 | (color & 0xF0) << 4 | (color & 0xF)) * 0x11;
}

fh_solid_def fh_read_solid(fh_json object) {
    static const fh_shape_kind kinds[] = {FH_SHAPE_BOX, FH_SHAPE_STAIRS, FH_SHAPE_RAMP,
                                          FH_SHAPE_MESH};
    fh_shape_kind kind = kinds[fh_json_choice(need_shape(object),
                                              FH_JSON_NAMES("box", "stairs", "ramp", "mesh"), 0)];
    fh_solid_def solid = fh_solid_defaults(kind);
    solid.shape = read_shape(object, kind, FH_JSON_NAMES(LABEL_KEYS, SOLID_KEYS));
    if (kind == FH_SHAPE_MESH) {
        read_mesh(object, &solid.shape);
    } else {
        (void)fh_json_need(object, "size");
    }
    solid.label = read_label(object);
    solid.motion = fh_read_motion(fh_json_get(object, "motion"), solid.shape.position);
    solid.door = read_door(fh_json_get(object, "door"), solid.shape.position);
    solid.layers = read_layers(fh_json_get(object, "layers"), solid.layers);
    solid.color = read_color(fh_json_get(object, "color"), solid.color);
    solid.enabled = fh_json_bool(fh_json_get(object, "enabled"), solid.enabled);
    solid.mantle = fh_json_bool(fh_json_get(object, "mantle"), solid.mantle);
    solid.visible = fh_json_bool(fh_json_get(object, "visible"), solid.visible);
    solid.filled = fh_json_bool(fh_json_get(object, "filled"), solid.filled);
    return solid;
}

fh_body_def fh_read_body(fh_json object) {
    fh_body_def body = fh_body_defaults(FH_SHAPE_BOX);
    body.shape = read_region_with(object, FH_JSON_NAMES(LABEL_KEYS, BODY_KEYS));
    body.label = read_label(object);
    fh_json_numbers(fh_json_get(object, "velocity"), 3, -FH_MAX_BODY_SPEED, FH_MAX_BODY_SPEED,
                    body.velocity);
    body.mass = fh_json_number(fh_json_get(object, "mass"), FH_MIN_BODY_GRAMS / 1000.0,
                               FH_MAX_BODY_KILOGRAMS, body.mass);
    body.friction =
        fh_json_number(fh_json_get(object, "friction"), 0, FH_MOST_FRICTION, body.friction);
    body.rolling_friction =
        fh_json_number(fh_json_get(object, "rolling_friction"), 0, 1, body.rolling_friction);
    body.restitution = fh_json_number(fh_json_get(object, "restitution"), 0, 1, body.restitution);
    body.layers = read_layers(fh_json_get(object, "layers"), body.layers);
    body.color = read_color(fh_json_get(object, "color"), body.color);
    body.drive = fh_json_text(fh_json_get(object, "drive"), FH_MAX_NAME_BYTES, "");
    body.respawns =
        fh_json_choice(fh_json_get(object, "fallen"), FH_JSON_NAMES("respawn", "remove"), 0) == 0;
    return body;
}

fh_joint_def fh_read_joint(fh_json object) {
    fh_json_keys(object, FH_JSON_NAMES("type", "body", "to", "position", "axis", "limits"));
    fh_joint_def joint = {.kind = (fh_joint_kind)fh_json_choice(fh_json_need(object, "type"),
                                                                FH_JSON_NAMES("hinge", "ball"), 0)};
    refuse_unless(joint.kind == FH_JOINT_HINGE, object, "axis", "only a hinge has an axis");
    joint.body = fh_json_text(fh_json_need(object, "body"), FH_MAX_LABEL_BYTES, "");
    joint.to = fh_json_text(fh_json_get(object, "to"), FH_MAX_LABEL_BYTES, "");
    read_vector(fh_json_need(object, "position"), joint.position);
    read_axis(fh_json_get(object, "axis"), joint.axis);
    joint.has_limits = has_key(object, "limits");
    fh_json_numbers(fh_json_get(object, "limits"), 2, -180, 180, joint.limits);
    return joint;
}

fh_guide_def fh_read_guide(fh_json object) {
    fh_guide_def guide = fh_guide_defaults();
    fh_json_keys(object, FH_JSON_NAMES("name", "position", "rotation", "snap_angle", "enabled",
                                       "shapes", "arrow", "spline"));
    guide.name = fh_json_text(fh_json_get(object, "name"), FH_MAX_LABEL_BYTES, "");
    read_placement(object, guide.position, guide.rotation);
    guide.snap_angle = fh_json_number(fh_json_get(object, "snap_angle"), 0, 90, guide.snap_angle);
    guide.enabled = fh_json_bool(fh_json_get(object, "enabled"), guide.enabled);
    read_vector(fh_json_get(object, "arrow"), guide.arrow);

    fh_json list = fh_json_list(fh_json_get(object, "shapes"), 0, FH_MAX_GUIDE_SHAPES);
    fh_shape_def *shapes = fh_json_memory(list, (size_t)fh_json_count(list), sizeof *shapes);
    fh_json_each (shape, list) {
        shapes[guide.shape_count++] = fh_read_region(shape);
    }
    guide.shapes = shapes;

    list = fh_json_list(fh_json_get(object, "spline"), 0, FH_MAX_SPLINE_POINTS);
    guide.spline = read_points(list, &guide.spline_count);
    return guide;
}

static const char *read_setting_value(fh_json value) {
    fh_json_type type = fh_json_type_of(value);
    if (type == FH_JSON_NUMBER || type == FH_JSON_BOOL) {
        return fh_json_print(value);
    }
    if (type != FH_JSON_TEXT) {
        fh_json_fail(value, "expected a number, true, false or the name of a choice");
    }
    const char *text = fh_json_text(value, FH_MAX_LABEL_BYTES, "");
    bool is_number = *text && !text[strspn(text, "+-.0123456789")];
    if (is_number || strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        fh_json_fail(value, "write %s without quotes", text);
    }
    return text;
}

const fh_setting *fh_read_settings(fh_json object, const fh_rules *rules, int *count) {
    fh_setting *settings =
        fh_json_memory(object, (size_t)fh_json_count(fh_json_object(object)), sizeof *settings);
    *count = 0;
    fh_json_each (value, object) {
        fh_setting setting = {fh_json_key(value), read_setting_value(value)};
        fh_error error;
        if (!fh_rules_check_setting(rules, setting, &error)) {
            fh_json_blame(value, &error);
        }
        settings[(*count)++] = setting;
    }
    return settings;
}
