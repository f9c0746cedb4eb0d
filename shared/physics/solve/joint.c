#include "shared/physics/solve/joint.h"

#include <string.h>

#define CORRECTION_RATE 80.0F /* the speed asked for, for each metre or radian of error */
/* In metres or radians a second, so that a body that is placed far from its joint is not flung. */
#define FASTEST_CORRECTION 4.0F
/* Of the last impulses, to start from. With all of them, a chain rings like a spring. */
#define WARM_SHARE 0.75F

enum { BALL_ROWS = 3, HINGE_ROWS = 5, LIMIT_ROW = 5 };

void fh_joint_init(fh_joint *joint, const fh_joint_form *form, fh_rigid *const ends[2],
                   const fh_body_form *const forms[2]) {
    memset(joint, 0, sizeof *joint);
    joint->form = form;
    joint->row_count = form->kind == FH_JOINT_HINGE ? HINGE_ROWS + form->has_limits : BALL_ROWS;
    for (int i = 0; i < 2; i++) {
        joint->ends[i] = ends[i];
        joint->arms[i] =
            fh_between(forms[i] ? forms[i]->pose.position : ends[i]->origin, form->position);
        joint->unturns[i] = forms[i] ? fh_quat_inverse(fh_unpack_rotation(forms[i]->pose.rotation))
                                     : fh_quat_identity();
    }
}

/* ---- Rows ---- */

static void set_row(fh_joint *joint, int index, fh_vec3 along, const fh_vec3 levers[2],
                    float error) {
    fh_joint_row *row = &joint->rows[index];
    row->along = along;
    row->error = error;
    for (int i = 0; i < 2; i++) {
        row->levers[i] = levers[i];
        row->effects[i] = (fh_twist){fh_lanes_of(along) * joint->ends[i]->inverse_mass,
                                     fh_rigid_spin_from(joint->ends[i], levers[i])};
    }
}

static void set_angular_row(fh_joint *joint, int index, fh_vec3 about, float error) {
    set_row(joint, index, fh_vec(0, 0, 0), (fh_vec3[]){about, about}, error);
}

/* `turns` are from the forms' poses. */
static void set_limit_row(fh_joint *joint, const fh_quat turns[2], fh_vec3 axis) {
    const float *limits = joint->form->limits;
    const fh_quat turn = fh_quat_product(fh_quat_inverse(turns[1]), turns[0]);
    const float degrees =
        2 * fh_atan2(fh_dot(fh_vec(turn.x, turn.y, turn.z), joint->form->axis), turn.w);
    const float past_middle = fh_wrap_degrees(degrees - (limits[0] + limits[1]) / 2);
    const float side = past_middle > 0 ? -1.0F : 1.0F;
    if (side != joint->limit_side) {
        joint->limit_side = side;
        joint->rows[LIMIT_ROW].impulse = 0;
    }
    set_angular_row(joint, LIMIT_ROW, fh_scale(axis, side),
                    ((limits[1] - limits[0]) / 2 - fabsf(past_middle)) * 0.017453292F);
}

static void set_hinge_rows(fh_joint *joint, const fh_quat turns[2]) {
    const fh_vec3 own = joint->form->axis;
    const fh_vec3 axis = fh_rotate(turns[1], own);
    const fh_vec3 across =
        fh_rotate(turns[1], fh_unit(fh_cross(own, fh_basis(fabsf(own.x) < 0.6F ? 0 : 1))));
    const fh_vec3 third = fh_cross(axis, across), tilt = fh_cross(axis, fh_rotate(turns[0], own));
    set_angular_row(joint, BALL_ROWS, across, fh_dot(tilt, across));
    set_angular_row(joint, BALL_ROWS + 1, third, fh_dot(tilt, third));
    if (joint->form->has_limits) {
        set_limit_row(joint, turns, axis);
    }
}

/* In doubles, because a thin rod turns about one axis a million times more easily than another. */
static double speed_of(const fh_joint_row *row, int end, const fh_twist *twist) {
    const fh_vec3 along = row->along, lever = row->levers[end];
    return (double)along.x * twist->linear[0] + (double)along.y * twist->linear[1] +
           (double)along.z * twist->linear[2] + (double)lever.x * twist->angular[0] +
           (double)lever.y * twist->angular[1] + (double)lever.z * twist->angular[2];
}

