/* Extending the mover. A part is a table of functions with no state of its own, registered in the
 * same order on both ends. It is then predicted, rolled back and checked like the built-in ones,
 * which use nothing but this interface.
 *
 * A part's functions run inside the step: many times for one tick, and on any thread. They must
 * depend only on what `step` gives them, keep what they remember in a state block or in their own
 * data, and use only the maths that math.h allows. Any function in a table may be NULL.
 *
 * One tick:
 *     modifiers, before; then adjusters, before
 *     while time is left:
 *         effects
 *         wish = adjust(mix(layered moves, mode))
 *         a transition fires ? switch mode : the mode carries out the wish
 *     modifiers, after; then the level's actions; then adjusters, after
 *
 * A mistake inside a step, such as a full queue, a stale handle or a NaN, is refused, leaves the
 * pawn valid, and is reported to the back end's logger. */
#ifndef FOOTHOLD_MOVER_H
#define FOOTHOLD_MOVER_H

#include <foothold/parts.h>

/* Define FH_NO_PARTS_HERE in a file that needs this header but has no code that runs in a step. */
#if defined(__FAST_MATH__) && !defined(FH_NO_PARTS_HERE)
#error "-ffast-math breaks the promise that every machine computes the same bits"
#endif

FH_BEGIN_C

/* One pawn in the middle of one tick. It, and what it hands out, last only for the call. */
typedef struct fh_step fh_step;

/* ---- Kinds of part ---- */

#define FH_MAX_PART_TAGS 4

typedef struct fh_wish {
    fh_vec3 velocity;    /* to move at, and to keep */
    fh_vec3 drift;       /* to move at as well, but not to keep */
    fh_vec3 turn;        /* degrees a second about X, Y and Z; the mover applies it */
    const fh_mode *mode; /* a mode to switch to first */
} fh_wish;

struct fh_mode {
    const char *name;
    const fh_tag *tags[FH_MAX_PART_TAGS];
    bool open_to_input; /* a player's input may ask for it */
    bool ignores_push;  /* other pawns do not move it */
    void (*activate)(fh_step *step);
    void (*deactivate)(fh_step *step);
    /* Says what the pawn wants. `wish` arrives holding the present velocity. */
    void (*propose)(fh_step *step, fh_wish *wish);
    /* Moves the pawn, and returns the seconds that it did not use, which go to the mode that it
     * switched to. NULL means fh_step_slide. */
    float (*execute)(fh_step *step, const fh_wish *wish);
};

/* The mode's own transitions are tried before the global ones; then higher priority goes first,
 * then the one registered last. Each fires at most once a tick, and takes no time. */
typedef struct fh_transition {
    const char *name;
    const fh_mode *from; /* NULL makes it global */
    const fh_mode *to;   /* NULL stays in the mode */
    int priority;
    bool reenter; /* may fire while already in `to`, and restarts it */
    bool first_substep_only;
    bool (*test)(fh_step *step, const fh_wish *wish);
    void (*trigger)(fh_step *step); /* runs before the switch */
} fh_transition;

/* A running move or modifier. */
typedef struct fh_instance {
    fh_handle handle;
    void *data;     /* may be changed, and is kept */
    float elapsed;  /* at the start of this substep */
    float duration; /* negative if it has no end */
    fh_mix mix;     /* a move may change this, for this substep */
} fh_instance;

/* A type's data holds up to 12 numbers; a vector or a point counts as three. */
struct fh_move {
    const char *name;
    fh_table data;
    const fh_tag *tags[FH_MAX_PART_TAGS];
    fh_mix mix;
    void (*start)(fh_step *step, fh_instance *move);
    /* `wish` arrives zeroed. Returns false to take no part in this substep. */
    bool (*propose)(fh_step *step, fh_instance *move, fh_wish *wish);
    void (*end)(fh_step *step, fh_instance *move);
};

