/* Rigid bodies as the solver has them: islands, sleep, contacts and joints. */
#include "shared/world/bodies.h"
#include "shared/debug/draw.h"
#include "shared/math/quat.h"
#include "shared/sim/body_contacts.h"

static const float sight = 40, label_sight = 6;

typedef struct survey {
    const fh_world *world;
    fh_point centre;
    const fh_debug_draw *draw;
    int awake, asleep, predicted, islands;
    bool has_island[FH_MAX_BODIES + 1];
} survey;

static bool is_within(const survey *self, fh_point point, float range) {
    return fh_length(fh_between(self->centre, point)) <= range;
}

/* A client knows no island of a body that it only interpolates. */
static uint32_t color_of(const fh_body_info *body, fh_body_id island) {
    static const uint32_t colors[] = {FH_YELLOW, FH_CYAN, FH_PINK, FH_ORANGE, FH_BLUE};
    if (body->asleep) {
        return FH_GREY;
    }
    return island ? colors[island % FH_COUNT(colors)] : FH_WHITE;
}

/* The outline is a little larger, so that it does not flicker on the faces. */
static void draw_body(const survey *self, const fh_body_info *body, uint32_t color) {
    const fh_quat turn = body->drawn_rotation;
    const float margin = 0.01F, box_margin = body->radius > 0 ? 0 : margin;
    const fh_region region = {body->drawn_position,
                              {fh_rotate(turn, fh_vec(1, 0, 0)), fh_rotate(turn, fh_vec(0, 1, 0)),
                               fh_rotate(turn, fh_vec(0, 0, 1))},
                              fh_add(body->half_size, fh_vec(box_margin, box_margin, box_margin)),
                              body->radius + margin - box_margin};
    fh_debug_region(self->draw, &region, color);
    fh_debug_arrow(self->draw, region.centre, fh_scale(body->velocity, 0.25F), color);
    if (body->predicted) {
        const float top = fabsf(region.axes[0].y) * region.half_size.x +
                          fabsf(region.axes[1].y) * region.half_size.y +
                          fabsf(region.axes[2].y) * region.half_size.z + region.radius;
        fh_debug_ring(self->draw, fh_above(region.centre, top + margin), 0.2F, FH_GREEN);
    }
}

/* Only the nearest that has a name is labelled, since the labels of a stack would hide it. */
static void draw_bodies(survey *self) {
    fh_body_info named = {0};
    uint32_t named_color = 0;
    float nearest = label_sight;
    for (fh_body_id id = 1; id <= fh_world_body_slots(self->world); id++) {
        fh_body_info body;
        if (!fh_world_body(self->world, id, &body) || !is_within(self, body.position, sight)) {
            continue;
        }
        const fh_body_id island = fh_world_shown_body(self->world, id)->island;
        const uint32_t color = color_of(&body, island);
        draw_body(self, &body, color);
        *(body.asleep ? &self->asleep : &self->awake) += 1;
        self->predicted += body.predicted;
        if (!body.asleep && island && !self->has_island[island]) {
            self->has_island[island] = true;
            self->islands++;
        }
        if (*body.label->name && is_within(self, body.position, nearest)) {
            nearest = fh_length(fh_between(self->centre, body.position));
            named = body;
            named_color = color;
        }
    }
    if (named.label) {
        fh_debug_label(self->draw, named.drawn_position, named_color, "%s, %g kg",
                       named.label->name, (double)named.mass);
    }
}

/* They are found afresh, so a sleeping body has them too, and so has one of a replay. */
static void draw_contacts(const survey *self) {
    fh_error error;
    fh_body_stepper *stepper = fh_body_stepper_create(1, &error);
    if (!stepper) {
        fh_debug_fact(self->draw, "contacts", FH_RED, "%s", error.message);
        return;
    }
    const fh_body_contact *contacts = NULL;
    const int count = fh_body_stepper_inspect(stepper, self->world, self->centre, sight, &contacts);
    for (const fh_body_contact *contact = contacts; contact < contacts + count; contact++) {
        const fh_shown_body *shown = fh_world_shown_body(self->world, contact->body);
        const fh_point at = fh_point_offset(
            contact->point, fh_between(shown->state.pose.position, shown->drawn.position));
        /* Forces run from a ball's few newtons to a car's thousands. */
        const float length = fh_clamp(0.12F * sqrtf(sqrtf(fh_max(contact->force, 0))), 0.2F, 1);
        fh_debug_arrow(self->draw, at, fh_scale(contact->normal, length), FH_RED);
    }
    fh_debug_fact(self->draw, "contacts", FH_RED, "%d", count);
    fh_body_stepper_destroy(stepper);
}

/* False if it is out of sight. A hinge is its axis, and a ball joint a small sphere. */
static bool draw_joint(const survey *self, const fh_joint_form *joint) {
    fh_body_info body;
    if (!fh_world_body(self->world, joint->bodies[0], &body) ||
        !is_within(self, body.position, sight)) {
        return false;
    }
    const fh_body_pose *first = &fh_world_body_form(self->world, joint->bodies[0])->pose;
    const fh_quat turn =
        fh_quat_product(body.drawn_rotation, fh_quat_inverse(fh_unpack_rotation(first->rotation)));
    const fh_point at = fh_point_offset(
        body.drawn_position, fh_rotate(turn, fh_between(first->position, joint->position)));
    fh_debug_capsule(self->draw, (fh_capsule){fh_above(at, -0.08F), 0.08F}, FH_WHITE);
    if (joint->kind == FH_JOINT_HINGE) {
        const fh_vec3 axis = fh_rotate(turn, joint->axis);
        fh_debug_line(self->draw, fh_point_offset(at, fh_scale(axis, -1)),
                      fh_point_offset(at, axis), FH_WHITE);
    }
    return true;
}

void fh_debug_bodies(const fh_world *world, fh_point centre, const fh_debug_draw *draw) {
    survey self = {world, centre, draw};
    draw_bodies(&self);
    if (self.awake + self.asleep == 0) {
        fh_debug_fact(draw, "nothing", FH_GREY, "no body within %g m", (double)sight);
        return;
    }
    fh_debug_fact(draw, "awake", FH_WHITE, "%d", self.awake);
    fh_debug_fact(draw, "islands", FH_YELLOW, "%d", self.islands);
    fh_debug_fact(draw, "asleep", FH_GREY, "%d", self.asleep);
    fh_debug_fact(draw, "predicted", FH_GREEN, "%d", self.predicted);
    draw_contacts(&self);
    int count = 0, shown = 0;
    const fh_joint_form *joints = fh_world_joints(world, &count);
    for (int i = 0; i < count; i++) {
        shown += draw_joint(&self, &joints[i]);
    }
    fh_debug_fact(draw, "joints", FH_WHITE, "%d", shown);
}
