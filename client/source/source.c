#include "client/source/source.h"

#include "client/source/local_match.h"
#include "client/source/offline.h"
#include "client/source/online.h"
#include "client/source/playback.h"
#include "client/source/reload.h"
#include "platform/cli/game.h"

#include <foothold/parts.h>
#include <stdlib.h>

static void watch(void *user, const fh_pawn *pawn, fh_tick_info info) {
    const fh_session_source *source = user;
    if (source->debugger && pawn->is_local) {
        fh_debugger_watch(source->debugger, pawn, info);
    }
}

static bool hand_in(void *user, int player, const fh_block *block, const void *data) {
    (void)player;
    fh_client *client = ((fh_session_source *)user)->bot.client;
    return client && fh_client_input_block(client, block, data);
}

static const fh_source_kind *kind_for(const fh_client_options *options) {
    if (options->offline) {
        bool needs_server = fh_program_rules() || options->bots > 0 || options->link.text ||
                            options->predict_remotes || options->input_delay_ticks ||
                            options->dumps;
        return needs_server ? &fh_local_match_kind : &fh_offline_kind;
    }
    return options->replay ? &fh_playback_kind : &fh_online_kind;
}

fh_session_source *fh_source_open(const fh_client_options *options, fh_client_report *report,
                                  fh_error *error) {
    const fh_source_kind *kind = kind_for(options);
    fh_client_report_restart(report, options->seed);
    fh_session_source *source = calloc(1, kind->size);
    if (!source) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    source->kind = kind;
    source->options = options;
    source->report = report;
    source->hooks = (fh_hooks){.after_tick = watch, .user = source};
    source->bot = fh_test_player_from(options->seed, 0, (fh_test_backend){hand_in, .user = source});
    source->now = NAN;
    source->pawn_capacity = options->headless ? 1 : FH_MAX_PAWNS;
    source->debugger = options->headless ? NULL : fh_debugger_create(error);
    if ((!options->headless && !source->debugger) || !kind->open(source, error)) {
        fh_source_close(source);
        return NULL;
    }
    return source;
}

void fh_source_close(fh_session_source *source) {
    if (!source) {
        return;
    }
    if (source->pawn_count > 0) {
        fh_client_report_pawn(source->report, source->pawns);
    }
    source->kind->close(source);
    fh_reloader_destroy(source->reloader);
    free(source->tuning);
    fh_debugger_destroy(source->debugger);
    free(source);
}

const fh_pawn *fh_source_followed(const fh_session_source *source) {
    if (!source || source->pawn_count == 0) {
        return NULL;
    }
    for (int i = 1; source->pawns->watching && i < source->pawn_count; i++) {
        if (source->pawns[i].id == source->pawns->watching) {
            return &source->pawns[i];
        }
    }
    return source->pawns;
}

void fh_source_input_block(fh_session_source *source, const fh_block *block, const void *data) {
    if (!source->options->bot) {
        (void)hand_in(source, 0, block, data);
    }
}

void fh_source_take_event(fh_session_source *source, const fh_event *event) {
    fh_client_report_event(source->report, event, source->pawns);
    bool is_news = event->certainty == FH_EVENT_FINAL || event->certainty == FH_EVENT_PREDICTED;
    const fh_volume *volume = is_news && event->type == &fh_event_action && source->level
                                  ? fh_level_volume(source->level, event->value)
                                  : NULL;
    if (volume && volume->action.kind == FH_ACTION_TELEPORT) {
        source->has_arrived = true;
        source->arrival_yaw = volume->action.yaw;
    }
}

void fh_source_update(fh_session_source *source, const fh_input *input, double now) {
    source->elapsed = fmax(now - source->now, 0);
    source->now = now;
    source->input = *input;
    source->has_arrived = false;
    if (source->options->bot && source->pawn_count > 0) {
        source->bot.bot.may_press = fh_source_bots_may_press(source);
        source->input =
            fh_test_player_choose(&source->bot, source->pawns, (float)fmin(source->elapsed, 0.25));
    }
    if (source->reloader) {
        fh_reloader_update(source);
    }
    source->kind->update(source, now);
}
