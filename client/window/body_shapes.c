#include "client/window/body_shapes.h"

#include "client/source/vehicles.h"
#include "shared/debug/draw.h"

#define TYRE_COLOR 0x252A33FFU
#define HUB_COLOR 0xD9DEE8FFU
#define GLASS_COLOR 0xCFEBFA90U

/* Further bodies have no markings or wheels. */
static const float detail_distance = 70;
static const float degrees_a_radian = 57.29578F;

/* One body, whose parts are placed in its own frame. */
typedef struct model {
    fh_game_drawing *drawing;
    fh_body_info body;
} model;

static fh_region part_at(const model *self, fh_vec3 centre, fh_vec3 half_size, float radius) {
    fh_quat turn = self->body.drawn_rotation;
    return (fh_region){fh_point_offset(self->body.drawn_position, fh_rotate(turn, centre)),
                       {fh_rotate(turn, fh_vec(1, 0, 0)), fh_rotate(turn, fh_vec(0, 1, 0)),
                        fh_rotate(turn, fh_vec(0, 0, 1))},
                       half_size,
                       radius};
}

static void add(const model *self, fh_vec3 centre, fh_vec3 half_size, float radius,
                uint32_t color) {
    fh_region shape = part_at(self, centre, half_size, radius);
    fh_game_drawing_add_shape(self->drawing, &shape, color);
}

static uint32_t darker(uint32_t color) {
    return (color >> 1 & 0x7F7F7F00) + (color >> 3 & 0x1F1F1F00) + 0xFF;
}

/* Edges are rounded a little, so that each crate of a stack can be told from the next. */
static void draw_box(const model *self, uint32_t color) {
    fh_vec3 half = self->body.half_size;
    float bevel = fh_min(0.2F * fh_min(fh_min(half.x, half.y), half.z), 0.05F);
    add(self, fh_vec(0, 0, 0), fh_sub(half, fh_vec(bevel, bevel, bevel)), bevel, color);
}

/* Without them a ball would seem to slide. Each is a smaller ball that just comes through. */
static void draw_spots(const model *self, uint32_t color) {
    static const fh_vec3 ways[] = {{1, 0, 0},  {-1, 0, 0}, {0, 0, 1},
                                   {0, 0, -1}, {0, 1, 0},  {0, -1, 0}};
    const fh_body_info *body = &self->body;
    for (int i = 0; i < FH_COUNT(ways); i++) {
        fh_vec3 centre = fh_scale(ways[i], 0.42F * body->radius);
        centre.y += ways[i].y * body->half_size.y;
        add(self, centre, fh_vec(0, 0, 0), 0.62F * body->radius, darker(color));
    }
}

/* White at the front and red at the back. */
static void draw_lights(const model *self) {
    const fh_body_info *body = &self->body;
    fh_vec3 half = fh_add(body->half_size, fh_vec(body->radius, body->radius, body->radius));
    float size = 0.3F * fh_min(half.x, half.y), apart = 0.65F * body->half_size.x;
    for (int i = 0; i < 4; i++) {
        fh_vec3 centre =
            fh_vec(i % 2 ? apart : -apart, 0, (i < 2 ? -1.0F : 1.0F) * (half.z - size / 2));
        add(self, centre, fh_vec(size, 0, 0), size, i < 2 ? 0xFFF6D0FF : FH_RED);
    }
}

/* Around the driver, who sits in the middle. */
static void draw_cockpit(const model *self) {
    const fh_vec3 half = self->body.half_size;
    const float roof = half.y + self->body.radius, side = 0.7F * half.x;
    add(self, fh_vec(0, roof, 0.05F * half.z), fh_vec(side, 0, 0.35F * half.z), 0.02F, TYRE_COLOR);
    add(self, fh_vec(0, roof + 0.1F * side, 0.33F * half.z), fh_vec(0.8F * side, 0.2F * side, 0),
        0.15F * side, TYRE_COLOR);
    add(self, fh_vec(0, roof + 0.3F * side, -0.32F * half.z), fh_vec(side, 0.3F * side, 0), 0.02F,
        GLASS_COLOR);
}

/* One whose axle stands upright is a rotor: a blade in a faint disc. */
static void draw_wheel(const model *self, const fh_wheel *wheel, float angle) {
    bool is_rotor = fabsf(wheel->axle.y) > 0.7F;
    fh_vec3 first = fh_unit(fh_cross(wheel->axle, is_rotor ? fh_vec(0, 0, 1) : fh_vec(0, 1, 0)));
    fh_vec3 spoke =
        fh_add_scaled(fh_scale(first, fh_cos(angle)), fh_cross(wheel->axle, first), fh_sin(angle));
    fh_region disc =
        part_at(self, wheel->centre, fh_vec(wheel->radius, wheel->width / 2, wheel->radius), 0);
    disc.axes[0] = fh_rotate(self->body.drawn_rotation, spoke);
    disc.axes[1] = fh_rotate(self->body.drawn_rotation, wheel->axle);
    disc.axes[2] = fh_cross(disc.axes[0], disc.axes[1]);
    fh_game_drawing_add_cylinder(self->drawing, &disc,
                                 is_rotor ? fh_faded(TYRE_COLOR, 0.25F) : TYRE_COLOR);
    disc.half_size = fh_vec((is_rotor ? 0.98F : 0.65F) * wheel->radius, 0.54F * wheel->width,
                            0.12F * wheel->radius);
    fh_game_drawing_add_shape(self->drawing, &disc, is_rotor ? TYRE_COLOR : HUB_COLOR);
}

static void draw_vehicle(const model *self, fh_body_id id, float angles[FH_MAX_WHEELS]) {
    const fh_frame *frame = self->drawing->frame;
    fh_wheel wheels[FH_MAX_WHEELS];
    int count = fh_world_wheels(frame->world, id, wheels);
    for (int i = 0; i < count; i++) {
        float turned = wheels[i].spin * degrees_a_radian * frame->elapsed;
        angles[i] = isfinite(turned) ? fmodf(angles[i] + turned, 360) : 0;
        draw_wheel(self, &wheels[i], angles[i]);
    }
    draw_lights(self);
    if (!fh_is_drone(&self->body) && self->body.shape == FH_SHAPE_BOX) {
        draw_cockpit(self);
    }
}

void fh_draw_bodies(fh_game_drawing *drawing, const fh_camera *camera, fh_wheel_angles *angles) {
    const fh_world *world = drawing->frame->world;
    model self = {drawing};
    const fh_body_info *body = &self.body;
    for (int id = 1; id <= fh_world_body_slots(world); id++) {
        if (!fh_world_body(world, (fh_body_id)id, &self.body) ||
            fh_camera_cuts_away(camera, body->drawn_position) ||
            !fh_label_bool(body->label, "visible", true)) {
            continue;
        }
        uint32_t color = body->color << 8 | 0xFF;
        bool is_near = fh_length(fh_between(camera->eye, body->drawn_position)) < detail_distance;
        if (body->shape == FH_SHAPE_BOX) {
            draw_box(&self, color);
        } else {
            add(&self, fh_vec(0, 0, 0), body->half_size, body->radius, color);
        }
        if (is_near && *body->drive) {
            draw_vehicle(&self, (fh_body_id)id, angles->of_body[id]);
        } else if (is_near && body->shape != FH_SHAPE_BOX) {
            draw_spots(&self, color);
        }
    }
}
