/* Rules with objects, messages and aimed inputs, and a rig that keeps what its ends were told. */
#ifndef FH_TESTS_GAME_H
#define FH_TESTS_GAME_H

#include "tests/support/rig.h"

#include <foothold/game_client.h>
#include <foothold/game_server.h>

typedef struct fh_toy {
    fh_point position; /* shared, like the next three; to a centimetre */
    int32_t number;
    float angle, weight;
    int32_t secret;
} fh_toy;

typedef struct fh_toy_number {
    int32_t number;
} fh_toy_number;

typedef struct fh_toy_trigger {
    bool press, held;
} fh_toy_trigger;

extern const fh_object_type fh_toy_ball, fh_toy_beacon; /* fh_toy; a beacon has priority 4 */
extern const fh_object_type fh_toy_tally;               /* fh_toy_number; it is nowhere */
/* fh_toy_number, with up to 900 bytes. Only the server may send a decree. */
extern const fh_message_type fh_toy_letter, fh_toy_shout, fh_toy_decree;
extern const fh_block fh_toy_trigger_block; /* input; both fields are aimed */
extern const fh_event_type fh_toy_fired;    /* for each tick that either is set */
extern const fh_block fh_toy_secret_block;  /* fh_toy_number; state that only the owner sees */
extern const fh_effect fh_toy_set_secret;   /* fh_toy_number */

typedef struct fh_heard_message {
    const fh_message_type *type;
    int32_t number;
    size_t size;
    char start[16];
    fh_pawn_id sender;
    fh_tick tick;
    double at;
} fh_heard_message;

typedef struct fh_heard_object {
    fh_object object; /* its data is NULL */
    fh_object_news news;
    fh_toy toy; /* unless it is a tally */
} fh_heard_object;

/* What one end has been told. */
typedef struct fh_heard {
    fh_list messages, objects;
} fh_heard;

/* These fail the test if they fail. What they return lasts until the test ends. */
const fh_rules *fh_toy_rules(void);
/* Not yet started. */
fh_rig *fh_toy_rig(uint64_t seed);
fh_rig *fh_toy_hosting(const char *level);
fh_seat *fh_toy_seat(fh_rig *rig, const char *link);
fh_seat *fh_toy_join(fh_rig *rig, const char *link);
void fh_toy_destroy(fh_rig *rig);

/* NULL means the server. */
fh_heard *fh_heard_by(const fh_seat *seat);
fh_object_id fh_toy_add(fh_rig *rig, const fh_object_type *type, const void *data,
                        fh_pawn_id owner);
/* NULL if the seat does not draw it. */
const fh_toy *fh_toy_drawn(const fh_seat *seat, fh_object_id id);
int fh_toy_notices(const fh_seat *seat, fh_object_id id, fh_object_news news);

#endif
