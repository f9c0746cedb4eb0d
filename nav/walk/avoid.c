/* Keeping out of other pawns' way. A few times a second each walker tries some turns against its
 * nearest neighbours' velocities. Walkers decide at different moments, so the later of two sees
 * what the earlier did. */
#include "nav/walk/walker.h"

#define RANGE 4.5F
#define INTERVAL 0.1F
#define HORIZON 0.7F /* seconds */
#define ELBOW_ROOM 0.1F
#define COLLISION_COST 1.2F
#define KEEP_RIGHT 0.01F
#define JAM_SECONDS 0.4F
#define YIELD_SECONDS 1.2F
#define SIGNAL_SECONDS 8.0F

enum { MOST_NEIGHBOURS = 6, MOST_LOOKED_AT = 96 };

typedef struct threat {
    fh_vec3 offset, velocity;
    float gap_squared, touching;
} threat;

typedef struct dodge {
    float turn, slowing;
} dodge;

static int cell_of(float coordinate) {
    return (int)floorf(coordinate / RANGE);
}

static int bucket_of(int x, int z) {
    return (int)(((unsigned)x % 64 * 64 + (unsigned)z % 64) % FH_CROWD_BUCKETS);
}

/* Short of memory, walkers do without avoidance. */
void fh_crowd_index(fh_nav *nav, const fh_pawn *pawns, int count, float seconds) {
    nav->right_of_way = fh_wrap_degrees(nav->right_of_way + 360 * seconds / SIGNAL_SECONDS);
    for (int i = 0; i < FH_CROWD_BUCKETS; i++) {
        nav->buckets[i] = -1;
    }
    nav->neighbours.count = 0;
    for (int i = 0; nav->def.avoidance && i < count; i++) {
        fh_vec3 at = fh_navmesh_local(&nav->mesh, pawns[i].position);
        int *bucket = &nav->buckets[bucket_of(cell_of(at.x), cell_of(at.z))];
        fh_nav_neighbour pawn = {at, fh_flat(pawns[i].velocity), pawns[i].radius, pawns[i].height,
                                 *bucket};
        if (!fh_list_push(&nav->neighbours, &pawn, NULL)) {
            return;
        }
        *bucket = i;
    }
}

static int keep_nearest(threat *threats, int count, threat next) {
    int at = count < MOST_NEIGHBOURS ? count++ : count;
    for (; at > 0 && threats[at - 1].gap_squared > next.gap_squared; at--) {
        threats[at] = threats[at - 1];
    }
    threats[at] = next;
    return count;
}

