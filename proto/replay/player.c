/* A replay as a game sees it. Nothing is simulated: each frame is made of the stored states. */
#include <foothold/replay.h>

#include "proto/replay/objects.h"
#include "proto/replay/reader.h"
#include "shared/base/report.h"
#include "shared/mover/actions/seat.h"
#include "shared/mover/placement.h"
#include "shared/schema/table.h"
#include "shared/sim/impact.h"

#include <stdlib.h>
#include <string.h>

typedef struct played_pawn {
    fh_pawn_id id;
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
    fh_state before, after, drawn;
    const fh_mode *mode_before, *mode_after;
    fh_command command;
} played_pawn;

struct fh_replay_player {
    char path[256]; /* for messages */
    fh_rules *rules;
    fh_replay *replay;
    fh_journal journal;
    fh_translation translation;
    fh_replay_objects objects;
    bool has_sought;

    fh_replay_frame frame; /* there is none while its world is NULL */
    float share;
    played_pawn *played;
    fh_pawn *pawns;
    fh_world *world; /* the frame's */
    fh_body_set bodies;
    fh_arena memory; /* of this frame */
};

static bool open_replay(fh_replay_player *player, const char *path, const fh_rules *rules,
                        fh_error *error) {
    player->rules = fh_rules_copy(rules, error);
    player->replay = player->rules ? fh_replay_open(path, error) : NULL;
    if (!player->replay) {
        return false;
    }
    const fh_replay_info *info = fh_replay_about(player->replay);
    if (info->end_tick <= info->first_tick) {
        return fh_fail(error, FH_ERROR_INVALID, "it holds no ticks to show");
    }
    bool is_foreign = !fh_schema_check(&info->schema, player->rules, error);
    if (is_foreign && error->status != FH_ERROR_REFUSED) {
        return false;
    }
    if (is_foreign) {
        fh_replay_accept_foreign(player->replay);
    }
    player->translation = (fh_translation){player->rules, &info->schema, is_foreign};
    player->objects.journal = &player->journal;
    player->objects.translation = &player->translation;
    return fh_journal_open(&player->journal, fh_replay_blocks(player->replay), error) &&
           fh_translation_init(&player->translation, &player->journal, error);
}

fh_replay_player *fh_replay_player_create(const char *path, const fh_rules *rules,
                                          fh_error *error) {
    fh_error cause;
    fh_replay_player *player = fh_allocate(sizeof *player, &cause);
    if (!player || !open_replay(player, path, rules, &cause)) {
        fh_error_set(error, cause.status, "%s: %s", path, cause.message);
        fh_replay_player_destroy(player);
        return NULL;
    }
    (void)snprintf(player->path, sizeof player->path, "%s", path);
    return player;
}

void fh_replay_player_destroy(fh_replay_player *player) {
    if (!player) {
        return;
    }
    fh_arena_free(&player->memory);
    fh_body_set_free(&player->bodies);
    fh_replay_objects_free(&player->objects);
    fh_translation_free(&player->translation);
    fh_journal_close(&player->journal);
    fh_replay_close(player->replay);
    fh_rules_destroy(player->rules);
    free(player);
}

/* A frame is named by the tick that its step leads to, as a line of a trace is. */
fh_replay_summary fh_replay_player_summary(const fh_replay_player *player) {
    const fh_replay_info *info = fh_replay_about(player->replay);
    return (fh_replay_summary){.release = info->schema.release,
                               .tick_rate = info->schema.tick_rate,
                               .first_tick = info->first_tick + 1,
                               .last_tick = info->end_tick,
                               .is_finished = info->is_finished,
                               .is_foreign = player->translation.is_foreign};
}

void fh_replay_player_seek(fh_replay_player *player, fh_tick tick) {
    fh_replay_seek(player->replay, tick - (tick > 0));
    player->has_sought = true;
}

/* ---- Making a frame ---- */

