#include "client/window/camera.h"

#include "client/source/vehicles.h"

enum { MOST_UNSEEN_SURFACES = 16, ROOF_RAYS = 8 };

static const float top_pitch = -56, top_distance = 24, top_field_of_view = 38;
static const float orbit_distance = 6, orbit_field_of_view = 58;
static const float first_field_of_view = 68, steepest_look = 89, highest_eye = 0.9F;
/* Wider than the near plane, so that no wall is ever clipped by it. */
static const float eye_radius = 0.2F;
static const float chase_pause_seconds = 1.5F, chase_rate = 4;
/* Above a vehicle's roof, as a share of the pawn's height. */
static const float seated_eye = 0.35F;
static const float free_speed = 10, free_distance = 10;
/* A pawn that is further than this from the focus has been teleported. */
static const float longest_glide = 8;
static const float highest_cut = 3.6F, local_cut_radius = 3.5F, indoor_cut_radius = 150;

static float resting_pitch(fh_camera_kind kind) {
    return kind == FH_CAMERA_FIRST ? 0 : -20;
}

fh_camera fh_camera_from(fh_camera_kind kind) {
    return (fh_camera){
        .kind = kind, .pitch = resting_pitch(kind), .zoom = 1, .cut_height = highest_cut};
}

static void become(fh_camera *camera, fh_camera_kind kind) {
    camera->kind = kind;
    camera->is_free = camera->returns_to_top = false;
    camera->yaw = camera->kind == FH_CAMERA_FIRST ? camera->yaw : camera->top_yaw;
    camera->pitch = resting_pitch(camera->kind);
    camera->zoom = 1;
    camera->has_focus = false;
}

void fh_camera_switch(fh_camera *camera) {
    become(camera, camera->is_free ? camera->kind_before
                                   : (fh_camera_kind)((camera->kind + 1) % (FH_CAMERA_FIRST + 1)));
}

void fh_camera_orbit(fh_camera *camera, float yaw, float pitch) {
    bool is_first = camera->kind == FH_CAMERA_FIRST || camera->is_free;
    if (camera->kind != FH_CAMERA_TOP) {
        camera->turned_seconds_ago = yaw != 0 ? 0 : camera->turned_seconds_ago;
        camera->yaw = fh_wrap_degrees(camera->yaw + yaw);
        camera->pitch = fh_clamp(camera->pitch + pitch, is_first ? -steepest_look : -85,
                                 is_first ? steepest_look : 70);
    }
}

void fh_camera_share_view(fh_camera *camera, float yaw, float pitch) {
    if (camera->kind == FH_CAMERA_FIRST) {
        fh_camera_orbit(camera, yaw - camera->yaw, fh_wrap_degrees(pitch) - camera->pitch);
        camera->has_followed = true;
    }
}

void fh_camera_turn(fh_camera *camera, int steps) {
    fh_camera_orbit(camera, 45.0F * (float)steps, 0);
    if (camera->kind == FH_CAMERA_TOP) {
        camera->top_yaw = fh_wrap_degrees(camera->top_yaw + 45.0F * (float)steps);
    }
}

void fh_camera_zoom(fh_camera *camera, float steps) {
    camera->zoom = fh_clamp(camera->zoom * powf(0.88F, steps), 0.3F, 5);
}

void fh_camera_aim(const fh_camera *camera, fh_input *input) {
    bool is_top = camera->kind == FH_CAMERA_TOP;
    input->view_yaw = is_top ? camera->top_yaw : camera->yaw;
    /* The orbit looks down on a pawn that is going level. */
    input->view_pitch = is_top ? 0 : camera->pitch - fh_clamp(camera->pitch, -25, 0);
    if (camera->kind == FH_CAMERA_FIRST) {
        input->view_pitch = camera->pitch;
        /* Until then, the view has yet to take the way that the pawn faces. */
        input->face = camera->has_followed;
        input->face_yaw = camera->yaw;
    }
}

/* ---- What is in the way ---- */

bool fh_camera_cuts_away(const fh_camera *camera, fh_point point) {
    fh_vec3 offset = fh_between(camera->focus, point),
            sight = fh_between(camera->focus, camera->eye);
    return camera->cut_radius > 0 && offset.y > camera->cut_height &&
           fh_length(fh_flat(fh_add_scaled(offset, sight, -offset.y / sight.y))) <
               camera->cut_radius;
}

