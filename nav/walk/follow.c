/* Taking one walker from its search to its goal. */
#include "nav/walk/walker.h"

#include "shared/schema/state.h"

#define ON_GOAL 0.1F
#define NEAR_GOAL 0.3F
#define ARRIVED 0.45F
#define AT_REST 0.05F
#define PATIENCE 1.2F /* seconds, for entering a link or stopping */
#define WATER_PATIENCE 8.0F
#define MOST_CROSS_SPEED 1.0F
#define SQUARE_TO_LEDGE 12 /* degrees */
#define WRIGGLE_SECONDS 0.25F
#define HELD_UP 0.2F /* of its speed */
#define CHECK_SECONDS 0.75F
#define LEAST_GAIN 0.05F /* of what full speed would cover between two checks */

enum { MOST_IDLE_CHECKS = 6, MOST_SETBACKS = 6, MOST_PRESSES = 3 };

/* Of a radius. Walkers that aim at the very corner scrape it. */
#define CLEARANCE 0.45F
#define UNDERFOOT 0.02F
#define FRESH_SECONDS 0.09F

static void way_ahead(const fh_steerer *s, int most, fh_path_ahead *way) {
    const fh_navmesh *mesh = &s->nav->mesh;
    fh_corner *tight = s->nav->corners;
    int count = fh_route_corners(s->walker->route, mesh->graph, tight, most + 2);
    way->count = 0;
    way->stops = false;
    for (int i = 0; i < count && way->count < most && !way->stops; i++) {
        fh_corner corner = tight[i];
        way->stops = corner.is_end || corner.link >= 0;
        if (!way->stops && (i == 0 || fh_flat_distance(corner.at, s->spot.at) < UNDERFOOT)) {
            continue;
        }
        if (!way->stops && i + 1 < count) {
            fh_vec3 in = fh_unit(fh_flat(fh_sub(corner.at, tight[i - 1].at)));
            fh_vec3 out = fh_unit(fh_flat(fh_sub(tight[i + 1].at, corner.at)));
            corner.at =
                fh_add_scaled(corner.at, fh_unit(fh_sub(in, out)), CLEARANCE * mesh->radius);
        }
        way->corners[way->count++] = corner;
    }
    if (way->count == 0) {
        way->corners[way->count++] = (fh_corner){s->spot.at, -1, true};
        way->stops = true;
    }
}

/* The next two corners, which are read again only when they may have changed much. */
static const fh_path_ahead *way_near(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    walker->way_seconds += s->seconds;
    if (walker->way_polygon != s->spot.polygon || walker->way_seconds > FRESH_SECONDS ||
        fh_flat_distance(walker->way.corners[0].at, s->at) < 2 * s->speed * FRESH_SECONDS) {
        way_ahead(s, 2, &walker->way);
        walker->way_polygon = s->spot.polygon;
        walker->way_seconds = 0;
    }
    return &walker->way;
}

static float way_left(const fh_steerer *s) {
    fh_corner *corners = s->nav->corners;
    int count =
        fh_route_corners(s->walker->route, s->nav->mesh.graph, corners, FH_MAX_PATH_CORNERS);
    float length = fh_flat_distance(s->at, s->spot.at);
    for (int i = 1; i < count; i++) {
        length += fh_length(fh_sub(corners[i].at, corners[i - 1].at));
    }
    return length;
}

static void enter(fh_walker *walker, fh_phase phase) {
    walker->phase = phase;
    walker->phase_seconds = 0;
    walker->way_polygon = 0;
    walker->leg.key = 0;
}

void fh_walker_restart(fh_walker *walker) {
    enter(walker, FH_PHASE_SEARCH);
    walker->progress = (fh_progress){CHECK_SECONDS, INFINITY, INFINITY};
    walker->has_place = false;
    walker->door_link = (fh_nav_link){0};
    walker->presses = 0;
    walker->steering.status = FH_NAV_WALKING;
}

static void wriggle(const fh_steerer *s) {
    enter(s->walker, FH_PHASE_WRIGGLE);
    s->walker->wriggle = fh_direction_vector(1 + fh_random_below(&s->nav->random, 8));
}

/* A wanderer tells of the outcome for one update, and goes on. */
static void finish(const fh_steerer *s, fh_nav_status status) {
    fh_walker *walker = s->walker;
    enter(walker, FH_PHASE_DONE);
    if (walker->goal.wander) {
        fh_walker_restart(walker);
        if (status != FH_NAV_ARRIVED) {
            wriggle(s);
        }
    }
    walker->steering.status = status;
}

