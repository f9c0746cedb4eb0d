/* Errors, logging and the names that every other header uses.
 *
 * Conventions of the whole library:
 * - Metres, seconds and degrees. Y is up, north is -Z, east is +X. Yaw 0 faces north and grows
 *   counter-clockwise seen from above.
 * - A function that can fail returns false, 0 or NULL and fills its last argument, an fh_error,
 *   which may be NULL. A failed call changes nothing.
 * - `_create` pairs with `_destroy`, which accepts NULL. Arguments are copied unless stated.
 * - Start a `_def` from its `_defaults` function and any other struct from zero, so that your code
 *   keeps working when the struct gains members.
 * - An object belongs to one thread at a time. The library never prints, sleeps or exits.
 * - Every name here stays in later releases, but for those that start with FH_IMPL_ or fh_impl_. */
#ifndef FOOTHOLD_BASE_H
#define FOOTHOLD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FH_BEGIN_C extern "C" {
#define FH_END_C }
#else
#define FH_BEGIN_C
#define FH_END_C
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define FH_API extern __attribute__((visibility("default")))
#else
#define FH_API extern
#endif

#define FH_VERSION "0.2.0"
/* The number in the shared library's soname. It rises when a public struct changes its layout. */
#define FH_SOVERSION 1
#define FH_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

FH_BEGIN_C

typedef enum fh_status {
    FH_OK,
    FH_ERROR_INVALID,   /* a bad argument, file or message */
    FH_ERROR_NOT_FOUND, /* an unknown name or a stale handle */
    FH_ERROR_LIMIT,     /* past a stated limit */
    FH_ERROR_MEMORY,
    FH_ERROR_IO,
    FH_ERROR_NETWORK,
    FH_ERROR_REFUSED, /* the other end said no */
    FH_ERROR_CHECK    /* a test ran, and failed */
} fh_status;

typedef struct fh_error {
    fh_status status;
    char message[512]; /* one line for a person, naming the place and the cause */
} fh_error;

typedef enum fh_log_level { FH_LOG_DEBUG, FH_LOG_INFO, FH_LOG_WARNING, FH_LOG_ERROR } fh_log_level;

/* Zeroed, it discards. A message is one line without control characters. */
typedef struct fh_logger {
    void (*write)(void *user, fh_log_level level, const char *message);
    void *user;
} fh_logger;

/* State T is the result of T steps; whatever happens "at tick T" acts on the step from T to T+1. */
typedef uint64_t fh_tick;

/* Never 0 for a pawn. An id goes stale when its pawn is removed. */
typedef uint32_t fh_pawn_id;
/* A rigid body. Those of a level count from 1, in its order. 0 is none. */
typedef int32_t fh_body_id;

/* The types that make up a game's movement: see mover.h. NULL means the built-in ones alone. */
typedef struct fh_rules fh_rules;

FH_END_C
#endif
