/* An attempt is one edge of the search: a few seconds of play, from rest to rest. The pawn waits,
 * holds the stick until it has gone far enough, has landed or is blocked, and lets go. A door that
 * is opening does not count as blocking it. The same attempt from the same saved runner always
 * plays out alike, so a route is a list of them. */
#ifndef FH_EXPLORE_ATTEMPT_H
#define FH_EXPLORE_ATTEMPT_H

#include "tools/level/explore/runner.h"

/* For `jump_at`: on the last tick before the ground ends. */
enum { FH_JUMP_AT_EDGE = -1 };

/* Times are ticks of holding the stick, counted from 1; 0 is never. Angles are degrees. */
typedef struct fh_attempt {
    float distance; /* with none, it only waits */
    int16_t wait;
    int16_t yaw, pitch;
    int16_t turn, turn_at;
    int16_t jump_at;
    int16_t dash_at, dashes; /* each follows as the last one ends */
    int16_t button_at;
    uint8_t button; /* as in fh_runner_controls */
    bool crouch;
    bool uses;   /* as it lets go; on a level with doors it does so anyway when it is blocked */
    bool brakes; /* in the air once it has let go, and by leaving out a dash that would overshoot */
} fh_attempt;

typedef enum fh_attempt_end {
    FH_ENDED_AT_REST,
    FH_ENDED_FALLEN, /* out of the level */
    FH_ENDED_KILLED, /* by something in it */
    FH_ENDED_UNKNOWN /* still moving, or it made an object, which the runner does not step */
} fh_attempt_end;

typedef struct fh_attempt_result {
    fh_attempt_end end;
    float farthest; /* from where it began */
    bool left_ground;
} fh_attempt_result;

fh_attempt_result fh_attempt_play(fh_runner *runner, const fh_attempt *attempt);

#endif
