#include "server/match/match.h"

#include "proto/message/control.h"
#include "shared/base/assert.h"
#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"

#include <stdio.h>
#include <stdlib.h>

static bool copy_texts(fh_match *match, fh_error *error) {
    fh_server_def *def = &match->def;
    fh_setting *settings =
        fh_arena_take(&match->arena, (size_t)def->setting_count, sizeof *settings);
    for (int i = 0; settings && i < def->setting_count; i++) {
        settings[i].name = fh_arena_text(&match->arena, def->settings[i].name);
        settings[i].value = fh_arena_text(&match->arena, def->settings[i].value);
        if (!settings[i].name || !settings[i].value) {
            return fh_fail_memory(error);
        }
    }
    def->settings = settings;
    def->name = fh_arena_text(&match->arena, def->name);
    return (settings && def->name) || fh_fail_memory(error);
}

bool fh_match_init(fh_match *match, const fh_server_def *def, fh_error *error) {
    match->def = *def;
    match->def.secret_key = (fh_secret_key){0};
    match->def.access = (fh_access){0};
    match->def.snapshot_rate = (int)fmin(def->snapshot_rate, def->tick_rate);
    match->game = *fh_rules_game(def->rules);
    match->def.reveal_state |= !def->rules || match->game.reveal_state;
    match->def.share_view_pitch |= match->game.share_view_pitch;
    match->def.max_objects = (int)fmax(def->max_objects, match->game.max_objects);
    match->def.max_npcs += match->game.max_npcs;
    match->tick = def->start_tick;
    match->events.logger = def->logger;
    match->rules = fh_rules_copy(def->rules, error);
    if (!match->rules) {
        return false;
    }
    fh_codecs_init(&match->codecs, match->rules);
    match->slot_count = (int)fmin(def->max_players + match->def.max_npcs, FH_MAX_PAWNS);
    match->slots = fh_arena_take(&match->arena, (size_t)match->slot_count, sizeof(fh_match_pawn *));
    match->slot_uses = fh_arena_take(&match->arena, (size_t)match->slot_count, sizeof(uint32_t));
    match->game_state = fh_arena_take(&match->arena, 1, match->game.server_size);
    return ((match->slots && match->slot_uses && match->game_state) || fh_fail_memory(error)) &&
           copy_texts(match, error) && fh_catalog_init(&match->catalog, match->rules, error) &&
           fh_match_host_level(match, def->level, &match->level, error);
}

void fh_match_free(fh_match *match) {
    fh_sim_free(&match->sim);
    if (match->game_state && match->game.server_free) {
        match->game.server_free(match->game_state);
    }
    fh_event_queue_free(&match->events);
    fh_catalog_free(&match->catalog);
    fh_hosted_level_free(&match->level);
    fh_rules_destroy(match->rules);
    fh_arena_free(&match->arena);
}

void fh_hosted_level_free(fh_hosted_level *hosted) {
    fh_world_destroy(hosted->world);
    free(hosted->bytes);
}

bool fh_match_host_level(const fh_match *match, const fh_level *level, fh_hosted_level *hosted,
                         fh_error *error) {
    fh_level *showcase = level ? NULL : fh_level_showcase(error);
    fh_world_def def = {.level = level ? level : showcase,
                        .rules = match->rules,
                        .tick_rate = match->def.tick_rate,
                        .settings = match->def.settings,
                        .setting_count = match->def.setting_count};
    fh_hosted_level made = {.world = def.level ? fh_world_create(&def, error) : NULL};
    made.bytes = made.world ? fh_level_encode(def.level, &made.size, error) : NULL;
    fh_level_destroy(showcase);
    if (!made.bytes || made.size > FH_MAX_LEVEL_DOWNLOAD_BYTES) {
        if (made.bytes) {
            fh_error_set(error, FH_ERROR_LIMIT, "the level is over %d MiB, too large to send",
                         FH_MAX_LEVEL_DOWNLOAD_BYTES >> 20);
        }
        fh_hosted_level_free(&made);
        return false;
    }
    made.hash = fh_level_hash(made.bytes, made.size);
    fh_world_seek(made.world, match->tick);
    *hosted = made;
    return true;
}

/* ---- Pawns ---- */

fh_match_pawn *fh_match_find(const fh_match *match, fh_pawn_id id, fh_error *error) {
    int slot = fh_slot_of(id);
    fh_match_pawn *pawn = slot >= 0 && slot < match->slot_count ? match->slots[slot] : NULL;
    if (!pawn || pawn->sim.id != id || pawn->sim.is_removed) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no pawn %u", id);
        return NULL;
    }
    return pawn;
}

fh_place fh_match_next_spawn(fh_match *match) {
    return fh_world_spawn(match->level.world, match->spawns_used++);
}

void fh_match_restart(fh_match *match, fh_match_pawn *pawn, fh_place place) {
    fh_sim_pawn *sim = &pawn->sim;
    fh_random random = fh_random_from(match->def.seed, sim->id);
    fh_state fresh;
    fh_state_spawn(match->level.world, sim->id, place.position, place.yaw,
                   (uint32_t)fh_random_next(&random), &fresh);
    if (sim->state.core.age != FH_AGE_UNKNOWN) { /* it is not being added */
        fh_state_keep_lasting(match->level.world, &sim->state, &fresh);
    }
    sim->state = fresh;
    FH_SERVER_PROBE(match, spawned, sim->id, pawn->name, &sim->state);
    sim->command = (fh_command){0};
    pawn->schedule = (fh_schedule){0};
    pawn->event_count = 0;
    sim->objects.count = 0;
    if (pawn->input) {
        fh_accumulator_resume(pawn->input, match->rules, &sim->state);
    }
}

