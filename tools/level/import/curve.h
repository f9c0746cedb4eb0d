/* A line through points, and the guide that follows one. */
#ifndef FH_TOOLS_LEVEL_CURVE_H
#define FH_TOOLS_LEVEL_CURVE_H

#include "tools/level/import/mesh.h"

#define FH_LOST_CURVE_HINT                                                                         \
    "If it was a curve, the export lost its points: export glTF with Loose Edges ticked"

/* One that is closed ends with its first point. */
typedef struct fh_polyline {
    struct fh_polyline *next;
    const fh_dvec *points;
    int count;
} fh_polyline;

/* Joins a welder's lines end to end, and puts the curves in front of `*list`. Lines that branch are
 * no curve, and give none. */
bool fh_join_lines(const fh_welder *lines, fh_arena *arena, fh_polyline **list, fh_error *error);

double fh_polyline_length(const fh_polyline *curve);
/* `count` points, 2 or more, evenly spaced between two distances along the curve. */
void fh_polyline_resample(const fh_polyline *curve, double from, double to, int count,
                          fh_dvec *out);

/* The space around a curve that a guide covers. */
typedef struct fh_corridor {
    double width, below, above;
} fh_corridor;

/* The upright box that covers the way from one point to another. */
fh_shape_def fh_corridor_box(fh_corridor corridor, fh_dvec from, fh_dvec to);

/* Gives the guide a spline along that stretch of the curve, and a row of boxes around it. */
bool fh_guide_along(const fh_polyline *curve, double from, double to, fh_corridor corridor,
                    fh_arena *arena, fh_guide_def *guide, fh_error *error);

#endif
