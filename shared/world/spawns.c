/* Standing places for a level that names none. A respawn uses them, so every end finds the same. */
#include "shared/base/hash.h"
#include "shared/world/world.h"

enum { SAMPLES = 256, SAMPLE_STRIDE = 157, ENOUGH_ON_THE_GROUND = 16 };

/* Each pass is tried only if those before it found nothing. */
typedef struct standard {
    float least_normal; /* its Y; negative also takes faces that are wound downward */
    float elbow_room;   /* ground must go on this far all round */
    bool is_lowest;     /* nothing lies under it, as a room does under a roof */
} standard;

static float area_of(const fh_face *face, const fh_world *world, standard wanted) {
    const fh_solid_state *solid = &world->scene.solids[face->solid];
    float up = wanted.least_normal < 0 && !solid->filled ? fabsf(face->normal.y) : face->normal.y;
    if (up < fabsf(wanted.least_normal) ||
        !(solid->fixed_layers & (uint32_t)fh_world_settings(world, 0)->layers)) {
        return 0;
    }
    return fh_length(fh_cross(fh_between(face->corners[0], face->corners[1]),
                              fh_between(face->corners[0], face->corners[2])));
}

static fh_point somewhere_on(const fh_face *face, fh_random *random) {
    float u = (float)fh_random_between(random, 0, 1);
    float v = (float)fh_random_between(random, 0, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    fh_vec3 offset = fh_add_scaled(fh_scale(fh_between(face->corners[0], face->corners[1]), u),
                                   fh_between(face->corners[0], face->corners[2]), v);
    float lean = 1 / fabsf(face->normal.y) - 1;
    offset.y += 0.01F + lean * 0.5F;
    return fh_point_offset(face->corners[0], offset);
}

/* Evenly over the area of the faces that meet the standard. */
static int sample(const fh_world *world, standard wanted, fh_point points[SAMPLES]) {
    const fh_tree *tree = &world->scene.fixed;
    double total = 0;
    for (int i = 0; i < tree->face_count; i++) {
        total += area_of(&tree->faces[i], world, wanted);
    }
    fh_random random = fh_random_from(0, 0);
    double passed = 0;
    int count = 0;
    for (int i = 0; i < tree->face_count; i++) {
        passed += area_of(&tree->faces[i], world, wanted);
        while (count < SAMPLES && (count + 0.5) * total < passed * SAMPLES) {
            points[count++] = somewhere_on(&tree->faces[i], &random);
        }
    }
    return count;
}

static bool is_good(const fh_world *world, fh_point point, standard wanted) {
    const fh_settings *settings = fh_world_settings(world, 0);
    uint32_t layers = (uint32_t)settings->layers;
    for (int i = 0; i < world->found_spawn_count; i++) {
        if (fh_length(fh_between(world->found_spawns[i].position, point)) < 3 * settings->radius) {
            return false;
        }
    }
    for (int direction = 1; direction <= 7; direction += 2) {
        fh_vec3 aside = fh_scale(fh_direction_vector(direction), wanted.elbow_room);
        aside.y = 0.6F;
        if (!fh_world_ray(world, fh_point_offset(point, aside), fh_vec(0, -1.2F, 0), layers,
                          NULL)) {
            return false;
        }
    }
    fh_point under_the_floor = fh_point_offset(point, fh_vec(0, -settings->height, 0));
    if (wanted.is_lowest &&
        fh_world_ray(world, under_the_floor, fh_vec(0, -200, 0), layers, NULL)) {
        return false;
    }
    return point.y > world->cooked->kill_y &&
           !fh_world_overlaps(world, (fh_capsule){point, settings->radius, settings->height},
                              layers);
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

void fh_spawns_find(fh_world *world) {
    static const standard passes[] = {{0.9F, 1, true}, {0.9F, 1}, {0.72F, 0}, {-0.72F, 0}};
    if (world->cooked->spawn_count > 0) {
        return;
    }
    const fh_label unnamed = {"", .properties = ""};
    for (int pass = 0; pass < FH_COUNT(passes) && world->found_spawn_count == 0; pass++) {
        fh_point points[SAMPLES];
        int count = sample(world, passes[pass], points);
        for (int i = 0; i < count && world->found_spawn_count < FH_MAX_FOUND_SPAWNS; i++) {
            fh_point point = points[i * SAMPLE_STRIDE % count];
            if (is_good(world, point, passes[pass])) {
                world->found_spawns[world->found_spawn_count++] = (fh_place){unnamed, point, 0};
            }
        }
        if (passes[pass].is_lowest && world->found_spawn_count < ENOUGH_ON_THE_GROUND) {
            world->found_spawn_count = 0;
        }
    }
    if (world->found_spawn_count == 0) {
        fh_vec3 size = fh_between(world->cooked->low, world->cooked->high);
        fh_point above =
            fh_point_offset(world->cooked->low, fh_vec(size.x / 2, size.y, size.z / 2));
        world->found_spawns[world->found_spawn_count++] = (fh_place){unnamed, above, 0};
    }
    put_central_first(world->found_spawns, world->found_spawn_count);
}

fh_place fh_world_spawn(const fh_world *world, uint32_t index) {
    const fh_cooked *cooked = world->cooked;
    return cooked->spawn_count > 0
               ? cooked->spawns[index % (uint32_t)cooked->spawn_count]
               : world->found_spawns[index % (uint32_t)world->found_spawn_count];
}
