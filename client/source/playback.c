#include "client/source/playback.h"

#include "platform/cli/game.h"
#include "proto/replay/reader.h"
#include "shared/level/cooked.h"
#include "shared/mover/placement.h"
#include "shared/schema/table.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

/* A seek starts reading this far back, so that the overlays have a past to show. */
enum { RUN_UP_SECONDS = 2 };

static const double slowest = 1.0 / 16, fastest = 16;

/* What a pawn of the view points to. */
typedef struct fh_playback_pawn {
    fh_state state;
    fh_mode mode; /* only a name, for a recording of another simulation */
} fh_playback_pawn;

/* ---- Reading ---- */

static const fh_replay_step *followed_step(const fh_playback *playback) {
    const fh_replay_tick *frame = playback->frame;
    for (int i = 0; i < frame->count; i++) {
        if (frame->steps[i].pawn == playback->followed) {
            return &frame->steps[i];
        }
    }
    return frame->count > 0 ? frame->steps : NULL;
}

static bool use_bare_level(fh_playback *playback, fh_error *error) {
    const fh_level *level = fh_replay_level(playback->replay, error);
    if (level && level != playback->bare_level) {
        fh_world_destroy(playback->bare_world);
        fh_level_destroy(playback->bare_level);
        playback->bare_level = fh_level_retain(level);
        playback->bare_world =
            fh_world_create(&(fh_world_def){level, .tick_rate = playback->tick_rate}, NULL);
    }
    if (playback->bare_world) {
        fh_world_seek(playback->bare_world, playback->frame->tick);
    }
    playback->source.world = playback->bare_world;
    playback->source.level = level;
    return level;
}

static bool read_frame(fh_playback *playback, fh_error *error) {
    fh_session_source *source = &playback->source;
    playback->frame = fh_replay_next(playback->replay, error);
    if (!playback->frame) {
        return false;
    }
    if (playback->is_foreign) {
        return use_bare_level(playback, error);
    }
    source->world = fh_replay_world(playback->replay, fh_program_rules(), error);
    source->level = source->world ? fh_world_level(source->world) : NULL;
    const fh_replay_step *step = followed_step(playback);
    if (source->world && step && source->debugger) {
        fh_pawn pawn = fh_state_view(source->world, step->pawn, &step->after);
        pawn.command = &step->command;
        fh_debugger_watch(source->debugger, &pawn, (fh_tick_info){playback->frame->tick});
    }
    return source->world;
}

/* The step that shows a position is the one that leads up to it. */
static fh_tick wanted_tick(const fh_playback *playback) {
    return playback->first_tick + (fh_tick)fmax(ceil(playback->position) - 1, 0);
}

static bool read_to_position(fh_playback *playback, fh_error *error) {
    fh_tick wanted = wanted_tick(playback), run_up = (fh_tick)playback->tick_rate * RUN_UP_SECONDS;
    fh_tick from = wanted > run_up ? wanted - run_up : 0;
    if (!playback->frame || playback->needs_run_up || playback->frame->tick > wanted ||
        playback->frame->tick < from) {
        fh_replay_seek(playback->replay, from);
        playback->needs_run_up = false;
        playback->frame = NULL;
    }
    double last_good = from > playback->first_tick ? (double)(from - playback->first_tick) : 0;
    while (!playback->frame || playback->frame->tick < wanted) {
        if (playback->frame) {
            last_good = (double)(playback->frame->tick + 1 - playback->first_tick);
        }
        if (!read_frame(playback, error)) {
            playback->frame = NULL;
            playback->position = playback->length = last_good;
            return false;
        }
    }
    return true;
}

/* ---- The view ---- */

static float share_of_step(const fh_playback *playback) {
    double start = (double)playback->frame->tick - (double)playback->first_tick;
    return (float)fmin(fmax(playback->position - start, 0), 1);
}

static fh_pawn pose_recorded(const fh_playback *playback, const fh_replay_step *step,
                             fh_playback_pawn *drawn) {
    fh_recorded_pawn from = fh_recorded_pawn_of(playback->recorded, &step->before);
    fh_recorded_pawn to = fh_recorded_pawn_of(playback->recorded, &step->after);
    float share = from.warps == to.warps ? share_of_step(playback) : 1;
    fh_point start = fh_point_at(from.position[0], from.position[1], from.position[2]);
    fh_point end = fh_point_at(to.position[0], to.position[1], to.position[2]);
    drawn->mode.name = to.mode;
    return (fh_pawn){
        .id = step->pawn,
        .position = fh_point_offset(start, fh_scale(fh_between(start, end), share)),
        .velocity = fh_vec((float)to.velocity[0], (float)to.velocity[1], (float)to.velocity[2]),
        .yaw = (float)from.yaw + fh_wrap_degrees((float)(to.yaw - from.yaw)) * share,
        .radius = (float)to.radius,
        .height = (float)to.height,
        .mode = &drawn->mode};
}

static void add_pawn(fh_playback *playback, const fh_replay_step *step) {
    fh_session_source *source = &playback->source;
    fh_playback_pawn *drawn = &playback->drawn[source->pawn_count];
    fh_pawn *pawn = &source->pawns[source->pawn_count++];
    if (playback->is_foreign) {
        *pawn = pose_recorded(playback, step, drawn);
    } else {
        float share = share_of_step(playback);
        fh_state_blend(source->world, &step->before, &step->after, share, playback->frame->tick,
                       share, &drawn->state);
        *pawn = fh_state_view(source->world, step->pawn, &drawn->state);
        pawn->command = &step->command;
        fh_place_between(&step->before, &step->after, (fh_moment){playback->frame->tick, share},
                         pawn);
    }
    pawn->name = step->name;
}

