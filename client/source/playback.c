#include "client/source/playback.h"

#include "client/source/player_list.h"
#include "client/source/scenario.h"
#include "platform/cli/game.h"

#include <stdlib.h>
#include <string.h>

/* A seek starts reading this far back, so that the overlays have a past to show. */
enum { RUN_UP_SECONDS = 2 };
/* Steps of pawns that are read for marks in an update; and at the start, in search of a human. */
enum { STEPS_AN_UPDATE = 1000, STEPS_TO_FIND_A_HUMAN = 500 * STEPS_AN_UPDATE };

static const double slowest = 1.0 / 16, fastest = 16;

/* In a frame that has pawns. */
static int followed_index(const fh_playback *playback) {
    const fh_pawn *pawns = playback->frame->pawns;
    int last = -1, human = -1;
    for (int i = 0; i < playback->frame->pawn_count; i++) {
        last = pawns[i].id == playback->followed ? i : last;
        human = human < 0 && fh_is_human(&pawns[i]) ? i : human;
    }
    if (last >= 0 && (playback->is_chosen || human < 0 || fh_is_human(&pawns[last]))) {
        return last;
    }
    return human < 0 ? 0 : human;
}

/* ---- The game's client, which hears what the pawn followed would have ---- */

static void tell_events_and_messages(const fh_playback *playback) {
    const fh_game *game = fh_program_game();
    const fh_replay_frame *frame = playback->frame;
    void *state = playback->source.game_state;
    for (int i = 0; game->client_event && i < frame->event_count; i++) {
        game->client_event(state, NULL, &frame->events[i]);
    }
    for (int i = 0; game->client_message && i < frame->message_count; i++) {
        const fh_replay_message *sent = &frame->messages[i];
        if (sent->message.sender == 0 && (sent->to == 0 || sent->to == playback->followed)) {
            game->client_message(state, NULL, &sent->message);
        }
    }
}

static void tell_game(const fh_playback *playback) {
    const fh_game *game = fh_program_game();
    for (int i = 0; game->client_object && i < playback->frame->news_count; i++) {
        const fh_replay_object_news *news = &playback->frame->news[i];
        game->client_object(playback->source.game_state, NULL, &news->object, news->news);
    }
    tell_events_and_messages(playback);
}

static void clear_game(const fh_playback *playback) {
    const fh_game *game = fh_program_game();
    void *state = playback->source.game_state;
    if (state) {
        if (game->client_free) {
            game->client_free(state);
        }
        memset(state, 0, game->client_size);
    }
}

/* As if it had just joined. */
static void restart_game(const fh_playback *playback) {
    const fh_game *game = fh_program_game();
    clear_game(playback);
    for (int i = 0; game->client_object && i < playback->frame->object_count; i++) {
        game->client_object(playback->source.game_state, NULL, &playback->frame->objects[i],
                            FH_OBJECT_APPEARED);
    }
    tell_events_and_messages(playback);
}

/* ---- Reading ---- */

static bool read_frame(fh_playback *playback, fh_error *error) {
    const fh_replay_frame *frame = playback->frame = fh_replay_player_next(playback->player, error);
    if (frame && frame->pawn_count > 0 && playback->source.debugger && !playback->is_foreign) {
        fh_debugger_watch(playback->source.debugger, &frame->pawns[followed_index(playback)],
                          (fh_tick_info){frame->tick - 1});
    }
    return frame;
}

/* The frame that shows a position is the one that leads up to it. */
static fh_tick wanted_tick(const fh_playback *playback) {
    return playback->first_tick + (fh_tick)fmax(ceil(playback->position), 1);
}

static bool read_to_position(fh_playback *playback, fh_error *error) {
    fh_tick wanted = wanted_tick(playback), run_up = (fh_tick)playback->tick_rate * RUN_UP_SECONDS;
    bool jumps = !playback->frame || playback->has_skipped || playback->frame->tick > wanted;
    fh_tick told = jumps ? wanted : playback->frame->tick, last_good = told;
    if (jumps || playback->needs_run_up) {
        last_good = told - playback->first_tick > run_up ? told - run_up : playback->first_tick;
        fh_replay_player_seek(playback->player, last_good + 1);
        playback->needs_run_up = playback->has_skipped = false;
        playback->frame = NULL;
    }
    while (!playback->frame || playback->frame->tick < wanted) {
        if (!read_frame(playback, error)) {
            playback->position = playback->length = (double)(last_good - playback->first_tick);
            return false;
        }
        last_good = playback->frame->tick;
        if (!jumps && last_good > told) {
            tell_game(playback);
        }
    }
    if (jumps) {
        restart_game(playback);
    }
    return true;
}

/* ---- The view ---- */

static void fill_view(fh_playback *playback) {
    fh_session_source *source = &playback->source;
    double start = (double)(playback->frame->tick - 1 - playback->first_tick);
    const fh_replay_frame *frame = playback->frame =
        fh_replay_player_blend(playback->player, (float)(playback->position - start));
    source->world = frame->world;
    source->level = fh_world_level(frame->world);
    if (frame->pawn_count == 0) {
        return;
    }
    int followed = followed_index(playback);
    playback->followed = playback->is_chosen ? playback->followed : frame->pawns[followed].id;
    source->input = frame->inputs[followed];
    source->pawns[source->pawn_count++] = frame->pawns[followed];
    for (int i = 0; i < frame->pawn_count && source->pawn_count < source->pawn_capacity; i++) {
        if (i != followed) {
            source->pawns[source->pawn_count++] = frame->pawns[i];
        }
    }
}

