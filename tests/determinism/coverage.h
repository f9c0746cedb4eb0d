/* Which parts a run has been seen to use. */
#ifndef FH_TESTS_DETERMINISM_COVERAGE_H
#define FH_TESTS_DETERMINISM_COVERAGE_H

#include "shared/mover/step.h"
#include "shared/schema/registry.h"

/* Start from zero. */
typedef struct coverage {
    bool jump_timings[2]; /* late, and early */
    bool parts[FH_KINDS][FH_MAX_PARTS_OF_A_KIND];
    bool mantle_kinds[FH_MANTLE_FALLING_CATCH + 1];
    bool walk_styles[FH_WALK_SMOOTHED + 1];
} coverage;

/* After each step. */
void coverage_note(coverage *self, const fh_world *world, fh_pawn_id pawn, const fh_state *state,
                   const fh_external_input *external, const fh_step_result *result);
/* After each tick. */
void coverage_note_bodies(coverage *self, const fh_world *world);
/* Names on stderr each part that was never used. */
bool coverage_is_complete(const coverage *self, const fh_rules *rules);

#endif