bool fh_camera_shows(const fh_camera *camera, const fh_pawn *pawn) {
    fh_vec3 offset = fh_between(pawn->position, camera->eye);
    float margin = camera->kind == FH_CAMERA_FIRST ? 0.05F : 0.35F;
    bool is_close = fh_length(fh_flat(offset)) < pawn->radius + margin && offset.y > -margin &&
                    offset.y < pawn->height + margin;
    return !is_close && !fh_camera_cuts_away(camera, pawn->position);
}

/* Bodies come and go too quickly for the view to give way to them. */
static bool is_drawn(const fh_world *world, fh_solid_id solid) {
    fh_solid_info info;
    return !fh_body_of_solid(solid) && fh_world_solid(world, solid, &info) && info.visible;
}

/* The metres that a ball, or with no radius a ray, travels before it meets something drawn. With a
 * `cutter`, what that camera cuts away does not count. INFINITY if there is nothing. */
static float clearance(const fh_world *world, const fh_camera *cutter, fh_point from,
                       fh_vec3 travel, float radius) {
    float gone = 0, length = fh_length(travel);
    for (int i = 0; world && i < MOST_UNSEEN_SURFACES && gone < length; i++) {
        fh_point start = fh_point_offset(from, fh_scale(travel, gone / length));
        fh_vec3 rest = fh_scale(travel, 1 - gone / length);
        fh_capsule ball = {fh_point_offset(start, fh_vec(0, -radius, 0)), radius};
        fh_hit hit;
        if (!(radius > 0 ? fh_world_sweep(world, ball, rest, FH_ALL_LAYERS, &hit)
                         : fh_world_ray(world, start, rest, FH_ALL_LAYERS, &hit))) {
            break;
        }
        gone += (length - gone) * hit.fraction;
        if (is_drawn(world, hit.solid) && !(cutter && fh_camera_cuts_away(cutter, hit.point))) {
            return gone;
        }
        gone += 0.02F;
    }
    return INFINITY;
}

bool fh_camera_pick(const fh_camera *camera, const fh_world *world, fh_vec3 travel,
                    fh_point *point) {
    float distance = clearance(world, camera, camera->eye, travel, 0);
    if (isfinite(distance)) {
        *point = fh_point_offset(camera->eye, fh_scale(fh_unit(travel), distance));
    }
    return isfinite(distance);
}

/* ---- Following ---- */

/* The share of a gap that is closed in `seconds`, the same at any frame rate. */
static float easing(float rate, float seconds) {
    return 1 - expf(-rate * seconds);
}

static void face(fh_camera *camera, float pitch, float field_of_view) {
    camera->forward = fh_turn(fh_vec(0, fh_sin(pitch), -fh_cos(pitch)), camera->yaw);
    camera->right = fh_turn(fh_vec(1, 0, 0), camera->yaw);
    camera->up = fh_cross(camera->right, camera->forward);
    camera->field_of_view = field_of_view;
}

static void back_off(fh_camera *camera) {
    camera->eye = fh_point_offset(camera->focus, fh_scale(camera->forward, -camera->distance));
}

static void follow_in_orbit(fh_camera *camera, const fh_world *world, const fh_pawn *pawn,
                            float seconds) {
    /* The focus stays on the capsule's axis and inside it, where no wall can be. */
    float head = fh_max(pawn->height - fh_max(pawn->radius, eye_radius), pawn->height / 2);
    float lag = fh_between(pawn->position, camera->focus).y - head;
    lag = fh_clamp(lag * (1 - easing(14, seconds)), fh_min(pawn->radius - head, 0), 0.05F);
    camera->focus = fh_point_offset(pawn->position, fh_vec(0, head + lag, 0));
    face(camera, camera->pitch, orbit_field_of_view);

    float wanted = (orbit_distance + 0.8F * camera->vehicle_length) * camera->zoom;
    float room = clearance(world, NULL, camera->focus, fh_scale(camera->forward, -wanted),
                           fh_min(eye_radius, pawn->radius * 0.8F));
    camera->distance += (wanted - camera->distance) * easing(5, seconds);
    camera->distance = fh_min(camera->distance, room);
    camera->cut_radius = 0;
    back_off(camera);
}

/* Nothing is eased, so that the middle of the view is exactly where a game's shot goes. */
static void follow_in_first_person(fh_camera *camera, const fh_pawn *pawn) {
    float height = highest_eye * pawn->height;
    fh_body_info vehicle;
    if (camera->eye_height > 0) {
        height = fh_min(camera->eye_height, height);
    } else if (fh_find_vehicle_of(pawn, &vehicle)) {
        height = fh_min(vehicle.half_size.y + vehicle.radius + seated_eye * pawn->height, height);
    }
    camera->eye = camera->focus = fh_point_offset(pawn->position, fh_vec(0, height, 0));
    camera->distance = camera->cut_radius = 0;
    face(camera, camera->pitch, first_field_of_view);
}

