#include "shared/level/body.h"

#include "shared/base/report.h"
#include "shared/level/label.h"
#include "shared/level/region.h"

#include <string.h>

fh_body_def fh_body_defaults(fh_shape_kind kind) {
    return (fh_body_def){.shape = fh_shape_defaults(kind),
                         .mass = 20,
                         .friction = 0.6,
                         .rolling_friction = 0.05,
                         .layers = FH_ALL_LAYERS,
                         .color = 0xC08A4A,
                         .respawns = true};
}

static bool check_width(const char *what, float metres, fh_error *error) {
    return (metres >= FH_MIN_BODY_MILLIMETRES / 1000.0F && metres <= FH_MAX_BODY_METRES) ||
           fh_fail(error, FH_ERROR_INVALID, "%s is %g m, but a body's must be from %g to %d m",
                   what, metres, FH_MIN_BODY_MILLIMETRES / 1000.0, FH_MAX_BODY_METRES);
}

static bool check_shape(const fh_body_form *form, fh_error *error) {
    fh_vec3 half = form->half_size;
    if (form->shape == FH_SHAPE_BOX && form->radius == 0) {
        return check_width("size", 2 * half.x, error) && check_width("size", 2 * half.y, error) &&
               check_width("size", 2 * half.z, error);
    }
    bool is_round =
        form->shape == FH_SHAPE_CAPSULE || (form->shape == FH_SHAPE_SPHERE && half.y == 0);
    if (!is_round || half.x != 0 || half.z != 0) {
        return fh_fail(error, FH_ERROR_INVALID, "the shape must be a box, a sphere or a capsule");
    }
    return check_width("twice the radius", 2 * form->radius, error) &&
           check_width("height", 2 * (half.y + form->radius), error);
}

static bool check_mass(double mass, fh_error *error) {
    return fh_check_range("mass", mass, FH_MIN_BODY_GRAMS / 1000.0, FH_MAX_BODY_KILOGRAMS, error);
}

static bool keep_texts(fh_arena *arena, fh_body_form *form, fh_error *error) {
    if (form->drive && strlen(form->drive) > FH_MAX_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "drive is longer than the limit of %d bytes",
                       FH_MAX_NAME_BYTES);
    }
    return fh_label_keep(arena, &form->label, error) &&
           fh_name_keep(arena, "drive", form->drive, &form->drive, error);
}

static fh_quat rotation_of(const double degrees[3]) {
    fh_quat x = fh_quat_about(fh_vec(1, 0, 0), (float)remainder(degrees[0], 360));
    fh_quat y = fh_quat_about(fh_vec(0, 1, 0), (float)remainder(degrees[1], 360));
    fh_quat z = fh_quat_about(fh_vec(0, 0, 1), (float)remainder(degrees[2], 360));
    return fh_quat_unit(fh_quat_product(y, fh_quat_product(x, z)));
}

bool fh_body_cook(const fh_body_def *def, fh_arena *arena, fh_body_form *out, fh_error *error) {
    fh_region region;
    fh_vec3 velocity;
    if (!fh_region_cook(&def->shape, &fh_world_transform, &region, error) ||
        !check_mass(def->mass, error) ||
        !fh_check_range("friction", def->friction, 0, FH_MOST_FRICTION, error) ||
        !fh_check_range("rolling_friction", def->rolling_friction, 0, 1, error) ||
        !fh_check_range("restitution", def->restitution, 0, 1, error) ||
        !fh_check_range("layers", def->layers, 0, FH_ALL_LAYERS, error) ||
        !fh_check_range("color", def->color, 0, 0xFFFFFF, error) ||
        !fh_vector_cook("velocity", def->velocity, FH_MAX_BODY_SPEED, &velocity, error)) {
        return false;
    }
    *out = (fh_body_form){.label = def->label,
                          .shape = def->shape.kind,
                          .half_size = region.half_size,
                          .radius = region.radius,
                          .mass = (float)def->mass,
                          .friction = (float)def->friction,
                          .rolling_friction = (float)def->rolling_friction,
                          .restitution = (float)def->restitution,
                          .layers = def->layers,
                          .color = def->color,
                          .drive = def->drive,
                          .pose.position = region.centre,
                          .velocity = velocity,
                          .respawns = def->respawns};
    fh_pack_rotation(rotation_of(def->shape.rotation), out->pose.rotation);
    return check_shape(out, error) && keep_texts(arena, out, error);
}

void fh_body_form_write(fh_byte_writer *writer, const fh_body_form *form) {
    fh_label_write(writer, &form->label);
    fh_put_uint(writer, form->shape);
    fh_put_vec3(writer, form->half_size);
    fh_put_float(writer, form->radius);
    fh_put_float(writer, form->mass);
    fh_put_float(writer, form->friction);
    fh_put_float(writer, form->rolling_friction);
    fh_put_float(writer, form->restitution);
    fh_put_uint(writer, form->layers);
    fh_put_uint(writer, form->color);
    fh_put_text(writer, form->drive);
    fh_put_point(writer, form->pose.position);
    for (int i = 0; i < 4; i++) {
        fh_put_int(writer, form->pose.rotation[i]);
    }
    fh_put_vec3(writer, form->velocity);
    fh_put_uint(writer, form->respawns);
}

