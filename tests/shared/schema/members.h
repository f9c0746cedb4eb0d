/* Which members FH_FIELD takes for which field types. It is compiled as C by the tests, and as C++
 * by `make lint`, since each language has its own way to tell. */
#ifndef FH_TESTS_MEMBERS_H
#define FH_TESTS_MEMBERS_H

#include <assert.h>
#include <foothold/mover.h>

typedef enum suit { CLUBS, HEARTS } suit;

typedef struct own_vector {
    float x, y, z;
} own_vector;

typedef struct members {
    bool flag;
    uint8_t byte;
    int16_t narrow;
    int32_t whole;
    fh_pawn_id id;
    suit choice;
    int64_t wide;
    float real;
    double precise;
    fh_vec3 vector;
    fh_point point;
    float reals[3];
    int32_t wholes[3];
    own_vector own;
    float pair[2];
    uint8_t bytes[4];
    const char *text;
    const fh_mode *mode;
    const fh_curve *curve;
    fh_preset *preset;
    const void *anything;
} members;

#define IF_SUITS(member, type)                                                                     \
    (FH_IMPL_MEMBER_SUITS(members, member, FH_FIELD_##type) * FH_IMPL_AS(type))
#define TAKEN_AS(member, types)                                                                    \
    static_assert((IF_SUITS(member, BOOL) | IF_SUITS(member, INT) | IF_SUITS(member, CHOICE) |     \
                   IF_SUITS(member, FLOAT) | IF_SUITS(member, ANGLE) | IF_SUITS(member, VEC3) |    \
                   IF_SUITS(member, POINT) | IF_SUITS(member, MODE) | IF_SUITS(member, CURVE) |    \
                   IF_SUITS(member, PRESET) | IF_SUITS(member, PRESS)) == (types),                 \
                  #member)

TAKEN_AS(flag, FH_IMPL_AS(BOOL) | FH_IMPL_AS(PRESS));
TAKEN_AS(byte, 0);
TAKEN_AS(narrow, 0);
TAKEN_AS(whole, FH_IMPL_AS(INT) | FH_IMPL_AS(CHOICE));
TAKEN_AS(id, FH_IMPL_AS(INT) | FH_IMPL_AS(CHOICE));
TAKEN_AS(choice, FH_IMPL_AS(INT) | FH_IMPL_AS(CHOICE));
TAKEN_AS(wide, 0);
TAKEN_AS(real, FH_IMPL_AS(FLOAT) | FH_IMPL_AS(ANGLE));
TAKEN_AS(precise, 0);
TAKEN_AS(vector, FH_IMPL_AS(VEC3));
TAKEN_AS(vector.y, FH_IMPL_AS(FLOAT) | FH_IMPL_AS(ANGLE));
TAKEN_AS(point, FH_IMPL_AS(POINT));
TAKEN_AS(reals, FH_IMPL_AS(VEC3));
TAKEN_AS(reals[1], FH_IMPL_AS(FLOAT) | FH_IMPL_AS(ANGLE));
TAKEN_AS(wholes, FH_IMPL_AS(POINT));
TAKEN_AS(own, FH_IMPL_AS(VEC3) | FH_IMPL_AS(POINT));
TAKEN_AS(pair, 0);
TAKEN_AS(bytes, 0);
TAKEN_AS(text, 0);
TAKEN_AS(mode, FH_IMPL_AS(MODE));
TAKEN_AS(curve, FH_IMPL_AS(CURVE));
TAKEN_AS(preset, FH_IMPL_AS(PRESET));
TAKEN_AS(anything, FH_IMPL_AS(MODE) | FH_IMPL_AS(CURVE) | FH_IMPL_AS(PRESET));

#endif
