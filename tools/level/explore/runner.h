/* One pawn and the level's doors, stepped by the real mover, that can be saved and put back at any
 * tick. */
#ifndef FH_EXPLORE_RUNNER_H
#define FH_EXPLORE_RUNNER_H

#include "shared/mover/step.h"
#include "shared/schema/registry.h"
#include "tools/level/explore/doors.h"

/* What a player does in one tick. Each value is one that a script can give exactly. */
typedef struct fh_runner_controls {
    float stick; /* up the screen, from 0 to 1 */
    int yaw, pitch;
    int button; /* one more than the index of the game's button that is down, or 0 */
    bool crouch, jump, dash, use;
} fh_runner_controls;

/* A press or a switch among a game's own inputs. */
typedef struct fh_game_button {
    const fh_part *block;
    const fh_field *field;
} fh_game_button;

typedef struct fh_runner fh_runner;

/* Called after each step that stands. */
typedef struct fh_runner_observer {
    void (*stepped)(void *user, const fh_runner *runner);
    void *user;
} fh_runner_observer;

struct fh_runner {
    fh_world *world; /* at the pawn's tick */
    const fh_rules *rules;
    const fh_settings *settings;
    fh_workspace *workspace;
    fh_game_button buttons[FH_MAX_INPUT_WORDS];
    int button_count;
    fh_runner_observer observer;

    fh_state state;
    fh_runner_doors doors;
    fh_runner_controls controls; /* of the last step */
    fh_command command;
    fh_step_result result;
    uint64_t steps;
};

/* Close it even if this fails. */
bool fh_runner_open(fh_runner *runner, const fh_level *level, const fh_rules *rules,
                    fh_error *error);
void fh_runner_close(fh_runner *runner);

/* At tick 0, as the first pawn of a scenario starts. */
void fh_runner_spawn(fh_runner *runner, int spawn);
/* It does not call the observer, so that a step can be taken back. */
void fh_runner_step(fh_runner *runner, fh_runner_controls controls);

/* All that the next step depends on. */
enum {
    FH_MOST_SAVED_BYTES =
        sizeof(fh_tick) + sizeof(fh_state) + (size_t)FH_MAX_MOVING_SOLIDS * FH_SAVED_DOOR_BYTES
};
size_t fh_runner_saved_size(const fh_runner *runner);
void fh_runner_save(const fh_runner *runner, unsigned char *saved);
void fh_runner_restore(fh_runner *runner, const unsigned char *saved);

bool fh_runner_has_tag(const fh_runner *runner, const fh_tag *tag);
/* Whether the last step emitted it. */
bool fh_runner_had_event(const fh_runner *runner, const fh_event_type *type);
/* At least 1. */
int fh_runner_ticks(const fh_runner *runner, float seconds);

#endif
