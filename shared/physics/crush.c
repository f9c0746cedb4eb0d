#include "shared/physics/crush.h"

#include "shared/physics/solids.h"
#include "shared/world/world.h"

/* The cosine below which two contacts work against each other. */
#define OPPOSED (-0.1F)
/* How deep a squeezed body may be left in a solid, at most and in its inner radii. */
#define DEEPEST_SQUEEZE 0.025F
#define SQUEEZE_RADII 0.25F
#define ESCAPE_REACH 4.0F
#define FIRST_DISTANCE 0.05F

enum { DIRECTIONS = 26, MOST_PUSHES = 3 };

/* A body's manifolds with solids are next to each other, and come before all others. */
void fh_note_squeezed(fh_body_island *island) {
    const fh_manifold *end = island->manifolds + island->manifold_count;
    for (const fh_manifold *a = island->manifolds; a < end && a->b->kind == FH_RIGID_SOLID; a++) {
        a->a->is_squeezed |= a->a->is_hung && fh_moving_platform(island->world, a->solid);
        for (const fh_manifold *b = a + 1; b < end && b->a == a->a && b->b->kind == FH_RIGID_SOLID;
             b++) {
            a->a->is_squeezed |= fh_dot(fh_vec_of(a->normal), fh_vec_of(b->normal)) < OPPOSED &&
                                 (fh_moving_platform(island->world, a->solid) ||
                                  fh_moving_platform(island->world, b->solid));
        }
    }
}

/* Whether the middle of the body could have gone that way as the tick began. */
static bool is_way_open(const fh_body_island *island, const fh_rigid *rigid, fh_vec3 way) {
    const fh_filter filter = {&island->world->scene, FH_TICK_START, rigid->layers};
    const float spread = (1 - SQUEEZE_RADII) * fh_inner_radius(&rigid->shape);
    bool is_open = !fh_cast_ray(&filter, rigid->origin, way, NULL);
    for (int i = 0; is_open && i < 6; i++) {
        const fh_vec3 aside = fh_scale(fh_basis(i / 2), i % 2 ? spread : -spread);
        is_open = !fh_cast_ray(&filter, fh_point_shifted(rigid->origin, aside), way, NULL);
    }
    return is_open;
}

/* Pushes it out of what it overlaps, and returns whether that has freed it. */
static bool settles(fh_body_island *island, fh_rigid *rigid) {
    for (int push = 0; push <= MOST_PUSHES; push++) {
        fh_vec3 out;
        const float depth = fh_depth_in_solids(island, rigid, &out);
        if (depth < FH_SEAM_HEIGHT) {
            return true;
        }
        rigid->shift = fh_add_scaled(rigid->shift, out, depth);
    }
    return false;
}

/* To the faces, edges and corners of a cube, the level ones first. */
static fh_vec3 direction(int index) {
    static const float parts[] = {0, 1, -1};
    index++;
    return fh_unit(fh_vec(parts[index % 3], parts[index / 9], parts[index / 3 % 3]));
}

/* From where it began the tick, since a fast solid may have put it anywhere by the end. */
static bool find_room(fh_body_island *island, fh_rigid *rigid) {
    bool is_shut[DIRECTIONS] = {false};
    float distance = FIRST_DISTANCE;
    while (distance < ESCAPE_REACH + rigid->core_reach + rigid->shape.radius) {
        for (int i = 0; i < DIRECTIONS; i++) {
            rigid->shift = fh_scale(direction(i), distance);
            is_shut[i] = is_shut[i] || !is_way_open(island, rigid, rigid->shift);
            if (!is_shut[i] && settles(island, rigid) && is_way_open(island, rigid, rigid->shift)) {
                return true;
            }
        }
        distance += fh_max(FIRST_DISTANCE, distance / 4);
    }
    return false;
}

static bool is_crushed(fh_body_island *island, const fh_rigid *rigid) {
    fh_vec3 out;
    return rigid->is_squeezed &&
           fh_depth_in_solids(island, rigid, &out) >
               fh_min(DEEPEST_SQUEEZE, SQUEEZE_RADII * fh_inner_radius(&rigid->shape));
}

void fh_let_out_crushed(fh_body_island *island) {
    for (int place = 0; place < island->body_count; place++) {
        if (!is_crushed(island, &island->rigids[place])) {
            continue;
        }
        fh_roster_entry *entry = &island->roster->entries[island->members[place]];
        const fh_physics_body *body = &island->roster->bodies[island->members[place]];
        fh_rigid freed;
        fh_rigid_init(&freed, entry->form, body->previous.position,
                      fh_unpack_rotation(body->previous.rotation));
        if (find_room(island, &freed)) {
            island->rigids[place] = freed;
            entry->has_jumped = true;
        }
    }
}