/* It fell, was pushed off its route, or failed at a ledge. */
static void set_back(const fh_steerer *s) {
    enter(s->walker, FH_PHASE_SEARCH);
    s->walker->progress.least_left = INFINITY;
    if (++s->walker->progress.setbacks > MOST_SETBACKS) {
        finish(s, FH_NAV_STUCK);
    }
}

/* Free steering counts as a gamepad, so that guides leave it alone. */
void fh_walker_push(const fh_steerer *s, fh_vec3 move) {
    fh_walker *walker = s->walker;
    if (walker->goal.eight_way) {
        fh_press_key(s, fh_nearest_key(walker, move));
    } else {
        walker->steering.input.move =
            fh_scale(fh_turn(move, -walker->goal.view_yaw), fh_walker_pace(walker));
        walker->steering.input.gamepad = true;
    }
}

static void search(const fh_steerer *s) {
    fh_nav *nav = s->nav;
    fh_walker *walker = s->walker;
    /* It has strayed onto a ladder. */
    walker->steering.input.jump = s->pawn->mode == &fh_mode_climbing;
    if (fh_is_aloft(s->pawn) || nav->searches_left == 0) {
        return;
    }
    nav->searches_left--;
    fh_nav_point from = fh_navmesh_nearest(&nav->mesh, s->at);
    if (from.polygon && walker->goal.wander && !walker->has_place) {
        fh_nav_point place = fh_navmesh_random_spot(&nav->mesh, from, &nav->random);
        walker->goal.position = fh_navmesh_point(&nav->mesh, place.at);
        walker->has_place = true;
    }
    fh_vec3 goal = walker->door_link.door ? walker->door_link.via
                                          : fh_navmesh_local(&nav->mesh, walker->goal.position);
    fh_nav_point to = fh_navmesh_spot_at(&nav->mesh, goal);
    bool is_on_mesh = to.polygon != 0;
    if (!is_on_mesh && walker->goal.approach) {
        float reach = fh_length(fh_sub(goal, from.at)) + 1;
        to = fh_graph_nearest(nav->mesh.graph, goal, fh_vec(reach, reach, reach));
    }
    walker->outcome = from.polygon && to.polygon
                          ? fh_route_find(&walker->route, nav->mesh.graph, from, to)
                          : FH_SEARCH_NO_MEMORY;
    if (walker->outcome == FH_SEARCH_FOUND && !is_on_mesh) {
        walker->outcome = FH_SEARCH_NO_WAY;
    }
    if (walker->outcome == FH_SEARCH_NO_MEMORY ||
        (walker->outcome == FH_SEARCH_NO_WAY && !walker->goal.approach)) {
        finish(s, FH_NAV_UNREACHABLE);
        return;
    }
    walker->leeway = fh_length(fh_sub(from.at, s->at));
    walker->ground_y = s->at.y;
    enter(walker, FH_PHASE_FOLLOW);
}

/* Where the pawn would come to rest if it let go now. */
static fh_vec3 resting_place(const fh_steerer *s) {
    float seconds = fh_length(s->velocity) / (2 * fh_max(s->settings->deceleration, 0.1F));
    return fh_add_scaled(s->at, s->velocity, seconds);
}

/* At the goal or at a link, it is time to let go once that gets no better. */
static bool has_reached(const fh_steerer *s, const fh_path_ahead *way) {
    const fh_corner *last = &way->corners[way->count - 1];
    fh_vec3 off = fh_flat(fh_sub(last->at, resting_place(s)));
    bool is_passing = fh_dot(off, s->velocity) <= fh_dot(s->velocity, s->velocity) * s->seconds / 2;
    bool is_near = fh_length(off) < (is_passing ? NEAR_GOAL + s->speed * s->seconds / 4 : ON_GOAL);
    fh_nav_point end;
    return way->stops && is_near &&
           (way->count == 1 || (fh_graph_ray(s->nav->mesh.graph, s->spot, last->at, &end) > 0.9F &&
                                fabsf(end.at.y - last->at.y) < s->settings->height / 2));
}

static void steer_freely(const fh_steerer *s, const fh_path_ahead *way) {
    fh_walker *walker = s->walker;
    const fh_corner *next = &way->corners[0];
    float turning = s->speed * s->speed / (4 * fh_max(s->settings->acceleration, 1));
    if (way->count > 1 && fh_flat_distance(next->at, s->at) < fh_min(turning, s->pawn->radius)) {
        next++;
    }
    /* Aiming from a little ahead cancels the drift that would make it circle its goal. */
    bool is_last = way->stops && next == &way->corners[way->count - 1];
    fh_vec3 off = fh_flat(fh_sub(next->at, is_last ? resting_place(s) : s->at));
    fh_vec3 direction = fh_unit(off);
    (void)fh_dodge(s, direction, is_last ? fh_length(off) : INFINITY);
    fh_walker_push(s, fh_scale(fh_turn(direction, walker->dodge_turn), 1 - walker->dodge_slowing));
}

