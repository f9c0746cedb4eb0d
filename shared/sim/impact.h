/* A body's impacts, as events. Its state counts them, so each end can tell of one from the states
 * that it has, and an impact needs no message of its own. */
#ifndef FH_SIM_IMPACT_H
#define FH_SIM_IMPACT_H

#include "shared/mover/step.h"

/* As a step event's type. No registered type has it. */
enum { FH_IMPACT_EVENT = UINT8_MAX };

/* The last impact that the state has counted. */
fh_step_event fh_impact_of(fh_body_id body, const fh_body_state *state);
/* As a game sees it, as FH_EVENT_FINAL. */
fh_event fh_event_from_impact(fh_tick tick, fh_step_event impact);

#endif
