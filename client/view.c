#include "client/view.h"

#include "shared/mover/placement.h"

/* A pawn that steps on or off a platform catches up at a run, or faster if it has far to go. */
static const float handover_speed = 6, long_handover_seconds = 0.25F;

/* ---- The two moments ---- */

static fh_moment moment_at(const fh_view *view, double reading) {
    double whole = floor(fmin(fmax(reading, 0), (double)FH_MAX_START_TICK));
    float fraction = (float)fmin(fmax(reading - whole, 0), 0.99999);
    fh_moment moment = {view->clock->start_tick + (fh_tick)whole, fraction};
    return view->history->has_started ? moment : (fh_moment){0};
}

float fh_view_local_share_up_to(const fh_view *view, double most) {
    double share = view->clock->local + 1 - fh_clock_reading(view->clock, view->history->head);
    return (float)fmin(fmax(share, 0), most);
}

float fh_view_local_share(const fh_view *view) {
    return fh_view_local_share_up_to(view, 1);
}

fh_moment fh_view_remote_moment(const fh_view *view) {
    return moment_at(view, view->clock->remote);
}

fh_moment fh_view_local_moment(const fh_view *view) {
    double local =
        fh_clock_reading(view->clock, view->history->head) - 1 + fh_view_local_share(view);
    return moment_at(view, view->switches->prediction ? local : view->clock->remote);
}

/* ---- Placing a pawn ---- */

const fh_sim_pawn *fh_view_predicted(const fh_view *view, fh_pawn_id pawn) {
    for (int i = 0; view->switches->prediction && i < view->predicted->pawns.count; i++) {
        if (fh_sim_pawn_at(view->predicted, i)->id == pawn) {
            return fh_sim_pawn_at(view->predicted, i);
        }
    }
    return NULL;
}

/* Velocity is not sent, since the positions imply it. */
static void infer_velocity(const fh_view *view, const fh_span *between, fh_state *state) {
    const fh_core_state *from = &between->from.core, *to = &between->to.core;
    fh_vec3 travel = fh_between(from->position, to->position);
    if (from->warps != to->warps) {
        travel = fh_vec(0, 0, 0);
    } else if (to->base != 0 && from->base == to->base) {
        fh_moment now = fh_view_local_moment(view);
        fh_pose pose = fh_world_pose(view->history->world, to->base, now.tick, now.fraction);
        travel = fh_pose_turn(pose, fh_between(from->anchor, to->anchor));
    }
    fh_vec3 velocity = fh_limit(fh_scale(travel, 1 / between->seconds), FH_MAX_SPEED);
    state->core.velocity[0] = (int32_t)(velocity.x * FH_SPEED_UNITS);
    state->core.velocity[1] = (int32_t)(velocity.y * FH_SPEED_UNITS);
    state->core.velocity[2] = (int32_t)(velocity.z * FH_SPEED_UNITS);
}

/* A pawn as it is drawn, before any fading. */
typedef struct posed_pawn {
    fh_span between;
    fh_placement placement; /* with how far its platform has carried it beyond its own moment */
} posed_pawn;

static void pose_buffer(const fh_view *view, const fh_interpolation_buffer *buffer, posed_pawn *out,
                        fh_state *state) {
    const fh_world *world = view->history->world;
    fh_moment local = fh_view_local_moment(view);
    const fh_sim_pawn *predicted = fh_view_predicted(view, buffer->pawn);
    if (predicted) {
        out->placement = (fh_placement){
            world, buffer->pawn, &predicted->previous, &predicted->state, fh_view_local_share(view),
            local, local};
        fh_state_blend(world, &predicted->previous, &predicted->state, fh_view_local_share(view),
                       local.tick, local.fraction, state);
        return;
    }
    const fh_span *between = &out->between;
    const fh_core_state *from = &between->from.core, *to = &between->to.core;
    fh_interpolation_span(&view->interpolation, buffer, view->clock->remote, &out->between);
    fh_moment remote = fh_view_remote_moment(view);
    out->placement = (fh_placement){world,          buffer->pawn, &between->from, &between->to,
                                    between->share, remote,       local};
    fh_state_blend(world, &between->from, &between->to, between->share, remote.tick,
                   remote.fraction, state);
    fh_point uncarried = fh_point_offset(state->core.position, between->bend);
    if (from->base != to->base && from->warps == to->warps) {
        state->core.base = 0; /* it is stepping on or off, and no platform carries it */
    } else if (state->core.base != 0) {
        fh_state_blend(world, &between->from, &between->to, between->share, local.tick,
                       local.fraction, state);
        out->placement.carried = fh_between(uncarried, state->core.position);
    }
    if (between->share > 1) {
        uncarried = fh_placement_extrapolate(&out->placement, uncarried);
        state->core.radius = to->radius;
        state->core.height = to->height;
    }
    state->core.position = fh_point_offset(uncarried, out->placement.carried);
    infer_velocity(view, between, state);
}

