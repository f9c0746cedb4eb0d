#include "shared/sim/impact.h"

#include <foothold/game.h>

static const fh_field fields[] = {
    {FH_FIELD(fh_body_impact, body, FH_FIELD_INT), .max = FH_MAX_BODIES},
    {FH_FIELD(fh_body_impact, solid, FH_FIELD_INT), .max = FH_MAX_SOLIDS + FH_MAX_BODIES},
    {FH_FIELD(fh_body_impact, position, FH_FIELD_POINT)},
    {FH_FIELD(fh_body_impact, speed, FH_FIELD_FLOAT), .max = 64,
     .step = 1.0F / FH_IMPACT_SPEED_UNITS}};

const fh_event_type fh_event_body_impact = {"body_impact",
                                            .data = FH_TABLE(fh_body_impact, fields)};

fh_step_event fh_impact_of(fh_body_id body, const fh_body_state *state) {
    fh_point at = state->pose.position;
    return (fh_step_event){FH_IMPACT_EVENT,
                           (uint8_t)state->impacts,
                           body,
                           {state->impact_solid, at.x, at.y, at.z, state->impact_speed}};
}

fh_event fh_event_from_impact(fh_tick tick, fh_step_event impact) {
    fh_event event = {
        0, &fh_event_body_impact, impact.occurrence, FH_EVENT_FINAL, tick, impact.value, ""};
    const int32_t *words = impact.data;
    fh_body_impact data = {impact.value,
                           words[0],
                           {words[1], words[2], words[3]},
                           (float)words[4] / FH_IMPACT_SPEED_UNITS};
    memcpy(event.data, &data, sizeof data);
    return event;
}
