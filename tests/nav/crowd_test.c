#include "tests/nav/yard.h"

enum { MOST = 40 };

typedef struct party {
    fh_yard yard;
    fh_pawn_id ids[MOST];
    fh_pawn pawns[MOST];
    int count;
} party;

/* With no goal, it stands for a player. */
static void join(party *all, fh_point at, const fh_nav_goal *goal) {
    fh_pawn_id id = all->ids[all->count++] = fh_solo_spawn(all->yard.solo, at, 0, NULL);
    cr_assert(!goal || fh_nav_go(all->yard.nav, id, goal, NULL));
}

static void tick(party *all) {
    fh_tick_walkers(all->yard.solo, all->yard.nav, all->ids, all->pawns, all->count);
}

static void rebuild(party *all, const fh_nav_def *def) {
    fh_nav_destroy(all->yard.nav);
    all->yard.nav = fh_nav_create(all->yard.world, def, NULL);
}

static float closest_pass(bool avoidance, bool eight_way, bool other_walks) {
    party all = {fh_yard_open(FLOOR, "'settings':{'pawn_collision':false}")};
    fh_nav_def def = fh_nav_defaults();
    def.avoidance = avoidance;
    rebuild(&all, &def);
    join(&all, AT(0, 0, 9), &(fh_nav_goal){AT(0, 0, -9), .eight_way = eight_way});
    join(&all, AT(0, 0, other_walks ? -9 : 0),
         other_walks ? &(fh_nav_goal){AT(0, 0, 9), .eight_way = eight_way} : NULL);
    float closest = INFINITY;
    for (int i = 0; i < 260; i++) {
        tick(&all);
        closest =
            fh_min(closest, fh_length(fh_between(all.pawns[0].position, all.pawns[1].position)));
    }
    cr_assert_eq(fh_nav_steer(all.yard.nav, all.ids[0]).status, FH_NAV_ARRIVED);
    fh_yard_close(&all.yard);
    return closest;
}

Test(crowd, walkers_pass_each_other_and_a_bystander_without_touching) {
    for (int i = 0; i < 4; i++) {
        cr_assert_lt(closest_pass(false, i & 1, i & 2), 0.15);
        float gap = closest_pass(true, i & 1, i & 2);
        cr_assert_gt(gap, 0.55, "%f in case %d", gap, i);
    }
}

Test(crowd, a_ring_of_walkers_changes_sides_though_searches_are_rationed) {
    for (int keys = 0; keys < 2; keys++) {
        party all = {fh_yard_open(FLOOR, "")};
        fh_nav_def def = fh_nav_defaults();
        def.searches_an_update = 2;
        rebuild(&all, &def);
        for (int i = 0; i < 24; i++) {
            fh_vec3 out = fh_turn(fh_vec(0, 0, 9), 15.0F * (float)i);
            join(
                &all, fh_point_offset(AT(0, 0, 0), out),
                &(fh_nav_goal){fh_point_offset(AT(0, 0, 0), fh_scale(out, -1)), .eight_way = keys});
        }
        for (int i = 0; i < 420; i++) {
            tick(&all);
        }
        for (int i = 0; i < all.count; i++) {
            cr_assert_eq(fh_nav_steer(all.yard.nav, all.ids[i]).status, FH_NAV_ARRIVED);
        }
        fh_yard_close(&all.yard);
    }
}

Test(crowd, two_streams_get_through_one_doorway) {
    party all = {fh_yard_open(FLOOR "{'shape':'box','size':[11,5,2],'position':[-6.4,2.5,0]},"
                                    "{'shape':'box','size':[11,5,2],'position':[6.4,2.5,0]}",
                              "")};
    for (int i = 0; i < MOST; i++) {
        int row = i / 10;
        double x = (i % 10 - 4.5) * 1.5;
        double z = (row % 2 ? 1 : -1) * (row < 2 ? 6 : 8);
        join(&all, AT(x, 0, z), &(fh_nav_goal){AT(x, 0, -z)});
    }
    for (int i = 0; i < 2400; i++) {
        tick(&all);
    }
    int arrived = 0;
    for (int i = 0; i < MOST; i++) {
        arrived += fh_nav_steer(all.yard.nav, all.ids[i]).status == FH_NAV_ARRIVED;
    }
    cr_assert_eq(arrived, MOST, "%d arrived", arrived);
    fh_yard_close(&all.yard);
}

