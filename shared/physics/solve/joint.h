/* Ball joints and hinges.
 *
 * A joint is up to six rows: three keep its two anchors together, two keep a hinge's axes in line,
 * and one holds the nearer of its limits. They are solved together, exactly, since a long plank
 * couples them so strongly that one after another they would take many rounds to agree. */
#ifndef FH_PHYSICS_SOLVE_JOINT_H
#define FH_PHYSICS_SOLVE_JOINT_H

#include "shared/physics/solve/rigid.h"

enum { FH_JOINT_ROWS = 6 };

typedef struct fh_joint_row {
    fh_vec3 along, levers[2];
    fh_twist effects[2]; /* of a unit of impulse */
    float error;
    float impulse;
} fh_joint_row;

typedef struct fh_joint {
    const fh_joint_form *form;
    fh_rigid *ends[2];  /* the second may be a solid at rest */
    fh_vec3 arms[2];    /* from their centres to the joint, as they were at their forms' poses */
    fh_quat unturns[2]; /* the inverses of those poses' rotations */
    int row_count;
    float limit_side; /* 1 at the lower limit, and -1 at the upper */
    fh_joint_row rows[FH_JOINT_ROWS];
    /* The rows' effects on each other, as L D Lt: D is on the diagonal, inverted, and L is below.
     */
    double factors[FH_JOINT_ROWS][FH_JOINT_ROWS];
} fh_joint;

/* `forms[1]` is NULL for a joint to the world. */
void fh_joint_init(fh_joint *joint, const fh_joint_form *form, fh_rigid *const ends[2],
                   const fh_body_form *const forms[2]);
/* Brings the rows to where the bodies now are. */
void fh_joint_measure(fh_joint *joint);
/* Gives most of the impulses of the last substep again. */
void fh_joint_warm(fh_joint *joint);
/* Only if it `corrects` does it pull back together what has come apart. */
void fh_joint_solve(fh_joint *joint, float seconds, bool corrects);
/* Drops the impulses, after a substep that was taken back. */
void fh_joint_forget(fh_joint *joint);

#endif
