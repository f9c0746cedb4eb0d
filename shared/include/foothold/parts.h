/* The built-in parts. Every fh_rules starts with all of them. */
#ifndef FOOTHOLD_PARTS_H
#define FOOTHOLD_PARTS_H

#include <foothold/world.h>

FH_BEGIN_C

/* ---- Modes ---- */

FH_API const fh_mode fh_mode_walking;
FH_API const fh_mode fh_mode_falling; /* also slides down steep ground */
FH_API const fh_mode fh_mode_flying;
FH_API const fh_mode fh_mode_planar; /* top-down, with no gravity */
FH_API const fh_mode fh_mode_swimming;
/* The cheap mode for crowds: it trusts its input to stay on a path, and collides with nothing. */
FH_API const fh_mode fh_mode_nav_walking;
FH_API const fh_mode fh_mode_mantling;
FH_API const fh_mode fh_mode_climbing; /* on a ladder */
FH_API const fh_mode fh_mode_seated;   /* in a vehicle, which is its base */

/* ---- Tags ---- */

FH_API const fh_tag fh_tag_on_ground, fh_tag_in_air, fh_tag_falling, fh_tag_flying;
FH_API const fh_tag fh_tag_swimming, fh_tag_crouching, fh_tag_nav_walking, fh_tag_mantling;
FH_API const fh_tag fh_tag_root_motion;
FH_API const fh_tag fh_tag_no_landing; /* a falling pawn slides over the ground */
FH_API const fh_tag fh_tag_skip_root_motion, fh_tag_skip_vertical_root_motion;

/* ---- Events, with what their value or detail holds ---- */

FH_API const fh_event_type fh_event_jump;
FH_API const fh_event_type fh_event_land; /* downward speed in cm/s */
FH_API const fh_event_type fh_event_dash;
FH_API const fh_event_type fh_event_launch;
FH_API const fh_event_type fh_event_guide_enter;  /* the guide */
FH_API const fh_event_type fh_event_guide_exit;   /* the guide */
FH_API const fh_event_type fh_event_mantle_start; /* the fh_mantle_kind */
FH_API const fh_event_type fh_event_mantle_end;   /* 1 if it reached the top, 0 if cut short */
FH_API const fh_event_type fh_event_teleport;     /* 1 if it found room, 0 if the pawn stayed */
FH_API const fh_event_type fh_event_respawn;
FH_API const fh_event_type fh_event_impact;     /* speed into a wall or ceiling in cm/s */
FH_API const fh_event_type fh_event_mode;       /* the new mode */
FH_API const fh_event_type fh_event_stance;     /* 1 for crouching, 0 for standing */
FH_API const fh_event_type fh_event_base;       /* the fh_solid_id now ridden */
FH_API const fh_event_type fh_event_tags;       /* they changed; ask fh_pawn_has_tag */
FH_API const fh_event_type fh_event_transition; /* the transition that fired */
FH_API const fh_event_type fh_event_use;        /* the fh_solid_id of the door or vehicle */
FH_API const fh_event_type fh_event_action;     /* the index of the volume that acted */

/* ---- Curves ---- */

/* Evenly spaced samples, joined by straight lines. */
typedef struct fh_curve {
    const char *name;
    const fh_vec3 *samples;
    const float *yaws; /* optional, for root motion: how far the pawn has turned at each sample */
    int sample_count;
} fh_curve;

/* `progress` runs from 0 to 1. `yaw` may be NULL. */
FH_API fh_vec3 fh_curve_sample(const fh_curve *curve, float progress, float *yaw);

/* ---- Instant effects ---- */

typedef struct fh_teleport {
    fh_point position; /* if the pawn does not fit, room is sought within 2 m */
    bool turn;
    float yaw;
    bool keep_velocity;
} fh_teleport;

typedef struct fh_impulse {
    fh_vec3 velocity;
    bool add; /* to the present velocity, instead of replacing it */
} fh_impulse;

typedef struct fh_jump {
    float speed;
} fh_jump;

typedef struct fh_mode_choice {
    const fh_mode *mode;
    bool reenter; /* when queuing: restart the mode if the pawn is already in it */
} fh_mode_choice;

typedef struct fh_cancel {
    int32_t handle;
} fh_cancel;

FH_API const fh_effect fh_effect_teleport;     /* fh_teleport */
FH_API const fh_effect fh_effect_launch;       /* fh_impulse; leaves the ground or a mantle */
FH_API const fh_effect fh_effect_velocity;     /* fh_impulse; stays in its mode */
FH_API const fh_effect fh_effect_jump;         /* fh_jump */
FH_API const fh_effect fh_effect_queue_mode;   /* fh_mode_choice; starts next tick */
FH_API const fh_effect fh_effect_enable_mode;  /* fh_mode_choice */
FH_API const fh_effect fh_effect_disable_mode; /* fh_mode_choice; it can no longer be entered */
FH_API const fh_effect fh_effect_cancel;       /* fh_cancel */

/* ---- Layered moves. The order's duration is the time that one takes. ---- */

typedef struct fh_linear {
    fh_vec3 velocity;
} fh_linear;

