#include "shared/collision/walk.h"

#include "shared/collision/open.h"

/* Heights within this of a limit are taken to meet it. */
#define HEIGHT_SLACK 0.001F
/* In radii. A longer stride could cross a whole stair, and find the next too high or too low. */
#define LONGEST_STRIDE 0.85F
#define STILL (0.5F / FH_GRID)
/* A longer walk gathers as it goes. */
#define LONGEST_PREPARED 1.0F

enum { MAX_STRIDES = 128 };

static float height_of(const fh_probe *probe, const fh_hit *floor) {
    return fh_between(probe->nearby->origin, floor->point).y;
}

static float slope_of(const fh_hit *floor) {
    fh_vec3 face = floor->face_normal;
    return fh_length(fh_flat(face)) / fh_max(face.y, 0.1F);
}

bool fh_probe_settle(fh_probe *probe, float depth, float sideways, fh_hit *floor) {
    fh_probe lowered = *probe;
    fh_hit found;
    fh_slide drop = {FH_SLIDE_LAND, .travel = {0, -depth, 0}, .floor = &found};
    fh_probe_slide(&lowered, &drop);
    if (!drop.landed || fh_length(fh_flat(fh_sub(lowered.at, probe->at))) > sideways + FH_SKIN) {
        return false;
    }
    *probe = lowered;
    *floor = found;
    return true;
}

/* ---- Up ---- */

/* Spares a pawn that leans on a tall wall from trying to climb it every tick. */
static bool has_step_nearby(const fh_probe *probe, float highest) {
    const fh_nearby *nearby = probe->nearby;
    for (int i = 0; i < nearby->count; i++) {
        float a = fh_nearby_corner(nearby, i, 0).y;
        float b = fh_nearby_corner(nearby, i, 1).y;
        float c = fh_nearby_corner(nearby, i, 2).y;
        float top = fh_max(a, fh_max(b, c));
        bool is_walkable = fabsf(fh_nearby_normal(nearby, i).y) >= probe->walkable;
        if (top > probe->at.y && (is_walkable ? fh_min(a, fh_min(b, c)) : top) <= highest) {
            return true;
        }
    }
    return false;
}

typedef struct climb {
    fh_probe raised;
    float depth;   /* from there to the lowest landing */
    float highest; /* that a landing may be */
    fh_vec3 velocity;
} climb;

typedef struct landing {
    enum { LANDED, TOO_HIGH, NO_GROUND } outcome;
    fh_probe probe;
    fh_hit floor;
    fh_vec3 velocity;
    fh_vec3 crossed_to, blocked_by; /* before coming down */
} landing;

static climb rise(const fh_probe *probe, const fh_walk *walk) {
    climb up = {*probe, .velocity = walk->velocity};
    up.highest = height_of(probe, &walk->floor) + walk->step_height + HEIGHT_SLACK;
    fh_slide lift = {FH_SLIDE_FREE, .travel = {0, up.highest + FH_SKIN - probe->at.y, 0}};
    fh_probe_slide(&up.raised, &lift);
    up.depth = up.raised.at.y - probe->at.y + walk->step_height;
    return up;
}

static landing go_across(const climb *up, float x, float z) {
    landing result = {NO_GROUND, up->raised};
    fh_slide along = {FH_SLIDE_WALK, {x, 0, z}, up->velocity};
    fh_probe_slide(&result.probe, &along);
    result.velocity = fh_flat(along.velocity);
    result.crossed_to = result.probe.at;
    result.blocked_by = along.blocked_by;
    return result;
}

static void come_down(const climb *up, landing *result, float sideways) {
    if (fh_probe_settle(&result->probe, up->depth, sideways, &result->floor)) {
        result->outcome =
            height_of(&result->probe, &result->floor) <= up->highest ? LANDED : TOO_HIGH;
    }
}

FH_HOT landing cross(const climb *up, fh_vec3 travel) {
    landing result = go_across(up, travel.x, travel.z);
    come_down(up, &result, fh_length(fh_flat(travel)));
    return result;
}

static void take(fh_probe *probe, fh_walk *walk, const landing *result) {
    *probe = result->probe;
    walk->floor = result->floor;
    walk->velocity = result->velocity;
    walk->supported = true;
}

