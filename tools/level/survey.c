/* Measuring a straight walkway from one point on it. */
#include "tools/level/surveyor.h"
#include "tools/level/walkways.h"

#include "shared/debug/draw.h"

#define WIDEST 12.0F
#define SHORTEST_RAMP 1.8F
#define LONGEST_TREAD 1.3F
#define FEWEST_RISERS 3

typedef struct side {
    fh_side_kind kind;
    float distance;
} side;

static side find_side(const fh_surveyor *s, fh_point from, fh_vec3 out, float limit) {
    int steps = 0;
    fh_hit hit;
    for (; (float)steps * FH_STRIDE < limit; steps++) {
        fh_point here = fh_moved(from, out, (float)steps * FH_STRIDE);
        if (fh_is_blocked(s, here, out, FH_STRIDE) ||
            !fh_ground_at(s, fh_moved(here, out, FH_STRIDE), &hit) ||
            fabsf(fh_between(from, hit.point).y) > FH_SAME_HEIGHT) {
            break;
        }
    }
    side found = {FH_SIDE_OPEN, ((float)steps + 0.5F) * FH_STRIDE};
    if (found.distance <= limit) {
        found.kind = fh_side_at(s, fh_moved(from, out, (float)steps * FH_STRIDE), out);
    }
    return found;
}

typedef struct section {
    fh_point middle;
    float width;
    int drops; /* of its two sides */
} section;

static bool find_section(const fh_surveyor *s, fh_point at, fh_vec3 axis, float widest,
                         section *out) {
    fh_vec3 right = fh_vec(-axis.z, 0, axis.x);
    side a = find_side(s, at, right, widest);
    if (a.kind == FH_SIDE_OPEN) {
        return false;
    }
    side b = find_side(s, at, fh_scale(right, -1), widest - a.distance + FH_STRIDE);
    *out = (section){fh_moved(at, right, (a.distance - b.distance) / 2), a.distance + b.distance,
                     (a.kind == FH_SIDE_DROP) + (b.kind == FH_SIDE_DROP)};
    return b.kind != FH_SIDE_OPEN && out->width >= FH_NARROWEST;
}

/* A walk in a straight line, a stride at a time. */
typedef struct walk {
    fh_point start, at;
    fh_vec3 direction, normal;
    float distance;
    float rise; /* of the last stride */
} walk;

static bool walk_on(const fh_surveyor *s, walk *w) {
    for (int strides = 1;
         w->distance < FH_LONGEST_WALKWAY && (float)strides * FH_STRIDE < FH_WIDEST_GAP;
         strides++) {
        float stride = (float)strides * FH_STRIDE;
        fh_point next = fh_moved(w->start, w->direction, w->distance + stride);
        next.y = w->at.y;
        fh_hit hit;
        if (fh_is_blocked(s, w->at, w->direction, stride)) {
            return false;
        }
        if (fh_ground_at(s, next, &hit)) {
            w->rise = fh_between(w->at, hit.point).y;
            w->at = hit.point;
            w->normal = hit.face_normal;
            w->distance += stride;
            return true;
        }
    }
    return false;
}

/* Where a walkway ends, seen from inside it. */
typedef struct end {
    fh_point at;
    int risers;
    bool leads_on;
} end;

/* The risers of a winding stair are not square to any one direction. Open stairs have none. */
static bool is_square_riser(const fh_surveyor *s, const walk *w) {
    fh_vec3 upstairs = fh_scale(w->direction, w->rise > 0 ? 1 : -1);
    fh_point before = fh_above(fh_moved(w->at, upstairs, -FH_WIDEST_GAP),
                               fh_max(-w->rise, 0) - FH_SAME_HEIGHT / 2);
    fh_hit hit;
    return !fh_meets_upright(s, before, fh_scale(upstairs, 2 * FH_WIDEST_GAP), &hit) ||
           fabsf(fh_dot(fh_unit(fh_flat(hit.face_normal)), upstairs)) > 0.9994F;
}

