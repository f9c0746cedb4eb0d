/* Reading a scenario's orders, and the curves and presets that they name. Faults stick to the file.
 */
#ifndef FH_RUN_ORDERS_H
#define FH_RUN_ORDERS_H

#include "shared/base/json.h"

#include <foothold/mover.h>

/* Both register what they read. It lives as long as the file. */
void fh_read_curves(fh_json object, fh_rules *rules);
void fh_read_presets(fh_json object, fh_rules *rules);

/* Any registered effect, move or modifier, with its data read through the type's field table. The
 * object may also hold "name" and "surprise", which are left to the caller. */
fh_order fh_read_order(fh_json object, const fh_rules *rules, int tick_rate);

#endif