static bool take_pawns(fh_replay_player *player, const fh_replay_tick *recorded) {
    const fh_translation *translation = &player->translation;
    size_t count = (size_t)recorded->count;
    fh_input *inputs = fh_arena_take(&player->memory, count, sizeof *inputs);
    player->played = fh_arena_take(&player->memory, count, sizeof *player->played);
    player->pawns = fh_arena_take(&player->memory, count, sizeof *player->pawns);
    if (!inputs || !player->played || !player->pawns) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const fh_replay_step *step = &recorded->steps[i];
        played_pawn *pawn = &player->played[i];
        pawn->id = step->pawn;
        memcpy(pawn->name, step->name, sizeof pawn->name);
        pawn->mode_before = fh_translate_state(translation, &step->before, &pawn->before);
        pawn->mode_after = fh_translate_state(translation, &step->after, &pawn->after);
        fh_word_map_apply(&translation->command, step->command.words, pawn->command.words);
        fh_table_unpack(player->rules, &fh_input_block.table, pawn->command.words, &inputs[i]);
    }
    player->frame.pawns = player->pawns;
    player->frame.inputs = inputs;
    player->frame.pawn_count = recorded->count;
    return true;
}

static bool take_bodies(fh_replay_player *player, const fh_replay_tick *recorded) {
    fh_body_set *set = &player->bodies;
    fh_saved_bodies before = fh_saved_bodies_in(&recorded->bodies_before);
    if (!fh_body_set_restore(set, fh_saved_bodies_in(&recorded->bodies_after)) ||
        !fh_saved_bodies_copy(&set->before, before)) {
        return false;
    }
    for (int i = 0; i < set->bodies.count; i++) {
        fh_physics_body *body = fh_body_set_at(set, i);
        const fh_saved_body *was = fh_saved_body_find(before, body->id);
        body->previous = was ? was->state.pose : body->previous;
        /* Islands are not recorded, so one that was stepped is its own. */
        body->island =
            was && fh_body_sleeps(&was->state) && fh_body_sleeps(&body->state) ? 0 : body->id;
    }
    for (int i = 0; i < player->frame.pawn_count; i++) {
        const played_pawn *pawn = &player->played[i];
        fh_vehicle_controls unused;
        fh_physics_body *driven =
            fh_body_set_find(set, fh_state_driving(player->world, &pawn->after, &unused));
        if (driven) {
            driven->driver = pawn->id;
        }
    }
    fh_body_set_show_only(set, player->world);
    return true;
}

static fh_event make_event(fh_replay_player *player, fh_pawn_id pawn, fh_tick tick,
                           const fh_replay_event *recorded) {
    const fh_translated_type *type = &player->translation.events[recorded->step.type];
    fh_event event = {pawn,
                      type->def,
                      recorded->step.occurrence,
                      FH_EVENT_FINAL,
                      tick,
                      recorded->step.value,
                      fh_arena_text(&player->memory, recorded->detail)};
    int32_t words[FH_MAX_EVENT_WORDS];
    fh_word_map_apply(&type->map, recorded->step.data, words);
    fh_event_unpack(player->rules, words, &event);
    return event;
}

static bool take_events(fh_replay_player *player, const fh_replay_tick *recorded) {
    const fh_sim_object *objects = recorded->objects.items;
    const fh_body_set *bodies = &player->bodies;
    size_t count = 0;
    for (int i = 0; i < bodies->bodies.count; i++) {
        count += fh_body_has_struck(bodies, fh_body_set_at(bodies, i));
    }
    for (int i = 0; i < recorded->objects.count; i++) {
        count += (size_t)objects[i].event_count;
    }
    for (int i = 0; i < recorded->count; i++) {
        count += (size_t)recorded->steps[i].event_count;
    }
    fh_event *events = fh_arena_take(&player->memory, count, sizeof *events);
    player->frame.events = events;
    for (int i = 0; events && i < recorded->objects.count; i++) {
        for (int k = 0; k < objects[i].event_count; k++) {
            fh_event *event = &events[player->frame.event_count++];
            *event = make_event(player, objects[i].owner, recorded->tick,
                                &(fh_replay_event){objects[i].events[k], ""});
            event->object = objects[i].id;
            event->detail = "";
        }
    }
    for (int i = 0; events && i < bodies->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(bodies, i);
        if (fh_body_has_struck(bodies, body)) {
            events[player->frame.event_count++] =
                fh_event_from_impact(recorded->tick, fh_impact_of(body->id, &body->state));
        }
    }
    for (int i = 0; events && i < recorded->count; i++) {
        const fh_replay_step *step = &recorded->steps[i];
        for (int k = 0; k < step->event_count; k++) {
            fh_event *event = &events[player->frame.event_count++];
            *event = make_event(player, step->pawn, recorded->tick, &step->events[k]);
            if (!event->detail) {
                return false;
            }
        }
    }
    return events;
}

