/* A pawn from the outside, the same under every back end: the input that steers it, the orders that
 * act on it, the events that it reports, and the view of it that a game draws. */
#ifndef FOOTHOLD_PAWN_H
#define FOOTHOLD_PAWN_H

#include <foothold/fields.h>

FH_BEGIN_C

typedef struct fh_world fh_world;
typedef struct fh_state fh_state;
typedef struct fh_mode fh_mode;
typedef struct fh_move fh_move;
typedef struct fh_modifier fh_modifier;
typedef struct fh_effect fh_effect;

/* Registered things are known by the address of their definition, which must therefore outlive
 * whatever uses it: make it `static const`. */
typedef struct fh_tag {
    const char *name;
} fh_tag;

#define FH_MAX_EVENT_BYTES 64

typedef struct fh_event_type {
    const char *name;
    bool owner_only; /* not worth sending to other players */
    /* What fh_step_emit_data sends along: up to 8 numbers in FH_MAX_EVENT_BYTES, where a vector or
     * a point counts as three. Whoever gets the event gets every field. */
    fh_table data;
} fh_event_type;

/* ---- Input ---- */

typedef struct fh_input {
    /* In the view's frame: +X is right, -Z is up the screen. Its length, up to 1, is the share of
     * full speed. See fh_direction_vector for keys. */
    fh_vec3 move;
    bool move_is_velocity; /* `move` is in m/s instead, still capped at the mode's speed */
    bool move_on_platform; /* the view's yaw counts from the platform that the pawn rides */
    bool gamepad;          /* guides leave a gamepad alone */
    float view_yaw;
    float view_pitch; /* up is positive; swimming and flying follow it */
    bool face;        /* turn toward `face_yaw`, not toward where the pawn is told to move */
    float face_yaw;
    bool crouch;         /* held */
    bool jump;           /* a press: true once, not for as long as the key is down */
    bool dash;           /* a press */
    const fh_mode *mode; /* a suggestion, taken only if that mode is open to input */
    bool use;            /* a press: it opens a door, or boards or leaves a vehicle */
} fh_input;

/* What the driver of a vehicle asks of it. */
typedef struct fh_vehicle_controls {
    fh_vec3 move; /* in the view's frame, with a length of up to 1; guides leave it alone */
    float view_yaw, view_pitch;
    bool jump, dash; /* pressed in that tick */
    bool crouch;
} fh_vehicle_controls;

/* ---- Orders ---- */

/* Names one queued move, modifier or effect of one pawn. Never 0. */
typedef uint32_t fh_handle;

/* How a layered move combines with the mode's wish. Of the overrides, the highest priority wins,
 * then the newest; moves that add count unless their priority is below the winner's. */
typedef enum fh_mix {
    FH_MIX_DEFAULT, /* whatever the move's type says */
    /* For one tick, an impulse. For longer, a current that carries the pawn and then lets go. */
    FH_MIX_ADD,
    FH_MIX_OVERRIDE_VELOCITY,
    FH_MIX_OVERRIDE_ALL,       /* turning too; the mode is not even asked */
    FH_MIX_OVERRIDE_HORIZONTAL /* all but the vertical velocity */
} fh_mix;

/* What becomes of the pawn's velocity when a layered move ends. */
typedef enum fh_finish {
    FH_FINISH_KEEP,
    FH_FINISH_SET,  /* to `finish_velocity` */
    FH_FINISH_CLAMP /* horizontal speed, to `finish_speed` */
} fh_finish;

#define FH_UNTIL_CANCELLED (-1.0F)

/* Set exactly one of `effect`, `move` and `modifier`; parts.h has the built-in ones. */
typedef struct fh_order {
    const fh_effect *effect;
    const fh_move *move;
    const fh_modifier *modifier;
    const void *data; /* the struct that the type's table describes; NULL means zeros */
    float delay;      /* before it starts */
    /* Seconds, or FH_UNTIL_CANCELLED. 0 means one tick for a move, and no end for a modifier. */
    float duration;
    fh_mix mix;
    int priority; /* -128 to 127 */
    fh_finish finish;
    fh_vec3 finish_velocity;
    float finish_speed;
} fh_order;

