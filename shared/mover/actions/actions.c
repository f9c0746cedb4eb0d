#include "shared/mover/actions/actions.h"

#include "shared/mover/actions/ladder.h"
#include "shared/mover/actions/using.h"
#include "shared/mover/actions/volumes.h"
#include "shared/mover/context.h"

static void act(fh_step *step) {
    if (step->inputs.input.use) {
        fh_use(step);
    }
    if (step->world->shutting_doors) {
        fh_touch_doors(step);
    }
    if (step->world->cooked->action_count > 0 && fh_enter_volumes(step)) {
        fh_take_ladder(step);
    }
}

const fh_adjuster fh_adjuster_actions = {.name = "actions", .after = act};