/* The metres of room above the pawn's head; and whether the roof goes on in every direction. */
static float find_ceiling(const fh_world *world, const fh_pawn *pawn, bool *is_indoors) {
    fh_point head = fh_point_offset(pawn->position, fh_vec(0, pawn->height * 0.8F, 0));
    float ceiling = clearance(world, NULL, head, fh_vec(0, 60, 0), 0);
    int covered = 0;
    for (int i = 0; isfinite(ceiling) && i < ROOF_RAYS; i++) {
        fh_vec3 ray = fh_turn(fh_vec(0, 40, -50), 360.0F * (float)i / ROOF_RAYS);
        covered += isfinite(clearance(world, NULL, head, ray, 0)) != 0;
    }
    *is_indoors = covered >= ROOF_RAYS - 1 && pawn->height + ceiling > 2.2F;
    return ceiling;
}

/* Indoors the whole roof is taken off. Outside, a hole is cut in a roof or a high wall that hides
 * the pawn; behind a low wall, its silhouette is enough. */
static void choose_cut(fh_camera *camera, const fh_world *world, const fh_pawn *pawn, float ceiling,
                       bool is_indoors, float seconds) {
    fh_point target = fh_point_offset(pawn->position, fh_vec(0, pawn->height * 0.8F, 0));
    fh_vec3 sight = fh_between(target, camera->eye);
    if (!isfinite(ceiling) && sight.y > highest_cut) {
        target =
            fh_point_offset(target, fh_scale(sight, (highest_cut - pawn->height * 0.8F) / sight.y));
    }
    /* From the eye, since a ray that starts inside a wall does not see it. */
    bool is_hidden =
        isfinite(clearance(world, NULL, camera->eye, fh_between(camera->eye, target), 0));
    float radius = is_hidden ? local_cut_radius : 0;
    radius = is_indoors ? indoor_cut_radius : radius;
    float height = fh_min(pawn->height * 0.8F + ceiling - 0.15F, highest_cut);
    height += fh_between(camera->focus, pawn->position).y;
    camera->cut_height += (height - camera->cut_height) * easing(12, seconds);
    /* It grows by a factor, or a whole roof would vanish in one frame. */
    float from = logf(1 + camera->cut_radius);
    camera->cut_radius = expf(from + (logf(1 + radius) - from) * easing(7, seconds)) - 1;
    camera->cut_radius = camera->cut_radius < 0.01F ? 0 : camera->cut_radius;
}

static void follow_from_top(fh_camera *camera, const fh_pawn *pawn, float seconds) {
    fh_vec3 gap = fh_between(camera->focus, fh_point_offset(pawn->position, fh_vec(0, 0.9F, 0)));
    fh_vec3 glide = fh_scale(fh_flat(gap), easing(9, seconds));
    glide.y = gap.y * easing(4, seconds);
    camera->focus = fh_point_offset(camera->focus, glide);
    camera->yaw += fh_wrap_degrees(camera->top_yaw - camera->yaw) * easing(12, seconds);
    camera->distance += (top_distance * camera->zoom - camera->distance) * easing(10, seconds);
    face(camera, top_pitch, top_field_of_view);
    back_off(camera);
}

/* A car's keys are its throttle and steering, which make sense only from behind it. */
static void chase(fh_camera *camera, const fh_pawn *pawn, float seconds) {
    fh_body_info vehicle;
    if (!fh_find_vehicle_of(pawn, &vehicle)) {
        camera->vehicle_length = 0;
        if (camera->returns_to_top) {
            become(camera, FH_CAMERA_TOP);
        }
        return;
    }
    if (camera->vehicle_length == 0) {
        camera->turned_seconds_ago = chase_pause_seconds;
        if (camera->kind == FH_CAMERA_TOP) {
            camera->kind = FH_CAMERA_ORBIT;
            camera->returns_to_top = true;
        }
    }
    camera->vehicle_length =
        2 * (fh_max(vehicle.half_size.x, vehicle.half_size.z) + vehicle.radius);
    camera->turned_seconds_ago += seconds;
    fh_vec3 front = fh_rotate(vehicle.drawn_rotation, fh_vec(0, 0, -1));
    /* A drone turns to the view by itself, and what points up or down has no heading. */
    if (camera->turned_seconds_ago >= chase_pause_seconds && !fh_is_drone(&vehicle) &&
        fabsf(front.y) < 0.8F) {
        float gap = fh_wrap_degrees(fh_yaw_of(front) - camera->yaw);
        camera->yaw = fh_wrap_degrees(camera->yaw + gap * easing(chase_rate, seconds));
    }
}

