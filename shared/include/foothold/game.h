/* What a game adds to its pawns: objects, messages and casts. Both ends register the same types, in
 * the same order. game_server.h and game_client.h put them to use. */
#ifndef FOOTHOLD_GAME_H
#define FOOTHOLD_GAME_H

#include <foothold/game_types.h>
#include <foothold/mover.h>

FH_BEGIN_C

/* ---- Casts: the same shot on the server and on its player's client ---- */

/* What a player had on its screen as it made an input. */
typedef struct fh_aim {
    fh_pawn_id pawn;
    fh_tick tick;      /* of the input */
    fh_point position; /* where its own pawn was drawn */
    float view_yaw, view_pitch;
    fh_vec3 direction;     /* of that view, at unit length */
    double rewind_seconds; /* from `tick` back to when it saw the other pawns */
} fh_aim;

typedef struct fh_cast {
    fh_point from; /* the centre of what is cast */
    fh_vec3 travel;
    float radius;      /* 0 for a ray, or else a sphere is swept... */
    float height;      /* ...or an upright capsule, if this is more than its width */
    uint32_t layers;   /* of the solids that stop it; 0 passes through them all */
    fh_pawn_id ignore; /* such as the shooter */
    /* Meets pawns where this player drew them, and never its own. NULL means where they are. */
    const fh_aim *aim;
} fh_cast;

typedef struct fh_cast_hit {
    fh_pawn_id pawn; /* 0 if it was a solid */
    fh_hit hit;
} fh_cast_hit;

/* ---- Objects with a step: rockets, grenades, mines ---- */

/* From a pawn's step: makes an object that the pawn owns, and emits `cause`. The object first steps
 * in the next tick. The owner's client predicts it, under an id of that client's own, and gets the
 * event as predicted and then as confirmed or cancelled. `data` may be NULL for zeros. */
FH_API void fh_step_spawn(fh_step *step, const fh_object_type *type, const void *data,
                          const fh_event_type *cause);

typedef struct fh_touched_pawn {
    fh_pawn_id pawn;
    fh_capsule capsule;
} fh_touched_pawn;

/* The first pawn or solid in the way. Objects step before the pawns, and meet them where the last
 * tick left them. The cast may not have an aim. `hit` may be NULL. */
FH_API bool fh_object_cast(fh_object_step *step, const fh_cast *cast, fh_cast_hit *hit);
/* Stores up to `capacity` of the pawns that a capsule touches, by rising id; returns how many. */
FH_API int fh_object_overlap(fh_object_step *step, fh_capsule capsule, fh_touched_pawn *pawns,
                             int capacity);
/* The pawn takes it in this same tick, if it is in play. */
FH_API void fh_object_order(fh_object_step *step, fh_pawn_id pawn, const fh_order *order);
/* With the struct that the type's table describes. NULL means zeros. */
FH_API void fh_object_emit(fh_object_step *step, const fh_event_type *type, const void *data);

/* ---- Rigid bodies. world.h adds, moves and lists them. ---- */

typedef struct fh_touched_body {
    fh_body_id body;
    fh_point position; /* of its centre */
    float mass;
} fh_touched_body;

/* As fh_object_overlap. An object's casts meet bodies as they do solids: see fh_body_of_solid. */
FH_API int fh_object_overlap_bodies(fh_object_step *step, fh_capsule capsule,
                                    fh_touched_body *bodies, int capacity);
/* As fh_world_push_body, in this same tick. */
FH_API void fh_object_push_body(fh_object_step *step, fh_body_id body, fh_vec3 impulse,
                                const fh_point *at);

typedef struct fh_body_impact {
    fh_body_id body;
    fh_solid_id solid; /* that it struck, which may be another body's */
    fh_point position; /* of its centre */
    float speed;       /* at which they closed */
} fh_body_impact;

/* Its data is an fh_body_impact. It has no pawn, and is known by its occurrence and its value,
 * which is the body. */
FH_API const fh_event_type fh_event_body_impact;

/* ---- Counting and registering ---- */

/* Counts that only rise. */
typedef struct fh_game_stats {
    uint64_t messages_sent; /* once for each recipient */
    uint64_t messages_received;
    uint64_t messages_dropped; /* for want of room, or as part of a flood */
    uint64_t object_updates, object_bytes;
    /* Not counts, but the present. */
    int objects;
    int messages_waiting; /* reliable, and not yet acknowledged */
} fh_game_stats;

FH_API bool fh_rules_add_object(fh_rules *rules, const fh_object_type *type, fh_error *error);
FH_API bool fh_rules_add_message(fh_rules *rules, const fh_message_type *type, fh_error *error);

FH_END_C
#endif
