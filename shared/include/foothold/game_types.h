/* A game's objects and messages as plain data. game.h has the calls that register and step them. */
#ifndef FOOTHOLD_GAME_TYPES_H
#define FOOTHOLD_GAME_TYPES_H

/* Not mover.h, which refuses -ffast-math: a file that only draws or plays a replay may use that. */
#include <foothold/parts.h>

FH_BEGIN_C

/* ---- Objects: pickups, projectiles, the score ---- */

/* One object in the middle of one tick. Only the one that its step is given may be passed on. */
typedef struct fh_object_step {
    const fh_world *world; /* as the tick begins */
    float seconds;         /* of a tick */
    fh_pawn_id owner;      /* or 0; that pawn may have left */
} fh_object_step;

/* The table holds up to 32 numbers in 256 bytes; a vector or a point counts as three. As in a
 * pawn's state, only the owner sees a field that lacks FH_FIELD_SHARED.
 *
 * The first FH_FIELD_POINT is where the object is, and only players near it are told of it. An
 * object without one reaches everybody, and outlasts a change of level. */
typedef struct fh_object_type {
    const char *name;
    fh_table table;
    float view_distance; /* 0 means the server's */
    float priority;      /* its share of a full link, against other objects; 0 means 1 */
    /* Changes `data`, the struct that the table describes, by one tick, and returns false to remove
     * the object. It needs a position. Like a part of the mover, it must depend only on what it is
     * given. NULL makes an object that only the server's rules change. */
    bool (*step)(fh_object_step *step, void *data);
} fh_object_type;

/* Valid until the next call that updates whatever it came from, or changes the object. */
typedef struct fh_object {
    fh_object_id id;
    const fh_object_type *type;
    const void *data; /* the struct that the table describes */
    /* On a client, the rest is zero unless the object is its own. */
    fh_pawn_id owner;
    const fh_event_type *cause; /* with the next, the owner's event that it was made for */
    uint8_t occurrence;
} fh_object;

typedef enum fh_object_news {
    FH_OBJECT_APPEARED, /* it is new, or has come into view */
    FH_OBJECT_REMOVED,
    FH_OBJECT_OUT_OF_VIEW /* also each object when the level changes or the client reconnects */
} fh_object_news;

/* Whether the server made an object for an event, such as a shot that the client predicted. */
static inline bool fh_object_answers(const fh_object *object, const fh_event *event) {
    return object->cause && object->cause == event->type && object->owner == event->pawn &&
           object->occurrence == event->occurrence;
}

/* ---- Messages ---- */

#define FH_MAX_MESSAGE_BYTES 900

/* The table may be empty, and has the same limits as an object's. */
typedef struct fh_message_type {
    const char *name;
    fh_table table;
    size_t max_bytes;  /* of text or other bytes after the fields, up to FH_MAX_MESSAGE_BYTES */
    bool unreliable;   /* it may be lost or overtaken; otherwise it arrives once, and in order */
    bool from_players; /* clients may send it too */
} fh_message_type;

/* One that has arrived lasts for the call that hands it over. */
typedef struct fh_message {
    const fh_message_type *type;
    const void *data;  /* the struct that the table describes; NULL sends zeros */
    const char *bytes; /* on arrival, a 0 follows them */
    size_t size;
    /* Filled in on arrival. */
    fh_pawn_id sender; /* 0 for the server */
    fh_tick tick;      /* the one that the sender was about to step, by its own word */
} fh_message;

FH_END_C
#endif