static void factor(fh_joint *joint) {
    for (int i = 0; i < joint->row_count; i++) {
        const fh_joint_row *row = &joint->rows[i];
        double scaled[FH_JOINT_ROWS];
        for (int j = 0; j <= i; j++) {
            const fh_twist *effects = joint->rows[j].effects;
            const double whole = speed_of(row, 0, &effects[0]) + speed_of(row, 1, &effects[1]);
            scaled[j] = whole;
            for (int k = 0; k < j; k++) {
                scaled[j] -= scaled[k] * joint->factors[j][k];
            }
            /* The effects were rounded as floats, so a pivot that is smaller than that is noise. */
            const double least = whole * 1e-6 + 1e-30;
            joint->factors[i][j] = j < i ? scaled[j] * joint->factors[j][j]
                                         : 1 / (scaled[j] > least ? scaled[j] : least);
        }
    }
}

void fh_joint_measure(fh_joint *joint) {
    fh_quat turns[2];
    fh_vec3 arms[2];
    for (int i = 0; i < 2; i++) {
        turns[i] = fh_quat_product(fh_rigid_rotation_now(joint->ends[i]), joint->unturns[i]);
        arms[i] = fh_rotate(turns[i], joint->arms[i]);
    }
    const fh_rigid *a = joint->ends[0], *b = joint->ends[1];
    const fh_vec3 apart = fh_add(fh_add(fh_rigid_offset(b, a), fh_sub(arms[0], arms[1])),
                                 fh_vec_of(a->moved - b->moved));
    for (int i = 0; i < BALL_ROWS; i++) {
        const fh_vec3 along = fh_basis(i);
        set_row(joint, i, along, (fh_vec3[]){fh_cross(arms[0], along), fh_cross(arms[1], along)},
                fh_component(apart, i));
    }
    if (joint->row_count > BALL_ROWS) {
        set_hinge_rows(joint, turns);
    }
    factor(joint);
}

/* ---- Solving ---- */

/* It goes into `unaided` too, since joints turn with their bodies and are not carried as contacts
 * are. */
static void apply(fh_joint *joint, const float impulses[FH_JOINT_ROWS]) {
    for (int end = 0; end < 2; end++) {
        fh_twist change = {0};
        for (int i = 0; i < joint->row_count; i++) {
            const float impulse = end == 0 ? impulses[i] : -impulses[i];
            change.linear += joint->rows[i].effects[end].linear * impulse;
            change.angular += joint->rows[i].effects[end].angular * impulse;
        }
        fh_rigid *rigid = joint->ends[end];
        rigid->velocity.linear += change.linear;
        rigid->velocity.angular += change.angular;
        rigid->unaided.linear += change.linear;
        rigid->unaided.angular += change.angular;
    }
}

void fh_joint_warm(fh_joint *joint) {
    float impulses[FH_JOINT_ROWS];
    for (int i = 0; i < FH_JOINT_ROWS; i++) {
        impulses[i] = joint->rows[i].impulse *= WARM_SHARE;
    }
    apply(joint, impulses);
}

void fh_joint_forget(fh_joint *joint) {
    for (int i = 0; i < FH_JOINT_ROWS; i++) {
        joint->rows[i].impulse = 0;
    }
}

static float wanted_speed(const fh_joint_row *row, bool is_limit, float rate, float seconds) {
    if (is_limit && row->error > 0) {
        return -row->error / seconds;
    }
    return fh_clamp(-row->error * rate, -FASTEST_CORRECTION, FASTEST_CORRECTION);
}

/* The limit is the last row, so its impulse is known first on the way back, and the rest are then
 * right for whatever it has been clamped to. */
void fh_joint_solve(fh_joint *joint, float seconds, bool corrects) {
    const float rate = corrects ? CORRECTION_RATE : 0;
    const int count = joint->row_count;
    double solved[FH_JOINT_ROWS] = {0};
    for (int i = 0; i < count; i++) {
        const fh_joint_row *row = &joint->rows[i];
        solved[i] = wanted_speed(row, i == LIMIT_ROW, rate, seconds) -
                    speed_of(row, 0, &joint->ends[0]->velocity) +
                    speed_of(row, 1, &joint->ends[1]->velocity);
        for (int j = 0; j < i; j++) {
            solved[i] -= joint->factors[i][j] * solved[j];
        }
    }
    float impulses[FH_JOINT_ROWS] = {0};
    for (int i = count - 1; i >= 0; i--) {
        solved[i] *= joint->factors[i][i];
        for (int j = i + 1; j < count; j++) {
            solved[i] -= joint->factors[j][i] * solved[j];
        }
        if (i == LIMIT_ROW && solved[i] < -joint->rows[i].impulse) {
            solved[i] = -joint->rows[i].impulse;
        }
        impulses[i] = (float)solved[i];
        joint->rows[i].impulse += impulses[i];
    }
    apply(joint, impulses);
}
