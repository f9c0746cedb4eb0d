/* The built-in modifiers. */
#include "shared/mover/stacking.h"

#include <foothold/mover.h>

/* ---- Stance ---- */

static void announce_crouch(fh_step *step, fh_instance *modifier) {
    (void)modifier;
    fh_step_emit(step, &fh_event_stance, 1);
}

/* One that lasts while the button is held is always about to end, and `may_end` holds it off. */
static void crouch(fh_step *step, fh_instance *modifier) {
    fh_settings *settings = fh_step_block(step, &fh_settings_block);
    settings->height = fh_min(settings->crouch_height, settings->height);
    if (((const fh_stance *)modifier->data)->while_held) {
        fh_step_cancel(step, modifier->handle);
    }
}

static bool may_stand(fh_step *step, fh_instance *modifier) {
    if (((const fh_stance *)modifier->data)->while_held && fh_step_input(step)->crouch) {
        return false;
    }
    /* Only the head is tested, since a lift may be about to carry the feet out of its floor. */
    fh_capsule head = fh_step_capsule(step);
    const fh_settings *settings = fh_step_settings(step);
    float crouched = fh_clamp(settings->crouch_height, 2 * head.radius, head.height);
    float neck = fh_max(crouched - 2 * head.radius, head.radius);
    neck = fh_min(neck, head.height - 2 * head.radius);
    head.position = fh_point_offset(head.position, fh_vec(0, neck, 0));
    head.height -= neck;
    return fh_add_load(step, &head) && !fh_step_overlaps(step, head, (uint32_t)settings->layers);
}

static void announce_standing(fh_step *step, fh_instance *modifier) {
    (void)modifier;
    fh_step_emit(step, &fh_event_stance, 0);
}

static const fh_field stance_fields[] = {{FH_FIELD(fh_stance, while_held, FH_FIELD_BOOL)}};

const fh_modifier fh_modifier_stance = {"stance",
                                        FH_TABLE(fh_stance, stance_fields),
                                        .tags = {&fh_tag_crouching},
                                        .start = announce_crouch,
                                        .before = crouch,
                                        .may_end = may_stand,
                                        .end = announce_standing};

/* ---- Settings swap ---- */

static bool presets_differ(const void *data, const void *other) {
    return ((const fh_settings_swap *)data)->preset != ((const fh_settings_swap *)other)->preset;
}

static void swap_settings(fh_step *step, fh_instance *modifier) {
    fh_step_apply_preset(step, ((const fh_settings_swap *)modifier->data)->preset);
}

static const fh_field swap_fields[] = {{FH_FIELD(fh_settings_swap, preset, FH_FIELD_PRESET)}};

const fh_modifier fh_modifier_settings_swap = {"settings_swap",
                                               FH_TABLE(fh_settings_swap, swap_fields),
                                               .differ = presets_differ, .before = swap_settings};

/* ---- One mode standing in for another ---- */

static bool modes_differ(const void *data, const void *other) {
    return ((const fh_stand_in *)data)->mode != ((const fh_stand_in *)other)->mode;
}

static void stand_in(fh_step *step, fh_instance *modifier) {
    const fh_stand_in *modes = modifier->data;
    fh_step_substitute_mode(step, modes->mode, modes->substitute);
}

static const fh_field stand_in_fields[] = {
    {FH_FIELD(fh_stand_in, mode, FH_FIELD_MODE)},
    {FH_FIELD(fh_stand_in, substitute, FH_FIELD_MODE)},
};

const fh_modifier fh_modifier_stand_in = {"stand_in", FH_TABLE(fh_stand_in, stand_in_fields),
                                          .differ = modes_differ, .before = stand_in};
