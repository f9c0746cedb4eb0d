/* The registered vehicles, by the name that a body's `drive` gives. */
#ifndef FH_SCHEMA_VEHICLES_H
#define FH_SCHEMA_VEHICLES_H

#include <foothold/physics.h>

/* NULL if there is none. */
const fh_vehicle *fh_find_vehicle(const fh_rules *rules, const char *name);
/* "" is no vehicle, and passes. The message suggests the nearest name. */
bool fh_check_vehicle(const fh_rules *rules, const char *name, fh_error *error);

#endif
