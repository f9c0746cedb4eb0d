/* The inside of a step, shared by the files that make one up. */
#ifndef FH_MOVER_CONTEXT_H
#define FH_MOVER_CONTEXT_H

#include "shared/collision/slide.h"
#include "shared/mover/step.h"
#include "shared/schema/table.h"
#include "shared/world/world.h"

/* The indexes that these built-in parts have in any rules, so that a step need not look them up. */
typedef enum fh_first_tag {
    FH_TAG_ON_GROUND,
    FH_TAG_IN_AIR,
    FH_TAG_FALLING,
    FH_TAG_FLYING,
    FH_TAG_SWIMMING,
    FH_TAG_CROUCHING,
    FH_TAG_NAV_WALKING,
    FH_TAG_MANTLING,
    FH_TAG_ROOT_MOTION,
    FH_TAG_NO_LANDING
} fh_first_tag;

enum {
    FH_TRANSITION_JUMP,
    FH_TRANSITION_MANTLE,
    FH_TRANSITION_DASH,
    FH_TRANSITION_CROUCH,
    FH_TRANSITION_ENTER_WATER,
    FH_TRANSITION_LEAVE_WATER
};

struct fh_step {
    /* Cleared for each tick. */
    uint64_t fired;       /* transitions */
    uint64_t open_blocks; /* state blocks that have been unpacked */
    uint32_t switches;    /* of mode, so far */
    uint64_t order_tags, tick_tags;
    uint64_t replaced; /* modes that have a substitute */
    /* The base that the tick began on, if its velocity is still the pawn's. */
    fh_solid_id left_base;
    int effect_count, effects_done;
    bool has_orders;    /* some slot has been in use during this tick */
    bool may_be_buried; /* it may lie wholly inside a solid, where it touches no surface */
    bool has_slid;
    fh_vec3 intent;
    fh_vec3 push; /* what is left of it */
    /* The key of the pawn that the tick began on, if that one's velocity is still this one's. */
    int32_t carrier;
    bool has_head_below, is_on_head;

    /* Set for each tick. */
    const fh_world *world;
    const fh_rules *rules;
    fh_workspace *workspace;
    fh_nearby *nearby; /* the workspace's */
    /* What queries meet, and what the pawn does. With no body near, both are the world's. */
    const fh_scene *scene, *obstacles;
    fh_pawn_id pawn;
    fh_state *state; /* changed in place, but for `velocity`, which is written when the tick ends */
    fh_core_state *core;
    fh_point began_at;
    int32_t began_warps;
    bool is_new; /* this is its first step */
    const fh_external_input *external;
    fh_step_result *result;
    const fh_block_memory *settings; /* the world's, until a part asks to change them */
    const fh_part *mode;
    float seconds; /* left */
    fh_vec3 velocity;

    /* Not cleared for each tick: each is written before it is read. */
    fh_point carried_to;
    fh_vec3 seat;       /* on the carrier's head, from its middle */
    int32_t head_level; /* the Y of the floor that the head below makes */
    int32_t head_warps; /* the pawn has left that behind once its count differs from this */
    const fh_part *substitutes[FH_MAX_MODES];
    fh_packed_order effects[FH_MAX_EFFECTS_A_TICK];
    fh_data_memory order_data[FH_MAX_ORDERS];
    fh_block_memory inputs, blocks, own_settings, discard;
};

/* Records a mistake. Both texts must outlive the step. */
void fh_step_fault(fh_step *step, const char *fault, const char *subject);
/* The part that `def` is registered as; or, with a fault, NULL if it is not of that kind. */
const fh_part *fh_step_part(fh_step *step, const void *def, fh_kind kind);

/* True if finite; otherwise a fault that names `subject`. */
static inline bool fh_step_accepts(fh_step *step, fh_vec3 v, const char *subject) {
    if (!fh_is_finite_vec(v)) {
        fh_step_fault(step, "a part gave a number that is not finite", subject);
        return false;
    }
    return true;
}

static inline fh_filter fh_step_filter(const fh_step *step, uint32_t layers) {
    return (fh_filter){step->scene, FH_TICK_END, layers};
}

/* For the pawn's own moves. */
static inline fh_filter fh_own_filter(const fh_step *step, uint32_t layers) {
    return (fh_filter){step->obstacles, FH_TICK_END, layers};
}

/* NULL unless it is a solid that moves, or a body in the external input. */
static inline const fh_platform *fh_step_platform(const fh_step *step, fh_solid_id solid) {
    return fh_is_body(solid) ? fh_scene_body(step->scene, solid)
                             : fh_moving_platform(step->world, solid);
}

static inline const fh_settings *fh_own_settings(const fh_step *step) {
    return &step->settings->settings;
}

static inline uint32_t fh_own_layers(const fh_step *step) {
    return (uint32_t)step->settings->settings.layers;
}

/* fh_step_capsule, for hot paths. */
static inline fh_capsule fh_own_capsule(const fh_step *step) {
    return fh_clamp_capsule((fh_capsule){step->core->position, step->settings->settings.radius,
                                         step->settings->settings.height});
}

