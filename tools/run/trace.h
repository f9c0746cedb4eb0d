/* The trace: one line of JSON for each pawn at each tick, and on request for each body. */
#ifndef FH_RUN_TRACE_H
#define FH_RUN_TRACE_H

#include "shared/mover/step.h"
#include "shared/schema/body_layout.h"
#include "tools/run/field_value.h"

#include <stdio.h>

typedef struct fh_trace_event {
    const char *type, *detail;
    int32_t value;
    const fh_table *table; /* of its data, or NULL; it needs the line's `rules` */
    const int32_t *data;
} fh_trace_event;

typedef struct fh_trace_line {
    fh_tick tick;
    int64_t pawn;
    const char *name; /* NULL leaves it out */
    double position[3], velocity[3], yaw, move[2];
    const char *mode;
    bool crouched;
    const fh_trace_event *events;
    int event_count;
    uint64_t hash;
    /* With these, the line shows the fields of a game's state. */
    const fh_rules *rules;
    const fh_state *state;
} fh_trace_line;

/* As JSON, the way that a scenario gives it. */
void fh_trace_write_value(FILE *out, const fh_field_value *value);
void fh_trace_write(FILE *out, const fh_trace_line *line);
/* Writes the state that a step left, as tick `tick` of pawn `index`. */
void fh_trace_print(FILE *out, const fh_world *world, fh_tick tick, int index, fh_pawn_id pawn,
                    const fh_state *state, const fh_step_result *result);
/* A body goes by its name, or by its id if that is NULL or empty. */
void fh_trace_write_body(FILE *out, fh_tick tick, const char *name, const fh_saved_body *body);

#endif
