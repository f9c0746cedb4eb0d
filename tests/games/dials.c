/* A game with no server rules, whose state shows an input of every type. */
#include <foothold/program.h>

typedef struct dials {
    bool on, bump;
    int32_t count, colour;
    float level, heading;
    fh_vec3 lean;
    fh_point mark;
    const fh_mode *favourite;
} dials;

static const char *const colours[] = {"red", "deep \"blue\"", NULL};

/* The state has all but the last. */
static const fh_field fields[] = {{FH_FIELD(dials, on, FH_FIELD_BOOL)},
                                  {FH_FIELD(dials, count, FH_FIELD_INT), .max = 100},
                                  {FH_FIELD(dials, colour, FH_FIELD_CHOICE), .choices = colours},
                                  {FH_FIELD(dials, level, FH_FIELD_FLOAT), .max = 9, .step = 0.1F},
                                  {FH_FIELD(dials, heading, FH_FIELD_ANGLE)},
                                  {FH_FIELD(dials, lean, FH_FIELD_VEC3)},
                                  {FH_FIELD(dials, mark, FH_FIELD_POINT)},
                                  {FH_FIELD(dials, favourite, FH_FIELD_MODE)},
                                  {FH_FIELD(dials, bump, FH_FIELD_PRESS)}};

static const fh_block given = {"given", FH_TABLE(dials, fields)};
static const fh_block shown = {"shown", {sizeof(dials), fields, FH_COUNT(fields) - 1}};
static const fh_block bumps = {"bumps", {sizeof(dials), fields + 1, 1}};
static const fh_event_type marked = {"marked", .data = {sizeof(dials), fields, 6}};

static void copy_dials(fh_step *step, fh_wish *wish) {
    (void)wish;
    dials *input = fh_step_block(step, &given);
    *(dials *)fh_step_block(step, &shown) = *input;
    ((dials *)fh_step_block(step, &bumps))->count += input->bump;
    if (input->bump) {
        fh_step_emit_data(step, &marked, input);
    }
    input->bump = false;
}

static const fh_adjuster copier = {"copier", copy_dials};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &given, error) && fh_rules_add_state(rules, &shown, error) &&
           fh_rules_add_state(rules, &bumps, error) && fh_rules_add_event(rules, &marked, error) &&
           fh_rules_add_adjuster(rules, &copier, error);
}

const fh_game foothold_game = {FH_GAME("dials", "1"), .add_types = add_types};