/* ---- Events ---- */

/* Never 0. An id goes stale when its object is removed. See game.h. */
typedef uint32_t fh_object_id;

typedef enum fh_certainty {
    FH_EVENT_FINAL,     /* it happened, and is delivered only this once */
    FH_EVENT_PREDICTED, /* a client foresaw it; one of the next two follows */
    FH_EVENT_CONFIRMED,
    FH_EVENT_CANCELLED
} fh_certainty;

/* Pawn, object, type and occurrence identify an event, even when a rollback moves it by a tick. */
typedef struct fh_event {
    fh_pawn_id pawn;
    const fh_event_type *type;
    uint8_t occurrence;
    fh_certainty certainty;
    fh_tick tick;
    int32_t value;      /* its meaning is the type's */
    const char *detail; /* the guide, mode, kind or the like that `value` names, or "" */
    unsigned char data[FH_MAX_EVENT_BYTES]; /* see fh_event_read */
    /* The object whose step emitted it, or 0. `pawn` is then that object's owner. */
    fh_object_id object;
} fh_event;

/* If the event is of that type, copies the struct that the type's table describes to `out`. A
 * confirmed event holds the server's values, which may differ from the predicted ones. */
FH_API bool fh_event_read(const fh_event *event, const fh_event_type *type, void *out);

/* ---- The view ---- */

/* Valid until the next call that updates whatever it came from. */
typedef struct fh_pawn {
    fh_pawn_id id;
    const char *name;
    bool is_local;
    fh_point position; /* the bottom of the capsule */
    fh_vec3 velocity;  /* relative to the platform that it rides, if any */
    float yaw, pitch, roll;
    float radius, height;
    const fh_mode *mode;
    /* 0 while it is in play. For a spectator's, the pawn that it follows, or else its own id. */
    fh_pawn_id watching;
    const fh_world *world;
    const fh_state *state;            /* opaque: read it through the functions below */
    const struct fh_command *command; /* opaque: the input of its last tick, or NULL if unknown */
    /* Where its player looks, from its input; up is positive. `pitch` is the tilt of its body.
     * On a client it is 0 for other pawns, unless the server has `share_view_pitch`. */
    float view_pitch;
} fh_pawn;

/* Copies a block of the pawn's state to `out`. Of another player's pawn, a client knows only the
 * shared fields; the rest read as zero. False if the block is not registered as state. */
FH_API bool fh_pawn_read(const fh_pawn *pawn, const fh_block *block, void *out);
FH_API bool fh_pawn_has_tag(const fh_pawn *pawn, const fh_tag *tag);
/* Whether a move, modifier or delayed effect is still waiting or running. */
FH_API bool fh_pawn_has_order(const fh_pawn *pawn, fh_handle handle);
/* Where the pawn will be after each of the next `count` intervals if it keeps its present input,
 * for animation. It runs the real step on a copy, with all that was held in the last tick and with
 * no presses. A client does not know the input of a pawn that it interpolates, and asks for the
 * velocity that it shows. */
FH_API void fh_pawn_trajectory(const fh_pawn *pawn, float interval, fh_point *out, int count);

/* ---- Hooks ---- */

typedef struct fh_tick_info {
    fh_tick tick;
    bool resimulating;
    bool first_resimulated;
} fh_tick_info;

/* Called outside the step, once for each simulated pawn; they can look but not touch. */
typedef struct fh_hooks {
    void (*before_tick)(void *user, const fh_pawn *pawn, fh_tick_info info);
    void (*after_tick)(void *user, const fh_pawn *pawn, fh_tick_info info);
    /* The pawn has been put back to the server's state, and is about to be resimulated. */
    void (*after_rollback)(void *user, const fh_pawn *pawn, fh_tick_info info);
    /* An update has run all its ticks. */
    void (*frame_final)(void *user, const fh_pawn *pawn, fh_tick_info info);
    void *user;
} fh_hooks;

FH_END_C
#endif
