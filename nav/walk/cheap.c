/* When a walker may nav-walk. That mode collides with nothing, so it is used only while nobody is
 * looking and the walker is safely on the mesh. */
#include "nav/walk/walker.h"

#define WATCH_INTERVAL 0.25F
#define CAUTION_SECONDS 0.5F
#define LONGEST_HANDOVER 2.0F
#define FORESIGHT_SECONDS 0.07F
#define WARY_RISK 0.15F
#define URGENT_RISK 0.4F
/* A walker that is being watched stays so this much further out, or it would flicker. */
#define RELUCTANCE 1.15F

enum { MOST_SIGHT_LINES = 4 };

static const fh_mode_choice cheap_choice = {&fh_mode_nav_walking};
static const fh_mode_choice full_choice = {&fh_mode_walking};
static const fh_order go_cheap = {&fh_effect_queue_mode, .data = &cheap_choice};
static const fh_order go_full = {&fh_effect_queue_mode, .data = &full_choice};

/* Within sight of many, it is taken to be seen by one of them. */
static bool is_watched(const fh_steerer *s) {
    const fh_point *eyes = s->nav->watchers.items;
    fh_point head = fh_point_offset(s->pawn->position, fh_vec(0, 0.9F * s->pawn->height, 0));
    float scale = s->walker->is_watched ? RELUCTANCE : 1;
    float near = s->nav->def.near_distance * scale;
    float sight = s->nav->def.sight_distance * scale;
    int lines = 0;
    for (int i = 0; i < s->nav->watchers.count; i++) {
        fh_vec3 line = fh_between(eyes[i], head);
        float squared = fh_dot(line, line);
        if (squared < near * near ||
            (squared < sight * sight &&
             (++lines > MOST_SIGHT_LINES ||
              !fh_world_ray(s->pawn->world, eyes[i], line, (uint32_t)s->settings->layers, NULL)))) {
            return true;
        }
    }
    return false;
}

/* How far it is off the mesh, in radii. The mesh ends one radius from every wall. */
static float risk_of(const fh_steerer *s) {
    fh_phase phase = s->walker->phase;
    if (phase == FH_PHASE_FOLLOW) {
        return fh_flat_distance(s->at, s->spot.at) / s->pawn->radius;
    }
    if (phase == FH_PHASE_BRAKE || phase == FH_PHASE_SEARCH) {
        return 0;
    }
    return phase == FH_PHASE_DONE ? WARY_RISK : URGENT_RISK;
}

/* Whether the capsule would touch nothing, once it had followed the floor by `travel`. */
static bool is_clear_after(const fh_steerer *s, fh_vec3 travel) {
    const float slack = 0.02F;
    const fh_pawn *pawn = s->pawn;
    uint32_t layers = (uint32_t)s->settings->layers;
    float reach = s->settings->step_height + fh_length(travel);
    fh_hit floor;
    if (!fh_world_ray(pawn->world,
                      fh_point_offset(pawn->position, fh_vec(travel.x, reach, travel.z)),
                      fh_vec(0, -2 * reach, 0), layers, &floor)) {
        return true;
    }
    float lift = pawn->radius * (1 / fh_max(floor.normal.y, 0.7F) - 1) + slack;
    fh_capsule body = {fh_point_offset(floor.point, fh_vec(0, lift, 0)), pawn->radius,
                       pawn->height - slack};
    return !fh_world_overlaps(pawn->world, body, layers);
}

/* Nav-walking lets the capsule cut the edges of steps, and walking would throw it clear at once. An
 * order starts the mode a tick from now, and the pawn may have swerved a little by then. */
static bool will_be_clear(const fh_steerer *s) {
    float seconds = 1 / (float)fh_world_tick_rate(s->pawn->world);
    float swerve = 1.5F * s->settings->acceleration * seconds * seconds;
    for (int key = 2; key <= 8; key += 2) {
        if (!is_clear_after(s, fh_add_scaled(fh_scale(s->velocity, seconds),
                                             fh_direction_vector(key), swerve))) {
            return false;
        }
    }
    return true;
}

/* Seen early, while there is still room to change mode. */
static bool is_running_off(const fh_steerer *s) {
    fh_vec3 ahead = fh_add_scaled(s->at, s->velocity, FORESIGHT_SECONDS);
    return s->spot.polygon &&
           fh_flat_distance(fh_graph_slide(s->nav->mesh.graph, s->spot, ahead).at, ahead) >
               URGENT_RISK * s->pawn->radius;
}

void fh_choose_mode(const fh_steerer *s) {
    fh_walker *walker = s->walker;
    bool is_cheap = s->pawn->mode == &fh_mode_nav_walking;
    if (!walker->goal.may_be_cheap) {
        walker->steering.order = is_cheap && walker->has_been_cheap ? &go_full : NULL;
        return;
    }
    walker->watch_in -= s->seconds;
    if (walker->watch_in <= 0) {
        /* Unevenly, so that walkers that started together do not all cast their rays at once. */
        walker->watch_in = WATCH_INTERVAL * (float)fh_random_between(&s->nav->random, 0.5, 1);
        walker->is_watched = is_watched(s);
    }
    float risk = risk_of(s);
    bool is_safe = risk < WARY_RISK && !(is_cheap && is_running_off(s));
    walker->full_for = is_safe ? fh_max(walker->full_for - s->seconds, 0) : CAUTION_SECONDS;
    bool wants_full = walker->is_watched || walker->nears_link || walker->full_for > 0;
    walker->cheap_too_long = is_cheap && wants_full ? walker->cheap_too_long + s->seconds : 0;
    if (is_cheap && wants_full &&
        (risk >= URGENT_RISK || walker->cheap_too_long > LONGEST_HANDOVER || will_be_clear(s))) {
        walker->steering.order = &go_full;
    } else if (s->pawn->mode == &fh_mode_walking && !wants_full) {
        walker->steering.order = &go_cheap;
        walker->has_been_cheap = true;
    }
}
