/* The arena of docs/examples, as the programs load it. */
#include "tests/support/program.h"

#include <criterion/criterion.h>

Test(arena_game, its_bots_fight_through_a_soak_with_chaos) {
    fh_assert_status(fh_test_run("foothold", "soak", "--game", FH_TEST_GAME("arena/game"),
                                 "--clients", "4", "--duration", "25", "--link", "wifi", "--chaos",
                                 "all", "--require", "events.died>0", "--require",
                                 "events.exploded>0", "--require", "messages.received>0"),
                     0);
}
