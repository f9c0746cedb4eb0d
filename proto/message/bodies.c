#include "proto/message/bodies.h"

#include <string.h>

fh_body_ids fh_predicted_body_ids(const fh_snapshot_bodies *bodies) {
    fh_body_ids ids = {bodies->predicted_count};
    for (int i = 0; i < ids.count; i++) {
        ids.ids[i] = (uint16_t)bodies->predicted[i].id;
    }
    return ids;
}

bool fh_body_ids_hold(const fh_body_ids *ids, fh_body_id body) {
    int at = 0;
    while (at < ids->count && ids->ids[at] < body) {
        at++;
    }
    return at < ids->count && ids->ids[at] == body;
}

/* One of a rising list of numbers up to `most`, as its gap from the one before. */
static int code_after(fh_stream *stream, int before, int number, int most) {
    fh_stream_require(stream, before < most);
    return before >= most
               ? most
               : before + 1 + fh_code_count(stream, number - before - 1, most - before - 1);
}

static fh_body_state state_at(fh_point origin) {
    return (fh_body_state){{origin, {0, 0, 0, FH_ROTATION_UNITS}}};
}

/* ---- Updates ---- */

void fh_code_body_update(fh_stream *stream, const fh_bodies_context *context,
                         fh_body_update *update) {
    update->news = (fh_body_news)fh_code_choice(stream, (int)update->news, FH_BODY_OUT_OF_VIEW);
    if (update->news == FH_BODY_OUT_OF_VIEW) {
        return;
    }
    update->age = fh_code_flag(stream, update->age == context->age)
                      ? context->age
                      : (uint8_t)fh_code_count(stream, update->age, UINT8_MAX);
    fh_body_update base = {{0, {state_at(context->origin)}}, FH_BODY_EXACT};
    if (update->age == 0) {
        base.coarse = fh_coarsen_body(&base.saved.state);
    } else if (!stream->failed) {
        const fh_bodies_past *past = context->past;
        bool is_known =
            past->update(past->user, context->sequence - update->age, update->saved.id, &base);
        fh_stream_require(stream,
                          is_known && base.news != FH_BODY_OUT_OF_VIEW &&
                              (update->news == FH_BODY_COARSE || base.news == FH_BODY_EXACT));
    }
    if (update->news == FH_BODY_EXACT) {
        fh_code_exact_body(stream, &base.saved.state, &update->saved.state);
    } else {
        fh_code_coarse_body(stream, &base.coarse, &update->coarse);
    }
    if (stream->reading && update->news == FH_BODY_EXACT) {
        update->coarse = fh_coarsen_body(&update->saved.state);
    } else if (stream->reading) {
        update->saved.state = fh_refine_body(&update->coarse);
    }
}

/* ---- The predicted ones ---- */

static void code_ids(fh_stream *stream, const fh_body_ids *before, fh_snapshot_bodies *bodies) {
    fh_body_ids ids = stream->reading ? (fh_body_ids){0} : fh_predicted_body_ids(bodies);
    if (before && fh_code_flag(stream, memcmp(&ids, before, sizeof ids) == 0)) {
        ids = *before;
    } else {
        ids.count = fh_code_count(stream, ids.count, FH_MAX_PREDICTED_BODIES);
        for (int i = 0, last = 0; i < ids.count; i++) {
            last = code_after(stream, last, ids.ids[i], FH_MAX_BODIES);
            ids.ids[i] = (uint16_t)last;
        }
    }
    bodies->predicted_count = ids.count;
    for (int i = 0; i < ids.count; i++) {
        bodies->predicted[i].id = ids.ids[i];
    }
}

static void code_disturbed(fh_stream *stream, fh_snapshot_bodies *bodies) {
    uint64_t written = stream->reading ? 0 : bodies->disturbed;
    bodies->disturbed = 0;
    if (fh_code_flag(stream, written != 0)) {
        for (int i = 0; i < bodies->predicted_count; i++) {
            bodies->disturbed |= (uint64_t)fh_code_flag(stream, written >> i & 1) << i;
        }
    }
}

static void recall_sleepers(fh_stream *stream, const fh_bodies_context *context, uint64_t updated,
                            fh_snapshot_bodies *bodies) {
    for (int i = 0; i < bodies->predicted_count && !stream->failed; i++) {
        fh_saved_body *body = &bodies->predicted[i];
        const fh_body_state *state =
            updated >> i & 1
                ? &body->state
                : context->past->sleeper(context->past->user, context->sequence, body->id);
        fh_stream_require(stream, state != NULL);
        body->state = state ? *state : body->state;
    }
}