/* `threats` has one spare place at its end. Those behind look out for themselves. */
static int find_threats(const fh_steerer *s, fh_vec3 direction, threat *threats) {
    static const int8_t cells[][2] = {{0, 0}, {1, 0},  {-1, 0}, {0, 1},  {0, -1},
                                      {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const fh_nav_neighbour *all = s->nav->neighbours.items;
    const fh_nav_neighbour *self = &all[s->index];
    int count = 0;
    int looked_at = 0;
    for (int k = 0; k < FH_COUNT(cells) && looked_at < MOST_LOOKED_AT; k++) {
        int bucket =
            bucket_of(cell_of(self->at.x) + cells[k][0], cell_of(self->at.z) + cells[k][1]);
        for (int i = s->nav->buckets[bucket]; i >= 0; i = all[i].next, looked_at++) {
            fh_vec3 offset = fh_sub(all[i].at, self->at);
            threat next = {fh_flat(offset), all[i].velocity,
                           offset.x * offset.x + offset.z * offset.z,
                           self->radius + all[i].radius + ELBOW_ROOM};
            if (next.gap_squared < RANGE * RANGE && i != s->index && offset.y < self->height &&
                -offset.y < all[i].height && fh_dot(offset, direction) > -next.touching) {
                count = keep_nearest(threats, count, next);
            }
        }
    }
    return count;
}

/* From 0 for a clear way to 1 for a head-on collision at once. */
static float danger_of(const threat *other, fh_vec3 velocity, float horizon) {
    fh_vec3 closing = fh_sub(velocity, other->velocity);
    float approach = fh_dot(closing, other->offset);
    float speed_squared = fh_dot(closing, closing);
    float room = other->gap_squared - other->touching * other->touching;
    float root = approach * approach - speed_squared * room;
    if (approach <= 0 || root <= 0) {
        return 0;
    }
    float seconds = fh_max((approach - sqrtf(root)) / speed_squared, 0);
    float squareness = sqrtf(root / speed_squared) / other->touching;
    return fh_max(1 - seconds / horizon, 0) * (0.4F + 0.6F * squareness);
}

static bool has_room(const fh_steerer *s, fh_vec3 direction) {
    fh_vec3 ahead = fh_add_scaled(s->spot.at, direction, 4 * s->pawn->radius);
    return fh_graph_ray(s->nav->mesh.graph, s->spot, ahead, NULL) >= 1;
}

bool fh_dodge(const fh_steerer *s, fh_vec3 direction, float distance) {
    static const dodge free_dodges[] = {{0},  {-15}, {15}, {-30},     {30},     {-50},
                                        {50}, {-75}, {75}, {0, 0.3F}, {0, 0.6F}};
    static const dodge key_dodges[] = {{0}, {-45}, {45}};
    fh_walker *walker = s->walker;
    walker->dodge_in -= s->seconds;
    if (walker->dodge_in > 0 || s->index >= s->nav->neighbours.count) {
        return false;
    }
    walker->dodge_in = fh_max(walker->dodge_in + INTERVAL, 0);
    threat threats[MOST_NEIGHBOURS + 1];
    int threat_count = find_threats(s, direction, threats);
    walker->is_hemmed_in =
        threat_count >= 2 &&
        threats[1].gap_squared < 1.5F * threats[1].touching * threats[1].touching;
    const dodge *dodges = walker->goal.eight_way ? key_dodges : free_dodges;
    int count = walker->goal.eight_way ? FH_COUNT(key_dodges) : FH_COUNT(free_dodges);
    float horizon = fh_clamp(distance / fh_max(s->speed, 0.1F), 0.01F, HORIZON);
    dodge best = dodges[0];
    float least = INFINITY;
    for (int i = 0; i < count && least > 0; i++) {
        fh_vec3 turned = fh_turn(direction, dodges[i].turn);
        fh_vec3 velocity = fh_scale(turned, s->speed * (1 - dodges[i].slowing));
        float cost = 1 - fh_dot(turned, direction) * (1 - dodges[i].slowing);
        cost = i == 0 ? 0 : cost + (dodges[i].turn > 0 ? KEEP_RIGHT : 0);
        for (int k = 0; k < threat_count && cost < least; k++) {
            cost += COLLISION_COST * danger_of(&threats[k], velocity, horizon);
        }
        if (cost < least && (dodges[i].turn == 0 || has_room(s, turned))) {
            least = cost;
            best = dodges[i];
        }
    }
    walker->dodge_turn = best.turn;
    walker->dodge_slowing = best.slowing;
    return true;
}

/* Two streams that meet in a doorway would lock solid. So there is one direction with the right of
 * way, which goes slowly round, and whoever is jammed against it backs off. */
bool fh_gives_way(const fh_steerer *s, fh_vec3 bearing) {
    fh_walker *walker = s->walker;
    walker->yield_for -= s->seconds;
    walker->jam_seconds += s->seconds;
    if (walker->jam_seconds > JAM_SECONDS) {
        bool is_jammed = walker->is_hemmed_in &&
                         fh_flat_distance(s->at, walker->jam_place) < s->speed * JAM_SECONDS / 4;
        if (is_jammed && fh_dot(bearing, fh_turn(fh_vec(0, 0, -1), s->nav->right_of_way)) < 0) {
            walker->yield_for = YIELD_SECONDS;
        }
        walker->jam_place = s->at;
        walker->jam_seconds = 0;
    }
    return walker->yield_for > 0;
}