void fh_camera_follow(fh_camera *camera, const fh_world *world, const fh_pawn *pawn,
                      float seconds) {
    chase(camera, pawn, seconds);
    if (!camera->has_focus ||
        fh_length(fh_between(camera->focus, pawn->position)) > longest_glide) {
        camera->yaw = camera->has_followed ? camera->yaw : pawn->yaw;
        camera->has_followed = true;
        camera->focus = pawn->position;
        camera->has_focus = true;
        seconds = 100;
    }
    bool is_indoors = false;
    float ceiling = find_ceiling(world, pawn, &is_indoors);
    camera->indoors += ((float)is_indoors - camera->indoors) * easing(2, seconds);
    if (camera->kind == FH_CAMERA_TOP) {
        follow_from_top(camera, pawn, seconds);
        choose_cut(camera, world, pawn, ceiling, is_indoors, seconds);
    } else if (camera->kind == FH_CAMERA_ORBIT) {
        follow_in_orbit(camera, world, pawn, seconds);
    } else {
        follow_in_first_person(camera, pawn);
    }
}

void fh_camera_survey(fh_camera *camera, const fh_level *level, float seconds) {
    fh_level_info info = fh_level_describe(level);
    const fh_place *spawn = fh_level_spawn(level, 0);
    fh_vec3 extent = fh_between(info.low, info.high);
    camera->focus = fh_point_offset(info.low, fh_scale(fh_flat(extent), 0.5F));
    camera->focus.y = spawn ? spawn->position.y : camera->focus.y;
    camera->has_focus = false;
    camera->cut_radius = camera->indoors = 0;
    camera->yaw = fh_wrap_degrees(camera->yaw + 3 * seconds);
    camera->distance = fh_clamp(0.6F * fh_length(fh_flat(extent)), 10, 300);
    face(camera, -34, top_field_of_view);
    back_off(camera);
}

/* ---- The free camera ---- */

void fh_camera_set_free(fh_camera *camera, bool is_free) {
    if (is_free && !camera->is_free) {
        camera->pitch = camera->kind == FH_CAMERA_TOP ? top_pitch : camera->pitch;
        camera->kind_before = camera->kind;
        camera->kind = FH_CAMERA_ORBIT;
        camera->is_free = true;
        camera->zoom = 1;
        camera->cut_radius = 0;
        camera->distance = fh_max(camera->distance, free_distance);
        fh_camera_fly(camera, fh_vec(0, 0, 0), 0);
    } else if (!is_free && camera->is_free) {
        become(camera, camera->kind_before);
    }
}

/* Zooming out makes it faster, as it makes the other cameras cover more ground. */
void fh_camera_fly(fh_camera *camera, fh_vec3 move, float seconds) {
    if (camera->is_free) {
        face(camera, camera->pitch, orbit_field_of_view);
        fh_vec3 way = fh_add_scaled(fh_scale(camera->right, move.x), camera->forward, -move.z);
        float metres = free_speed * camera->zoom * fh_min(seconds, 0.25F);
        camera->eye = fh_point_offset(camera->eye, fh_scale(way, metres));
        camera->focus = fh_point_offset(camera->eye, fh_scale(camera->forward, free_distance));
    }
}

/* ---- Between the view and the world ---- */

static float half_height(const fh_camera *camera) {
    return fh_sin(camera->field_of_view / 2) / fh_cos(camera->field_of_view / 2);
}

fh_vec3 fh_camera_ray(const fh_camera *camera, float x, float y, float aspect) {
    fh_vec3 across = fh_add_scaled(fh_scale(camera->up, y), camera->right, x * aspect);
    return fh_unit(fh_add_scaled(camera->forward, across, half_height(camera)));
}

bool fh_camera_project(const fh_camera *camera, fh_point point, float aspect, float *x, float *y) {
    fh_vec3 offset = fh_between(camera->eye, point);
    float depth = fh_dot(offset, camera->forward);
    if (depth < 0.1F) {
        return false;
    }
    *x = fh_dot(offset, camera->right) / (depth * half_height(camera) * aspect);
    *y = fh_dot(offset, camera->up) / (depth * half_height(camera));
    return true;
}
