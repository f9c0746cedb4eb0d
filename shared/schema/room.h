/* A game's room in the registry. It is counted apart from what the built-in parts use, so that a
 * release can add parts and take nothing from a game that was written for an earlier one. */
#ifndef FH_SCHEMA_ROOM_H
#define FH_SCHEMA_ROOM_H

#include "shared/schema/registry.h"

/* Declares all that is registered so far built in. It fails if that leaves a game less than its
 * room, and then the limit that the message names is to be raised. */
bool fh_rules_seal(fh_rules *rules, fh_error *error);
/* Whether what was registered after the seal is within a game's room. */
bool fh_rules_check_room(const fh_rules *rules, fh_error *error);

#endif
