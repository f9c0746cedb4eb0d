#include "shared/sim/object_step.h"

#include "shared/base/assert.h"
#include "shared/collision/region.h"
#include "shared/schema/pack_order.h"
#include "shared/schema/table.h"
#include "shared/sim/cast.h"
#include "shared/world/bodies.h"
#include "shared/world/world.h"

#include <stdlib.h>
#include <string.h>

/* ---- The pawns ---- */

fh_object_target fh_object_target_of(fh_pawn_id pawn, const fh_state *state,
                                     fh_external_input *external) {
    const fh_core_state *core = &state->core;
    fh_capsule capsule = {core->position, (float)core->radius / FH_GRID,
                          (float)core->height / FH_GRID};
    return (fh_object_target){pawn, capsule, core->watching == 0, .external = external};
}

static int by_id(const void *a, const void *b) {
    fh_pawn_id first = *(const fh_pawn_id *)a, second = *(const fh_pawn_id *)b;
    return (first > second) - (first < second);
}

void fh_object_targets_sort(fh_object_targets targets) {
    if (targets.count > 1) {
        qsort(targets.items, (size_t)targets.count, sizeof *targets.items, by_id);
    }
}

fh_object_target *fh_object_targets_find(fh_object_targets targets, fh_pawn_id pawn) {
    return targets.count > 0
               ? bsearch(&pawn, targets.items, (size_t)targets.count, sizeof *targets.items, by_id)
               : NULL;
}

/* ---- What a step may do ---- */

typedef struct step_context {
    fh_object_step shown; /* the part that the game is given */
    fh_object_targets targets;
    fh_sim_object *object;
} step_context;

static void fault(step_context *step, const char *text, const char *subject) {
    if (!step->object->fault) {
        step->object->fault = text;
        step->object->fault_subject = subject;
    }
}

/* The answer to a query has named this pawn, or with 0 a body. */
static void note_meeting(step_context *step, fh_pawn_id pawn) {
    const fh_sim_object *object = step->object;
    fh_object_target *owner = object->is_predicted && pawn != object->owner
                                  ? fh_object_targets_find(step->targets, object->owner)
                                  : NULL;
    if (owner) {
        owner->is_disturbed = true;
    }
}

/* Most pawns are far from most objects, and this rules them out cheaply. */
static bool may_reach(const fh_object_target *target, fh_point from, float reach) {
    float limit = (reach + target->capsule.radius + 0.01F) * FH_GRID;
    return target->is_in_play && fabsf((float)(target->capsule.position.x - from.x)) <= limit &&
           fabsf((float)(target->capsule.position.z - from.z)) <= limit;
}

bool fh_object_cast(fh_object_step *step, const fh_cast *cast, fh_cast_hit *hit) {
    step_context *context = (step_context *)step;
    fh_cast_search search;
    if (cast->aim || !fh_cast_begin(&search, step->world, cast)) {
        fault(context, "a cast is not finite, or has an aim or a negative radius", "cast");
        return false;
    }
    fh_point from = fh_point_offset(cast->from, fh_vec(0, 0, 0));
    float reach = fh_length(cast->travel) + cast->radius;
    for (int i = 0; i < context->targets.count; i++) {
        const fh_object_target *target = &context->targets.items[i];
        if (may_reach(target, from, reach)) {
            fh_cast_try_pawn(&search, target->pawn, target->capsule);
        }
    }
    if (search.nearest.pawn) {
        note_meeting(context, search.nearest.pawn);
    }
    return fh_cast_end(&search, hit);
}

int fh_object_overlap(fh_object_step *step, fh_capsule capsule, fh_touched_pawn *pawns,
                      int capacity) {
    step_context *context = (step_context *)step;
    if (!fh_is_finite(capsule.radius + capsule.height)) {
        fault(context, "a capsule is not finite", "overlap");
        return 0;
    }
    capsule.position = fh_point_offset(capsule.position, fh_vec(0, 0, 0));
    int count = 0;
    for (int i = 0; i < context->targets.count && count < capacity; i++) {
        const fh_object_target *target = &context->targets.items[i];
        if (may_reach(target, capsule.position, capsule.radius) &&
            fh_capsules_touch(target->capsule, capsule)) {
            pawns[count++] = (fh_touched_pawn){target->pawn, target->capsule};
            note_meeting(context, target->pawn);
        }
    }
    return count;
}

