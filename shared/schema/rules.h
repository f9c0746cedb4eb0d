/* What the netcode and the tools need to know of the registered types. */
#ifndef FH_SCHEMA_RULES_H
#define FH_SCHEMA_RULES_H

#include "shared/schema/layout.h"

#include <foothold/program.h>

/* NULL gives the built-in ones. */
fh_rules *fh_rules_copy(const fh_rules *rules, fh_error *error);

/* All zero if they hold no game, or are NULL. */
const fh_game *fh_rules_game(const fh_rules *rules);

fh_layout fh_state_layout(const fh_rules *rules);
fh_layout fh_command_layout(const fh_rules *rules);
/* The words of an fh_packed_order. */
fh_layout fh_order_layout(const fh_rules *rules);
/* The data of the event with that index. Most have no words. */
fh_layout fh_event_layout(const fh_rules *rules, int index);

/* By index from 0, and NULL past the last. A state's `mode` is a mode's index, and bit n of its
 * `tags` is tag n. */
const fh_event_type *fh_rules_event(const fh_rules *rules, int index);
const fh_mode *fh_rules_mode(const fh_rules *rules, int index);
const fh_tag *fh_rules_tag(const fh_rules *rules, int index);
/* Of a registered part. Unlike the definition's own, it is unique within its kind. */
const char *fh_rules_name(const fh_rules *rules, const void *def);

#define FH_MANIFEST_GAME "game"

/* One line for each registered thing, and a last one for the game, if there is one. Two ends agree
 * if all their lines do. */
typedef struct fh_manifest_line {
    const char *kind; /* "mode", "state block" and so on */
    const char *name;
    uint64_t hash; /* of all that the library can see of it: fields, flags, samples */
} fh_manifest_line;

/* False past the last line. */
bool fh_rules_manifest(const fh_rules *rules, int index, fh_manifest_line *line);

/* Whether a setting exists and can take that value. If not, the message gives the range or the
 * nearest name. `rules` may be NULL. */
bool fh_rules_check_setting(const fh_rules *rules, fh_setting setting, fh_error *error);

#endif
