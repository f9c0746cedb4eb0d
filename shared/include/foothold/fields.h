/* Field tables. A table describes a plain struct once; the library then quantises, sends, compares,
 * hashes, interpolates and prints it. A member that the table leaves out reads as zero. */
#ifndef FOOTHOLD_FIELDS_H
#define FOOTHOLD_FIELDS_H

#include <foothold/math.h>

FH_BEGIN_C

typedef enum fh_field_type {
    FH_FIELD_BOOL,
    FH_FIELD_INT,    /* int32_t */
    FH_FIELD_CHOICE, /* int32_t or an enum of that size, an index into `choices` */
    FH_FIELD_FLOAT,  /* float, not double */
    FH_FIELD_ANGLE,  /* float degrees; wraps, in steps of 360 / 65536 */
    FH_FIELD_VEC3,
    FH_FIELD_POINT,
    FH_FIELD_MODE, /* these three point to something registered, or are NULL */
    FH_FIELD_CURVE,
    FH_FIELD_PRESET,
    /* A bool, in inputs only. Each time that it is handed in as true is one press, which reads as
     * true in exactly one tick. A press that reaches the server over 250 ms late is skipped. */
    FH_FIELD_PRESS
} fh_field_type;

enum {
    FH_FIELD_SHARED = 1,    /* state that every player sees; otherwise only the pawn's owner does */
    FH_FIELD_TRANSIENT = 2, /* state that is zero again at the start of each tick */
    /* Input, such as a trigger, that lets fh_server_aim tell what its player saw. */
    FH_FIELD_AIMED = 4,
    /* State or an object's field, such as a grapple's anchor, that is drawn at one value and then
     * at the next, and never between or beyond them. */
    FH_FIELD_JUMPS = 8,
    FH_FIELD_LASTING = 16, /* state, such as a team, that a respawn or a change of level keeps */
    /* State, input or an order's data that decides how the pawn moves, and is no secret from
     * players who are near enough to predict it. */
    FH_FIELD_MOVEMENT = 32
};

typedef struct fh_field {
    const char *name;
    fh_field_type type;
    size_t offset;
    /* Numbers are clamped to this range, and a narrow one saves bytes. Both 0 means any value.
     * With only one given, the other is 0. A default outside the range is refused. */
    float min, max;
    float step; /* what a float or vector is rounded to; 0 keeps every bit */
    unsigned flags;
    float shared_step;          /* how coarsely other players see it; 0 means as the owner does */
    const char *const *choices; /* ends with NULL */
} fh_field;

/* {FH_FIELD(my_state, stamina, FH_FIELD_FLOAT), .max = 100, .step = 0.01F}
 * If the member is not of that type, registering the table fails and names it. */
#define FH_FIELD(owner, member, field_type)                                                        \
    .name = #member, .type = (field_type),                                                         \
    .offset = FH_IMPL_MEMBER_SUITS(owner, member, field_type) ? offsetof(owner, member)            \
                                                              : FH_IMPL_UNSUITED_MEMBER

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
    /* A new pawn's state, or the settings' values. NULL means zeros, clamped to each range. */
    const void *defaults;
} fh_block;

FH_END_C

/* ---- How FH_FIELD checks a member's type; before C11 and C++11, only its size. A game has no need
 * of what follows. ---- */

struct fh_mode;
struct fh_curve;
struct fh_preset;

/* Stands for the offset of a member that is of another type. */
#define FH_IMPL_UNSUITED_MEMBER SIZE_MAX

/* Sets of field types, a bit for each. A type of the game's own may be a vector, a point or a
 * pointer, so its size decides. */
#define FH_IMPL_AS(type) (1U << FH_FIELD_##type)
#define FH_IMPL_AS_FLAG (FH_IMPL_AS(BOOL) | FH_IMPL_AS(PRESS))
#define FH_IMPL_AS_WHOLE (FH_IMPL_AS(INT) | FH_IMPL_AS(CHOICE))
#define FH_IMPL_AS_REAL (FH_IMPL_AS(FLOAT) | FH_IMPL_AS(ANGLE))
#define FH_IMPL_AS_TRIPLE (FH_IMPL_AS(VEC3) | FH_IMPL_AS(POINT))
#define FH_IMPL_AS_PART (FH_IMPL_AS(MODE) | FH_IMPL_AS(CURVE) | FH_IMPL_AS(PRESET))
#define FH_IMPL_AS_OTHER (FH_IMPL_AS_TRIPLE | FH_IMPL_AS_PART)