/* Follows risers that all go one way: up if `sense` is 1, down if it is -1. */
static end follow_stairs(const fh_surveyor *s, walk w, float sense) {
    end last = {w.start};
    float last_distance = 0;
    while (w.distance - last_distance < LONGEST_TREAD && walk_on(s, &w) &&
           fabsf(w.normal.y) > 0.99F && w.rise * sense > -FH_SAME_HEIGHT) {
        if (w.rise * sense > FH_SAME_HEIGHT) {
            if (!is_square_riser(s, &w)) {
                break;
            }
            last = (end){w.at, last.risers + 1};
            last_distance = w.distance;
        }
    }
    return last;
}

static end follow_ramp(const fh_surveyor *s, walk w) {
    fh_hit hit;
    end last = {w.start};
    if (!fh_ground_at(s, w.start, &hit)) {
        return last;
    }
    while (walk_on(s, &w) && fabsf(fh_dot(w.normal, hit.face_normal)) > 0.9995F &&
           fabsf(fh_dot(fh_between(hit.point, w.at), hit.face_normal)) < 2 * FH_SAME_HEIGHT) {
        last.at = w.at;
    }
    return last;
}

/* Posts and lamps beside a deck interrupt the drop, so it may be missing for a short way. */
static end follow_bridge(const fh_surveyor *s, walk w, float width) {
    fh_vec3 right = fh_vec(-w.direction.z, 0, w.direction.x);
    end last = {w.start};
    float last_distance = 0;
    while (!last.leads_on && walk_on(s, &w)) {
        int drops = 0;
        for (int sense = -1; sense <= 1; sense += 2) {
            fh_vec3 out = fh_scale(right, (float)sense);
            drops += fh_drops_beyond(s, fh_moved(w.at, out, width / 2), out);
        }
        if (drops == 2) {
            last.at = w.at;
            last_distance = w.distance;
        }
        last.leads_on = w.distance - last_distance > 2 * FH_NARROWEST;
    }
    return last;
}

static walk walk_from(fh_point start, fh_vec3 axis, float sense) {
    return (walk){start, start, fh_scale(axis, sense)};
}

static fh_walkway walkway_between(fh_walkway_kind kind, fh_point a, fh_point b, fh_vec3 axis) {
    bool is_reversed = a.y > b.y;
    fh_walkway found = {kind, {is_reversed ? b : a, is_reversed ? a : b}, axis};
    if (fh_dot(fh_between(found.ends[0], found.ends[1]), axis) < 0) {
        found.axis = fh_scale(axis, -1);
    }
    return found;
}

static bool trace_slope(const fh_surveyor *s, fh_walkway_kind kind, fh_point start, fh_vec3 axis,
                        fh_walkway *out) {
    if (kind == FH_WALKWAY_RAMP) {
        *out = walkway_between(kind, follow_ramp(s, walk_from(start, axis, -1)).at,
                               follow_ramp(s, walk_from(start, axis, 1)).at, axis);
        fh_vec3 span = fh_between(out->ends[0], out->ends[1]);
        return span.y > s->step_height + 2 * FH_SAME_HEIGHT &&
               fh_length(fh_flat(span)) > SHORTEST_RAMP;
    }
    for (int sense = -1; sense <= 1; sense += 2) {
        end top = follow_stairs(s, walk_from(start, axis, (float)sense), 1);
        end foot = follow_stairs(s, walk_from(start, axis, (float)-sense), -1);
        if (top.risers + foot.risers >= FEWEST_RISERS) {
            *out = walkway_between(kind, foot.at, top.at, axis);
            return true;
        }
    }
    return false;
}

/* The section at a share of the way up. */
static bool section_at(const fh_surveyor *s, const fh_walkway *way, float share, section *out) {
    fh_vec3 span = fh_between(way->ends[0], way->ends[1]);
    fh_hit hit;
    return fh_ground_at(s, fh_moved(way->ends[0], span, share), &hit) &&
           find_section(s, hit.point, way->axis, WIDEST, out);
}

