#include "client/span.h"

/* A jump longer than this is shown as one: a pawn gliding that far would look worse. */
static const float longest_fade = 5;

static fh_moment moment_at(const fh_client_match *match, double reading) {
    double whole = floor(fmin(fmax(reading, 0), (double)FH_MAX_START_TICK));
    float fraction = (float)fmin(fmax(reading - whole, 0), 0.99999);
    return (fh_moment){match->offer.start_tick + (fh_tick)whole, fraction};
}

/* How far the view is from the last predicted state but one, to the last. */
static float local_share(const fh_client *client) {
    double share = client->clock.local + 1 - fh_clock_reading(client->match, client->match->head);
    return (float)fmin(fmax(share, 0), 1);
}

fh_moment fh_client_remote_moment(const fh_client *client) {
    return fh_is_running(client) ? moment_at(client->match, client->clock.remote) : (fh_moment){0};
}

fh_moment fh_client_local_moment(const fh_client *client) {
    if (!fh_is_running(client) || !client->switches.prediction) {
        return fh_client_remote_moment(client);
    }
    const fh_client_match *match = client->match;
    return moment_at(match, fh_clock_reading(match, match->head) - 1 + local_share(client));
}

static const fh_predicted_pawn *find_predicted(const fh_client *client, fh_pawn_id pawn) {
    bool shown = fh_is_running(client) && client->switches.prediction;
    for (int i = 0; shown && i < client->match->group_count; i++) {
        if (client->match->group[i].pawn == pawn) {
            return &client->match->group[i];
        }
    }
    return NULL;
}

bool fh_client_predicts(const fh_client *client, fh_pawn_id pawn) {
    return find_predicted(client, pawn) != NULL;
}

/* Velocity is not sent, since the positions imply it. */
static void infer_velocity(const fh_client *client, const fh_span *between, fh_state *state) {
    const fh_core_state *from = &between->from.core, *to = &between->to.core;
    fh_vec3 travel = fh_between(from->position, to->position);
    if (from->warps != to->warps) {
        travel = fh_vec(0, 0, 0);
    } else if (to->base != 0 && from->base == to->base) {
        fh_moment now = fh_client_local_moment(client);
        fh_pose pose = fh_world_pose(client->match->world, to->base, now.tick, now.fraction);
        travel = fh_turn(fh_between(from->anchor, to->anchor), pose.yaw);
    }
    fh_vec3 velocity = fh_limit(fh_scale(travel, 1 / between->seconds), FH_MAX_SPEED);
    state->core.velocity[0] = (int32_t)(velocity.x * FH_SPEED_UNITS);
    state->core.velocity[1] = (int32_t)(velocity.y * FH_SPEED_UNITS);
    state->core.velocity[2] = (int32_t)(velocity.z * FH_SPEED_UNITS);
}

/* The pawn as it is drawn, before any fading. Returns how far its platform has carried it beyond
 * the moment that it is shown at. */
static fh_vec3 pose_buffer(const fh_client *client, const fh_interpolation_buffer *buffer,
                           fh_state *state) {
    const fh_world *world = client->match->world;
    fh_moment local = fh_client_local_moment(client);
    const fh_predicted_pawn *predicted_pawn = find_predicted(client, buffer->pawn);
    if (predicted_pawn) {
        fh_state_blend(world, &predicted_pawn->previous, &predicted_pawn->state,
                       local_share(client), local.tick, local.fraction, state);
        return fh_vec(0, 0, 0);
    }
    fh_span between;
    fh_span_find(client, buffer, &between);
    fh_moment remote = fh_client_remote_moment(client);
    fh_state_blend(world, &between.from, &between.to, between.share, remote.tick, remote.fraction,
                   state);
    state->core.position = fh_point_offset(state->core.position, between.bend);
    fh_point uncarried = state->core.position;
    if (between.from.core.base != between.to.core.base &&
        between.from.core.warps == between.to.core.warps) {
        state->core.base = 0; /* it is stepping on or off, and no platform carries it */
    } else if (state->core.base != 0) {
        fh_state_blend(world, &between.from, &between.to, between.share, local.tick, local.fraction,
                       state);
    }
    infer_velocity(client, &between, state);
    return fh_between(uncarried, state->core.position);
}

