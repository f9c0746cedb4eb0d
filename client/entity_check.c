#include "client/entity_check.h"

#include "shared/sim/object_step.h"
#include "shared/world/timeline.h"

/* ---- Objects ---- */

/* Returns how the objects' orders in `inputs` differ from those that they give. */
static fh_difference replay_with_objects(const fh_cause_check *check, fh_tick tick,
                                         const fh_step_inputs *inputs, fh_state *state,
                                         fh_stepped_set *objects) {
    fh_history_seek(check->history, tick, inputs);
    return fh_step_owner(check->history->world, check->workspace, check->replication->pawn, state,
                         objects, &inputs->command, &inputs->external);
}

static bool check_predicted_objects(const fh_cause_check *check, fh_tick tick,
                                    fh_correction *correction) {
    const fh_history *history = check->history;
    const fh_predicted_tick *before = fh_history_at(history, tick);
    const fh_stepped_set *after = &fh_history_at(history, tick + 1)->objects;
    if (before->objects.count + after->count == 0 || before->is_disturbed) {
        return true;
    }
    fh_state state = before->state;
    fh_stepped_set objects;
    fh_stepped_set_copy(&objects, &before->objects);
    (void)replay_with_objects(check, tick, &before->assumed, &state, &objects);
    fh_difference found = fh_stepped_set_compare(fh_world_rules(history->world), after, &objects);
    if (found.field) {
        fh_describe_difference(tick + 1, found, correction);
        fh_report_own_desync(check, tick + 1, &state,
                             (fh_desync){.objects = {&before->objects, after, &objects}},
                             correction);
    }
    return !found.field;
}

static bool check_server_objects(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                                 bool *is_partial, fh_correction *correction) {
    const fh_history *history = check->history;
    const fh_rules *rules = fh_world_rules(history->world);
    fh_tick tick = history->confirmed_tick, end = snapshot->summary.tick;
    const fh_stepped_set *confirmed = &fh_history_at(history, tick)->objects;
    const fh_stepped_set *predicted = &fh_history_at(history, end)->objects;
    if (snapshot->disturbed_until > tick || fh_first_untold(check, end) < end) {
        *is_partial |= fh_stepped_set_compare(rules, predicted, &snapshot->objects).field != NULL;
        return true;
    }
    fh_state state = history->confirmed;
    fh_stepped_set objects;
    fh_stepped_set_copy(&objects, confirmed);
    fh_difference found = {0}; /* with the server's value first */
    for (; tick < end && !found.field; tick++) {
        fh_step_inputs actual = fh_server_inputs(check, tick);
        found = replay_with_objects(check, tick, &actual, &state, &objects);
    }
    found = found.field ? found : fh_stepped_set_compare(rules, &snapshot->objects, &objects);
    if (found.field) {
        fh_describe_difference(tick, (fh_difference){found.field, found.second, found.first},
                               correction);
        fh_report_server_desync(check, snapshot,
                                (fh_desync){.objects = {confirmed, predicted, &snapshot->objects}},
                                correction);
    }
    return !found.field;
}

/* ---- Bodies ---- */

typedef struct body_list {
    int count;
    fh_saved_body items[FH_MAX_PREDICTED_BODIES];
} body_list;

static fh_saved_bodies listed(const body_list *list) {
    return (fh_saved_bodies){list->items, list->count};
}

static fh_saved_bodies predicted_at(const fh_cause_check *check, fh_tick tick) {
    return fh_saved_bodies_in(&fh_history_at(check->history, tick)->bodies);
}

static void list_spare(const fh_cause_check *check, body_list *list) {
    const fh_body_set *set = check->spare_bodies;
    for (list->count = 0; list->count < set->bodies.count && list->count < FH_COUNT(list->items);
         list->count++) {
        const fh_physics_body *body = fh_body_set_at(set, list->count);
        list->items[list->count] = (fh_saved_body){body->id, {body->state}};
    }
}