/* It tells the step nothing, since whether a pawn is there is not the same on every machine. */
void fh_object_order(fh_object_step *step, fh_pawn_id pawn, const fh_order *order) {
    step_context *context = (step_context *)step;
    const fh_rules *rules = step->world->rules;
    fh_packed_order packed;
    fh_order_flaw flaw = fh_pack_order(rules, step->world->tick_rate, order, &packed);
    fh_object_target *target = fh_object_targets_find(context->targets, pawn);
    if (flaw.text) {
        fault(context, flaw.text, flaw.subject);
    } else if (target && target->external->order_count == FH_MAX_ORDERS_A_TICK) {
        fault(context, "too many orders for one pawn in one tick",
              fh_part_by_id(rules, packed.part)->name);
    } else if (target && target->is_in_play) {
        target->external->orders[target->external->order_count++] = packed;
        target->is_disturbed |= !context->object->is_predicted || pawn != step->owner;
    }
}

static bool touches(const fh_body_form *form, const fh_body_pose *pose, fh_capsule capsule) {
    if (!fh_boxes_touch(fh_body_bounds(form, *pose), fh_capsule_bounds(capsule))) {
        return false;
    }
    fh_quat turn = fh_unpack_rotation(pose->rotation);
    fh_region region = {pose->position,
                        {fh_rotate(turn, fh_vec(1, 0, 0)), fh_rotate(turn, fh_vec(0, 1, 0)),
                         fh_rotate(turn, fh_vec(0, 0, 1))},
                        form->half_size,
                        form->radius};
    return fh_region_touches(&region, capsule);
}

int fh_object_overlap_bodies(fh_object_step *step, fh_capsule capsule, fh_touched_body *bodies,
                             int capacity) {
    step_context *context = (step_context *)step;
    const fh_body_set *set = context->targets.bodies;
    if (!fh_is_finite(capsule.radius + capsule.height)) {
        fault(context, "a capsule is not finite", "overlap");
        return 0;
    }
    int count = 0;
    for (int i = 0; set && i < set->bodies.count && count < capacity; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        const fh_body_form *form = fh_world_body_form(step->world, body->id);
        if (form && touches(form, &body->state.pose, capsule)) {
            bodies[count++] = (fh_touched_body){body->id, body->state.pose.position, form->mass};
            note_meeting(context, 0);
        }
    }
    return count;
}

void fh_object_push_body(fh_object_step *step, fh_body_id body, fh_vec3 impulse,
                         const fh_point *at) {
    step_context *context = (step_context *)step;
    fh_physics_body *pushed =
        context->targets.bodies ? fh_body_set_find(context->targets.bodies, body) : NULL;
    if (!fh_is_finite(fh_length(impulse))) {
        fault(context, "an impulse is not finite", "push");
    } else if (pushed) {
        fh_body_push(pushed, fh_limit(impulse, 2.0F * FH_MAX_BODY_KILOGRAMS * FH_MAX_BODY_SPEED),
                     at);
    }
}

void fh_object_emit(fh_object_step *step, const fh_event_type *type, const void *data) {
    step_context *context = (step_context *)step;
    fh_sim_object *object = context->object;
    const fh_rules *rules = step->world->rules;
    const fh_part *part = fh_part_of(rules, type);
    if (part->kind != FH_KIND_EVENT) {
        fault(context, "an object uses something that is not registered",
              type ? type->name : "NULL");
        return;
    }
    if (object->event_count == FH_MAX_OBJECT_EVENTS_A_TICK) {
        fault(context, "too many events of one object in one tick", type->name);
        return;
    }
    object->state.events = (uint8_t)(object->state.events + 1);
    fh_step_event *event = &object->events[object->event_count++];
    *event = (fh_step_event){(uint8_t)part->index, (uint8_t)object->state.events};
    const fh_field *refused = data ? fh_table_pack(rules, &type->data, data, event->data) : NULL;
    if (refused) {
        fault(context, "an event's data is not finite, or not registered", refused->name);
    }
}

/* ---- The step ---- */