static void update(fh_session_source *source, double now) {
    (void)now;
    fh_playback *playback = (fh_playback *)source;
    double elapsed = fmin(source->elapsed, 0.25);
    source->seconds_played += elapsed;
    source->input = (fh_input){0};
    source->pawn_count = 0;
    fh_replay_marks_read(&playback->marks, STEPS_AN_UPDATE);
    if (!playback->is_paused) {
        playback->position = fmin(
            playback->position + elapsed * playback->speed * playback->tick_rate, playback->length);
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
        (void)fh_report_failure(source->report->json, "damage", "%s", error.message);
    }
}

static bool solid(const fh_session_source *source, fh_solid_id id, fh_solid_info *info) {
    return fh_replay_player_solid(((const fh_playback *)source)->player, id, info);
}

static int list_objects(const fh_session_source *source, fh_object *objects, int capacity) {
    const fh_replay_frame *frame = ((const fh_playback *)source)->frame;
    int count = 0;
    for (; frame && count < frame->object_count && count < capacity; count++) {
        objects[count] = frame->objects[count];
    }
    return count;
}

/* ---- Opening ---- */

static void stop(fh_session_source *source) {
    fh_playback *playback = (fh_playback *)source;
    clear_game(playback);
    free(source->game_state);
    fh_replay_player_destroy(playback->player);
    fh_replay_marks_free(&playback->marks);
}

static bool open_file(fh_playback *playback, const char *path, fh_error *error) {
    playback->player = fh_replay_player_create(path, fh_program_rules(), error);
    playback->marks.player =
        playback->player ? fh_replay_player_create(path, fh_program_rules(), error) : NULL;
    return playback->marks.player;
}

static bool open_scenario(fh_playback *playback, const char *path, fh_error *error) {
    fh_scenario_replay replay = {0};
    bool is_open =
        fh_scenario_replay_record(&replay, path, playback->source.report->logger, error) &&
        open_file(playback, replay.path, error);
    fh_scenario_replay_remove(&replay);
    return is_open;
}

/* A server often records for a while before anybody comes. */
static double starting_position(fh_playback *playback) {
    const fh_client_options *options = playback->source.options;
    if (options->has_seek || options->is_scenario) {
        return options->seek_seconds * playback->tick_rate;
    }
    fh_replay_marks *marks = &playback->marks;
    for (int steps = 0; steps < STEPS_TO_FIND_A_HUMAN && !marks->first_human;
         steps += STEPS_AN_UPDATE) {
        fh_replay_marks_read(marks, STEPS_AN_UPDATE);
    }
    fh_tick position = marks->first_human - playback->first_tick;
    return marks->first_human && position > 1 ? (double)position : 0;
}

static bool start(fh_session_source *source, fh_error *error) {
    fh_playback *playback = (fh_playback *)source;
    const fh_client_options *options = source->options;
    if (!(options->is_scenario ? open_scenario : open_file)(playback, options->replay, error)) {
        return false;
    }
    fh_replay_summary summary = fh_replay_player_summary(playback->player);
    playback->is_foreign = summary.is_foreign;
    playback->first_tick = summary.first_tick - 1;
    playback->tick_rate = summary.tick_rate;
    playback->length = (double)(summary.last_tick - playback->first_tick);
    playback->speed = 1;
    source->game = fh_program_rules() ? fh_program_game() : NULL;
    size_t state_size = fh_program_game()->client_size;
    source->game_state = state_size > 0 ? calloc(1, state_size) : NULL;
    if (state_size > 0 && !source->game_state) {
        return fh_fail_memory(error);
    }
    fh_playback_seek(playback, starting_position(playback));
    playback->has_skipped = true; /* the game has yet to hear of anything */
    return read_frame(playback, error);
}

const fh_source_kind fh_playback_kind = {sizeof(fh_playback), start, update, solid, NULL, stop,
                                         list_objects};

fh_playback *fh_source_playback(fh_session_source *source) {
    return source && source->kind == &fh_playback_kind ? (fh_playback *)source : NULL;
}

/* ---- Controls ---- */

void fh_playback_seek(fh_playback *playback, double position) {
    playback->has_skipped |=
        fmin(position, playback->length) - playback->position > playback->tick_rate;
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

const fh_replay_mark *fh_playback_seek_mark(fh_playback *playback, int step) {
    const fh_replay_mark *marks = playback->marks.list.items;
    int count = playback->marks.list.count;
    /* While it plays, going back passes over the mark that it has only just left. */
    bool is_playing = !playback->is_paused && playback->position < playback->length;
    double now = playback->position - (step < 0 && is_playing) * playback->tick_rate / 2.0;
    for (int i = step > 0 ? 0 : count - 1; i >= 0 && i < count; i += step) {
        double position = (double)(marks[i].tick - playback->first_tick);
        if ((position - now) * step > 0 && fh_mark_concerns(&marks[i], playback->followed)) {
            fh_playback_seek(playback, position);
            return &marks[i];
        }
    }
    return NULL;
}

void fh_playback_scale_speed(fh_playback *playback, double factor) {
    playback->speed = fmin(fmax(playback->speed * factor, slowest), fastest);
}

void fh_playback_cycle_pawn(fh_playback *playback, int step) {
    const fh_replay_frame *frame = playback->frame;
    if (frame && frame->pawn_count > 0) {
        int index = (followed_index(playback) + step + frame->pawn_count) % frame->pawn_count;
        playback->followed = frame->pawns[index].id;
        playback->is_chosen = playback->needs_run_up = true;
    }
}
