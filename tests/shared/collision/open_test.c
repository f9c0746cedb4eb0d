/* A short way must end where the full one would, but for rounding. */
#include "shared/base/hash.h"
#include "shared/collision/open.h"
#include "shared/collision/walk.h"
#include "shared/world/world.h"
#include "tests/support/course.h"

#define ROUNDING 2e-5F

enum { TRIALS = 20000 };

typedef struct trial {
    fh_world *world;
    fh_random chance;
    fh_probe probe;
} trial;

static fh_vec3 random_travel(trial *t, double most_rise) {
    fh_vec3 travel;
    travel.x = (float)fh_random_between(&t->chance, -0.4, 0.4);
    travel.y = (float)fh_random_between(&t->chance, -most_rise, most_rise);
    travel.z = (float)fh_random_between(&t->chance, -0.4, 0.4);
    return travel;
}

/* Near a corner of the showcase's faces, since most of the level is bare floor. */
static bool place_probe(trial *t) {
    const fh_tree *tree = &t->world->scene.fixed;
    const fh_face *face = &tree->faces[fh_random_below(&t->chance, tree->face_count)];
    const fh_point place = fh_point_offset(face->corners[0], fh_scale(random_travel(t, 0.3), 3));
    const fh_filter filter = {&t->world->scene, FH_TICK_END, FH_ALL_LAYERS};
    fh_nearby *nearby = &t->world->workspace->nearby;
    fh_nearby_reset(nearby, place);
    t->probe = fh_probe_begin(nearby, &filter, (fh_capsule){place, 0.3F, 1.8F});
    t->probe.walkable = fh_cos(45);
    t->probe.min_tread = 0.1F;
    return !fh_probe_overlaps(&t->probe);
}

static trial begin_trial(void) {
    trial t = {fh_world_create(&(fh_world_def){.tick_rate = 60}, NULL), fh_random_from(1, 0)};
    cr_assert(t.world);
    return t;
}

Test(open, a_walk_in_the_open_ends_as_a_full_one_does) {
    trial t = begin_trial();
    int taken = 0, sloping = 0, declined = 0;
    for (int i = 0; i < TRIALS; i++) {
        if (!place_probe(&t) || !fh_probe_settle(&t.probe, 3, 1, &(fh_hit){0})) {
            continue;
        }
        const fh_vec3 travel = fh_scale(random_travel(&t, 0), i % 8 ? 1.0F : 0.0F);
        fh_walk quick = {0.4F, 9.8F, travel, fh_scale(travel, 60)}, full = quick;
        fh_probe slow = t.probe;
        fh_walk_prepare(&t.probe, &quick);
        if (!fh_probe_walk_in_open(&t.probe, &quick)) {
            declined++;
            continue;
        }
        fh_probe_clear(&slow);
        fh_probe_walk(&slow, &full);
        if (!full.supported || fh_length(fh_sub(slow.at, t.probe.at)) > ROUNDING ||
            !fh_is_zero(fh_sub(full.velocity, quick.velocity)) ||
            full.floor.solid != quick.floor.solid ||
            fh_length(fh_sub(full.floor.normal, quick.floor.normal)) > ROUNDING ||
            fh_length(fh_between(full.floor.point, quick.floor.point)) > 2.0F / FH_GRID) {
            cr_assert_fail("walk %d ends %g m off", i, fh_length(fh_sub(slow.at, t.probe.at)));
        }
        taken++;
        sloping += quick.floor.normal.y < 0.99F;
    }
    cr_assert(taken > 500 && sloping > 10 && declined > 500, "%d, %d, %d", taken, sloping,
              declined);
    fh_world_destroy(t.world);
}

Test(open, a_flight_ends_as_a_slide_does) {
    trial t = begin_trial();
    int taken = 0, declined = 0;
    for (int i = 0; i < TRIALS; i++) {
        if (!place_probe(&t)) {
            continue;
        }
        const fh_vec3 travel = random_travel(&t, 0.4);
        fh_probe slow = t.probe;
        fh_nearby_cover(slow.nearby, slow.extent, slow.at, fh_add(slow.at, travel));
        if (!fh_probe_fly(&t.probe, travel)) {
            declined++;
            continue;
        }
        taken += slow.nearby->count > 0;
        fh_slide slide = {FH_SLIDE_LAND, travel, travel, &(fh_hit){0}};
        fh_probe_slide(&slow, &slide);
        if (slide.landed || fh_length(fh_sub(slow.at, t.probe.at)) > ROUNDING ||
            !fh_is_zero(fh_sub(slide.velocity, travel))) {
            cr_assert_fail("flight %d ends %g m off", i, fh_length(fh_sub(slow.at, t.probe.at)));
        }
    }
    cr_assert(taken > 500 && declined > 500, "%d, %d", taken, declined);
    fh_world_destroy(t.world);
}
