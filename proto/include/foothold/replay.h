/* Recordings: going through one tick by tick, and checking one against this build.
 *
 *     fh_replay_player *player = fh_replay_player_create("match.replay", rules, &error);
 *     fh_replay_player_seek(player, killed_at - 180);
 *     for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, &error));)
 *         draw(frame->world, frame->pawns, frame->pawn_count);
 */
#ifndef FOOTHOLD_REPLAY_H
#define FOOTHOLD_REPLAY_H

#include <foothold/game_types.h>

FH_BEGIN_C

/* ---- Playing ---- */

typedef struct fh_replay_player fh_replay_player;

typedef struct fh_replay_summary {
    const char *release; /* of the Foothold that recorded it */
    int tick_rate;
    fh_tick first_tick, last_tick; /* of its frames */
    bool is_finished;              /* its server closed it, and is not still writing it */
    /* Other rules or another simulation recorded it. Fields and types are then matched by name, and
     * a field that it lacks reads as zero. A mode or type that the rules lack has only its name,
     * and an object its position. The world leaves out changes to settings. */
    bool is_foreign;
} fh_replay_summary;

typedef struct fh_replay_object_news {
    fh_object object;
    fh_object_news news;
} fh_replay_object_news;

typedef struct fh_replay_message {
    fh_message message;
    fh_pawn_id to; /* 0 is the server, or from the server everybody */
} fh_replay_message;

/* The match as the server had it when it reached `tick`, with every field of every pawn and object.
 * It lasts, with all that it points to, until the next frame is read or fails to be. */
typedef struct fh_replay_frame {
    fh_tick tick;
    const fh_world *world;
    const fh_pawn *pawns;
    const fh_input *inputs; /* one for each pawn: what it held, with no presses */
    int pawn_count;
    const fh_object *objects;
    int object_count;

    /* What happened in the step from the tick before. */
    const fh_event *events;
    int event_count;
    const fh_replay_object_news *news;
    int news_count;
    const fh_replay_message *messages;
    int message_count;
} fh_replay_frame;

/* `rules` may be NULL. Of a file that is still being written, it plays what is there now. Errors
 * start with the path. */
FH_API fh_replay_player *fh_replay_player_create(const char *path, const fh_rules *rules,
                                                 fh_error *error);
FH_API void fh_replay_player_destroy(fh_replay_player *player);
FH_API fh_replay_summary fh_replay_player_summary(const fh_replay_player *player);

/* NULL with FH_OK in `error` is the end, where the last frame stays. With another status the file
 * is damaged there, and a seek can still reach the frames before. */
FH_API const fh_replay_frame *fh_replay_player_next(fh_replay_player *player, fh_error *error);
/* The next frame will be the first at or after `tick`. What is passed over gives no news. */
FH_API void fh_replay_player_seek(fh_replay_player *player, fh_tick tick);
/* Moves the frame's pawns and objects to where they are drawn, from 0 at the tick before to 1 at
 * its own. NULL if there is no frame. */
FH_API const fh_replay_frame *fh_replay_player_blend(fh_replay_player *player, float share);
/* A solid, posed where it belongs in that view. */
FH_API bool fh_replay_player_solid(const fh_replay_player *player, fh_solid_id solid,
                                   fh_solid_info *info);

/* ---- Checking ---- */

/* Steps everything in a recording or a desync dump again, as `foothold replay verify` does, and
 * logs what it covered. `rules` may be NULL. It fails with
 * - FH_ERROR_CHECK, naming the first tick and field that differ, as it does for any true dump;
 * - FH_ERROR_REFUSED if another simulation recorded the file;
 * - another status if the file cannot be read. */
FH_API bool fh_replay_verify(const char *path, const fh_rules *rules, fh_logger logger,
                             fh_error *error);

FH_END_C
#endif
