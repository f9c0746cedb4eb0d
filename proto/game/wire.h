/* The datagrams that carry a game's objects, aims and unreliable messages. See docs/game.md. */
#ifndef FH_GAME_WIRE_H
#define FH_GAME_WIRE_H

#include "proto/game/catalog.h"
#include "proto/message/snapshot.h"
#include "proto/session/session.h"

typedef enum fh_subject {
    FH_SUBJECT_MESSAGE,
    FH_SUBJECT_OBJECTS, /* to a client */
    FH_SUBJECT_ACK,     /* to the server, like the next */
    FH_SUBJECT_AIMS
} fh_subject;

fh_stream *fh_game_datagram(fh_datagram *datagram, fh_subject subject);
/* After the kind of datagram. */
fh_subject fh_read_subject(fh_stream *stream);

/* ---- Objects: a head, then updates, each after a set bit, then a clear bit ---- */

/* An object's id is its slot plus one, under a count of the objects that had the slot before. */
enum { FH_OBJECT_SLOT_BITS = 16, FH_OBJECT_SLOTS = 2 * FH_MAX_OBJECTS };

static inline int fh_object_slot(fh_object_id id) {
    return (int)(id & ((1U << FH_OBJECT_SLOT_BITS) - 1)) - 1;
}

typedef struct fh_objects_head {
    uint8_t epoch;
    uint16_t sequence; /* counts these datagrams */
    uint16_t tick;
    int slot_bits;
} fh_objects_head;

typedef enum fh_fate {
    FH_FATE_PRESENT,
    FH_FATE_REMOVED, /* with its last state, never as a delta */
    FH_FATE_OUT_OF_VIEW,
    FH_FATE_FORGOTTEN /* removed, and its slot has been given to another */
} fh_fate;

enum { FH_OLDEST_CHANGE = 254, FH_OLDEST_BASELINE = 1 << 20 };

typedef struct fh_object_update {
    int slot;
    fh_fate fate; /* the rest is for the first two */
    int age;      /* datagrams since the baseline; 0 for none */

    /* Only with no baseline. */
    fh_object_id id;
    int type;
    bool owned;
    int cause; /* the index of an event type plus one, or 0 */
    uint8_t occurrence;

    int changed_ago; /* ticks */
    /* For how many ticks it had then been changing, plus one; 0 if since before the baseline. */
    int run;
} fh_object_update;

void fh_code_objects_head(fh_stream *stream, fh_objects_head *head);
/* All but its words, which follow as a delta if it has any. */
void fh_code_object_update(fh_stream *stream, const fh_catalog *catalog, int slot_bits,
                           fh_object_update *update);

/* What follows the words of an object that has a step: the past that its last state does not show.
 */
typedef struct fh_object_past {
    int born_ago; /* ticks, plus one; 0 if `birth` is left out */
    int32_t birth[FH_MAX_RECORD_WORDS];
    int event_count;
    fh_timed_event events[FH_MAX_OBJECT_EVENTS];
} fh_object_past;

/* `code` and `words` are those of the update. */
void fh_code_object_past(fh_stream *stream, const fh_codecs *codecs, const fh_delta_code *code,
                         const int32_t *words, fh_tick now, fh_object_past *past);

/* Which of those datagrams a client has taken in: the newest, and by bits the 16 before it. */
typedef struct fh_objects_ack {
    uint16_t newest, earlier;
} fh_objects_ack;

void fh_code_objects_ack(fh_stream *stream, fh_objects_ack *ack);

/* ---- Aims: the epoch, a count, and that many reports ---- */

enum { FH_AIM_TICK_PARTS = 256, FH_AIMS_A_DATAGRAM = 4 };

/* A position in millimetres or so, and only its lowest bits: the server knows the rest. */
typedef struct fh_wrapped_point {
    uint16_t low[3];
} fh_wrapped_point;

fh_wrapped_point fh_wrapped_point_of(fh_point point);
/* From a point to the nearest place that the spot can mean. */
fh_vec3 fh_wrapped_point_offset(fh_wrapped_point spot, fh_point from);

typedef struct fh_drawn_pawn {
    uint16_t slot;
    bool predicted; /* drawn at the local moment */
    fh_wrapped_point spot;
} fh_drawn_pawn;

/* What a client had drawn when it made the input of a tick. */
typedef struct fh_aim_report {
    fh_tick tick;              /* its lowest 16 bits are sent */
    int local_ago, remote_ago; /* the view's two moments, in parts of a tick before that */
    uint16_t yaw, pitch;
    fh_wrapped_point own;
    int count;
    fh_drawn_pawn drawn[FH_MAX_AIMED_PAWNS]; /* those nearest to its line of sight */
} fh_aim_report;

void fh_code_aim_report(fh_stream *stream, fh_aim_report *report);
fh_vec3 fh_view_direction(float yaw, float pitch);

#endif
