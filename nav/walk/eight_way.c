/* Walking with eight keys, in long straight legs.
 *
 * At the end of a leg, the walker looks at every way of reaching one of the next corners in one leg
 * or two. It prices each by its length, the length beyond that corner, and the turns that both
 * need. It takes the cheapest that stays on the mesh, and commits to the first leg only. */
#include "nav/walk/walker.h"

#include "shared/world/world.h"

#define TURN_COST 0.9F /* metres */
#define SHORTEST_LEG 0.3F
#define LONGEST_LEG 200.0F
#define NEAR_CORNER 0.35F
#define CORNER_MISS 0.12F
#define GOAL_MISS 0.2F
#define MOST_DRIFT 0.35F
#define ALONG_GUIDE 0.87F /* the cosine of 30 degrees */
#define GUIDED_LEG 0.5F

enum { KEYS = 8, MOST_OPTIONS = FH_CORNERS_AHEAD * KEYS * 3 };

typedef struct key_line {
    fh_vec3 direction;
    fh_vec3 start; /* a pawn takes a while to turn, so its new line starts ahead of it */
    float reach;   /* how far the mesh is clear; negative until that is needed */
    fh_nav_point spot;
} key_line;

typedef struct option {
    float cost;
    int key, then_key; /* the second is 0 for a single leg */
    float length;
    const fh_corner *corner;
} option;

typedef struct planner {
    const fh_steerer *s;
    key_line lines[KEYS + 1];
    option options[MOST_OPTIONS];
    int option_count;
} planner;

fh_vec3 fh_key_direction(const fh_walker *walker, int key) {
    return fh_turn(fh_direction_vector(key), walker->goal.view_yaw);
}

int fh_nearest_key(const fh_walker *walker, fh_vec3 direction) {
    return fh_direction_of(fh_turn(direction, -walker->goal.view_yaw));
}

/* ---- Guides ---- */

static int32_t active_guide(const fh_steerer *s) {
    return fh_active_guide(&s->pawn->state->core.guide);
}

/* Zero if no guide bends that key. */
static fh_vec3 guided_direction(const fh_steerer *s, int key) {
    const fh_guide_state *guide = &s->pawn->state->core.guide;
    if (!active_guide(s) || !guide->axis) {
        return fh_vec(0, 0, 0);
    }
    const float degree = 360.0F / FH_AXIS_TURN;
    fh_vec3 axis = fh_turn(fh_vec(0, 0, -1), (float)guide->axis * degree);
    float along = fh_dot(axis, fh_key_direction(s->walker, key));
    bool snaps = fabsf(along) >= fh_cos((float)guide->snap_angle * degree);
    return fh_scale(axis, snaps ? copysignf(1, along) : 0);
}

/* Guides leave a gamepad alone. Without that, a wide one would allow no way across itself. */
void fh_press_key(const fh_steerer *s, int key) {
    fh_walker *walker = s->walker;
    bool is_guided = walker->leg.key == key && walker->leg.is_guided;
    walker->held_key = key;
    walker->steering.input.move = fh_scale(fh_direction_vector(key), fh_walker_pace(walker));
    walker->steering.input.gamepad = key && !is_guided && !fh_is_zero(guided_direction(s, key));
}

/* ---- Legs ---- */

/* How far a pawn goes on along `velocity`, in effect, while it turns to `direction`. */
static fh_vec3 overrun(const fh_steerer *s, fh_vec3 velocity, fh_vec3 direction) {
    float change = fh_length(fh_add_scaled(velocity, direction, -s->speed));
    return fh_scale(velocity, change / (2 * fh_max(s->settings->acceleration, 1)));
}

void fh_start_leg(const fh_steerer *s, int key, bool is_guided, float length) {
    fh_vec3 direction = is_guided ? guided_direction(s, key) : fh_key_direction(s->walker, key);
    fh_vec3 start = fh_add(s->at, overrun(s, s->velocity, direction));
    s->walker->leg = (fh_leg){key, is_guided, direction, fh_add_scaled(start, direction, length),
                              active_guide(s)};
}