bool fh_probe_step_up(fh_probe *probe, fh_walk *walk) {
    if (!fh_find_support(probe, &walk->floor)) {
        walk->floor = (fh_hit){.point = fh_probe_position(probe)};
    }
    climb up = rise(probe, walk);
    landing result = cross(&up, walk->travel);
    if (result.outcome != LANDED || fh_dot(fh_sub(result.probe.at, probe->at), walk->travel) <= 0) {
        return false;
    }
    take(probe, walk, &result);
    return true;
}

/* Getting a little further along the same wall does not count, or the two would take turns. */
FH_HOT bool gains(fh_vec3 at, const fh_probe *slid, fh_vec3 travel, fh_vec3 wall) {
    fh_vec3 gain = fh_sub(at, slid->at);
    return fh_dot(gain, travel) > 0 && fh_dot(gain, wall) < 0.2F * fh_dot(travel, wall);
}

/* Whether `landed` touches `least` faces or more, and nothing else, and `slid` touches them too. */
static bool shares_faces(const fh_probe *landed, const fh_probe *slid, int least) {
    fh_nearby *nearby = slid->nearby;
    fh_nearby_touch(nearby, landed->extent, landed->at);
    const int count = nearby->contact_count;
    if (count < least) {
        return false;
    }
    fh_contact faces[FH_MAX_CONTACTS];
    for (int i = 0; i < count; i++) {
        faces[i] = nearby->contacts[i];
        if (!fh_nearby_is_on_face(nearby, faces[i].triangle)) {
            return false;
        }
    }
    fh_nearby_touch(nearby, slid->extent, slid->at);
    for (const fh_contact *face = faces; face < faces + count; face++) {
        bool is_shared = false;
        for (int i = 0; i < nearby->contact_count; i++) {
            const fh_contact *before = &nearby->contacts[i];
            is_shared |= fh_dot(face->normal, before->normal) > 0.99999F &&
                         fabsf(fh_dot(face->normal, fh_sub(face->point, before->point))) < FH_TOUCH;
        }
        if (!is_shared) {
            return false;
        }
    }
    return true;
}

/* Replaces a slide that a wall turned aside by a step over that wall, if that gets further. */
static bool step_instead(fh_probe *slid, fh_walk *walk, const fh_slide *slide) {
    fh_probe start = *slid;
    start.at = slide->blocked_at;
    fh_walk from = *walk;
    bool is_wedged = fh_find_support(&start, &from.floor) == FH_WEDGED;
    float highest = height_of(&start, &from.floor) + walk->step_height + HEIGHT_SLACK;
    if (!is_wedged && !has_step_nearby(&start, highest)) {
        return false;
    }
    fh_vec3 travel = fh_scale(slide->travel, slide->blocked_share);
    climb up = rise(&start, &from);
    landing result = go_across(&up, travel.x, travel.z);
    if (!is_wedged && !gains(result.crossed_to, slid, travel, slide->blocked_by)) {
        return false; /* the wall is as much in the way up there */
    }
    come_down(&up, &result, fh_length(travel));
    bool is_whole = result.outcome != TOO_HIGH; /* the latest try was of the travel as it is */
    if (!is_whole) {
        /* Treads shorter than the stride. */
        result = cross(&up, fh_scale(travel, 0.25F));
    }
    /* A slow pawn comes down on a bevelled riser or the rim of a thin board, and slips back off. */
    static const float lunges[] = {0.25F, 0.75F};
    for (int i = 0;
         result.outcome != LANDED || !gains(result.probe.at, slid, travel, slide->blocked_by);
         i++) {
        bool is_wall_behind = fh_dot(result.blocked_by, slide->blocked_by) > 0.7F;
        if (i == FH_COUNT(lunges) || result.outcome == TOO_HIGH || is_wall_behind ||
            !gains(result.crossed_to, slid, travel, slide->blocked_by)) {
            return false;
        }
        float more = lunges[i] * slid->extent.radius + fh_dot(travel, slide->blocked_by);
        if (more > 0 || !is_whole) {
            result = cross(&up, fh_add_scaled(travel, slide->blocked_by, -fh_max(more, 0)));
            is_whole = more <= 0;
        }
    }
    /* Coming down against the same faces only gains by their skin, which the next tick undoes. A
     * wedged pawn is the exception, since it walks up its groove by steps. */
    if (shares_faces(&result.probe, slid, is_wedged ? 3 : 2)) {
        return false;
    }
    take(slid, walk, &result);
    return true;
}