/* Adds what is fading, as far as solids allow. A platform's push then fades like any other jump, so
 * that the pawn stays on the side that it was pushed to. */
static void keep_clear(fh_placement placement, fh_smoothing *smoothing, fh_pawn *pawn) {
    fh_point unfaded = pawn->position;
    pawn->position = fh_point_offset(unfaded, fh_scale(placement.carried, -1));
    placement.offset = smoothing->offset;
    placement.carried = fh_add(placement.carried, smoothing->handover);
    if (fh_placement_apply(&placement, pawn)) {
        smoothing->offset = fh_sub(fh_between(unfaded, pawn->position), smoothing->handover);
    }
}

/* Brings `smoothing` up to date with what it shows. */
static bool place(const fh_view *view, int index, fh_smoothing *smoothing, fh_state *state,
                  fh_pawn *pawn) {
    const fh_interpolation_buffer *buffer = fh_interpolation_at(&view->interpolation, index);
    bool is_local = buffer->pawn == fh_sim_pawn_at(view->predicted, 0)->id;
    if (!is_local && !smoothing->has_been_drawn &&
        fh_clock_reading(view->clock, buffer->ticks[0]) > view->clock->remote) {
        return false;
    }
    posed_pawn posed;
    pose_buffer(view, buffer, &posed, state);
    fh_vec3 carried = posed.placement.carried;
    if (state->core.warps != smoothing->warps || !view->switches->smoothing) {
        smoothing->offset = smoothing->handover = fh_vec(0, 0, 0);
        smoothing->yaw_offset = 0;
    } else if (state->core.base != smoothing->base && smoothing->has_been_drawn) {
        /* Stepping on or off a platform moves a pawn from one moment to the other. */
        smoothing->handover = fh_add(smoothing->handover, fh_sub(smoothing->carried, carried));
    }
    smoothing->has_been_drawn = true;
    smoothing->carried = carried;
    smoothing->warps = state->core.warps;
    smoothing->base = state->core.base;

    *pawn = fh_state_view(view->history->world, buffer->pawn, state);
    pawn->name = buffer->name;
    pawn->is_local = is_local;
    const fh_sim_pawn *predicted = fh_view_predicted(view, buffer->pawn);
    pawn->command = predicted ? &predicted->command : NULL;
    pawn->view_pitch =
        is_local ? fh_command_view_pitch(&fh_sim_pawn_at(view->predicted, 0)->command)
                 : fh_interpolation_view_pitch(&view->interpolation, buffer, view->clock->remote);
    if (!pawn->watching) {
        keep_clear(posed.placement, smoothing, pawn);
    }
    pawn->yaw = fh_wrap_degrees(pawn->yaw + smoothing->yaw_offset);
    return pawn->watching == 0;
}

bool fh_view_locate(const fh_view *view, int index, fh_state *state, fh_pawn *pawn) {
    fh_smoothing smoothing = fh_interpolation_at(&view->interpolation, index)->smoothing;
    return place(view, index, &smoothing, state, pawn);
}

int fh_view_draw(fh_view *view, fh_pawn *pawns, int capacity) {
    int count = 0;
    view->has_drawn = true;
    for (int i = 0; i < view->interpolation.buffers.count && count < capacity; i++) {
        fh_interpolation_buffer *buffer = fh_interpolation_at(&view->interpolation, i);
        buffer->drawn = buffer->drawn ? buffer->drawn : fh_allocate(sizeof *buffer->drawn, NULL);
        count += buffer->drawn && place(view, i, &buffer->smoothing, buffer->drawn, &pawns[count]);
    }
    return count;
}

bool fh_view_solid(const fh_view *view, fh_solid_id solid, fh_solid_info *info) {
    return fh_world_solid_at(view->history->world, solid, fh_view_local_moment(view), info);
}

/* ---- Smoothing ---- */

fh_view_mark fh_view_mark_pawn(const fh_view *view, fh_pawn_id pawn) {
    fh_interpolation_buffer *buffer = fh_interpolation_find(&view->interpolation, pawn);
    if (!buffer || !buffer->smoothing.has_been_drawn) {
        return (fh_view_mark){0};
    }
    fh_state state;
    posed_pawn posed;
    pose_buffer(view, buffer, &posed, &state);
    return (fh_view_mark){buffer, state.core.position, state.core.yaw, state.core.warps};
}