struct fh_modifier {
    const char *name;
    fh_table data;
    const fh_tag *tags[FH_MAX_PART_TAGS];
    /* A pawn holds one of each type, unless this says that two differ. */
    bool (*differ)(const void *data, const void *other);
    void (*start)(fh_step *step, fh_instance *modifier);
    void (*before)(fh_step *step, fh_instance *modifier); /* also straight after `start` */
    void (*after)(fh_step *step, fh_instance *modifier);
    /* Holds off the end of one that has expired or been cancelled. */
    bool (*may_end)(fh_step *step, fh_instance *modifier);
    void (*end)(fh_step *step, fh_instance *modifier);
};

struct fh_effect {
    const char *name;
    fh_table data;
    void (*apply)(fh_step *step, const void *data);
};

/* Acts on every pawn that is in play, whatever its mode, in the order of registering. */
typedef struct fh_adjuster {
    const char *name;
    /* Has the last word on every wish. A tick can have several, one for each substep. */
    void (*adjust)(fh_step *step, fh_wish *wish);
    /* Each runs exactly once a tick, so this is where to count down, spend stamina or fire. A
     * change to the input or settings in `before` holds for the whole tick. */
    void (*before)(fh_step *step);
    void (*after)(fh_step *step); /* once the pawn has moved */
} fh_adjuster;

/* ---- Registering ---- */

/* Whatever is given the rules copies them, so register everything first. The definitions are not
 * copied. Register a tag, mode or curve before whatever points to it. Names are made of letters,
 * digits and underscores, and are unique within their kind. A game may take the name of a built-in
 * part or setting that release 0.1 did not have. */
FH_API fh_rules *fh_rules_create(fh_error *error);
FH_API void fh_rules_destroy(fh_rules *rules);

FH_API bool fh_rules_add_state(fh_rules *rules, const fh_block *block, fh_error *error);
FH_API bool fh_rules_add_input(fh_rules *rules, const fh_block *block, fh_error *error);
/* Each field becomes a setting of that name, which levels and --set can change. */
FH_API bool fh_rules_add_settings(fh_rules *rules, const fh_block *block, fh_error *error);
FH_API bool fh_rules_add_tag(fh_rules *rules, const fh_tag *tag, fh_error *error);
FH_API bool fh_rules_add_event(fh_rules *rules, const fh_event_type *type, fh_error *error);
FH_API bool fh_rules_add_mode(fh_rules *rules, const fh_mode *mode, fh_error *error);
FH_API bool fh_rules_add_transition(fh_rules *rules, const fh_transition *transition,
                                    fh_error *error);
FH_API bool fh_rules_add_move(fh_rules *rules, const fh_move *move, fh_error *error);
FH_API bool fh_rules_add_modifier(fh_rules *rules, const fh_modifier *modifier, fh_error *error);
FH_API bool fh_rules_add_effect(fh_rules *rules, const fh_effect *effect, fh_error *error);
FH_API bool fh_rules_add_adjuster(fh_rules *rules, const fh_adjuster *adjuster, fh_error *error);
FH_API bool fh_rules_add_curve(fh_rules *rules, const fh_curve *curve, fh_error *error);
FH_API bool fh_rules_add_preset(fh_rules *rules, const fh_preset *preset, fh_error *error);

/* ---- Time, input, settings and blocks ---- */

FH_API const fh_world *fh_step_world(const fh_step *step);
/* The tick that is being stepped, and whose pawn this is. Both ends agree on them. */
FH_API fh_tick fh_step_tick(const fh_step *step);
FH_API fh_pawn_id fh_step_pawn_id(const fh_step *step);
/* The seconds left in this tick, which the present substep has to cover. */
FH_API float fh_step_seconds(const fh_step *step);
FH_API float fh_step_tick_seconds(const fh_step *step);

/* Clear a press to keep later parts from seeing it. */
FH_API fh_input *fh_step_input(fh_step *step);
/* The input's move in the world's frame, after guides. In an adjuster's `before`, guides have yet
 * to steer it. */