fh_match_pawn *fh_match_add(fh_match *match, const char *name, struct fh_player *player,
                            fh_place place, fh_error *error) {
    if (match->sim.pawns.count == match->slot_count) {
        fh_error_set(error, FH_ERROR_LIMIT, "the server holds %d pawns at most", match->slot_count);
        return NULL;
    }
    fh_match_pawn *pawn = calloc(1, sizeof *pawn);
    fh_accumulator *input = player ? NULL : calloc(1, sizeof *input);
    if (!pawn || (!player && !input) || !fh_sim_add(&match->sim, &pawn->sim, NULL)) {
        free(pawn);
        free(input);
        (void)fh_fail_memory(error);
        return NULL;
    }
    uint32_t slot = 0;
    while (match->slots[slot]) {
        slot++;
    }
    FH_ASSERT(slot < (uint32_t)match->slot_count);
    match->slots[slot] = pawn;
    *(player ? &match->player_count : &match->npc_count) += 1;
    pawn->player = player;
    pawn->input = input;
    pawn->sim.id = (match->slot_uses[slot]++ << FH_SLOT_BITS & INT32_MAX) | (slot + 1);
    pawn->sim.name = pawn->name;
    (void)snprintf(pawn->name, sizeof pawn->name, "%s", name);
    fh_make_printable(pawn->name);
    fh_match_restart(match, pawn, place);
    return pawn;
}

void fh_match_remove(fh_match *match, fh_match_pawn *pawn) {
    FH_ASSERT(!pawn->sim.is_removed);
    fh_sim_remove(&match->sim, &pawn->sim);
    *(pawn->player ? &match->player_count : &match->npc_count) -= 1;
    fh_world_forget_pawn(match->level.world, pawn->sim.id);
    FH_SERVER_PROBE(match, removed, pawn->sim.id);
}

void fh_match_release(fh_match *match, fh_match_pawn *pawn) {
    FH_ASSERT(match->slots[fh_slot_of(pawn->sim.id)] == pawn);
    match->slots[fh_slot_of(pawn->sim.id)] = NULL;
    free(pawn->input);
    free(pawn);
}

fh_point fh_match_viewpoint(const fh_match *match, const fh_match_pawn *pawn) {
    fh_pawn_id watching = (fh_pawn_id)pawn->sim.state.core.watching;
    const fh_match_pawn *followed = watching ? fh_match_find(match, watching, NULL) : NULL;
    return (followed ? followed : pawn)->sim.state.core.position;
}

/* ---- Their events ---- */

void fh_match_keep_events(fh_match *match, fh_match_pawn *pawn) {
    const fh_step_result *result = &pawn->sim.result;
    fh_event_queue_push_step(&match->events, match->level.world, &pawn->sim);
    for (int i = 0; i < result->event_count; i++) {
        pawn->events[pawn->event_count++ % FH_MAX_PAWN_EVENTS] =
            (fh_timed_event){match->tick, result->events[i]};
        if (!fh_rules_event(match->rules, result->events[i].type)->owner_only) {
            pawn->shared_events_until = match->tick + 1;
        }
    }
}

void fh_match_keep_object_events(fh_match *match, const fh_sim_object *object) {
    fh_event_queue_push_object(&match->events, match->level.world, object);
    fh_match_pawn *owner = object->is_predicted && object->event_count > 0
                               ? fh_match_find(match, object->owner, NULL)
                               : NULL;
    for (int i = 0; owner && i < object->event_count; i++) {
        owner->events[owner->event_count++ % FH_MAX_PAWN_EVENTS] =
            (fh_timed_event){match->tick, object->events[i], fh_id_of_key(object->state.key)};
    }
}

fh_event_span fh_match_recall_events(const fh_match *match, const fh_match_pawn *pawn, fh_tick from,
                                     int limit, bool for_owner, fh_snapshot *snapshot) {
    int room = FH_MAX_SNAPSHOT_EVENTS - snapshot->event_count;
    limit = limit < room ? limit : room;
    const fh_timed_event *found[FH_MAX_PAWN_EVENTS];
    int count = 0;
    for (uint64_t back = 1;
         back <= pawn->event_count && back <= FH_MAX_PAWN_EVENTS && count < limit; back++) {
        const fh_timed_event *timed =
            &pawn->events[(pawn->event_count - back) % FH_MAX_PAWN_EVENTS];
        if (timed->tick < from ||
            match->tick - timed->tick > FH_HISTORY_SECONDS * (fh_tick)match->def.tick_rate) {
            break;
        }
        if (for_owner ||
            (!timed->object && !fh_rules_event(match->rules, timed->event.type)->owner_only)) {
            found[count++] = timed;
        }
    }
    fh_event_span span = {snapshot->event_count, count};
    while (count > 0) {
        snapshot->events[snapshot->event_count++] = *found[--count];
    }
    return span;
}