/* `from` is filled in when the move starts. */
typedef struct fh_journey {
    fh_point to;
    float arc_height; /* jump-to: how far the middle of the path rises above a straight line */
    fh_point from;
} fh_journey;

typedef struct fh_radial {
    fh_point centre;
    float radius; /* the push fades to nothing here */
    float speed;  /* negative pulls */
} fh_radial;

typedef struct fh_multi_jump {
    int32_t air_jumps;
    float speed;
    int32_t used;
} fh_multi_jump;

/* Follows a curve of offsets in the pawn's frame at the start, -Z forward. */
typedef struct fh_root_motion {
    const fh_curve *curve;
    bool warp; /* stretch the path so that it ends on `target` */
    fh_point target;
    fh_point from; /* this and the next are filled in when the move starts */
    float from_yaw;
} fh_root_motion;

/* Walks at full speed in one of the eight directions, counted from north. It ends after the
 * order's duration, or once it has covered `distance`; a wall does not make it last longer. */
typedef struct fh_stride {
    int32_t direction;
    float distance; /* 0 for no limit */
    float speed;    /* filled in when the move starts */
} fh_stride;

FH_API const fh_move fh_move_linear;      /* fh_linear */
FH_API const fh_move fh_move_dash;        /* fh_linear; horizontal, and what the button orders */
FH_API const fh_move fh_move_jump;        /* fh_jump; holds the upward speed */
FH_API const fh_move fh_move_jump_to;     /* fh_journey */
FH_API const fh_move fh_move_to;          /* fh_journey */
FH_API const fh_move fh_move_chase;       /* no data; arrives at the pawn's moving target */
FH_API const fh_move fh_move_radial;      /* fh_radial */
FH_API const fh_move fh_move_multi_jump;  /* fh_multi_jump; lets jump be pressed in the air */
FH_API const fh_move fh_move_launch;      /* fh_linear; leaves the ground */
FH_API const fh_move fh_move_root_motion; /* fh_root_motion */
FH_API const fh_move fh_move_stride;      /* fh_stride */

/* ---- Modifiers ---- */

typedef struct fh_stance {
    bool while_held; /* end when crouch is released; otherwise by time or by being cancelled */
} fh_stance;

/* Named values for some settings. */
typedef struct fh_preset {
    const char *name;
    const fh_setting *settings;
    int setting_count;
} fh_preset;

typedef struct fh_settings_swap {
    const fh_preset *preset;
} fh_settings_swap;

typedef struct fh_stand_in {
    const fh_mode *mode;
    const fh_mode *substitute;
} fh_stand_in;

FH_API const fh_modifier fh_modifier_stance;        /* fh_stance; ends only where there is room */
FH_API const fh_modifier fh_modifier_settings_swap; /* fh_settings_swap; one for each preset */
FH_API const fh_modifier fh_modifier_stand_in;      /* fh_stand_in; one for each mode */

/* ---- Mantling ---- */

typedef enum fh_mantle_kind {
    FH_MANTLE_NONE,
    FH_MANTLE_LOW,
    FH_MANTLE_HIGH,
    FH_MANTLE_FALLING_CATCH
} fh_mantle_kind;

/* For driving an animation; every player sees it. Read it with fh_pawn_read. */
typedef struct fh_mantle {
    int32_t kind;
    float progress; /* 0 to 1 */
} fh_mantle;

FH_API const fh_block fh_mantle_block;

/* ---- Using ---- */

/* The door or vehicle that a press of `use` would act on now, for a prompt; or 0. For any pawn that
 * is seated, it is that pawn's vehicle. */
FH_API fh_solid_id fh_pawn_usable(const fh_pawn *pawn);

/* ---- Settings. The manual gives each one's default and range. ---- */

typedef enum fh_walk_style { FH_WALK_DIRECT, FH_WALK_SPRING, FH_WALK_SMOOTHED } fh_walk_style;

typedef struct fh_settings {
    float radius, height, crouch_height;
    float max_speed, crouch_speed, fly_speed, swim_speed;
    float acceleration, deceleration, air_control, turn_rate;
    float gravity, jump_speed, max_fall_speed;
    float step_height, max_slope;
    float dash_speed, dash_time;
    int32_t walk_style;
    float walk_smoothing_time;
    const fh_mode *starting_mode;
    int32_t layers;
    bool pawn_collision;

    bool guides;
    float guide_blend_time;

    bool mantle;
    float mantle_min_height, mantle_max_height, mantle_reach;
    float mantle_air_min_height, mantle_air_max_height, mantle_air_reach;
    float mantle_high_height, mantle_depth, mantle_max_wall_angle, mantle_max_base_speed;
    float mantle_min_time, mantle_max_time, mantle_blend_time;
    /* A sample's x is horizontal progress and its y vertical, from 0 to 1. NULL is built in. */
    const fh_curve *mantle_low_curve, *mantle_high_curve, *mantle_catch_curve;

    float min_tread;
    float coyote_time, jump_buffer_time;
    bool pawn_solid;

    float use_reach, climb_speed;
    float pawn_mass;  /* kilograms, as rigid bodies feel it */
    float push_force; /* newtons, with which it pushes a body */
} fh_settings;

FH_API const fh_block fh_settings_block;

FH_END_C
#endif
