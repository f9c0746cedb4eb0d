/* Checking an order and quantising it, the same inside a step and out. */
#ifndef FH_SCHEMA_PACK_ORDER_H
#define FH_SCHEMA_PACK_ORDER_H

#include "shared/schema/registry.h"

/* What is wrong, and the name of what it is wrong with. Both NULL if nothing is. */
typedef struct fh_order_flaw {
    const char *text, *subject;
} fh_order_flaw;

/* Leaves the handle at 0. */
fh_order_flaw fh_pack_order(const fh_rules *rules, int tick_rate, const fh_order *order,
                            fh_packed_order *packed);
/* Whether it waits or runs in one of a pawn's slots, as all do but an effect with no delay. */
bool fh_order_takes_slot(const fh_rules *rules, const fh_packed_order *order);
/* The slot that has a handle, or -1. */
int fh_slot_of_handle(const fh_core_state *core, fh_handle handle);

#endif