FH_API fh_vec3 fh_step_intent(const fh_step *step);
/* The velocity that the input asks for, given the mode's top speed. */
FH_API fh_vec3 fh_step_wanted_velocity(const fh_step *step, float top_speed);
/* The turn, for a wish, toward where the input wants the pawn to face. */
FH_API fh_vec3 fh_step_wanted_turn(const fh_step *step);
/* The last direction that the pawn was told to move in; at first, its facing. */
FH_API fh_vec3 fh_step_last_direction(const fh_step *step);
/* False if the pawn has no moving target. */
FH_API bool fh_step_target(const fh_step *step, fh_point *target);

FH_API const fh_settings *fh_step_settings(const fh_step *step);
/* A state, input or settings block as its struct. Changes to state are kept; changes to input or
 * settings last for the rest of the tick. */
FH_API void *fh_step_block(fh_step *step, const fh_block *block);
/* For the rest of the tick. */
FH_API void fh_step_apply_preset(fh_step *step, const fh_preset *preset);
/* From 0 up to but not including 1, from a generator in the pawn's state. */
FH_API float fh_step_random(fh_step *step);

/* ---- The pawn ---- */

FH_API fh_capsule fh_step_capsule(const fh_step *step);
FH_API fh_point fh_step_position(const fh_step *step);
FH_API fh_vec3 fh_step_velocity(const fh_step *step);
/* Pitch, yaw and roll as x, y and z. The capsule stays upright. */
FH_API fh_vec3 fh_step_orientation(const fh_step *step);
FH_API fh_vec3 fh_step_angular_velocity(const fh_step *step);
/* 0 while on the ground. It stops counting after about two seconds. */
FH_API float fh_step_seconds_unsupported(const fh_step *step);
/* Whether it is falling, and walked off the ground at most `coyote_time` ago. */
FH_API bool fh_step_in_coyote_time(const fh_step *step);
FH_API fh_solid_id fh_step_base(const fh_step *step);

/* Moves the pawn without looking for obstacles. */
FH_API void fh_step_set_position(fh_step *step, fh_point position);
/* Likewise, but nobody draws the way between, and the pawn lets go of its base. */
FH_API void fh_step_warp(fh_step *step, fh_point position);
FH_API void fh_step_set_velocity(fh_step *step, fh_vec3 velocity);
FH_API void fh_step_set_orientation(fh_step *step, fh_vec3 orientation);
/* Rides a solid, if it is one that moves, until the mode changes. Velocity is relative to the base,
 * and the pawn keeps the base's velocity on leaving. */
FH_API void fh_step_set_base(fh_step *step, fh_solid_id solid);
/* Lets go of the base without keeping its velocity. */
FH_API void fh_step_drop_base(fh_step *step);

FH_API bool fh_step_has_tag(const fh_step *step, const fh_tag *tag);
/* For the rest of the tick, and visible on the pawn until the next. */
FH_API void fh_step_add_tag(fh_step *step, const fh_tag *tag);
FH_API void fh_step_emit(fh_step *step, const fh_event_type *type, int32_t value);
/* With the struct that the type's table describes, and a value of 0. NULL means zeros. */
FH_API void fh_step_emit_data(fh_step *step, const fh_event_type *type, const void *data);

/* ---- Modes and orders ---- */

FH_API const fh_mode *fh_step_mode(const fh_step *step);
/* The mode queued for the next tick, or else the present one. */
FH_API const fh_mode *fh_step_next_mode(const fh_step *step);
/* At once. False if the mode is disabled. */
FH_API bool fh_step_switch_mode(fh_step *step, const fh_mode *mode);
FH_API void fh_step_queue_mode(fh_step *step, const fh_mode *mode, bool reenter);
FH_API void fh_step_enable_mode(fh_step *step, const fh_mode *mode, bool enabled);
/* For the rest of the tick, `substitute` runs whenever the pawn is in `mode`. */
FH_API void fh_step_substitute_mode(fh_step *step, const fh_mode *mode, const fh_mode *substitute);