static void fade(fh_interpolation_buffer *buffer, fh_vec3 jump, float turn) {
    buffer->offset = fh_add(buffer->offset, jump);
    buffer->yaw_offset = fh_wrap_degrees(buffer->yaw_offset + turn);
    if (fh_length(buffer->offset) > longest_fade) {
        buffer->offset = fh_vec(0, 0, 0);
    }
}

void fh_interpolation_mark(const fh_client *client, fh_interpolation_buffer *buffer) {
    if (buffer && buffer->has_been_drawn) {
        fh_state state;
        pose_buffer(client, buffer, &state);
        buffer->mark.set = true;
        buffer->mark.position = state.core.position;
        buffer->mark.yaw = state.core.yaw;
        buffer->mark.warps = state.core.warps;
    }
}

void fh_interpolation_absorb(const fh_client *client, fh_interpolation_buffer *buffer) {
    if (!buffer || !buffer->mark.set) {
        return;
    }
    fh_state state;
    buffer->carried = pose_buffer(client, buffer, &state);
    buffer->mark.set = false;
    if (state.core.warps == buffer->mark.warps) {
        fade(buffer, fh_between(state.core.position, buffer->mark.position),
             (float)(buffer->mark.yaw - state.core.yaw) * 360 / FH_FULL_TURN);
    }
}

static fh_pawn draw_buffer(const fh_client *client, fh_interpolation_buffer *buffer) {
    fh_vec3 carried = pose_buffer(client, buffer, &buffer->drawn);
    if (buffer->drawn.core.warps != buffer->drawn_warps || !client->switches.smoothing) {
        buffer->offset = buffer->handover = fh_vec(0, 0, 0);
        buffer->yaw_offset = 0;
    } else if (buffer->drawn.core.base != buffer->drawn_base && buffer->has_been_drawn) {
        /* Stepping on or off a platform moves a pawn from one moment to the other. */
        buffer->handover = fh_add(buffer->handover, fh_sub(buffer->carried, carried));
    }
    buffer->has_been_drawn = true;
    buffer->carried = carried;
    buffer->drawn_warps = buffer->drawn.core.warps;
    buffer->drawn_base = buffer->drawn.core.base;

    fh_pawn pawn = fh_state_view(client->match->world, buffer->pawn, &buffer->drawn);
    pawn.name = buffer->name;
    pawn.is_local = buffer->pawn == client->match->pawn;
    pawn.position = fh_point_offset(pawn.position, fh_add(buffer->offset, buffer->handover));
    pawn.yaw = fh_wrap_degrees(pawn.yaw + buffer->yaw_offset);
    return pawn;
}

int fh_client_view(fh_client *client, fh_pawn *pawns, int capacity) {
    const fh_client_match *match = client->match;
    int count = 0;
    for (int i = 0; fh_is_running(client) && i < match->buffers.count && count < capacity; i++) {
        fh_interpolation_buffer *buffer = ((fh_interpolation_buffer **)match->buffers.items)[i];
        if (buffer->pawn == match->pawn || buffer->has_been_drawn ||
            fh_clock_reading(match, buffer->ticks[0]) <= client->clock.remote) {
            pawns[count] = draw_buffer(client, buffer);
            count += pawns[count].watching == 0;
        }
    }
    return count;
}

bool fh_client_solid(const fh_client *client, fh_solid_id solid, fh_solid_info *info) {
    if (!client->match || !fh_world_solid(client->match->world, solid, info)) {
        return false;
    }
    fh_moment now = fh_client_local_moment(client);
    fh_pose pose = fh_world_pose(client->match->world, solid, now.tick, now.fraction);
    info->position = pose.position;
    info->yaw = pose.yaw;
    return true;
}