static void steer_by_keys(const fh_steerer *s, const fh_path_ahead *way) {
    fh_walker *walker = s->walker;
    if (fh_leg_is_over(s)) {
        fh_path_ahead further;
        way_ahead(s, FH_CORNERS_AHEAD, &further);
        fh_plan_leg(s, &further);
    }
    float left = way->stops ? fh_flat_distance(way->corners[way->count - 1].at, s->at) : INFINITY;
    if (!walker->leg.is_dodge && fh_dodge(s, walker->leg.direction, left) &&
        walker->dodge_turn != 0) {
        fh_vec3 aside = fh_turn(fh_key_direction(walker, walker->leg.key), walker->dodge_turn);
        fh_start_leg(s, fh_nearest_key(walker, aside), false, 3 * s->pawn->radius);
        walker->leg.is_dodge = true;
    }
    fh_press_key(s, walker->leg.key);
}

/* A swimmer makes for the height of its next corner, a little above the bed. Returns whether it is
 * still far from that. */
static bool dive_toward(const fh_steerer *s, fh_vec3 target) {
    float rise = target.y + 0.1F - fh_navmesh_local(&s->nav->mesh, s->pawn->position).y;
    if (s->pawn->mode != &fh_mode_swimming || fabsf(rise) < 0.2F) {
        return false;
    }
    s->walker->steering.input.move.y = fh_clamp(rise, -0.7F, 0.7F);
    return true;
}

static void check_progress(const fh_steerer *s, const fh_path_ahead *way) {
    fh_progress *progress = &s->walker->progress;
    progress->check_in -= s->seconds;
    if (progress->check_in > 0) {
        return;
    }
    progress->check_in = CHECK_SECONDS;
    if (way->count > 1) {
        fh_route_shorten(s->walker->route, s->nav->mesh.graph, way->corners[1].at);
    }
    float left = way_left(s);
    float gain = LEAST_GAIN * s->speed * CHECK_SECONDS;
    if (left < progress->best_left - 1) {
        progress->best_left = left;
        progress->setbacks = 0;
    }
    if (left < progress->least_left - gain) {
        progress->idle_checks = isinf(progress->least_left) ? progress->idle_checks : 0;
        progress->least_left = left;
    } else if (++progress->idle_checks > MOST_IDLE_CHECKS) {
        finish(s, FH_NAV_STUCK);
    } else {
        wriggle(s);
    }
}

/* Recast's heights can be a metre out in a sliver of hillside, so height alone does not tell. */
static bool is_on_another_floor(const fh_steerer *s) {
    const fh_navmesh *mesh = &s->nav->mesh;
    if (fabsf(s->at.y - s->spot.at.y) < s->walker->leeway + mesh->step_height + mesh->radius) {
        return false;
    }
    fh_nav_point nearest = fh_navmesh_nearest(mesh, s->at);
    fh_nav_point end = fh_graph_slide(mesh->graph, s->spot, nearest.at);
    return nearest.polygon && fabsf(fh_graph_settle(mesh->graph, end.polygon, end.at).at.y -
                                    nearest.at.y) > mesh->step_height;
}

/* Only a fall or a teleport changes floors without also leaving the route sideways. */
static bool has_strayed(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    fh_vec3 off = fh_sub(s->at, s->spot.at);
    walker->leeway = fh_min(walker->leeway, fh_length(off));
    if (fh_is_aloft(s->pawn)) {
        return false;
    }
    bool has_leapt = fabsf(s->at.y - walker->ground_y) > s->settings->step_height;
    walker->ground_y = s->at.y;
    return fh_length(fh_flat(off)) > walker->leeway + 2.5F * s->pawn->radius ||
           (has_leapt && is_on_another_floor(s));
}

/* Back and to the right, but never off the mesh, beyond which there may be a drop. */
static void back_off(const fh_steerer *s, fh_vec3 bearing) {
    fh_vec3 away = fh_turn(bearing, -135);
    fh_vec3 ahead = fh_add_scaled(resting_place(s), away, 2 * s->pawn->radius);
    fh_vec3 move =
        fh_flat(fh_sub(fh_graph_slide(s->nav->mesh.graph, s->spot, ahead).at, resting_place(s)));
    s->walker->leg.key = 0;
    if (fh_length(move) > s->pawn->radius / 2) {
        fh_walker_push(s, fh_unit(move));
    }
}