/* A pawn holds up to 6 moves, modifiers and delayed effects in all. Ordering a modifier that it
 * already holds renews that one. Returns 0 on failure. */
FH_API fh_handle fh_step_order(fh_step *step, const fh_order *order);
FH_API bool fh_step_cancel(fh_step *step, fh_handle handle);
/* The newest move or modifier of a type, or 0. */
FH_API fh_handle fh_step_find_order(const fh_step *step, const void *type);
/* A move's or modifier's data, or NULL if the handle is stale. */
FH_API void *fh_step_order_data(fh_step *step, fh_handle handle);

/* ---- Moving and looking. Sweeps stop 2 mm short of a surface. `hit` may be NULL. ---- */

typedef struct fh_motion {
    fh_vec3 velocity;   /* what is left of the wish's velocity after the surfaces met */
    float seconds_left; /* not used, because the pawn landed */
    bool supported;
    fh_hit floor; /* if supported */
} fh_motion;

typedef enum fh_slide_style {
    FH_SLIDE_FREE, /* along whatever is in the way */
    FH_SLIDE_FALL, /* likewise, but slopes add no upward speed */
    FH_SLIDE_LAND, /* like falling, and stops on ground that supports the pawn */
    FH_SLIDE_FLAT, /* horizontally only */
    FH_SLIDE_WALK, /* along the ground, up and down steps and slopes, at horizontal speed */
    FH_SLIDE_SWIM  /* like FH_SLIDE_FREE, and up the steps that a walk would take */
} fh_slide_style;

/* Clears any overlap, moves the pawn for the rest of the tick, and sets its velocity. */
FH_API fh_motion fh_step_slide(fh_step *step, const fh_wish *wish, fh_slide_style style);
/* Moves the pawn up, along `travel` and down onto ground at most a step higher, if it can. */
FH_API bool fh_step_up(fh_step *step, fh_vec3 travel, uint32_t layers);
/* The ground that would support the pawn within `depth` below it. */
FH_API bool fh_step_floor(fh_step *step, float depth, fh_hit *hit);
FH_API bool fh_step_walkable(const fh_step *step, fh_vec3 normal);

FH_API bool fh_step_ray(fh_step *step, fh_point from, fh_vec3 travel, uint32_t layers, fh_hit *hit);
/* Ignores the surfaces that the capsule starts inside. */
FH_API bool fh_step_sweep(fh_step *step, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                          fh_hit *hit);
/* Where a capsule ends up if it slides along what is in its way. The pawn does not move. */
FH_API fh_point fh_step_slide_capsule(fh_step *step, fh_capsule capsule, fh_vec3 travel,
                                      uint32_t layers);
FH_API bool fh_step_overlaps(fh_step *step, fh_capsule capsule, uint32_t layers);
/* Moves a capsule to the nearest place found within `reach` where it fits. */
FH_API bool fh_step_find_room(fh_step *step, fh_capsule *capsule, float reach, uint32_t layers);

/* Solids are seen where they are at the end of the tick. */
FH_API bool fh_step_solid(const fh_step *step, fh_solid_id solid, fh_solid_info *info);
FH_API fh_vec3 fh_step_solid_velocity(const fh_step *step, fh_solid_id solid, fh_point at);
/* Between the world and a solid's own frame, in which a point stays put as the solid moves. */
FH_API fh_point fh_step_to_solid(const fh_step *step, fh_solid_id solid, fh_point point);
FH_API fh_point fh_step_from_solid(const fh_step *step, fh_solid_id solid, fh_point point);

/* Asks a door to open from the next tick, with those of its name and their targets. It costs
 * nothing to ask in every tick, and that holds the door open. Any other solid is ignored. */
FH_API void fh_step_open_door(fh_step *step, fh_solid_id door);

FH_END_C
#endif
