/* When a walker may nav-walk. That mode collides with nothing, so it is used only while nobody is
 * looking and the walker is safely on the mesh. */
#include "nav/walk/walker.h"

#define WATCH_INTERVAL 0.25F
#define CAUTION_SECONDS 0.5F
#define LONGEST_HANDOVER 2.0F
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

/* The mesh ends a radius from every wall, so a little beyond it the pawn only brushes one. */
static bool is_safe(const fh_steerer *s) {
    const fh_walker *walker = s->walker;
    if (walker->phase != FH_PHASE_FOLLOW) {
        return walker->phase == FH_PHASE_BRAKE || walker->phase == FH_PHASE_SEARCH;
    }
    return fh_flat_distance(s->at, s->spot.at) < s->pawn->radius / 6;
}

/* Nav-walking lets the capsule cut the edges of steps, and walking would throw it clear at once. An
 * order starts the mode a tick from now. */
static bool will_be_clear(const fh_steerer *s) {
    const float slack = 0.03F;
    fh_vec3 travel = fh_scale(s->velocity, 1 / (float)fh_world_tick_rate(s->pawn->world));
    fh_capsule body = {fh_point_offset(s->pawn->position, fh_vec(travel.x, slack, travel.z)),
                       s->pawn->radius, s->pawn->height - slack};
    uint32_t layers = (uint32_t)s->settings->layers;
    if (!fh_world_overlaps(s->pawn->world, body, layers)) {
        return true;
    }
    /* On a slope, it will have risen by then. */
    fh_hit ground;
    return fh_world_ray(s->pawn->world, fh_point_offset(body.position, fh_vec(0, 0.1F, 0)),
                        fh_vec(0, -s->settings->step_height, 0), layers, &ground) &&
           ground.normal.y < 0.99F;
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
    walker->full_for = is_safe(s) ? fh_max(walker->full_for - s->seconds, 0) : CAUTION_SECONDS;
    bool wants_full = walker->is_watched || walker->nears_link || walker->full_for > 0;
    walker->cheap_too_long = is_cheap && wants_full ? walker->cheap_too_long + s->seconds : 0;
    if (is_cheap && wants_full &&
        (walker->full_for > 0 || walker->cheap_too_long > LONGEST_HANDOVER || will_be_clear(s))) {
        walker->steering.order = &go_full;
    } else if (s->pawn->mode == &fh_mode_walking && !wants_full) {
        walker->steering.order = &go_cheap;
        walker->has_been_cheap = true;
    }
}
