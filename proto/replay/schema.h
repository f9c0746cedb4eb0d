/* What a replay says of itself: enough to show it without the simulation that recorded it. */
#ifndef FH_REPLAY_SCHEMA_H
#define FH_REPLAY_SCHEMA_H

#include "shared/base/bytes.h"
#include "shared/mover/step.h"

enum { FH_EXTERNAL_WORDS = sizeof(fh_external_input) / sizeof(int32_t) };

typedef struct fh_names {
    const char **names;
    int count;
} fh_names;

typedef struct fh_schema {
    const char *release;
    uint64_t simulation_hash; /* of the built-in run */
    uint64_t types_hash;      /* of the registered types */
    int tick_rate;
    fh_layout state, command, external;
    fh_names modes, tags, events;
    fh_layout *event_data; /* for each of those */
    /* For each type of object, with no words unless it has a step. There are none unless one has.
     */
    fh_layout *objects;
    int object_count;
    fh_layout body; /* with no words if its ticks have no list of bodies */
    fh_arena memory;
} fh_schema;

/* Both fill a zeroed schema, which is to be freed even if they fail. */
bool fh_schema_describe(fh_schema *schema, const fh_rules *rules, int tick_rate, fh_error *error);
bool fh_schema_read(fh_schema *schema, uint32_t version, fh_byte_reader *reader);
void fh_schema_write(const fh_schema *schema, fh_byte_writer *writer);
void fh_schema_free(fh_schema *schema);

/* Fails with FH_ERROR_REFUSED, saying why, unless this build with `rules` steps as the recorder
 * did.
 */
bool fh_schema_check(const fh_schema *schema, const fh_rules *rules, fh_error *error);

/* The index of the first word of that name from `start` on, wrapping round; or -1. */
int fh_layout_find(fh_layout layout, const char *name, int start);
void fh_layout_write(fh_layout layout, fh_byte_writer *writer);
fh_layout fh_layout_read(fh_byte_reader *reader, int most, fh_arena *memory);

/* A recorded pawn as it is shown. Its fields are found by name in the replay's own tables, so this
 * needs no simulation, and works for a replay that another release or game recorded. */

/* A field that the replay lacks reads as zero. */
typedef struct fh_recorded_pawn {
    double position[3]; /* of the bottom of the capsule */
    double velocity[3];
    double intent[3]; /* the input in world space, after guides */
    double yaw, pitch, roll;
    double radius, height;
    const char *mode; /* lives as long as the schema */
    bool crouched;
    int warps; /* if it differs between two ticks, the pawn must not be drawn between them */
} fh_recorded_pawn;

enum { FH_RECORDED_PAWN_FIELDS = 17 };

/* Where each field is in the states of one replay. */
typedef struct fh_recorded_pawn_map {
    const fh_schema *schema;
    int words[FH_RECORDED_PAWN_FIELDS];
    uint32_t crouching; /* that tag's bit, or 0 */
} fh_recorded_pawn_map;

fh_recorded_pawn_map fh_recorded_pawn_map_of(const fh_schema *schema);
fh_recorded_pawn fh_recorded_pawn_of(const fh_recorded_pawn_map *map, const fh_state *state);

#endif
