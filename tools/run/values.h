/* Values that several parts of a scenario hold. Faults stick to the file. */
#ifndef FH_RUN_VALUES_H
#define FH_RUN_VALUES_H

#include "shared/base/json.h"
#include "shared/schema/registry.h"

enum { FH_MOST_DEGREES = 3600 };

bool fh_has_key(fh_json object, const char *key);
/* Faults if the object has `key` but not `partner`. */
void fh_refuse_alone(fh_json object, const char *key, const char *partner);

/* An absent value is zero. */
fh_point fh_read_point(fh_json value);
fh_vec3 fh_read_vector(fh_json value, double min, double max);
float fh_read_angle(fh_json value, double most, float fallback);
/* The definition of the registered part that a text names, or NULL. */
const void *fh_read_part(fh_json value, const fh_rules *rules, fh_kind kind);
/* Fills `names` with those of a kind's parts, by index, and ends it with NULL. */
void fh_list_parts(const fh_rules *rules, fh_kind kind,
                   const char *names[FH_MAX_PARTS_OF_A_KIND + 1]);

#endif
