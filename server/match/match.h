/* The match as the authority plays it: the level, the pawns and the time. It knows nothing of the
 * network, and the rest of the server is built on it. */
#ifndef FH_MATCH_MATCH_H
#define FH_MATCH_MATCH_H

#include "proto/game/catalog.h"
#include "proto/message/snapshot.h"
#include "shared/sim/event_queue.h"
#include "shared/world/timeline.h"

#include <foothold/game_server.h>
#include <foothold/program.h>

/* Any function may be NULL. All run on the thread that updates the server. */
typedef struct fh_server_probe {
    /* May rewrite the state of a new pawn, or of one that starts afresh in a new level. */
    void (*spawned)(void *user, fh_pawn_id pawn, const char *name, fh_state *state);
    void (*removed)(void *user, fh_pawn_id pawn);
    /* May give orders and input, and change the world, for this very tick. */
    void (*before_tick)(void *user, fh_world *world, fh_tick tick);
    /* The world is still at the step's tick. */
    void (*stepped)(void *user, const fh_world *world, const fh_pawn_step *step);
    void (*object_stepped)(void *user, const fh_world *world, const fh_sim_object *object);
    /* Every pawn has stepped from `tick`, and the world is still at it. */
    void (*after_tick)(void *user, const fh_world *world, fh_tick tick);
    void (*level_changed)(void *user, const fh_world *world);
    /* One has been added or changed, or has been removed. */
    void (*object_changed)(void *user, const fh_object *object, bool removed);
    /* As it is sent, or handed to the game. `to` is 0 for the server, or from the server for all.
     */
    void (*message)(void *user, const fh_message *message, fh_pawn_id to);
    void *user;
} fh_server_probe;

#define FH_SERVER_PROBE(match, function, ...)                                                      \
    for (const fh_server_probe *probe = (match)->probes;                                           \
         probe < (match)->probes + (match)->probe_count; probe++)                                  \
    (probe->function ? probe->function(probe->user, __VA_ARGS__) : (void)0)

typedef struct fh_match_pawn {
    fh_sim_pawn sim;
    struct fh_player *player; /* whose input it follows, or else... */
    fh_accumulator *input;    /* ...the game's */
    bool missed_input;        /* in its last step */
    uint64_t event_count;
    fh_tick shared_events_until; /* one past the tick of the last event that others may see */
    fh_schedule schedule;
    fh_timed_event events[FH_MAX_PAWN_EVENTS]; /* a ring */
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];
} fh_match_pawn;

/* A level as it is played and sent. */
typedef struct fh_hosted_level {
    fh_world *world;
    uint8_t *bytes;
    size_t size;
    uint64_t hash;
} fh_hosted_level;

typedef struct fh_match {
    fh_server_def def; /* its strings, settings and rules are the match's own copies */
    fh_server *server; /* only to hand to the game's callbacks */
    fh_arena arena;    /* for all that lives as long as the server */
    fh_rules *rules;
    fh_game game; /* the rules' own, or zero */
    void *game_state;
    fh_codecs codecs;
    fh_catalog catalog;
    fh_hosted_level level;
    uint8_t epoch; /* counts the changes of level */

    fh_tick tick; /* the one that is stepped next */
    double clock; /* in ticks since the start tick; a tick is due once the clock reaches it */
    int dilation;
    double dilated_ticks; /* by which that has put the clock behind real time */

    fh_sim sim;
    fh_match_pawn **slots; /* a pawn's id names its slot */
    uint32_t *slot_uses;
    int slot_count, player_count, npc_count;
    uint32_t spawns_used;

    fh_event_queue events;
    fh_server_probe probes[FH_MAX_PROBES];
    int probe_count;
    fh_server_stats stats; /* its counts are those of players that have left */
    fh_game_stats game_stats;
} fh_match;

/* Start from zero, and free it even if this fails. The caller then sets up `sim`. */
bool fh_match_init(fh_match *match, const fh_server_def *def, fh_error *error);
void fh_match_free(fh_match *match);

/* Prepares a level for the match's present tick. NULL means the showcase. */
bool fh_match_host_level(const fh_match *match, const fh_level *level, fh_hosted_level *hosted,
                         fh_error *error);
void fh_hosted_level_free(fh_hosted_level *hosted);

/* Real ones, for timeouts and rates. The time that a hitch has lost is left out. */
static inline double fh_match_seconds(const fh_match *match) {
    return (match->clock + match->dilated_ticks) / match->def.tick_rate;
}

/* How many ticks ago the next tick fell due: negative until it does. */
static inline double fh_match_overdue(const fh_match *match) {
    return match->clock - (double)(match->tick - match->def.start_tick);
}

/* In order of arrival, up to `sim.pawns.count`. Removed ones are among them until a sweep. */
static inline fh_match_pawn *fh_match_pawn_at(const fh_match *match, int index) {
    return (fh_match_pawn *)fh_sim_pawn_at(&match->sim, index);
}

static inline bool fh_is_in_play(const fh_match_pawn *pawn) {
    return !pawn->sim.is_removed && pawn->sim.state.core.watching == 0;
}

fh_match_pawn *fh_match_find(const fh_match *match, fh_pawn_id id, fh_error *error);
fh_place fh_match_next_spawn(fh_match *match);
/* `player` is NULL for a pawn that the game steers. */
fh_match_pawn *fh_match_add(fh_match *match, const char *name, struct fh_player *player,
                            fh_place place, fh_error *error);
/* As a new pawn, with the same id. */
void fh_match_restart(fh_match *match, fh_match_pawn *pawn, fh_place place);
void fh_match_remove(fh_match *match, fh_match_pawn *pawn);
/* Frees a pawn that the simulation has released, but not its player. */
void fh_match_release(fh_match *match, fh_match_pawn *pawn);
/* Where the pawn's player looks from: at the pawn, or at the one that it follows. */
fh_point fh_match_viewpoint(const fh_match *match, const fh_match_pawn *pawn);

/* Keeps the events of the pawn's last step, for the game and for snapshots. */
void fh_match_keep_events(fh_match *match, fh_match_pawn *pawn);
/* Likewise an object's. Those of a predicted one reach its owner among its pawn's. */
void fh_match_keep_object_events(fh_match *match, const fh_sim_object *object);
/* Adds to a snapshot at most `limit` of the pawn's newest events from a tick on. */
fh_event_span fh_match_recall_events(const fh_match *match, const fh_match_pawn *pawn, fh_tick from,
                                     int limit, bool for_owner, fh_snapshot *snapshot);

#endif
