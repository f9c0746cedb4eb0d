/* Where doors are, on the authority and on an end that guesses. */
#include "shared/base/hash.h"
#include "shared/world/doors.h"
#include "shared/world/world.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

#define BOX(name, x, door)                                                                         \
    ",{\"shape\": \"box\", \"name\": \"" name "\", \"size\": [1, 2, 1], \"position\": [" #x        \
    ", 1, -5], \"door\": {" door "}}"
#define DOORS                                                                                      \
    BOX("gate", 0, "\"to\": [0, 3, -5], \"speed\": 4, \"wait\": 1")                                \
    BOX("gate", 2, "\"angle\": 90, \"pivot\": [3, 0, -5], \"speed\": 90, \"wait\": 0.5")           \
    BOX("button", 6, "\"to\": [6, 1, -5.2], \"wait\": 0, \"target\": \"gate\"")                    \
    BOX("vault", 9, "\"to\": [9, 3, -5], \"stays_open\": true")

enum { SLIDING = 2, TURNING, BUTTON, VAULT };

static fh_world *create(bool replica) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(DOORS, ", \"version\": 2"));
    fh_world *world =
        fh_world_create(&(fh_world_def){level, .tick_rate = 60, .replica = replica}, NULL);
    fh_level_destroy(level);
    cr_assert_not_null(world);
    return world;
}

static double height_at(const fh_world *world, fh_solid_id door, fh_tick tick) {
    return fh_metres(fh_world_pose(world, door, tick, 0).position.y);
}

static bool same_doors(const fh_world *a, const fh_world *b, fh_tick tick) {
    for (fh_solid_id door = SLIDING; door <= VAULT; door++) {
        fh_pose one = fh_world_pose(a, door, tick, 0.5F),
                other = fh_world_pose(b, door, tick, 0.5F);
        if (!fh_same_point(one.position, other.position) || one.yaw != other.yaw) {
            return false;
        }
    }
    return true;
}

static void receive(fh_world *replica, const fh_world *world, uint32_t last) {
    uint32_t revision = fh_world_revision(replica);
    size_t size = 0;
    for (const uint8_t *bytes;
         (bytes = fh_world_next_change(world, revision, &revision, &size)) && revision <= last;) {
        cr_assert(fh_world_receive_change(replica, bytes, size, NULL));
    }
}

Test(doors, open_wait_and_shut_with_those_that_they_are_linked_to) {
    fh_world *world = create(false);
    const uint64_t version = fh_world_version(world);
    cr_assert(fh_world_open_door(world, 10, "button", NULL) &&
              fh_world_open_door(world, 10, "vault", NULL));
    const double heights[][2] = {{10, 1}, {25, 2}, {40, 3}, {100, 3}, {115, 2}, {130, 1}, {999, 1}};
    for (int i = 0; i < FH_COUNT(heights); i++) {
        cr_assert_eq(height_at(world, SLIDING, (fh_tick)heights[i][0]), heights[i][1], "row %d", i);
    }
    fh_pose open = fh_world_pose(world, TURNING, 70, 0);
    cr_assert(open.yaw == 90 && fh_same_point(open.position, fh_point_at(3, 1, -4)));
    cr_assert_eq(height_at(world, VAULT, 1000000), 3);
    fh_world_seek(world, 50);
    cr_assert_eq(fh_world_version(world), version);
    fh_world_destroy(world);
}

Test(doors, those_at_rest_are_in_place_whatever_tick_came_before) {
    fh_world *world = create(false);
    cr_assert(fh_world_open_door(world, 10, "button", NULL) &&
              fh_world_open_door(world, 10, "vault", NULL) &&
              fh_world_send_solid(world, 150, "vault", fh_point_at(9, 9, 9), 0, NULL));
    const fh_tick ticks[] = {0, 9, 10, 0, 50, 0, 39, 40, 99, 100, 60, 129, 130, 160, 140, 5};
    for (int i = 0; i < FH_COUNT(ticks); i++) {
        fh_world_seek(world, ticks[i]);
        for (int edge = 0; edge < 2; edge++) {
            for (fh_solid_id door = SLIDING; door <= VAULT; door++) {
                fh_pose placed = fh_moving_platform(world, door)->poses[edge];
                fh_pose due = fh_world_pose(world, door, ticks[i] + (fh_tick)edge, 0);
                cr_assert(fh_same_point(placed.position, due.position) && placed.yaw == due.yaw,
                          "door %d at tick %d", door, (int)ticks[i]);
            }
        }
    }
    fh_world_destroy(world);
}

