/* Random input among random actions. The course itself checks each tick's geometry, and rolls back
 * to every tick through the wire encoding. */
#include "shared/base/hash.h"
#include "shared/collision/region.h"
#include "shared/schema/rules.h"
#include "tests/shared/actions/scene.h"

#include <string.h>

enum { TICKS = 400, VOLUMES = 10 };

static fh_random chance;

static double between(double low, double high) {
    return fh_random_between(&chance, low, high);
}

static bool one_in(int count) {
    return fh_random_below(&chance, count) == 0;
}

static fh_triple somewhere(void) {
    fh_triple place = {between(-6, 6)};
    place.z = between(-6, 6);
    return place;
}

static void add_random_action(fh_course *course, fh_action_kind kind) {
    const fh_triple at = somewhere();
    const double height = kind == FH_ACTION_LADDER ? between(2, 5) : between(0.05, 2);
    fh_volume_def *volume = add_action(course, kind, XYZ(at.x - 0.8, 0, at.z - 0.3),
                                       XYZ(at.x + 0.8, height, at.z + 0.3));
    volume->shape.rotation[1] = between(-180, 180);
    if (kind == FH_ACTION_LAUNCH) {
        volume->action.velocity[0] = between(-20, 20);
        volume->action.velocity[1] = between(-2, 7);
    } else if (kind == FH_ACTION_TELEPORT || kind == FH_ACTION_OPEN) {
        volume->action.target = "target";
    } else if (kind == FH_ACTION_LADDER) {
        volume->shape.rotation[0] = one_in(3) ? between(-25, 25) : 0;
        fh_solid_def *wall = fh_course_box(course, XYZ(0, 0, 0), XYZ(1, 1, 1));
        wall->shape = volume->shape;
        wall->shape.size[2] = 0.1;
    }
}

static fh_course *start_among_actions(int seed, fh_place_def *marker) {
    fh_course *course = fh_course_open();
    course->seed = seed;
    course->tick_rate = one_in(2) ? 60 : 20 + fh_random_below(&chance, 109);
    course->allow_lodging = true;
    fh_course_floor(course);
    for (int side = -1; side <= 1; side += 2) {
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(8 * side, 20, 0), XYZ(1, 40, 18));
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 20, 8 * side), XYZ(18, 40, 1));
    }
    fh_solid_def *door = fh_course_box(course, XYZ(-7, 0, -7), XYZ(-4, 2, -6.8));
    door->label.name = "target";
    door->door = (fh_door_def){FH_OPENS_TOUCH, {-5.5, 4, -6.9}, .speed = 3};
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(3, 0.6, 3), XYZ(1.8, 0.6, 3))->drive = "car";
    for (int i = 0; i < VOLUMES; i++) {
        add_random_action(course,
                          i < FH_ACTION_RESPAWN ? (fh_action_kind)(i + 1) : FH_ACTION_LADDER);
    }
    const fh_triple exit = somewhere();
    *marker = (fh_place_def){{"target"}, {exit.x, 0, exit.z}};
    course->def.markers = marker;
    course->def.marker_count = 1;
    fh_course_start(course, XYZ(0, 7, 0), 0);
    return course;
}

static bool touches(const fh_course *course, int volume) {
    const fh_pawn *pawn = &course->pawn;
    return fh_region_touches(&fh_level_volume(course->level, volume)->region,
                             (fh_capsule){pawn->position, pawn->radius, pawn->height});
}

static int times_acted(const fh_course *course, int volume) {
    const fh_course_tick *ticks = course->history.items;
    const fh_step_result *result = &ticks[course->ticks - 1].result;
    int count = 0;
    for (int i = 0; i < result->event_count; i++) {
        count += result->events[i].value == volume &&
                 fh_rules_event(fh_world_rules(course->world), result->events[i].type) ==
                     &fh_event_action;
    }
    return count;
}

/* Unless the pawn was sent somewhere, a volume has acted if the pawn came into it, and has not if
 * the pawn was in it already. */
static void play_tick(fh_course *course, int *entries) {
    bool was_inside[VOLUMES];
    for (int i = 0; i < VOLUMES; i++) {
        was_inside[i] = touches(course, i);
    }
    const int32_t warps = course->state.core.warps;
    fh_course_run(course, 1);
    for (int i = 0; i < VOLUMES && course->state.core.warps == warps; i++) {
        if (course->volumes[i].action.kind != FH_ACTION_LADDER &&
            (was_inside[i] || touches(course, i))) {
            *entries += !was_inside[i];
            if (times_acted(course, i) != !was_inside[i] && course->pawn.mode != &fh_mode_seated) {
                cr_assert_fail("seed %d, tick %d: volume %d", course->seed, course->ticks, i);
            }
        }
    }
}

Test(property, each_entry_acts_once_and_nothing_leads_into_a_wall) {
    int entries = 0, climbing = 0, seated = 0;
    for (int seed = 1; seed <= fh_test_seeds(12); seed++) {
        chance = fh_random_from((uint64_t)seed, 0);
        fh_place_def marker;
        fh_course *course = start_among_actions(seed, &marker);
        for (int tick = 0; tick < TICKS; tick++) {
            if (one_in(25)) {
                fh_course_head(course, (float)between(-180, 180));
                course->input.crouch = one_in(6);
            }
            course->input.jump = one_in(70);
            course->input.dash = one_in(90);
            course->input.use = one_in(40);
            play_tick(course, &entries);
            climbing += course->pawn.mode == &fh_mode_climbing;
            seated += course->pawn.mode == &fh_mode_seated;
        }
        fh_course_close(course);
    }
    cr_assert(entries > 5 && climbing > 50 && seated > 50, "%d entries, %d and %d ticks", entries,
              climbing, seated);
}
