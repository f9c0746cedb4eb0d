#include "client/internal.h"

#include "shared/base/hash.h"
#include "shared/sim/push.h"

#include <string.h>

fh_pawn fh_predicted_pawn_view(const fh_client *client, const fh_predicted_pawn *predicted_pawn) {
    const fh_interpolation_buffer *buffer =
        fh_interpolation_find(client->match, predicted_pawn->pawn);
    fh_pawn pawn =
        fh_state_view(client->match->world, predicted_pawn->pawn, &predicted_pawn->state);
    pawn.name = buffer ? buffer->name : "";
    pawn.is_local = predicted_pawn->pawn == client->match->pawn;
    return pawn;
}

void fh_call_hook(const fh_client *client, void (*hook)(void *, const fh_pawn *, fh_tick_info),
                  fh_tick_info info) {
    for (int i = 0; hook && i < client->match->group_count; i++) {
        fh_pawn pawn = fh_predicted_pawn_view(client, &client->match->group[i]);
        hook(client->def.hooks.user, &pawn, info);
    }
}

void fh_external_add_orders(fh_external_input *external, fh_tick tick,
                            const fh_scheduled_order *orders, int count) {
    for (int i = 0; i < count && external->order_count < FH_MAX_ORDERS_A_TICK; i++) {
        if (orders[i].tick == tick) {
            external->orders[external->order_count++] = orders[i].order;
        }
    }
}

const fh_command *fh_command_at(const fh_client_match *match, fh_tick tick) {
    const fh_server_input_record *actual = fh_server_input_at(match, tick);
    return actual && actual->substituted ? &actual->command : &fh_record_at(match, tick)->command;
}

/* These are added up, since the order of the predicted remotes does not matter. */
uint64_t fh_predicted_remote_hash(const fh_client *client, fh_pawn_id pawn, const fh_state *state,
                                  const fh_command *command) {
    uint64_t hash = fh_hash_add(fh_words_hash(client->codecs.state.layout, state->words), pawn);
    return fh_hash_add(hash, fh_words_hash(client->codecs.command.layout, command->words));
}

/* Only the words in use, since a rollback does this in every tick. */
static void copy_state(const fh_client *client, fh_state *to, const fh_state *from) {
    memcpy(to->words, from->words, fh_delta_bytes(&client->codecs.state));
}

static void record_head(fh_client *client) {
    fh_client_match *match = client->match;
    fh_record *record = fh_record_at(match, match->head);
    copy_state(client, &record->state, &match->group[0].state);
    record->predicted_remotes_hash = 0;
    for (int i = 1; i < match->group_count; i++) {
        const fh_predicted_pawn *predicted_pawn = &match->group[i];
        record->predicted_remotes_hash += fh_predicted_remote_hash(
            client, predicted_pawn->pawn, &predicted_pawn->state, &predicted_pawn->command);
    }
    fh_world_seek(match->world, match->head);
}

static void foresee_external(const fh_client_match *match, const int32_t push[2],
                             fh_external_input *external) {
    const fh_server_input_record *actual = fh_server_input_at(match, match->head);
    if (actual) {
        *external = actual->external;
        return;
    }
    *external = (fh_external_input){
        {push[0], push[1]}, match->last_external.has_target, match->last_external.target};
    fh_external_add_orders(external, match->head, match->plan, match->plan_count);
}

static void step_own(fh_client *client, const int32_t push[2], bool resimulating) {
    fh_client_match *match = client->match;
    fh_state *state = &match->group[0].state;
    fh_record *record = fh_record_at(match, match->head);
    record->used = *fh_command_at(match, match->head);
    record->stamp = fh_world_stamp(match->world, match->head);
    foresee_external(match, push, &record->external);

    fh_step_result result;
    fh_step_pawn(match->world, client->workspace, match->pawn, state, &record->used,
                 &record->external, &result);
    if (match->disturb_at == match->head + 1) {
        state->core.random ^= 1;
    }
    FH_PROBE(client, predicted, match->head, state);
    fh_events_predict(client, match->head, &result);
    if (!resimulating) {
        fh_event_queue_fault(&client->event_queue, match->pawn, match->head, &result);
    }
}

static void step_group(fh_client *client, bool resimulating) {
    fh_client_match *match = client->match;
    fh_pawn_pose bodies[1 + FH_MAX_PREDICTED_REMOTES];
    bodies[0] = fh_pawn_pose_of(match->pawn, &match->group[0].state);
    for (int i = 1; i < match->group_count; i++) {
        bodies[i] = fh_pawn_pose_of(match->group[i].pawn, &match->group[i].state);
    }
    fh_bodies_push(bodies, match->group_count, match->offer.tick_rate);

    step_own(client, bodies[0].push, resimulating);
    for (int i = 1; i < match->group_count; i++) {
        fh_predicted_pawn *predicted_pawn = &match->group[i];
        fh_external_input external = {.push = {bodies[i].push[0], bodies[i].push[1]}};
        fh_step_result result;
        fh_step_pawn(match->world, client->workspace, predicted_pawn->pawn, &predicted_pawn->state,
                     &predicted_pawn->command, &external, &result);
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
        fh_predicted_pawn *predicted_pawn = &client->match->group[i];
        copy_state(client, &predicted_pawn->previous, &predicted_pawn->state);
    }
}

void fh_predict_tick(fh_client *client, fh_tick_info info) {
    keep_previous(client);
    advance(client, info);
}

static void restore(fh_client *client, const fh_received *received) {
    fh_client_match *match = client->match;
    match->group_count = 1 + received->summary.predicted_count;
    match->group[0].pawn = match->pawn;
    copy_state(client, &match->group[0].state, &received->state);
    for (int i = 1; i < match->group_count; i++) {
        const fh_predicted_remote *remote = &received->predicted_remotes[i - 1];
        match->group[i].pawn = remote->pawn;
        match->group[i].command = remote->command;
        copy_state(client, &match->group[i].state, &remote->state);
    }
    match->head = received->summary.tick;
    record_head(client);
}

void fh_roll_back(fh_client *client, const fh_received *received, fh_tick head) {
    fh_client_match *match = client->match;
    fh_interpolation_buffer *moved[1 + 2 * FH_MAX_PREDICTED_REMOTES];
    int count = 0;
    for (int i = 0; i < match->group_count; i++) {
        moved[count++] = fh_interpolation_find(match, match->group[i].pawn);
    }
    for (int i = 0; match->running && i < received->summary.predicted_count; i++) {
        moved[count++] = fh_interpolation_find(match, received->summary.predicted_remotes[i]);
    }
    for (int i = 0; i < count; i++) {
        fh_interpolation_mark(client, moved[i]);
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
        fh_interpolation_absorb(client, moved[i]);
    }
}
