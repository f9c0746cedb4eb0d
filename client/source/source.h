/* Where the pawns come from: a server, this process or a recording. The loops that drive one, with
 * a window or without, need not know which. */
#ifndef FH_SOURCE_SOURCE_H
#define FH_SOURCE_SOURCE_H

#include "client/bot/player.h"
#include "client/source/options.h"
#include "client/source/report.h"

#include <foothold/debug.h>
#include <foothold/program.h>

typedef struct fh_session_source fh_session_source;

typedef struct fh_source_kind {
    size_t size; /* of its own struct, which starts zeroed */
    bool (*open)(fh_session_source *source, fh_error *error);
    /* Takes `input` and brings the view up to `now`. */
    void (*update)(fh_session_source *source, double now);
    bool (*solid)(const fh_session_source *source, fh_solid_id solid, fh_solid_info *info);
    /* Rests until there may be something to do. Only a headless client calls it. */
    void (*wait)(fh_session_source *source);
    /* Adds its metrics to the report, and frees what it holds. It may be half open. */
    void (*close)(fh_session_source *source);
    /* Stores the objects of the view, and returns how many. NULL if there are never any. */
    int (*objects)(const fh_session_source *source, fh_object *objects, int capacity);
    /* Offline only: gives the player's pawn an order. */
    fh_handle (*order)(fh_session_source *source, const fh_order *order, fh_error *error);
    bool has_client; /* its struct begins with an fh_online */

    /* The rest is offline only. This changes a setting for every pawn. */
    bool (*set)(fh_session_source *source, fh_setting setting, fh_error *error);
    /* The pawn starts afresh at a spawn. The view is stale until the next update. */
    bool (*change_level)(fh_session_source *source, const fh_level *level, fh_error *error);
    /* Runs ticks, in no real time, until what has been ordered and set has taken effect. */
    void (*settle)(fh_session_source *source);
} fh_source_kind;

/* The first member of each kind's own struct. */
struct fh_session_source {
    const fh_source_kind *kind;
    const fh_client_options *options;
    fh_client_report *report;
    fh_debugger *debugger; /* NULL when headless */
    fh_hooks hooks;        /* they feed it with the player's own pawn */
    fh_test_player bot;
    double now, elapsed; /* of the last update, and since the one before */
    fh_input input;
    double seconds_played;
    bool has_ended;
    int places_toured;
    struct fh_reloader *reloader; /* offline only */
    struct fh_tuning *tuning;     /* likewise, and NULL until it is needed */
    /* The program's game, or NULL if the source does not play it; and its client's state. */
    const fh_game *game;
    void *game_state;

    /* The view, which lasts until the next update. */
    const fh_level *level; /* NULL until there is one */
    const fh_world *world; /* also NULL for a replay whose level this build cannot play */
    bool has_arrived; /* by a teleporter in this update, which turned the player to `arrival_yaw` */
    float arrival_yaw;
    int pawn_count, pawn_capacity;
    fh_pawn pawns[FH_MAX_PAWNS]; /* the player's first; a replay's may have no state */
};

/* Whichever the options name. They must outlive it. */
fh_session_source *fh_source_open(const fh_client_options *options, fh_client_report *report,
                                  fh_error *error);
void fh_source_close(fh_session_source *source);
/* One of the game's input blocks, for the next update. With --bot, the bot hands in its own. */
void fh_source_input_block(fh_session_source *source, const fh_block *block, const void *data);
/* With --bot, the bot's input replaces the one given. */
void fh_source_update(fh_session_source *source, const fh_input *input, double now);

/* For a kind to call with each event of the player's own pawn. */
void fh_source_take_event(fh_session_source *source, const fh_event *event);

/* The first pawn, or the one that it spectates. `source` and the result may be NULL. */
const fh_pawn *fh_source_followed(const fh_session_source *source);

static inline bool fh_source_time_is_up(const fh_session_source *source) {
    return source->seconds_played >= source->options->duration;
}

/* Bots stop pressing a second before the end, so that every press arrives. */
static inline bool fh_source_bots_may_press(const fh_session_source *source) {
    return source->options->duration - source->seconds_played > 1;
}

#endif
