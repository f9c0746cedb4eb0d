#include "client/internal.h"

#include "shared/base/hash.h"
#include "shared/mover/push.h"

#include <string.h>

fh_pawn fh_member_view(const fh_client *client, const fh_member *member) {
    const fh_track *track = fh_track_find(client->match, member->pawn);
    fh_pawn pawn = fh_state_view(client->match->world, member->pawn, &member->state);
    pawn.name = track ? track->name : "";
    pawn.is_local = member->pawn == client->match->pawn;
    return pawn;
}

void fh_call_hook(const fh_client *client, void (*hook)(void *, const fh_pawn *, fh_tick_info),
                  fh_tick_info info) {
    for (int i = 0; hook && i < client->match->group_count; i++) {
        fh_pawn pawn = fh_member_view(client, &client->match->group[i]);
        hook(client->def.hooks.user, &pawn, info);
    }
}

void fh_outside_add_orders(fh_outside *outside, fh_tick tick, const fh_scheduled_order *orders,
                           int count) {
    for (int i = 0; i < count && outside->order_count < FH_MAX_ORDERS_A_TICK; i++) {
        if (orders[i].tick == tick) {
            outside->orders[outside->order_count++] = orders[i].order;
        }
    }
}

const fh_command *fh_command_at(const fh_match *match, fh_tick tick) {
    const fh_fed *fed = fh_fed_at(match, tick);
    return fed && fed->substituted ? &fed->command : &fh_record_at(match, tick)->command;
}

/* These are added up, since the order of the companions does not matter. */
uint64_t fh_companion_hash(const fh_client *client, fh_pawn_id pawn, const fh_state *state,
                           const fh_command *command) {
    uint64_t hash = fh_hash_add(fh_words_hash(client->codecs.state.layout, state->words), pawn);
    return fh_hash_add(hash, fh_words_hash(client->codecs.command.layout, command->words));
}

/* Only the words in use, since a rollback does this in every tick. */
static void copy_state(const fh_client *client, fh_state *to, const fh_state *from) {
    memcpy(to->words, from->words, fh_delta_bytes(&client->codecs.state));
}

static void record_head(fh_client *client) {
    fh_match *match = client->match;
    fh_record *record = fh_record_at(match, match->head);
    copy_state(client, &record->state, &match->group[0].state);
    record->companions_hash = 0;
    for (int i = 1; i < match->group_count; i++) {
        const fh_member *member = &match->group[i];
        record->companions_hash +=
            fh_companion_hash(client, member->pawn, &member->state, &member->command);
    }
    fh_world_seek(match->world, match->head);
}

static void foresee_outside(const fh_match *match, const int32_t push[2], fh_outside *outside) {
    const fh_fed *fed = fh_fed_at(match, match->head);
    if (fed) {
        *outside = fed->outside;
        return;
    }
    *outside = (fh_outside){{push[0], push[1]}, match->last_fed.has_target, match->last_fed.target};
    fh_outside_add_orders(outside, match->head, match->plan, match->plan_count);
}

static void step_own(fh_client *client, const int32_t push[2], bool resimulating) {
    fh_match *match = client->match;
    fh_state *state = &match->group[0].state;
    fh_record *record = fh_record_at(match, match->head);
    record->used = *fh_command_at(match, match->head);
    record->stamp = fh_world_stamp(match->world, match->head);
    foresee_outside(match, push, &record->outside);

    fh_step_result result;
    fh_step_pawn(match->world, client->workspace, match->pawn, state, &record->used,
                 &record->outside, &result);
    if (match->disturb_at == match->head + 1) {
        state->core.random ^= 1;
    }
    FH_PROBE(client, predicted, match->head, state);
    fh_events_predict(client, match->head, &result);
    if (!resimulating) {
        fh_outlet_fault(&client->outlet, match->pawn, match->head, &result);
    }
}

static void step_group(fh_client *client, bool resimulating) {
    fh_match *match = client->match;
    fh_body bodies[1 + FH_MAX_COMPANIONS];
    bodies[0] = fh_body_of(match->pawn, &match->group[0].state);
    for (int i = 1; i < match->group_count; i++) {
        bodies[i] = fh_body_of(match->group[i].pawn, &match->group[i].state);
    }
    fh_bodies_push(bodies, match->group_count, match->offer.tick_rate);

    step_own(client, bodies[0].push, resimulating);
    for (int i = 1; i < match->group_count; i++) {
        fh_member *member = &match->group[i];
        fh_outside outside = {.push = {bodies[i].push[0], bodies[i].push[1]}};
        fh_step_result result;
        fh_step_pawn(match->world, client->workspace, member->pawn, &member->state,
                     &member->command, &outside, &result);
    }
}

static void advance(fh_client *client, fh_tick_info info) {
    fh_call_hook(client, client->def.hooks.before_tick, info);
    if (client->match->group_count == 1) {
        step_own(client, (const int32_t[2]){0, 0}, info.resimulating);
    } else {
        step_group(client, info.resimulating);
    }
    fh_call_hook(client, client->def.hooks.after_tick, info);
    client->match->head++;
    record_head(client);
}

/* The view is drawn from these to the states after the next tick. */
static void keep_previous(const fh_client *client) {
    for (int i = 0; i < client->match->group_count; i++) {
        fh_member *member = &client->match->group[i];
        copy_state(client, &member->previous, &member->state);
    }
}

void fh_predict_tick(fh_client *client, fh_tick_info info) {
    keep_previous(client);
    advance(client, info);
}

static void restore(fh_client *client, const fh_received *received) {
    fh_match *match = client->match;
    match->group_count = 1 + received->summary.companion_count;
    match->group[0].pawn = match->pawn;
    copy_state(client, &match->group[0].state, &received->state);
    for (int i = 1; i < match->group_count; i++) {
        const fh_companion *companion = &received->companions[i - 1];
        match->group[i].pawn = companion->pawn;
        match->group[i].command = companion->command;
        copy_state(client, &match->group[i].state, &companion->state);
    }
    match->head = received->summary.tick;
    record_head(client);
}

void fh_roll_back(fh_client *client, const fh_received *received, fh_tick head) {
    fh_match *match = client->match;
    fh_track *moved[1 + 2 * FH_MAX_COMPANIONS];
    int count = 0;
    for (int i = 0; i < match->group_count; i++) {
        moved[count++] = fh_track_find(match, match->group[i].pawn);
    }
    for (int i = 0; match->running && i < received->summary.companion_count; i++) {
        moved[count++] = fh_track_find(match, received->summary.companions[i]);
    }
    for (int i = 0; i < count; i++) {
        fh_track_mark(client, moved[i]);
    }

    restore(client, received);
    fh_tick_info info = {.tick = match->head, .resimulating = true, .first_resimulated = true};
    fh_call_hook(client, client->def.hooks.after_rollback, info);
    while (match->head + 1 < head) {
        advance(client, info);
        info = (fh_tick_info){.tick = match->head, .resimulating = true};
    }
    keep_previous(client);
    if (match->head < head) {
        advance(client, info);
    }

    for (int i = 0; i < count; i++) {
        fh_track_absorb(client, moved[i]);
    }
}
