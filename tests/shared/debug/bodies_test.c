#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/debug.h>

#define CRATE(position)                                                                            \
    "{\"shape\": \"box\", \"size\": [1, 1, 1], \"mass\": 20, \"position\": " position "}"

/* A stack of two, a crate by itself, a plank on a hinge and a crate that is out of sight. */
static const char level[] = FH_FLOOR_WITH(
    "", ", \"version\": 2, \"bodies\": [" CRATE("[3, 0.5, 0]") "," CRATE("[3, 1.5, 0]") "," CRATE(
            "[-4, 0.5, 0]") "," CRATE("[90, 0.5, 0]") ","
                                                      "{\"shape\": \"box\", \"name\": \"plank\", "
                                                      "\"size\": [3, 0.2, 1], \"position\": [0, 2, "
                                                      "5], \"mass\": 9}],"
                                                      "\"joints\": [{\"type\": \"hinge\", "
                                                      "\"body\": \"plank\", \"position\": [0, 2, "
                                                      "5], \"axis\": [0, 0, 1]}]");

static void fact(void *user, const char *name, const char *value, uint32_t color) {
    (void)color;
    const char **words = user;
    *words = fh_test_format("%s%s=%s;", *words, name, value);
}

static void label(void *user, fh_point at, const char *text, uint32_t color) {
    (void)at;
    fact(user, "label", text, color);
}

static const char *facts_near(const fh_world *world, double x) {
    static const char *words;
    words = "";
    fh_debug_bodies(world, fh_point_at(x, 0, 0),
                    &(fh_debug_draw){.label = label, .fact = fact, .user = (void *)&words});
    return words;
}

Test(bodies, islands_sleep_contacts_and_prediction_are_told) {
    fh_rig *rig = fh_rig_create(1);
    fh_rig_start(rig, level);
    fh_seat *seat = fh_rig_seat(rig, "lan");
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    fh_rig_run(rig, 2);
    fh_world *world = fh_server_world(rig->server);
    const char *facts = facts_near(world, 0);
    cr_assert_str_eq(
        facts, "label=plank, 9 kg;awake=0;islands=0;asleep=4;predicted=0;contacts=12;joints=1;",
        "%s", facts);
    facts = facts_near(fh_client_world(seat->client), 0);
    fh_assert_contains(facts, "asleep=4;predicted=4;contacts=12;");
    fh_assert_contains(facts_near(world, -100), "nothing=");

    cr_assert(fh_world_push_body(world, 0, 1, fh_vec(40, 0, 0), NULL, NULL));
    cr_assert(fh_world_push_body(world, 0, 3, fh_vec(40, 0, 0), NULL, NULL));
    fh_rig_run(rig, 0.05);
    facts = facts_near(world, 0);
    fh_assert_contains(facts, "awake=3;islands=2;asleep=1;");
    fh_rig_destroy(rig);
}