void fh_code_predicted_bodies(fh_stream *stream, const fh_bodies_context *context,
                              fh_snapshot_bodies *bodies) {
    bodies->are_present = fh_code_flag(stream, bodies->are_present);
    if (!bodies->are_present) {
        bodies->predicted_count = bodies->predicted_update_count = bodies->update_count = 0;
        bodies->disturbed = 0;
        return;
    }
    code_ids(stream, context->past->predicted, bodies);
    code_disturbed(stream, bodies);
    int count = fh_code_count(stream, bodies->predicted_update_count, bodies->predicted_count);
    bodies->predicted_update_count = count;
    bodies->update_count = stream->reading ? count : bodies->update_count;
    uint64_t updated = 0;
    for (int i = 0, last = -1; i < count && !stream->failed; i++) {
        fh_body_update *update = &bodies->updates[i];
        int place = last + 1;
        while (!stream->reading && bodies->predicted[place].id != update->saved.id) {
            place++;
        }
        last = code_after(stream, last, place, bodies->predicted_count - 1);
        update->saved.id = bodies->predicted[last].id;
        fh_code_body_update(stream, context, update);
        fh_stream_require(stream, update->news == FH_BODY_EXACT);
        bodies->predicted[last] = update->saved;
        updated |= UINT64_C(1) << last;
    }
    if (stream->reading) {
        recall_sleepers(stream, context, updated, bodies);
    }
}

void fh_code_other_bodies(fh_stream *stream, const fh_bodies_context *context,
                          fh_snapshot_bodies *bodies) {
    if (!bodies->are_present) {
        return;
    }
    int first = bodies->predicted_update_count;
    bodies->update_count =
        first + fh_code_count(stream, bodies->update_count - first, FH_MAX_BODY_UPDATES);
    const fh_saved_bodies predicted = {bodies->predicted, bodies->predicted_count};
    for (int i = first, last = 0; i < bodies->update_count && !stream->failed; i++) {
        fh_body_update *update = &bodies->updates[i];
        last = update->saved.id = code_after(stream, last, update->saved.id, FH_MAX_BODIES);
        fh_stream_require(stream, !fh_saved_body_find(predicted, last));
        fh_code_body_update(stream, context, update);
    }
}

/* ---- What the own pawn met ---- */

static const fh_near_body *find_near(const fh_body_input *input, fh_body_id body) {
    for (int i = 0; i < input->count; i++) {
        if (input->near[i].body == body) {
            return &input->near[i];
        }
    }
    return NULL;
}

/* Where a body that is at `now` would be a tick later, if it moved as it did in an earlier one. */
static fh_body_pose carried_on(const fh_body_pose *now, const fh_body_pose earlier[2]) {
    fh_body_pose pose = {
        fh_point_offset(now->position, fh_between(earlier[0].position, earlier[1].position))};
    for (int i = 0; i < 4; i++) {
        pose.rotation[i] =
            fh_clamp_int(now->rotation[i] + earlier[1].rotation[i] - earlier[0].rotation[i],
                         i < 3 ? -FH_ROTATION_UNITS : 0, FH_ROTATION_UNITS);
    }
    return pose;
}

static void code_near_body(fh_stream *stream, const fh_bodies_context *context,
                           const fh_snapshot_bodies *bodies, const fh_near_body *earlier,
                           fh_near_body *met) {
    const int32_t drivers[] = {0, (int32_t)context->pawn, FH_OTHER_DRIVER};
    int driver = fh_code_choice(stream,
                                met->driver == 0            ? 0
                                : met->driver == drivers[1] ? 1
                                                            : 2,
                                2);
    if (stream->reading) {
        met->driver = drivers[driver];
    }
    const fh_saved_body *predicted = fh_saved_body_find(
        (fh_saved_bodies){bodies->predicted, bodies->predicted_count}, met->body);
    fh_body_pose base = predicted ? predicted->state.pose : state_at(context->origin).pose;
    fh_code_body_pose(stream, earlier ? &earlier->poses[1] : &base, &met->poses[0]);
    base = earlier ? carried_on(&met->poses[0], earlier->poses) : met->poses[0];
    fh_code_body_pose(stream, &base, &met->poses[1]);
}

void fh_code_body_input(fh_stream *stream, const fh_bodies_context *context,
                        const fh_snapshot_bodies *bodies, const fh_body_input *last,
                        fh_body_input *input) {
    static const fh_body_input none;
    last = last ? last : &none;
    if (fh_code_flag(stream, !stream->reading && memcmp(last, input, sizeof *input) == 0)) {
        *input = *last;
        return;
    }
    if (stream->reading) {
        *input = none;
    }
    if (fh_code_flag(stream, memcmp(input->knock, none.knock, sizeof none.knock) != 0)) {
        fh_code_vector(stream, none.knock, input->knock, FH_MAX_SPEED * FH_SPEED_UNITS);
    }
    bool has_same_ids = input->count == last->count;
    for (int i = 0; has_same_ids && i < input->count; i++) {
        has_same_ids = input->near[i].body == last->near[i].body;
    }
    has_same_ids = fh_code_flag(stream, has_same_ids);
    input->count =
        has_same_ids ? last->count : fh_code_count(stream, input->count, FH_MAX_NEAR_BODIES);
    for (int i = 0, id = 0; i < input->count; i++) {
        fh_near_body *met = &input->near[i];
        id = has_same_ids ? last->near[i].body : code_after(stream, id, met->body, FH_MAX_BODIES);
        met->body = id;
        code_near_body(stream, context, bodies, find_near(last, id), met);
    }
}