/* The mesh has no bodies. A light one is pushed aside, and one that holds the walker up is climbed.
 */
static bool is_held_by_body(const fh_steerer *s, fh_vec3 target) {
    const fh_pawn *pawn = s->pawn;
    const fh_vec3 way = fh_unit(fh_flat(fh_sub(target, s->at)));
    fh_hit hit;
    return fh_world_body_slots(pawn->world) > 0 && fh_dot(s->velocity, way) < HELD_UP * s->speed &&
           fh_pawn_has_tag(pawn, &fh_tag_on_ground) &&
           fh_world_sweep(pawn->world,
                          (fh_capsule){fh_point_offset(pawn->position, fh_vec(0, UNDERFOOT, 0)),
                                       0.9F * pawn->radius, pawn->height},
                          fh_scale(way, pawn->radius), (uint32_t)s->settings->layers, &hit) &&
           fh_body_of_solid(hit.solid) && hit.normal.y < fh_cos(s->settings->max_slope);
}

static void follow(fh_steerer *s) {
    fh_walker *walker = s->walker;
    s->spot = fh_route_follow(walker->route, s->nav->mesh.graph, s->at);
    if (has_strayed(s)) {
        set_back(s);
        return;
    }
    const fh_path_ahead *way = way_near(s);
    const fh_corner *last = &way->corners[way->count - 1];
    walker->nears_link = last->link >= 0 && fh_flat_distance(last->at, s->at) < s->speed / 2;
    if (has_reached(s, way)) {
        enter(walker,
              last->link < 0 && !walker->door_link.door ? FH_PHASE_BRAKE : FH_PHASE_ENTER_LINK);
        walker->warps = s->pawn->state->core.warps;
        if (last->link >= 0) {
            walker->link = *fh_navmesh_link(&s->nav->mesh, last->link);
        } else if (walker->door_link.door) {
            walker->link = walker->door_link;
            walker->door_link = (fh_nav_link){0};
            walker->progress.best_left = INFINITY;
        }
        return;
    }
    fh_vec3 bearing = fh_unit(fh_flat(fh_sub(last->at, s->at)));
    if (fh_gives_way(s, bearing)) {
        back_off(s, bearing);
        return;
    }
    if (fh_flat_distance(s->at, s->spot.at) > 1.5F * s->pawn->radius) {
        fh_walker_push(s, fh_unit(fh_flat(fh_sub(s->spot.at, s->at))));
    } else if (walker->goal.eight_way) {
        steer_by_keys(s, way);
    } else {
        steer_freely(s, way);
    }
    (void)dive_toward(s, way->corners[0].at);
    walker->steering.input.jump = is_held_by_body(s, way->corners[0].at);
    check_progress(s, way);
}

static void face(const fh_steerer *s, fh_vec3 direction) {
    s->walker->steering.input.face = true;
    s->walker->steering.input.face_yaw = fh_yaw_of(direction);
}

/* A door that shuts before the walker gets there is given up after a few tries. */
static void pass_door(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    fh_door_progress progress = fh_pass_door(s);
    if (progress == FH_DOOR_PENDING) {
        return;
    }
    walker->progress.check_in = 0;
    set_back(s);
    if (progress == FH_DOOR_PRESSED && walker->phase == FH_PHASE_SEARCH) {
        walker->presses = walker->pressed_door == walker->link.door ? walker->presses + 1 : 1;
        walker->pressed_door = walker->link.door;
        walker->door_link = walker->link;
        walker->door_link.has_button = false;
        if (walker->presses > MOST_PRESSES) {
            finish(s, FH_NAV_STUCK);
        }
    }
}