bool fh_probe_step_instead(fh_probe *slid, fh_vec3 from, fh_walk *walk) {
    if (fh_dot(fh_sub(slid->at, from), walk->travel) >=
        0.99F * fh_dot(walk->travel, walk->travel)) {
        return false;
    }
    fh_probe walker = *slid;
    walker.at = from;
    /* With nothing under it, a step is measured from its feet. */
    walk->floor = (fh_hit){
        .point = fh_point_shifted(slid->nearby->origin, fh_vec(from.x, from.y - FH_SKIN, from.z))};
    fh_slide slide = {FH_SLIDE_WALK, walk->travel, walk->velocity};
    fh_probe_slide(&walker, &slide);
    if (!slide.blocked || !step_instead(&walker, walk, &slide) || walker.at.y < slid->at.y) {
        return false;
    }
    *slid = walker;
    return true;
}

/* ---- Down ---- */

/* A capsule that kept to the ground would roll round the edge of a drop, and dip faster than
 * anything falls. One that is fast enough to fly clear does so, unless there is a stair below. */
static bool leaps_off(const fh_probe *probe, const fh_walk *walk, const fh_hit *floor) {
    if (floor->normal.y >= probe->walkable) {
        return false;
    }
    fh_vec3 outward = fh_unit(fh_flat(floor->normal));
    float speed = fh_dot(walk->velocity, outward);
    if (speed <= 0 || speed * speed <= walk->gravity * probe->extent.radius) {
        return false;
    }
    const float beyond = 0.05F;
    fh_point from = fh_point_offset(floor->point, fh_scale(outward, beyond));
    return !fh_cast_ray(&probe->nearby->filter, from, fh_vec(0, -walk->step_height - beyond, 0),
                        NULL);
}

/* Where ground ends against a leaning wall, its rim counts as a sliver, and nothing lands on it.
 * A walker stays on such a rim, so one that a stride has left just above it is put back. */
static bool regains_rim(fh_probe *probe, fh_walk *walk, float stride) {
    fh_probe lowered = *probe;
    lowered.min_tread = 0;
    fh_hit floor;
    if (!fh_probe_settle(&lowered, 2 * stride + FH_SKIN, stride, &floor) ||
        floor.normal.y < probe->walkable) {
        return false;
    }
    probe->at = lowered.at;
    walk->floor = floor;
    return true;
}

static bool follow_ground(fh_probe *probe, fh_walk *walk, float stride) {
    if (fh_find_support(probe, &walk->floor)) {
        return true;
    }
    fh_hit floor;
    float old_height = height_of(probe, &walk->floor);
    float depth = probe->at.y - old_height + walk->step_height + stride + probe->extent.radius;
    fh_probe lowered = *probe;
    if (depth <= 0 || !fh_probe_settle(&lowered, depth, stride, &floor)) {
        return false;
    }
    float drop = old_height - height_of(probe, &floor) - walk->step_height - HEIGHT_SLACK;
    if (drop > 0 && drop > stride * fh_max(slope_of(&floor), slope_of(&walk->floor))) {
        return false;
    }
    if (leaps_off(&lowered, walk, &floor)) {
        return false;
    }
    *probe = lowered;
    walk->floor = floor;
    return true;
}

/* ---- The walk ---- */

void fh_walk_prepare(const fh_probe *probe, const fh_walk *walk) {
    /* However walls turn it aside, a walk ends within the circle that has its travel for a
     * diameter. */
    fh_vec3 half = fh_scale(fh_limit(walk->travel, LONGEST_PREPARED), 0.5F);
    float radius = fh_length(half);
    fh_vec3 middle = fh_add(probe->at, half);
    float below = walk->step_height + 2 * radius + 1.5F * probe->extent.radius;
    fh_nearby_cover_box(probe->nearby, probe->extent, fh_sub(middle, fh_vec(radius, below, radius)),
                        fh_add(middle, fh_vec(radius, 2 * radius + walk->step_height, radius)));
}

