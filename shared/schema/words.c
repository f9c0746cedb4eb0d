#include "shared/schema/words.h"

#include "shared/base/report.h"
#include "shared/math/round.h"

#include <stdio.h>
#include <string.h>

/* ---- Checking a table ---- */

bool fh_is_valid_name(const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    size_t length = name ? strlen(name) : 0;
    return length > 0 && length <= FH_MAX_NAME_BYTES && strspn(name, letters) == length;
}

static size_t size_of(const fh_field *field) {
    if (field->type == FH_FIELD_BOOL || field->type == FH_FIELD_PRESS) {
        return sizeof(bool);
    }
    return fh_field_target(field) ? sizeof(void *)
                                  : (size_t)fh_field_word_count(field) * sizeof(int32_t);
}

static const char *member_needed(fh_field_type type) {
    switch (type) {
    case FH_FIELD_INT:
    case FH_FIELD_CHOICE:
        return "needs an int32_t member, as an FH_FIELD_INT or FH_FIELD_CHOICE does";
    case FH_FIELD_FLOAT:
    case FH_FIELD_ANGLE:
        return "needs a float member, as an FH_FIELD_FLOAT or FH_FIELD_ANGLE does";
    case FH_FIELD_VEC3:
        return "needs an fh_vec3 member, as an FH_FIELD_VEC3 does";
    case FH_FIELD_POINT:
        return "needs an fh_point member, as an FH_FIELD_POINT does";
    case FH_FIELD_BOOL:
    case FH_FIELD_PRESS:
        return "needs a bool member, as an FH_FIELD_BOOL or FH_FIELD_PRESS does";
    default:
        return "needs a member that points to the fh_mode, fh_curve or fh_preset that it declares";
    }
}

static const char *flaw_of(const fh_field *field, const fh_table *table, fh_kind kind) {
    if ((unsigned)field->type > FH_FIELD_PRESS) {
        return "has an unknown type";
    }
    if (field->offset == FH_IMPL_UNSUITED_MEMBER) {
        return member_needed(field->type);
    }
    size_t alignment = fh_field_word_count(field) == 3 ? sizeof(int32_t) : size_of(field);
    if (field->offset > table->size || size_of(field) > table->size - field->offset ||
        field->offset % alignment != 0) {
        return "does not lie in its struct as that type would";
    }
    if (!fh_is_finite_vec(fh_vec(field->min, field->max, field->step + field->shared_step)) ||
        field->min > field->max || field->step < 0 || field->shared_step < 0) {
        return "needs a min up to its max, and steps that are not negative";
    }
    if (field->step > 0 && fh_max(-field->min, field->max) / field->step > 0x1p30F) {
        return "has too fine a step for its range";
    }
    if (field->type == FH_FIELD_CHOICE && (!field->choices || !field->choices[0])) {
        return "needs choices";
    }
    if (field->type == FH_FIELD_PRESS && kind != FH_KIND_INPUT) {
        return "is a press, which only an input can hold";
    }
    if ((field->flags & FH_FIELD_AIMED) && kind != FH_KIND_INPUT) {
        return "is aimed, which only an input can be";
    }
    if ((field->flags & FH_FIELD_LASTING) &&
        (kind != FH_KIND_STATE || (field->flags & FH_FIELD_TRANSIENT))) {
        return "is lasting, which only state that is not transient can be";
    }
    if (kind == FH_KIND_SETTINGS && fh_field_word_count(field) != 1) {
        return "is not a single value, as a setting must be";
    }
    return NULL;
}

bool fh_table_check(const fh_table *table, fh_kind kind, int *word_count, fh_error *error) {
    *word_count = 0;
    if (table->field_count < 0 || table->field_count > FH_MAX_STATE_WORDS ||
        (table->field_count > 0 && !table->fields)) {
        return fh_fail(error, FH_ERROR_INVALID, "its field table is broken; use FH_TABLE");
    }
    for (int i = 0; i < table->field_count; i++) {
        const fh_field *field = &table->fields[i];
        if (!fh_is_valid_name(field->name)) {
            return fh_fail(error, FH_ERROR_INVALID,
                           "field %d needs a name of 1 to %d letters, digits and underscores", i,
                           FH_MAX_NAME_BYTES);
        }
        const char *flaw = flaw_of(field, table, kind);
        for (int j = 0; j < i && !flaw; j++) {
            const fh_field *other = &table->fields[j];
            if (strcmp(other->name, field->name) == 0) {
                flaw = "is listed twice";
            } else if (field->offset < other->offset + size_of(other) &&
                       other->offset < field->offset + size_of(field)) {
                flaw = "overlaps another; check both their types";
            }
        }
        if (flaw) {
            return fh_fail(error, FH_ERROR_INVALID, "field \"%s\" %s", field->name, flaw);
        }
        *word_count += fh_field_word_count(field);
    }
    return true;
}

/* ---- Describing ---- */