static bool make_frame(fh_replay_player *player, const fh_replay_tick *recorded, fh_error *error) {
    fh_replay_objects *objects = &player->objects;
    fh_world *world = fh_replay_world(player->replay, player->rules, error);
    if (!world || !fh_replay_objects_advance(objects, recorded->tick, player->has_sought, error)) {
        return false;
    }
    /* The world is where the step started, and the pawns are where it ended. */
    fh_world_seek(world, recorded->tick + 1);
    fh_world_forget(world, recorded->tick);
    player->has_sought = false;
    player->world = world;
    fh_arena_free(&player->memory);
    player->frame = (fh_replay_frame){.tick = recorded->tick + 1,
                                      .world = world,
                                      .objects = objects->shown.items,
                                      .object_count = objects->shown.count,
                                      .news = objects->news.items,
                                      .news_count = objects->news.count,
                                      .messages = objects->messages.items,
                                      .message_count = objects->messages.count};
    return (take_pawns(player, recorded) && take_bodies(player, recorded) &&
            take_events(player, recorded)) ||
           fh_fail_memory(error);
}

const fh_replay_frame *fh_replay_player_next(fh_replay_player *player, fh_error *error) {
    fh_error cause;
    const fh_replay_tick *recorded = fh_replay_next(player->replay, &cause);
    if (recorded && make_frame(player, recorded, &cause)) {
        return fh_replay_player_blend(player, 1);
    }
    if (cause.status != FH_OK) {
        player->frame.world = NULL;
    }
    fh_error_set(error, cause.status, "%s: %s", player->path, cause.message);
    return NULL;
}

/* ---- Between two ticks ---- */

static fh_pawn view_of(const fh_replay_player *player, played_pawn *played) {
    const fh_world *world = player->frame.world;
    fh_moment moment = {player->frame.tick - 1, player->share};
    fh_pawn pawn = fh_state_view(world, played->id, &played->after);
    pawn.mode = played->mode_after;
    if (moment.fraction < 1) {
        fh_state_blend(world, &played->before, &played->after, moment.fraction, moment.tick,
                       moment.fraction, &played->drawn);
        pawn = fh_state_view(world, played->id, &played->drawn);
        fh_place_between(&played->before, &played->after, moment, &pawn);
        pawn.mode = played->mode_before;
    }
    pawn.name = played->name;
    pawn.command = &played->command;
    pawn.view_pitch = fh_command_view_pitch(&played->command);
    return pawn;
}

const fh_replay_frame *fh_replay_player_blend(fh_replay_player *player, float share) {
    if (!player->frame.world) {
        return NULL;
    }
    player->share = share < 1 ? fh_max(share, 0) : 1;
    fh_body_set_draw(&player->bodies, player->world, player->share);
    for (int i = 0; i < player->frame.pawn_count; i++) {
        player->pawns[i] = view_of(player, &player->played[i]);
    }
    fh_replay_objects_blend(&player->objects, player->share);
    return &player->frame;
}

bool fh_replay_player_solid(const fh_replay_player *player, fh_solid_id solid,
                            fh_solid_info *info) {
    const fh_world *world = player->frame.world;
    if (!world || player->share == 1) {
        return world && fh_world_solid(world, solid, info);
    }
    return fh_world_solid_at(world, solid, (fh_moment){player->frame.tick - 1, player->share},
                             info);
}