bool fh_body_form_read(fh_byte_reader *reader, fh_arena *arena, fh_body_form *out,
                       fh_error *error) {
    const char *tags[FH_MAX_LABEL_TAGS];
    fh_body_form form = {.label = fh_label_read(reader, tags)};
    form.shape = (fh_shape_kind)fh_get_uint(reader, FH_SHAPE_CAPSULE);
    form.half_size = fh_get_vec3(reader, 0, FH_MAX_BODY_METRES);
    form.radius = fh_get_float(reader, 0, FH_MAX_BODY_METRES);
    form.mass = fh_get_float(reader, 0, FH_MAX_BODY_KILOGRAMS);
    form.friction = fh_get_float(reader, 0, FH_MOST_FRICTION);
    form.rolling_friction = fh_get_float(reader, 0, 1);
    form.restitution = fh_get_float(reader, 0, 1);
    form.layers = (uint32_t)fh_get_uint(reader, FH_ALL_LAYERS);
    form.color = (uint32_t)fh_get_uint(reader, 0xFFFFFF);
    form.drive = fh_get_text(reader, FH_MAX_NAME_BYTES);
    form.pose.position = fh_get_point(reader);
    for (int i = 0; i < 4; i++) {
        form.pose.rotation[i] =
            (int32_t)fh_get_int(reader, i < 3 ? -FH_ROTATION_UNITS : 0, FH_ROTATION_UNITS);
    }
    form.velocity = fh_get_vec3(reader, -FH_MAX_BODY_SPEED, FH_MAX_BODY_SPEED);
    form.respawns = fh_get_uint(reader, 1);
    if (!fh_check_intact(reader, error) || !check_mass(form.mass, error) ||
        !check_shape(&form, error) || !keep_texts(arena, &form, error)) {
        return false;
    }
    *out = form;
    return true;
}

/* ---- Joints ---- */

static bool check_limits(const fh_joint_form *form, fh_error *error) {
    if (form->has_limits && form->kind != FH_JOINT_HINGE) {
        return fh_fail(error, FH_ERROR_INVALID, "only a hinge has limits");
    }
    return form->limits[0] <= form->limits[1] ||
           fh_fail(error, FH_ERROR_INVALID, "the limits are %g and %g, but the least comes first",
                   form->limits[0], form->limits[1]);
}

bool fh_joint_cook(const fh_joint_def *def, fh_joint_form *out, fh_error *error) {
    *out = (fh_joint_form){.kind = def->kind, .has_limits = def->has_limits};
    for (int i = 0; def->has_limits && i < 2; i++) {
        if (!fh_check_range("a limit", def->limits[i], -180, 180, error)) {
            return false;
        }
        out->limits[i] = (float)def->limits[i];
    }
    return fh_check_range("the kind of joint", def->kind, FH_JOINT_HINGE, FH_JOINT_BALL, error) &&
           fh_transform_place(&fh_world_transform, fh_dvec_of(def->position), "position",
                              &out->position, error) &&
           fh_axis_cook(def->axis, &out->axis, error) && check_limits(out, error);
}

void fh_joint_form_write(fh_byte_writer *writer, const fh_joint_form *form) {
    fh_put_uint(writer, form->kind);
    fh_put_uint(writer, (uint64_t)form->bodies[0]);
    fh_put_uint(writer, (uint64_t)form->bodies[1]);
    fh_put_point(writer, form->position);
    fh_put_vec3(writer, form->axis);
    fh_put_uint(writer, form->has_limits);
    fh_put_float(writer, form->limits[0]);
    fh_put_float(writer, form->limits[1]);
}

bool fh_joint_form_read(fh_byte_reader *reader, fh_body_id last_body, fh_joint_form *out,
                        fh_error *error) {
    *out = (fh_joint_form){.kind = (fh_joint_kind)fh_get_uint(reader, FH_JOINT_BALL)};
    out->bodies[0] = (fh_body_id)fh_get_uint(reader, (uint64_t)last_body);
    out->bodies[1] = (fh_body_id)fh_get_uint(reader, (uint64_t)last_body);
    out->position = fh_get_point(reader);
    out->axis = fh_get_vec3(reader, -1, 1);
    out->has_limits = fh_get_uint(reader, 1);
    out->limits[0] = fh_get_float(reader, -180, 180);
    out->limits[1] = fh_get_float(reader, -180, 180);
    if (out->bodies[0] == 0 || out->bodies[0] == out->bodies[1] || !fh_is_unit(out->axis)) {
        reader->failed = true;
    }
    return fh_check_intact(reader, error) && check_limits(out, error);
}
