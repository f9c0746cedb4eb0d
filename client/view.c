#include "client/span.h"

/* A jump longer than this is shown as one: a pawn gliding that far would look worse. */
static const float longest_fade = 5;

static fh_moment moment_at(const fh_match *match, double reading) {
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
    const fh_match *match = client->match;
    return moment_at(match, fh_clock_reading(match, match->head) - 1 + local_share(client));
}

static const fh_member *member_of(const fh_client *client, fh_pawn_id pawn) {
    bool shown = fh_is_running(client) && client->switches.prediction;
    for (int i = 0; shown && i < client->match->group_count; i++) {
        if (client->match->group[i].pawn == pawn) {
            return &client->match->group[i];
        }
    }
    return NULL;
}

bool fh_client_predicts(const fh_client *client, fh_pawn_id pawn) {
    return member_of(client, pawn) != NULL;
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
static fh_vec3 pose_track(const fh_client *client, const fh_track *track, fh_state *state) {
    const fh_world *world = client->match->world;
    fh_moment local = fh_client_local_moment(client);
    const fh_member *member = member_of(client, track->pawn);
    if (member) {
        fh_state_blend(world, &member->previous, &member->state, local_share(client), local.tick,
                       local.fraction, state);
        return fh_vec(0, 0, 0);
    }
    fh_span between;
    fh_span_find(client, track, &between);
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

static void fade(fh_track *track, fh_vec3 jump, float turn) {
    track->offset = fh_add(track->offset, jump);
    track->yaw_offset = fh_wrap_degrees(track->yaw_offset + turn);
    if (fh_length(track->offset) > longest_fade) {
        track->offset = fh_vec(0, 0, 0);
    }
}

void fh_track_mark(const fh_client *client, fh_track *track) {
    if (track && track->has_been_drawn) {
        fh_state state;
        pose_track(client, track, &state);
        track->mark.set = true;
        track->mark.position = state.core.position;
        track->mark.yaw = state.core.yaw;
        track->mark.warps = state.core.warps;
    }
}

void fh_track_absorb(const fh_client *client, fh_track *track) {
    if (!track || !track->mark.set) {
        return;
    }
    fh_state state;
    track->carried = pose_track(client, track, &state);
    track->mark.set = false;
    if (state.core.warps == track->mark.warps) {
        fade(track, fh_between(state.core.position, track->mark.position),
             (float)(track->mark.yaw - state.core.yaw) * 360 / FH_FULL_TURN);
    }
}

static fh_pawn draw_track(const fh_client *client, fh_track *track) {
    fh_vec3 carried = pose_track(client, track, &track->drawn);
    if (track->drawn.core.warps != track->drawn_warps || !client->switches.smoothing) {
        track->offset = track->handover = fh_vec(0, 0, 0);
        track->yaw_offset = 0;
    } else if (track->drawn.core.base != track->drawn_base && track->has_been_drawn) {
        /* Stepping on or off a platform moves a pawn from one moment to the other. */
        track->handover = fh_add(track->handover, fh_sub(track->carried, carried));
    }
    track->has_been_drawn = true;
    track->carried = carried;
    track->drawn_warps = track->drawn.core.warps;
    track->drawn_base = track->drawn.core.base;

    fh_pawn pawn = fh_state_view(client->match->world, track->pawn, &track->drawn);
    pawn.name = track->name;
    pawn.is_local = track->pawn == client->match->pawn;
    pawn.position = fh_point_offset(pawn.position, fh_add(track->offset, track->handover));
    pawn.yaw = fh_wrap_degrees(pawn.yaw + track->yaw_offset);
    return pawn;
}

int fh_client_view(fh_client *client, fh_pawn *pawns, int capacity) {
    const fh_match *match = client->match;
    int count = 0;
    for (int i = 0; fh_is_running(client) && i < match->tracks.count && count < capacity; i++) {
        fh_track *track = ((fh_track **)match->tracks.items)[i];
        if (track->pawn == match->pawn || track->has_been_drawn ||
            fh_clock_reading(match, track->ticks[0]) <= client->clock.remote) {
            pawns[count] = draw_track(client, track);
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
