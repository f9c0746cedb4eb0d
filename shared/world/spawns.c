/* Standing places for a level that names none. A respawn uses them, so every end must find the
 * same, whenever it looks. They depend only on the level as it began, and on the common settings at
 * the tick. */
#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/collision/slide.h"
#include "shared/world/world.h"

enum { SAMPLES = 256, SAMPLE_STRIDE = 157, ENOUGH_ON_THE_GROUND = 16 };

/* The settings that decide where a pawn can stand. */
typedef struct needs {
    float radius, height, max_slope;
    uint32_t layers;
} needs;

typedef struct spawn_set {
    needs needs;
    int count; /* 0 until they have been looked for */
    fh_place places[FH_MAX_FOUND_SPAWNS];
} spawn_set;

struct fh_found_spawns {
    fh_scene scene; /* as the level began */
    /* Two, so that rolling back across a change of settings does not search each time. */
    spawn_set sets[2];
    int current;
};

/* Each pass is tried only if those before it found nothing. */
typedef struct standard {
    float least_normal; /* its Y; negative also takes faces that are wound downward */
    float elbow_room;   /* ground must go on this far all round */
    bool is_lowest;     /* nothing lies under it, as a room does under a roof */
} standard;

static float area_of(const fh_face *face, const fh_filter *solids, standard wanted) {
    const fh_solid_state *solid = &solids->scene->solids[face->solid];
    float up = wanted.least_normal < 0 && !solid->filled ? fabsf(face->normal.y) : face->normal.y;
    if (up < fabsf(wanted.least_normal) || !(solid->fixed_layers & solids->layers)) {
        return 0;
    }
    return fh_length(fh_cross(fh_between(face->corners[0], face->corners[1]),
                              fh_between(face->corners[0], face->corners[2])));
}