static bool check_predicted_bodies(const fh_cause_check *check, fh_tick tick,
                                   fh_correction *correction) {
    const fh_predicted_tick *before = fh_history_at(check->history, tick);
    fh_saved_bodies first = predicted_at(check, tick), after = predicted_at(check, tick + 1);
    fh_body_set *set = check->spare_bodies;
    if (first.count == 0 || before->were_bodies_disturbed || !fh_body_set_restore(set, first)) {
        return true;
    }
    fh_body_input unused = {0};
    set->admits = FH_ADMITS_NEAR;
    fh_history_seek(check->history, tick, &before->assumed);
    fh_body_set_step(set, check->history->world,
                     &(fh_body_pawn){check->replication->pawn, &before->state, &unused}, 1);
    body_list replayed;
    list_spare(check, &replayed);
    fh_difference found = fh_saved_bodies_compare(after, listed(&replayed), NULL);
    if (found.field) {
        fh_describe_difference(tick + 1, found, correction);
        fh_report_own_desync(check, tick + 1, &fh_history_at(check->history, tick + 1)->state,
                             (fh_desync){.bodies = {first, after, listed(&replayed)}}, correction);
    }
    return !found.field;
}

/* Those that can be replayed, as they were in the confirmed snapshot. The server vouches for them
 * only since the one before. */
static void list_undisturbed(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                             bool *is_partial, body_list *list) {
    const fh_tick end = snapshot->summary.tick;
    const fh_kept_snapshot *last =
        fh_replication_find(check->replication, snapshot->summary.sequence - 1);
    bool is_told = last && last->summary.tick == check->history->confirmed_tick &&
                   fh_first_untold(check, end) == end;
    fh_saved_bodies actual = fh_saved_bodies_in(&snapshot->bodies);
    list->count = 0;
    for (int i = 0; i < actual.count; i++) {
        const fh_saved_body *confirmed =
            is_told && !(snapshot->disturbed_bodies >> i & 1)
                ? fh_saved_body_find(fh_saved_bodies_in(&last->bodies), actual.items[i].id)
                : NULL;
        if (confirmed) {
            list->items[list->count++] = *confirmed;
        } else if (fh_saved_bodies_compare((fh_saved_bodies){&actual.items[i], 1},
                                           predicted_at(check, end), NULL)
                       .field) {
            *is_partial = true;
        }
    }
}

static bool check_server_bodies(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                                bool *is_partial, fh_correction *correction) {
    const fh_history *history = check->history;
    const fh_tick end = snapshot->summary.tick;
    fh_saved_bodies actual = fh_saved_bodies_in(&snapshot->bodies);
    fh_body_set *set = check->spare_bodies;
    if (!fh_saved_bodies_compare(predicted_at(check, end), actual, NULL).field) {
        return true;
    }
    body_list confirmed, replayed;
    list_undisturbed(check, snapshot, is_partial, &confirmed);
    if (confirmed.count == 0 || !fh_body_set_restore(set, listed(&confirmed))) {
        return true;
    }
    set->admits = FH_ADMITS_NONE;
    fh_state state = history->confirmed;
    for (fh_tick tick = history->confirmed_tick; tick < end; tick++) {
        fh_step_inputs inputs = fh_server_inputs(check, tick);
        fh_history_seek(history, tick, &inputs);
        fh_body_set_replay(set, history->world, check->workspace, check->replication->pawn, &state,
                           &inputs.command, &inputs.external);
    }
    list_spare(check, &replayed);
    fh_difference found = fh_saved_bodies_compare(listed(&replayed), actual, NULL);
    if (found.field) {
        fh_describe_difference(end, found, correction);
        fh_report_server_desync(
            check, snapshot, (fh_desync){.bodies = {listed(&confirmed), listed(&replayed), actual}},
            correction);
    }
    return !found.field;
}

/* ---- Both ---- */

bool fh_check_predicted_entities(const fh_cause_check *check, fh_tick until,
                                 fh_correction *correction) {
    bool holds = true;
    for (fh_tick tick = check->history->confirmed_tick; holds && tick < until; tick++) {
        holds = check_predicted_objects(check, tick, correction) &&
                check_predicted_bodies(check, tick, correction);
    }
    return holds;
}

bool fh_check_server_entities(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                              bool *is_partial, fh_correction *correction) {
    return (!fh_rules_step_objects(fh_world_rules(check->history->world)) ||
            check_server_objects(check, snapshot, is_partial, correction)) &&
           check_server_bodies(check, snapshot, is_partial, correction);
}