bool fh_leg_is_over(const fh_steerer *s) {
    const fh_leg *leg = &s->walker->leg;
    fh_vec3 left = fh_sub(leg->end, s->at);
    fh_vec3 settled = fh_sub(left, overrun(s, s->velocity, leg->direction));
    return leg->key == 0 || leg->guide != active_guide(s) ||
           fh_dot(left, leg->direction) <= s->speed * s->seconds / 2 ||
           fabsf(fh_cross(settled, leg->direction).y) > MOST_DRIFT;
}

/* ---- Planning ---- */

static float octile_length(const fh_walker *walker, fh_vec3 from, fh_vec3 to) {
    fh_vec3 off = fh_turn(fh_sub(to, from), -walker->goal.view_yaw);
    return fh_max(fabsf(off.x), fabsf(off.z)) + 0.4142F * fh_min(fabsf(off.x), fabsf(off.z));
}

static float reach_of(planner *p, int key) {
    key_line *line = &p->lines[key];
    if (line->reach < 0) {
        const fh_graph *graph = p->s->nav->mesh.graph;
        line->spot = fh_graph_slide(graph, p->s->spot, line->start);
        /* A ray that starts on the mesh's very edge may be taken to start outside it. */
        line->spot =
            fh_graph_slide(graph, line->spot, fh_add_scaled(line->spot.at, line->direction, 0.02F));
        fh_vec3 far = fh_add_scaled(line->spot.at, line->direction, LONGEST_LEG);
        line->reach = LONGEST_LEG * fh_graph_ray(graph, line->spot, far, NULL);
    }
    return line->reach;
}

/* The distance by which a leg ends early, for the turn into the next. */
static float turn_lead(const planner *p, const option *way) {
    fh_vec3 velocity = fh_scale(p->lines[way->key].direction, p->s->speed);
    fh_vec3 next =
        way->then_key ? p->lines[way->then_key].direction : fh_turn(fh_unit(velocity), 45);
    return way->then_key || !way->corner->is_end ? fh_length(overrun(p->s, velocity, next)) : 0;
}

static void offer(planner *p, option way) {
    const fh_steerer *s = p->s;
    bool is_held = way.key == s->walker->held_key;
    float shortest = turn_lead(p, &way) + (is_held ? s->speed * s->seconds : 0);
    bool is_last = !way.then_key && (way.corner->is_end || way.corner->link >= 0);
    if (p->option_count < MOST_OPTIONS &&
        (is_last || way.length > fh_max(shortest, SHORTEST_LEG))) {
        way.cost += fh_flat_distance(s->at, p->lines[way.key].start) + way.length +
                    TURN_COST * (float)(!is_held + (way.then_key != 0));
        p->options[p->option_count++] = way;
    }
}

static void offer_ways_to(planner *p, const fh_corner *corner, float beyond, float miss) {
    for (int key = 1; key <= KEYS; key++) {
        fh_vec3 first = p->lines[key].direction;
        fh_vec3 off = fh_flat(fh_sub(corner->at, p->lines[key].start));
        float aside = fh_cross(first, off).y;
        if (fh_dot(off, first) <= 0) {
            continue;
        }
        if (fabsf(aside) <= miss) {
            offer(p, (option){beyond, key, 0, fh_dot(off, first), corner});
            continue;
        }
        for (int turns = 1; turns <= 2; turns++) {
            int then_key = (key - 1 + KEYS + (aside > 0 ? -turns : turns)) % KEYS + 1;
            fh_vec3 second = p->lines[then_key].direction;
            float sine = fh_cross(first, second).y;
            if (fabsf(sine) > 0.1F && aside / sine > 0) {
                offer(p, (option){beyond + aside / sine, key, then_key,
                                  fh_cross(off, second).y / sine, corner});
            }
        }
    }
}

static bool is_clear(planner *p, const option *way) {
    const fh_graph *graph = p->s->nav->mesh.graph;
    const key_line *line = &p->lines[way->key];
    if (reach_of(p, way->key) < way->length - CORNER_MISS) {
        return false;
    }
    fh_nav_point bend;
    fh_nav_point end;
    float length = fh_min(way->length, line->reach - 0.01F);
    (void)fh_graph_ray(graph, line->spot, fh_add_scaled(line->spot.at, line->direction, length),
                       &bend);
    (void)fh_graph_ray(graph, bend, way->corner->at, &end);
    return fh_flat_distance(end.at, way->corner->at) < CORNER_MISS &&
           fabsf(end.at.y - way->corner->at.y) < p->s->pawn->height / 2;
}