static fh_point somewhere_on(const fh_face *face, float radius, fh_random *random) {
    float u = (float)fh_random_between(random, 0, 1);
    float v = (float)fh_random_between(random, 0, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    fh_vec3 offset = fh_add_scaled(fh_scale(fh_between(face->corners[0], face->corners[1]), u),
                                   fh_between(face->corners[0], face->corners[2]), v);
    float lean = 1 / fabsf(face->normal.y) - 1;
    offset.y += 0.01F + lean * fh_max(radius, 0.5F);
    return fh_point_offset(face->corners[0], offset);
}

/* Evenly over the area of the faces that meet the standard. */
static int sample(const fh_filter *solids, float radius, standard wanted,
                  fh_point points[SAMPLES]) {
    const fh_tree *tree = &solids->scene->fixed;
    double total = 0;
    for (int i = 0; i < tree->face_count; i++) {
        total += area_of(&tree->faces[i], solids, wanted);
    }
    fh_random random = fh_random_from(0, 0);
    double passed = 0;
    int count = 0;
    for (int i = 0; i < tree->face_count; i++) {
        passed += area_of(&tree->faces[i], solids, wanted);
        while (count < SAMPLES && (count + 0.5) * total < passed * SAMPLES) {
            points[count++] = somewhere_on(&tree->faces[i], radius, &random);
        }
    }
    return count;
}

static bool fits(const fh_world *world, const fh_filter *solids, fh_capsule capsule) {
    fh_nearby_reset(&world->workspace->nearby, capsule.position);
    fh_probe probe = fh_probe_begin(&world->workspace->nearby, solids, capsule);
    return !fh_probe_overlaps(&probe);
}

static bool is_good(const fh_world *world, const fh_filter *solids, const spawn_set *set,
                    fh_point point, standard wanted) {
    const needs *pawn = &set->needs;
    for (int i = 0; i < set->count; i++) {
        if (fh_length(fh_between(set->places[i].position, point)) < 3 * pawn->radius) {
            return false;
        }
    }
    for (int direction = 1; direction <= 7; direction += 2) {
        fh_vec3 aside = fh_scale(fh_direction_vector(direction), wanted.elbow_room);
        aside.y = 0.6F;
        if (!fh_cast_ray(solids, fh_point_offset(point, aside), fh_vec(0, -1.2F, 0), NULL)) {
            return false;
        }
    }
    fh_point under_the_floor = fh_point_offset(point, fh_vec(0, -pawn->height, 0));
    if (wanted.is_lowest && fh_cast_ray(solids, under_the_floor, fh_vec(0, -200, 0), NULL)) {
        return false;
    }
    return point.y > world->cooked->kill_y &&
           fits(world, solids, (fh_capsule){point, pawn->radius, pawn->height});
}

/* A player who comes alone starts in the middle of things, and not on the rim. */
static void put_central_first(fh_place *places, int count) {
    fh_vec3 sum = {0};
    for (int i = 0; i < count; i++) {
        sum = fh_add(sum, fh_between(places[0].position, places[i].position));
    }
    fh_point middle = fh_point_offset(places[0].position, fh_scale(sum, 1 / (float)count));
    for (int i = 1; i < count; i++) {
        if (fh_length(fh_between(middle, places[i].position)) <
            fh_length(fh_between(middle, places[0].position))) {
            fh_place first = places[0];
            places[0] = places[i];
            places[i] = first;
        }
    }
}

static void find(const fh_world *world, spawn_set *set) {
    static const standard passes[] = {{0.9F, 1, true}, {0.9F, 1}, {0.72F, 0}, {-0.72F, 0}};
    const fh_filter solids = {&world->found_spawns->scene, FH_TICK_START, set->needs.layers};
    const fh_label unnamed = {"", .properties = ""};
    const float walkable = fh_cos(fh_clamp(set->needs.max_slope, 0, 85) + 0.03F);
    set->count = 0;
    for (int pass = 0; pass < FH_COUNT(passes) && set->count == 0; pass++) {
        standard wanted = passes[pass];
        if (fabsf(wanted.least_normal) < walkable) {
            wanted.least_normal = wanted.least_normal < 0 ? -walkable : walkable;
        }
        fh_point points[SAMPLES];
        int count = sample(&solids, set->needs.radius, wanted, points);
        for (int i = 0; i < count && set->count < FH_MAX_FOUND_SPAWNS; i++) {
            fh_point point = points[i * SAMPLE_STRIDE % count];
            if (is_good(world, &solids, set, point, wanted)) {
                set->places[set->count++] = (fh_place){unnamed, point, 0};
            }
        }
        if (wanted.is_lowest && set->count < ENOUGH_ON_THE_GROUND) {
            set->count = 0;
        }
    }
    if (set->count == 0) {
        fh_vec3 size = fh_between(world->cooked->low, world->cooked->high);
        fh_point above =
            fh_point_offset(world->cooked->low, fh_vec(size.x / 2, size.y, size.z / 2));
        set->places[set->count++] = (fh_place){unnamed, above, 0};
    }
    put_central_first(set->places, set->count);
}

static bool is_for(const spawn_set *set, needs pawn) {
    return set->count > 0 && set->needs.radius == pawn.radius && set->needs.height == pawn.height &&
           set->needs.max_slope == pawn.max_slope && set->needs.layers == pawn.layers;
}

void fh_spawns_refresh(fh_world *world) {
    fh_found_spawns *found = world->found_spawns;
    if (!found) {
        return;
    }
    const fh_settings *common = fh_world_settings(world, 0);
    needs pawn = {common->radius, common->height, common->max_slope, (uint32_t)common->layers};
    if (!is_for(&found->sets[found->current], pawn)) {
        found->current = !found->current;
        spawn_set *set = &found->sets[found->current];
        if (!is_for(set, pawn)) {
            set->needs = pawn;
            find(world, set);
        }
    }
}

/* The copy shares the world's triangles, which never change. */
static bool copy_scene(fh_world *world, fh_scene *copy) {
    const fh_scene *scene = &world->scene;
    *copy = *scene;
    copy->solids = fh_arena_copy(&world->arena, scene->solids, (size_t)world->solid_count + 1,
                                 sizeof *scene->solids);
    copy->platforms =
        fh_arena_take(&world->arena, (size_t)scene->platform_count + 1, sizeof(fh_platform *));
    bool is_whole = copy->solids && copy->platforms;
    for (int i = 0; is_whole && i < scene->platform_count; i++) {
        fh_platform *platform =
            fh_arena_copy(&world->arena, scene->platforms[i], 1, sizeof *platform);
        copy->platforms[i] = copy->solids[scene->platforms[i]->solid].platform = platform;
        is_whole = platform != NULL;
    }
    return is_whole;
}

bool fh_spawns_create(fh_world *world, fh_error *error) {
    if (world->cooked->spawn_count > 0) {
        return true;
    }
    fh_found_spawns *found = fh_arena_take(&world->arena, 1, sizeof *found);
    if (!found || !copy_scene(world, &found->scene)) {
        return fh_fail_memory(error);
    }
    world->found_spawns = found;
    fh_spawns_refresh(world);
    return true;
}

fh_place fh_world_spawn(const fh_world *world, uint32_t index) {
    const fh_cooked *cooked = world->cooked;
    if (cooked->spawn_count > 0) {
        return cooked->spawns[index % (uint32_t)cooked->spawn_count];
    }
    const spawn_set *set = &world->found_spawns->sets[world->found_spawns->current];
    return set->places[index % (uint32_t)set->count];
}
