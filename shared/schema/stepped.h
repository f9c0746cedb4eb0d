/* The state of an object that has a step, as plain words like a pawn's, and the set of those that a
 * pawn's player predicts. */
#ifndef FH_SCHEMA_STEPPED_H
#define FH_SCHEMA_STEPPED_H

#include "shared/schema/layout.h"

#include <foothold/game.h>

/* A client spawns an object before the server has given it an id, so both ends know it by a key:
 * the event that it was spawned with, as its type's index plus one and its occurrence. The top bits
 * tell apart those that are still alive when the occurrence comes round again. */
enum { FH_KEY_BITS = 16, FH_KEY_LAP = 1 << 14 };

static inline int32_t fh_key_of(int event_type, uint8_t occurrence) {
    return (event_type + 1) << 8 | occurrence;
}

/* What the owner's client calls the object. The low half of a server's id is never 0. */
static inline fh_object_id fh_id_of_key(int32_t key) {
    return (fh_object_id)key << FH_KEY_BITS;
}

typedef struct fh_stepped_state {
    int32_t type;                       /* an index among the types of object */
    int32_t key;                        /* 0 unless a pawn spawned it */
    int32_t events;                     /* a wrapping count of those that it has emitted */
    int32_t words[FH_MAX_RECORD_WORDS]; /* by fh_stepped_layout; the rest are zero */
} fh_stepped_state;

/* The most that the wire needs for the three numbers before the words. */
enum { FH_STEPPED_HEAD_BITS = 6 + FH_KEY_BITS + 8 };

/* Oldest first. It is saved, sent, compared and restored along with its pawn's state. */
typedef struct fh_stepped_set {
    int count;
    fh_stepped_state items[FH_MAX_PREDICTED_OBJECTS];
} fh_stepped_set;

/* Whether any type of object has a step. */
bool fh_rules_step_objects(const fh_rules *rules);
/* No words, unless there is a type with that index and it has a step. */
fh_layout fh_stepped_layout(const fh_rules *rules, int type);
fh_point fh_stepped_position(const fh_rules *rules, int type, const int32_t *words);
/* As a game sees it, but with no data. */
fh_object fh_stepped_view(const fh_rules *rules, fh_object_id id, fh_pawn_id owner,
                          const fh_stepped_state *state);
/* Whether it is of a type that has a step, with every word in its range. */
bool fh_stepped_is_valid(const fh_rules *rules, const fh_stepped_state *state);
fh_difference fh_stepped_compare(const fh_rules *rules, const fh_stepped_state *first,
                                 const fh_stepped_state *second);

/* Completes the key of a new object, and adds it. False if a snapshot would have no room for it. */
bool fh_stepped_set_add(const fh_rules *rules, fh_stepped_set *set, fh_stepped_state *spawned);
/* The size of a struct that ends in a set at `offset`, for an array of them. If no type has a step,
 * the set is always empty, and its items are left off: so it may not be copied by assignment. */
size_t fh_size_with_stepped_set(const fh_rules *rules, size_t offset, size_t alignment);
void fh_stepped_set_copy(fh_stepped_set *to, const fh_stepped_set *from);
fh_difference fh_stepped_set_compare(const fh_rules *rules, const fh_stepped_set *first,
                                     const fh_stepped_set *second);

#endif
