/* Field tables. A table describes a plain struct once; the library then quantises, sends, compares,
 * hashes, interpolates and prints it. A member that the table leaves out reads as zero. */
#ifndef FOOTHOLD_FIELDS_H
#define FOOTHOLD_FIELDS_H

#include <foothold/math.h>

FH_BEGIN_C

typedef enum fh_field_type {
    FH_FIELD_BOOL,
    FH_FIELD_INT,    /* int32_t */
    FH_FIELD_CHOICE, /* int32_t, an index into `choices` */
    FH_FIELD_FLOAT,
    FH_FIELD_ANGLE, /* float degrees; wraps, in steps of 360 / 65536 */
    FH_FIELD_VEC3,
    FH_FIELD_POINT,
    FH_FIELD_MODE, /* these three point to something registered, or are NULL */
    FH_FIELD_CURVE,
    FH_FIELD_PRESET,
    /* A bool, in inputs only. Each time it is handed in as true counts as one press, and each press
     * reads as true in exactly one tick. One that reaches the server over 250 ms late is skipped.
     */
    FH_FIELD_PRESS
} fh_field_type;

enum {
    FH_FIELD_SHARED = 1,    /* state that every player sees; otherwise only the pawn's owner does */
    FH_FIELD_TRANSIENT = 2, /* state that is zero again at the start of each tick */
    FH_FIELD_AIMED =
        4 /* input, such as a trigger, that lets fh_server_aim tell what its player saw */
};

typedef struct fh_field {
    const char *name;
    fh_field_type type;
    size_t offset;
    /* Numbers are clamped to this range, and a narrow one saves bytes. Both 0 means any value. */
    float min, max;
    float step; /* what a float or vector is rounded to; 0 keeps every bit */
    unsigned flags;
    float shared_step;          /* how coarsely other players see it; 0 means as the owner does */
    const char *const *choices; /* ends with NULL */
} fh_field;

/* {FH_FIELD(my_state, stamina, FH_FIELD_FLOAT), .max = 100, .step = 0.01F} */
#define FH_FIELD(owner, member, field_type)                                                        \
    .name = #member, .type = (field_type), .offset = offsetof(owner, member)

typedef struct fh_table {
    size_t size;
    const fh_field *fields;
    int field_count;
} fh_table;

#define FH_TABLE(owner, fields)                                                                    \
    { sizeof(owner), (fields), FH_COUNT(fields) }

/* A named struct that extends every pawn's state, input or settings. */
typedef struct fh_block {
    const char *name;
    fh_table table;
    const void *defaults; /* a new pawn's state, or the settings' values; NULL means zeros */
} fh_block;

FH_END_C
#endif