static bool leads_on(const fh_surveyor *s, fh_point from, fh_vec3 direction) {
    walk w = walk_from(from, direction, 1);
    while (w.distance < 2 * FH_NARROWEST && walk_on(s, &w)) {
    }
    return w.distance >= 2 * FH_NARROWEST;
}

/* A facet of a hill, a rock or a roof slopes evenly too. A ramp has sides that run along it, and
 * ground at one end at least. */
static bool is_built_ramp(const fh_surveyor *s, const fh_walkway *way) {
    static const float shares[] = {0.35F, 0.5F, 0.65F, 0.8F, 0.95F};
    int alike = 0;
    for (int i = 0; i < FH_COUNT(shares); i++) {
        section across;
        alike +=
            section_at(s, way, shares[i], &across) &&
            fabsf(across.width - way->width) < 2.5F * FH_STRIDE &&
            fabsf(fh_cross(fh_between(way->ends[0], across.middle), way->axis).y) < 2 * FH_STRIDE;
    }
    return alike >= 2 && (leads_on(s, way->ends[0], fh_scale(way->axis, -1)) ||
                          leads_on(s, way->ends[1], way->axis));
}

/* Near the foot of a slope the ground beside it is within a step, so it is measured higher up. It
 * is then traced again along its middle, where no post or corner is in the way. */
static bool survey_slope(const fh_surveyor *s, fh_walkway_kind kind, fh_point start, fh_vec3 axis,
                         fh_walkway *out) {
    if (!trace_slope(s, kind, start, axis, out)) {
        return false;
    }
    static const float shares[] = {0.65F, 0.8F, 0.92F, 0.5F};
    for (int i = 0; i < FH_COUNT(shares); i++) {
        section across;
        if (section_at(s, out, shares[i], &across)) {
            bool is_traced = trace_slope(s, kind, across.middle, axis, out);
            out->width = across.width;
            return is_traced && (kind != FH_WALKWAY_RAMP || is_built_ramp(s, out));
        }
    }
    return false;
}

/* The top of a wall is narrow too, but it leads nowhere and has no space under it. */
static bool survey_bridge(const fh_surveyor *s, fh_point start, fh_vec3 axis, fh_walkway *out) {
    section across;
    if (!find_section(s, start, axis, FH_WIDEST_BRIDGE + 2 * FH_STRIDE, &across) ||
        across.drops < 2) {
        return false;
    }
    end back = follow_bridge(s, walk_from(across.middle, axis, -1), across.width);
    end front = follow_bridge(s, walk_from(across.middle, axis, 1), across.width);
    *out = walkway_between(FH_WALKWAY_BRIDGE, back.at, front.at, axis);
    out->width = across.width;
    fh_vec3 span = fh_between(back.at, front.at);
    bool is_span =
        fh_length(span) > 4 * across.width && fh_has_space_under(s, fh_moved(back.at, span, 0.45F));
    return fh_length(span) > fh_max(2, 1.5F * across.width) &&
           ((back.leads_on && front.leads_on) || is_span);
}

bool fh_survey(const fh_world *world, fh_walkway_kind kind, fh_point start, fh_vec3 axis,
               fh_walkway *out) {
    fh_surveyor s = fh_surveyor_of(world);
    fh_hit hit;
    if (!fh_ground_at(&s, start, &hit) || fabsf(fh_between(start, hit.point).y) > FH_SAME_HEIGHT) {
        return false;
    }
    bool is_found = kind == FH_WALKWAY_BRIDGE ? survey_bridge(&s, hit.point, axis, out)
                                              : survey_slope(&s, kind, hit.point, axis, out);
    return is_found &&
           fh_has_room(&s, fh_moved(out->ends[0], fh_between(out->ends[0], out->ends[1]), 0.5F));
}
