#include "tools/level/explore/explore.h"

#include "platform/cli/game.h"
#include "tools/level/explore/confirm.h"

#include <stdlib.h>

/* The most steps that each stage may add, at an effort of 1. */
#define FIRST_ROUNDS_STEPS 12e6
#define COPIES_STEPS 3e6 /* among those of the other stages */
#define RANDOM_ROUNDS_STEPS 2.5e6
#define MARKERS_STEPS 1.5e6
#define AREAS_STEPS 8e6

static void report_progress(void *user, const char *stage, double share) {
    const fh_explore_def *def = user;
    if (def->progress) {
        def->progress(stage, share);
    }
}

static void begin_stage(fh_exploration *self, const char *stage, double steps) {
    fh_level_search *search = &self->search;
    search->stage = stage;
    search->first_step = search->runner.steps;
    search->step_limit = search->runner.steps + (uint64_t)(steps * self->def.effort);
}

static bool run(fh_exploration *self, fh_error *error) {
    fh_level_search *search = &self->search;
    search->effort = (float)self->def.effort;
    search->copy_steps = (int64_t)(COPIES_STEPS * self->def.effort);
    search->progress = (fh_search_progress){report_progress, &self->def};
    begin_stage(self, "1/4 walking and jumping", FIRST_ROUNDS_STEPS);
    (void)fh_search_run(search, FH_ROUND_RANDOM);
    begin_stage(self, "2/4 trying at random", RANDOM_ROUNDS_STEPS);
    (void)fh_search_run(search, FH_ROUNDS);
    begin_stage(self, "3/4 aiming for markers", MARKERS_STEPS);
    self->is_complete = fh_search_run(search, FH_ROUND_RANDOM);
    fh_confirm_markers(search);
    begin_stage(self, "4/4 trying to escape", AREAS_STEPS);
    return fh_confirm_areas(search, &self->areas, error) &&
           fh_findings_collect(&self->findings, search, &self->areas, self->def.level_path, error);
}

fh_exploration *fh_explore(const fh_explore_def *def, fh_error *error) {
    fh_exploration *self = fh_allocate(sizeof *self, error);
    if (!self) {
        return NULL;
    }
    self->def = *def;
    if (!fh_search_open(&self->search, def->level, fh_program_rules(), def->seed, error) ||
        !run(self, error)) {
        fh_exploration_destroy(self);
        return NULL;
    }
    return self;
}

void fh_exploration_destroy(fh_exploration *exploration) {
    if (exploration) {
        fh_findings_free(&exploration->findings);
        fh_areas_free(&exploration->areas);
        fh_search_close(&exploration->search);
        free(exploration);
    }
}