static bool take_cheapest(planner *p) {
    while (p->option_count > 0) {
        option *best = p->options;
        for (int i = 1; i < p->option_count; i++) {
            best = p->options[i].cost < best->cost ? &p->options[i] : best;
        }
        if (is_clear(p, best)) {
            fh_start_leg(p->s, best->key, false, best->length - turn_lead(p, best));
            return true;
        }
        *best = p->options[--p->option_count];
    }
    return false;
}

/* In a narrow passage between two keys' directions: from side to side, as far as each allows. */
static void tack(planner *p, fh_vec3 target) {
    int best = fh_nearest_key(p->s->walker, fh_sub(target, p->s->at));
    float best_gain = 0;
    float best_length = 0;
    for (int key = 1; key <= KEYS; key++) {
        fh_vec3 off = fh_flat(fh_sub(target, p->lines[key].start));
        float cosine = fh_dot(fh_unit(off), p->lines[key].direction);
        if (cosine > 0.35F) {
            float length = fh_min(reach_of(p, key), fh_length(off) * cosine);
            float gain = length * cosine * cosine * cosine;
            if (gain > best_gain) {
                best = key;
                best_gain = gain;
                best_length = length;
            }
        }
    }
    option way = {.key = best ? best : 1, .corner = &(fh_corner){.link = -1}};
    fh_start_leg(p->s, way.key, false, fh_max(best_length - turn_lead(p, &way), SHORTEST_LEG / 2));
}

/* Where the route runs along a guide, its key is held, even round a curve. */
static bool follow_guide(const fh_steerer *s, fh_vec3 target) {
    fh_vec3 wanted = fh_unit(fh_flat(fh_sub(target, s->at)));
    const int keys[] = {s->walker->held_key, fh_nearest_key(s->walker, wanted)};
    for (int i = 0; i < FH_COUNT(keys); i++) {
        fh_vec3 axis = keys[i] ? guided_direction(s, keys[i]) : fh_vec(0, 0, 0);
        fh_vec3 ahead = fh_add_scaled(s->at, axis, 2 * GUIDED_LEG);
        if (fh_dot(axis, wanted) > ALONG_GUIDE &&
            fh_flat_distance(fh_graph_slide(s->nav->mesh.graph, s->spot, ahead).at, ahead) <
                s->pawn->radius / 2) {
            fh_start_leg(s, keys[i], true, GUIDED_LEG);
            return true;
        }
    }
    return false;
}

static const fh_corner *first_beyond(const fh_steerer *s, const fh_path_ahead *way,
                                     float distance) {
    const fh_corner *corner = way->corners;
    while (corner < &way->corners[way->count - 1] &&
           fh_flat_distance(corner->at, s->at) < distance) {
        corner++;
    }
    return corner;
}

void fh_plan_leg(const fh_steerer *s, const fh_path_ahead *way) {
    const fh_corner *last = &way->corners[way->count - 1];
    if (active_guide(s) && fh_flat_distance(last->at, s->at) > 3 * GUIDED_LEG &&
        follow_guide(s, first_beyond(s, way, 2 * GUIDED_LEG)->at)) {
        return;
    }
    planner p;
    p.s = s;
    p.option_count = 0;
    for (int key = 1; key <= KEYS; key++) {
        fh_vec3 direction = fh_key_direction(s->walker, key);
        p.lines[key] = (key_line){direction, fh_add(s->at, overrun(s, s->velocity, direction)), -1};
    }
    const fh_corner *first = first_beyond(s, way, NEAR_CORNER);
    float beyond = 0;
    for (const fh_corner *corner = last;; corner--) {
        offer_ways_to(&p, corner, beyond, corner == last && way->stops ? GOAL_MISS : CORNER_MISS);
        if (corner == first) {
            break;
        }
        float length = octile_length(s->walker, corner[-1].at, corner->at);
        beyond += length + TURN_COST * fh_clamp(length, 0.5F, 1.5F);
    }
    if (!take_cheapest(&p)) {
        tack(&p, first_beyond(s, way, 2 * NEAR_CORNER)->at);
    }
}
