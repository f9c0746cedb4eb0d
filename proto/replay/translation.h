/* From the types that a replay describes to those of a program's rules. They are matched by name,
 * so one path serves the rules that recorded it, a later version of them, and none at all. */
#ifndef FH_REPLAY_TRANSLATION_H
#define FH_REPLAY_TRANSLATION_H

#include "proto/replay/journal.h"
#include "proto/replay/schema.h"

typedef struct fh_word_map {
    fh_layout from, to;
    int *sources; /* for each word of `to`, its place in `from`, or -1 */
} fh_word_map;

/* The result is in range, whatever the file held. A word with no source is zero. */
void fh_word_map_apply(const fh_word_map *map, const int32_t *from, int32_t *to);

/* Of an event, an object or a message. */
typedef struct fh_translated_type {
    const void *def; /* the rules' own, or a stand-in */
    const fh_table *table;
    fh_word_map map;
} fh_translated_type;

/* Each array goes by the replay's indices. */
typedef struct fh_translation {
    const fh_rules *rules;
    const fh_schema *schema;
    bool is_foreign;
    fh_word_map state, command;
    const fh_mode **modes;
    uint64_t *tags; /* the rules' bit, or 0 */
    fh_translated_type *events, *objects, *messages;
    fh_catalog catalog;
    fh_arena memory;
} fh_translation;

/* Set the first three members first. All that it is given must outlive it. Free it even if this
 * fails. */
bool fh_translation_init(fh_translation *translation, const fh_journal *journal, fh_error *error);
void fh_translation_free(fh_translation *translation);

/* Returns the mode to show, which the state cannot name if the rules lack it. */
const fh_mode *fh_translate_state(const fh_translation *translation, const fh_state *recorded,
                                  fh_state *state);
/* NULL if the replay has no event of that name. */
const fh_event_type *fh_translate_event_name(const fh_translation *translation, const char *name);

#endif