/* On uneven ground, a stride along a leaning wall can end on that wall, and slip back down it.
 * Walls alone turn a stride by at most a right angle and shorten it to match, so that it ends
 * within the circle that has the stride for a diameter. One that slips well out of that circle, or
 * loses most of its way, would only be undone by the next, and the pawn would shake. */
static bool slips_back(const fh_probe *probe, const fh_walk *walk, fh_vec3 from, fh_vec3 slid_to,
                       fh_vec3 stride) {
    fh_probe rested = *probe;
    if (!walk->supported &&
        !fh_probe_settle(&rested, walk->step_height, probe->extent.radius, &(fh_hit){0})) {
        return false;
    }
    fh_vec3 slid = fh_flat(fh_sub(slid_to, from));
    fh_vec3 moved = fh_flat(fh_sub(rested.at, from));
    return 2 * fh_dot(moved, stride) < fh_dot(moved, moved) ||
           4 * fh_dot(moved, slid) < fh_dot(slid, slid);
}

/* After a stride that gets nowhere, the rest would fare the same. */
FH_HOT bool has_stood_still(const fh_probe *probe, fh_vec3 from) {
    const fh_vec3 moved = fh_sub(probe->at, from);
    return fh_dot(moved, moved) < STILL * STILL;
}

/* Counted by a loop, which the CPU runs ahead of where it would wait for a division. */
static inline int strides_of(const fh_probe *probe, float length) {
    const float longest = LONGEST_STRIDE * probe->extent.radius;
    int strides = 1;
    while (strides <= MAX_STRIDES && length >= (float)strides * longest) {
        strides++;
    }
    return strides;
}

bool fh_probe_walk_in_open(fh_probe *probe, fh_walk *walk) {
    const float length = fh_length(walk->travel);
    if (length > LONGEST_PREPARED) {
        return false;
    }
    const int strides = strides_of(probe, length);
    const fh_vec3 stride = fh_scale(walk->travel, 1 / (float)strides);
    for (; walk->strides_done < strides; walk->strides_done++) {
        if (!fh_probe_glide(probe, stride.x, stride.z, &walk->floor)) {
            return false;
        }
    }
    walk->supported = true;
    return true;
}

void fh_probe_walk(fh_probe *probe, fh_walk *walk) {
    walk->supported = fh_find_support(probe, &walk->floor) ||
                      fh_probe_settle(probe, walk->step_height, FH_TOUCH * 20, &walk->floor);
    const float length = fh_length(walk->travel);
    const int strides = strides_of(probe, length);
    walk->share_left = walk->supported ? 0 : 1 - (float)walk->strides_done / (float)strides;
    if (!walk->supported || fh_is_zero(walk->travel)) {
        return;
    }
    const fh_vec3 velocity = walk->velocity;
    fh_vec3 stride = fh_scale(walk->travel, 1 / (float)strides);
    for (int done = walk->strides_done + 1; done <= strides; done++) {
        const fh_vec3 from = probe->at;
        fh_slide slide = {FH_SLIDE_WALK, stride, velocity};
        fh_probe_slide(probe, &slide);
        walk->velocity = velocity;
        if (slide.blocked && step_instead(probe, walk, &slide)) {
            if (has_stood_still(probe, from)) {
                return;
            }
            continue;
        }
        walk->velocity = fh_flat(slide.velocity);
        const fh_vec3 slid_to = probe->at;
        walk->supported = follow_ground(probe, walk, length / (float)strides);
        if (slide.blocked && !walk->supported) {
            walk->supported = regains_rim(probe, walk, length / (float)strides);
        }
        if (slide.blocked && slips_back(probe, walk, from, slid_to, stride)) {
            probe->at = from;
            walk->velocity = fh_vec(0, 0, 0);
            walk->supported = true;
            fh_find_support(probe, &walk->floor);
            return;
        }
        if (!walk->supported) {
            walk->share_left = 1 - (float)done / (float)strides;
            return;
        }
        if (slide.blocked && has_stood_still(probe, from)) {
            return;
        }
    }
}