/* The types that are known, each with the field types that it could be if its size is right. An
 * array counts as a pointer to its first item. */
#define FH_IMPL_MEMBER_TYPES(X)                                                                    \
    X(bool, FH_IMPL_AS_FLAG)                                                                       \
    X(int, FH_IMPL_AS_WHOLE)                                                                       \
    X(unsigned, FH_IMPL_AS_WHOLE)                                                                  \
    X(long, FH_IMPL_AS_WHOLE)                                                                      \
    X(unsigned long, FH_IMPL_AS_WHOLE)                                                             \
    X(long long, 0U)                                                                               \
    X(unsigned long long, 0U)                                                                      \
    X(float, FH_IMPL_AS_REAL)                                                                      \
    X(double, 0U)                                                                                  \
    X(long double, 0U)                                                                             \
    X(fh_vec3, FH_IMPL_AS(VEC3))                                                                   \
    X(fh_point, FH_IMPL_AS(POINT))                                                                 \
    FH_IMPL_POINTER_TYPES(X, float, FH_IMPL_AS(VEC3))                                              \
    FH_IMPL_POINTER_TYPES(X, int32_t, FH_IMPL_AS(POINT))                                           \
    FH_IMPL_POINTER_TYPES(X, char, 0U)                                                             \
    FH_IMPL_POINTER_TYPES(X, uint8_t, 0U)                                                          \
    FH_IMPL_POINTER_TYPES(X, int16_t, 0U)                                                          \
    FH_IMPL_POINTER_TYPES(X, uint16_t, 0U)                                                         \
    FH_IMPL_POINTER_TYPES(X, struct fh_mode, FH_IMPL_AS(MODE))                                     \
    FH_IMPL_POINTER_TYPES(X, struct fh_curve, FH_IMPL_AS(CURVE))                                   \
    FH_IMPL_POINTER_TYPES(X, struct fh_preset, FH_IMPL_AS(PRESET))

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types. */
#define FH_IMPL_POINTER_TYPES(X, item, types) X(item *, types) X(const item *, types)

#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
#include <type_traits>
#include <utility>

#define FH_IMPL_IF_SAME(known, types) std::is_same<T, known>::value ? (types):
template <typename T> constexpr unsigned fh_impl_types_for() {
    return FH_IMPL_MEMBER_TYPES(FH_IMPL_IF_SAME)(
        std::is_enum<T>::value || std::is_integral<T>::value ? FH_IMPL_AS_WHOLE : FH_IMPL_AS_OTHER);
}
}
#define FH_IMPL_MEMBER(owner, member) std::declval<owner &>().member
#define FH_IMPL_TYPES_FOR(value) fh_impl_types_for<typename std::decay<decltype(value)>::type>()
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define FH_IMPL_IF_SAME(known, types)                                                              \
    known:                                                                                         \
    (types),
#define FH_IMPL_MEMBER(owner, member) ((owner *)0)->member
#define FH_IMPL_TYPES_FOR(value)                                                                   \
    _Generic(value, FH_IMPL_MEMBER_TYPES(FH_IMPL_IF_SAME) default : FH_IMPL_AS_OTHER)
#else
#define FH_IMPL_MEMBER(owner, member) ((owner *)0)->member
#define FH_IMPL_TYPES_FOR(value) (~0U)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* The field types whose member has that size. */
#define FH_IMPL_TYPES_OF_SIZE(size)                                                                \
    (((size) == sizeof(bool)) * FH_IMPL_AS_FLAG |                                                  \
     ((size) == sizeof(int32_t)) * (FH_IMPL_AS_WHOLE | FH_IMPL_AS_REAL) |                          \
     ((size) == sizeof(fh_point)) * FH_IMPL_AS_TRIPLE |                                            \
     ((size) == sizeof(void *)) * FH_IMPL_AS_PART)
#define FH_IMPL_MEMBER_SUITS(owner, member, type)                                                  \
    ((FH_IMPL_TYPES_FOR(FH_IMPL_MEMBER(owner, member)) &                                           \
      FH_IMPL_TYPES_OF_SIZE(                                                                       \
          sizeof(FH_IMPL_MEMBER(owner, member))) /* NOLINT(bugprone-sizeof-expression) */          \
      & 1U << (type) % 32) != 0)

#endif