void fh_step_object(const fh_world *world, fh_object_targets targets, fh_sim_object *object) {
    const fh_rules *rules = world->rules;
    fh_stepped_state *state = &object->state;
    FH_ASSERT(fh_stepped_is_valid(rules, state));
    const fh_object_type *type = fh_part_at(rules, FH_KIND_OBJECT, state->type)->def;
    object->previous = *state;
    object->is_new = false;
    object->event_count = 0;
    object->fault = object->fault_subject = NULL;

    step_context step = {{world, world->tick_seconds, object->owner}, targets, object};
    fh_record_memory data;
    fh_table_unpack(rules, &type->table, state->words, &data);
    uint64_t bodies_met = fh_world_bodies_met(world);
    bool stays = type->step(&step.shown, &data);
    if (fh_world_bodies_met(world) != bodies_met) {
        note_meeting(&step, 0);
    }
    const fh_field *refused = fh_table_pack(rules, &type->table, &data, state->words);
    if (refused) {
        fault(&step, "an object's field is not finite, or not registered", refused->name);
    }
    object->is_removed =
        !stays || fh_stepped_position(rules, state->type, state->words).y < world->cooked->kill_y;
}

fh_difference fh_step_owner(fh_world *world, fh_workspace *workspace, fh_pawn_id pawn,
                            fh_state *state, fh_stepped_set *objects, const fh_command *command,
                            const fh_external_input *external) {
    fh_external_input given = {0};
    fh_object_target owner = fh_object_target_of(pawn, state, &given);
    int kept = 0;
    fh_world_hide_bodies(world, true);
    for (int i = 0; i < objects->count; i++) {
        fh_sim_object object = {.owner = pawn, .is_predicted = true, .state = objects->items[i]};
        fh_step_object(world, (fh_object_targets){&owner, 1}, &object);
        objects->items[kept] = object.state;
        kept += !object.is_removed;
    }
    objects->count = kept;
    fh_world_hide_bodies(world, false);

    fh_step_result result;
    fh_step_pawn(world, workspace, pawn, state, command, external, &result);
    for (int i = 0; i < result.spawn_count; i++) {
        (void)fh_stepped_set_add(world->rules, objects, &result.spawns[i]);
    }
    return fh_object_orders_compare(world->rules, external, &given);
}

/* ---- Comparing and drawing ---- */

fh_difference fh_object_steps_compare(const fh_rules *rules, const fh_sim_object *first,
                                      const fh_sim_object *second) {
    fh_difference found = fh_stepped_compare(rules, &first->state, &second->state);
    if (!found.field && first->is_removed != second->is_removed) {
        return (fh_difference){"objects.removed", first->is_removed, second->is_removed};
    }
    for (int i = 0; i < first->event_count && i < second->event_count && !found.field; i++) {
        const fh_step_event *a = &first->events[i], *b = &second->events[i];
        found = a->type == b->type
                    ? fh_words_compare(fh_event_layout(rules, a->type), a->data, b->data)
                    : (fh_difference){"objects.event", a->type, b->type};
    }
    return found;
}

int fh_object_order_count(const fh_external_input *external) {
    int count = 0;
    while (count < external->order_count && count < FH_MAX_ORDERS_A_TICK &&
           external->orders[count].handle == 0) {
        count++;
    }
    return count;
}

fh_difference fh_object_orders_compare(const fh_rules *rules, const fh_external_input *first,
                                       const fh_external_input *second) {
    int count = fh_object_order_count(first);
    if (count != fh_object_order_count(second)) {
        return (fh_difference){"objects.orders", count, fh_object_order_count(second)};
    }
    for (int i = 0; i < count; i++) {
        const fh_packed_order *a = &first->orders[i], *b = &second->orders[i];
        fh_difference found = fh_words_compare(fh_order_layout(rules), &a->part, &b->part);
        if (found.field) {
            const char *name = fh_part_by_id(rules, a->part)->name;
            return (fh_difference){name ? name : found.field, found.first, found.second};
        }
    }
    return (fh_difference){0};
}

fh_object fh_object_between(const fh_rules *rules, const fh_sim_object *object, float share,
                            fh_vec3 offset, void *data) {
    const fh_part *part = fh_part_at(rules, FH_KIND_OBJECT, object->state.type);
    int32_t words[FH_MAX_RECORD_WORDS];
    fh_words_blend(fh_stepped_layout(rules, part->index), object->previous.words,
                   object->state.words, share, words);
    fh_point position = fh_point_offset(fh_stepped_position(rules, part->index, words), offset);
    memcpy(words + part->offset, &position, sizeof position);
    fh_table_unpack(rules, part->table, words, data);
    fh_object view = fh_stepped_view(rules, object->id, object->owner, &object->state);
    view.data = data;
    return view;
}
