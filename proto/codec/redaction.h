/* What a player who predicts a neighbour may know of it, where the server keeps the rest secret:
 * all that the built-in parts move it by, the fields that a game marks FH_FIELD_MOVEMENT, and the
 * shared fields as coarsely as everybody sees them. Every other word is sent as zero. */
#ifndef FH_CODEC_REDACTION_H
#define FH_CODEC_REDACTION_H

#include "shared/schema/command.h"
#include "shared/schema/state.h"

/* The rules must outlive it. */
typedef struct fh_redaction {
    const fh_rules *rules;
    /* The words of a state that movement does not need: those that are shared, and the rest. */
    uint16_t shared[FH_MAX_STATE_WORDS], secret[FH_MAX_STATE_WORDS];
    int shared_count, secret_count;
    bool is_input_secret[FH_MAX_INPUT_WORDS];
    bool is_order_secret[FH_MAX_PARTS + 1]; /* by the id of its part */
} fh_redaction;

void fh_redaction_init(fh_redaction *redaction, const fh_rules *rules);
void fh_redact_state(const fh_redaction *redaction, fh_state *state);
void fh_redact_command(const fh_redaction *redaction, fh_command *command);

/* Before a redacted state is stepped. A secret is taken to be a new pawn's, so that one such as
 * health or stamina does not stop the pawn for being zero. */
void fh_assume_secrets(const fh_redaction *redaction, fh_state *state);
/* After the step, whose guesses must not show: all that movement does not need, a game's tags
 * included, is again as the server `told` it. */
void fh_discard_guesses(const fh_redaction *redaction, const fh_state *told, fh_state *state);

#endif