static void fill_view(fh_playback *playback) {
    fh_session_source *source = &playback->source;
    const fh_replay_step *followed = followed_step(playback);
    if (!followed) {
        return;
    }
    playback->followed = playback->followed ? playback->followed : followed->pawn;
    add_pawn(playback, followed);
    for (int i = 0; i < playback->frame->count && source->pawn_count < FH_MAX_PAWNS; i++) {
        if (&playback->frame->steps[i] != followed) {
            add_pawn(playback, &playback->frame->steps[i]);
        }
    }
    if (!playback->is_foreign) {
        fh_table_unpack(fh_world_rules(source->world), &fh_input_block.table,
                        followed->command.words, &source->input);
    }
}

static void update(fh_session_source *source, double now) {
    (void)now;
    fh_playback *playback = (fh_playback *)source;
    double elapsed = fmin(source->elapsed, 0.25);
    source->seconds_played += elapsed;
    source->input = (fh_input){0};
    source->pawn_count = 0;
    if (!playback->is_paused) {
        fh_playback_seek(playback,
                         playback->position + elapsed * playback->speed * playback->tick_rate);
        playback->is_paused = playback->position >= playback->length;
    }
    fh_error error;
    if (read_to_position(playback, &error)) {
        fill_view(playback);
        return;
    }
    source->level = NULL;
    source->world = NULL;
    if (error.status != FH_OK && playback->damage.status == FH_OK) {
        playback->damage = error;
        (void)fh_report_failure(source->report->json, "damage", "%s: %s", source->options->replay,
                                error.message);
    }
}

static bool solid(const fh_session_source *source, fh_solid_id id, fh_solid_info *info) {
    const fh_playback *playback = (const fh_playback *)source;
    if (!source->world || !fh_world_solid(source->world, id, info)) {
        return false;
    }
    fh_pose pose = fh_world_pose(source->world, id, playback->frame->tick, share_of_step(playback));
    info->position = pose.position;
    info->yaw = pose.yaw;
    return true;
}

/* ---- Opening ---- */

static void stop(fh_session_source *source) {
    fh_playback *playback = (fh_playback *)source;
    fh_world_destroy(playback->bare_world);
    fh_level_destroy(playback->bare_level);
    fh_replay_close(playback->replay);
    free(playback->drawn);
    free(playback->recorded);
}

static bool start(fh_playback *playback, fh_error *error) {
    const fh_client_options *options = playback->source.options;
    /* Only the pages of the pawns that appear ever take up memory. */
    playback->drawn = calloc(FH_MAX_PAWNS, sizeof *playback->drawn);
    playback->recorded = calloc(1, sizeof *playback->recorded);
    if (!playback->drawn || !playback->recorded) {
        return fh_fail_memory(error);
    }
    playback->replay = fh_replay_open(options->replay, error);
    if (!playback->replay) {
        return false;
    }
    const fh_replay_info *info = fh_replay_about(playback->replay);
    if (info->end_tick <= info->first_tick) {
        return fh_fail(error, FH_ERROR_INVALID, "it holds no ticks to show");
    }
    playback->first_tick = info->first_tick;
    *playback->recorded = fh_recorded_pawn_map_of(&info->schema);
    playback->tick_rate = info->schema.tick_rate;
    playback->length = (double)(info->end_tick - info->first_tick);
    playback->speed = 1;
    if (!read_frame(playback, error)) {
        playback->is_foreign = error->status == FH_ERROR_REFUSED;
        if (!playback->is_foreign || !use_bare_level(playback, error)) {
            return false;
        }
    }
    fh_playback_seek(playback, options->seek_seconds * playback->tick_rate);
    return true;
}

static bool open_replay(fh_session_source *source, fh_error *error) {
    bool is_open = start((fh_playback *)source, error);
    if (!is_open) {
        fh_error_prefix(error, "%s", source->options->replay);
    }
    return is_open;
}

const fh_source_kind fh_playback_kind = {
    sizeof(fh_playback), open_replay, update, solid, NULL, stop};

fh_playback *fh_source_playback(fh_session_source *source) {
    return source && source->kind == &fh_playback_kind ? (fh_playback *)source : NULL;
}

/* ---- Controls ---- */

void fh_playback_seek(fh_playback *playback, double position) {
    playback->position = fmin(fmax(position, 0), playback->length);
}

void fh_playback_toggle_pause(fh_playback *playback) {
    playback->is_paused = !playback->is_paused;
    if (!playback->is_paused && playback->position >= playback->length) {
        playback->position = 0;
    }
}

void fh_playback_step(fh_playback *playback, int ticks) {
    playback->is_paused = true;
    fh_playback_seek(playback, (ticks > 0 ? floor : ceil)(playback->position) + ticks);
}

void fh_playback_scale_speed(fh_playback *playback, double factor) {
    playback->speed = fmin(fmax(playback->speed * factor, slowest), fastest);
}

void fh_playback_cycle_pawn(fh_playback *playback, int step) {
    const fh_replay_tick *frame = playback->frame;
    if (frame && frame->count > 0) {
        int index = (int)(followed_step(playback) - frame->steps);
        playback->followed = frame->steps[(index + step + frame->count) % frame->count].pawn;
        playback->needs_run_up = true;
    }
}