static void widen(fh_word *word, fh_range range) {
    word->min = range.min < word->min ? range.min : word->min;
    word->max = range.max > word->max ? range.max : word->max;
    while (((int64_t)word->max - word->min) >> word->bits) {
        word->bits++;
    }
}

static void describe_values(const fh_field *field, fh_word *word) {
    *word = (fh_word){.kind = FH_WORD_DISCRETE, .step = 1};
    if (field->type == FH_FIELD_ANGLE) {
        *word = (fh_word){.kind = FH_WORD_ANGLE, .step = 360.0F / FH_FULL_TURN};
    } else if (field->type == FH_FIELD_POINT) {
        *word = (fh_word){.kind = FH_WORD_NUMBER, .step = 1.0F / FH_GRID};
    } else if (field->type == FH_FIELD_FLOAT || field->type == FH_FIELD_VEC3) {
        *word = (fh_word){.kind = field->step > 0 ? FH_WORD_NUMBER : FH_WORD_FLOAT,
                          .step = field->step};
    }
    widen(word, fh_field_range(field));
    word->shared = field->flags & FH_FIELD_SHARED;
    word->jumps = field->flags & FH_FIELD_JUMPS;
    word->lasts = field->flags & FH_FIELD_LASTING;
    if (word->shared && (word->kind == FH_WORD_NUMBER || word->kind == FH_WORD_ANGLE)) {
        while (word->coarse + 2 < word->bits &&
               word->step * (float)(2U << word->coarse) <= field->shared_step) {
            word->coarse++;
        }
    }
}

void fh_describe_field(const char *owner, const fh_field *field, fh_word *words) {
    static const char *const suffixes[][3] = {{""}, {"", ".old"}, {".x", ".y", ".z"}};
    int count = fh_field_word_count(field);
    for (int i = 0; i < count; i++) {
        describe_values(field, &words[i]);
        (void)snprintf(words[i].name, sizeof words[i].name, "%s%s%s%s", owner, *owner ? "." : "",
                       field->name, suffixes[count - 1][i]);
    }
}

void fh_describe_counter(const char *group, const char *name, fh_word *word) {
    fh_describe_field(group, &(fh_field){name, FH_FIELD_INT, .max = UINT8_MAX}, word);
}

/* ---- The built-in state. A field's offset here is its first word. ---- */

#define AT(owner, member, field_type)                                                              \
    .name = #member, .type = FH_FIELD_##field_type,                                                \
    .offset = offsetof(owner, member) / sizeof(int32_t)
#define CORE(member, type) AT(fh_core_state, member, type)
#define ORDER(member, type) AT(fh_packed_order, member, type)
#define AROUND_ZERO(limit, units) .min = -(limit), .max = (limit), .step = 1.0F / (units)
#define SHARED(coarseness) .flags = FH_FIELD_SHARED, .shared_step = (coarseness)

#define ALL_BITS 0x1p31F
#define BLEND_UNITS 0x1p20F

static const fh_field core_fields[] = {
    {CORE(position, POINT), SHARED(0.01F)},
    {CORE(velocity, VEC3), AROUND_ZERO(FH_MAX_SPEED, FH_SPEED_UNITS)},
    {CORE(yaw, ANGLE), SHARED(1.5F)},
    {CORE(pitch, ANGLE), SHARED(1.5F)},
    {CORE(roll, ANGLE), SHARED(1.5F)},
    {CORE(angular_velocity, VEC3), AROUND_ZERO(FH_MAX_TURN_RATE, FH_TURN_UNITS)},
    {CORE(intent, VEC3), AROUND_ZERO(1, FH_UNIT_LENGTH)},
    {CORE(last_yaw, ANGLE)},
    {CORE(mode, INT), .max = FH_MAX_MODES, SHARED(0)},
    {CORE(tags, INT), .max = ALL_BITS, SHARED(0)},
    {CORE(radius, FLOAT), .max = FH_MAX_CAPSULE_RADIUS, .step = 1.0F / FH_GRID, SHARED(0)},
    {CORE(height, FLOAT), .max = FH_MAX_CAPSULE_HEIGHT, .step = 1.0F / FH_GRID, SHARED(0)},
    {CORE(base, INT), .max = FH_MAX_SOLIDS + FH_MAX_BODIES, SHARED(0)},
    {CORE(anchor, POINT), SHARED(0.01F)},
    {CORE(warps, INT), .max = UINT8_MAX, SHARED(0)},
    {CORE(collides, INT), .max = FH_COLLIDES_SOLIDLY},
    {CORE(unsupported_ticks, INT), .max = UINT8_MAX},
    {CORE(last_base, INT), .max = FH_MAX_SOLIDS + FH_MAX_BODIES},
    {CORE(coyote_ticks, INT), .max = UINT8_MAX},
    {CORE(jump_buffer_ticks, INT), .max = UINT8_MAX},
    {CORE(replaced_mode, INT), .max = FH_MAX_MODES},
    {CORE(next_mode, INT), .max = FH_MAX_MODES},
    {CORE(reenter, BOOL)},
    {CORE(disabled_modes, INT), .max = ALL_BITS},
    {CORE(age, INT), .max = FH_AGE_STEPPED},
    {CORE(random, INT)},
    {CORE(last_handle, INT), .max = FH_LAST_INNER_HANDLE},
    {CORE(watching, INT), .max = ALL_BITS},
    {CORE(guide.span, INT), .max = BLEND_UNITS},
    {CORE(guide.weight, INT), .max = BLEND_UNITS},
    {CORE(guide.axis, INT), .max = FH_AXIS_TURN},
    {CORE(guide.snap_angle, INT), .max = FH_AXIS_TURN / 4.0F},
    {CORE(guide.old_axis, INT), .max = FH_AXIS_TURN},
    {CORE(guide.old_snap_angle, INT), .max = FH_AXIS_TURN / 4.0F},
    {CORE(guide.handover, INT), .max = BLEND_UNITS},
};