Test(crowd, a_walker_is_cheap_only_while_far_or_hidden) {
    const char *solids = "{'shape':'box','size':[8,1,200],'position':[0,-0.5,0]},"
                         "{'shape':'box','size':[0.2,4,200],'position':[2,2,0]}";
    for (int hidden = 0; hidden < 2; hidden++) {
        party all = {fh_yard_open(solids, "")};
        join(&all, AT(0, 0, 90), &(fh_nav_goal){AT(0, 0, 0), .may_be_cheap = true});
        join(&all, AT(hidden ? 3 : -3, 0, 0), NULL);
        double full_within = hidden ? 15 : 60;
        for (int i = 0; i < 900; i++) {
            tick(&all);
            double distance = fh_metres(all.pawns[0].position.z);
            if (i > 2 && fabs(distance - full_within) > 2.5) {
                cr_assert_eq(all.pawns[0].mode,
                             distance < full_within ? &fh_mode_walking : &fh_mode_nav_walking,
                             "at %f", distance);
            }
        }
        fh_yard_close(&all.yard);
    }
}

Test(crowd, a_goal_that_may_not_be_cheap_ends_nav_walking) {
    party all = {fh_yard_open(FLOOR, "")};
    join(&all, AT(0, 0, 9), NULL);
    for (int cheap = 1; cheap >= 0; cheap--) {
        fh_nav_go(all.yard.nav, all.ids[0], &(fh_nav_goal){AT(0, 0, -9), .may_be_cheap = cheap},
                  NULL);
        for (int i = 0; i < 10; i++) {
            tick(&all);
        }
        cr_assert_eq(all.pawns[0].mode, cheap ? &fh_mode_nav_walking : &fh_mode_walking);
    }
    fh_yard_close(&all.yard);
}

/* A player comes and goes, so that the walkers change mode all over the stairs and the ramp. */
Test(crowd, changing_mode_near_a_player_moves_a_walker_no_more_than_walking_does) {
    party all = {fh_yard_open(FLOOR "{'shape':'stairs','size':[3,2,4],'position':[-4,1,0]},"
                                    "{'shape':'ramp','size':[3,2,4],'position':[4,1,0]},"
                                    "{'shape':'box','size':[11,2,3],'position':[0,1,-3.5]},"
                                    "{'shape':'box','size':[8,4,0.1],'position':[0,2,6]},"
                                    "{'shape':'box','size':[4,1,4],'position':[200,-0.5,0]}",
                              "'settings':{'pawn_collision':false}")};
    for (int i = 0; i < 12; i++) {
        join(&all, AT(i - 6, 0, 9), &(fh_nav_goal){.wander = true, .may_be_cheap = true});
    }
    join(&all, AT(200, 0, 0), NULL);
    tick(&all);
    int changes = 0;
    for (int i = 0; i < 2400; i++) {
        party before = all;
        if (i % 40 == 0) {
            fh_teleport visit = {AT(i % 80 ? 200 : 0, 0, 0)};
            fh_solo_order(all.yard.solo, all.ids[12], 0,
                          &(fh_order){&fh_effect_teleport, .data = &visit}, NULL);
        }
        tick(&all);
        for (int k = 0; k < 12; k++) {
            const fh_pawn *pawn = &all.pawns[k];
            fh_vec3 moved = fh_between(before.pawns[k].position, pawn->position);
            fh_capsule core = {fh_point_offset(pawn->position, fh_vec(0, 0.5F, 0)), 0.15F, 1};
            cr_assert_not(fh_world_overlaps(all.yard.world, core, FH_ALL_LAYERS));
            if (i % 80 < 40 && before.pawns[k].mode == &fh_mode_nav_walking &&
                pawn->mode != &fh_mode_nav_walking) {
                changes++;
                cr_assert(pawn->mode == &fh_mode_walking && fh_length(fh_flat(moved)) < 0.12F &&
                              fabsf(moved.y) < 0.25F,
                          "moved (%f, %f, %f) at (%f, %f)", moved.x, moved.y, moved.z,
                          fh_metres(pawn->position.x), fh_metres(pawn->position.z));
            }
        }
    }
    cr_assert_gt(changes, 200);
    fh_yard_close(&all.yard);
}