void fh_view_smooth(const fh_view *view, const fh_view_mark *mark) {
    if (!mark->buffer) {
        return;
    }
    fh_smoothing *smoothing = &mark->buffer->smoothing;
    fh_state state;
    posed_pawn posed;
    pose_buffer(view, mark->buffer, &posed, &state);
    smoothing->carried = posed.placement.carried;
    if (state.core.warps == mark->warps) {
        fh_vec3 offset = fh_add(smoothing->offset, fh_between(state.core.position, mark->position));
        float turn = (float)(mark->yaw - state.core.yaw) * 360 / FH_FULL_TURN;
        smoothing->offset = fh_length(offset) > FH_LONGEST_FADE ? fh_vec(0, 0, 0) : offset;
        smoothing->yaw_offset = fh_wrap_degrees(smoothing->yaw_offset + turn);
    }
}

void fh_view_advance(fh_view *view, double seconds) {
    fh_interpolation_expire(&view->interpolation, view->clock->remote);
    float left = (float)exp(-seconds / FH_FADE_SECONDS);
    for (int i = 0; view->has_drawn && i < view->interpolation.buffers.count; i++) {
        fh_smoothing *fading = &fh_interpolation_at(&view->interpolation, i)->smoothing;
        /* Fading on for ever would end in denormal numbers, which are slow. */
        fading->offset = fh_scale(fading->offset, fh_is_zero(fading->offset) ? 0 : left);
        fading->yaw_offset *= fabsf(fading->yaw_offset) < 1e-4F ? 0 : left;
        float speed = fh_max(handover_speed, fh_length(fading->handover) / long_handover_seconds);
        fading->handover = fh_approach(fading->handover, fh_vec(0, 0, 0), speed * (float)seconds);
    }
}

/* ---- Receiving ---- */

/* A pawn that has run past its last sample is being extrapolated, so a new one moves it. */
static void add_sample(fh_view *view, fh_interpolation_buffer *buffer, fh_tick tick,
                       const int32_t *coarse) {
    if (fh_interpolation_has_sample(buffer, tick)) {
        return;
    }
    bool moves =
        buffer->count > 0 &&
        fh_clock_reading(view->clock, buffer->ticks[buffer->count - 1]) < view->clock->remote;
    fh_view_mark mark = moves ? fh_view_mark_pawn(view, buffer->pawn) : (fh_view_mark){0};
    fh_interpolation_add_sample(&view->interpolation, buffer, tick, coarse);
    fh_view_smooth(view, &mark);
}

static void receive_remote(fh_view *view, const fh_snapshot *snapshot,
                           const fh_remote_update *update, bool is_newest) {
    fh_interpolation *all = &view->interpolation;
    fh_pawn_id pawn = fh_coarse_pawn(all->codecs, update->coarse);
    fh_interpolation_buffer *buffer =
        is_newest ? fh_interpolation_open(all, pawn, update->named ? update->name : NULL)
                  : fh_interpolation_find(all, pawn);
    if (!buffer) {
        return;
    }
    add_sample(view, buffer, snapshot->tick, update->coarse);
    if (snapshot->tick <= buffer->events_until) {
        return;
    }
    for (int i = 0; i < update->events.count; i++) {
        const fh_timed_event *timed = &snapshot->events[update->events.first + i];
        if (timed->tick >= buffer->events_until) {
            fh_events_receive_remote(view->events, pawn, timed);
        }
    }
    buffer->events_until = snapshot->tick;
}

void fh_view_receive(fh_view *view, const fh_snapshot *snapshot, bool is_newest, const char *name) {
    fh_interpolation *all = &view->interpolation;
    fh_interpolation_buffer *own = fh_interpolation_find(all, snapshot->pawn);
    own = own ? own : fh_interpolation_open(all, snapshot->pawn, name);
    if (!own) {
        return;
    }
    int32_t coarse[FH_MAX_COARSE_WORDS];
    fh_coarsen(all->codecs, snapshot->pawn, &snapshot->state, coarse);
    add_sample(view, own, snapshot->tick, coarse);
    for (int i = 0; is_newest && i < snapshot->gone_count; i++) {
        fh_interpolation_close(all, snapshot->gone[i], own->pawn, snapshot->tick);
    }
    for (int i = 0; i < snapshot->update_count; i++) {
        receive_remote(view, snapshot, &snapshot->updates[i], is_newest);
    }
}
