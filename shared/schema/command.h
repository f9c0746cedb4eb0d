/* The input of one tick, quantised, and the accumulator that makes it from a game's calls. */
#ifndef FH_SCHEMA_COMMAND_H
#define FH_SCHEMA_COMMAND_H

#include "shared/schema/layout.h"

#include <foothold/pawn.h>

/* All zero is the neutral command of a new pawn. A press takes two words: the wrapping count of
 * presses so far, and that count as it stood FH_LATE_INPUT_MS ago. The step consumes one press a
 * tick and skips the older ones, so lateness needs no help from the server. */
typedef struct fh_command {
    int32_t words[FH_MAX_INPUT_WORDS];
} fh_command;

/* fh_input, as the first input block of any rules. */
extern const fh_block fh_input_block;
/* What fh_table_unpack makes of its words, but several times faster. */
void fh_input_unpack(const fh_rules *rules, const int32_t *words, fh_input *input);

/* The word of fh_input's `view_pitch`, in the commands of every game and release. */
enum { FH_VIEW_PITCH_WORD = 4 };
float fh_command_view_pitch(const fh_command *command);

/* Lets go of all that is held. Angles and press counts stay. */
void fh_command_neutralise(const fh_rules *rules, fh_command *command);
/* Gives `command` the press counts of `source`. */
void fh_command_copy_presses(const fh_rules *rules, fh_command *command, const fh_command *source);

enum { FH_PRESS_HISTORY = FH_MAX_TICK_RATE * FH_LATE_INPUT_MS / 1000 + 2 };

/* Start from zero. */
typedef struct fh_accumulator {
    fh_command held;
    fh_command tapped; /* buttons and moves that began since the last tick */
    fh_command taken;
    uint8_t counts[FH_PRESS_HISTORY][FH_MAX_INPUT_WORDS];
    fh_tick newest;
    uint64_t presses; /* in all */
} fh_accumulator;

/* Fails for a block that is not an input, and for a value that is not finite. */
bool fh_accumulator_add(fh_accumulator *accumulator, const fh_rules *rules, const fh_block *block,
                        const void *data, fh_error *error);
/* The command for `tick`. Ticks may be skipped. */
void fh_accumulator_take(fh_accumulator *accumulator, const fh_rules *rules, int tick_rate,
                         fh_tick tick, fh_command *command);
/* Asks for the memory that adding and taking will use. */
void fh_accumulator_prefetch(const fh_accumulator *accumulator, const fh_rules *rules,
                             int tick_rate, fh_tick tick);
/* Takes over a pawn that has a past: press counts go on from what its state has consumed. */
void fh_accumulator_resume(fh_accumulator *accumulator, const fh_rules *rules,
                           const fh_state *state);

#endif
