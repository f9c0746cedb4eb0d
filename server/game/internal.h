/* The server's data for a game, and what these files do for each other. */
#ifndef FH_SERVER_GAME_INTERNAL_H
#define FH_SERVER_GAME_INTERNAL_H

#include "proto/game/reliable_channel.h"
#include "proto/game/wire.h"
#include "server/game/hooks.h"

#include <foothold/game_server.h>

/* Of a player's allowance of bytes, at the most. */
#define FH_OBJECTS_SHARE 0.4
#define FH_MESSAGES_SHARE 0.25

/* An object as its owner sees it, or as the others do. */
typedef struct fh_aspect {
    int32_t words[FH_MAX_RECORD_WORDS];
    uint32_t version;
    fh_tick changed, began; /* the first states to show its last change, and its last run of them */
} fh_aspect;

/* The slot of an object. One that is removed stays in it until the slot is needed again. */
typedef struct fh_entity {
    fh_object object;
    const fh_record_type *type;
    bool removed;
    fh_aspect exact, shared;
    fh_record_memory data;
} fh_entity;

/* What every player needs of an object to tell whether it is in view, packed close together. */
typedef struct fh_object_summary {
    fh_point position;
    float reach; /* INFINITY if it is nowhere */
    fh_pawn_id owner;
    uint16_t slot, snapshots; /* since the last glance at it */
} fh_object_summary;

typedef struct fh_due_object {
    float priority;
    int slot;
} fh_due_object;

typedef struct fh_store {
    fh_entity *slots;
    int slot_count, live_count;
    /* A ring, longest vacant first, so that players have time to hear of a removal. */
    uint16_t *vacant;
    int first_vacant, vacant_count;
    uint16_t *listed; /* oldest first: the live ones, and those removed since the last snapshot */
    int listed_count;
    fh_object_summary *summaries; /* of this snapshot */
    int summary_count;
} fh_store;

typedef struct fh_game {
    fh_catalog catalog;
    fh_store store;
    fh_game_stats stats;
    fh_due_object *due; /* scratch, like the next */
    int due_count;
} fh_game;

typedef struct fh_object_sender fh_object_sender;
typedef struct fh_rewind_sample fh_rewind_sample;

/* What a server pawn needs only in some games. Each pointer is NULL until then. */
typedef struct fh_extras {
    fh_pawn_id *hidden;               /* from its player, by slot */
    fh_rewind_sample *rewind_history; /* a ring, by tick, like the next */
    fh_aim_report *aims;
    fh_object_sender *sender;
    fh_reliable_channel channel;
    double owed_bytes; /* sent, and not yet counted against the player's allowance */
    fh_tick counted_tick;
    int reliable_count, unreliable_count; /* handed to the game in that tick */
} fh_extras;

/* game.c. NULL if memory runs out. */
fh_extras *fh_extras_of(fh_match_pawn *server_pawn);
fh_match_pawn *fh_find_player(const fh_server *server, fh_pawn_id pawn, fh_error *error);
/* NULL unless the server pawn has a player who is there and playing. */
fh_session *fh_session_of(const fh_match_pawn *server_pawn);

static inline bool fh_is_in_play(const fh_match_pawn *server_pawn) {
    return !server_pawn->removed && server_pawn->state.core.watching == 0;
}

/* objects.c */
bool fh_store_create(fh_server *server);
/* Chooses the objects to look at in this snapshot. Those at rest take turns. */
void fh_store_summarise(fh_server *server);
/* Every player has had its look at those that were removed. */
void fh_store_sweep(fh_store *store);

/* object_sender.c */
void fh_object_sender_send(fh_server *server, fh_match_pawn *server_pawn);
bool fh_object_sender_read_ack(fh_match_pawn *server_pawn, fh_stream *stream);
void fh_object_sender_restart(fh_object_sender *sender);
void fh_object_sender_destroy(fh_object_sender *sender);

/* messages.c */
bool fh_messages_read_unreliable(fh_server *server, fh_match_pawn *server_pawn, fh_stream *stream);
void fh_messages_deliver(fh_server *server, fh_match_pawn *server_pawn);
void fh_messages_flush(fh_server *server, fh_match_pawn *server_pawn);

/* rewind.c */
void fh_rewind_history_extend(const fh_server *server, fh_match_pawn *server_pawn);
bool fh_aims_read(const fh_server *server, fh_match_pawn *server_pawn, fh_stream *stream);
/* Where an aim's player drew a pawn. False if it was not in play then. */
bool fh_aim_locate(const fh_server *server, const fh_aim *aim, const fh_match_pawn *server_pawn,
                   fh_capsule *capsule);

#endif