/* The link was tried from rest at its start, so speed across it is shed first. */
static void enter_link(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    const fh_nav_link *link = &walker->link;
    fh_input *input = &walker->steering.input;
    bool is_swimming = s->pawn->mode == &fh_mode_swimming;
    if (link->door) {
        pass_door(s);
        return;
    }
    if (fh_is_aloft(s->pawn) || s->pawn->state->core.warps != walker->warps) {
        enter(walker, FH_PHASE_RIDE_LINK);
        return;
    }
    if (walker->phase_seconds >
        (is_swimming ? WATER_PATIENCE : PATIENCE) / fh_walker_pace(walker)) {
        set_back(s);
        return;
    }
    face(s, link->heading);
    bool is_short = fh_dot(fh_sub(link->from, s->at), link->heading) > ON_GOAL / 2;
    if (fabsf(fh_cross(s->velocity, link->heading).y) > MOST_CROSS_SPEED) {
        return;
    }
    if (link->passage != FH_NAV_MANTLE || is_short) {
        fh_walker_push(s, link->heading);
    }
    if (link->passage == FH_NAV_MANTLE) {
        input->move.y = is_swimming ? 1 : 0;
        input->jump = !is_short && !fh_is_surfacing(s->pawn, walker->phase_seconds) &&
                      fabsf(fh_wrap_degrees(s->pawn->yaw - input->face_yaw)) < SQUARE_TO_LEDGE;
    }
}

/* Wherever it lands, it searches afresh. One that keeps landing no nearer gives up. */
static void ride_link(const fh_steerer *s) {
    const fh_nav_link *link = &s->walker->link;
    if (!fh_is_aloft(s->pawn) || s->walker->phase_seconds > FH_LONGEST_LINK_SECONDS) {
        s->walker->progress.check_in = 0;
        set_back(s);
        return;
    }
    face(s, fh_link_facing(link));
    if (!fh_is_zero(link->onward)) {
        fh_walker_push(s, link->onward);
    } else if (link->passage == FH_NAV_MANTLE && fh_pawn_has_tag(s->pawn, &fh_tag_falling)) {
        fh_walker_push(s, link->heading);
    } else if (link->passage <= FH_NAV_DROP && fh_should_pull_back(s->pawn, link->heading)) {
        fh_walker_push(s, fh_scale(link->heading, -1));
    }
}

static void brake(fh_steerer *s) {
    fh_walker *walker = s->walker;
    if ((walker->phase_seconds < WATER_PATIENCE && dive_toward(s, s->at)) ||
        (walker->phase_seconds < PATIENCE && fh_length(s->velocity) > AT_REST)) {
        return;
    }
    s->spot = fh_route_follow(walker->route, s->nav->mesh.graph, s->at);
    fh_vec3 off = fh_sub(fh_navmesh_local(&s->nav->mesh, walker->goal.position), s->at);
    if (fh_length(off) > ARRIVED &&
        (walker->outcome == FH_SEARCH_TOO_FAR || way_left(s) > ARRIVED || is_on_another_floor(s))) {
        set_back(s);
    } else {
        finish(s, walker->outcome == FH_SEARCH_FOUND ? FH_NAV_ARRIVED : FH_NAV_UNREACHABLE);
    }
}

/* A step aside stops short of the mesh's edge, beyond which there may be a drop. */
static void step_aside(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    fh_nav_point here = fh_navmesh_spot_at(&s->nav->mesh, s->at);
    fh_vec3 ahead = fh_add_scaled(resting_place(s), walker->wriggle, s->pawn->radius);
    bool is_safe = !here.polygon ||
                   fh_flat_distance(fh_graph_slide(s->nav->mesh.graph, here, ahead).at, ahead) <
                       s->pawn->radius;
    if (walker->phase_seconds > WRIGGLE_SECONDS || !is_safe) {
        enter(walker, FH_PHASE_SEARCH);
    } else {
        fh_walker_push(s, walker->wriggle);
    }
}

/* The phases are tried in the order in which they follow, so that no update is spent between. */
void fh_walker_steer(fh_steerer *s) {
    fh_walker *walker = s->walker;
    fh_nav_status status =
        walker->phase == FH_PHASE_DONE ? walker->steering.status : FH_NAV_WALKING;
    walker->steering = (fh_nav_steering){status, {.view_yaw = walker->goal.view_yaw}};
    walker->phase_seconds += s->seconds;
    if (walker->phase == FH_PHASE_WRIGGLE) {
        step_aside(s);
    } else if (walker->phase == FH_PHASE_RIDE_LINK) {
        ride_link(s);
    } else if (walker->phase == FH_PHASE_BRAKE) {
        brake(s);
    }
    if (walker->phase == FH_PHASE_SEARCH && walker->steering.status == FH_NAV_WALKING) {
        search(s);
    }
    if (walker->phase == FH_PHASE_FOLLOW) {
        follow(s);
    }
    if (walker->phase == FH_PHASE_ENTER_LINK) {
        enter_link(s);
    }
    if (walker->steering.status != FH_NAV_WALKING) {
        walker->steering.input = (fh_input){.view_yaw = walker->goal.view_yaw};
    }
}
