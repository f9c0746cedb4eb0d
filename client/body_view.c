#include "client/body_view.h"

#include "shared/mover/actions/seat.h"
#include "shared/sim/impact.h"
#include "shared/world/bodies.h"

/* A guess at a body knows nothing of what it will hit, so it is kept short. It outlasts the loss of
 * one update of a far body. */
static const double longest_guess_seconds = 0.15;

/* Of the impacts between two updates, only the last is described. It stands for this many. */
enum { MOST_IMPACTS_AN_UPDATE = 4 };

static const fh_physics_body *find_predicted(const fh_body_view *bodies, fh_body_id id) {
    const fh_view *view = bodies->view;
    return view->switches->prediction ? fh_body_set_find(&view->predicted->bodies, id) : NULL;
}

/* Without the memory, the newest bodies are not drawn. */
static bool has_room(fh_body_view *bodies, fh_body_id id) {
    while (bodies->bodies.count < id && fh_list_push(&bodies->bodies, &(fh_viewed_body){0}, NULL)) {
    }
    return bodies->bodies.count >= id;
}

/* Before any fading. False if nothing is known of it. */
static bool locate(const fh_body_view *bodies, fh_body_id id, float share, fh_body_pose *pose,
                   fh_vec3 *velocity) {
    const fh_clock *clock = bodies->view->clock;
    const fh_physics_body *predicted = find_predicted(bodies, id);
    const fh_body_buffer *buffer = &fh_viewed_body_of(bodies, id)->buffer;
    *velocity = fh_vec(0, 0, 0);
    if (predicted) {
        *pose = fh_body_pose_blend(&predicted->previous, &predicted->state.pose, share);
        *velocity = fh_unpack_vec(predicted->state.velocity, FH_BODY_SPEED_UNITS);
    } else if (buffer->count > 0) {
        *pose = fh_body_buffer_pose(buffer, clock->remote, longest_guess_seconds * clock->tick_rate,
                                    velocity);
        *velocity = fh_scale(*velocity, (float)clock->tick_rate);
    }
    return predicted || buffer->count > 0;
}

/* ---- Smoothing ---- */

/* A rollback comes before the ticks that are due, while the remote clock has moved on already. */
static float share_due(const fh_view *view) {
    const double most_ticks_a_frame = 5;
    return fh_view_local_share_up_to(view, most_ticks_a_frame);
}

static void mark(fh_body_view *bodies, fh_body_id id) {
    fh_vec3 unused;
    if (id <= bodies->bodies.count) {
        fh_viewed_body *body = fh_viewed_body_of(bodies, id);
        body->is_marked =
            body->is_drawn && locate(bodies, id, share_due(bodies->view), &body->mark, &unused);
    }
}

static void smooth(fh_body_view *bodies, fh_body_id id) {
    fh_viewed_body *body = fh_viewed_body_of(bodies, id);
    fh_body_pose pose;
    fh_vec3 unused;
    if (body->is_marked && locate(bodies, id, share_due(bodies->view), &pose, &unused) &&
        memcmp(&pose, &body->mark, sizeof pose) != 0) {
        fh_quat jump = fh_quat_product(fh_unpack_rotation(body->mark.rotation),
                                       fh_quat_inverse(fh_unpack_rotation(pose.rotation)));
        body->offset = fh_add(body->offset, fh_between(pose.position, body->mark.position));
        body->turn = fh_quat_product(body->turn, jump);
    }
    if (fh_length(body->offset) > FH_LONGEST_FADE) {
        body->offset = fh_vec(0, 0, 0);
        body->turn = fh_quat_identity();
    }
    body->is_marked = false;
}

void fh_body_view_mark(fh_body_view *bodies, fh_saved_bodies coming) {
    const fh_body_set *set = &bodies->view->predicted->bodies;
    for (int i = 0; i < set->bodies.count; i++) {
        mark(bodies, fh_body_set_at(set, i)->id);
    }
    for (int i = 0; i < coming.count; i++) {
        mark(bodies, coming.items[i].id);
    }
}

void fh_body_view_smooth(fh_body_view *bodies) {
    for (fh_body_id id = 1; id <= bodies->bodies.count; id++) {
        smooth(bodies, id);
    }
}

static fh_body_pose fade(const fh_view *view, fh_viewed_body *body, fh_body_pose pose, float speed,
                         float seconds) {
    bool is_turned = !fh_is_zero(fh_vec(body->turn.x, body->turn.y, body->turn.z));
    if (!body->is_drawn || !view->switches->smoothing || (fh_is_zero(body->offset) && !is_turned)) {
        body->offset = fh_vec(0, 0, 0);
        body->turn = fh_quat_identity();
        return pose;
    }
    body->offset = fh_fade_in_flight(body->offset, speed, seconds);
    body->turn =
        fh_quat_blend(fh_quat_identity(), body->turn, expf(-seconds / (float)FH_FADE_SECONDS));
    pose.position = fh_point_offset(pose.position, body->offset);
    fh_pack_rotation(fh_quat_product(body->turn, fh_unpack_rotation(pose.rotation)), pose.rotation);
    return pose;
}