Test(doors, an_ask_turns_one_back_from_where_it_is_whichever_was_made_first) {
    for (int order = 0; order < 2; order++) {
        fh_world *world = create(false);
        cr_assert(fh_world_open_door(world, order ? 115 : 10, "gate", NULL));
        cr_assert(fh_world_open_door(world, order ? 10 : 115, "gate", NULL));
        cr_assert(height_at(world, SLIDING, 115) == 2 && height_at(world, SLIDING, 130) == 3);
        fh_world_destroy(world);
    }
}

Test(doors, asking_again_in_a_tick_that_is_run_again_changes_nothing) {
    fh_world *world = create(false);
    for (int run = 0; run < 2; run++) {
        fh_world_seek(world, 5);
        cr_assert(fh_world_door_needs_asking(world, SLIDING));
        fh_world_ask_door(world, SLIDING);
        cr_assert_eq(fh_world_revision(world), 2);
        fh_world_seek(world, 9);
        cr_assert_not(fh_world_door_needs_asking(world, SLIDING));
    }
    fh_world_destroy(world);
}

Test(doors, guesses_give_the_bits_of_the_changes_that_follow_them) {
    enum { TICKS = 3000, LAG = 20 };
    fh_world *world = create(false), *replica = create(true);
    fh_random random = fh_random_from(1, 0);
    uint32_t revisions[TICKS];
    int guessed = 0;
    for (fh_tick tick = 0; tick < TICKS; tick++) {
        fh_world_seek(world, tick);
        fh_world_seek(replica, tick);
        fh_world_forget(world, tick > 2 * LAG ? tick - 2 * LAG : 0);
        /* For a while the change and its guess are both there. */
        receive(replica, world, tick >= LAG / 2 ? revisions[tick - LAG / 2] : 0);
        fh_world_settle_door_guesses(replica, tick > LAG ? tick - LAG : 0);
        fh_solid_id door = SLIDING + fh_random_below(&random, 4);
        if (fh_random_below(&random, 25) == 0) {
            fh_world_ask_door(world, door);
            fh_world_ask_door(replica, door);
        }
        revisions[tick] = fh_world_revision(world);
        guessed += fh_world_door_guesses(replica)->count > 0;
        if (!same_doors(world, replica, tick) || !same_doors(world, replica, tick + 30)) {
            cr_assert_fail("the guess is wrong at tick %d", (int)tick);
        }
    }
    cr_assert_gt(guessed, 500);
    fh_world *late = fh_world_copy(world, NULL);
    cr_assert(same_doors(world, late, TICKS));
    fh_world_destroy(late);
    fh_world_destroy(replica);
    fh_world_destroy(world);
}

Test(doors, a_wrong_guess_can_be_taken_back) {
    fh_world *replica = create(true);
    fh_world_ask_door(replica, VAULT);
    const fh_door_guesses guesses = *fh_world_door_guesses(replica);
    fh_world_seek(replica, 100);
    fh_solid_info vault;
    for (int i = 0; i < 4; i++) {
        fh_world_set_door_guesses(replica, i == 1 ? NULL : &guesses);
        fh_world_settle_door_guesses(replica, i == 3);
        cr_assert(fh_world_solid(replica, VAULT, &vault));
        cr_assert_eq(vault.position.y, (i % 2 ? 1 : 3) * FH_GRID, "case %d", i);
    }
    fh_world_destroy(replica);
}

Test(doors, a_game_may_add_one_or_take_one_over) {
    fh_world *world = create(false);
    fh_solid_def hatch = fh_solid_defaults(FH_SHAPE_BOX);
    hatch.label.name = "hatch";
    hatch.shape.size[0] = hatch.shape.size[1] = hatch.shape.size[2] = 1;
    hatch.door = (fh_door_def){FH_OPENS_USE, {0, 2, 0}, .speed = 2, .wait = 5};
    fh_solid_id added = fh_world_add_solid(world, 0, &hatch, NULL);
    fh_world_ask_door(world, added);
    cr_assert(height_at(world, added, 61) == 2 && fh_world_revision(world) == 3);

    cr_assert(fh_world_open_door(world, 0, "gate", NULL) &&
              fh_world_open_door(world, 200, "gate", NULL));
    cr_assert(fh_world_move_solid(world, 15, "gate", &(fh_motion_def){0}, NULL));
    cr_assert(height_at(world, SLIDING, 100) == 2 && height_at(world, SLIDING, 220) == 2);

    fh_error error;
    cr_assert_not(fh_world_open_door(world, 0, "gates", &error));
    fh_assert_contains(error.message, "did you mean \"gate\"");
    hatch.label.name = "plain";
    hatch.door = (fh_door_def){0};
    cr_assert(fh_world_add_solid(world, 0, &hatch, NULL));
    cr_assert_not(fh_world_open_door(world, 0, "plain", &error));
    fh_assert_contains(error.message, "is not a door");
    fh_world_destroy(world);
}
