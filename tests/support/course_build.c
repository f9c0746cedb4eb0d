/* Laying out a course's level. */
#include "tests/support/course.h"
#include "tests/support/scratch.h"

#include <stdlib.h>

fh_course *fh_course_open(void) {
    fh_course *course = calloc(1, sizeof *course);
    cr_assert_not_null(course);
    course->tick_rate = FH_DEFAULT_TICK_RATE;
    course->def = fh_level_defaults();
    course->def.solids = course->solids;
    course->def.guides = course->guides;
    course->def.water = course->water;
    course->def.volumes = course->volumes;
    course->def.settings = course->settings;
    course->def.bodies = course->body_defs;
    return course;
}

int fh_test_seeds(int usual) {
    const char *given = getenv("FH_TEST_SEEDS");
    return given ? (int)strtol(given, NULL, 10) : usual;
}

static int take(int *count, int room) {
    cr_assert_lt(*count, room, "the course is full");
    return (*count)++;
}

void fh_course_set(fh_course *course, const char *name, const char *value) {
    course->settings[take(&course->def.setting_count, FH_COURSE_REGIONS)] =
        (fh_setting){name, value};
}

static void store(double out[3], fh_triple v) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static void place(const fh_course *course, double out[3], fh_triple at) {
    store(out, XYZ(course->origin[0] + at.x, course->origin[1] + at.y, course->origin[2] + at.z));
}

static fh_shape_def box_between(const fh_course *course, fh_triple low, fh_triple high) {
    fh_shape_def box = fh_shape_defaults(FH_SHAPE_BOX);
    place(course, box.position,
          XYZ((low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2));
    store(box.size, XYZ(high.x - low.x, high.y - low.y, high.z - low.z));
    return box;
}

fh_solid_def *fh_course_solid(fh_course *course, fh_shape_kind kind, fh_triple centre,
                              fh_triple size) {
    fh_solid_def *solid = &course->solids[take(&course->def.solid_count, FH_COURSE_SOLIDS)];
    *solid = fh_solid_defaults(kind);
    place(course, solid->shape.position, centre);
    store(solid->shape.size, size);
    return solid;
}

fh_solid_def *fh_course_box(fh_course *course, fh_triple low, fh_triple high) {
    fh_solid_def *solid = fh_course_solid(course, FH_SHAPE_BOX, low, high);
    solid->shape = box_between(course, low, high);
    return solid;
}

fh_solid_def *fh_course_mesh(fh_course *course, const fh_triple *corners, int count) {
    double *vertices = fh_test_keep(calloc((size_t)count, 3 * sizeof(double)));
    uint32_t *indices = fh_test_keep(calloc((size_t)count, sizeof(uint32_t)));
    for (int i = 0; i < count; i++) {
        store(&vertices[3 * i], corners[i]);
        indices[i] = (uint32_t)i;
    }
    fh_solid_def *mesh = fh_course_solid(course, FH_SHAPE_MESH, XYZ(0, 0, 0), XYZ(1, 1, 1));
    mesh->shape.vertices = vertices;
    mesh->shape.vertex_count = count;
    mesh->shape.triangles = indices;
    mesh->shape.triangle_count = count / 3;
    return mesh;
}

fh_solid_def *fh_course_quad(fh_course *course, fh_triple a, fh_triple b, fh_triple c,
                             fh_triple d) {
    return fh_course_mesh(course, (fh_triple[]){a, b, c, a, c, d}, 6);
}

void fh_course_floor(fh_course *course) {
    if (course->wide_floor) {
        fh_course_quad(course, XYZ(-1000, 0, -1000), XYZ(-1000, 0, 1000), XYZ(1000, 0, 1000),
                       XYZ(1000, 0, -1000));
    } else {
        fh_course_box(course, XYZ(-100, -1, -100), XYZ(100, 0, 100));
    }
}

void fh_course_shuttle(fh_solid_def *solid, fh_triple way, double speed) {
    const double *from = solid->shape.position;
    store(solid->motion.to, XYZ(from[0] + way.x, from[1] + way.y, from[2] + way.z));
    solid->motion.speed = speed;
}

fh_body_def *fh_course_add_body(fh_course *course, fh_shape_kind kind, fh_triple centre,
                                fh_triple size) {
    fh_body_def *body = &course->body_defs[take(&course->def.body_count, FH_MAX_NEAR_BODIES)];
    *body = fh_body_defaults(kind);
    place(course, body->shape.position, centre);
    store(body->shape.size, size);
    body->shape.radius = size.x / 2;
    body->shape.height = size.y;
    body->mass = 20;
    return body;
}

fh_guide_def *fh_course_guide(fh_course *course, const char *name, fh_triple centre, fh_triple size,
                              double yaw) {
    int index = take(&course->def.guide_count, FH_COURSE_REGIONS);
    course->guide_shapes[index] = fh_shape_defaults(FH_SHAPE_BOX);
    store(course->guide_shapes[index].size, size);
    fh_guide_def *guide = &course->guides[index];
    *guide = fh_guide_defaults();
    guide->name = name;
    guide->shapes = &course->guide_shapes[index];
    guide->shape_count = 1;
    place(course, guide->position, centre);
    store(guide->arrow, XYZ(-sin(yaw * M_PI / 180), 0, -cos(yaw * M_PI / 180)));
    return guide;
}

void fh_course_water(fh_course *course, fh_triple low, fh_triple high) {
    course->water[take(&course->def.water_count, FH_COURSE_REGIONS)] =
        box_between(course, low, high);
}

fh_volume_def *fh_course_volume(fh_course *course, fh_triple low, fh_triple high) {
    fh_volume_def *volume = &course->volumes[take(&course->def.volume_count, FH_COURSE_REGIONS)];
    volume->shape = box_between(course, low, high);
    return volume;
}

fh_point fh_course_point(const fh_course *course, fh_triple position) {
    double at[3];
    place(course, at, position);
    return fh_point_at(at[0], at[1], at[2]);
}
