#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/test.h>
#include <stdlib.h>

enum { SEEDS = 4 };

/* With pawn collision on, whose many honest corrections must not hide a bug. */
static const char *first_failure(const char *bug, bool predict_remotes) {
    cr_assert_eq(setenv("FH_PLANTED_BUG", bug, 1), 0);
    fh_test_def def = fh_test_defaults();
    def.players = 6;
    def.duration = 30;
    def.settings = &(fh_setting){"pawn_collision", "true"};
    def.setting_count = 1;
    def.predict_remotes = predict_remotes;
    /* A bug shows only if the bots happen to meet it, which one short soak may not bring about. */
    for (def.seed = 1; def.seed <= SEEDS; def.seed++) {
        fh_error error;
        if (!fh_soak(&def, &error)) {
            cr_assert_eq(error.status, FH_ERROR_CHECK, "%s", error.message);
            return fh_test_format("%s", error.message);
        }
    }
    return "";
}

Test(planted, with_no_bug_the_same_soak_passes) {
    const char *failure = first_failure("none", false);
    cr_assert_str_empty(failure, "%s", failure);
}

Test(planted, a_field_left_out_of_a_restore_is_unexplained) {
    for (int predict_remotes = 0; predict_remotes <= 1; predict_remotes++) {
        const char *failure = first_failure("forgotten_field", predict_remotes);
        fh_assert_contains(failure, "was predicted as");
    }
}

Test(planted, a_guide_switched_a_tick_late_is_unexplained) {
    const char *failure = first_failure("late_guide", false);
    fh_assert_contains(failure, "was predicted as");
}

Test(planted, a_move_that_does_not_look_ahead_is_a_geometry_violation) {
    const char *failure = first_failure("blind_move", false);
    fh_assert_contains(failure, "solids[");
}