/* ---- Drawing ---- */

/* Queries meet one that is not predicted where the player sees it. */
static fh_shown_body show(fh_body_view *bodies, fh_body_id id, float seconds) {
    fh_viewed_body *body = fh_viewed_body_of(bodies, id);
    fh_body_pose pose;
    fh_vec3 velocity;
    if (!fh_world_body_form(bodies->view->history->world, id) ||
        !locate(bodies, id, fh_view_local_share(bodies->view), &pose, &velocity)) {
        body->is_drawn = false;
        return (fh_shown_body){0};
    }
    fh_shown_body shown = {true, .state = body->buffer.newest,
                           .drawn = fade(bodies->view, body, pose, fh_length(velocity), seconds)};
    const fh_physics_body *predicted = fh_body_set_find(&bodies->view->predicted->bodies, id);
    body->is_drawn = true;
    if (predicted) {
        return (fh_shown_body){
            true, true, predicted->state, shown.drawn, predicted->island, predicted->driver};
    }
    if (memcmp(&pose, &shown.state.pose, sizeof pose) != 0) {
        shown.state = (fh_body_state){pose};
        fh_pack_vec(velocity, FH_BODY_SPEED_UNITS, FH_MAX_BODY_SPEED * FH_BODY_SPEED_UNITS,
                    shown.state.velocity);
    }
    return shown;
}

/* A snapshot names no drivers, but the pawns that are drawn show where they sit. */
static void show_drivers(const fh_view *view) {
    fh_world *world = view->history->world;
    for (int i = 1; i < view->interpolation.buffers.count; i++) {
        const fh_interpolation_buffer *buffer = fh_interpolation_at(&view->interpolation, i);
        fh_vehicle_controls unused;
        fh_body_id id =
            buffer->smoothing.has_been_drawn ? fh_state_driving(world, buffer->drawn, &unused) : 0;
        fh_shown_body shown = *fh_world_shown_body(world, id);
        if (shown.is_known && !shown.driver) {
            shown.driver = buffer->pawn;
            fh_world_show_body(world, id, &shown);
        }
    }
}

void fh_body_view_advance(fh_body_view *bodies, double seconds) {
    fh_world *world = bodies->view->history->world;
    for (fh_body_id id = 1; id <= fh_world_body_slots(world) && has_room(bodies, id); id++) {
        fh_shown_body shown = show(bodies, id, (float)seconds);
        fh_world_show_body(world, id, &shown);
    }
    if (bodies->bodies.count > 0 && bodies->view->has_drawn) {
        show_drivers(bodies->view);
    }
}

/* ---- Receiving ---- */

static void tell_impacts(const fh_body_view *bodies, fh_tick tick, const fh_saved_body *body,
                         int32_t known) {
    const fh_view *view = bodies->view;
    int count = (body->state.impacts - known) & UINT8_MAX;
    fh_timed_event timed = {tick, fh_impact_of(body->id, &body->state), (fh_object_id)body->id};
    for (int back = count < MOST_IMPACTS_AN_UPDATE ? count : MOST_IMPACTS_AN_UPDATE; back-- > 0;) {
        timed.event.occurrence = (uint8_t)(body->state.impacts - back);
        if (fh_body_set_find(&view->predicted->bodies, body->id)) {
            fh_events_receive_own(view->events, &timed);
        } else {
            fh_events_receive_remote(view->events, 0, &timed);
        }
    }
}

void fh_body_view_receive(fh_body_view *bodies, const fh_snapshot *snapshot) {
    double time = fh_clock_reading(bodies->view->clock, snapshot->tick);
    for (int i = 0; i < snapshot->bodies.update_count; i++) {
        const fh_body_update *update = &snapshot->bodies.updates[i];
        fh_body_id id = update->saved.id;
        if (!has_room(bodies, id)) {
            return;
        }
        fh_body_buffer *buffer = &fh_viewed_body_of(bodies, id)->buffer;
        if (update->news == FH_BODY_OUT_OF_VIEW || !fh_viewed_body_of(bodies, id)->is_drawn) {
            buffer->count = 0; /* or a new body would start from those of the last with its id */
        }
        if (update->news == FH_BODY_OUT_OF_VIEW) {
            continue;
        }
        if (buffer->count > 0 && snapshot->tick > 0) {
            tell_impacts(bodies, snapshot->tick - 1, &update->saved, buffer->newest.impacts);
        }
        mark(bodies, id);
        fh_body_buffer_add(buffer, time, snapshot->interval_ticks, &update->saved.state);
        smooth(bodies, id);
    }
}
