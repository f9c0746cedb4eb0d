/* Reading the parts of a scenario. Faults stick to the file. */
#ifndef FH_RUN_READ_H
#define FH_RUN_READ_H

#include "shared/schema/field_lookup.h"
#include "tools/run/scenario.h"

enum { FH_MOST_DEGREES = 3600 };

bool fh_has_key(fh_json object, const char *key);
/* Faults if the object has `key` but not `partner`. */
void fh_refuse_alone(fh_json object, const char *key, const char *partner);
/* It lives as long as the file. NULL only after a fault. */
void *fh_keep_copy(fh_json value, const void *data, size_t size);

typedef struct fh_timed_entry {
    int tick, place;
    fh_json value;
} fh_timed_entry;

/* A list's entries by tick, then as they were written. */
const fh_timed_entry *fh_read_timed(fh_json list, int most, const char *const *keys, int *count);

/* An absent value is zero. */
fh_point fh_read_point(fh_json value);
fh_vec3 fh_read_vector(fh_json value, double min, double max);
float fh_read_angle(fh_json value, double most, float fallback);
/* The definition of the registered part that a text names, or NULL. */
const void *fh_read_part(fh_json value, const fh_rules *rules, fh_kind kind);
/* Fills `names` with those of a kind's parts, by index, and ends it with NULL. */
void fh_list_parts(const fh_rules *rules, fh_kind kind,
                   const char *names[FH_MAX_PARTS_OF_A_KIND + 1]);
/* Into its place in `owner`, the struct that the field's table describes. */
void fh_read_field(fh_json value, const fh_rules *rules, const fh_field *field, void *owner);
/* The game's state or input field that a member's key names; all NULL after a fault. */
fh_named_field fh_read_field_key(fh_json member, const fh_rules *rules, fh_kind kind);

/* Both register what they read. It lives as long as the file. */
void fh_read_curves(fh_json object, fh_rules *rules);
void fh_read_presets(fh_json object, fh_rules *rules);

/* Any registered effect, move or modifier, with its data read through the type's field table. The
 * object may also hold "name" and "surprise", which are left to the caller. */
fh_order fh_read_order(fh_json object, const fh_rules *rules, int tick_rate);

/* NULL if the value is absent. */
const fh_expectation *fh_read_expectation(fh_json value, const fh_rules *rules);
fh_scenario_pawn fh_read_script(fh_json pawn, const fh_scenario *scenario);
const fh_world_entry *fh_read_world_entries(fh_json list, const fh_scenario *scenario, int *count);

#endif