static inline int32_t fh_collides_by(const fh_settings *settings) {
    int32_t how = settings->pawn_solid ? FH_COLLIDES_SOLIDLY : FH_COLLIDES_SOFTLY;
    return settings->pawn_collision ? how : FH_COLLIDES_NOT;
}

static inline uint64_t fh_step_tags(const fh_step *step) {
    return step->mode->tags | step->order_tags | step->tick_tags;
}

/* fh_step_has_tag, for hot paths. */
static inline bool fh_is_tagged(const fh_step *step, fh_first_tag tag) {
    return fh_step_tags(step) >> tag & 1;
}

/* step.c: at `at`, or in room within 2 m of it. If it is NULL or has none, at one of the level's
 * spawns. */
void fh_respawn(fh_step *step, const fh_place *at);

/* input.c */
void fh_read_command(fh_step *step, const fh_command *command);
/* The input's move in the world's axes. */
fh_vec3 fh_unguided_intent(fh_step *step);
/* Sets the intent to that, steered by guides. */
void fh_compute_intent(fh_step *step);

/* mode.c */
/* Those that were queued, that the input asks for, or that a substitute implies. */
void fh_apply_mode_changes(fh_step *step);
/* Whether the mode changed or a transition fired, so that the substep must start again. */
bool fh_run_transitions(fh_step *step, const fh_wish *wish);

/* orders.c */
/* Unpacks those that the pawn holds, and adds those of the external input. */
void fh_load_orders(fh_step *step);
void fh_run_modifiers_before(fh_step *step);
/* Applies queued effects, and starts the moves and modifiers that are due. */
void fh_run_effects(fh_step *step);
void fh_run_modifiers_after(fh_step *step);
/* Ends those whose time is up, and packs the rest a tick older. */
void fh_store_orders(fh_step *step);
void fh_cancel_moves(fh_step *step);
fh_instance fh_instance_in(fh_step *step, int slot);

/* jump_timing.c */
/* Gives the input a press that is waiting for the ground, if the pawn is now on it. */
void fh_release_buffered_jump(fh_step *step);
/* At the end of the tick, while the velocity is still relative to the base that it began on. */
void fh_count_down_jump_timing(fh_step *step);

static inline bool fh_has_jump_timing(const fh_step *step) {
    const fh_settings *settings = &step->settings->settings;
    return settings->coyote_time + settings->jump_buffer_time > 0 ||
           (step->core->coyote_ticks | step->core->jump_buffer_ticks) != 0;
}

/* mixer.c */
void fh_mix_wishes(fh_step *step, fh_wish *wish);

/* riding.c */
/* What the pawn rides, or else what it was riding when it left the ground; or 0. */
fh_solid_id fh_recent_base(const fh_step *step);
/* Also notes where the base would carry the pawn to. */
void fh_turn_with_base(fh_step *step);
/* A pawn that leaves a platform keeps the platform's velocity, and one that boards loses it. */
void fh_update_base(fh_step *step, fh_solid_id first_base);

/* shove.c */
/* Carries the pawn with its base, and lets solids shove it that are too fast to leave an overlap.
 */
void fh_move_with_solids(fh_step *step);
/* Warps a crushed or buried pawn, and the probe with it, to free room. False if there is none. */
bool fh_escape(fh_step *step, fh_probe *probe);

/* bodies.c */
/* Adds those of the external input to the step's scenes, and takes their knock. */
void fh_meet_bodies(fh_step *step);
/* For the rest of the tick, the pawn passes through any that has reached its axis at that share. */
void fh_pass_through_bodies(fh_step *step, fh_capsule pawn, float share);
/* Eases the pawn out of those that it passes through. */
void fh_part_from_bodies(fh_step *step);
/* After a slide that has `left` of the velocity `wished`: gives back as much as the bodies that
 * stopped it are moving away. */
fh_vec3 fh_keep_pace_with_bodies(const fh_step *step, const fh_probe *probe, fh_vec3 wished,
                                 fh_vec3 left, bool is_level);

/* doors.c: once the state is packed, asks any door to open that would strike the pawn next tick. */
void fh_turn_back_doors(fh_step *step);

/* stacking.c */
/* Takes the carrier out of the state, whose words then mean what they do for a platform. */
void fh_load_carrier(fh_step *step);
/* Carries a rider to its place on the head below, and lifts any pawn that has sunk into it. */
void fh_move_with_head(fh_step *step);
/* Stops a slide at the pawn above. False if that leaves it as it was. */
bool fh_limit_rise(const fh_step *step, fh_vec3 *travel, fh_vec3 *velocity);
/* After fh_update_base, whose work it does for a head. */
void fh_update_carrier(fh_step *step);

static inline bool fh_has_head_below(const fh_step *step) {
    return step->has_head_below && step->core->warps == step->head_warps;
}

/* motion.c */
/* fh_step_slide, for hot paths. */
void fh_own_slide(fh_step *step, const fh_wish *wish, fh_slide_style style, fh_motion *motion);
/* Whether the pawn, let down from `from` by at most `depth`, would have ground to stand on. */
bool fh_would_land(fh_step *step, fh_point from, float depth);
/* Sweeps the pawn by what no slide has taken of its push. */
void fh_apply_push(fh_step *step);

#endif
