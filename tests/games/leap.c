/* A game with one button, which throws a standing pawn 6 m up if it is west of X = 5. */
#include <foothold/parts.h>
#include <foothold/program.h>

typedef struct buttons {
    bool leap;
} buttons;

static const fh_field button_fields[] = {{FH_FIELD(buttons, leap, FH_FIELD_PRESS)}};
static const fh_block button_block = {"buttons", FH_TABLE(buttons, button_fields)};

static bool wants_leap(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return ((const buttons *)fh_step_block(step, &button_block))->leap &&
           fh_step_has_tag(step, &fh_tag_on_ground) && fh_metres(fh_step_position(step).x) < 5;
}

static void leap(fh_step *step) {
    ((buttons *)fh_step_block(step, &button_block))->leap = false;
    fh_step_order(step, &(fh_order){.effect = &fh_effect_jump, .data = &(fh_jump){11}});
}

static const fh_transition leap_transition = {.name = "leap", .test = wants_leap, .trigger = leap};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &button_block, error) &&
           fh_rules_add_transition(rules, &leap_transition, error);
}

const fh_game foothold_game = {FH_GAME("leap", "1"), .add_types = add_types};