static const fh_field order_fields[] = {
    {ORDER(part, INT), .max = FH_MAX_PARTS},
    {ORDER(handle, INT), .max = UINT16_MAX},
    {ORDER(delay, INT), .max = FH_MAX_ORDER_TICKS},
    {ORDER(duration, INT), .max = FH_MAX_ORDER_TICKS},
    {ORDER(elapsed, INT), .max = FH_MAX_ORDER_TICKS},
    {ORDER(phase, INT), .max = FH_ORDER_ENDING},
    {ORDER(mix, INT), .max = FH_MIX_OVERRIDE_HORIZONTAL},
    {ORDER(priority, INT), .min = INT8_MIN, .max = INT8_MAX},
    {ORDER(finish, INT), .max = FH_FINISH_CLAMP},
    {ORDER(finish_velocity, VEC3), AROUND_ZERO(FH_MAX_SPEED, FH_FINISH_UNITS)},
};

static void copy_order_words(fh_rules *rules) {
    for (int slot = 0; slot < FH_MAX_ORDERS; slot++) {
        fh_word *words = &rules->state_words[FH_CORE_WORD(orders) + slot * FH_ORDER_WORDS];
        for (int i = 0; i < FH_ORDER_WORDS; i++) {
            fh_word word = rules->order_words[i];
            words[i] = word;
            words[i].kind = FH_WORD_DISCRETE;
            (void)snprintf(words[i].name, sizeof words[i].name, "order[%d].%.40s", slot, word.name);
        }
    }
}

static fh_word *order_data_words(fh_rules *rules) {
    return &rules->order_words[FH_ORDER_WORDS - FH_MAX_DATA_WORDS];
}

void fh_describe_core(fh_rules *rules) {
    for (int i = 0; i < FH_COUNT(core_fields); i++) {
        fh_describe_field("", &core_fields[i], &rules->state_words[core_fields[i].offset]);
    }
    for (int i = 0; i < FH_MAX_PAWN_GUIDES; i++) {
        fh_word *word = &rules->state_words[FH_CORE_WORD(guide.inside) + i];
        describe_values(&(fh_field){.type = FH_FIELD_INT, .max = FH_LAST_GUIDE_ENTRY}, word);
        (void)snprintf(word->name, sizeof word->name, "guide.inside[%d]", i);
    }
    rules->state_words[FH_CORE_WORD(more_tags)] = (fh_word){"more_tags", .step = 1};
    rules->state_words[FH_CORE_WORD(more_disabled_modes)] =
        (fh_word){"more_disabled_modes", .step = 1};
    for (int i = 0; i < FH_COUNT(order_fields); i++) {
        fh_describe_field("", &order_fields[i], &rules->order_words[order_fields[i].offset]);
    }
    for (int i = 0; i < FH_MAX_DATA_WORDS; i++) {
        fh_word *word = &order_data_words(rules)[i];
        *word = (fh_word){.step = 1};
        (void)snprintf(word->name, sizeof word->name, "data[%d]", i);
    }
    copy_order_words(rules);
    rules->state_word_count = sizeof(fh_core_state) / sizeof(int32_t);
}

void fh_widen_order_data(fh_rules *rules, const fh_table *data) {
    fh_word *word = order_data_words(rules);
    for (int i = 0; i < data->field_count; i++) {
        for (int j = 0; j < fh_field_word_count(&data->fields[i]); j++) {
            widen(word++, fh_field_range(&data->fields[i]));
        }
    }
    copy_order_words(rules);
}

void fh_widen_mask(fh_rules *rules, const fh_part *part) {
    bool is_tag = part->kind == FH_KIND_TAG;
    fh_word *word =
        &rules->state_words[is_tag ? FH_CORE_WORD(more_tags) : FH_CORE_WORD(more_disabled_modes)];
    if (part->index >= FH_MASK_WORD_BITS) {
        widen(word, (fh_range){0, 2 * word->max + 1});
        word->shared = is_tag;
    }
}
